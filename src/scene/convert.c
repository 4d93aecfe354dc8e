/* Changing a scene's basis and unit, in full or at the root.
 *
 * In full, a chain of transforms becomes (P·A·P⁻¹)(P·B·P⁻¹)(P·v). The inner factors cancel, so
 * P·A·B·v, with P on one new root, puts every vertex in the same place. Only what has a frame of
 * its own, a camera or a light, still needs the P⁻¹ on its right.
 *
 * Everything that can fail comes before the first change to a number. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/convert_arrays.h"

#include <chiral/convert.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

static constexpr double SCALE_LIMIT = 1e12;

chiral_conversion chiral_conversion_default(void)
{
    return (chiral_conversion){.to = chiral_basis_default(), .scale = 1};
}

chiral_transform chiral_conversion_transform(const chiral_conversion *conversion, chiral_basis from)
{
    chiral_transform matrix = chiral_basis_change(from, conversion->to);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix.m[row][column] *= conversion->scale;
    return transform_from_columns(transform_column(&matrix, 0), transform_column(&matrix, 1),
                                  transform_column(&matrix, 2), conversion->shift);
}

static void scale_lens(chiral_lens *lens, double scale)
{
    lens->height *= scale;
    lens->near_plane *= scale;
    lens->far_plane *= scale;
}

chiral_camera chiral_conversion_camera(const chiral_conversion *conversion, chiral_basis from,
                                       const chiral_camera *camera)
{
    const axis_change change = axis_change_between(from, conversion->to, conversion->scale);
    chiral_camera changed = {
        vec3_add(change_vector(&change, camera->eye, change.scale), conversion->shift),
        change_vector(&change, camera->forward, 1), change_vector(&change, camera->up, 1),
        camera->lens};
    scale_lens(&changed.lens, change.scale);
    return changed;
}

static void change_aim(node_aim *aim, const axis_change *change)
{
    aim->forward = change_vector(change, aim->forward, 1);
    aim->up = change_vector(change, aim->up, 1);
}

/* What no node's transform reaches: aims, and lengths that are measured in the world. */
static void change_attachments(chiral_scene *scene, const axis_change *change)
{
    for (size_t i = 0; i < scene->cameras.count; i++) {
        change_aim(&scene->cameras.items[i].aim, change);
        scale_lens(&scene->cameras.items[i].lens, change->scale);
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        chiral_light *light = &scene->lights.items[i].values;
        change_aim(&scene->lights.items[i].aim, change);
        light->range *= change->scale;
        if (light->type != CHIRAL_LIGHT_DIRECTIONAL) /* It fades with the distance squared. */
            light->intensity *= change->scale * change->scale;
    }
}

static void scale_materials(chiral_scene *scene, double world_scale, double mesh_scale)
{
    for (size_t i = 0; i < scene->materials.count; i++) {
        chiral_material *material = &scene->materials.items[i].values;
        material->thickness = (float)math_min(material->thickness * mesh_scale, FLT_MAX);
        material->attenuation_distance =
            (float)math_min(material->attenuation_distance * world_scale, FLT_MAX);
    }
}

static void change_nodes(chiral_scene *scene, const axis_change *change)
{
    for (size_t i = 0; i < scene->nodes.count; i++) {
        chiral_transform *transform = &scene->nodes.items[i].parent_from_local;
        *transform = change_transform(change, transform);
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        vec3 *origin = &scene->meshes.items[i].origin;
        *origin = change_vector(change, *origin, change->scale);
    }
}

/* The room that a new root needs. A parent precedes its children, so all nodes move up by one, and
 * the lists that name them are replaced. */
typedef struct renumbering {
    chiral_id *joints;
    animation_channel *channels;
} renumbering;

static bool prepare_root(chiral_scene *scene, renumbering *room)
{
    size_t joints = 0, channels = 0;
    for (size_t i = 0; i < scene->skins.count; i++)
        joints += scene->skins.items[i].joint_count;
    for (size_t i = 0; i < scene->animations.count; i++)
        channels += scene->animations.items[i].channel_count;
    room->joints = arena_allocate(&scene->memory, joints, sizeof *room->joints);
    room->channels = arena_allocate(&scene->memory, channels, sizeof *room->channels);
    const size_t nodes = scene->nodes.count + 1 + scene->cameras.count + scene->lights.count;
    return room->joints && room->channels && nodes < INT32_MAX &&
           ARRAY_RESERVE(scene->nodes, nodes);
}

