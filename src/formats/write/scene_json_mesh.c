/* The arrays of a scene file's mesh. */
#include "formats/write/scene_json.h"

enum { ENTRIES_PER_LINE = 3 };

typedef struct mesh_array {
    const char *key;
    const float *values; /* These four are an attribute's. */
    float low, high;
    size_t width, depth;
    const baked_part *baked;
} mesh_array;

static void start_entry(output *file, const mesh_array *array, size_t index)
{
    if (index > 0 && index % ENTRIES_PER_LINE == 0)
        emit_line(file, array->depth + 1);
    emit_raw(file, nullptr, "[");
}

static void emit_position(output *file, const void *context, size_t vertex)
{
    const mesh_array *array = context;
    const baked_part *baked = array->baked;
    const double origin[3] = {baked->origin.x, baked->origin.y, baked->origin.z};
    start_entry(file, array, vertex);
    for (size_t i = 0; i < 3; i++) {
        emit_raw(file, nullptr, "");
        put_offset(file, origin[i], baked->mesh.positions[3 * vertex + i]);
    }
    put_text(file, "]");
}

static void emit_attribute(output *file, const void *context, size_t vertex)
{
    const mesh_array *array = context;
    start_entry(file, array, vertex);
    for (size_t i = 0; i < array->width; i++)
        emit_float(
            file, nullptr,
            (float)math_clamp(array->values[array->width * vertex + i], array->low, array->high));
    put_text(file, "]");
}

static void emit_element(output *file, const void *context, size_t element)
{
    const mesh_array *array = context;
    const chiral_mesh *mesh = &array->baked->mesh;
    start_entry(file, array, element);
    for (size_t i = 0; i < mesh->topology; i++)
        emit_integer(file, nullptr, mesh->indices[element * mesh->topology + i]);
    put_text(file, "]");
}

static void emit_array(const writer *out, output *file, const mesh_array *array, size_t count,
                       item_writer *emit_entry)
{
    emit_line(file, array->depth);
    emit_raw(file, array->key, "[");
    put_items(file, out->pool, count, emit_entry, array);
    put_text(file, "]");
}

void scene_json_emit_arrays(const writer *out, output *file, const baked_part *baked, size_t depth)
{
    const chiral_mesh *mesh = &baked->mesh;
    const mesh_array positions = {"positions", .depth = depth, .baked = baked};
    emit_array(out, file, &positions, mesh->vertex_count, emit_position);

    const mesh_array attributes[] = {
        {"normals", mesh->normals, -2, 2, 3, depth, baked},
        {"tangents", mesh->normals ? mesh->tangents : nullptr, -INFINITY, INFINITY, 4, depth,
         baked},
        {"uvs", mesh->uvs[0], -INFINITY, INFINITY, 2, depth, baked},
        {"second_uvs", mesh->uvs[1], -INFINITY, INFINITY, 2, depth, baked},
        {"colors", mesh->colors, 0, 1, 4, depth, baked},
    };
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (attributes[i].values)
            emit_array(out, file, &attributes[i], mesh->vertex_count, emit_attribute);

    if (mesh->topology == CHIRAL_POINTS) {
        emit_line(file, depth);
        emit_raw(file, "points", "true");
        return;
    }
    const mesh_array elements = {mesh->topology == CHIRAL_LINES ? "lines" : "triangles",
                                 .depth = depth, .baked = baked};
    emit_array(out, file, &elements, mesh->index_count / mesh->topology, emit_element);
}
