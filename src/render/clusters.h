/* Groups a mesh's elements into clusters that are compact in space. */
#ifndef RENDER_CLUSTERS_H
#define RENDER_CLUSTERS_H

#include "render/frame.h"

static inline uint32_t clusters_needed(uint32_t element_count)
{
    return (uint32_t)divide_up(element_count, CLUSTER_SIZE);
}

/* Gives clusters to each of the scene's parts that is drawn and has none yet. */
bool clusters_prepare(frame *f);

/* A part's clusters with the boxes and cones of its deformed copy, in the frame's memory. */
const cluster_set *clusters_refit(frame *f, const cluster_set *rest, const mesh_part *deformed);

#endif
