/* Writing GLB's meshes. Each part is a primitive, and parts that share arrays share accessors. */
#include "formats/gltf/numbers.h"
#include "formats/write/glb.h"

#include <stdio.h>

static void emit_attribute(glb_writer *glb, const char *key, const float *values,
                           const chiral_mesh *mesh, size_t width)
{
    const bool is_position = strcmp(key, "POSITION") == 0;
    const glb_array array = {
        values,      mesh->vertex_count, width, width, is_position ? OF_BOUNDED_FLOATS : OF_FLOATS,
        FOR_VERTICES};
    if (values || is_position)
        emit_integer(&glb->lists[GLB_MESHES], key, glb_add_accessor(glb, array));
}

/* A vertex that nothing uses may have no normal. One in use is drawn with its face's, so there a
 * zero must stay. */
static void emit_normals(glb_writer *glb, const mesh_part *part)
{
    const chiral_mesh *mesh = &part->geometry;
    glb_array array = {mesh->normals, mesh->vertex_count, 3, 3, OF_NORMALS, FOR_VERTICES};
    for (size_t i = 0; i < (size_t)part_element_count(part) * mesh->topology; i++)
        if (floats_are_zero(mesh->normals + 3 * (size_t)part_vertex(part, i)))
            array.component = OF_FLOATS;
    emit_integer(&glb->lists[GLB_MESHES], "NORMAL", glb_add_accessor(glb, array));
}

static void emit_influences(glb_writer *glb, const mesh_part *part)
{
    const vertex_influences *influences = &part->influences;
    for (size_t set = 0; set < influences->per_vertex / GLTF_JOINTS_PER_SET; set++) {
        glb_array array = {influences->joints + GLTF_JOINTS_PER_SET * set,
                           part->geometry.vertex_count,
                           GLTF_JOINTS_PER_SET,
                           influences->per_vertex,
                           OF_SHORTS,
                           FOR_VERTICES};
        char key[32];
        snprintf(key, sizeof key, "JOINTS_%zu", set);
        emit_integer(&glb->lists[GLB_MESHES], key, glb_add_accessor(glb, array));
        array.values = influences->weights + GLTF_JOINTS_PER_SET * set;
        array.component = OF_FLOATS;
        snprintf(key, sizeof key, "WEIGHTS_%zu", set);
        emit_integer(&glb->lists[GLB_MESHES], key, glb_add_accessor(glb, array));
    }
}

/* Every primitive must have every target, and no target may be empty, so all have positions. */
static void emit_targets(glb_writer *glb, const mesh_part *part, uint32_t count)
{
    output *meshes = &glb->lists[GLB_MESHES];
    emit_raw(meshes, "targets", "[");
    for (uint32_t i = 0; i < count; i++) {
        const morph_target target = part->targets ? part->targets[i] : (morph_target){0};
        emit_raw(meshes, NULL, "{");
        emit_attribute(glb, "POSITION", target.positions, &part->geometry, 3);
        emit_attribute(glb, "NORMAL", target.normals, &part->geometry, 3);
        emit_attribute(glb, "TANGENT", target.tangents, &part->geometry, 3);
        put_text(meshes, "}");
    }
    put_text(meshes, "]");
}

static void emit_primitive(glb_writer *glb, const mesh_part *part, uint32_t target_count,
                           chiral_id material)
{
    static const uint32_t modes[] = {
        [CHIRAL_POINTS] = 0, [CHIRAL_LINES] = 1, [CHIRAL_TRIANGLES] = 4};
    output *meshes = &glb->lists[GLB_MESHES];
    const chiral_mesh *mesh = &part->geometry;
    emit_raw(meshes, NULL, "{\"attributes\": {");
    emit_attribute(glb, "POSITION", mesh->positions, mesh, 3);
    if (mesh->normals)
        emit_normals(glb, part);
    emit_attribute(glb, "TANGENT", mesh->normals ? mesh->tangents : NULL, mesh, 4);
    /* The sets must be numbered without a gap. */
    emit_attribute(glb, "TEXCOORD_0", mesh->uvs[0] ? mesh->uvs[0] : mesh->uvs[1], mesh, 2);
    emit_attribute(glb, "TEXCOORD_1", mesh->uvs[1], mesh, 2);
    emit_attribute(glb, "COLOR_0", mesh->colors, mesh, 4);
    emit_influences(glb, part);
    put_text(meshes, "}");
    if (mesh->indices)
        emit_integer(meshes, "indices",
                     glb_add_accessor(glb, (glb_array){mesh->indices, mesh->index_count, 1, 1,
                                                       OF_INTEGERS, FOR_INDICES}));
    emit_integer(meshes, "mode", modes[mesh->topology]);
    emit_integer(meshes, "material", material);
    if (target_count > 0)
        emit_targets(glb, part, target_count);
    put_text(meshes, "}");
}

/* A glTF node cannot replace its mesh's materials, so each replacement makes another mesh. */
bool glb_add_mesh(glb_writer *glb, const scene_node *node, chiral_id *index)
{
    const chiral_id key[] = {node->mesh, node->material};
    if (glb_find(glb, GLB_MESHES, key, sizeof key, index))
        return true;
    const chiral_scene *scene = glb->out->scene;
    const scene_mesh *mesh = &scene->meshes.items[node->mesh];
    output *meshes = &glb->lists[GLB_MESHES];
    glb_begin(glb, GLB_MESHES);
    emit_text(meshes, "name", mesh->name);
    emit_raw(meshes, "primitives", "[");
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const mesh_part *part = &scene->parts.items[mesh->first_part + i];
        chiral_id material;
        if (!glb_add_material(glb, writer_look_of(glb->out, node->material, part), &material))
            return false;
        if (part_element_count(part) > 0)
            emit_primitive(glb, part, mesh->target_count, material);
    }
    put_text(meshes, "]}");
    return true;
}
