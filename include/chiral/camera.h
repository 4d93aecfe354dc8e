/* Placing the camera that a picture is taken with. */
#ifndef CHIRAL_CAMERA_H
#define CHIRAL_CAMERA_H

#include <chiral/scene.h>

/* A camera in the scene's world space. Its right follows from the scene's basis, so its picture is
 * never mirrored. */
typedef struct chiral_camera {
    chiral_vec3 eye;
    chiral_vec3 forward; /* Any length. */
    chiral_vec3 up;      /* Any length, and any direction but that of `forward`. */
    chiral_lens lens;
} chiral_camera;

/* `up` is NULL for the basis's. A camera that looks straight along it is turned as one that came
 * there from the front. It has the default lens. Fails if the eye is at the target. */
CHIRAL_API bool chiral_camera_look_at(chiral_basis basis, chiral_vec3 eye, chiral_vec3 target,
                                      const chiral_vec3 *up, chiral_camera *camera,
                                      chiral_error *error);

/* At `position` from the target and looking at it, with the default lens. */
CHIRAL_API chiral_camera chiral_camera_orbit(chiral_basis basis, chiral_vec3 target,
                                             chiral_spherical position);

/* One of the scene's own cameras, carried by its parents. Scale and mirrors do not distort it. */
CHIRAL_API bool chiral_camera_from_scene(const chiral_scene *scene, chiral_id index,
                                         chiral_moment moment, chiral_camera *camera,
                                         chiral_error *error);

/* With neither `direction` nor `target`, the scene is centred in the picture. With either, the
 * target is in the picture's middle and only the camera's distance is fitted. */
typedef struct chiral_framing {
    double aspect;    /* The picture's width over its height. */
    chiral_lens lens; /* A parallel lens's height is fitted. */

    /* The poses that must all fit, so that the camera can hold still. None is the rest pose. */
    const chiral_moment *moments;
    size_t moment_count;

    /* Where to look from; the radius is ignored. NULL is a three-quarter view from the front, right
     * and above, turned as far as it takes not to see a flat scene edge-on. */
    const chiral_spherical *direction;
    const chiral_vec3 *target; /* NULL for the centre of the bounds. */
    const chiral_vec3 *up;     /* NULL for the basis's. */
    uint32_t threads;          /* 0 for all cores. */
} chiral_framing;

/* A square picture of the rest pose through the default lens. */
CHIRAL_API chiral_framing chiral_framing_default(void);

/* The nearest camera that shows every vertex, with a small margin. */
CHIRAL_API bool chiral_camera_frame(const chiral_scene *scene, const chiral_framing *framing,
                                    chiral_camera *camera, chiral_error *error);

#endif
