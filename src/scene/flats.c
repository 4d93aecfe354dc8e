#include "scene/flats.h"

#include <stdlib.h>

enum {
    BLOCK = 1 << 13,
    BLADES_SEARCHED = 16, /* It bounds the work at a cone's tip. */
    MOST_COARSE_TRIANGLES = 1 << 16,
    SAMPLED_FANS = 1024,
    FEWEST_SCANNED_TRIANGLES = 200, /* Less is a polyhedron. */
};

/* How far a chord may lie from its arc, for the size of the model, in what CAD programs export. */
static constexpr double COARSEST_SAGITTA = 1.0 / 600;
static constexpr double ALIKE_SHARE = 0.03;

/* Within 0.06°, which allows for coordinates that were written with six digits. */
static bool are_parallel(const fan_face *a, const fan_face *b)
{
    const float x = a->normal[0] - b->normal[0], y = a->normal[1] - b->normal[1],
                z = a->normal[2] - b->normal[2];
    return x * x + y * y + z * z < 1e-6F;
}

/* A face further round the corner's fan that is in the same plane and larger than `least_size`,
 * or NO_INDEX. */
static uint32_t find_coplanar(const fan_set *fans, uint32_t corner, float least_size)
{
    const fan_face *face = &fans->faces[corner / 3];
    for (int i = 0; i < BLADES_SEARCHED && (corner = fans->next_corner[corner]) != NO_INDEX; i++)
        if (are_parallel(face, &fans->faces[corner / 3]) &&
            fans->faces[corner / 3].size > least_size)
            return corner / 3;
    return NO_INDEX;
}

static bool has_flat(const fan_set *fans, uint32_t place)
{
    uint32_t corner = fans->first_corner[place];
    for (int i = 0; i < BLADES_SEARCHED && corner != NO_INDEX; i++) {
        if (find_coplanar(fans, corner, 0) != NO_INDEX)
            return true;
        corner = fans->next_corner[corner];
    }
    return false;
}

/* In a CAD model nearly every fan has two triangles in one plane. In a scan few do. */
static void judge_sample(const fan_set *fans, size_t step, surface_kind *kind)
{
    const triangle_mesh *mesh = fans->mesh;
    size_t sampled = 0, flat = 0;
    double area = 0;
    for (size_t corner = 0; corner < 3 * mesh->triangle_count; corner += step) {
        sampled++;
        flat += has_flat(fans, place_of(mesh, mesh->corners[corner]));
        const vec3 cross = triangle_cross(mesh->vertices, mesh->corners + corner / 3 * 3);
        area += vec3_length(cross) / 2 * (double)step / 3;
    }
    kind->is_machined = mesh->triangle_count < FEWEST_SCANNED_TRIANGLES || 5 * flat > 2 * sampled;
    kind->area = area;
    kind->fine_size = mesh->triangle_count > MOST_COARSE_TRIANGLES
                          ? (float)sqrt(area / MOST_COARSE_TRIANGLES)
                          : 0;
}

bool surface_classify(const triangle_mesh *mesh, thread_pool *pool, surface_kind *kind)
{
    const size_t corner_count = 3 * mesh->triangle_count, step = corner_count / SAMPLED_FANS + 1;
    atomic_bool *is_sampled = memory_allocate_zeroed(mesh->vertices->count, sizeof *is_sampled);
    if (!is_sampled)
        return false;
    for (size_t corner = 0; corner < corner_count; corner += step)
        atomic_init(&is_sampled[place_of(mesh, mesh->corners[corner])], true);
    fan_set fans;
    const bool built = fans_build(&fans, mesh, is_sampled, pool);
    if (built)
        judge_sample(&fans, step, kind);
    fans_release(&fans);
    free(is_sampled);
    return built;
}

/* A union-find forest of faces that threads build together. Links always point to lower
 * numbers, so each flat's root is its first face whatever the timing. */
typedef struct flat_finder {
    const fan_set *fans;
    float fine_size;
    surface_flat *flats;
    _Atomic uint32_t *parents; /* NO_INDEX for a face of up to the fine size. */
} flat_finder;

static bool is_in_flat(const flat_finder *finder, uint32_t face)
{
    return atomic_load_explicit(&finder->parents[face], memory_order_relaxed) != NO_INDEX;
}

