#include "scene/gentle.h"

#include <stdlib.h>
#include <string.h>

/* Each share of the places reads all the triangles, so more would only wait for memory. */
enum { BLOCK = 1 << 14, MOST_SHARES = 8 };

/* x, y and z, and a fourth lane that means nothing. */
typedef float triple __attribute__((vector_size(16), aligned(4), may_alias));

typedef struct averager {
    triangle_mesh mesh;
    const float *positions;
    float scale; /* A power of two that brings edges near 1, so that their products fit floats. */
    bool is_machined;
    float cosine, fine_length;
    triple *sums;
    uint32_t *groups; /* That of one triangle at each place, if the mesh has groups. */
    float *normals;
    atomic_bool *is_creased;
} averager;

static triple triple_at(const float *values, size_t vertex)
{
    return *(const triple *)(values + 3 * vertex);
}

static triple rotated(triple v)
{
    return __builtin_shufflevector(v, v, 1, 2, 0, 0);
}

static float dot(triple a, triple b)
{
    const triple products = a * b;
    return products[0] + products[1] + products[2];
}

static vec3 widened(triple v)
{
    return (vec3){v[0], v[1], v[2]};
}

/* Twice the triangle's scaled area, pointing to its front. */
static inline triple scaled_cross(const averager *job, const uint32_t corners[3])
{
    const triple first = triple_at(job->positions, corners[0]);
    const triple u = (triple_at(job->positions, corners[1]) - first) * job->scale;
    const triple v = (triple_at(job->positions, corners[2]) - first) * job->scale;
    return rotated(u * rotated(v) - rotated(u) * v);
}

static void flag_crease(const averager *job, size_t place)
{
    atomic_store_explicit(&job->is_creased[place], true, memory_order_relaxed);
}

/* A sum that is beyond a float's range leaves its place to the fans, which work in doubles. */
static void normalize_sums(const averager *job, size_t begin, size_t end)
{
    for (size_t place = begin; place < end; place++) {
        const vec3 sum = widened(job->sums[place]);
        const double length = vec3_length(sum);
        vec3_to_floats(vec3_scale(sum, 1 / length), job->normals + 3 * place);
        if (!(length > 0x1p-60 && length < 0x1p60))
            flag_crease(job, place);
    }
}

/* A task owns a range of places and goes through all the triangles, so each sum is taken in the
 * file's order on any number of threads. The weights are those of face_weight in normals.c. */
static void average_places(void *context, size_t begin, size_t end)
{
    const averager job = *(const averager *)context;
    const size_t count = end - begin;
    memset(job.sums + begin, 0, count * sizeof *job.sums);
    triple ignored[3] = {};
    for (size_t triangle = 0; triangle < job.mesh.triangle_count; triangle++) {
        const uint32_t *corners = job.mesh.corners + 3 * triangle;
        const size_t places[3] = {place_of(&job.mesh, corners[0]), place_of(&job.mesh, corners[1]),
                                  place_of(&job.mesh, corners[2])};
        if (places[0] - begin >= count && places[1] - begin >= count && places[2] - begin >= count)
            continue;
        triple cross = scaled_cross(&job, corners);
        if (job.is_machined)
            cross *= (float)vec3_length(widened(cross));
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const bool is_own = places[k] - begin < count;
            *(is_own ? &job.sums[places[k]] : &ignored[k]) += cross;
            if (job.groups && is_own)
                job.groups[places[k]] = job.mesh.groups[triangle];
        }
    }
    normalize_sums(&job, begin, end);
}

static void find_creases(void *context, size_t begin, size_t end)
{
    const averager job = *(const averager *)context;
    for (size_t triangle = begin; triangle < end; triangle++) {
        const uint32_t *corners = job.mesh.corners + 3 * triangle;
        const triple cross = scaled_cross(&job, corners);
        const float length = sqrtf(dot(cross, cross));
        if (length == 0)
            continue;
        const uint32_t group = smoothing_group(&job.mesh, triangle);
        const bool needs_fans =
            group == SMOOTHING_OFF || (job.is_machined && length > job.fine_length);
        const float least = needs_fans ? INFINITY : job.cosine * length;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const size_t place = place_of(&job.mesh, corners[k]);
            if (!(dot(cross, triple_at(job.normals, place)) > least) ||
                (job.groups && job.groups[place] != group))
                flag_crease(&job, place);
        }
    }
}

static void share_normals(void *context, size_t begin, size_t end)
{
    const averager job = *(const averager *)context;
    for (size_t vertex = begin; vertex < end; vertex++) {
        const size_t place = place_of(&job.mesh, (uint32_t)vertex);
        if (atomic_load_explicit(&job.is_creased[place], memory_order_relaxed))
            memset(job.normals + 3 * vertex, 0, sizeof(float[3]));
        else if (place != vertex)
            memcpy(job.normals + 3 * vertex, job.normals + 3 * place, sizeof(float[3]));
    }
}

bool gentle_normals(const triangle_mesh *mesh, const surface_kind *kind, double cosine,
                    thread_pool *pool, float *normals, atomic_bool *is_creased)
{
    const size_t count = mesh->vertices->count;
    int exponent;
    frexp(math_clamp(sqrt(kind->area / (double)mesh->triangle_count), 1e-36, 1e36), &exponent);
    /* The margin keeps rounding from letting a face above the fine size through. */
    const double fine_size = 0.999 * ldexp(kind->fine_size, -exponent);
    averager job = {.mesh = *mesh,
                    .positions = mesh->vertices->values[VERTEX_POSITION],
                    .scale = (float)ldexp(1, -exponent),
                    .is_machined = kind->is_machined,
                    .cosine = (float)cosine,
                    .fine_length = (float)(fine_size * fine_size)};
    job.normals = normals;
    job.is_creased = is_creased;
    job.sums = memory_allocate(count, sizeof *job.sums);
    job.groups = mesh->groups ? memory_allocate(count, sizeof *job.groups) : nullptr;
    const bool allocated = job.sums && (job.groups || !mesh->groups);
    if (allocated) {
        const uint32_t threads = pool_threads(pool);
        const size_t share = count / (threads < MOST_SHARES ? threads : MOST_SHARES) + 1;
        pool_run_ranges(pool, count, share > BLOCK ? share : BLOCK, average_places, &job);
        pool_run_ranges(pool, mesh->triangle_count, BLOCK, find_creases, &job);
        pool_run_ranges(pool, count, BLOCK, share_normals, &job);
    }
    free(job.sums);
    free(job.groups);
    return allocated;
}
