/* Affine transforms: what the library needs beyond <chiral/math.h>. */
#ifndef MATH_TRANSFORM_H
#define MATH_TRANSFORM_H

#include "math/vector.h"

/* Columns 0 to 2 are the images of the axes, and column 3 is the translation. */
static inline vec3 transform_column(const chiral_transform *t, int column)
{
    return (vec3){t->m[0][column], t->m[1][column], t->m[2][column]};
}

/* Without its translation. */
static inline vec3 transform_row(const chiral_transform *t, int row)
{
    return (vec3){t->m[row][0], t->m[row][1], t->m[row][2]};
}

static inline chiral_transform transform_from_columns(vec3 x, vec3 y, vec3 z, vec3 translation)
{
    return (chiral_transform){{{x.x, y.x, z.x, translation.x},
                               {x.y, y.y, z.y, translation.y},
                               {x.z, y.z, z.z, translation.z}}};
}

/* The transform of points that are given relative to `origin`. */
static inline chiral_transform transform_with_origin(const chiral_transform *t, vec3 origin)
{
    chiral_transform moved = *t;
    for (int row = 0; row < 3; row++)
        moved.m[row][3] += vec3_dot(transform_row(t, row), origin);
    return moved;
}

bool transform_is_finite(const chiral_transform *transform);

/* The inverse transpose times the determinant. It takes cross(a, b) to cross(Ma, Mb), and exists
 * for a transform that flattens space too. */
chiral_transform transform_cofactors(const chiral_transform *transform);

/* The smallest box around a transformed box that is not empty. */
chiral_bounds transform_bounds(const chiral_transform *transform, const chiral_bounds *bounds);

#endif
