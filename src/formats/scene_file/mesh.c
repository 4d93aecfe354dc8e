/* A mesh that is written out in the file. Its triangles, lines and points share the vertices. */
#include "formats/scene_file/scene_file.h"

#include "scene/tangents.h"

/* Reads one vertex's entry of an array. */
typedef bool entry_reader(json_cursor at, float *values);

static bool open_list(const scene_file *file, json_cursor at, json_list *list)
{
    *list = json_list_at(&file->tables, at);
    return json_get_array(at, &(size_t){});
}

/* One that has unit length, as far as floats can, keeps its numbers. */
static bool read_normal(json_cursor at, float *values)
{
    vec3 stated = {}, normal = {};
    if (!json_get_vec3(at, &stated) || !read_direction(at, &normal))
        return false;
    vec3_to_floats(fabs(vec3_length(stated) - 1) < 1e-6 ? stated : normal, values);
    return true;
}

static bool read_tangent(json_cursor at, float *values)
{
    return json_get_floats(at, JSON_ANY, 4, values);
}

static bool read_uv(json_cursor at, float *values)
{
    return json_get_floats(at, JSON_ANY, 2, values);
}

static bool read_vertex_color(json_cursor at, float *values)
{
    if (json_array_size(at.value) == 4)
        return json_get_floats(at, JSON_FRACTION, 4, values);
    chiral_color color = {};
    if (!read_color(at, JSON_FRACTION, &color))
        return false;
    vec3_to_floats((vec3){color.r, color.g, color.b}, values);
    values[3] = 1;
    return true;
}

static bool read_attribute(const scene_file *file, json_cursor at, size_t vertex_count,
                           size_t width, entry_reader *read, const float **attribute)
{
    const reader *source = at.document->source;
    json_list list;
    if (!at.value)
        return true;
    if (!open_list(file, at, &list))
        return false;
    const size_t count = list.count;
    if (count != vertex_count)
        return json_fail(at, "has %zu entries, but there are %zu positions", count, vertex_count);
    float *values = arena_allocate(&source->scene->memory, count, width * sizeof *values);
    if (!values)
        return reader_fail_memory(source);
    for (size_t i = 0; i < count; i++)
        if (!read(json_list_next(&list), values + width * i))
            return false;
    *attribute = values;
    return true;
}

static bool read_position(json_cursor at, vec3 *position)
{
    if (!json_get_vec3(at, position))
        return false;
    return vec3_length(*position) <= FLT_MAX || json_fail(at, "is too large for single precision");
}

/* The positions are read twice: to find the origin, and to narrow what is left of them. */
static bool read_positions(const scene_file *file, json_cursor at, chiral_mesh *geometry,
                           vec3 *origin)
{
    const reader *source = at.document->source;
    json_list list;
    if (!json_require(at) || !open_list(file, at, &list))
        return false;
    json_list again = list;
    const size_t count = list.count;
    if (count == 0 || count > INT32_MAX)
        return json_fail_mismatch(at, "a list of points such as [[0, 0, 0], [1, 0, 0]]");
    chiral_bounds bounds = bounds_empty();
    vec3 position = {};
    for (size_t i = 0; i < count; i++) {
        if (!read_position(json_list_next(&list), &position))
            return false;
        bounds_include(&bounds, position);
    }
    *origin = mesh_choose_origin(&bounds);

    float *values = arena_allocate(&source->scene->memory, count, 3 * sizeof *values);
    if (!values)
        return reader_fail_memory(source);
    for (size_t i = 0; i < count && read_position(json_list_next(&again), &position); i++)
        vec3_to_floats(vec3_sub(position, *origin), values + 3 * i);
    geometry->positions = values;
    geometry->vertex_count = (uint32_t)count;
    return true;
}

static bool read_vertices(const scene_file *file, json_cursor at, chiral_mesh *geometry,
                          vec3 *origin)
{
    if (!read_positions(file, json_member(at, "positions"), geometry, origin))
        return false;
    const size_t count = geometry->vertex_count;
    return read_attribute(file, json_member(at, "normals"), count, 3, read_normal,
                          &geometry->normals) &&
           read_attribute(file, json_member(at, "tangents"), count, 4, read_tangent,
                          &geometry->tangents) &&
           read_attribute(file, json_member(at, "uvs"), count, 2, read_uv, &geometry->uvs[0]) &&
           read_attribute(file, json_member(at, "second_uvs"), count, 2, read_uv,
                          &geometry->uvs[1]) &&
           read_attribute(file, json_member(at, "colors"), count, 4, read_vertex_color,
                          &geometry->colors);
}

static bool read_element(json_cursor at, const chiral_mesh *geometry, uint32_t *indices)
{
    const size_t corners = geometry->topology;
    if (corners > 1 && json_array_size(at.value) != corners)
        return json_fail_mismatch(at,
                                  corners == 3 ? "an array of 3 indices" : "an array of 2 indices");
    for (size_t corner = 0; corner < corners; corner++) {
        chiral_id index = 0;
        if (!json_get_index(corners > 1 ? json_item(at, corner) : at, geometry->vertex_count,
                            "positions", &index))
            return false;
        indices[corner] = (uint32_t)index;
    }
    return true;
}

