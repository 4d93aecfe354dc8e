/* Sets of views: many cameras around one scene. */
#ifndef CHIRAL_VIEWS_H
#define CHIRAL_VIEWS_H

#include <chiral/camera.h>

typedef enum chiral_views_layout {
    CHIRAL_VIEWS_TURNTABLE,  /* Equal steps about up, from `start` towards growing φ. */
    CHIRAL_VIEWS_SPHERE,     /* Spread evenly. The first is the top, and the last the bottom. */
    CHIRAL_VIEWS_HEMISPHERE, /* Spread evenly above the horizon. The first is the top. */
    CHIRAL_VIEWS_RANDOM, /* Uniform on the sphere. Each depends on `seed` and its index alone. */
    CHIRAL_VIEWS_SIDES   /* Front, back, left, right, top and bottom, for a count of 6. */
} chiral_views_layout;

enum { CHIRAL_SIDE_COUNT = 6 };

typedef struct chiral_views {
    chiral_views_layout layout;
    uint32_t count;
    uint64_t seed;
    chiral_spherical start;
} chiral_views;

/* A turntable of 36 that starts at the front, a little from above. */
CHIRAL_API chiral_views chiral_views_default(void);

/* Where view `index`, which is below the count, looks from. The radius is 1. */
CHIRAL_API chiral_spherical chiral_views_direction(const chiral_views *views, uint32_t index);

/* "front", "back" and so on; NULL past the last. */
CHIRAL_API const char *chiral_views_side_name(uint32_t index);

/* Fills `views->count` cameras that look at the framing's target from one distance and through one
 * lens, so that the scene keeps its scale: the nearest at which all of them show every vertex. The
 * framing's direction is ignored. */
CHIRAL_API bool chiral_camera_frame_views(const chiral_scene *scene, const chiral_framing *framing,
                                          const chiral_views *views, chiral_camera *cameras,
                                          chiral_error *error);

#endif
