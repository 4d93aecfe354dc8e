/* Finding what a scene has, and keeping count of what a format leaves out. */
#include "formats/write/writer.h"

#include "formats/write/scene_json.h"
#include "scene/tangents.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

/* In the order of scene_feature. */
static const char *const FEATURE_NAMES[] = {
    "points",
    "lines",
    "triangles",
    "vertex normals",
    "tangents",
    "UVs",
    "second UVs",
    "vertex colours",
    "vertex alpha",
    "materials",
    "textures",
    "separate objects",
    "the hierarchy (it is applied)",
    "cameras",
    "lights",
    "animations",
    "skins (they are posed)",
    "morph targets (they are posed)",
    "render settings",
    "a default camera (choose it with --camera)",
};

void writer_lose(writer *out, const char *what)
{
    for (size_t i = 0; i < out->loss_count; i++)
        if (strcmp(out->losses[i], what) == 0)
            return;
    if (out->loss_count < MOST_LOSSES)
        out->losses[out->loss_count++] = what;
}

void writer_lose_features(writer *out, unsigned features)
{
    for (size_t bit = 0; bit < COUNT_OF(FEATURE_NAMES); bit++)
        if ((features & out->features) >> bit & 1)
            writer_lose(out, FEATURE_NAMES[bit]);
}

float writer_limit_factor(writer *out, float wanted, float allowed)
{
    if (fabsf(wanted - allowed) > 1e-4F)
        writer_lose(out, "colours above 1 and other factors out of range (they are clamped)");
    return allowed;
}

uint32_t writer_first_key(writer *out, const animation_channel *channel)
{
    if (channel->times[0] < 0)
        writer_lose(out, "keys before time 0");
    uint32_t first = 0;
    while (first + 1 < channel->key_count && channel->times[first + 1] <= 0)
        first++;
    return first;
}

/* Of equal keys the last counts at their time, so the others move back by the least step. The
 * second sweep is for those that this takes past 0. */
void times_make_rising(float *times, size_t count)
{
    for (size_t key = count - 1; key > 0; key--)
        if (times[key - 1] >= times[key])
            times[key - 1] = nextafterf(times[key], -INFINITY);
    times[0] = times[0] > 0 ? times[0] : 0;
    for (size_t key = 1; key < count; key++)
        if (times[key] <= times[key - 1])
            times[key] = nextafterf(times[key - 1], INFINITY);
}

bool writer_next_part(const writer *out, drawn_part *at)
{
    for (; at->placement_index < out->pose.placements.count; at->placement_index++) {
        at->placed = &out->pose.placements.items[at->placement_index];
        at->node = &out->scene->nodes.items[at->placed->node];
        while (at->next_part < out->scene->meshes.items[at->node->mesh].part_count) {
            at->part = &at->placed->parts[at->next_part++];
            if (part_element_count(at->part) > 0)
                return true;
        }
        at->next_part = 0;
    }
    return false;
}

size_t writer_look_count(const writer *out)
{
    return out->scene->materials.count + COUNT_OF(out->fallbacks);
}

size_t writer_look_of(const writer *out, chiral_id node_material, const mesh_part *part)
{
    const chiral_id id = node_material != CHIRAL_NONE ? node_material : part->geometry.material;
    return id != CHIRAL_NONE ? (size_t)id
                             : out->scene->materials.count + (part->geometry.colors != nullptr);
}

const chiral_material *writer_look(const writer *out, size_t look)
{
    const size_t count = out->scene->materials.count;
    return look < count ? &out->scene->materials.items[look].values : &out->fallbacks[look - count];
}

/* Each name remembers the last number that it was given, so many equal ones take linear time. */
const char *writer_unique_name(writer *out, name_table *taken, const char *wanted, const char *kind)
{
    const char *stem = wanted && *wanted ? wanted : kind;
    const size_t size = strlen(stem) + sizeof ".2147483647";
    char *name = arena_allocate(&out->memory, size, 1);
    if (!name)
        return nullptr;
    chiral_id number = 1, unused;
    snprintf(name, size, "%s", stem);
    name_table_find(taken, stem, strlen(stem), &number);
    while (name_table_find(taken, name, strlen(name), &unused))
        snprintf(name, size, "%s.%d", stem, ++number);
    return name_table_set(taken, name, strlen(name), 1) &&
                   name_table_set(taken, stem, strlen(stem), number)
               ? name
               : nullptr;
}

