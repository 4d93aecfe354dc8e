/* Stage 1: from one space to another. The hierarchy and the camera are already composed, in double
 * precision, into one matrix for each draw. */
#ifndef PIPELINE_TRANSFORM_H
#define PIPELINE_TRANSFORM_H

#include "pipeline/pass.h"
#include "simd/maths.h"

/* h = 0: a direction is not translated. */
LANE_INLINE vfloat3 transform_direction(const float m[3][4], vfloat3 v)
{
    return (vfloat3){dot3(splat3(m[0]), v), dot3(splat3(m[1]), v), dot3(splat3(m[2]), v)};
}

/* h = 1. */
LANE_INLINE vfloat3 transform_point(const float m[3][4], vfloat3 p)
{
    return add3(transform_direction(m, p), splat3((const float[]){m[0][3], m[1][3], m[2][3]}));
}

LANE_INLINE vfloat3 transform_linear(const float m[3][3], vfloat3 v)
{
    return (vfloat3){dot3(splat3(m[0]), v), dot3(splat3(m[1]), v), dot3(splat3(m[2]), v)};
}

/* An attribute, `width` floats wide, at one corner of LANES elements in a row. */
LANE_INLINE vquad gather_corner(const float *values, size_t width, const element *first, int corner)
{
    return gather_quads_by(values, (const uint32_t *)first + corner,
                           sizeof(element) / sizeof(uint32_t), width * sizeof(float));
}

LANE_INLINE vfloat3 gather_corner3(const float *triples, const element *first, int corner)
{
    return first_three(gather_corner(triples, 3, first, corner));
}

/* The last of each four words. */
LANE_INLINE vint element_numbers(const element *first)
{
    vint unused, odd[2], numbers;
    load_pairs(first, &unused, &odd[0]);
    load_pairs(first + LANES / 2, &unused, &odd[1]);
    load_pairs(odd, &unused, &numbers);
    return numbers;
}

/* The corners of LANES elements in a row, in view space. */
LANE_INLINE void transform_corners(const draw *source, const element *first, vfloat3 view[3])
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        view[i] = transform_point(source->view_from_mesh,
                                  gather_corner3(source->geometry->positions, first, i));
}

#endif
