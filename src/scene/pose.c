#include "scene/pose.h"

#include "base/error.h"
#include "scene/outline.h"

#include <stdlib.h>
#include <string.h>

enum { NODES_PER_TASK = 512 };

/* Leaves `channels` empty for the rest pose. */
static bool sort_channels(scene_pose *pose, const chiral_scene *scene, chiral_id animation)
{
    pose->channels.count = 0;
    if (animation == CHIRAL_NONE || scene->nodes.count == 0)
        return true;
    if (!ARRAY_RESERVE(pose->channels, scene->nodes.count))
        return false;
    pose->channels.count = scene->nodes.count;
    memset(pose->channels.items, 0, scene->nodes.count * sizeof *pose->channels.items);
    const scene_animation *playing = &scene->animations.items[animation];
    for (uint32_t i = 0; i < playing->channel_count; i++) {
        const animation_channel *channel = &playing->channels[i];
        pose->channels.items[channel->node].of[channel->property] = channel;
    }
    return true;
}

static chiral_transform animate(const scene_node *node, const node_channels *channels,
                                double seconds)
{
    bool moves = false;
    chiral_trs trs;
    for (int property = 0; property < ANIMATED_WEIGHTS; property++) {
        if (!channels->of[property])
            continue;
        if (!moves)
            trs = *node->trs;
        moves = true;
        double v[4];
        channel_sample(channels->of[property], seconds, v);
        if (property == ANIMATED_ROTATION)
            trs.rotation = (chiral_quat){v[0], v[1], v[2], v[3]};
        else
            *(property == ANIMATED_SCALE ? &trs.scale : &trs.translation) =
                (vec3){v[0], v[1], v[2]};
    }
    return moves ? transform_from_node_trs(&trs) : node->parent_from_local;
}

typedef struct placing {
    scene_pose *pose;
    const chiral_scene *scene;
    double seconds;
    const chiral_id *nodes;
} placing;

static void place_node(const placing *job, chiral_id id)
{
    const scene_pose *pose = job->pose;
    const scene_node *node = &job->scene->nodes.items[id];
    const chiral_transform *local = &node->parent_from_local;
    chiral_transform animated, *world = pose->world_from_node.items;
    if (pose->channels.count > 0) {
        animated = animate(node, &pose->channels.items[id], job->seconds);
        local = &animated;
    }
    world[id] = node->parent == CHIRAL_NONE
                    ? *local
                    : chiral_transform_multiply(&world[node->parent], local);
}

static void place_nodes(void *context, size_t begin, size_t end)
{
    const placing *job = context;
    for (size_t i = begin; i < end; i++)
        place_node(job, job->nodes[i]);
}

/* Marks as deformed every placement that might be. */
static void place_meshes(void *context, size_t begin, size_t end)
{
    const placing *job = context;
    const chiral_scene *scene = job->scene;
    scene_pose *pose = job->pose;
    for (size_t i = begin; i < end; i++) {
        const chiral_id id = job->nodes[i];
        const scene_node *node = &scene->nodes.items[id];
        const scene_mesh *mesh = &scene->meshes.items[node->mesh];
        const bool may_deform = node->skin != CHIRAL_NONE || mesh->target_count > 0;
        const chiral_transform *space = &pose->world_from_node.items[id];
        if (may_deform || mesh->origin.x != 0 || mesh->origin.y != 0 || mesh->origin.z != 0) {
            pose->own_spaces.items[i] = transform_with_origin(space, mesh->origin);
            space = &pose->own_spaces.items[i];
        }
        pose->placements.items[i] =
            (placement){id, may_deform, space, scene->parts.items + mesh->first_part};
    }
}

