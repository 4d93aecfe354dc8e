#include "pick.h"

#include <string.h>

static bool read_pixel(const view *shot, const chiral_target *passes, pick *found, report *out)
{
    const chiral_settings *settings = &shot->settings;
    const size_t index = (size_t)found->y * settings->width + found->x;
    if (passes->instance[index] == 0)
        return true;
    chiral_pose *pose = chiral_pose_create(shot->scene, shot->moments[0], &out->error);
    if (!pose)
        return false;
    found->node = chiral_pose_instance_node(pose, passes->instance[index]);
    chiral_pose_destroy(pose);

    found->triangle = passes->triangle[index];
    found->depth = passes->depth[index];
    memcpy(found->barycentric, passes->barycentric + 3 * index, sizeof found->barycentric);
    const chiral_viewport viewport = {chiral_scene_basis(shot->scene), shot->camera,
                                      settings->width, settings->height};
    const chiral_pixel_point centre = {found->x + 0.5, found->y + 0.5, found->depth};
    return chiral_viewport_unproject(&viewport, centre, &found->position, &out->error);
}

bool pick_at(const view *shot, uint32_t x, uint32_t y, pick *found, report *out)
{
    static const pass needed[] = {PASS_INSTANCE, PASS_TRIANGLE, PASS_DEPTH, PASS_BARYCENTRIC};
    *found = (pick){.x = x, .y = y, .node = CHIRAL_NONE};
    frame_buffers buffers = {};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(needed); i++)
        ok = buffers_add(&buffers, needed[i], &shot->settings, out);
    const chiral_target passes = buffers_target(&buffers);
    ok = ok && view_draw(shot, 0, &passes, out) && read_pixel(shot, &passes, found, out);
    buffers_release(&buffers);
    return ok;
}

void pick_describe(const pick *found, const chiral_scene *scene, char *text, size_t size)
{
    const char *name = chiral_scene_name(scene, CHIRAL_KIND_NODE, found->node);
    name = name ? name : "";
    const size_t shown = strcspn(name, "\n");
    const float *weights = found->barycentric;
    snprintf(text, size,
             "node         %d %.*s\n"
             "triangle     %d\n"
             "position     %.7g, %.7g, %.7g\n"
             "depth        %.7g\n"
             "barycentric  %.4f, %.4f, %.4f",
             found->node, shown < 100 ? (int)shown : 100, name, found->triangle, found->position.x,
             found->position.y, found->position.z, found->depth, weights[0], weights[1],
             weights[2]);
}
