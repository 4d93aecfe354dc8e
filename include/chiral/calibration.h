/* Cameras as computer vision states them: intrinsics and a pose, in OpenCV's convention. */
#ifndef CHIRAL_CALIBRATION_H
#define CHIRAL_CALIBRATION_H

#include <chiral/load.h>
#include <chiral/space.h>

/* The camera's x is right, y down and z forward. Its point x, y, z is drawn in column fx·x/h + cx
 * and row fy·y/h + cy, where pixels' centres are whole numbers, and h is z in perspective and
 * otherwise 1. */
typedef struct chiral_calibration {
    uint32_t width, height;
    chiral_projection projection;
    double fx, fy, cx, cy;
    /* A rotation and a translation. From a left-handed world it also mirrors. */
    chiral_transform camera_from_world;
    double near_plane, far_plane; /* As in chiral_lens. */
} chiral_calibration;

CHIRAL_API bool chiral_calibration_from_viewport(const chiral_viewport *viewport,
                                                 chiral_calibration *calibration,
                                                 chiral_error *error);

/* The reverse, up to a double's rounding. A rotation that was rounded to two decimals or more is
 * taken as the nearest true one. Fails if the pose is of the other hand than `basis`. */
CHIRAL_API bool chiral_viewport_from_calibration(chiral_basis basis,
                                                 const chiral_calibration *calibration,
                                                 chiral_viewport *viewport, chiral_error *error);

/* Reads a JSON file of one camera or a list, for a scene in `basis`; "-" is standard input. Of the
 * `options`, which may be NULL, it takes the limits and the warnings. Release the `count` cameras,
 * at least one, with free(). */
CHIRAL_API chiral_calibration *chiral_calibration_load(const char *path, chiral_basis basis,
                                                       const chiral_load_options *options,
                                                       size_t *count, chiral_error *error);

#endif
