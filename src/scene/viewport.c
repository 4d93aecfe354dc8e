/* Between the world and a picture's pixels, one point at a time. */
#include "scene/viewport.h"

#include "base/error.h"
#include "math/basis.h"
#include "scene/scene.h"

bool viewport_axes(const chiral_viewport *viewport, chiral_transform *world_from_view,
                   chiral_error *error)
{
    if (!chiral_basis_is_valid(viewport->basis) || viewport->width == 0 || viewport->height == 0)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a viewport needs a basis, a width and a height");
    return camera_axes(viewport->basis, &viewport->camera, world_from_view, error);
}

double lens_span(const chiral_lens *lens, double depth)
{
    return lens->projection == CHIRAL_PERSPECTIVE ? 2 * depth * tan_degrees(lens->fov_degrees / 2)
                                                  : lens->height;
}

/* This is the divide by h. */
static bool pixels_per_unit(const chiral_viewport *viewport, double depth, double *scale,
                            chiral_error *error)
{
    const chiral_lens *lens = &viewport->camera.lens;
    const bool perspective = lens->projection == CHIRAL_PERSPECTIVE;
    if (!isfinite(depth) || (perspective && depth <= 0))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a point at depth %g is not in front of the camera", depth);
    *scale = viewport->height / lens_span(lens, depth);
    return true;
}

/* Where the forward axis meets the picture. */
static chiral_pixel_point principal_point(const chiral_viewport *viewport)
{
    const chiral_lens *lens = &viewport->camera.lens;
    return (chiral_pixel_point){.x = 0.5 * viewport->width + lens->shift_x * viewport->height,
                                .y = (0.5 + lens->shift_y) * viewport->height};
}

bool chiral_viewport_project(const chiral_viewport *viewport, vec3 world, chiral_pixel_point *pixel,
                             chiral_error *error)
{
    chiral_transform axes;
    if (!viewport_axes(viewport, &axes, error))
        return false;
    const vec3 from_eye = vec3_sub(world, viewport->camera.eye);
    const double depth = vec3_dot(from_eye, transform_column(&axes, 2));
    double scale;
    if (!pixels_per_unit(viewport, depth, &scale, error))
        return false;
    const chiral_pixel_point center = principal_point(viewport);
    const double across = vec3_dot(from_eye, transform_column(&axes, 0));
    *pixel =
        (chiral_pixel_point){.x = center.x + scale * across / viewport->camera.lens.pixel_aspect,
                             .y = center.y - scale * vec3_dot(from_eye, transform_column(&axes, 1)),
                             .depth = depth};
    return true;
}

bool chiral_viewport_unproject(const chiral_viewport *viewport, chiral_pixel_point pixel,
                               vec3 *world, chiral_error *error)
{
    chiral_transform axes;
    double scale;
    if (!viewport_axes(viewport, &axes, error) ||
        !pixels_per_unit(viewport, pixel.depth, &scale, error))
        return false;
    const chiral_pixel_point center = principal_point(viewport);
    const vec3 in_view = {(pixel.x - center.x) * viewport->camera.lens.pixel_aspect / scale,
                          (center.y - pixel.y) / scale, pixel.depth};
    *world = chiral_transform_point(&axes, in_view);
    return true;
}
