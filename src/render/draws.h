/* Lists what a frame draws: one draw for each part of each posed mesh. */
#ifndef RENDER_DRAWS_H
#define RENDER_DRAWS_H

#include "render/frame.h"

/* Fills in the renderer's draws, all but their matrices, and its materials, all but their textures;
 * and the frame's bounds and counts. Parts that have no clusters yet get them. */
bool draws_list(frame *f);

/* A part starts with its geometry. */
static inline const mesh_part *part_of(const draw *source)
{
    return (const mesh_part *)source->geometry;
}

#endif
