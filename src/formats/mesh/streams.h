/* What parsing chunks and joining their streams share. */
#ifndef FORMATS_MESH_STREAMS_H
#define FORMATS_MESH_STREAMS_H

#include "formats/mesh/chunks.h"

enum { WAVE_CHUNKS = 1 << 10 };

/* A very large file is worked through in waves of chunks, so that what one wave has used up can go
 * before the next adds to the memory. */
typedef struct wave {
    pool_task *task;
    void *context;
    size_t begin, end;
} wave;

static inline void run_in_wave(void *context, size_t index, uint32_t thread)
{
    const wave *chunks = context;
    chunks->task(chunks->context, chunks->begin + index, thread);
}

/* Returns whether more are to come. */
static inline bool run_next_wave(const chunk_set *set, wave *chunks)
{
    chunks->begin = chunks->end;
    chunks->end += WAVE_CHUNKS;
    chunks->end = chunks->end < set->chunks.count ? chunks->end : set->chunks.count;
    pool_run(set->source->pool, chunks->end - chunks->begin, run_in_wave, chunks);
    return chunks->end < set->chunks.count;
}

static inline void release_stream(const chunk_set *set, mesh_stream stream)
{
    for (uint32_t thread = 0; set->writers && thread < pool_threads(set->source->pool); thread++) {
        struct stream_store *store = &set->writers[thread].streams[stream];
        arena_release(&store->blocks);
        *store = (struct stream_store){};
    }
}

static inline element_counts elements_in(const size_t corners[STREAM_COUNT])
{
    return (element_counts){{[CHIRAL_POINTS] = (uint32_t)corners[STREAM_POINTS],
                             [CHIRAL_LINES] = (uint32_t)(corners[STREAM_LINES] / 2),
                             [CHIRAL_TRIANGLES] = (uint32_t)(corners[STREAM_TRIANGLES] / 3)}};
}

#endif
