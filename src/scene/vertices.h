/* The vertex arrays of a mesh that is still being built. */
#ifndef SCENE_VERTICES_H
#define SCENE_VERTICES_H

#include "base/memory.h"
#include "base/pool.h"
#include "math/vector.h"

static constexpr uint32_t NO_INDEX = UINT32_MAX;

typedef enum vertex_attribute {
    VERTEX_POSITION,
    VERTEX_NORMAL,
    VERTEX_UV,
    VERTEX_COLOR,
    VERTEX_ATTRIBUTE_COUNT
} vertex_attribute;

/* Blocks laid out as in chiral_mesh, or null for an attribute that the mesh lacks. */
typedef struct vertex_arrays {
    float *values[VERTEX_ATTRIBUTE_COUNT];
    uint32_t count;
} vertex_arrays;

/* In floats. */
static inline size_t attribute_width(vertex_attribute attribute)
{
    return attribute == VERTEX_UV ? 2 : attribute == VERTEX_COLOR ? 4 : 3;
}

static inline float *vertex_value(const vertex_arrays *vertices, vertex_attribute attribute,
                                  size_t vertex)
{
    return vertices->values[attribute] + vertex * attribute_width(attribute);
}

static inline vec3 vertex_position(const vertex_arrays *vertices, size_t vertex)
{
    return vec3_from_floats(vertex_value(vertices, VERTEX_POSITION, vertex));
}

/* Twice the triangle's area, pointing to its front. */
static inline vec3 triangle_cross(const vertex_arrays *vertices, const uint32_t corners[3])
{
    return vec3_triangle_cross(vertex_position(vertices, corners[0]),
                               vertex_position(vertices, corners[1]),
                               vertex_position(vertices, corners[2]));
}

/* Copies one attribute of each of `sources` to `destination`. */
void vertices_gather(const vertex_arrays *vertices, vertex_attribute attribute,
                     const uint32_t *sources, size_t count, float *destination);

/* Appends a copy of each of `sources`. `pool` may be null. False if memory is out. */
bool vertices_append_copies(vertex_arrays *vertices, const uint32_t *sources, size_t count,
                            thread_pool *pool);
void vertices_discard(vertex_arrays *vertices, vertex_attribute attribute);
void vertices_release(vertex_arrays *vertices);

#endif
