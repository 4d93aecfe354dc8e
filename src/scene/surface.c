#include "scene/surface.h"

#include "scene/weld.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 1 << 13,
    WAVE_BLOCKS = 16,
    BLADES_SEARCHED = 16, /* It bounds the work at a cone's tip. */
    MOST_COARSE_TRIANGLES = 1 << 16,
    SAMPLED_FANS = 1024,
    FEWEST_SCANNED_TRIANGLES = 200, /* Less is a polyhedron. */
};

/* How far a chord may lie from its arc, for the size of the model, in what CAD programs export. */
static const double COARSEST_SAGITTA = 1.0 / 600;
static const double ALIKE_SHARE = 0.03;

/* Measures faces, and leaves each corner's place in `next_corner` for link_fans. */
static void measure_faces(const mesh_surface *surface, size_t begin, size_t end)
{
    for (size_t triangle = begin; triangle < end; triangle++) {
        uint32_t *corners = surface->corners + 3 * triangle;
        const vec3 cross = triangle_cross(surface->vertices, corners);
        const double length = vec3_length(cross);
        surface_face *face = &surface->faces[triangle];
        *face = (surface_face){0};
        if (length > 0) {
            vec3_to_floats(vec3_scale(cross, 1 / length), face->normal);
            face->size = (float)sqrt(length);
        }
        for (size_t k = 0; k < 3; k++) {
            const uint32_t place = surface->places[corners[k]];
            surface->next_corner[3 * triangle + k] = length > 0 ? place : NO_INDEX;
            if (surface->is_merged)
                corners[k] = place;
        }
    }
}

/* Later triangles come first, which leaves each fan in the file's order. */
static void link_fans(const mesh_surface *surface, size_t begin, size_t end)
{
    uint32_t *first = surface->first_corner, *next = surface->next_corner;
    for (size_t corner = 3 * end; corner-- > 3 * begin;) {
        const uint32_t place = next[corner];
        if (place != NO_INDEX) {
            next[corner] = first[place];
            first[place] = (uint32_t)corner;
        }
    }
}

/* Linking is serial, so one thread links a wave of triangles while the others measure the next. */
typedef struct face_wave {
    const mesh_surface *surface;
    size_t begin, end; /* To be measured. */
    size_t linked;     /* Those from `end` up to this are to be linked. */
} face_wave;

static void work_on_wave(void *context, size_t task, uint32_t thread)
{
    (void)thread;
    const face_wave *wave = context;
    if (task == 0) {
        link_fans(wave->surface, wave->end, wave->linked);
        return;
    }
    const size_t begin = wave->begin + (task - 1) * BLOCK;
    measure_faces(wave->surface, begin, wave->end - begin > BLOCK ? begin + BLOCK : wave->end);
}

static void measure_and_link(const mesh_surface *surface, thread_pool *pool)
{
    const size_t count = surface->triangle_count, size = (size_t)WAVE_BLOCKS * BLOCK;
    memset(surface->first_corner, 0xff, surface->vertices->count * sizeof(uint32_t));
    for (face_wave wave = {surface, count, count, count}; wave.end > 0;) {
        wave =
            (face_wave){surface, wave.begin > size ? wave.begin - size : 0, wave.begin, wave.end};
        pool_run(count > BLOCK ? pool : NULL, 1 + (wave.end - wave.begin + BLOCK - 1) / BLOCK,
                 work_on_wave, &wave);
    }
}

/* Within 0.06°, which allows for coordinates that were written with six digits. */
static bool are_parallel(const surface_face *a, const surface_face *b)
{
    const float x = a->normal[0] - b->normal[0], y = a->normal[1] - b->normal[1],
                z = a->normal[2] - b->normal[2];
    return x * x + y * y + z * z < 1e-6F;
}

/* A triangle further round the corner's fan that is in the same plane and larger than `least_size`,
 * or NO_INDEX. */
