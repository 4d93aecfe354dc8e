#include "scene/splits.h"

#include <stdlib.h>
#include <string.h>

typedef struct split_job {
    const block_splits *blocks;
    uint32_t *corners;
    const vertex_arrays *vertices;
    const float *given;
    uint32_t original_count;
    uint32_t *sources;
} split_job;

static void list_sources(void *context, size_t block, uint32_t)
{
    const split_job *job = context;
    const block_splits *splits = &job->blocks[block];
    for (size_t i = 0; i < splits->copies.count; i++)
        job->sources[splits->first_copy + i] = splits->copies.items[i].source;
}

static void move_corners(void *context, size_t block, uint32_t)
{
    const split_job *job = context;
    const block_splits *splits = &job->blocks[block];
    for (size_t i = 0; i < splits->moves.count; i++) {
        const corner_move move = splits->moves.items[i];
        const vertex_copy *copy = &splits->copies.items[move.copy];
        if (job->given && !floats_are_zero(job->given + 3 * (size_t)copy->source))
            continue;
        const uint32_t vertex = job->original_count + splits->first_copy + move.copy;
        job->corners[move.corner] = vertex;
        memcpy(vertex_value(job->vertices, VERTEX_NORMAL, vertex), copy->normal,
               sizeof copy->normal);
    }
}

bool splits_apply(block_splits *blocks, size_t block_count, const float *given,
                  vertex_arrays *vertices, uint32_t *corners, thread_pool *pool)
{
    size_t total = 0;
    for (size_t block = 0; block < block_count; block++) {
        blocks[block].first_copy = (uint32_t)total;
        total += blocks[block].copies.count;
    }
    split_job split = {.blocks = blocks,
                       .vertices = vertices,
                       .given = given,
                       .original_count = vertices->count,
                       .sources = memory_allocate_on(pool, total, sizeof(uint32_t))};
    split.corners = corners;
    if (!split.sources)
        return false;
    pool_run(pool, block_count, list_sources, &split);
    const bool done = vertices_append_copies(vertices, split.sources, total, pool);
    free(split.sources);
    if (done)
        pool_run(pool, block_count, move_corners, &split);
    return done;
}