static bool transforms_agree(const chiral_transform *a, const chiral_transform *b, double tolerance)
{
    for (int i = 0; i < 4; i++) {
        const vec3 column = transform_column(a, i);
        if (!(vec3_length(vec3_sub(column, transform_column(b, i))) <=
              tolerance * vec3_length(column)))
            return false;
    }
    return true;
}

bool transform_is_identity(const chiral_transform *transform)
{
    const chiral_transform identity = chiral_transform_identity();
    return transforms_agree(&identity, transform, 0);
}

/* A node that was sheared after it was loaded still has its old factors. */
const chiral_trs *writer_node_factors(writer *out, chiral_id node, chiral_trs *room)
{
    const chiral_trs *stated = out->scene->nodes.items[node].trs;
    const chiral_transform *matrix = &out->scene->nodes.items[node].parent_from_local;
    if (stated) {
        const chiral_transform product = transform_from_node_trs(stated);
        if (out->links[node].is_animated && !transforms_agree(&product, matrix, 1e-6))
            writer_lose(out, "the shear of an animated node");
        if (out->links[node].is_animated || transforms_agree(&product, matrix, 1e-12))
            return stated;
    }
    *room = (chiral_trs){transform_column(matrix, 3),
                         {0, 0, 0, 1},
                         {matrix->m[0][0], matrix->m[1][1], matrix->m[2][2]}};
    const chiral_transform unturned = transform_from_node_trs(room);
    return transforms_agree(&unturned, matrix, 0) ? room : nullptr;
}

static chiral_transform aim_frame(vec3 forward, vec3 up)
{
    return transform_from_columns(forward, up, vec3_cross(forward, up), (vec3){});
}

static chiral_transform leaf_turn(const node_aim *aim, chiral_basis basis)
{
    const chiral_transform wanted = aim_frame(aim->forward, aim->up);
    chiral_transform assumed =
        aim_frame(chiral_axis_vector(basis.forward), chiral_axis_vector(basis.up));
    chiral_transform_invert(&assumed, &assumed);
    return chiral_transform_multiply(&wanted, &assumed);
}

chiral_transform camera_leaf_turn(const scene_camera *camera, chiral_basis basis)
{
    return leaf_turn(&camera->aim, basis);
}

/* A light has no top, and a point light no direction. */
chiral_transform light_leaf_turn(const scene_light *light, chiral_basis basis)
{
    const bool is_aimed = light->values.type == CHIRAL_LIGHT_POINT ||
                          vec3_dot(light->aim.forward, chiral_axis_vector(basis.forward)) == 1;
    return is_aimed ? chiral_transform_identity() : leaf_turn(&light->aim, basis);
}

chiral_light light_within_range(chiral_light light)
{
    const chiral_color color = light.color;
    const float excess = (float)math_max(math_max(color.r, color.g), math_max(color.b, 1));
    light.color =
        (chiral_color){(float)math_max(color.r / excess, 0), (float)math_max(color.g / excess, 0),
                       (float)math_max(color.b / excess, 0)};
    light.intensity = math_clamp(light.intensity * excess, 0, FLT_MAX);
    light.outer_degrees = math_clamp(light.outer_degrees, 1e-9, 90);
    light.inner_degrees = math_clamp(light.inner_degrees, 0, light.outer_degrees);
    if (light.type == CHIRAL_LIGHT_DIRECTIONAL || !isfinite(light.range))
        light.range = 0;
    return light;
}

static bool link_nodes(writer *out)
{
    const chiral_scene *scene = out->scene;
    if (!(out->links = arena_allocate(&out->memory, scene->nodes.count, sizeof *out->links)))
        return fail_memory(out->error);
    for (size_t i = 0; i < scene->nodes.count; i++)
        out->links[i] = (node_links){CHIRAL_NONE, CHIRAL_NONE, false};
    for (size_t i = 0; i < scene->cameras.count; i++)
        out->links[scene->cameras.items[i].aim.node].camera = (chiral_id)i;
    for (size_t i = 0; i < scene->lights.count; i++)
        out->links[scene->lights.items[i].aim.node].light = (chiral_id)i;
    for (size_t i = 0; i < scene->animations.count; i++) {
        const scene_animation *animation = &scene->animations.items[i];
        for (uint32_t k = 0; k < animation->channel_count; k++)
            if (animation->channels[k].property != ANIMATED_WEIGHTS)
                out->links[animation->channels[k].node].is_animated = true;
    }
    return true;
}

