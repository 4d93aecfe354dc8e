/* Positions are sorted into buckets by their hash, and each bucket is welded on its own in a table
 * that fits the cache. Threads share nothing, and a bucket sees its indices in rising order. */
#include "scene/weld.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BLOCK = 1 << 15, BUCKET_ENTRIES = 1 << 11, MOST_BUCKETS = 1 << 10, SLOTS_PER_ENTRY = 8 };

typedef struct weld_entry {
    uint32_t hash, index;
} weld_entry;

typedef struct welder {
    const float *positions;
    uint32_t *first;
    size_t block_count, bucket_count; /* The second is a power of two. */
    weld_entry *entries;              /* Each block's, in order of bucket. */
    uint32_t *starts; /* For each block, where each bucket's entries start, and their end. */
    atomic_bool out_of_memory;
} welder;

static uint32_t *starts_of(const welder *job, size_t block)
{
    return job->starts + block * (job->bucket_count + 1);
}

static void sort_block(void *context, size_t begin, size_t end)
{
    const welder *job = context;
    const size_t mask = job->bucket_count - 1;
    uint32_t *starts = starts_of(job, begin / BLOCK), *first = job->first;
    memset(starts, 0, (job->bucket_count + 1) * sizeof *starts);
    for (size_t i = begin; i < end; i++) {
        first[i] = position_hash(job->positions + 3 * i);
        starts[first[i] & mask]++;
    }
    starts[0] += (uint32_t)begin;
    for (size_t bucket = 1; bucket <= job->bucket_count; bucket++)
        starts[bucket] += starts[bucket - 1];
    for (uint32_t i = (uint32_t)end; i-- > begin;) {
        job->entries[--starts[first[i] & mask]] = (weld_entry){first[i], i};
        first[i] = i;
    }
}

/* A slot holds one more than the number of an entry, or 0 where it is free. */
static void insert(const welder *job, uint32_t number, uint32_t *slots, size_t slot_count)
{
    const weld_entry entry = job->entries[number];
    size_t slot = (uint64_t)entry.hash * slot_count >> 32;
    for (; slots[slot] != 0; slot = slot + 1 < slot_count ? slot + 1 : 0) {
        const weld_entry held = job->entries[slots[slot] - 1];
        if (held.hash == entry.hash && position_equals(job->positions + 3 * (size_t)held.index,
                                                       job->positions + 3 * (size_t)entry.index)) {
            job->first[entry.index] = held.index;
            return;
        }
    }
    slots[slot] = number + 1;
}

static void weld_bucket(void *context, size_t bucket, uint32_t)
{
    welder *job = context;
    size_t count = 0;
    for (size_t block = 0; block < job->block_count; block++) {
        const uint32_t *start = starts_of(job, block) + bucket;
        __builtin_prefetch(job->entries + start[0]);
        count += start[1] - start[0];
    }
    /* A very full bucket is so because many positions are the same. */
    const size_t slot_count = count < BLOCK       ? SLOTS_PER_ENTRY * count + 1
                              : count < INT32_MAX ? 2 * count
                                                  : UINT32_MAX;
    uint32_t *slots = memory_allocate_zeroed(slot_count, sizeof *slots);
    if (!slots) {
        job->out_of_memory = true;
        return;
    }
    for (size_t block = 0; block < job->block_count; block++) {
        const uint32_t *start = starts_of(job, block) + bucket;
        for (uint32_t number = start[0], end = start[1]; number < end; number++)
            insert(job, number, slots, slot_count);
    }
    free(slots);
}

bool weld_positions(const float *positions, uint32_t count, thread_pool *pool, uint32_t *first)
{
    welder job = {.positions = positions,
                  .block_count = ((size_t)count + BLOCK - 1) / BLOCK,
                  .bucket_count = 1};
    job.first = first;
    while (job.bucket_count < MOST_BUCKETS && job.bucket_count * BUCKET_ENTRIES < count)
        job.bucket_count *= 2;
    job.entries = memory_allocate_on(pool, count, sizeof *job.entries);
    job.starts = memory_allocate(job.block_count * (job.bucket_count + 1), sizeof *job.starts);
    const bool allocated = job.entries && job.starts;
    if (allocated) {
        pool_run_ranges(pool, count, BLOCK, sort_block, &job);
        pool_run(job.block_count > 1 ? pool : nullptr, job.bucket_count, weld_bucket, &job);
    }
    free(job.entries);
    free(job.starts);
    return allocated && !job.out_of_memory;
}