static uint32_t find_root(const flat_finder *finder, uint32_t face)
{
    for (;;) {
        const uint32_t parent = atomic_load_explicit(&finder->parents[face], memory_order_relaxed);
        if (parent == face)
            return face;
        const uint32_t above = atomic_load_explicit(&finder->parents[parent], memory_order_relaxed);
        atomic_store_explicit(&finder->parents[face], above, memory_order_relaxed);
        face = above;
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
    const fan_set *fans = finder->fans;
    for (uint32_t i = (uint32_t)begin; i < end; i++)
        atomic_init(&finder->parents[i], fans->faces[i].size > finder->fine_size ? i : NO_INDEX);
}

static void join_flats(void *context, size_t begin, size_t end)
{
    const flat_finder *finder = context;
    const fan_set *fans = finder->fans;
    for (uint32_t face = (uint32_t)begin; face < end; face++) {
        for (uint32_t k = 0; k < 3 && is_in_flat(finder, face); k++) {
            const uint32_t other = find_coplanar(fans, 3 * face + k, finder->fine_size);
            if (other != NO_INDEX)
                join(finder, other, face);
        }
    }
}

/* A flat's totals gather in its root, which comes before its other faces. */
static void add_to_flat(const flat_finder *finder, uint32_t root, uint32_t face)
{
    const fan_set *fans = finder->fans;
    surface_flat *flat = &finder->flats[root];
    fan_face *faces = fans->faces;
    if (face == root)
        *flat = (surface_flat){};
    else
        faces[root].size = (float)sqrt(2 * (face_area(&faces[root]) + face_area(&faces[face])));
    flat->triangle_count++;
    const vec3 anchor = vertex_position(fans->mesh->vertices, face_vertices(fans, root)[0]);
    for (size_t k = 0; k < 3; k++) {
        const vec3 at = vertex_position(fans->mesh->vertices, face_vertices(fans, face)[k]);
        flat->length = (float)math_max(flat->length, vec3_length(vec3_sub(at, anchor)));
    }
}

static void share_totals(void *context, size_t begin, size_t end)
{
    const flat_finder *finder = context;
    const fan_set *fans = finder->fans;
    for (uint32_t i = (uint32_t)begin; i < end; i++) {
        const uint32_t root = is_in_flat(finder, i) ? find_root(finder, i) : i;
        if (root != i) {
            fans->faces[i].size = fans->faces[root].size;
            finder->flats[i] = finder->flats[root];
        }
    }
}

surface_flat *flats_measure(const fan_set *fans, const surface_kind *kind, thread_pool *pool)
{
    const uint32_t count = fans->face_count;
    flat_finder finder = {fans, kind->fine_size, memory_allocate(count, sizeof *finder.flats),
                          memory_allocate_on(pool, count, sizeof *finder.parents)};
    if (!finder.parents || !finder.flats) {
        free(finder.parents);
        free(finder.flats);
        return nullptr;
    }
    pool_run_ranges(pool, count, BLOCK, plant_roots, &finder);
    pool_run_ranges(pool, count, BLOCK, join_flats, &finder);
    for (uint32_t i = 0; i < count; i++)
        if (is_in_flat(&finder, i))
            add_to_flat(&finder, find_root(&finder, i), i);
    pool_run_ranges(pool, count, BLOCK, share_totals, &finder);
    free(finder.parents);
    return finder.flats;
}

/* A curve's facets are simple, or alike, or so narrow that they stray little from it. */
bool flats_meet_at_design_edge(const fan_set *fans, const surface_kind *kind,
                               const surface_flat *flats, uint32_t a, uint32_t b, double cosine)
{
    const fan_face *faces = fans->faces;
    if (math_min(faces[a].size, faces[b].size) <= kind->fine_size ||
        (flats[a].triangle_count <= 2 && flats[b].triangle_count <= 2))
        return false;
    const double area_a = face_area(&faces[a]), area_b = face_area(&faces[b]);
    const double width = math_min(area_a / flats[a].length, area_b / flats[b].length);
    const double radians = sqrt(math_max(2 - 2 * cosine, 0));
    const double sagitta = width * radians / 8;
    return fabs(area_a - area_b) > ALIKE_SHARE * (area_a + area_b) &&
           sagitta > COARSEST_SAGITTA * sqrt(kind->area);
}
