#include "scene/places.h"

#include "scene/weld.h"

#include <stdlib.h>

enum { BLOCK = 1 << 15 };

typedef struct merger {
    const triangle_mesh *mesh;
    uint32_t *starts;  /* For each block: how many places it has, and then how many come before. */
    uint32_t *numbers; /* Each place's new index. */
    float *positions;
} merger;

static void count_places(void *context, size_t begin, size_t end)
{
    const merger *job = context;
    uint32_t count = 0;
    for (size_t vertex = begin; vertex < end; vertex++)
        count += job->mesh->places[vertex] == vertex;
    job->starts[begin / BLOCK] = count;
}

/* Whether a vertex is kept is unpredictable, so each is copied, and most are then overwritten. */
static void keep_places(void *context, size_t begin, size_t end)
{
    const merger job = *(const merger *)context;
    const uint32_t *places = job.mesh->places;
    const float *positions = job.mesh->vertices->values[VERTEX_POSITION];
    uint32_t next = job.starts[begin / BLOCK];
    for (size_t vertex = begin; vertex < end && next < job.starts[begin / BLOCK + 1]; vertex++) {
        memcpy(job.positions + 3 * (size_t)next, positions + 3 * vertex, POSITION_BYTES);
        job.numbers[vertex] = next;
        next += places[vertex] == vertex;
    }
}

static void renumber_corners(void *context, size_t begin, size_t end)
{
    const merger *job = context;
    const uint32_t *places = job->mesh->places, *numbers = job->numbers;
    for (uint32_t *corners = job->mesh->corners; begin < end; begin++)
        corners[begin] = numbers[places[corners[begin]]];
}

static bool drop_copies(merger *job, uint32_t place_count, thread_pool *pool)
{
    vertex_arrays *vertices = job->mesh->vertices;
    job->numbers = memory_allocate_on(pool, vertices->count, sizeof *job->numbers);
    job->positions = memory_allocate_on(pool, place_count, POSITION_BYTES);
    if (!job->numbers || !job->positions)
        return false;
    pool_run_ranges(pool, vertices->count, BLOCK, keep_places, job);
    pool_run_ranges(pool, 3 * job->mesh->triangle_count, BLOCK, renumber_corners, job);
    float *unmerged = vertices->values[VERTEX_POSITION];
    vertices->values[VERTEX_POSITION] = job->positions;
    vertices->count = place_count;
    job->positions = unmerged;
    return true;
}

static bool merge(triangle_mesh *mesh, thread_pool *pool)
{
    const uint32_t count = mesh->vertices->count;
    const size_t block_count = ((size_t)count + BLOCK - 1) / BLOCK;
    merger job = {mesh, memory_allocate_zeroed(block_count + 1, sizeof *job.starts), nullptr,
                  nullptr};
    if (!job.starts)
        return false;
    pool_run_ranges(pool, count, BLOCK, count_places, &job);
    uint32_t place_count = 0;
    for (size_t block = 0; block <= block_count; block++) {
        const uint32_t own = job.starts[block];
        job.starts[block] = place_count;
        place_count += own;
    }
    const bool done = place_count == count || drop_copies(&job, place_count, pool);
    free(job.starts);
    free(job.numbers);
    free(job.positions);
    free(mesh->places);
    mesh->places = nullptr;
    return done;
}

bool places_find(triangle_mesh *mesh, thread_pool *pool)
{
    float *const *values = mesh->vertices->values;
    const bool must_differ =
        mesh->shares_vertices || values[VERTEX_NORMAL] || values[VERTEX_UV] || values[VERTEX_COLOR];
    mesh->places = memory_allocate_on(pool, mesh->vertices->count, sizeof *mesh->places);
    return mesh->places &&
           weld_positions(values[VERTEX_POSITION], mesh->vertices->count, pool, mesh->places) &&
           (must_differ || merge(mesh, pool));
}
