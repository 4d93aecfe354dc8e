/* Tangents for meshes that have a normal map and none of their own. */
#ifndef SCENE_TANGENTS_H
#define SCENE_TANGENTS_H

#include "base/pool.h"
#include "scene/scene.h"

/* The set of UVs that the material's tangent space follows, or -1 if it has no use for one. */
int material_tangent_uv_set(const chiral_material *material);

/* Gives a triangle part tangents if `material` has a normal map or is anisotropic and the part has
 * UVs but no tangents. Vertices on mirrored seams are split, so every array of the part may be
 * replaced, from `memory`. Call it before scene_add_parts. `pool` may be null. */
bool part_complete_tangents(mesh_part *part, uint32_t target_count, const chiral_material *material,
                            arena *memory, thread_pool *pool, chiral_error *error);

#endif
