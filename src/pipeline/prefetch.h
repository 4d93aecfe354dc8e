/* Asks for a cluster's data before it is needed. */
#ifndef PIPELINE_PREFETCH_H
#define PIPELINE_PREFETCH_H

#include "pipeline/stages.h"

enum { ELEMENTS_PER_CACHE_LINE = 64 / sizeof(element) };

/* Only then do vertices repay prefetching: sifting has just read those of the few elements that it
 * leaves, and a small mesh is drawn once, or as many instances. */
LANE_INLINE bool is_full_cluster(const bin_entry *entry)
{
    return entry->elements == UINT64_MAX;
}

LANE_INLINE void prefetch_draw(const draw *source)
{
    prefetch(source);
    prefetch(&source->clusters);
    prefetch(&source->mirrored);
}

LANE_INLINE void prefetch_elements(const draw *source, uint32_t cluster)
{
    const element_run run = cluster_elements(source->clusters, cluster);
    for (uint32_t i = 0; i < run.count; i += ELEMENTS_PER_CACHE_LINE)
        prefetch(run.first + i);
}

/* Triangles share vertices, so half of the corners name nearly all of them. */
LANE_INLINE void prefetch_triples(const draw *source, uint32_t cluster, const float *triples)
{
    if (!triples)
        return;
    const element_run run = cluster_elements(source->clusters, cluster);
    for (const element *pair = run.first; pair + 1 < run.first + run.count; pair += 2) {
        prefetch(triples + 3 * (size_t)pair[0].corners[0]);
        prefetch(triples + 3 * (size_t)pair[0].corners[1]);
        prefetch(triples + 3 * (size_t)pair[1].corners[2]);
    }
}

LANE_INLINE void prefetch_positions(const draw *source, uint32_t cluster)
{
    prefetch_triples(source, cluster, source->geometry->positions);
}

LANE_INLINE void prefetch_normals(const draw *source, uint32_t cluster)
{
    prefetch_triples(source, cluster, source->geometry->normals);
}

#endif
