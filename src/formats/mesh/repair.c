/* Making a raw mesh fit to draw. */
#include "formats/mesh/raw_mesh.h"
#include "scene/normals.h"
#include "scene/polygon.h"

#include <stdlib.h>
#include <string.h>

enum { POLYGON_BLOCK = 1 << 11, CHECK_BLOCK = 1 << 16 };

static bool make_point_cloud(raw_mesh *mesh)
{
    uint32_t *points = mesh->corners[CHIRAL_POINTS] =
        memory_allocate(mesh->vertices.count, sizeof *points);
    for (uint32_t i = 0; points && i < mesh->vertices.count; i++)
        points[i] = i;
    mesh->counts.of[CHIRAL_POINTS] = mesh->vertices.count;
    return points != nullptr;
}

typedef struct word_search {
    const void *words;
    uint32_t bits;
    atomic_bool found;
} word_search;

static void search_words(void *context, size_t begin, size_t end)
{
    word_search *search = context;
    typedef uint32_t lanes __attribute__((vector_size(16), aligned(4), may_alias));
    const uint32_t *words = search->words, bits = search->bits;
    lanes found = {};
    size_t i = begin;
    for (; i + 4 <= end; i += 4)
        found |= (lanes)((*(const lanes *)(words + i) & bits) == bits);
    for (uint32_t word; i < end; i++) {
        memcpy(&word, words + i, sizeof word);
        found[0] |= (word & bits) == bits;
    }
    if (found[0] | found[1] | found[2] | found[3])
        search->found = true;
}

static bool any_has_bits(thread_pool *pool, const void *words, size_t count, uint32_t bits)
{
    word_search search = {.words = words, .bits = bits};
    pool_run_ranges(pool, count, CHECK_BLOCK, search_words, &search);
    return search.found;
}

static bool is_all_finite(const reader *source, const vertex_arrays *vertices,
                          vertex_attribute attribute)
{
    const uint32_t exponent_bits = 0x7f800000;
    return !vertices->values[attribute] ||
           !any_has_bits(source->pool, vertices->values[attribute],
                         vertices->count * attribute_width(attribute), exponent_bits);
}

/* Flags the elements and collapses them onto vertex 0, where later steps pass over them. Returns
 * how many had a vertex that is not finite, and the first of those. */
static size_t drop_elements(raw_mesh *mesh, chiral_topology topology, size_t *first)
{
    size_t count = 0;
    for (size_t i = 0; i < mesh->counts.of[topology]; i++) {
        uint32_t *corners = mesh->corners[topology] + i * topology;
        bool is_marked = false, is_finite = true;
        for (size_t k = 0; k < topology; k++) {
            is_marked |= corners[k] == NO_INDEX;
            is_finite &= is_marked || vec3_is_finite(vertex_position(&mesh->vertices, corners[k]));
        }
        if (!is_finite && count++ == 0)
            *first = i;
        mesh->dropped[topology][i] = is_marked || !is_finite;
        if (mesh->dropped[topology][i])
            memset(corners, 0, topology * sizeof *corners);
    }
    return count;
}

