/* The ways in which glTF and its compression extensions store a number or a direction. */
#ifndef FORMATS_GLTF_NUMBERS_H
#define FORMATS_GLTF_NUMBERS_H

#include "math/vector.h"

#include <string.h>

enum { GLTF_JOINTS_PER_SET = 4 };

typedef enum gltf_component {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
} gltf_component;

static inline size_t gltf_component_size(gltf_component component)
{
    return component <= GLTF_UNSIGNED_BYTE ? 1 : component <= GLTF_UNSIGNED_SHORT ? 2 : 4;
}

/* A float comes back as its bits. `at` need not be aligned. */
static inline int64_t gltf_load_integer(const uint8_t *at, gltf_component component)
{
    uint16_t half;
    uint32_t word;
    switch (component) {
    case GLTF_BYTE:
        return (int8_t)*at;
    case GLTF_UNSIGNED_BYTE:
        return *at;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT:
        memcpy(&half, at, sizeof half);
        return component == GLTF_SHORT ? (int16_t)half : half;
    default:
        memcpy(&word, at, sizeof word);
        return word;
    }
}

/* The unit vector at a point of the square from -1 to 1 that an octahedron is flattened onto, with
 * +z at its centre and -z at its corners. */
static inline vec3 gltf_unfold_octahedron(double x, double y)
{
    const double z = 1 - fabs(x) - fabs(y), below = math_min(z, 0);
    const vec3 point = {x < 0 ? x - below : x + below, y < 0 ? y - below : y + below, z};
    return vec3_normalize(point);
}

#endif