static uint32_t find_coplanar(const mesh_surface *surface, uint32_t corner, float least_size)
{
    const surface_face *face = &surface->faces[corner / 3];
    for (int i = 0; i < BLADES_SEARCHED && (corner = surface->next_corner[corner]) != NO_INDEX; i++)
        if (are_parallel(face, &surface->faces[corner / 3]) &&
            surface->faces[corner / 3].size > least_size)
            return corner / 3;
    return NO_INDEX;
}

static bool has_flat(const mesh_surface *surface, uint32_t place)
{
    uint32_t corner = surface->first_corner[place];
    for (int i = 0; i < BLADES_SEARCHED && corner != NO_INDEX; i++) {
        if (find_coplanar(surface, corner, 0) != NO_INDEX)
            return true;
        corner = surface->next_corner[corner];
    }
    return false;
}

/* In a CAD model nearly every fan has two triangles in one plane. In a scan few do. */
static void classify(mesh_surface *surface)
{
    const size_t corner_count = 3 * surface->triangle_count, step = corner_count / SAMPLED_FANS + 1;
    size_t sampled = 0, flat = 0;
    double area = 0;
    for (size_t corner = 0; corner < corner_count; corner += step) {
        sampled++;
        flat += has_flat(surface, surface->places[surface->corners[corner]]);
        area += face_area(&surface->faces[corner / 3]) * (double)step / 3;
    }
    surface->is_machined =
        surface->triangle_count < FEWEST_SCANNED_TRIANGLES || 5 * flat > 2 * sampled;
    surface->area = area;
    surface->fine_size = surface->triangle_count > MOST_COARSE_TRIANGLES
                             ? (float)sqrt(area / MOST_COARSE_TRIANGLES)
                             : 0;
}

/* A union-find forest of triangles that threads build together. Links always point to lower
 * numbers, so each flat's root is its first triangle whatever the timing. */
typedef struct flat_finder {
    const mesh_surface *surface;
    _Atomic uint32_t *parents; /* NO_INDEX for a triangle of up to the fine size. */
} flat_finder;

static bool is_in_flat(const flat_finder *finder, uint32_t triangle)
{
    return atomic_load_explicit(&finder->parents[triangle], memory_order_relaxed) != NO_INDEX;
}

static uint32_t find_root(const flat_finder *finder, uint32_t triangle)
{
    for (;;) {
        const uint32_t parent =
            atomic_load_explicit(&finder->parents[triangle], memory_order_relaxed);
        if (parent == triangle)
            return triangle;
        const uint32_t above = atomic_load_explicit(&finder->parents[parent], memory_order_relaxed);
        atomic_store_explicit(&finder->parents[triangle], above, memory_order_relaxed);
        triangle = above;
    }
}

static void join(const flat_finder *finder, uint32_t a, uint32_t b)
{
    while ((a = find_root(finder, a)) != (b = find_root(finder, b))) {
        uint32_t higher = a > b ? a : b;
        if (atomic_compare_exchange_weak(&finder->parents[higher], &higher, a > b ? b : a))
            return;
    }
}

static void plant_roots(void *context, size_t begin, size_t end)
{
    const flat_finder *finder = context;
    const mesh_surface *surface = finder->surface;
    for (uint32_t i = (uint32_t)begin; i < end; i++)
        atomic_init(&finder->parents[i],
                    surface->faces[i].size > surface->fine_size ? i : NO_INDEX);
}

static void join_flats(void *context, size_t begin, size_t end)
{
    const flat_finder *finder = context;
    const mesh_surface *surface = finder->surface;
    for (uint32_t triangle = (uint32_t)begin; triangle < end; triangle++) {
        for (uint32_t k = 0; k < 3 && is_in_flat(finder, triangle); k++) {
            const uint32_t other = find_coplanar(surface, 3 * triangle + k, surface->fine_size);
            if (other != NO_INDEX)
                join(finder, other, triangle);
        }
    }
}