/* `"points": true` takes every vertex. `count` gets the number of elements. */
static bool read_elements(const scene_file *file, json_cursor at, chiral_mesh *geometry,
                          size_t *count)
{
    const reader *source = at.document->source;
    if (geometry->topology == CHIRAL_POINTS && json_is_boolean(at.value)) {
        *count = json_is_true(at.value) ? geometry->vertex_count : 0;
        return true;
    }
    json_list list;
    if (!open_list(file, at, &list))
        return false;
    *count = list.count;
    if (*count == 0)
        return true;
    if (*count > UINT32_MAX / geometry->topology)
        return json_fail(at, "has more corners than one mesh can hold");
    uint32_t *indices =
        arena_allocate(&source->scene->memory, *count, geometry->topology * sizeof *indices);
    if (!indices)
        return reader_fail_memory(source);
    for (size_t i = 0; i < *count; i++)
        if (!read_element(json_list_next(&list), geometry, indices + i * geometry->topology))
            return false;
    geometry->indices = indices;
    geometry->index_count = (uint32_t)(*count * geometry->topology);
    return true;
}

static bool has_translucent_vertex(const chiral_mesh *geometry)
{
    for (size_t i = 0; geometry->colors && i < geometry->vertex_count; i++)
        if (geometry->colors[4 * i + 3] < 1)
            return true;
    return false;
}

static bool add_parts(scene_file *file, json_cursor at, const chiral_mesh *vertices, vec3 origin,
                      chiral_id *mesh)
{
    static const char *const keys[] = {
        [CHIRAL_POINTS] = "points", [CHIRAL_LINES] = "lines", [CHIRAL_TRIANGLES] = "triangles"};
    chiral_scene *scene = file->source->scene;
    mesh_part parts[CHIRAL_TRIANGLES];
    size_t part_count = 0, total = 0;
    for (int topology = CHIRAL_TRIANGLES; topology >= CHIRAL_POINTS; topology--) {
        mesh_part *part = &parts[part_count];
        *part = (mesh_part){.geometry = *vertices};
        part->geometry.topology = (chiral_topology)topology;
        size_t count;
        if (!read_elements(file, json_member(at, keys[topology]), &part->geometry, &count))
            return false;
        part_count += count > 0;
        total += count;
    }
    if (total == 0)
        return json_fail(at, "has nothing to draw; give it \"triangles\", \"lines\" or \"points\"");
    if (!check_room(at, 0, total))
        return false;
    if (!part_complete_tangents(&parts[0], 0, &scene->materials.items[vertices->material].values,
                                &scene->memory, file->source->pool, nullptr))
        return reader_fail_memory(file->source);
    *mesh = scene_add_parts(file->source->pool, scene, (scene_mesh){.origin = origin}, parts,
                            part_count, nullptr);
    return *mesh != CHIRAL_NONE || reader_fail_memory(file->source);
}

bool read_mesh(scene_file *file, json_cursor at, chiral_id material, chiral_id *mesh)
{
    if (!at.value)
        return true;
    if (json_is_string(at.value))
        return json_fail(at, "must be an object with \"positions\"; name a file with \"model\", or "
                             "a built-in shape with \"shape\"");
    chiral_mesh vertices = chiral_mesh_default();
    vec3 origin;
    if (!json_check_keys(at, WORDS("positions", "normals", "tangents", "uvs", "second_uvs",
                                   "colors", "triangles", "lines", "points")) ||
        !check_needs(at, "tangents", WORDS("normals"), "\"normals\"") ||
        !read_vertices(file, at, &vertices, &origin))
        return false;
    const surface_traits traits = {.translucent = has_translucent_vertex(&vertices),
                                   .lacks_uvs = {!vertices.uvs[0], !vertices.uvs[1]}};
    return choose_default_material(file, vertices.colors != nullptr, &material) &&
           resolve_material(file, at, material, traits, &vertices.material) &&
           add_parts(file, at, &vertices, origin, mesh);
}

bool read_part_mesh(scene_file *file, json_cursor at, chiral_id material, chiral_id *mesh)
{
    if (!at.value)
        return true;
    const uintptr_t key[] = {(uintptr_t)at.value, (uintptr_t)material};
    if (name_table_find(&file->part_meshes, (const char *)key, sizeof key, mesh))
        return check_room(at, 0, file->source->scene->meshes.items[*mesh].element_count);
    size_t entries = 0;
    for (json_cursor member = {}; json_next_member(at, &member);)
        entries += json_list_at(&file->tables, member).count;
    return parts_charge(&file->parts, at, (double)entries * BYTES_PER_VALUE) &&
           read_mesh(file, at, material, mesh) &&
           (name_table_set(&file->part_meshes, (const char *)key, sizeof key, *mesh) ||
            reader_fail_memory(file->source));
}
