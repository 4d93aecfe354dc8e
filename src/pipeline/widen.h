/* The directions in which a line is widened. */
#ifndef PIPELINE_WIDEN_H
#define PIPELINE_WIDEN_H

#include "pipeline/project.h"

/* Steps in view space that, times h, move one pixel along the line's image and one across it. */
typedef struct line_axes {
    vfloat3 along, across;
} line_axes;

LANE_INLINE line_axes axes_at_angle(const projection *lens, vfloat cosine, vfloat sine)
{
    return (line_axes){{cosine / lens->scale[0], sine / lens->scale[1], splat(0)},
                       {-sine / lens->scale[0], cosine / lens->scale[1], splat(0)}};
}

/* The difference of the ends' images, times both h, needs no divide and so no clipping first. */
LANE_INLINE line_axes find_line_axes(const projection *lens, vfloat3 start, vfloat3 end)
{
    const vfloat start_h = homogeneous_h(lens, start.z), end_h = homogeneous_h(lens, end.z);
    const vfloat x = (end.x * start_h - start.x * end_h) * lens->scale[0];
    const vfloat y = (end.y * start_h - start.y * end_h) * lens->scale[1];
    const vfloat length_squared = x * x + y * y, over_length = inverse_root(length_squared);
    const vmask has_length = less(splat(1e-36F), length_squared);
    const vfloat cosine = choose(has_length, x * over_length, splat(1));
    const vfloat sine = choose(has_length, y * over_length, splat(0));
    return axes_at_angle(lens, cosine, sine);
}

#endif