static chiral_id renumbered(chiral_id node)
{
    return node == CHIRAL_NONE ? node : node + 1;
}

static void renumber_references(chiral_scene *scene, renumbering room)
{
    for (size_t i = 0; i < scene->cameras.count; i++)
        scene->cameras.items[i].aim.node++;
    for (size_t i = 0; i < scene->lights.count; i++)
        scene->lights.items[i].aim.node++;
    for (size_t i = 0; i < scene->skins.count; i++) {
        scene_skin *skin = &scene->skins.items[i];
        for (uint32_t k = 0; k < skin->joint_count; k++)
            room.joints[k] = skin->joints[k] + 1;
        skin->joints = room.joints;
        room.joints += skin->joint_count;
    }
    for (size_t i = 0; i < scene->animations.count; i++) {
        scene_animation *animation = &scene->animations.items[i];
        for (uint32_t k = 0; k < animation->channel_count; k++) {
            room.channels[k] = animation->channels[k];
            room.channels[k].node++;
        }
        animation->channels = room.channels;
        room.channels += animation->channel_count;
    }
}

static void add_root(chiral_scene *scene, const chiral_transform *transform, renumbering room)
{
    scene_node *nodes = scene->nodes.items;
    memmove(nodes + 1, nodes, scene->nodes.count++ * sizeof *nodes);
    for (scene_node *node = nodes + 1; node < nodes + scene->nodes.count; node++) {
        node->parent = node->parent == CHIRAL_NONE ? 0 : node->parent + 1;
        node->first_child = renumbered(node->first_child);
        node->last_child = renumbered(node->last_child);
        node->next_sibling = renumbered(node->next_sibling);
    }
    nodes[0] = (scene_node){.parent_from_local = *transform,
                            .parent = CHIRAL_NONE,
                            .first_child = renumbered(scene->first_root),
                            .last_child = renumbered(scene->last_root),
                            .next_sibling = CHIRAL_NONE,
                            .mesh = CHIRAL_NONE,
                            .material = CHIRAL_NONE,
                            .skin = CHIRAL_NONE,
                            .name = "change of basis"};
    scene->first_root = scene->last_root = 0;
    scene_forget_outline(scene);
    renumber_references(scene, room);
}

/* The leaf has its parent's name, by which the camera or light is known. There is room for it. */
static void move_to_leaf(chiral_scene *scene, node_aim *aim, const chiral_transform *transform)
{
    chiral_node leaf = chiral_node_default();
    leaf.parent = aim->node;
    leaf.parent_from_local = *transform;
    aim->node = chiral_scene_add_node(scene, &leaf, nullptr);
    scene->nodes.items[aim->node].name = scene->nodes.items[leaf.parent].name;
}

static void change_at_root(chiral_scene *scene, const chiral_conversion *conversion,
                           renumbering room)
{
    const chiral_conversion back = {.to = scene->basis, .scale = 1 / conversion->scale};
    const chiral_transform matrix = chiral_conversion_transform(conversion, scene->basis);
    const chiral_transform inverse = chiral_conversion_transform(&back, conversion->to);
    add_root(scene, &matrix, room);
    for (size_t i = 0; i < scene->cameras.count; i++)
        move_to_leaf(scene, &scene->cameras.items[i].aim, &inverse);
    for (size_t i = 0; i < scene->lights.count; i++)
        move_to_leaf(scene, &scene->lights.items[i].aim, &inverse);
}

static bool has_moving_root(const chiral_scene *scene)
{
    for (size_t i = 0; i < scene->animations.count; i++) {
        const scene_animation *animation = &scene->animations.items[i];
        for (uint32_t k = 0; k < animation->channel_count; k++)
            if (animation->channels[k].property == ANIMATED_TRANSLATION &&
                scene->nodes.items[animation->channels[k].node].parent == CHIRAL_NONE)
                return true;
    }
    return false;
}

