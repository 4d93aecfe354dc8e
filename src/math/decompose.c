/* Splitting a transform into translation, rotation and scale. */
#include "math/transform.h"

/* The cosine between two axes that still counts as a right angle. */
static constexpr double SKEW_TOLERANCE = 1e-5;

static const vec3 UNIT_AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/* The part of `v` at right angles to the unit or zero vectors `a` and `b`. */
static vec3 reject(vec3 v, vec3 a, vec3 b)
{
    return vec3_sub(v, vec3_add(vec3_scale(a, vec3_dot(v, a)), vec3_scale(b, vec3_dot(v, b))));
}

/* Gram-Schmidt. An axis that is zero or in the others' span takes a direction that is left over.
 * Returns such an axis, or -1. */
static int square_up(vec3 axes[3])
{
    vec3 square[3] = {};
    for (int i = 0; i < 3; i++) {
        const vec3 rest = reject(axes[i], square[(i + 1) % 3], square[(i + 2) % 3]);
        square[i] = vec3_length(rest) > 1e-8 ? vec3_normalize(rest) : (vec3){};
    }
    int free_axis = -1;
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3 && vec3_length(square[i]) == 0; k++) {
            const vec3 rest =
                reject(UNIT_AXES[(i + k) % 3], square[(i + 1) % 3], square[(i + 2) % 3]);
            square[i] = vec3_length(rest) > 0.5 ? vec3_normalize(rest) : (vec3){};
            free_axis = i;
        }
        axes[i] = square[i];
    }
    return free_axis;
}

/* Reversing one axis or all three undoes a mirror. The largest trace is the smallest turn. */
static void choose_signs(const vec3 axes[3], double signs[3])
{
    const double diagonal[3] = {axes[0].x, axes[1].y, axes[2].z};
    int lowest = 0;
    for (int i = 1; i < 3; i++)
        lowest = diagonal[i] < diagonal[lowest] ? i : lowest;
    const bool reverses_all = diagonal[(lowest + 1) % 3] + diagonal[(lowest + 2) % 3] < 0;
    for (int i = 0; i < 3; i++)
        signs[i] = reverses_all || i == lowest ? -1 : 1;
}

/* Each row is the quaternion times four times one of its own components. That of the largest
 * component is the accurate one (Shepperd, 1978). */
static chiral_quat quat_from_axes(vec3 x, vec3 y, vec3 z)
{
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        largest = rows[i][i] > rows[largest][largest] ? i : largest;
    const double *q = rows[largest], length = (q[3] < 0 ? -2 : 2) * sqrt(q[largest]);
    return (chiral_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
}

bool chiral_transform_decompose(const chiral_transform *transform, chiral_trs *factors)
{
    vec3 axes[3];
    double lengths[3], signs[3] = {1, 1, 1};
    for (int i = 0; i < 3; i++) {
        lengths[i] = vec3_length(transform_column(transform, i));
        axes[i] = vec3_normalize(transform_column(transform, i));
    }
    bool is_square = true;
    for (int i = 0; i < 3; i++)
        is_square = is_square && fabs(vec3_dot(axes[i], axes[(i + 1) % 3])) <= SKEW_TOLERANCE;

    const int free_axis = square_up(axes);
    const bool mirrors = vec3_dot(axes[0], vec3_cross(axes[1], axes[2])) < 0;
    if (mirrors && free_axis >= 0)
        axes[free_axis] = vec3_scale(axes[free_axis], -1);
    else if (mirrors)
        choose_signs(axes, signs);

    *factors = (chiral_trs){
        .translation = transform_column(transform, 3),
        .rotation = quat_from_axes(vec3_scale(axes[0], signs[0]), vec3_scale(axes[1], signs[1]),
                                   vec3_scale(axes[2], signs[2])),
        .scale = {signs[0] * lengths[0], signs[1] * lengths[1], signs[2] * lengths[2]},
    };
    return is_square;
}
