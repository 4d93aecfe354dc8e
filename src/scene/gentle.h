/* Normals for the places round which a surface bends gently, which in a large mesh is nearly all.
 * They need no fans: each triangle adds itself to the sums at its corners. */
#ifndef SCENE_GENTLE_H
#define SCENE_GENTLE_H

#include "scene/flats.h"

/* A place is gentle if its triangles are in one smoothing group, lie within `cosine` of their mean
 * and, in a machined surface, are too fine to be flats. Its vertices get that mean in `normals`.
 * Other places are flagged in `is_creased`, which starts all false, and their vertices get zero.
 * False if memory is out. */
bool gentle_normals(const triangle_mesh *mesh, const surface_kind *kind, double cosine,
                    thread_pool *pool, float *normals, atomic_bool *is_creased);

#endif
