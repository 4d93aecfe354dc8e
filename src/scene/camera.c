/* Cameras that the caller or the scene places. */
#include "base/error.h"
#include "base/float_mode.h"
#include "math/basis.h"
#include "scene/pose.h"

#include <chiral/camera.h>

bool lens_check(const chiral_lens *lens, chiral_error *error)
{
    const bool perspective = lens->projection == CHIRAL_PERSPECTIVE;
    const char *fault = nullptr;
    if (!perspective && lens->projection != CHIRAL_PARALLEL)
        fault = "projection must be perspective or parallel";
    else if (perspective && !(lens->fov_degrees > 0 && lens->fov_degrees < 180))
        fault = "field of view must be between 0 and 180 degrees";
    else if (!perspective && !(lens->height > 0 && isfinite(lens->height)))
        fault = "height must be above 0";
    else if (perspective && (lens->near_plane < 0 || lens->far_plane <= 0))
        fault = "clip planes must be in front of it";
    else if (isinf(lens->near_plane))
        fault = "near plane must be finite";
    else if (lens->far_plane <= lens->near_plane)
        fault = "far plane must be beyond its near plane";
    else if (!(fabs(lens->shift_x) <= 1000 && fabs(lens->shift_y) <= 1000))
        fault = "principal point must be within 1000 heights of the picture's middle";
    else if (!(lens->pixel_aspect >= 0.001 && lens->pixel_aspect <= 1000))
        fault = "pixel aspect must be from 0.001 to 1000";
    return !fault || fail(error, CHIRAL_ERROR_ARGUMENT, "a camera's %s", fault);
}

bool camera_axes(chiral_basis basis, const chiral_camera *camera, chiral_transform *world_from_view,
                 chiral_error *error)
{
    return lens_check(&camera->lens, error) &&
           (basis_look_along(basis, camera->eye, camera->forward, camera->up, world_from_view) ||
            fail(error, CHIRAL_ERROR_ARGUMENT,
                 "a camera needs a finite eye, and a forward and an up that are not parallel"));
}

chiral_camera chiral_camera_orbit(chiral_basis basis, vec3 target, chiral_spherical position)
{
    const fenv_t callers = float_mode_enter();
    const vec3 outward = chiral_spherical_to_cartesian(
        basis, (chiral_spherical){position.theta_degrees, position.phi_degrees, 1});
    const chiral_camera camera = {.eye = vec3_add(target, vec3_scale(outward, position.radius)),
                                  .forward = vec3_scale(outward, -1),
                                  .up = spherical_up(basis, position),
                                  .lens = chiral_lens_default()};
    float_mode_leave(&callers);
    return camera;
}

/* Squares the camera's axes, with the first top that can be one: its own, the basis's, or that of
 * an orbit that came to the pole from the front. */
static bool square_axes(chiral_basis basis, chiral_camera *camera)
{
    const vec3 overhead = chiral_axis_vector(basis.up);
    const bool looks_down = vec3_dot(camera->forward, overhead) < 0;
    const vec3 tops[] = {camera->up, overhead,
                         chiral_axis_vector(looks_down ? basis.forward : -basis.forward)};
    for (size_t i = 0; i < COUNT_OF(tops); i++) {
        chiral_transform view;
        if (basis_look_along(basis, camera->eye, camera->forward, tops[i], &view)) {
            camera->up = transform_column(&view, 1);
            camera->forward = transform_column(&view, 2);
            return true;
        }
    }
    return false;
}

bool chiral_camera_look_at(chiral_basis basis, vec3 eye, vec3 target, const vec3 *up,
                           chiral_camera *camera, chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    chiral_camera placed = {.eye = eye,
                            .forward = vec3_sub(target, eye),
                            .up = up ? *up : chiral_axis_vector(basis.up),
                            .lens = chiral_lens_default()};
    const bool ok = square_axes(basis, &placed);
    float_mode_leave(&callers);
    if (!ok)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "the camera's eye and target must be two different, finite points");
    *camera = placed;
    return true;
}

static bool carry_camera(const chiral_scene *scene, chiral_id index, const scene_pose *pose,
                         chiral_camera *camera, chiral_error *error)
{
    const scene_camera *own = &scene->cameras.items[index];
    const chiral_transform *world_from_node = &pose->world_from_node.items[own->aim.node];
    chiral_camera placed = {.eye = transform_column(world_from_node, 3),
                            .forward =
                                chiral_transform_direction(world_from_node, own->aim.forward),
                            .up = chiral_transform_direction(world_from_node, own->aim.up),
                            .lens = own->lens};
    if (!square_axes(scene->basis, &placed))
        return fail(error, CHIRAL_ERROR_INPUT,
                    "%s: camera %d points nowhere, because it or a parent has a scale of zero",
                    scene_label(scene), index);
    *camera = placed;
    return true;
}

bool chiral_camera_from_scene(const chiral_scene *scene, chiral_id index, chiral_moment moment,
                              chiral_camera *camera, chiral_error *error)
{
    if (index < 0 || (size_t)index >= scene->cameras.count)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "there is no camera %d; the scene has %zu", index,
                    scene->cameras.count);
    const fenv_t callers = float_mode_enter();
    scene_pose pose = {};
    const bool ok = pose_place(&pose, scene, moment, nullptr, error) &&
                    carry_camera(scene, index, &pose, camera, error);
    pose_release(&pose);
    float_mode_leave(&callers);
    return ok;
}
