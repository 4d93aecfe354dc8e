/* Skins, and the joints and weights of a primitive's vertices. */
#include "formats/gltf/gltf.h"

#include <stdio.h>

static json_cursor set_member(json_cursor attributes, const char *semantic, uint32_t set,
                              char key[32])
{
    snprintf(key, 32, "%s_%u", semantic, set);
    return json_member(attributes, key);
}

/* Copies JOINTS_n and WEIGHTS_n into their columns of the part's arrays. */
static bool read_set(gltf_file *file, json_cursor attributes, uint32_t set, const mesh_part *part,
                     uint16_t *joints, float *weights)
{
    char joints_key[32], weights_key[32];
    const json_cursor joints_at = set_member(attributes, "JOINTS", set, joints_key);
    const json_cursor weights_at = set_member(attributes, "WEIGHTS", set, weights_key);
    gltf_accessor *stated_joints, *stated_weights;
    if (!json_require(joints_at) || !json_require(weights_at) ||
        !gltf_read_integers(file, joints_at, GLTF_VEC4, &stated_joints) ||
        !gltf_read_floats(file, weights_at, GLTF_VEC4, &stated_weights) ||
        !gltf_check_vertex_count(joints_at, stated_joints, part) ||
        !gltf_check_vertex_count(weights_at, stated_weights, part))
        return false;
    if (stated_joints->largest > UINT16_MAX)
        return json_fail(joints_at, "joint %u does not fit 16 bits", stated_joints->largest);

    for (size_t i = 0; i < GLTF_JOINTS_PER_SET * (size_t)part->geometry.vertex_count; i++) {
        const size_t at = i / GLTF_JOINTS_PER_SET * part->influences.per_vertex +
                          GLTF_JOINTS_PER_SET * set + i % GLTF_JOINTS_PER_SET;
        const float weight = stated_weights->floats[i];
        joints[at] = (uint16_t)stated_joints->integers[i];
        weights[at] = weight > 0 && isfinite(weight) ? weight : 0;
    }
    return stated_weights->is_finite ||
           json_warn(weights_at, "has numbers that are not finite; they are taken as 0");
}

/* Makes one vertex's weights add up to 1, and its unused joints safe to look up. A vertex with no
 * weight at all follows its first joint. */
static void normalize(uint16_t *joints, float *weights, uint32_t count, uint32_t *joints_needed)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += weights[i];
    if (sum == 0)
        sum = weights[0] = 1;
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = (float)(weights[i] / sum);
        joints[i] = weights[i] > 0 ? joints[i] : 0;
        if (joints[i] >= *joints_needed)
            *joints_needed = joints[i] + 1U;
    }
}

bool gltf_read_influences(gltf_file *file, json_cursor attributes, mesh_part *part,
                          uint32_t *joints_needed)
{
    char key[32];
    uint32_t sets = 0;
    while (set_member(attributes, "JOINTS", sets, key).value)
        sets++;
    if (sets == 0)
        return true;

    const uint32_t per_vertex = GLTF_JOINTS_PER_SET * sets;
    const size_t total = (size_t)part->geometry.vertex_count * per_vertex;
    uint16_t *joints = gltf_allocate(file, attributes, total, sizeof *joints);
    float *weights = joints ? gltf_allocate(file, attributes, total, sizeof *weights) : nullptr;
    if (!weights)
        return false;
    part->influences = (vertex_influences){per_vertex, joints, weights};
    for (uint32_t set = 0; set < sets; set++)
        if (!read_set(file, attributes, set, part, joints, weights))
            return false;
    for (size_t at = 0; at < total; at += per_vertex)
        normalize(joints + at, weights + at, per_vertex, joints_needed);
    return true;
}

static bool read_joints(gltf_file *file, json_cursor references, scene_skin *skin)
{
    size_t count;
    if (!json_require(references) || !json_get_array(references, &count))
        return false;
    chiral_id *joints = gltf_allocate(file, references, count, sizeof *joints);
    if (!joints)
        return false;
    for (size_t i = 0; i < count; i++) {
        chiral_id index;
        json_cursor node;
        if (!gltf_follow(file, json_item(references, i), GLTF_NODE, &index, &node))
            return false;
        joints[i] = file->nodes[index].id;
        if (joints[i] == CHIRAL_NONE)
            return json_fail(json_item(references, i),
                             "node %d is not in the scene that uses this skin", index);
    }
    skin->joint_count = (uint32_t)count;
    skin->joints = joints;
    return true;
}

static bool read_bind_matrices(gltf_file *file, json_cursor reference, scene_skin *skin)
{
    gltf_accessor *stated;
    if (!gltf_read_floats(file, reference, GLTF_MAT4, &stated))
        return false;
    if (stated && stated->count < skin->joint_count)
        return json_fail(reference, "has %u matrices for %u joints", stated->count,
                         skin->joint_count);
    if (stated && !stated->is_finite)
        return json_fail(reference, "has numbers that are not finite");
    chiral_transform *matrices =
        gltf_allocate(file, reference, skin->joint_count, sizeof *matrices);
    for (size_t i = 0; matrices && i < skin->joint_count; i++) {
        const float *columns = stated ? stated->floats + 16 * i : nullptr;
        matrices[i] = stated ? transform_from_columns(
                                   vec3_from_floats(columns), vec3_from_floats(columns + 4),
                                   vec3_from_floats(columns + 8), vec3_from_floats(columns + 12))
                             : chiral_transform_identity();
    }
    skin->joint_from_mesh = matrices;
    return matrices != nullptr;
}

static bool add_skin(gltf_file *file, json_cursor object, gltf_result *result)
{
    chiral_scene *scene = file->source->scene;
    scene_skin skin;
    *result = (gltf_result){true, (chiral_id)scene->skins.count};
    return read_joints(file, json_member(object, "joints"), &skin) &&
           read_bind_matrices(file, json_member(object, "inverseBindMatrices"), &skin) &&
           (ARRAY_PUSH(scene->skins, skin) || reader_fail_memory(file->source));
}

bool gltf_bind_skin(gltf_file *file, json_cursor node, const gltf_node *added)
{
    if (!added->mesh || added->mesh->joints_needed == 0)
        return true;
    const json_cursor reference = json_member(node, "skin");
    chiral_id index;
    json_cursor object;
    if (!gltf_follow(file, reference, GLTF_SKIN, &index, &object))
        return false;
    if (index == CHIRAL_NONE)
        return true;
    if (added->first_drawn != added->id)
        return json_warn(reference, "is ignored: GPU instances cannot be skinned");
    gltf_result *skin = &file->skins[index];
    if (!skin->is_read && !add_skin(file, object, skin))
        return false;

    chiral_scene *scene = file->source->scene;
    const uint32_t joint_count = scene->skins.items[skin->id].joint_count;
    if (added->mesh->joints_needed > joint_count)
        return json_fail(reference, "the mesh uses joint %u, but skin %d has %u, counted from 0",
                         added->mesh->joints_needed - 1, index, joint_count);
    scene->nodes.items[added->id].skin = skin->id;
    return true;
}
