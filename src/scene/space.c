/* The public face of a pose: between nodes' local spaces and the world. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/pose.h"

#include <chiral/space.h>

#include <stdlib.h>

struct chiral_pose {
    scene_pose placed;
};

chiral_pose *chiral_pose_create(const chiral_scene *scene, chiral_moment moment,
                                chiral_error *error)
{
    chiral_pose *pose = calloc(1, sizeof *pose);
    const fenv_t callers = float_mode_enter();
    const bool ok =
        pose ? pose_place(&pose->placed, scene, moment, nullptr, error) : fail_memory(error);
    float_mode_leave(&callers);
    if (ok)
        return pose;
    chiral_pose_destroy(pose);
    return nullptr;
}

void chiral_pose_destroy(chiral_pose *pose)
{
    if (pose)
        pose_release(&pose->placed);
    free(pose);
}

chiral_transform chiral_pose_world_from_local(const chiral_pose *pose, chiral_id node)
{
    return node == CHIRAL_NONE ? chiral_transform_identity()
                               : pose->placed.world_from_node.items[node];
}

vec3 chiral_pose_point_to_world(const chiral_pose *pose, chiral_id node, vec3 local)
{
    const chiral_transform world_from_local = chiral_pose_world_from_local(pose, node);
    return chiral_transform_point(&world_from_local, local);
}

vec3 chiral_pose_direction_to_world(const chiral_pose *pose, chiral_id node, vec3 local)
{
    const chiral_transform world_from_local = chiral_pose_world_from_local(pose, node);
    return chiral_transform_direction(&world_from_local, local);
}

bool chiral_pose_direction_to_local(const chiral_pose *pose, chiral_id node, vec3 world,
                                    vec3 *local, chiral_error *error)
{
    const chiral_transform world_from_local = chiral_pose_world_from_local(pose, node);
    chiral_transform local_from_world;
    if (!chiral_transform_invert(&world_from_local, &local_from_world))
        return fail(error, CHIRAL_ERROR_INPUT,
                    "node %d has no way back from the world: it or a parent has a scale of zero",
                    node);
    *local = chiral_transform_direction(&local_from_world, world);
    return true;
}

/* Subtracting the node's origin first keeps the digits of a point that is far from the world's. */
bool chiral_pose_point_to_local(const chiral_pose *pose, chiral_id node, vec3 world, vec3 *local,
                                chiral_error *error)
{
    const vec3 origin = chiral_pose_point_to_world(pose, node, (vec3){0, 0, 0});
    return chiral_pose_direction_to_local(pose, node, vec3_sub(world, origin), local, error);
}

int32_t chiral_pose_instance_count(const chiral_pose *pose)
{
    return (int32_t)pose->placed.placements.count;
}

chiral_id chiral_pose_instance_node(const chiral_pose *pose, int32_t instance)
{
    return instance >= 1 && instance <= chiral_pose_instance_count(pose)
               ? pose->placed.placements.items[instance - 1].node
               : CHIRAL_NONE;
}
