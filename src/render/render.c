/* A frame, pass by pass. */
#include "base/float_mode.h"
#include "math/basis.h"
#include "overlay/axes.h"
#include "render/backdrop.h"
#include "render/diagnose.h"
#include "render/draws.h"
#include "render/ground.h"
#include "render/lights.h"
#include "render/occlusion.h"
#include "render/passes.h"
#include "render/textures.h"

static bool check_settings(const chiral_settings *settings, chiral_error *error)
{
    if (settings->width - 1 >= CHIRAL_MAX_PICTURE_SIDE ||
        settings->height - 1 >= CHIRAL_MAX_PICTURE_SIDE)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a picture's sides must be from 1 to %d pixels, not %ux%u",
                    CHIRAL_MAX_PICTURE_SIDE, settings->width, settings->height);
    const char *fault = nullptr;
    if (settings->samples != 1 && settings->samples != 4 && settings->samples != 8)
        fault = "samples must be 1, 4 or 8";
    else if (settings->lighting >= CHIRAL_LIGHTING_IMAGE && !settings->environment)
        fault = "lighting from an image needs an environment";
    else if (!(fabs(settings->exposure_stops) <= 64))
        fault = "the exposure must be from -64 to 64 stops";
    else if (!(settings->point_size >= 0 && settings->point_size <= 1024 &&
               settings->line_width >= 0 && settings->line_width <= 1024))
        fault = "the point size and the line width must be from 0 to 1024 pixels";
    return !fault || fail(error, CHIRAL_ERROR_ARGUMENT, "%s", fault);
}

static bool draw_color(frame *f, const view *camera, const chiral_target *target)
{
    const chiral_settings *settings = f->settings;
    pass job = pass_create(f, camera);
    job.samples = settings->samples;
    job.target = *target;
    if (!lights_prepare(f, camera, &job) ||
        (settings->ambient_occlusion && !occlusion_prepare(f, camera, &job)) ||
        ((settings->ground_shadow || settings->grid) && !ground_prepare(f, camera, &job)) ||
        (f->glass_draws > 0 && !backdrop_prepare(f, camera, &job)))
        return false;
    job.output = OUTPUT_COLOR;
    return pass_run(f, camera, PURPOSE_PICTURE, &job) &&
           (!pass_drew_something(f) || diagnose_darkness(f, &job));
}

static bool draw_surfaces(frame *f, const view *camera, const chiral_target *target,
                          pass_output output)
{
    pass job = pass_create(f, camera);
    job.output = output;
    job.exact_depth = true;
    job.target = *target;
    return pass_run(f, camera, output == OUTPUT_FACING ? PURPOSE_FACING : PURPOSE_SURFACES, &job);
}

static bool draw_frame(frame *f, const chiral_camera *camera, const chiral_target *target)
{
    chiral_renderer *renderer = f->renderer;
    const chiral_settings *settings = f->settings;
    chiral_transform axes;
    if (!check_settings(settings, f->error) ||
        !camera_axes(f->scene->basis, camera, &axes, f->error))
        return false;
    const bool wants_surfaces = target->depth || target->normal || target->barycentric ||
                                target->triangle || target->instance || target->camera_normal ||
                                target->position || target->albedo || target->uv ||
                                target->material;
    if (!target->color && !target->facing && !wants_surfaces)
        return fail(f->error, CHIRAL_ERROR_ARGUMENT, "the target has no buffer");

    if (!pose_evaluate(&renderer->pose, f->scene, settings->moment, renderer->pool, f->error) ||
        !draws_list(f))
        return false;
    frame_end_stage(f, CHIRAL_STAGE_SCENE);
    if (!textures_prepare(f))
        return false;
    frame_end_stage(f, CHIRAL_STAGE_PREPARE);
    const view seen = view_create(f, &axes, &camera->lens, settings->width, settings->height);
    if ((target->facing && !draw_surfaces(f, &seen, target, OUTPUT_FACING)) ||
        (wants_surfaces && !draw_surfaces(f, &seen, target, OUTPUT_SURFACES)) ||
        (target->color && !draw_color(f, &seen, target)))
        return false;
    if (settings->axes && target->color)
        axes_paint(&(chiral_image){settings->width, settings->height, target->color}, &axes);
    return settings->may_be_empty || pass_drew_something(f) || diagnose_empty(f, &seen);
}

bool chiral_render(chiral_renderer *renderer, const chiral_scene *scene,
                   const chiral_camera *camera, const chiral_settings *settings,
                   const chiral_target *target, chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    frame f = {.renderer = renderer,
               .scene = scene,
               .settings = settings,
               .error = error,
               .mark = clock_nanoseconds()};
    renderer->times = (chiral_frame_times){};
    const bool drawn = draw_frame(&f, camera, target);
    renderer_keep_blocks(renderer, f.blocks_used);
    frame_end_stage(&f, CHIRAL_STAGE_EFFECTS);
    float_mode_leave(&callers);
    return drawn;
}
