/* Adding the chosen scene's nodes, with their transforms, meshes and GPU instances. */
#include "formats/gltf/gltf.h"

/* Exporters do not always list a weight for every target. */
static bool read_weights(gltf_file *file, json_cursor node, json_cursor mesh, uint32_t target_count,
                         const float **weights)
{
    json_cursor stated = json_member(node, "weights");
    if (!stated.value)
        stated = json_member(mesh, "weights");
    size_t count;
    if (!json_get_array(stated, &count))
        return false;
    if (count == 0 || target_count == 0)
        return true;
    float *values = gltf_allocate(file, stated, target_count, sizeof *values);
    bool valid = values != nullptr;
    for (uint32_t i = 0; valid && i < target_count; i++) {
        values[i] = 0;
        valid = json_get_float(json_item(stated, i), JSON_ANY, &values[i]);
    }
    *weights = values;
    return valid;
}

/* Null on failure. The pointer lasts until the next node is added. */
static scene_node *append(const gltf_file *file, json_cursor at, const chiral_node *node)
{
    const reader *source = file->source;
    chiral_scene *scene = source->scene;
    if (!transform_is_finite(&node->parent_from_local)) {
        json_set_error(at, "a transform is not finite");
        return nullptr;
    }
    const bool draws = node->mesh != CHIRAL_NONE;
    if (!reader_check_room(source, 1, draws ? scene->meshes.items[node->mesh].element_count : 0))
        return nullptr;
    const chiral_id id = chiral_scene_add_node(scene, node, source->error);
    return id == CHIRAL_NONE ? nullptr : &scene->nodes.items[id];
}

typedef struct instance_arrays {
    uint32_t count;
    const float *translations, *rotations, *scales;
} instance_arrays;

/* Every attribute has one element for each instance, even those that are not for us. */
static bool count_instances(const gltf_file *file, json_cursor attributes, uint32_t *count)
{
    json_cursor member = {};
    for (bool is_first = true; json_next_member(attributes, &member); is_first = false) {
        gltf_layout layout;
        if (!gltf_read_layout(file, member, UINT32_MAX, &layout))
            return false;
        if (!is_first && layout.count != *count)
            return json_fail(member, "has %u elements, but the first attribute has %u",
                             layout.count, *count);
        *count = layout.count;
    }
    return true;
}

static bool read_instance_array(gltf_file *file, json_cursor reference, uint32_t width,
                                uint32_t count, const float **values)
{
    gltf_accessor *accessor;
    if (!gltf_read_floats(file, reference, width, &accessor))
        return false;
    *values = accessor ? accessor->floats : nullptr;
    return !accessor || accessor->count == count ||
           json_fail(reference, "shares its accessor with a compressed primitive");
}

static chiral_transform instance_transform(const instance_arrays *arrays, size_t instance)
{
    chiral_trs trs = GLTF_AT_REST;
    if (arrays->translations)
        trs.translation = vec3_from_floats(arrays->translations + 3 * instance);
    if (arrays->rotations) {
        const float *q = arrays->rotations + 4 * instance;
        trs.rotation = (chiral_quat){q[0], q[1], q[2], q[3]};
    }
    if (arrays->scales)
        trs.scale = vec3_from_floats(arrays->scales + 3 * instance);
    return transform_from_node_trs(&trs);
}

/* Each instance becomes a child that shows the mesh. */
static bool add_instances(gltf_file *file, json_cursor attributes, gltf_node *added)
{
    const chiral_scene *scene = file->source->scene;
    chiral_node instance = chiral_node_default();
    instance.parent = added->id;
    instance.mesh = added->mesh->result.id;
    const uint64_t elements = scene->meshes.items[instance.mesh].element_count;
    instance_arrays arrays = {};
    if (!count_instances(file, attributes, &arrays.count) ||
        !reader_check_room(file->source, arrays.count, arrays.count * elements) ||
        !read_instance_array(file, json_member(attributes, "TRANSLATION"), GLTF_VEC3, arrays.count,
                             &arrays.translations) ||
        !read_instance_array(file, json_member(attributes, "ROTATION"), GLTF_VEC4, arrays.count,
                             &arrays.rotations) ||
        !read_instance_array(file, json_member(attributes, "SCALE"), GLTF_VEC3, arrays.count,
                             &arrays.scales))
        return false;
    added->first_drawn = added->id + 1;
    added->drawn_count = arrays.count;
    for (size_t i = 0; i < arrays.count; i++) {
        instance.parent_from_local = instance_transform(&arrays, i);
        if (!append(file, attributes, &instance))
            return false;
    }
    return true;
}

static bool add_node(gltf_file *file, json_cursor object, gltf_node *added)
{
    if (!added->is_taken && !gltf_take_node(file, object, added))
        return false;
    chiral_scene *scene = file->source->scene;
    chiral_node node = chiral_node_default();
    node.parent =
        added->parent == CHIRAL_NONE ? file->source->parent : file->nodes[added->parent].id;
    const json_cursor instances =
        json_member(gltf_extension(object, "EXT_mesh_gpu_instancing"), "attributes");
    node.parent_from_local =
        added->trs ? transform_from_node_trs(added->trs) : file->matrices.items[added->matrix];
    if (!gltf_read_mesh(file, added->stated_mesh, &added->mesh) || !json_get_object(instances))
        return false;
    const bool is_instanced = json_object_size(instances.value) > 0;
    if (added->mesh && !is_instanced)
        node.mesh = added->mesh->result.id;

    added->id = added->first_drawn = (chiral_id)scene->nodes.count;
    scene_node *appended = append(file, object, &node);
    if (!appended)
        return false;
    appended->name = added->name;
    appended->trs = added->trs;
    if (!added->mesh)
        return true;

    const json_cursor mesh = json_item(file->lists[GLTF_MESH].array, added->stated_mesh);
    const float *weights = nullptr;
    added->drawn_count = 1;
    if (!read_weights(file, object, mesh, scene->meshes.items[added->mesh->result.id].target_count,
                      &weights) ||
        (is_instanced && !add_instances(file, instances, added)) ||
        !gltf_charge(file, object, added->drawn_count, added->mesh->deformed_bytes))
        return false;
    for (uint32_t i = 0; i < added->drawn_count; i++)
        scene->nodes.items[added->first_drawn + i].weights = weights;
    return true;
}

bool gltf_read_nodes(gltf_file *file)
{
    const json_cursor objects = file->lists[GLTF_NODE].array;
    chiral_id *order;
    size_t count;
    if (!gltf_order_nodes(file, &order, &count) || !reader_check_room(file->source, count, 0))
        return false;
    chiral_scene *scene = file->source->scene;
    if (!ARRAY_RESERVE(scene->nodes, scene->nodes.count + count))
        return reader_fail_memory(file->source);
    for (size_t i = 0; i < count; i++)
        if (!add_node(file, json_item(objects, order[i]), &file->nodes[order[i]]))
            return false;
    for (size_t i = 0; i < count; i++)
        if (!gltf_bind_skin(file, json_item(objects, order[i]), &file->nodes[order[i]]))
            return false;
    return true;
}
