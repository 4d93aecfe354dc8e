/* What projecting points and calibrating cameras have in common. */
#ifndef SCENE_VIEWPORT_H
#define SCENE_VIEWPORT_H

#include <chiral/space.h>

/* Checks the viewport, and gives its camera's axes. */
bool viewport_axes(const chiral_viewport *viewport, chiral_transform *world_from_view,
                   chiral_error *error);

/* What the picture spans from top to bottom at a depth. A perspective lens has h = depth. */
double lens_span(const chiral_lens *lens, double depth);

/* The most by which a product of two of the pose's rows differs from a rotation's 0 or 1. */
double pose_rotation_error(const chiral_transform *pose);

#endif
