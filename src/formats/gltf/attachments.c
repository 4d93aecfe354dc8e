/* Cameras and lights. */
#include "formats/gltf/gltf.h"

#include <stdlib.h>

/* A node's camera. They are sorted, so that their numbers are the file's where each has one node.
 */
typedef struct camera_use {
    chiral_id camera, node;
} camera_use;

typedef ARRAY(camera_use) camera_uses;

static node_aim aim_of(chiral_id node)
{
    return (node_aim){node, .forward = {0, 0, -1}, .up = {0, 1, 0}};
}

static bool read_lens(json_cursor camera, chiral_lens *lens)
{
    static const char *const types[] = {
        [CHIRAL_PERSPECTIVE] = "perspective", [CHIRAL_PARALLEL] = "orthographic", nullptr};
    const json_cursor stated_type = json_member(camera, "type");
    int type = 0;
    if (!json_require(stated_type) || !json_get_choice(stated_type, types, &type))
        return false;
    const json_cursor values = json_member(camera, types[type]);
    const json_cursor stated_size = json_member(values, type == CHIRAL_PARALLEL ? "ymag" : "yfov");
    double size = 0;
    if (!json_require(stated_size) || !json_get_double(stated_size, JSON_ANY, &size))
        return false;
    lens->projection = (chiral_projection)type;
    if (type == CHIRAL_PARALLEL)
        lens->height = 2 * fabs(size);
    else
        lens->fov_degrees = degrees_from_radians(size);
    return json_get_double(json_member(values, "znear"), JSON_ANY, &lens->near_plane) &&
           json_get_double(json_member(values, "zfar"), JSON_ANY, &lens->far_plane);
}

static bool add_camera(const gltf_file *file, camera_use use)
{
    chiral_scene *scene = file->source->scene;
    const json_cursor object = json_item(file->lists[GLTF_CAMERA].array, use.camera);
    scene_camera camera = {scene->nodes.items[use.node].name, aim_of(use.node),
                           chiral_lens_default()};
    if (!json_get_name(json_member(object, "name"), &camera.name) ||
        !read_lens(object, &camera.lens))
        return false;
    chiral_error why;
    if (!lens_check(&camera.lens, &why))
        return json_warn(object, "%s, so this one is left out", why.message);
    return ARRAY_PUSH(scene->cameras, camera) || reader_fail_memory(file->source);
}

static bool read_cone(json_cursor spot, chiral_light *light)
{
    double inner = 0, outer = MATH_PI / 4;
    if (!json_get_double(json_member(spot, "innerConeAngle"), JSON_NOT_NEGATIVE, &inner) ||
        !json_get_double(json_member(spot, "outerConeAngle"), JSON_NOT_NEGATIVE, &outer))
        return false;
    light->outer_degrees = math_min(degrees_from_radians(outer), 90);
    light->inner_degrees = math_min(degrees_from_radians(inner), light->outer_degrees);
    return true;
}

static bool add_light(const gltf_file *file, json_cursor object, chiral_id node)
{
    const json_cursor stated_type = json_member(object, "type");
    const json_range amount = {0, FLT_MAX};
    scene_light light = {aim_of(node), chiral_light_default()};
    float color[3] = {1, 1, 1};
    int type = 0;
    if (!json_require(stated_type) ||
        !json_get_choice(stated_type, WORDS("directional", "point", "spot"), &type) ||
        !json_get_floats(json_member(object, "color"), JSON_NOT_NEGATIVE, 3, color) ||
        !json_get_double(json_member(object, "intensity"), amount, &light.values.intensity) ||
        !json_get_double(json_member(object, "range"), JSON_NOT_NEGATIVE, &light.values.range) ||
        !read_cone(json_member(object, "spot"), &light.values))
        return false;
    light.values.type = (chiral_light_type)type;
    light.values.color = (chiral_color){color[0], color[1], color[2]};
    return ARRAY_PUSH(file->source->scene->lights, light) || reader_fail_memory(file->source);
}

static bool visit_node(const gltf_file *file, json_cursor node, chiral_id id, camera_uses *uses)
{
    const json_cursor lit = gltf_extension(node, "KHR_lights_punctual");
    chiral_id index;
    json_cursor object;
    if (!gltf_follow(file, json_member(lit, "light"), GLTF_LIGHT, &index, &object) ||
        (object.value && !add_light(file, object, id)) ||
        !gltf_follow(file, json_member(node, "camera"), GLTF_CAMERA, &index, &object))
        return false;
    return !object.value || ARRAY_PUSH(*uses, (camera_use){index, id}) ||
           reader_fail_memory(file->source);
}

static int compare_uses(const void *first, const void *second)
{
    const camera_use *a = first, *b = second;
    return a->camera != b->camera ? a->camera - b->camera : a->node - b->node;
}

bool gltf_read_attachments(gltf_file *file)
{
    const gltf_list *nodes = &file->lists[GLTF_NODE];
    camera_uses uses = {};
    bool valid = true;
    for (size_t i = 0; valid && i < nodes->count; i++)
        if (file->nodes[i].id != CHIRAL_NONE)
            valid = visit_node(file, json_item(nodes->array, i), file->nodes[i].id, &uses);
    if (uses.count > 1)
        qsort(uses.items, uses.count, sizeof *uses.items, compare_uses);
    for (size_t i = 0; valid && i < uses.count; i++)
        valid = add_camera(file, uses.items[i]);
    free(uses.items);
    return valid;
}