/* Roots may share their factors, so each gets its own in `factors`. */
static void shift_roots(chiral_scene *scene, vec3 shift, chiral_trs *factors)
{
    for (chiral_id id = scene->first_root; id != CHIRAL_NONE;) {
        scene_node *root = &scene->nodes.items[id];
        root->parent_from_local.m[0][3] += shift.x;
        root->parent_from_local.m[1][3] += shift.y;
        root->parent_from_local.m[2][3] += shift.z;
        if (root->trs) {
            *factors = *root->trs;
            factors->translation = vec3_add(factors->translation, shift);
            root->trs = factors++;
        }
        id = root->next_sibling;
    }
}

static chiral_trs *allocate_root_factors(chiral_scene *scene)
{
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        count += scene->nodes.items[i].parent == CHIRAL_NONE && scene->nodes.items[i].trs;
    return arena_allocate(&scene->memory, count, sizeof(chiral_trs));
}

static bool convert_in_full(chiral_scene *scene, const chiral_conversion *conversion,
                            const axis_change *change, converted_arrays *arrays,
                            chiral_error *error)
{
    const vec3 shift = conversion->shift;
    const bool shifts = shift.x != 0 || shift.y != 0 || shift.z != 0;
    /* Keys are floats, which a large shift would rob of their precision. */
    const bool needs_root = shifts && has_moving_root(scene);
    renumbering room = {};
    chiral_trs *factors = nullptr;
    if (needs_root ? !prepare_root(scene, &room)
                   : shifts && !(factors = allocate_root_factors(scene)))
        return fail_memory(error);
    if (!arrays_convert(arrays, scene, change, conversion->flip_faces, error))
        return false;

    arrays_install(arrays, scene);
    change_nodes(scene, change);
    if (needs_root) {
        const chiral_transform identity = chiral_transform_identity();
        const chiral_transform translation = transform_with_origin(&identity, shift);
        add_root(scene, &translation, room);
    } else if (shifts) {
        shift_roots(scene, shift, factors);
    }
    scale_materials(scene, change->scale, change->scale);
    return true;
}

static bool convert_at_root(chiral_scene *scene, const chiral_conversion *conversion,
                            converted_arrays *arrays, chiral_error *error)
{
    const axis_change none = axis_change_between(scene->basis, scene->basis, 1);
    renumbering room;
    if (!prepare_root(scene, &room))
        return fail_memory(error);
    if (conversion->flip_faces && !arrays_convert(arrays, scene, &none, true, error))
        return false;

    arrays_install(arrays, scene);
    change_at_root(scene, conversion, room);
    scale_materials(scene, conversion->scale, 1);
    return true;
}

static bool check_conversion(const chiral_scene *scene, const chiral_conversion *conversion,
                             chiral_error *error)
{
    if (!chiral_basis_is_valid(conversion->to))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a basis needs three different axes");
    if (conversion->mode != CHIRAL_CONVERT_FULL && conversion->mode != CHIRAL_CONVERT_ROOT)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a conversion's mode is full or root");
    if (!(conversion->scale >= 1 / SCALE_LIMIT && conversion->scale <= SCALE_LIMIT))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a conversion's scale must be from %g to %g; to mirror, change the basis",
                    1 / SCALE_LIMIT, SCALE_LIMIT);
    if (!vec3_is_finite(conversion->shift))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a conversion's shift must be finite");

    const chiral_transform matrix = chiral_conversion_transform(conversion, scene->basis);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const vec3 translation = transform_column(&scene->nodes.items[i].parent_from_local, 3);
        if (!vec3_is_finite(chiral_transform_point(&matrix, translation)))
            return fail(error, CHIRAL_ERROR_INPUT, "%s: node %zu's translation would overflow",
                        scene_label(scene), i);
    }
    return true;
}

static bool convert(chiral_scene *scene, const chiral_conversion *conversion, chiral_error *error)
{
    const axis_change change = axis_change_between(scene->basis, conversion->to, conversion->scale);
    converted_arrays arrays = {};
    const bool done = conversion->mode == CHIRAL_CONVERT_ROOT
                          ? convert_at_root(scene, conversion, &arrays, error)
                          : convert_in_full(scene, conversion, &change, &arrays, error);
    free(arrays.uses.items);
    if (done) {
        change_attachments(scene, &change);
        scene->basis = conversion->to;
    }
    return done;
}

bool chiral_scene_convert(chiral_scene *scene, const chiral_conversion *conversion,
                          chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    const bool done =
        check_conversion(scene, conversion, error) && convert(scene, conversion, error);
    float_mode_leave(&callers);
    return done;
}
