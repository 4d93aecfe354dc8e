/* Writing GLB's skins, and the joints and weights of vertices.
 *
 * In glTF every part of a skinned mesh has joints. One that has none here follows its node, so that
 * node becomes one more joint, after the skin's own. */
#include "formats/gltf/numbers.h"
#include "formats/write/glb.h"

#include <stdio.h>

enum { MATRIX_SIZE = 16, JOINT_NUMBERS = UINT16_MAX + 1 };

/* Column by column. The copies of one model share them. */
static chiral_id add_bind_matrices(glb_writer *glb, const scene_skin *skin, size_t count)
{
    const uintptr_t key[] = {(uintptr_t)skin->joint_from_mesh, skin->joint_count, count};
    const chiral_transform identity = chiral_transform_identity();
    chiral_id accessor;
    if (glb_find(glb, GLB_ACCESSORS, key, sizeof key, &accessor))
        return accessor;
    float *matrices = glb_allocate(glb, count, sizeof(float[MATRIX_SIZE]));
    for (size_t i = 0; matrices && i < 4 * count; i++) {
        const chiral_transform *bind =
            i / 4 < skin->joint_count ? &skin->joint_from_mesh[i / 4] : &identity;
        vec3_to_floats(transform_column(bind, i % 4), matrices + 4 * i);
        matrices[4 * i + 3] = i % 4 == 3;
    }
    return glb_add_accessor(
        glb, (glb_array){matrices, count, MATRIX_SIZE, MATRIX_SIZE, OF_FLOATS, FOR_DATA});
}

static void emit_joint(glb_writer *glb, chiral_id skin, chiral_id joint)
{
    glb_skinning *skinning = &glb->skinning;
    glb_node *node = &skinning->nodes[joint];
    size_t listed = joint;
    if (node->listed_by == skin) {
        listed = glb->out->scene->nodes.count + skinning->stand_ins.count;
        if (ARRAY_PUSH(skinning->stand_ins, node->stand_in))
            node->stand_in = (chiral_id)skinning->stand_ins.count - 1;
        else
            glb->is_out_of_memory = true;
    }
    node->listed_by = skin;
    emit_integer(&glb->lists[GLB_SKINS], nullptr, listed);
}

static bool has_rigid_part(const chiral_scene *scene, const scene_mesh *mesh)
{
    for (uint32_t i = 0; i < mesh->part_count; i++)
        if (scene->parts.items[mesh->first_part + i].influences.per_vertex == 0)
            return true;
    return false;
}

static bool add_skin(glb_writer *glb, chiral_id shown)
{
    const chiral_scene *scene = glb->out->scene;
    const scene_node *node = &scene->nodes.items[shown];
    const scene_skin *skin = &scene->skins.items[node->skin];
    const bool is_joint = has_rigid_part(scene, &scene->meshes.items[node->mesh]);
    if (is_joint && skin->joint_count >= JOINT_NUMBERS)
        return fail(glb->out->error, CHIRAL_ERROR_INPUT, "%s: a skin has too many joints for GLB",
                    scene_label(scene));
    const chiral_id key[] = {node->skin, is_joint ? shown : CHIRAL_NONE};
    glb_node *nodes = glb->skinning.nodes;
    if (glb_find(glb, GLB_SKINS, key, sizeof key, &nodes[shown].skin))
        return true;

    output *skins = &glb->lists[GLB_SKINS];
    const size_t count = (size_t)skin->joint_count + is_joint;
    const chiral_id index = glb_begin(glb, GLB_SKINS);
    emit_integer(skins, "inverseBindMatrices", add_bind_matrices(glb, skin, count));
    emit_raw(skins, "joints", "[");
    for (size_t i = 0; i < count; i++) {
        const chiral_id joint = i < skin->joint_count ? skin->joints[i] : shown;
        glb->skinning.needs_common_root |= nodes[joint].root != nodes[skin->joints[0]].root;
        emit_joint(glb, index, joint);
    }
    put_text(skins, "]}");
    return true;
}