/* A flat's totals gather in its root, which comes before its other triangles. */
static void add_to_flat(const mesh_surface *surface, uint32_t root, uint32_t triangle)
{
    surface_flat *flat = &surface->flats[root];
    surface_face *faces = surface->faces;
    if (triangle == root)
        *flat = (surface_flat){0};
    else
        faces[root].size = (float)sqrt(2 * (face_area(&faces[root]) + face_area(&faces[triangle])));
    flat->triangle_count++;
    const vec3 anchor = vertex_position(surface->vertices, surface->corners[3 * (size_t)root]);
    for (size_t k = 0; k < 3; k++) {
        const vec3 at =
            vertex_position(surface->vertices, surface->corners[3 * (size_t)triangle + k]);
        flat->length = (float)math_max(flat->length, vec3_length(vec3_sub(at, anchor)));
    }
}

static void share_totals(void *context, size_t begin, size_t end)
{
    const flat_finder *finder = context;
    const mesh_surface *surface = finder->surface;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        const uint32_t root = is_in_flat(finder, i) ? find_root(finder, i) : i;
        if (root != i) {
            surface->faces[i].size = surface->faces[root].size;
            surface->flats[i] = surface->flats[root];
        }
    }
}

/* Gives each triangle the size of its flat, so that it does not matter how the flat was cut up. */
static bool measure_flats(mesh_surface *surface, thread_pool *pool)
{
    const uint32_t count = (uint32_t)surface->triangle_count;
    flat_finder finder = {surface, memory_allocate_on(pool, count, sizeof *finder.parents)};
    surface->flats = memory_allocate(count, sizeof *surface->flats);
    const bool allocated = finder.parents && surface->flats;
    if (allocated) {
        pool_run_ranges(pool, count, BLOCK, plant_roots, &finder);
        pool_run_ranges(pool, count, BLOCK, join_flats, &finder);
        for (uint32_t i = 0; i < count; i++)
            if (is_in_flat(&finder, i))
                add_to_flat(surface, find_root(&finder, i), i);
        pool_run_ranges(pool, count, BLOCK, share_totals, &finder);
    }
    free(finder.parents);
    return allocated;
}

/* A curve's facets are simple, or alike, or so narrow that they stray little from it. */
bool surface_has_design_edge(const mesh_surface *surface, uint32_t a, uint32_t b, double cosine)
{
    const surface_face *faces = surface->faces;
    const surface_flat *flats = surface->flats;
    if (!flats || math_min(faces[a].size, faces[b].size) <= surface->fine_size ||
        (flats[a].triangle_count <= 2 && flats[b].triangle_count <= 2))
        return false;
    const double area_a = face_area(&faces[a]), area_b = face_area(&faces[b]);
    const double width = math_min(area_a / flats[a].length, area_b / flats[b].length);
    const double radians = sqrt(math_max(2 - 2 * cosine, 0));
    const double sagitta = width * radians / 8;
    return fabs(area_a - area_b) > ALIKE_SHARE * (area_a + area_b) &&
           sagitta > COARSEST_SAGITTA * sqrt(surface->area);
}

bool surface_analyse(mesh_surface *surface, thread_pool *pool)
{
    const vertex_arrays *vertices = surface->vertices;
    surface->is_merged = !vertices->values[VERTEX_NORMAL] && !vertices->values[VERTEX_UV] &&
                         !vertices->values[VERTEX_COLOR];
    surface->places = memory_allocate_on(pool, vertices->count, sizeof(uint32_t));
    if (!surface->places ||
        !weld_positions(vertices->values[VERTEX_POSITION], vertices->count, pool, surface->places))
        return false;

    surface->faces = memory_allocate_on(pool, surface->triangle_count, sizeof(surface_face));
    surface->first_corner = memory_allocate_on(pool, vertices->count, sizeof(uint32_t));
    surface->next_corner = memory_allocate_on(pool, surface->triangle_count, 3 * sizeof(uint32_t));
    if (!surface->faces || !surface->first_corner || !surface->next_corner)
        return false;
    measure_and_link(surface, pool);
    classify(surface);
    return !surface->is_machined || measure_flats(surface, pool);
}

void surface_release(mesh_surface *surface)
{
    free(surface->places);
    free(surface->faces);
    free(surface->flats);
    free(surface->first_corner);
    free(surface->next_corner);
    *surface = (mesh_surface){.vertices = surface->vertices,
                              .corners = surface->corners,
                              .triangle_count = surface->triangle_count};
}
