/* A scene at one moment: where every node is, and the geometry that is drawn. */
#ifndef SCENE_POSE_H
#define SCENE_POSE_H

#include "base/pool.h"
#include "scene/deform.h"
#include "scene/scene.h"

/* One node's mesh. */
typedef struct placement {
    chiral_id node;
    bool deformed;
    /* Takes the positions of `parts` to the world, the mesh's origin included. Where its
     * determinant is negative, the triangles' fronts are on their other side. */
    const chiral_transform *world_from_mesh;
    /* The mesh's own parts or, if `deformed`, copies with skinned and morphed arrays and bounds. */
    const mesh_part *parts;
} placement;

/* The channels that move one node, by animated_property; null for what stays at rest. */
typedef struct node_channels {
    const animation_channel *of[ANIMATED_WEIGHTS + 1];
} node_channels;

/* Starts as all zeros. Evaluating it again reuses its memory. */
typedef struct scene_pose {
    ARRAY(chiral_transform) world_from_node;
    ARRAY(placement) placements; /* Depth first. */

    /* For each placement, but touched only where its mesh's space is not its node's. */
    ARRAY(chiral_transform) own_spaces;
    ARRAY(node_channels) channels;
    ARRAY(double) weights;
    deformer deformation;
} scene_pose;

/* The first half of pose_evaluate: it places the nodes, and leaves every mesh as it is at rest. */
bool pose_place(scene_pose *pose, const chiral_scene *scene, chiral_moment moment,
                thread_pool *pool, chiral_error *error);

/* `pool` may be null. */
bool pose_evaluate(scene_pose *pose, const chiral_scene *scene, chiral_moment moment,
                   thread_pool *pool, chiral_error *error);
void pose_release(scene_pose *pose);

#endif