bool glb_add_skins(glb_writer *glb)
{
    const chiral_scene *scene = glb->out->scene;
    if (scene->skins.count == 0)
        return true;
    glb_node *nodes = glb->skinning.nodes = glb_allocate(glb, scene->nodes.count, sizeof *nodes);
    glb->skinning.slots = memory_allocate_zeroed(JOINT_NUMBERS, sizeof *glb->skinning.slots);
    if (!nodes || !glb->skinning.slots)
        return fail_memory(glb->out->error);
    for (size_t id = 0; id < scene->nodes.count; id++) {
        const chiral_id parent = scene->nodes.items[id].parent;
        const chiral_id root = parent == CHIRAL_NONE ? (chiral_id)id : nodes[parent].root;
        nodes[id] = (glb_node){CHIRAL_NONE, root, CHIRAL_NONE, CHIRAL_NONE};
    }
    for (size_t id = 0; id < scene->nodes.count; id++)
        if (scene->nodes.items[id].skin != CHIRAL_NONE && !add_skin(glb, (chiral_id)id))
            return false;
    return true;
}

/* A vertex may give weight to a joint only once. `slots` may hold anything. */
static void merge_weights(const uint16_t *joints, float *weights, uint32_t count, uint32_t *slots)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t earlier = slots[joints[i]];
        if (earlier < i && joints[earlier] == joints[i] && weights[earlier] > 0) {
            weights[earlier] += weights[i];
            weights[i] = 0;
        } else {
            slots[joints[i]] = i;
        }
    }
}

static vertex_influences merged_influences(glb_writer *glb, const mesh_part *part)
{
    glb_skinning *skinning = &glb->skinning;
    const vertex_influences *stated = &part->influences;
    if (stated->weights != skinning->stated_weights) {
        const size_t total = (size_t)part->geometry.vertex_count * stated->per_vertex;
        float *weights = glb_allocate(glb, total, sizeof *weights);
        if (!weights)
            return (vertex_influences){};
        memcpy(weights, stated->weights, total * sizeof *weights);
        for (size_t at = 0; at < total; at += stated->per_vertex)
            merge_weights(stated->joints + at, weights + at, stated->per_vertex, skinning->slots);
        skinning->stated_weights = stated->weights;
        skinning->merged_weights = weights;
    }
    return (vertex_influences){stated->per_vertex, stated->joints, skinning->merged_weights};
}

static vertex_influences rigid_influences(glb_writer *glb, size_t vertex_count, uint32_t joint)
{
    const size_t total = vertex_count * GLTF_JOINTS_PER_SET;
    uint16_t *joints = glb_allocate(glb, total, sizeof *joints);
    float *weights = glb_allocate(glb, total, sizeof *weights);
    if (!joints || !weights)
        return (vertex_influences){};
    for (size_t i = 0; i < total; i++) {
        const bool is_first = i % GLTF_JOINTS_PER_SET == 0;
        joints[i] = is_first ? (uint16_t)joint : 0;
        weights[i] = is_first;
    }
    return (vertex_influences){GLTF_JOINTS_PER_SET, joints, weights};
}

void glb_emit_influences(glb_writer *glb, const mesh_part *part, const scene_skin *skin)
{
    const size_t count = part->geometry.vertex_count;
    const vertex_influences influences = part->influences.per_vertex > 0
                                             ? merged_influences(glb, part)
                                             : rigid_influences(glb, count, skin->joint_count);
    for (size_t set = 0; set < influences.per_vertex / GLTF_JOINTS_PER_SET; set++) {
        glb_array array = {influences.joints + GLTF_JOINTS_PER_SET * set,
                           count,
                           GLTF_JOINTS_PER_SET,
                           influences.per_vertex,
                           OF_SHORTS,
                           FOR_VERTICES};
        char key[32];
        snprintf(key, sizeof key, "JOINTS_%zu", set);
        emit_integer(&glb->lists[GLB_MESHES], key, glb_add_accessor(glb, array));
        array.values = influences.weights + GLTF_JOINTS_PER_SET * set;
        array.component = OF_FLOATS;
        snprintf(key, sizeof key, "WEIGHTS_%zu", set);
        emit_integer(&glb->lists[GLB_MESHES], key, glb_add_accessor(glb, array));
    }
}