static unsigned flag_if(bool condition, scene_feature feature)
{
    return condition ? feature : 0;
}

static bool has_maps(const chiral_material *material)
{
    for (int kind = 0; kind < CHIRAL_MAP_COUNT; kind++)
        if (material->maps[kind].image != CHIRAL_NONE)
            return true;
    return false;
}

static unsigned part_features(const writer *out, const drawn_part *at)
{
    const chiral_mesh *mesh = &at->part->geometry;
    const size_t look = writer_look_of(out, at->node->material, at->part);
    const chiral_material *material = writer_look(out, look);
    return 1U << (mesh->topology - CHIRAL_POINTS) | flag_if(mesh->normals, HAS_NORMALS) |
           flag_if(mesh->tangents && material_tangent_uv_set(material) >= 0, HAS_TANGENTS) |
           flag_if(mesh->uvs[0], HAS_UVS) | flag_if(mesh->uvs[1], HAS_SECOND_UVS) |
           flag_if(mesh->colors, HAS_COLORS) |
           flag_if(mesh->colors && material->alpha_mode != CHIRAL_ALPHA_OPAQUE, HAS_VERTEX_ALPHA) |
           flag_if(look < out->scene->materials.count, HAS_MATERIALS) |
           flag_if(has_maps(material), HAS_TEXTURES) |
           flag_if(at->node->skin != CHIRAL_NONE, HAS_SKINS) |
           flag_if(out->scene->meshes.items[at->node->mesh].target_count, HAS_MORPHS);
}

static unsigned scene_features(const writer *out)
{
    const chiral_scene *scene = out->scene;
    bool has_hierarchy = false;
    for (size_t i = 0; i < scene->nodes.count && !has_hierarchy; i++)
        has_hierarchy = scene->nodes.items[i].first_child != CHIRAL_NONE &&
                        !transform_is_identity(&scene->nodes.items[i].parent_from_local);
    return flag_if(out->pose.placements.count > 1, HAS_OBJECTS) |
           flag_if(has_hierarchy, HAS_HIERARCHY) | flag_if(scene->cameras.count, HAS_CAMERAS) |
           flag_if(scene->lights.count, HAS_LIGHTS) |
           flag_if(scene->animations.count, HAS_ANIMATIONS) |
           flag_if(scene_states_settings(scene), HAS_SETTINGS) |
           flag_if(scene->default_camera != CHIRAL_NONE, HAS_DEFAULT_CAMERA);
}

bool writer_survey(writer *out)
{
    if (!link_nodes(out) ||
        !pose_evaluate(&out->pose, out->scene, out->options->moment, out->pool, out->error))
        return false;
    out->fallbacks[0] = material_fallback(false);
    out->fallbacks[1] = material_fallback(true);
    out->bounds = bounds_empty();
    out->features = scene_features(out);
    out->common = ~0U;
    for (drawn_part at = {}; writer_next_part(out, &at);) {
        const unsigned features = part_features(out, &at);
        out->features |= features;
        out->common &= features;
        const chiral_bounds box = transform_bounds(at.placed->world_from_mesh, &at.part->bounds);
        if (!(vec3_length(box.min) < FLT_MAX / 2 && vec3_length(box.max) < FLT_MAX / 2))
            return fail(
                out->error, CHIRAL_ERROR_INPUT,
                "%s: its coordinates or transforms make the scene too large for single precision",
                scene_label(out->scene));
        bounds_merge(&out->bounds, &box);
    }
    return true;
}

void writer_release(writer *out)
{
    chiral_image_free(&out->decoded);
    for (size_t i = 0; i < WRITER_SECTIONS; i++)
        free(out->sections[i].bytes.items);
    free(out->sides.items);
    free(out->pictures.items);
    name_table_release(&out->side_names);
    name_table_release(&out->recipes);
    pose_release(&out->pose);
    arena_release(&out->memory);
    pool_destroy(out->pool);
}
