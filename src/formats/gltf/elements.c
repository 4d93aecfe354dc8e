/* A primitive's points, lines or triangles: strips, fans and loops become plain lists, and elements
 * that cannot be drawn are dropped without changing the others' numbers. */
#include "formats/gltf/gltf.h"

typedef enum primitive_mode {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} primitive_mode;

/* The vertices that a primitive lists, and how they make elements. */
typedef struct vertex_list {
    primitive_mode mode;
    const uint32_t *indices; /* Null takes the vertices in order. */
    uint32_t length;
} vertex_list;

typedef struct dropped_elements {
    uint32_t count, first_number, first_vertex;
} dropped_elements;

static const char *const NOUNS[] = {
    [CHIRAL_POINTS] = "point", [CHIRAL_LINES] = "line", [CHIRAL_TRIANGLES] = "triangle"};

static chiral_topology topology_of(primitive_mode mode)
{
    return mode == MODE_POINTS     ? CHIRAL_POINTS
           : mode < MODE_TRIANGLES ? CHIRAL_LINES
                                   : CHIRAL_TRIANGLES;
}

static bool is_plain(primitive_mode mode)
{
    return mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES;
}

static uint32_t count_elements(const vertex_list *list)
{
    const uint32_t corners = topology_of(list->mode);
    if (is_plain(list->mode) || list->length < corners)
        return list->length / corners;
    return list->mode == MODE_LINE_LOOP ? list->length : list->length - corners + 1;
}

/* Where in the list one corner of an element is. */
static uint32_t place_of(const vertex_list *list, uint32_t element, uint32_t corner)
{
    switch (list->mode) {
    case MODE_LINE_LOOP:
    case MODE_LINE_STRIP:
        return (element + corner) % list->length;
    case MODE_TRIANGLE_STRIP:
        /* Every other triangle swaps its last two corners, so that all face one way. */
        return element + (element % 2 == 1 && corner > 0 ? 3 - corner : corner);
    case MODE_TRIANGLE_FAN:
        return corner == 2 ? 0 : element + 1 + corner;
    default:
        return element * topology_of(list->mode) + corner;
    }
}

static bool is_usable(const chiral_mesh *mesh, uint32_t vertex)
{
    return vertex < mesh->vertex_count &&
           vec3_is_finite(vec3_from_floats(mesh->positions + 3 * (size_t)vertex));
}

/* Writes an element's vertices up to the first that is unusable, and returns how many are not. */
static uint32_t write_element(const vertex_list *list, const chiral_mesh *mesh, uint32_t element,
                              uint32_t *vertices)
{
    uint32_t corner = 0;
    for (; corner < mesh->topology; corner++) {
        const uint32_t place = place_of(list, element, corner);
        vertices[corner] = list->indices ? list->indices[place] : place;
        if (!is_usable(mesh, vertices[corner]))
            break;
    }
    return corner;
}

static bool warn_of_drops(json_cursor primitive, const chiral_mesh *mesh, dropped_elements dropped)
{
    const char *noun = NOUNS[mesh->topology];
    return json_warn(primitive, "vertex %u %s, in %s %u; %u %s%s dropped", dropped.first_vertex,
                     dropped.first_vertex < mesh->vertex_count ? "is not finite" : "does not exist",
                     noun, dropped.first_number, dropped.count, noun,
                     dropped.count == 1 ? " is" : "s are");
}

static bool rebuild_list(gltf_file *file, json_cursor primitive, const vertex_list *list,
                         const gltf_numbering *numbering, mesh_part *part)
{
    chiral_mesh *mesh = &part->geometry;
    const uint32_t count = count_elements(list);
    uint32_t *indices = gltf_allocate(file, primitive, count, mesh->topology * sizeof *indices);
    uint32_t *numbers = indices ? gltf_allocate(file, primitive, count, sizeof *numbers) : nullptr;
    if (!numbers)
        return false;

    dropped_elements dropped = {};
    uint32_t kept = 0;
    for (uint32_t element = 0; element < count; element++) {
        uint32_t *vertices = indices + (size_t)kept * mesh->topology;
        const uint32_t usable = write_element(list, mesh, element, vertices);
        if (usable == mesh->topology)
            numbers[kept++] = numbering->listed + element;
        else if (dropped.count++ == 0)
            dropped = (dropped_elements){1, element, vertices[usable]};
    }
    mesh->indices = indices;
    mesh->index_count = kept * mesh->topology;
    if (dropped.count > 0 || numbering->kept != numbering->listed)
        part->numbers = numbers;
    return dropped.count == 0 || warn_of_drops(primitive, mesh, dropped);
}

bool gltf_read_elements(gltf_file *file, json_cursor primitive, bool ignore_mode,
                        const gltf_accessor *positions, gltf_numbering *numbering, mesh_part *part)
{
    uint32_t mode = MODE_TRIANGLES;
    gltf_accessor *indices;
    if ((!ignore_mode &&
         !json_get_uint32(json_member(primitive, "mode"), 0, MODE_TRIANGLE_FAN, &mode)) ||
        !gltf_read_integers(file, json_member(primitive, "indices"), GLTF_SCALAR, &indices))
        return false;
    const vertex_list list = {(primitive_mode)mode, indices ? indices->integers : nullptr,
                              indices ? indices->count : positions->count};
    const chiral_topology topology = topology_of(list.mode);
    const uint32_t count = count_elements(&list);
    if (!reader_check_room(file->source, 0, (uint64_t)numbering->listed + count))
        return false;
    if (count > UINT32_MAX / CHIRAL_TRIANGLES - numbering->listed)
        return json_fail(primitive, "one mesh cannot have more than 2^32 corners");
    if (list.length % topology != 0 && (is_plain(list.mode) || count == 0) &&
        !json_warn(primitive, "its last %s is incomplete, and is dropped", NOUNS[topology]))
        return false;

    part->geometry = (chiral_mesh){.topology = topology,
                                   .vertex_count = positions->count,
                                   .positions = positions->floats,
                                   .index_count = indices ? count * topology : 0,
                                   .indices = list.indices};
    const bool is_ready = is_plain(list.mode) && positions->is_finite &&
                          (!indices || indices->largest < positions->count) &&
                          numbering->kept == numbering->listed;
    if (!is_ready && !rebuild_list(file, primitive, &list, numbering, part))
        return false;
    numbering->listed += count;
    numbering->kept += part_element_count(part);
    return true;
}
