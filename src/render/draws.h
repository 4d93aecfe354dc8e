/* Lists what a frame draws: one draw for each part of each posed mesh, and their materials. */
#ifndef RENDER_DRAWS_H
#define RENDER_DRAWS_H

#include "render/frame.h"

/* Fills in the renderer's draws, all but their matrices, and its materials, all but their textures;
 * and the frame's bounds and counts. Parts that have no clusters yet get them. */
bool draws_list(frame *f);

/* The scene's material behind one of the renderer's; NULL if that is unused or a fallback. */
const scene_material *material_source(const frame *f, const material *used);

typedef enum purpose {
    PURPOSE_PICTURE,
    PURPOSE_NO_GLASS,
    PURPOSE_ONLY_GLASS,
    PURPOSE_BEHIND_GLASS, /* The picture without the nearest glass in each pixel. */
    PURPOSE_SURFACES,     /* The nearest surface that shows at all counts as solid. */
    PURPOSE_FACING,       /* The same, with back faces shown. */
    PURPOSE_SHADOW,       /* Whatever stops most of the light, from either side. */
    PURPOSE_ANYTHING      /* Both sides of everything. */
} purpose;

/* Sets how each material behaves in the next pass. */
void materials_configure(const frame *f, purpose use);

#endif
