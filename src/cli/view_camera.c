/* What each combination of the camera options means. */
#include "view.h"

static chiral_vec3 difference(chiral_vec3 a, chiral_vec3 b)
{
    return (chiral_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static chiral_framing framing_for(const view *shot, const request *asked)
{
    chiral_framing framing = chiral_framing_default();
    framing.aspect = (double)shot->settings.width / shot->settings.height;
    framing.moments = shot->moments;
    framing.moment_count = shot->frame_count;
    framing.threads = asked->threads;
    framing.lens.projection = asked->ortho ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
    if (asked->given[OPTION_FOV])
        framing.lens.fov_degrees = asked->fov_degrees;
    return framing;
}

static bool check_fitted_lens(const request *asked, report *out)
{
    return !(asked->ortho && asked->given[OPTION_FOV]) ||
           fail_usage(out,
                      "--fov means nothing to an --ortho camera that fits the model; leave it out, "
                      "or give a distance with %s",
                      asked->given[OPTION_VIEWS] ? "--radius" : "--eye or --orbit THETA,PHI,R");
}

static bool fit_camera(view *shot, const request *asked, report *out)
{
    if (!check_fitted_lens(asked, out))
        return false;
    chiral_framing framing = framing_for(shot, asked);
    framing.direction = asked->given[OPTION_ORBIT] ? &asked->orbit : nullptr;
    framing.target = asked->given[OPTION_TARGET] ? &asked->target : nullptr;
    framing.up = asked->given[OPTION_UP] ? &asked->up : nullptr;
    return chiral_camera_frame(shot->scene, &framing, &shot->camera, &out->error);
}

static bool find_target(const view *shot, const request *asked, chiral_vec3 *target, report *out)
{
    *target = asked->target;
    if (asked->given[OPTION_TARGET])
        return true;
    chiral_bounds box;
    if (!chiral_scene_bounds(shot->scene, shot->moments, shot->frame_count, &box, &out->error))
        return false;
    if (box.min.x <= box.max.x)
        *target = (chiral_vec3){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                                (box.min.z + box.max.z) / 2};
    return true;
}

static bool aim_camera(view *shot, const request *asked, chiral_vec3 target, report *out)
{
    const chiral_basis basis = chiral_scene_basis(shot->scene);
    const chiral_vec3 *up = asked->given[OPTION_UP] ? &asked->up : nullptr;
    chiral_vec3 eye = asked->eye;
    if (asked->given[OPTION_ORBIT]) {
        shot->camera = chiral_camera_orbit(basis, target, asked->orbit);
        eye = shot->camera.eye;
        if (!up)
            return true;
    }
    return chiral_camera_look_at(basis, eye, target, up, &shot->camera, nullptr) ||
           fail_usage(out, "the eye is at the target, %g,%g,%g; move --eye or --target", target.x,
                      target.y, target.z);
}

/* The height that --fov spans at the target's distance, or else the one that fits the model. */
static bool make_parallel(view *shot, const request *asked, chiral_vec3 target, report *out)
{
    chiral_camera *camera = &shot->camera;
    const chiral_basis basis = chiral_scene_basis(shot->scene);
    camera->lens.projection = CHIRAL_PARALLEL;
    if (asked->given[OPTION_FOV]) {
        /* The library's trigonometry is the same on every machine, and libm's is not. */
        const chiral_vec3 edge = chiral_spherical_to_cartesian(
            chiral_basis_default(), (chiral_spherical){asked->fov_degrees / 2, 0, 1});
        const chiral_spherical sight =
            chiral_spherical_from_cartesian(basis, difference(target, camera->eye));
        camera->lens.height = 2 * sight.radius * edge.x / edge.y;
        return true;
    }
    const chiral_spherical direction =
        chiral_spherical_from_cartesian(basis, difference((chiral_vec3){}, camera->forward));
    chiral_framing framing = framing_for(shot, asked);
    framing.direction = &direction;
    framing.target = &camera->eye;
    framing.up = &camera->up;
    chiral_camera fitted;
    if (!chiral_camera_frame(shot->scene, &framing, &fitted, &out->error))
        return false;
    camera->lens.height = fitted.lens.height;
    return true;
}

static bool choose_followed(view *shot, const request *asked, report *out)
{
    const char *const *given = asked->given;
    if (given[OPTION_CAMERA]) {
        shot->follows =
            chiral_scene_find(shot->scene, CHIRAL_KIND_CAMERA, given[OPTION_CAMERA], &out->error);
        return shot->follows != CHIRAL_NONE;
    }
    const bool is_placed =
        given[OPTION_EYE] || given[OPTION_ORBIT] || given[OPTION_TARGET] || given[OPTION_UP];
    shot->follows = is_placed ? CHIRAL_NONE : chiral_scene_inspect(shot->scene).default_camera;
    return true;
}

static bool take_calibrated(view *shot, const request *asked, report *out)
{
    const chiral_basis basis = chiral_scene_basis(shot->scene);
    chiral_load_options load = chiral_load_options_default();
    load.limits = asked->limits;
    load.warnings = report_warnings(out, asked->strict);
    if (!shot->calibrations)
        shot->calibrations = chiral_calibration_load(asked->given[OPTION_CAMERA_FILE], basis, &load,
                                                     &shot->calibration_count, &out->error);
    chiral_viewport first;
    if (!shot->calibrations ||
        !chiral_viewport_from_calibration(basis, shot->calibrations, &first, &out->error))
        return false;
    shot->camera = first.camera;
    shot->follows = CHIRAL_NONE;
    if (!asked->given[OPTION_SIZE]) {
        shot->settings.width = first.width;
        shot->settings.height = first.height;
    }
    return true;
}

bool view_check_size(const view *shot, const request *asked, report *out)
{
    if (!asked->given[OPTION_CAMERA_FILE] || !asked->given[OPTION_SIZE])
        return true;
    for (size_t i = 0; i < shot->calibration_count; i++) {
        const chiral_calibration *camera = &shot->calibrations[i];
        if (camera->width != asked->settings.width || camera->height != asked->settings.height)
            return fail_usage(out, "%s has a camera of %ux%u pixels, not %s; leave out --size",
                              asked->given[OPTION_CAMERA_FILE], camera->width, camera->height,
                              asked->given[OPTION_SIZE]);
    }
    return true;
}

bool view_place_camera(view *shot, const request *asked, report *out)
{
    if (asked->given[OPTION_CAMERA_FILE])
        return take_calibrated(shot, asked, out);
    if (!choose_followed(shot, asked, out))
        return false;
    const bool follows = shot->follows != CHIRAL_NONE, has_fov = asked->given[OPTION_FOV];
    if (!follows && !asked->given[OPTION_EYE] && asked->orbit.radius == 0)
        return fit_camera(shot, asked, out);

    chiral_vec3 target = {};
    if ((!follows || asked->ortho) && !find_target(shot, asked, &target, out))
        return false;
    if (follows ? !chiral_camera_from_scene(shot->scene, shot->follows, shot->moments[0],
                                            &shot->camera, &out->error)
                : !aim_camera(shot, asked, target, out))
        return false;

    if (shot->camera.lens.projection == CHIRAL_PARALLEL)
        return !has_fov ||
               fail_usage(out, "camera %d of %s is parallel, so --fov means nothing to it",
                          shot->follows, asked->input);
    if (has_fov)
        shot->camera.lens.fov_degrees = asked->fov_degrees;
    return !asked->ortho || make_parallel(shot, asked, target, out);
}

bool view_place_set(view *shot, const request *asked, const chiral_views *set, double radius,
                    chiral_camera *cameras, report *out)
{
    chiral_framing framing = framing_for(shot, asked);
    framing.target = asked->given[OPTION_TARGET] ? &asked->target : nullptr;
    const bool is_fitted = radius == 0 || (asked->ortho && !asked->given[OPTION_FOV]);
    if (is_fitted && !(check_fitted_lens(asked, out) &&
                       chiral_camera_frame_views(shot->scene, &framing, set, cameras, &out->error)))
        return false;
    if (radius == 0)
        return true;

    chiral_vec3 target;
    if (!find_target(shot, asked, &target, out))
        return false;
    chiral_lens lens = is_fitted ? cameras[0].lens : framing.lens;
    for (uint32_t i = 0; i < set->count; i++) {
        chiral_spherical position = chiral_views_direction(set, i);
        position.radius = radius;
        cameras[i] = chiral_camera_orbit(chiral_scene_basis(shot->scene), target, position);
    }
    if (asked->ortho && !is_fitted) {
        shot->camera = cameras[0];
        if (!make_parallel(shot, asked, target, out))
            return false;
        lens = shot->camera.lens;
    }
    for (uint32_t i = 0; i < set->count; i++)
        cameras[i].lens = lens;
    return true;
}
