/* The fans of triangles round chosen places of a mesh. Only the triangles in them take time and
 * memory, and they are numbered among themselves, as faces. A corner is 3·face + 0, 1 or 2. */
#ifndef SCENE_FANS_H
#define SCENE_FANS_H

#include "scene/places.h"

#include <stdatomic.h>

typedef struct fan_face {
    float normal[3];
    /* The square root of twice the area, which unlike the area fits a float at any scale. After
     * flats_measure, the area is that of the whole flat that the face is part of. */
    float size;
} fan_face;

typedef struct fan_set {
    const triangle_mesh *mesh;
    uint32_t face_count;
    uint32_t *triangles; /* Of each face, rising. */
    fan_face *faces;
    /* Each fan is a list that ends in NO_INDEX. Faces without area are in none. */
    uint32_t *first_corner; /* Of each place. */
    uint32_t *next_corner;
} fan_set;

/* `is_chosen` has a flag for each vertex. False if memory is out. Release the set either way. */
bool fans_build(fan_set *fans, const triangle_mesh *mesh, const atomic_bool *is_chosen,
                thread_pool *pool);
void fans_release(fan_set *fans);

static inline double face_area(const fan_face *face)
{
    return (double)face->size * face->size / 2;
}

static inline const uint32_t *face_vertices(const fan_set *fans, uint32_t face)
{
    return fans->mesh->corners + 3 * (size_t)fans->triangles[face];
}

#endif
