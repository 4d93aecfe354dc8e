/* A frame's materials: which are in use, and how each behaves in a pass. */
#ifndef RENDER_MATERIALS_H
#define RENDER_MATERIALS_H

#include "render/frame.h"

#include <stdatomic.h>

/* Each of the scene's materials, and after them the fallback, comes in these variants. */
enum { VARIANT_COLORED = 1, VARIANT_UNLIT = 2, VARIANTS = 4 };

/* The place in the renderer's materials of the one that a node gives a part. */
static inline size_t material_slot(const chiral_scene *scene, const scene_node *node,
                                   const chiral_mesh *geometry)
{
    const chiral_id id = node->material == CHIRAL_NONE ? geometry->material : node->material;
    /* As glTF asks: there is no telling which way a point or a line without normals faces. */
    const bool unlit = geometry->topology != CHIRAL_TRIANGLES && !geometry->normals;
    return (id == CHIRAL_NONE ? scene->materials.count : (size_t)id) * VARIANTS +
           (geometry->colors ? VARIANT_COLORED : 0) + (unlit ? VARIANT_UNLIT : 0);
}

static inline size_t material_slot_count(const chiral_scene *scene)
{
    return (scene->materials.count + 1) * VARIANTS;
}

/* Fills in the renderer's materials, all but their textures. False if memory is out. */
bool materials_list(frame *f, const atomic_bool *is_used);

/* The scene's material behind one of the renderer's; null if that is unused or a fallback. */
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
