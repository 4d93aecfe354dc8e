/* Vertex normals for meshes that have none: sharp at creases and smooth on curves. */
#ifndef SCENE_NORMALS_H
#define SCENE_NORMALS_H

#include "scene/places.h"

/* Scales the normals that are usable to unit length and generates the others, each on its
 * triangle's front side. Equal vertices may be merged and those on creases are split, so the
 * vertices and the corners change. Positions are joined by their bits, so -0 is not 0. `pool` may
 * be null. False if memory is out. */
bool normals_complete(triangle_mesh mesh, thread_pool *pool);

#endif
