/* Meshes. Each primitive that has something to draw becomes a part. */
#include "formats/gltf/gltf.h"
#include "scene/deform.h"
#include "scene/tangents.h"

#include <stdlib.h>

typedef struct mesh_builder {
    scene_mesh mesh;
    ARRAY(mesh_part) parts;
    gltf_numbering numbering;
    uint32_t joints_needed;
    /* Neighbouring primitives often have the same vertices. */
    const json_t *last_attributes;
    vertex_influences last_influences;
} mesh_builder;

static bool add_influences(gltf_file *file, json_cursor attributes, bool is_draco,
                           mesh_builder *builder, mesh_part *part)
{
    if (!is_draco && json_equal(attributes.value, builder->last_attributes))
        part->influences = builder->last_influences;
    else if (!gltf_read_influences(file, attributes, part, &builder->joints_needed))
        return false;
    builder->last_attributes = is_draco ? nullptr : attributes.value;
    builder->last_influences = part->influences;
    return true;
}

static bool add_part(gltf_file *file, json_cursor primitive, mesh_builder *builder)
{
    const reader *source = file->source;
    const json_cursor attributes = json_member(primitive, "attributes");
    gltf_accessor *positions;
    bool is_draco;
    gltf_note_extras(file, primitive);
    if (!json_require(attributes) || !json_get_object(attributes) ||
        !gltf_unpack_draco(file, primitive, &is_draco) ||
        !gltf_read_floats(file, json_member(attributes, "POSITION"), GLTF_VEC3, &positions))
        return false;
    if (!positions)
        return json_warn(primitive, "has no POSITION, so it is left out");

    mesh_part part = {};
    if (!gltf_read_elements(file, primitive, is_draco, positions, &builder->numbering, &part))
        return false;
    if (part_element_count(&part) == 0)
        return true;

    const gltf_material *material;
    const uint32_t target_count = builder->mesh.target_count;
    if (!gltf_read_material(file, primitive, &material) ||
        !gltf_read_vertices(file, primitive, material, target_count, &part) ||
        !add_influences(file, attributes, is_draco, builder, &part))
        return false;
    part.geometry.material = material->result.id;
    return part_complete_tangents(&part, target_count,
                                  &source->scene->materials.items[material->result.id].values,
                                  file->memory, source->pool, source->error) &&
           (ARRAY_PUSH(builder->parts, part) || reader_fail_memory(source));
}

static bool add_parts(gltf_file *file, json_cursor primitives, mesh_builder *builder)
{
    size_t count;
    if (!json_get_array(primitives, &count))
        return false;
    /* Some exporters give no targets to a primitive that none of them moves. */
    for (size_t i = 0; i < count; i++) {
        size_t targets;
        if (!json_get_object(json_item(primitives, i)) ||
            !json_get_array(json_member(json_item(primitives, i), "targets"), &targets))
            return false;
        if (targets > builder->mesh.target_count)
            builder->mesh.target_count = (uint32_t)targets;
    }
    for (size_t i = 0; i < count; i++)
        if (!add_part(file, json_item(primitives, i), builder))
            return false;
    return true;
}

static uint64_t count_deformed_bytes(const mesh_builder *builder)
{
    const mesh_part *parts = builder->parts.items;
    const uint32_t target_count = builder->mesh.target_count;
    if (builder->joints_needed == 0 && target_count == 0)
        return 0;
    uint64_t floats = 0;
    for (size_t i = 0; i < builder->parts.count; i++)
        floats += deformed_floats(parts, i, target_count);
    return floats * sizeof(float);
}

static bool add_mesh(gltf_file *file, json_cursor object, gltf_mesh *added)
{
    mesh_builder builder = {};
    bool valid = json_get_name(json_member(object, "name"), &builder.mesh.name) &&
                 add_parts(file, json_member(object, "primitives"), &builder);
    *added =
        (gltf_mesh){{true, CHIRAL_NONE}, builder.joints_needed, count_deformed_bytes(&builder)};
    if (valid && builder.parts.count > 0) {
        added->result.id =
            scene_add_parts(file->source->pool, file->source->scene, builder.mesh,
                            builder.parts.items, builder.parts.count, file->source->error);
        valid = added->result.id != CHIRAL_NONE;
    }
    free(builder.parts.items);
    return valid;
}

bool gltf_read_mesh(gltf_file *file, chiral_id index, const gltf_mesh **mesh)
{
    *mesh = nullptr;
    if (index == CHIRAL_NONE)
        return true;
    gltf_mesh *added = &file->meshes[index];
    if (!added->result.is_read &&
        !add_mesh(file, json_item(file->lists[GLTF_MESH].array, index), added))
        return false;
    if (added->result.id != CHIRAL_NONE)
        *mesh = added;
    return true;
}
