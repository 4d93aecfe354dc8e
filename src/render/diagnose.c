#include "render/diagnose.h"

#include "render/passes.h"

/* Whether all of the scene's box is beyond one side of the picture. With a shifted lens, a side can
 * lean either way from the forward axis. */
static bool is_off_screen(const view *camera, const chiral_bounds *box)
{
    const projection *lens = &camera->lens;
    const double near_h = lens->perspective ? math_max(box->min.z, 0) : 1;
    const double far_h = lens->perspective ? box->max.z : 1;
    const double left = (-0.5 * camera->width - lens->center[0]) / lens->scale[0];
    const double right = (0.5 * camera->width - lens->center[0]) / lens->scale[0];
    const double top = (-0.5 * camera->height - lens->center[1]) / lens->scale[1];
    const double bottom = (0.5 * camera->height - lens->center[1]) / lens->scale[1];
    return box->max.x < math_min(left * near_h, left * far_h) ||
           box->min.x > math_max(right * near_h, right * far_h) ||
           box->max.y < math_min(bottom * near_h, bottom * far_h) ||
           box->min.y > math_max(top * near_h, top * far_h);
}

static const char *reason_from_bounds(const frame *f, const view *camera)
{
    if (f->cluster_count == 0)
        return "the scene has no geometry";
    const chiral_bounds box = transform_bounds(&camera->view_from_world, &f->bounds);
    if (box.max.z * camera->unit + camera->depth_origin <= 0)
        return "the scene is behind the camera; check the camera and the basis";
    if (box.max.z < camera->lens.near_depth)
        return "the scene is closer than the camera's near plane";
    if (box.min.z > camera->lens.far_depth)
        return "the scene is beyond the camera's far plane";
    if (is_off_screen(camera, &box))
        return "the scene is outside the camera's field of view";
    if (view_box_is_within(camera, &box, 2))
        return "the scene is smaller than a pixel from here";
    return nullptr;
}

static bool any_material(const frame *f, bool (*holds)(const material *))
{
    for (size_t i = 0; i < f->renderer->materials.count; i++)
        if (f->renderer->materials.items[i].values && holds(&f->renderer->materials.items[i]))
            return true;
    return false;
}

static bool has_alpha(const material *used)
{
    return used->values->alpha_mode != CHIRAL_ALPHA_OPAQUE;
}

bool diagnose_empty(frame *f, const view *camera)
{
    const char *reason = reason_from_bounds(f, camera);
    if (!reason) {
        pass job = pass_create(f, camera);
        job.output = OUTPUT_SURFACES;
        if (!pass_run(f, camera, PURPOSE_ANYTHING, &job))
            return false;
        reason = !pass_drew_something(f) ? "the camera looks past the geometry, or sees it edge-on"
                 : any_material(f, has_alpha)
                     ? "the faces in view are transparent, or are back faces, which are culled"
                 : bounds_hold(&f->bounds, transform_column(&camera->axes, 3))
                     ? "the camera is inside the model and sees only back faces, which are culled; "
                       "move it out, or make the material double-sided"
                     : "the camera sees only back faces, which are culled; check the winding and "
                       "the basis, or make the material double-sided";
    }
    return warn(&f->renderer->warnings, f->error, "%s: nothing is in view: %s",
                scene_label(f->scene), reason);
}

static bool is_black(chiral_color color)
{
    return color.r <= 0 && color.g <= 0 && color.b <= 0;
}

static bool shows_in_the_dark(const material *used)
{
    return used->unlit || !is_black(used->values->emissive);
}

bool diagnose_darkness(const frame *f, const pass *job)
{
    const bool is_dark = job->light_count == 0 &&
                         f->settings->lighting == CHIRAL_LIGHTING_UNIFORM &&
                         is_black(f->settings->ambient) && !any_material(f, shows_in_the_dark);
    return !is_dark || warn(&f->renderer->warnings, f->error,
                            "%s: everything is black: there is no light and no environment",
                            scene_label(f->scene));
}
