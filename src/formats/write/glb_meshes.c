/* Writing GLB's meshes. Each part is a primitive, and parts that share arrays share accessors. */
#include "formats/write/glb.h"
#include "scene/tangents.h"

/* `values` is null for zeros. */
static chiral_id emit_attribute(glb_writer *glb, const char *key, const float *values,
                                const chiral_mesh *mesh, size_t width, glb_component component)
{
    const chiral_id accessor = glb_add_accessor(
        glb, (glb_array){values, mesh->vertex_count, width, width, component, FOR_VERTICES});
    emit_integer(&glb->lists[GLB_MESHES], key, accessor);
    return accessor;
}

/* Returns the numbers in the file if they had to be mended, until more is written; else null. */
static float *emit_directions(glb_writer *glb, const char *key, const float *values,
                              const chiral_mesh *mesh, size_t width)
{
    const chiral_id index = emit_attribute(glb, key, values, mesh, width, OF_DIRECTIONS);
    if (glb->is_out_of_memory || !glb->accessors.items[index].is_mended)
        return nullptr;
    return (void *)(glb->binary->bytes.items + glb->accessors.items[index].start);
}

static void emit_frames(glb_writer *glb, const mesh_part *part, const chiral_mesh *mesh,
                        const chiral_material *material)
{
    const bool is_lit = material->shading != CHIRAL_SHADING_UNLIT;
    float *normals = emit_directions(glb, "NORMAL", mesh->normals, mesh, 3);
    if (normals && is_lit) {
        glb_fill_normals(glb->out, part, normals);
        glb_check_lengths(glb->out, part, mesh->normals, 3);
    }
    if (mesh->tangents && emit_directions(glb, "TANGENT", mesh->tangents, mesh, 4) && is_lit &&
        material_tangent_uv_set(material) >= 0)
        glb_check_lengths(glb->out, part, mesh->tangents, 4);
}

/* The sets have no gap, and include all that the material reads. One that is missing is zeros. */
static void emit_uvs(glb_writer *glb, const chiral_mesh *mesh, const chiral_material *material)
{
    uint32_t count = mesh->uvs[1] ? 2 : mesh->uvs[0] != nullptr;
    for (const chiral_map *map = material->maps; map < material->maps + CHIRAL_MAP_COUNT; map++)
        if (map->image != CHIRAL_NONE && map->uv_set >= count)
            count = map->uv_set + 1;
    for (uint32_t set = 0; set < count; set++)
        emit_attribute(glb, set ? "TEXCOORD_1" : "TEXCOORD_0", mesh->uvs[set], mesh, 2, OF_FLOATS);
}

/* Every primitive must have every target, and no target may be empty, so all have positions. */
static void emit_targets(glb_writer *glb, const mesh_part *part, const chiral_mesh *mesh,
                         uint32_t count)
{
    output *meshes = &glb->lists[GLB_MESHES];
    emit_raw(meshes, "targets", "[");
    for (uint32_t i = 0; i < count; i++) {
        const morph_target target = part->targets ? part->targets[i] : (morph_target){};
        emit_raw(meshes, nullptr, "{");
        emit_attribute(glb, "POSITION", target.positions, mesh, 3, OF_POSITIONS);
        if (target.normals && mesh->normals)
            emit_attribute(glb, "NORMAL", target.normals, mesh, 3, OF_FLOATS);
        if (target.tangents && mesh->tangents)
            emit_attribute(glb, "TANGENT", target.tangents, mesh, 3, OF_FLOATS);
        put_text(meshes, "}");
    }
    put_text(meshes, "]");
}

/* Normals that are all zero are drawn as none are, and tangents need normals. */
static chiral_mesh written_geometry(const mesh_part *part)
{
    chiral_mesh mesh = part->geometry;
    const size_t corners = (size_t)part_element_count(part) * mesh.topology;
    size_t zeros = 0;
    while (mesh.normals && zeros < corners &&
           floats_are_zero(mesh.normals + 3 * (size_t)part_vertex(part, zeros)))
        zeros++;
    mesh.normals = zeros < corners ? mesh.normals : nullptr;
    mesh.tangents = mesh.normals ? mesh.tangents : nullptr;
    return mesh;
}

static bool emit_primitive(glb_writer *glb, const scene_node *node, const mesh_part *part)
{
    static const uint32_t modes[] = {
        [CHIRAL_POINTS] = 0, [CHIRAL_LINES] = 1, [CHIRAL_TRIANGLES] = 4};
    const chiral_scene *scene = glb->out->scene;
    const uint32_t target_count = scene->meshes.items[node->mesh].target_count;
    const size_t look = writer_look_of(glb->out, node->material, part);
    const chiral_mesh mesh = written_geometry(part);
    output *meshes = &glb->lists[GLB_MESHES];
    chiral_id material;
    if (!glb_add_material(glb, look, &mesh, &material))
        return false;

    emit_raw(meshes, nullptr, "{\"attributes\": {");
    emit_attribute(glb, "POSITION", mesh.positions, &mesh, 3, OF_POSITIONS);
    if (mesh.normals)
        emit_frames(glb, part, &mesh, writer_look(glb->out, look));
    emit_uvs(glb, &mesh, writer_look(glb->out, look));
    if (mesh.colors)
        emit_attribute(glb, "COLOR_0", mesh.colors, &mesh, 4, OF_COLORS);
    if (node->skin != CHIRAL_NONE)
        glb_emit_influences(glb, part, &scene->skins.items[node->skin]);
    put_text(meshes, "}");
    if (mesh.indices)
        emit_integer(meshes, "indices",
                     glb_add_accessor(glb, (glb_array){mesh.indices, mesh.index_count, 1, 1,
                                                       OF_INTEGERS, FOR_INDICES}));
    emit_integer(meshes, "mode", modes[mesh.topology]);
    emit_integer(meshes, "material", material);
    if (target_count > 0)
        emit_targets(glb, part, &mesh, target_count);
    put_text(meshes, "}");
    return true;
}

/* A glTF node cannot replace its mesh's materials, so each replacement makes another mesh. So does
 * each size of skin, which decides the influences. */
bool glb_add_mesh(glb_writer *glb, const scene_node *node, chiral_id *index)
{
    const chiral_scene *scene = glb->out->scene;
    const int64_t key[] = {node->mesh, node->material,
                           node->skin == CHIRAL_NONE ? 0
                                                     : scene->skins.items[node->skin].joint_count};
    if (glb_find(glb, GLB_MESHES, key, sizeof key, index))
        return true;
    const scene_mesh *mesh = &scene->meshes.items[node->mesh];
    output *meshes = &glb->lists[GLB_MESHES];
    glb_begin(glb, GLB_MESHES);
    emit_text(meshes, "name", mesh->name);
    emit_raw(meshes, "primitives", "[");
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const mesh_part *part = &scene->parts.items[mesh->first_part + i];
        if (part_element_count(part) > 0 && !emit_primitive(glb, node, part))
            return false;
    }
    put_text(meshes, "]}");
    return true;
}
