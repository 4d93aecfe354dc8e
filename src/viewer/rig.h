/* The camera that the user holds: a target, and spherical coordinates about it.
 *
 * Moves are given as a viewer sees them, in heights of the picture with y up, and lengths follow
 * from the distance or the scene's size. So they feel the same in every basis and at every scale.
 */
#ifndef VIEWER_RIG_H
#define VIEWER_RIG_H

#include "choices.h"

static constexpr double RIG_ORBIT_DEGREES = 200.0; /* For a drag from top to bottom. */

typedef struct rig {
    chiral_transform frame; /* Its columns are the right, up and forward of the angles. */
    bool is_tilted;         /* The frame's up is that of --up, not the basis's. */
    chiral_vec3 target;
    chiral_spherical position;
    /* A parallel picture spans what the perspective one does at the target. */
    double fov_degrees;
    bool is_parallel;

    chiral_vec3 scene_centre;
    double scene_size; /* Its diagonal. */
} rig;

/* Takes over from the camera that `asked` gave, without moving it; only a roll is lost. */
rig rig_from_camera(const chiral_camera *camera, const request *asked, chiral_basis basis,
                    const chiral_bounds *scene);

/* Tells it of a scene that has changed. */
void rig_set_scene(rig *held, const chiral_bounds *scene);

/* Replaces the camera options. */
void rig_choose(const rig *held, choices *chosen);

/* The scene follows a drag. The camera stops at the poles. */
void rig_orbit(rig *held, double x, double y);
void rig_pan(rig *held, double x, double y);

/* Multiplies the distance. What is at x, y from the picture's centre stays there. */
void rig_zoom(rig *held, double factor, double x, double y);

/* Slides the point to the centre, at the size that it had, and makes it the target. */
void rig_centre(rig *held, chiral_vec3 point);

/* Turns about the eye, the way of the drag. */
void rig_look(rig *held, double x, double y);

/* Moves right, straight up, and the way that it looks, in sizes of the scene. */
void rig_fly(rig *held, chiral_vec3 step);

#endif
