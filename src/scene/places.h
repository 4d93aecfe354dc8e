/* The places at which a mesh's triangles meet. A place is all the vertices with one position, and
 * goes by the lowest of their indices. */
#ifndef SCENE_PLACES_H
#define SCENE_PLACES_H

#include "scene/vertices.h"

/* A triangle's smoothing group. Any other value is smooth with its like and sharp with the rest. */
static constexpr uint32_t SMOOTHING_OFF = 0U;
static constexpr uint32_t SMOOTHING_BY_ANGLE = UINT32_MAX;

typedef struct triangle_mesh {
    vertex_arrays *vertices;
    uint32_t *corners;
    size_t triangle_count;
    const uint32_t *groups; /* Of each triangle; null for SMOOTHING_BY_ANGLE. */
    bool shares_vertices;   /* With lines or points, so that they must keep their indices. */

    uint32_t *places; /* Of each vertex; null where each is a place of its own. */
} triangle_mesh;

/* Sets `places`, for the caller to free. Vertices that have only positions are merged instead,
 * which renumbers them. False if memory is out. */
bool places_find(triangle_mesh *mesh, thread_pool *pool);

static inline uint32_t place_of(const triangle_mesh *mesh, uint32_t vertex)
{
    return mesh->places ? mesh->places[vertex] : vertex;
}

static inline uint32_t smoothing_group(const triangle_mesh *mesh, size_t triangle)
{
    return mesh->groups ? mesh->groups[triangle] : SMOOTHING_BY_ANGLE;
}

#endif
