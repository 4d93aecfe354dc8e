/* A camera or a light as the pipeline sees through it. */
#ifndef RENDER_VIEW_H
#define RENDER_VIEW_H

#include "render/frame.h"

typedef struct view {
    uint32_t width, height;
    chiral_transform axes; /* Unit right, up and forward, and the eye, in world space. */
    chiral_transform view_from_world, world_from_view;
    double unit, depth_origin; /* See pass. */
    projection lens;
} view;

/* A frame at `origin` that looks along `forward`, with the scene's up overhead if it can be. */
chiral_transform view_axes_along(const frame *f, vec3 origin, vec3 forward);

/* Takes world space to the axes' own, in the scene's units. */
chiral_transform view_invert_axes(const chiral_transform *axes);

/* Chooses the scale of view space and the automatic planes from the frame's bounds. */
view view_create(const frame *f, const chiral_transform *axes, const chiral_lens *lens,
                 uint32_t width, uint32_t height);

/* Whether a box in view space, at its nearest, spans fewer than so many pixels each way. */
bool view_box_is_within(const view *from, const chiral_bounds *box, double pixels);

void transform_to_floats(const chiral_transform *transform, float rows[3][4]);

#endif
