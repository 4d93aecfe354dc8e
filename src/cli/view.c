#include "view.h"

#include "input.h"
#include "json.h"

#include <stdlib.h>

static bool load_environment(view *shot, const request *asked, report *out)
{
    if (!asked->given[OPTION_ENV] || shot->settings.lighting != CHIRAL_LIGHTING_IMAGE)
        return true;
    if (!shot->environment && !shot->lent_environment)
        shot->environment =
            chiral_environment_load(asked->given[OPTION_ENV], asked->threads, &out->error);
    shot->settings.environment = shot->environment ? shot->environment : shot->lent_environment;
    return shot->settings.environment;
}

bool view_update(view *shot, const request *asked, report *out)
{
    size_t count;
    chiral_moment *moments = input_moments(asked, shot->scene, &count, out);
    if (!moments)
        return false;
    free(shot->moments);
    shot->moments = moments;
    shot->frame_count = count;
    return request_settings(asked, shot->scene, &shot->settings, out) &&
           load_environment(shot, asked, out) &&
           (asked->given[OPTION_VIEWS] || view_place_camera(shot, asked, out));
}

bool view_open(view *shot, const request *asked, report *out)
{
    shot->scene = input_load(asked, out);
    if (!shot->scene || !view_update(shot, asked, out))
        return false;

    chiral_renderer_options machine = chiral_renderer_options_default();
    machine.threads = asked->threads;
    machine.isa = asked->isa;
    machine.warnings = report_warnings(out, asked->strict);
    shot->renderer = chiral_renderer_create(&machine, &out->error);
    return shot->renderer;
}

void view_close(view *shot)
{
    chiral_renderer_destroy(shot->renderer);
    chiral_environment_destroy(shot->environment);
    chiral_scene_destroy(shot->scene);
    free(shot->moments);
    free(shot->calibrations);
}

bool view_camera_at(const view *shot, size_t frame, chiral_camera *camera, report *out)
{
    chiral_camera moved = shot->camera;
    if (frame > 0 && shot->follows != CHIRAL_NONE &&
        !chiral_camera_from_scene(shot->scene, shot->follows, shot->moments[frame], &moved,
                                  &out->error))
        return false;
    moved.lens = shot->camera.lens;
    *camera = moved;
    return true;
}

bool view_draw(const view *shot, size_t frame, const chiral_target *target, report *out)
{
    chiral_settings settings = shot->settings;
    settings.moment = shot->moments[frame];
    chiral_camera camera;
    return view_camera_at(shot, frame, &camera, out) &&
           chiral_render(shot->renderer, shot->scene, &camera, &settings, target, &out->error);
}

bool view_warm_up(const view *shot, report *out)
{
    uint8_t pixel[4];
    view tiny = *shot;
    tiny.settings.width = tiny.settings.height = 1;
    tiny.settings.may_be_empty = true;
    return view_draw(&tiny, 0, &(chiral_target){.color = pixel}, out);
}

const char **view_sources(const view *shot, const request *asked, size_t *count, report *out)
{
    const char *const named[] = {
        asked->input,
        asked->settings.lighting == CHIRAL_LIGHTING_IMAGE ? asked->given[OPTION_ENV] : nullptr,
        asked->given[OPTION_CAMERA_FILE],
    };
    const chiral_id side_files = chiral_scene_count(shot->scene, CHIRAL_KIND_SIDE_FILE);
    const char **paths = calloc(COUNT_OF(named) + (size_t)side_files, sizeof *paths);
    if (!paths) {
        (void)fail_memory(out);
        return nullptr;
    }
    *count = 0;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i])
            paths[(*count)++] = named[i];
    for (chiral_id id = 0; id < side_files; id++)
        paths[(*count)++] = chiral_scene_name(shot->scene, CHIRAL_KIND_SIDE_FILE, id);
    return paths;
}

json_t *json_from_lens(const chiral_lens *lens)
{
    const bool parallel = lens->projection == CHIRAL_PARALLEL;
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "projection", parallel ? "parallel" : "perspective",
        parallel ? "height" : "fov", json_from_number(parallel ? lens->height : lens->fov_degrees),
        "near", json_from_number(lens->near_plane), "far", json_from_number(lens->far_plane),
        "shift_x", json_from_number(lens->shift_x), "shift_y", json_from_number(lens->shift_y),
        "pixel_aspect", json_from_number(lens->pixel_aspect));
}

json_t *json_from_camera(const chiral_camera *camera)
{
    return json_pack("{s:o, s:o, s:o, s:o}", "eye", json_from_vector(camera->eye), "forward",
                     json_from_vector(camera->forward), "up", json_from_vector(camera->up), "lens",
                     json_from_lens(&camera->lens));
}

bool view_report(const view *shot, const request *asked, report *out)
{
    return report_add(
        out, json_pack("{s:o, s:i, s:i, s:i, s:o}", "input", json_from_text(asked->input), "width",
                       shot->settings.width, "height", shot->settings.height, "samples",
                       shot->settings.samples, "camera", json_from_camera(&shot->camera)));
}