/* The nodes of one generation do not wait on each other. */
static bool place_all(scene_pose *pose, const chiral_scene *scene, double seconds,
                      thread_pool *pool)
{
    const scene_outline *outline = scene_outline_of(scene);
    if (!outline || !ARRAY_RESERVE(pose->placements, outline->drawn_count) ||
        !ARRAY_RESERVE(pose->own_spaces, outline->drawn_count))
        return false;
    const uint32_t *starts = outline->generation_starts;
    for (uint32_t i = 0; i < outline->generation_count; i++)
        pool_run_ranges(pool, starts[i + 1] - starts[i], NODES_PER_TASK, place_nodes,
                        &(placing){pose, scene, seconds, outline->by_generation + starts[i]});
    pose->placements.count = outline->drawn_count;
    pool_run_ranges(pool, outline->drawn_count, NODES_PER_TASK, place_meshes,
                    &(placing){pose, scene, seconds, outline->drawn});
    return true;
}

static const scene_mesh *mesh_of(const chiral_scene *scene, const placement *placed)
{
    return &scene->meshes.items[scene->nodes.items[placed->node].mesh];
}

/* Queues the placement's deformation, unless it turns out to have none. */
static bool queue_deformation(scene_pose *pose, const chiral_scene *scene, double seconds,
                              placement *placed)
{
    const scene_node *node = &scene->nodes.items[placed->node];
    const uint32_t target_count = mesh_of(scene, placed)->target_count;
    if (!ARRAY_RESERVE(pose->weights, target_count))
        return false;
    double *weights = pose->weights.items;
    for (uint32_t i = 0; i < target_count; i++)
        weights[i] = node->weights ? node->weights[i] : 0;
    if (pose->channels.count > 0 && pose->channels.items[placed->node].of[ANIMATED_WEIGHTS])
        channel_sample(pose->channels.items[placed->node].of[ANIMATED_WEIGHTS], seconds, weights);

    placed->deformed = node->skin != CHIRAL_NONE;
    for (uint32_t i = 0; i < target_count; i++)
        placed->deformed |= weights[i] != 0;
    return !placed->deformed ||
           deformer_add(&pose->deformation, scene, placed->node, weights,
                        pose->world_from_node.items,
                        &pose->own_spaces.items[placed - pose->placements.items]);
}

/* After all nodes are placed, since a joint may come after the mesh that it moves. */
static bool deform_meshes(scene_pose *pose, const chiral_scene *scene, double seconds,
                          thread_pool *pool)
{
    placement *placements = pose->placements.items;
    deformer_clear(&pose->deformation);
    for (size_t i = 0; i < pose->placements.count; i++)
        if (placements[i].deformed && !queue_deformation(pose, scene, seconds, &placements[i]))
            return false;
    if (!deformer_run(&pose->deformation, pool))
        return false;
    for (size_t i = 0, next_part = 0; i < pose->placements.count; i++) {
        if (placements[i].deformed) {
            placements[i].parts = pose->deformation.parts.items + next_part;
            next_part += mesh_of(scene, &placements[i])->part_count;
        }
    }
    return true;
}

bool pose_place(scene_pose *pose, const chiral_scene *scene, chiral_moment moment,
                thread_pool *pool, chiral_error *error)
{
    pose->placements.count = 0;
    if (!scene_check_id(moment.animation, scene->animations.count, "animation", error))
        return false;
    if (isnan(moment.seconds))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the time is not a number");
    return (ARRAY_RESERVE(pose->world_from_node, scene->nodes.count) &&
            sort_channels(pose, scene, moment.animation) &&
            place_all(pose, scene, moment.seconds, pool)) ||
           fail_memory(error);
}

static bool has_deformers(const chiral_scene *scene)
{
    bool any = scene->skins.count > 0;
    for (size_t i = 0; i < scene->meshes.count; i++)
        any = any || scene->meshes.items[i].target_count > 0;
    return any;
}

bool pose_evaluate(scene_pose *pose, const chiral_scene *scene, chiral_moment moment,
                   thread_pool *pool, chiral_error *error)
{
    return pose_place(pose, scene, moment, pool, error) &&
           (!has_deformers(scene) || deform_meshes(pose, scene, moment.seconds, pool) ||
            fail_memory(error));
}

void pose_release(scene_pose *pose)
{
    free(pose->world_from_node.items);
    free(pose->placements.items);
    free(pose->own_spaces.items);
    free(pose->channels.items);
    free(pose->weights.items);
    deformer_release(&pose->deformation);
    *pose = (scene_pose){};
}
