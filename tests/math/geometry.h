/* Random vectors and transforms of a size for which one tolerance serves. */
#ifndef TESTS_MATH_GEOMETRY_H
#define TESTS_MATH_GEOMETRY_H

#include "math/transform.h"
#include "support/vectors.h"

#define assert_same_vector(...) assert_near_vector(__VA_ARGS__, 1e-9)

vec3 random_vector(uint64_t *seed);

/* Sheared, unevenly scaled, as often mirrored as not, and far from flat. */
chiral_transform random_transform(uint64_t *seed);

#endif