static void zero_what_is_not_finite(const vertex_arrays *vertices, vertex_attribute attribute)
{
    float *values = vertices->values[attribute];
    for (size_t i = 0; i < vertices->count * attribute_width(attribute); i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
}

static bool drop_unusable(const reader *source, raw_mesh *mesh)
{
    static const char *const names[TOPOLOGY_SLOTS] = {nullptr, "point", "line", "triangle"};
    const bool is_finite = is_all_finite(source, &mesh->vertices, VERTEX_POSITION);
    for (chiral_topology topology = CHIRAL_POINTS; topology <= CHIRAL_TRIANGLES; topology++) {
        const size_t count = mesh->counts.of[topology];
        if (is_finite &&
            !any_has_bits(source->pool, mesh->corners[topology], count * topology, NO_INDEX))
            continue;
        mesh->dropped[topology] = memory_allocate(count, 1);
        if (!mesh->dropped[topology])
            return reader_fail_memory(source);
        size_t first = 0;
        const size_t dropped = drop_elements(mesh, topology, &first);
        if (dropped > 0 &&
            !reader_warn(source, "%s %zu: a vertex is not finite; dropped %zu %s%s in all",
                         names[topology], first, dropped, names[topology], dropped > 1 ? "s" : ""))
            return false;
    }
    if (!is_finite)
        zero_what_is_not_finite(&mesh->vertices, VERTEX_POSITION);
    if (!is_all_finite(source, &mesh->vertices, VERTEX_UV))
        zero_what_is_not_finite(&mesh->vertices, VERTEX_UV);
    return true;
}

typedef struct polygon_job {
    const raw_mesh *mesh;
    atomic_bool too_intricate, out_of_memory;
} polygon_job;

static void mend_polygons(void *context, size_t begin, size_t end)
{
    polygon_job *job = context;
    const raw_mesh *mesh = job->mesh;
    const uint8_t *dropped = mesh->dropped[CHIRAL_TRIANGLES];
    polygon_scratch scratch = {};
    for (const polygon_fan *fan = mesh->polygons + begin; fan < mesh->polygons + end; fan++) {
        if (dropped && memchr(dropped + fan->first, true, fan->count))
            continue;
        uint32_t *triangles = mesh->corners[CHIRAL_TRIANGLES] + 3 * (size_t)fan->first;
        const polygon_outcome outcome =
            polygon_mend_fan(&mesh->vertices, triangles, fan->count, &scratch);
        if (outcome == POLYGON_TOO_INTRICATE)
            job->too_intricate = true;
        if (outcome == POLYGON_OUT_OF_MEMORY)
            job->out_of_memory = true;
    }
    polygon_scratch_release(&scratch);
}

static bool triangulate(const reader *source, const raw_mesh *mesh)
{
    polygon_job job = {.mesh = mesh};
    pool_run_ranges(source->pool, mesh->polygon_count, POLYGON_BLOCK, mend_polygons, &job);
    if (job.out_of_memory)
        return reader_fail_memory(source);
    return !job.too_intricate ||
           reader_warn(source, "a polygon is too intricate to triangulate, and may be drawn "
                               "wrongly; export the model as triangles");
}

bool raw_mesh_has_extent(const raw_mesh *mesh)
{
    for (size_t i = 0; i < mesh->counts.of[CHIRAL_TRIANGLES]; i++)
        if (vec3_length(triangle_cross(&mesh->vertices, mesh->corners[CHIRAL_TRIANGLES] + 3 * i)) >
            0)
            return true;
    return mesh->counts.of[CHIRAL_POINTS] > 0 || mesh->counts.of[CHIRAL_LINES] > 0;
}

/* Point clouds without normals are often written with zeros in their place. */
static void discard_blank_normals(vertex_arrays *vertices)
{
    size_t blank = 0;
    for (size_t i = 0; vertices->values[VERTEX_NORMAL] && i < vertices->count; i++) {
        const vec3 normal = vec3_from_floats(vertex_value(vertices, VERTEX_NORMAL, i));
        blank += !(vec3_dot(normal, normal) > 0);
    }
    if (2 * blank > vertices->count)
        vertices_discard(vertices, VERTEX_NORMAL);
}

bool raw_mesh_repair(const reader *source, raw_mesh *mesh)
{
    const uint32_t *counts = mesh->counts.of;
    if (mesh->vertices.count == 0)
        return reader_fail(source, "there is no geometry");
    if (counts[CHIRAL_POINTS] + counts[CHIRAL_LINES] + counts[CHIRAL_TRIANGLES] == 0) {
        if (!reader_check_room(source, 1, mesh->vertices.count))
            return false;
        if (!make_point_cloud(mesh))
            return reader_fail_memory(source);
    }
    if (!drop_unusable(source, mesh) || !triangulate(source, mesh))
        return false;
    if (!raw_mesh_has_extent(mesh))
        return reader_fail(source, "the geometry has no extent: no triangle has any area");
    if (counts[CHIRAL_TRIANGLES] == 0)
        discard_blank_normals(&mesh->vertices);
    if (mesh->is_faceted && !mesh->vertices.values[VERTEX_NORMAL])
        return true;
    mesh->has_made_up_normals = !mesh->vertices.values[VERTEX_NORMAL];
    const triangle_mesh triangles = {.vertices = &mesh->vertices,
                                     .corners = mesh->corners[CHIRAL_TRIANGLES],
                                     .triangle_count = counts[CHIRAL_TRIANGLES],
                                     .groups = mesh->smoothing_groups,
                                     .shares_vertices =
                                         counts[CHIRAL_POINTS] + counts[CHIRAL_LINES] > 0};
    return normals_complete(triangles, source->pool) || reader_fail_memory(source);
}

void raw_mesh_release(raw_mesh *mesh)
{
    vertices_release(&mesh->vertices);
    for (int topology = CHIRAL_POINTS; topology <= CHIRAL_TRIANGLES; topology++) {
        free(mesh->corners[topology]);
        free(mesh->dropped[topology]);
    }
    free(mesh->polygons);
    free(mesh->smoothing_groups);
    free(mesh->groups.items);
    free(mesh->runs.items);
}
