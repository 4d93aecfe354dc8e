/* Changing a scene's basis, unit and origin. */
#ifndef CHIRAL_CONVERT_H
#define CHIRAL_CONVERT_H

#include <chiral/camera.h>

typedef enum chiral_conversion_mode {
    /* Every transform A becomes P·A·P⁻¹, and P acts on every vertex, joint and key. */
    CHIRAL_CONVERT_FULL,
    /* P goes on a new node 0 above all roots, so the other nodes' ids rise by one. Each camera and
     * light moves to a new leaf that holds P⁻¹. Vertices, joints and keys are not touched. */
    CHIRAL_CONVERT_ROOT
} chiral_conversion_mode;

/* A point of the world becomes scale·P·point + shift, where P is chiral_basis_change. */
typedef struct chiral_conversion {
    chiral_basis to;
    chiral_conversion_mode mode;
    double scale;      /* The change of unit, from 1e-12 to 1e12. */
    chiral_vec3 shift; /* In the new numbers. */
    bool flip_faces; /* Turns fronts and normals round, which is work per vertex in either mode. */
} chiral_conversion;

/* A full change to the default basis, and nothing else. */
CHIRAL_API chiral_conversion chiral_conversion_default(void);

/* Changes the scene in place, or on failure not at all. Unless faces are flipped it then looks as
 * it did: the lengths in its lenses, lights and materials follow the change of unit. The arrays
 * that were replaced are released with the scene. */
CHIRAL_API bool chiral_scene_convert(chiral_scene *scene, const chiral_conversion *conversion,
                                     chiral_error *error);

/* What the conversion does to the world space of a scene in the basis `from`, and to a camera. */
CHIRAL_API chiral_transform chiral_conversion_transform(const chiral_conversion *conversion,
                                                        chiral_basis from);
CHIRAL_API chiral_camera chiral_conversion_camera(const chiral_conversion *conversion,
                                                  chiral_basis from, const chiral_camera *camera);

#endif
