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

/* Triangles share vertices, so half of the corners name nearly all of them. A point shares nothing,
 * not even the second cache line that a gather of its four words may reach into. */
LANE_INLINE void prefetch_attribute(const draw *source, uint32_t cluster, const float *values,
                                    size_t width)
{
    if (!values)
        return;
    const element_run run = cluster_elements(source->clusters, cluster);
    const element *end = run.first + run.count;
    if (source->geometry->topology == CHIRAL_POINTS) {
        for (const element *point = run.first; point < end; point++) {
            prefetch(values + width * point->corners[0]);
            prefetch(values + width * point->corners[0] + 3);
        }
        return;
    }
    for (const element *pair = run.first; pair + 1 < end; pair += 2) {
        prefetch(values + width * pair[0].corners[0]);
        prefetch(values + width * pair[0].corners[1]);
        prefetch(values + width * pair[1].corners[2]);
    }
}

LANE_INLINE void prefetch_positions(const draw *source, uint32_t cluster)
{
    prefetch_attribute(source, cluster, source->geometry->positions, 3);
}

LANE_INLINE void prefetch_for_shading(const draw *source, uint32_t cluster)
{
    prefetch_attribute(source, cluster, source->geometry->normals, 3);
    prefetch_attribute(source, cluster, source->geometry->colors, 4);
}

#endif
