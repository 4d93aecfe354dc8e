#include "render/view.h"

#include "math/basis.h"

chiral_transform view_axes_along(const frame *f, vec3 origin, vec3 forward)
{
    const chiral_basis basis = f->scene->basis;
    const vec3 up = chiral_axis_vector(basis.up);
    const bool is_steep = fabs(vec3_dot(vec3_normalize(forward), up)) > 0.99;
    chiral_transform axes = chiral_transform_identity();
    basis_look_along(basis, origin, forward, is_steep ? chiral_axis_vector(basis.forward) : up,
                     &axes);
    return axes;
}

chiral_transform view_invert_axes(const chiral_transform *axes)
{
    chiral_transform inverse;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = axes->m[column][row];
        inverse.m[row][3] = -vec3_dot(transform_column(axes, row), transform_column(axes, 3));
    }
    return inverse;
}

/* Scaling by a power of two changes no digit, and keeps products of lengths within a float's range
 * for a scene of any size. */
static double power_of_two_above(double size)
{
    int exponent;
    frexp(math_clamp(size, 1e-36, 1e37), &exponent);
    return ldexp(1, exponent);
}

view view_create(const frame *f, const chiral_transform *axes, const chiral_lens *lens,
                 uint32_t width, uint32_t height)
{
    view result = {.width = width, .height = height, .axes = *axes};
    result.view_from_world = view_invert_axes(axes);
    const chiral_bounds box = bounds_is_empty(&f->bounds)
                                  ? (chiral_bounds){{0, 0, 1}, {1, 1, 1}}
                                  : transform_bounds(&result.view_from_world, &f->bounds);
    const double size = 2 * vec3_length(bounds_half_size(&box));
    const bool perspective = lens->projection == CHIRAL_PERSPECTIVE;
    double pixels_per_unit, nearest = isnan(lens->near_plane) ? 0 : lens->near_plane;
    if (perspective) {
        result.unit = power_of_two_above(1.25 * math_max(box.max.z, size));
        pixels_per_unit = 0.5 * height / tan_degrees(lens->fov_degrees / 2);
    } else {
        /* How far away a parallel camera stands changes nothing, so depth starts near the scene. */
        result.unit = power_of_two_above(size > 0 ? 1.25 * size : lens->height);
        result.depth_origin = box.min.z - result.unit / 16;
        pixels_per_unit = math_min(height * result.unit / lens->height, 1e30);
        /* What lies in the camera's own plane is not behind it. */
        nearest -= isnan(lens->near_plane) ? result.unit * 0x1p-20 : 0;
    }

    const double farthest = isnan(lens->far_plane) ? INFINITY : lens->far_plane;
    const double near_depth = math_clamp((nearest - result.depth_origin) / result.unit,
                                         perspective ? NEAREST_DEPTH : 0, 1);
    result.lens = (projection){
        .perspective = perspective,
        .scale = {(float)(pixels_per_unit / lens->pixel_aspect), (float)-pixels_per_unit},
        .center = {(float)(lens->shift_x * height), (float)(lens->shift_y * height)},
        .near_depth = (float)near_depth,
        .far_depth = (float)math_clamp((farthest - result.depth_origin) / result.unit, 0, 0.95),
    };

    result.view_from_world.m[2][3] -= result.depth_origin;
    result.world_from_view = *axes;
    for (int row = 0; row < 3; row++) {
        result.world_from_view.m[row][3] += axes->m[row][2] * result.depth_origin;
        for (int column = 0; column < 4; column++) {
            result.view_from_world.m[row][column] /= result.unit;
            result.world_from_view.m[row][column] *= column < 3 ? result.unit : 1;
        }
    }
    return result;
}

bool view_box_is_within(const view *from, const chiral_bounds *box, double pixels)
{
    const vec3 half = bounds_half_size(box);
    const double h = from->lens.perspective ? box->min.z : 1;
    return 2 * math_max(half.x * from->lens.scale[0], half.y * -from->lens.scale[1]) < pixels * h;
}

void transform_to_floats(const chiral_transform *transform, float rows[3][4])
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            rows[row][column] = (float)transform->m[row][column];
}
