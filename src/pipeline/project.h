/* Stage 3: projection and the divide by h.
 *
 * Depth leaves here as nearness, from 1 at the nearest towards 0 far away. It is linear across the
 * screen, and a float's precision near 0 makes up for the divide's loss of it.
 */
#ifndef PIPELINE_PROJECT_H
#define PIPELINE_PROJECT_H

#include "pipeline/stages.h"

/* Subpixels. Within ±2^21, edge functions fit 32 bits across a tile (see setup.h). A triangle is
 * clipped to the first figure if it reaches past the second, so that a vertex which one triangle
 * keeps is kept by its clipped neighbours too. */
static constexpr float GUARD_BAND = 0x1p21F;
static constexpr float GUARD_BAND_ALARM = GUARD_BAND - 8;

LANE_INLINE vfloat homogeneous_h(const projection *lens, vfloat depth)
{
    return lens->perspective ? depth : splat(1);
}

LANE_INLINE vfloat inverse_h(const projection *lens, vfloat depth)
{
    return lens->perspective ? 1 / depth : splat(1);
}

/* Screen x and y in pixels, and nearness. */
LANE_INLINE vfloat3 project(const projection *lens, vfloat3 view)
{
    const vfloat over_h = inverse_h(lens, view.z);
    return (vfloat3){view.x * over_h * lens->scale[0] + lens->center[0],
                     view.y * over_h * lens->scale[1] + lens->center[1],
                     lens->perspective ? NEAREST_DEPTH * over_h : 1 - view.z};
}

/* From a position in the picture, measured from its top left corner, to the x/h or y/h it shows. */
typedef struct unprojection {
    float middle, scale;
} unprojection;

LANE_INLINE unprojection unprojection_of(const pass *job, int axis)
{
    const float size = (float)(axis == 0 ? job->width : job->height);
    return (unprojection){0.5F * size + job->lens.center[axis], 1 / job->lens.scale[axis]};
}

LANE_INLINE vfloat unproject_by(unprojection along, vfloat position)
{
    return (position - along.middle) * along.scale;
}

LANE_INLINE vfloat unproject(const pass *job, vfloat position, int axis)
{
    return unproject_by(unprojection_of(job, axis), position);
}

LANE_INLINE vmask needs_no_clipping(const projection *lens, vfloat3 view, vfloat3 screen)
{
    const vfloat limit = splat(GUARD_BAND_ALARM / SUBPIXELS);
    return less(maximum(absolute(screen.x), absolute(screen.y)), limit) &
           mask_not(less(view.z, splat(lens->near_depth)));
}

LANE_INLINE screen_vertex snap(vfloat3 screen)
{
    return (screen_vertex){round_to_int(screen.x * (float)SUBPIXELS),
                           round_to_int(screen.y * (float)SUBPIXELS), screen.z};
}

/* Projects and snaps triangles, and returns those that need no clipping. The rest mean nothing. */
LANE_INLINE vmask project_corners(const projection *lens, const vfloat3 view[3],
                                  screen_vertex corners[3])
{
    vmask whole = first_lanes(LANES);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const vfloat3 screen = project(lens, view[i]);
        whole &= needs_no_clipping(lens, view[i], screen);
        corners[i] = snap(screen);
    }
    return whole;
}

/* Whether all three corners are behind the near plane, or a pixel beyond one side of a box in the
 * picture. It needs no divide, so it holds for triangles that are yet to be clipped. */
LANE_INLINE vmask misses_box(const pass *job, pixel_box box, const vfloat3 corners[3])
{
    const vfloat left = unproject(job, splat((float)box.left - 1), 0);
    const vfloat right = unproject(job, splat((float)box.right + 2), 0);
    const vfloat top = unproject(job, splat((float)box.top - 1), 1);
    const vfloat bottom = unproject(job, splat((float)box.bottom + 2), 1);
    vmask to_left = first_lanes(LANES), to_right = to_left, above = to_left, below = to_left,
          behind = to_left;
    for (const vfloat3 *corner = corners; corner < corners + 3; corner++) {
        const vfloat h = homogeneous_h(&job->lens, corner->z);
        to_left &= less(corner->x, left * h);
        to_right &= less(right * h, corner->x);
        above &= less(top * h, corner->y);
        below &= less(corner->y, bottom * h);
        behind &= less(corner->z, splat(job->lens.near_depth));
    }
    return to_left | to_right | above | below | behind;
}

/* What the depth test compares: the larger key is in front. A positive float's bits rise with it,
 * and its sign bit makes room for a last bit that gives ties to the front face. */
LANE_INLINE vint depth_key(vfloat nearness, vint is_front)
{
    return (vint)((vuint)nearness << 1) | is_front;
}

/* Half the width of a point or a line on the screen, in pixels; 0 for a triangle. */
LANE_INLINE float stroke_radius(const pass *job, const draw *source)
{
    const chiral_topology topology = source->geometry->topology;
    return topology == CHIRAL_POINTS  ? job->point_radius
           : topology == CHIRAL_LINES ? job->line_radius
                                      : 0;
}

/* A stroke is flat to the screen, so on a tilted face half of it would be buried. For the depth
 * test it is brought forward by a few times its own size. */
LANE_INLINE vfloat bring_forward(const projection *lens, vfloat nearness, float radius)
{
    return saturate(nearness +
                    (lens->perspective ? nearness : splat(1)) * (4 * radius / coarser_scale(lens)));
}

/* Nothing at that view depth or beyond has a larger key. */
LANE_INLINE vint key_at_depth(const projection *lens, vfloat depth, float radius)
{
    const vfloat3 point = {.z = depth};
    return depth_key(bring_forward(lens, project(lens, point).z, radius), int_splat(1));
}

#endif
