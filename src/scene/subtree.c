/* A copy's nodes are in the original's order, so one shift takes any node to its counterpart. */
#include "scene/subtree.h"

#include "base/error.h"

#include <string.h>

scene_mark scene_mark_now(const chiral_scene *scene)
{
    return (scene_mark){scene->nodes.count, scene->cameras.count,    scene->lights.count,
                        scene->skins.count, scene->animations.count, scene->drawn_elements};
}

uint64_t subtree_rig_bytes(const chiral_scene *scene, const scene_subtree *subtree)
{
    uint64_t bytes = 0;
    for (size_t i = subtree->start.skins; i < subtree->end.skins; i++)
        bytes += sizeof(scene_skin) + scene->skins.items[i].joint_count * sizeof(chiral_id);
    for (size_t i = subtree->start.animations; i < subtree->end.animations; i++)
        bytes += scene->animations.items[i].channel_count * sizeof(animation_channel);
    return bytes;
}

static bool copy_nodes(chiral_scene *scene, const scene_subtree *subtree, chiral_id parent,
                       chiral_id shift, chiral_error *error)
{
    const chiral_id skin_shift = (chiral_id)(scene->skins.count - subtree->start.skins);
    for (size_t i = subtree->start.nodes; i < subtree->end.nodes; i++) {
        scene_node copy = scene->nodes.items[i];
        copy.parent = copy.parent == subtree->parent ? parent : copy.parent + shift;
        copy.first_child = copy.last_child = copy.next_sibling = CHIRAL_NONE;
        if (copy.skin != CHIRAL_NONE)
            copy.skin += skin_shift;

        chiral_node link = chiral_node_default();
        link.parent = copy.parent;
        link.mesh = copy.mesh;
        const chiral_id id = chiral_scene_add_node(scene, &link, error);
        if (id == CHIRAL_NONE)
            return false;
        scene->nodes.items[id] = copy;
    }
    return true;
}

static bool copy_cameras_and_lights(chiral_scene *scene, const scene_subtree *subtree,
                                    chiral_id shift)
{
    for (size_t i = subtree->start.cameras; i < subtree->end.cameras; i++) {
        scene_camera camera = scene->cameras.items[i];
        camera.aim.node += shift;
        if (!ARRAY_PUSH(scene->cameras, camera))
            return false;
    }
    for (size_t i = subtree->start.lights; i < subtree->end.lights; i++) {
        scene_light light = scene->lights.items[i];
        light.aim.node += shift;
        if (!ARRAY_PUSH(scene->lights, light))
            return false;
    }
    return true;
}

static bool copy_skins(chiral_scene *scene, const scene_subtree *subtree, chiral_id shift)
{
    for (size_t i = subtree->start.skins; i < subtree->end.skins; i++) {
        scene_skin skin = scene->skins.items[i];
        chiral_id *joints = arena_allocate(&scene->memory, skin.joint_count, sizeof *joints);
        if (!joints)
            return false;
        for (uint32_t joint = 0; joint < skin.joint_count; joint++)
            joints[joint] = skin.joints[joint] + shift;
        skin.joints = joints;
        if (!ARRAY_PUSH(scene->skins, skin))
            return false;
    }
    return true;
}

/* Repeats the channels for `count` copies, of which the first starts at node `first`. Those that
 * earlier copies added come last, and are not repeated. */
static bool animate_copies(chiral_scene *scene, const scene_subtree *subtree,
                           scene_animation *animation, size_t first, size_t count)
{
    size_t own = 0, used = animation->channel_count;
    while (own < used && (size_t)animation->channels[own].node < subtree->end.nodes)
        own++;
    if (own == 0)
        return true;
    const size_t total = used + own * count;
    animation_channel *channels =
        total <= UINT32_MAX ? arena_allocate(&scene->memory, total, sizeof *channels) : nullptr;
    if (!channels)
        return false;
    memcpy(channels, animation->channels, used * sizeof *channels);
    for (size_t copy = 0; copy < count; copy++) {
        for (size_t i = 0; i < own; i++) {
            channels[used] = channels[i];
            channels[used++].node += subtree_shift(subtree, first, copy);
        }
    }
    animation->channels = channels;
    animation->channel_count = (uint32_t)total;
    return true;
}

bool subtree_copy(chiral_scene *scene, const scene_subtree *subtree, const chiral_id *parents,
                  size_t count, chiral_error *error)
{
    const size_t first = scene->nodes.count;
    if (!ARRAY_RESERVE(scene->nodes, first + count * subtree_node_count(subtree)))
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const chiral_id shift = subtree_shift(subtree, first, i);
        if (!copy_nodes(scene, subtree, parents[i], shift, error))
            return false;
        if (!copy_cameras_and_lights(scene, subtree, shift) || !copy_skins(scene, subtree, shift))
            return fail_memory(error);
    }
    for (size_t i = subtree->start.animations; count > 0 && i < subtree->end.animations; i++)
        if (!animate_copies(scene, subtree, &scene->animations.items[i], first, count))
            return fail_memory(error);
    return true;
}
