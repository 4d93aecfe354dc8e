/* Between a camera with a lens, and OpenCV's intrinsics and pose. */
#include "base/error.h"
#include "base/float_mode.h"
#include "math/basis.h"
#include "scene/viewport.h"

#include <chiral/calibration.h>

/* How far the products of a rotation's rows are from 0 and 1: if it is exact, and at worst if it is
 * rounded to two decimals. */
static const double exact_error = 1e-14, rounded_error = 0.018;

static void calibrate(const chiral_viewport *viewport, const chiral_transform *axes,
                      chiral_calibration *calibration)
{
    const chiral_lens *lens = &viewport->camera.lens;
    const double width = viewport->width, height = viewport->height;
    const double fy = height / lens_span(lens, 1);
    *calibration = (chiral_calibration){.width = viewport->width,
                                        .height = viewport->height,
                                        .projection = lens->projection,
                                        .fx = fy / lens->pixel_aspect,
                                        .fy = fy,
                                        .cx = (width - 1) / 2 + lens->shift_x * height,
                                        .cy = (height - 1) / 2 + lens->shift_y * height,
                                        .near_plane = lens->near_plane,
                                        .far_plane = lens->far_plane};
    for (int i = 0; i < 3; i++) {
        /* Adding zero makes a negative zero positive, as a file will have it. */
        const vec3 axis = vec3_scale(transform_column(axes, i), i == 1 ? -1 : 1);
        double *row = calibration->camera_from_world.m[i];
        row[0] = axis.x + 0;
        row[1] = axis.y + 0;
        row[2] = axis.z + 0;
        row[3] = 0 - vec3_dot(axis, viewport->camera.eye);
    }
}

bool chiral_calibration_from_viewport(const chiral_viewport *viewport,
                                      chiral_calibration *calibration, chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    chiral_transform axes;
    const bool ok = viewport_axes(viewport, &axes, error);
    if (ok)
        calibrate(viewport, &axes, calibration);
    float_mode_leave(&callers);
    return ok;
}

double pose_rotation_error(const chiral_transform *pose)
{
    double worst = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            worst = math_max(
                fabs(vec3_dot(transform_row(pose, i), transform_row(pose, j)) - (i == j)), worst);
    return worst;
}

/* The mean of a matrix and its inverse transpose squares its distance from the nearest rotation.
 * (Higham, "Computing the polar decomposition, with applications", 1986.) */
static chiral_transform nearest_rotation(chiral_transform pose)
{
    for (int step = 0; step < 5 && pose_rotation_error(&pose) > exact_error; step++) {
        const chiral_transform cofactors = transform_cofactors(&pose);
        const double determinant = chiral_transform_determinant(&pose);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                pose.m[i][j] = (pose.m[i][j] + cofactors.m[i][j] / determinant) / 2;
    }
    return pose;
}

static bool check_pose(chiral_basis basis, const chiral_transform *pose, chiral_error *error)
{
    if (!transform_is_finite(pose))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the pose is not finite");
    if (!(pose_rotation_error(pose) <= rounded_error))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "the pose is not a rotation and a translation: its rows must be perpendicular "
                    "and of length 1, and their lengths are %.4g, %.4g and %.4g",
                    vec3_length(transform_row(pose, 0)), vec3_length(transform_row(pose, 1)),
                    vec3_length(transform_row(pose, 2)));
    const bool is_left = chiral_basis_is_left_handed(basis);
    if ((chiral_transform_determinant(pose) < 0) != is_left)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "the pose's determinant is %+d, but a %s-handed scene needs %+d or its picture "
                    "would be mirrored; check the scene's basis, and that the camera's x is right, "
                    "y down and z forward",
                    is_left ? 1 : -1, is_left ? "left" : "right", is_left ? -1 : 1);
    return true;
}

static bool place(chiral_basis basis, const chiral_calibration *given, chiral_viewport *viewport,
                  chiral_error *error)
{
    if (!(given->fx > 0 && given->fy > 0))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "the focal lengths must be above 0, with x right and y down, not %g and %g",
                    given->fx, given->fy);
    if (!check_pose(basis, &given->camera_from_world, error))
        return false;

    const double width = given->width, height = given->height;
    chiral_lens lens = chiral_lens_default();
    lens.projection = given->projection;
    if (lens.projection == CHIRAL_PERSPECTIVE)
        lens.fov_degrees = 2 * atan2_degrees(height / 2, given->fy);
    else
        lens.height = height / given->fy;
    lens.near_plane = given->near_plane;
    lens.far_plane = given->far_plane;
    lens.shift_x = (given->cx - (width - 1) / 2) / height;
    lens.shift_y = (given->cy - (height - 1) / 2) / height;
    lens.pixel_aspect = given->fy / given->fx;

    const chiral_transform pose = nearest_rotation(given->camera_from_world);
    const vec3 origin = transform_column(&pose, 3);
    const chiral_camera camera = {.eye = {0 - vec3_dot(transform_column(&pose, 0), origin),
                                          0 - vec3_dot(transform_column(&pose, 1), origin),
                                          0 - vec3_dot(transform_column(&pose, 2), origin)},
                                  .forward = transform_row(&pose, 2),
                                  .up = vec3_scale(transform_row(&pose, 1), -1),
                                  .lens = lens};
    *viewport = (chiral_viewport){basis, camera, given->width, given->height};
    chiral_transform axes;
    return viewport_axes(viewport, &axes, error);
}

bool chiral_viewport_from_calibration(chiral_basis basis, const chiral_calibration *calibration,
                                      chiral_viewport *viewport, chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    const bool ok = place(basis, calibration, viewport, error);
    float_mode_leave(&callers);
    return ok;
}
