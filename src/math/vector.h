/* Arithmetic on vectors and boxes, in double precision, and the type for four floats. */
#ifndef MATH_VECTOR_H
#define MATH_VECTOR_H

#include "math/elementary.h"

#include <chiral/math.h>

#include <math.h>

typedef chiral_vec3 vec3;

/* Four lanes on every CPU: a colour, a direction, or one value for each of four texels. */
typedef float float4 __attribute__((vector_size(16)));

static inline vec3 vec3_from_floats(const float xyz[3])
{
    return (vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void vec3_to_floats(vec3 v, float xyz[3])
{
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline bool floats_are_zero(const float xyz[3])
{
    return xyz[0] == 0 && xyz[1] == 0 && xyz[2] == 0;
}

static inline vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 v, double factor)
{
    return (vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Twice the triangle's area, pointing to its front. */
static inline vec3 vec3_triangle_cross(vec3 a, vec3 b, vec3 c)
{
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

static inline double vec3_length(vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

/* The zero vector stays zero. */
static inline vec3 vec3_normalize(vec3 v)
{
    const double length = vec3_length(v);
    return length > 0 ? (vec3){v.x / length, v.y / length, v.z / length} : v;
}

static inline bool vec3_is_finite(vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static inline chiral_bounds bounds_empty(void)
{
    return (chiral_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool bounds_is_empty(const chiral_bounds *bounds)
{
    return bounds->min.x > bounds->max.x;
}

static inline bool bounds_hold(const chiral_bounds *bounds, vec3 point)
{
    const vec3 low = bounds->min, high = bounds->max;
    return point.x >= low.x && point.y >= low.y && point.z >= low.z && point.x <= high.x &&
           point.y <= high.y && point.z <= high.z;
}

static inline void bounds_merge(chiral_bounds *bounds, const chiral_bounds *other)
{
    const vec3 low = bounds->min, high = bounds->max;
    bounds->min = (vec3){math_min(other->min.x, low.x), math_min(other->min.y, low.y),
                         math_min(other->min.z, low.z)};
    bounds->max = (vec3){math_max(other->max.x, high.x), math_max(other->max.y, high.y),
                         math_max(other->max.z, high.z)};
}

static inline void bounds_include(chiral_bounds *bounds, vec3 point)
{
    bounds_merge(bounds, &(chiral_bounds){point, point});
}

static inline vec3 bounds_center(const chiral_bounds *bounds)
{
    return vec3_scale(vec3_add(bounds->min, bounds->max), 0.5);
}

static inline vec3 bounds_half_size(const chiral_bounds *bounds)
{
    return vec3_scale(vec3_sub(bounds->max, bounds->min), 0.5);
}

#endif
