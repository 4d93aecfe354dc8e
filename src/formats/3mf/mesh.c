/* Turning an object's triangles into a mesh of the scene. */
#include "formats/3mf/threemf.h"

#include <stdlib.h>

typedef struct mesh_source {
    const threemf_object *object;
    const threemf_triangle *triangles;
    uint32_t count;
    chiral_id plain; /* The material of triangles without a property. */
    bool has_colors, has_uvs;
    size_t paint_digits;
} mesh_source;

bool threemf_extend_runs(raw_mesh *mesh, chiral_id material)
{
    mesh->counts.of[CHIRAL_TRIANGLES]++;
    if (mesh->runs.count > 0 && LAST(mesh->runs).material == material)
        mesh->runs.count--;
    return ARRAY_PUSH(mesh->runs, (element_run){mesh->counts, 0, material});
}

/* A volume's vertices are a stretch of its object's. */
static index_range find_vertices(const mesh_source *from)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < 3 * (size_t)from->count; i++) {
        const uint32_t vertex = from->triangles[i / 3].vertices[i % 3];
        low = vertex < low ? vertex : low;
        high = vertex > high ? vertex : high;
    }
    return (index_range){low, high - low + 1};
}

static bool copy_positions(const vec3 *positions, uint32_t count, raw_mesh *mesh)
{
    float *narrowed = memory_allocate(count, 3 * sizeof *narrowed);
    mesh->vertices = (vertex_arrays){.values[VERTEX_POSITION] = narrowed, .count = count};
    chiral_bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < count; i++)
        if (vec3_is_finite(positions[i]))
            bounds_include(&bounds, positions[i]);
    mesh->origin = bounds_is_empty(&bounds) ? (vec3){} : mesh_choose_origin(&bounds);
    for (size_t i = 0; narrowed && i < count; i++) {
        const vec3 local = vec3_sub(positions[i], mesh->origin);
        memcpy(narrowed + 3 * i, (float[]){(float)local.x, (float)local.y, (float)local.z},
               sizeof(float[3]));
    }
    return narrowed != nullptr;
}

static bool copy_triangles(const threemf_file *file, mesh_source *from, uint32_t first_vertex,
                           raw_mesh *mesh)
{
    uint32_t *corners = memory_allocate(from->count, 3 * sizeof *corners);
    mesh->corners[CHIRAL_TRIANGLES] = corners;
    for (size_t i = 0; corners && i < from->count; i++) {
        const threemf_triangle *triangle = &from->triangles[i];
        for (size_t k = 0; k < 3; k++)
            corners[3 * i + k] = triangle->vertices[k] - first_vertex;
        chiral_id material = from->plain;
        if (triangle->properties[0] != NO_INDEX) {
            const threemf_property *property = &file->properties.items[triangle->properties[0]];
            material = property->material;
            from->has_colors |= !property->is_base;
            from->has_uvs |= property->texture != NO_INDEX;
        }
        if (triangle->paint && file->filaments.count > 0)
            from->paint_digits += strlen(triangle->paint);
        if (!threemf_extend_runs(mesh, material))
            return false;
    }
    return corners != nullptr;
}

static bool attach(const threemf_file *file, const mesh_source *from, vertex_attribute attribute,
                   raw_mesh *mesh)
{
    const size_t width = attribute_width(attribute), count = 3 * (size_t)from->count;
    float *values = memory_allocate(count, width * sizeof *values);
    if (!values)
        return reader_fail_memory(file->source);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = from->triangles[i / 3].properties[i % 3];
        const threemf_property *property =
            index == NO_INDEX ? nullptr : &file->properties.items[index];
        float value[4] = {1, 1, 1, 1};
        if (property && attribute == VERTEX_UV)
            memcpy(value, property->uv, sizeof property->uv);
        else if (property && !property->is_base)
            memcpy(value, property->color, sizeof(float[3]));
        memcpy(values + i * width, value, width * sizeof *value);
    }
    const bool done =
        raw_mesh_attach(file->source, mesh, CHIRAL_TRIANGLES, attribute, values, nullptr);
    free(values);
    return done;
}

/* A mesh that is all plain needs no material, and looks as an STL file does. */
static bool name_plain_material(threemf_file *file, raw_mesh *mesh)
{
    const chiral_material plain = material_fallback(false);
    for (size_t i = 0; mesh->runs.count > 1 && i < mesh->runs.count; i++) {
        if (mesh->runs.items[i].material != CHIRAL_NONE)
            continue;
        if (file->plain_material == CHIRAL_NONE &&
            !threemf_add_material(file, &plain, &file->plain_material))
            return false;
        mesh->runs.items[i].material = file->plain_material;
    }
    return true;
}

static bool add_mesh(threemf_file *file, mesh_source *from, raw_mesh *mesh, chiral_id *id)
{
    const reader *source = file->source;
    const index_range used = find_vertices(from);
    chiral_error why;
    if (!reader_charge(source, (uint64_t)used.count + from->count, sizeof(float[3]), &why))
        return reader_fail(source, "object %u: %s", from->object->id, why.message);
    if (!copy_positions(file->vertices.items + from->object->vertices.first + used.first,
                        used.count, mesh) ||
        !copy_triangles(file, from, used.first, mesh))
        return reader_fail_memory(source);
    /* A digit of paint may add a triangle, a run and a vertex. */
    if (!reader_charge(source, from->paint_digits, 64, &why))
        return reader_fail(source, "object %u: %s", from->object->id, why.message);
    if (!raw_mesh_has_extent(mesh))
        return reader_warn(source, "object %u: no triangle has any area, so it is left out",
                           from->object->id);
    return name_plain_material(file, mesh) &&
           (!from->has_colors || attach(file, from, VERTEX_COLOR, mesh)) &&
           (!from->has_uvs || attach(file, from, VERTEX_UV, mesh)) &&
           raw_mesh_repair(source, mesh) &&
           (from->paint_digits == 0 || threemf_apply_paint(file, from->triangles, mesh)) &&
           raw_mesh_add_unplaced(source, mesh, from->object->name, id);
}

bool threemf_get_mesh(threemf_file *file, uint32_t object, index_range triangles, uint32_t filament,
                      chiral_id *mesh)
{
    /* As in the slicers, the first filament stands in for one that is not there. */
    const chiral_id plain =
        threemf_filament(file, filament, threemf_filament(file, 1, CHIRAL_NONE));
    const threemf_key key = {KEY_MESH, {object, triangles.first, triangles.count, plain}};
    *mesh = CHIRAL_NONE;
    if (triangles.count == 0 || threemf_find(file, key, mesh))
        return true;
    const threemf_object *owner = &file->objects.items[object];
    mesh_source from = {.object = owner,
                        .triangles =
                            file->triangles.items + owner->triangles.first + triangles.first,
                        .count = triangles.count,
                        .plain = plain};
    raw_mesh raw = {};
    const bool done = add_mesh(file, &from, &raw, mesh);
    raw_mesh_release(&raw);
    return done && threemf_note(file, key, *mesh);
}
