#include "scene/skinning.h"

#include <string.h>

/* One node's skin, in one pose. */
typedef struct posed_skin {
    const scene_skin *skin;
    const chiral_transform *world_from_node;
    chiral_id node;
    vec3 origin;
} posed_skin;

/* The joint after the last stands for the node itself. */
static chiral_transform world_from_mesh(const posed_skin *posed, uint32_t joint)
{
    const scene_skin *skin = posed->skin;
    const chiral_transform moved =
        joint == skin->joint_count
            ? posed->world_from_node[posed->node]
            : chiral_transform_multiply(&posed->world_from_node[skin->joints[joint]],
                                        &skin->joint_from_mesh[joint]);
    return transform_with_origin(&moved, posed->origin);
}

/* A skin may serve many meshes, so this finds a joint that moves this one. */
static uint32_t leading_joint(const mesh_part *parts, uint32_t part_count)
{
    for (const mesh_part *part = parts; part < parts + part_count; part++) {
        const vertex_influences *influences = &part->influences;
        if (influences->per_vertex == 0)
            continue;
        const size_t start = (size_t)part_vertex(part, 0) * influences->per_vertex;
        size_t heaviest = start;
        for (size_t i = start; i < start + influences->per_vertex; i++)
            heaviest = influences->weights[i] > influences->weights[heaviest] ? i : heaviest;
        return influences->joints[heaviest];
    }
    return 0;
}

/* Animators hide things by squashing their joints, and such a space would cost the other vertices
 * their precision. */
static bool is_sound_space(const chiral_transform *transform, chiral_transform *inverse)
{
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = math_max(vec3_length(transform_column(transform, axis)), longest);
    return longest > 1e-8 &&
           fabs(chiral_transform_determinant(transform)) > 0.01 * longest * longest * longest &&
           chiral_transform_invert(transform, inverse);
}

static chiral_transform choose_space(const posed_skin *posed, uint32_t leader,
                                     chiral_transform *space_from_world)
{
    const uint32_t count = posed->skin->joint_count;
    for (uint32_t i = 0; i < count; i++) {
        const chiral_transform space = world_from_mesh(posed, (leader + i) % count);
        if (is_sound_space(&space, space_from_world))
            return space;
    }
    /* Only the leader's place and hand are of any use. */
    const chiral_transform squashed = world_from_mesh(posed, leader);
    const vec3 x_axis = {chiral_transform_determinant(&squashed) < 0 ? -1 : 1, 0, 0};
    const chiral_transform space = transform_from_columns(x_axis, (vec3){0, 1, 0}, (vec3){0, 0, 1},
                                                          transform_column(&squashed, 3));
    *space_from_world = space;
    chiral_transform_invert(&space, space_from_world);
    return space;
}

chiral_transform skin_pose(const chiral_scene *scene, chiral_id node,
                           const chiral_transform *world_from_node, joint_matrix *matrices)
{
    const scene_node *shown = &scene->nodes.items[node];
    const scene_mesh *mesh = &scene->meshes.items[shown->mesh];
    const posed_skin posed = {&scene->skins.items[shown->skin], world_from_node, node,
                              mesh->origin};
    chiral_transform space_from_world;
    const chiral_transform world_from_space =
        choose_space(&posed, leading_joint(scene->parts.items + mesh->first_part, mesh->part_count),
                     &space_from_world);
    for (uint32_t joint = 0; joint <= posed.skin->joint_count; joint++) {
        const chiral_transform moved = world_from_mesh(&posed, joint);
        const chiral_transform relative = chiral_transform_multiply(&space_from_world, &moved);
        for (int column = 0; column < 4; column++) {
            const vec3 v = transform_column(&relative, column);
            matrices[joint].columns[column] = (float4){(float)v.x, (float)v.y, (float)v.z, 0};
        }
    }
    return world_from_space;
}

static inline joint_matrix blend(const joint_matrix *matrices, const vertex_influences *influences,
                                 size_t vertex)
{
    joint_matrix sum = {};
    for (size_t i = vertex * influences->per_vertex; i < (vertex + 1) * influences->per_vertex; i++)
#pragma GCC unroll 4
        for (int column = 0; column < 4; column++)
            sum.columns[column] +=
                matrices[influences->joints[i]].columns[column] * influences->weights[i];
    return sum;
}

static inline float4 combine(const float4 columns[3], const float xyz[3])
{
    return columns[0] * xyz[0] + columns[1] * xyz[1] + columns[2] * xyz[2];
}

static inline float4 roll(float4 v)
{
    return (float4){v[1], v[2], v[0], v[3]};
}

static inline float4 cross(float4 a, float4 b)
{
    return roll(a * roll(b) - b * roll(a));
}

static inline void store(float4 value, float xyz[3])
{
    memcpy(xyz, &value, sizeof(float[3]));
}

void skin_vertices(const joint_matrix *matrices, uint32_t joint_count,
                   const vertex_influences *influences, deformed_arrays arrays, size_t first,
                   size_t end)
{
    for (size_t vertex = first; vertex < end; vertex++) {
        const joint_matrix matrix =
            influences->per_vertex ? blend(matrices, influences, vertex) : matrices[joint_count];
        const float4 *axes = matrix.columns;
        float *position = arrays.positions + 3 * vertex;
        store(combine(axes, position) + axes[3], position);

        /* The cofactors are the inverse transpose times the determinant. */
        const float4 cofactors[3] = {cross(axes[1], axes[2]), cross(axes[2], axes[0]),
                                     cross(axes[0], axes[1])};
        const float4 terms = axes[0] * cofactors[0];
        const float hand = terms[0] + terms[1] + terms[2] < 0 ? -1 : 1;
        if (arrays.normals) {
            float *normal = arrays.normals + 3 * vertex;
            store(combine(cofactors, normal) * hand, normal);
        }
        if (arrays.tangents) {
            float *tangent = arrays.tangents + 4 * vertex;
            store(combine(axes, tangent), tangent);
            tangent[3] *= hand;
        }
    }
}
