#include "math/transform.h"

chiral_transform chiral_transform_identity(void)
{
    return (chiral_transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

chiral_transform chiral_transform_from_trs(vec3 translation, chiral_quat rotation, vec3 scale)
{
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const double norm = x * x + y * y + z * z + w * w, s = norm > 0 ? 2 / norm : 0;
    const vec3 x_axis = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const vec3 y_axis = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const vec3 z_axis = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return transform_from_columns(vec3_scale(x_axis, scale.x), vec3_scale(y_axis, scale.y),
                                  vec3_scale(z_axis, scale.z), translation);
}

chiral_transform chiral_transform_multiply(const chiral_transform *a, const chiral_transform *b)
{
    chiral_transform product;
    for (int row = 0; row < 3; row++) {
        const double *r = a->m[row];
        for (int column = 0; column < 4; column++)
            product.m[row][column] =
                r[0] * b->m[0][column] + r[1] * b->m[1][column] + r[2] * b->m[2][column];
        product.m[row][3] += r[3];
    }
    return product;
}

chiral_transform transform_cofactors(const chiral_transform *transform)
{
    const vec3 x = transform_column(transform, 0), y = transform_column(transform, 1),
               z = transform_column(transform, 2);
    return transform_from_columns(vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y), (vec3){});
}

double chiral_transform_determinant(const chiral_transform *transform)
{
    return vec3_dot(transform_column(transform, 0),
                    vec3_cross(transform_column(transform, 1), transform_column(transform, 2)));
}

/* A scale of zero between two rotations leaves a determinant of rounding errors, not of 0. That
 * shows against the size of the terms that cancelled, whatever the scale of each axis. */
static bool is_flat(const chiral_transform *transform, double determinant)
{
    const double (*m)[4] = transform->m;
    double terms = 0;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        terms += fabs(m[0][i]) * (fabs(m[1][j] * m[2][k]) + fabs(m[1][k] * m[2][j]));
    }
    return fabs(determinant) <= 1e-13 * terms;
}

bool chiral_transform_invert(const chiral_transform *transform, chiral_transform *inverse)
{
    const double determinant = chiral_transform_determinant(transform);
    const chiral_transform cofactors = transform_cofactors(transform);
    chiral_transform result;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.m[row][column] = cofactors.m[column][row] / determinant;
        result.m[row][3] =
            -vec3_dot(transform_column(&cofactors, row), transform_column(transform, 3)) /
            determinant;
    }
    if (is_flat(transform, determinant) || !transform_is_finite(&result))
        return false;
    *inverse = result;
    return true;
}

vec3 chiral_transform_direction(const chiral_transform *transform, vec3 direction)
{
    return (vec3){vec3_dot(transform_row(transform, 0), direction),
                  vec3_dot(transform_row(transform, 1), direction),
                  vec3_dot(transform_row(transform, 2), direction)};
}

vec3 chiral_transform_point(const chiral_transform *transform, vec3 point)
{
    return vec3_add(chiral_transform_direction(transform, point), transform_column(transform, 3));
}

bool transform_is_finite(const chiral_transform *transform)
{
    bool finite = true;
    for (int column = 0; column < 4; column++)
        finite = finite && vec3_is_finite(transform_column(transform, column));
    return finite;
}

chiral_bounds transform_bounds(const chiral_transform *transform, const chiral_bounds *bounds)
{
    const vec3 center = chiral_transform_point(transform, bounds_center(bounds));
    const vec3 half = bounds_half_size(bounds);
    double reach[3];
    for (int row = 0; row < 3; row++) {
        const double *r = transform->m[row];
        reach[row] = vec3_dot((vec3){fabs(r[0]), fabs(r[1]), fabs(r[2])}, half);
    }
    const vec3 offset = {reach[0], reach[1], reach[2]};
    return (chiral_bounds){vec3_sub(center, offset), vec3_add(center, offset)};
}

chiral_quat chiral_quat_from_axis(vec3 axis, double degrees)
{
    const vec3 v = vec3_scale(vec3_normalize(axis), sin_degrees(degrees / 2));
    return (chiral_quat){v.x, v.y, v.z, cos_degrees(degrees / 2)};
}
