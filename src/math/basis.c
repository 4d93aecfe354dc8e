#include "math/basis.h"

#include <stdlib.h>

chiral_basis chiral_basis_default(void)
{
    return (chiral_basis){CHIRAL_PLUS_X, CHIRAL_PLUS_Y, CHIRAL_MINUS_Z};
}

vec3 chiral_axis_vector(chiral_axis axis)
{
    const double sign = axis < 0 ? -1 : 1;
    return (vec3){abs(axis) == CHIRAL_PLUS_X ? sign : 0, abs(axis) == CHIRAL_PLUS_Y ? sign : 0,
                  abs(axis) == CHIRAL_PLUS_Z ? sign : 0};
}

static chiral_transform basis_from_viewer(chiral_basis basis)
{
    return transform_from_columns(chiral_axis_vector(basis.right), chiral_axis_vector(basis.up),
                                  chiral_axis_vector(basis.forward), (vec3){});
}

static double basis_determinant(chiral_basis basis)
{
    const chiral_transform axes = basis_from_viewer(basis);
    return chiral_transform_determinant(&axes);
}

bool chiral_basis_is_valid(chiral_basis basis)
{
    return basis_determinant(basis) != 0;
}

/* The viewer's own frame is left-handed, so a basis that only turns it is too. */
bool chiral_basis_is_left_handed(chiral_basis basis)
{
    return basis_determinant(basis) > 0;
}

chiral_transform chiral_basis_change(chiral_basis from, chiral_basis to)
{
    const chiral_transform source = basis_from_viewer(from), target = basis_from_viewer(to);
    chiral_transform change = {};
    /* target·sourceᵀ: the inverse of a signed permutation is its transpose. */
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                change.m[row][column] += target.m[row][k] * source.m[column][k];
    return change;
}

bool basis_look_along(chiral_basis basis, vec3 origin, vec3 forward, vec3 up,
                      chiral_transform *world_from_view)
{
    const double hand = basis_determinant(basis);
    const vec3 ahead = vec3_normalize(forward);
    const vec3 across = vec3_scale(vec3_cross(vec3_normalize(up), ahead), hand);
    if (!(vec3_length(across) > 1e-12))
        return false;
    const vec3 right = vec3_normalize(across);
    *world_from_view =
        transform_from_columns(right, vec3_scale(vec3_cross(ahead, right), hand), ahead, origin);
    return transform_is_finite(world_from_view);
}

vec3 chiral_spherical_to_cartesian(chiral_basis basis, chiral_spherical point)
{
    const double level = point.radius * sin_degrees(point.theta_degrees);
    const chiral_transform axes = basis_from_viewer(basis);
    return chiral_transform_direction(&axes, (vec3){level * cos_degrees(point.phi_degrees),
                                                    point.radius * cos_degrees(point.theta_degrees),
                                                    level * sin_degrees(point.phi_degrees)});
}

chiral_spherical chiral_spherical_from_cartesian(chiral_basis basis, vec3 point)
{
    const chiral_transform viewer_from_basis = chiral_basis_change(basis, basis_viewer());
    const vec3 seen = chiral_transform_direction(&viewer_from_basis, point);
    return (chiral_spherical){
        .theta_degrees = atan2_degrees(sqrt(seen.x * seen.x + seen.z * seen.z), seen.y),
        .phi_degrees = atan2_degrees(seen.z, seen.x),
        .radius = vec3_length(seen),
    };
}

vec3 spherical_up(chiral_basis basis, chiral_spherical point)
{
    return chiral_spherical_to_cartesian(
        basis, (chiral_spherical){point.theta_degrees - 90, point.phi_degrees, 1});
}
