/* The cameras of a job: the one that the options place, a set around the scene, the input's own, or
 * those of a camera file. */
#include "job.h"

#include <stdlib.h>

bool has_view_set(const request *asked)
{
    return asked->given[OPTION_VIEWS] || asked->given[OPTION_CAMERA_FILE];
}

const char *view_word(const request *asked, size_t index)
{
    const bool has_sides = asked->given[OPTION_VIEWS] && !asked->views.takes_cameras &&
                           asked->views.set.layout == CHIRAL_VIEWS_SIDES;
    return has_sides ? chiral_views_side_name((uint32_t)index) : nullptr;
}

static bool make_room(job *work, size_t count, report *out)
{
    work->views = calloc(count, sizeof *work->views);
    work->view_count = count;
    return work->views || fail_memory(out);
}

static viewpoint viewpoint_of(const view *shot, const char *label)
{
    return (viewpoint){.camera = shot->camera,
                       .follows = shot->follows,
                       .width = shot->settings.width,
                       .height = shot->settings.height,
                       .label = label};
}

/* Each is what --camera makes of it. */
static bool take_file_cameras(job *work, report *out)
{
    const chiral_scene *scene = work->shot.scene;
    const chiral_id count = chiral_scene_count(scene, CHIRAL_KIND_CAMERA);
    if (count == 0)
        return fail_usage(out, "%s has no cameras; --views sides or turntable:N need none",
                          work->asked->input);
    if (!make_room(work, (size_t)count, out))
        return false;
    request one = *work->asked;
    char index[16];
    one.given[OPTION_CAMERA] = index;
    for (chiral_id id = 0; id < count; id++) {
        snprintf(index, sizeof index, "%d", id);
        view shot = work->shot;
        if (!view_place_camera(&shot, &one, out))
            return false;
        work->views[id] = viewpoint_of(&shot, chiral_scene_name(scene, CHIRAL_KIND_CAMERA, id));
    }
    return true;
}

static bool take_calibrated(job *work, report *out)
{
    const view *shot = &work->shot;
    if (!view_check_size(shot, work->asked, out) || !make_room(work, shot->calibration_count, out))
        return false;
    for (size_t i = 0; i < work->view_count; i++) {
        chiral_viewport seen;
        if (!chiral_viewport_from_calibration(chiral_scene_basis(shot->scene),
                                              &shot->calibrations[i], &seen, &out->error))
            return false;
        work->views[i] = (viewpoint){seen.camera, CHIRAL_NONE, seen.width, seen.height, nullptr};
    }
    return work->view_count == 1 || patterns_check_views(work->patterns, out);
}

static bool surround(job *work, report *out)
{
    const request *asked = work->asked;
    chiral_views set = asked->views.set;
    set.seed = asked->seed;
    if (asked->given[OPTION_ORBIT])
        set.start = asked->orbit;
    const double radius = asked->given[OPTION_RADIUS] ? asked->radius : asked->orbit.radius;
    chiral_camera *cameras = calloc(set.count, sizeof *cameras);
    view shot = work->shot;
    const bool ok = (cameras || fail_memory(out)) && make_room(work, set.count, out) &&
                    view_place_set(&shot, asked, &set, radius, cameras, out);
    shot.follows = CHIRAL_NONE;
    for (uint32_t i = 0; ok && i < set.count; i++) {
        shot.camera = cameras[i];
        work->views[i] = viewpoint_of(&shot, view_word(asked, i));
    }
    free(cameras);
    return ok;
}

bool job_place_views(job *work, report *out)
{
    if (work->asked->given[OPTION_CAMERA_FILE])
        return take_calibrated(work, out);
    if (work->asked->given[OPTION_VIEWS])
        return work->asked->views.takes_cameras ? take_file_cameras(work, out)
                                                : surround(work, out);
    if (!make_room(work, 1, out))
        return false;
    work->views[0] = viewpoint_of(&work->shot, nullptr);
    return true;
}
