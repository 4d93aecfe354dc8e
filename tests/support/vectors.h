/* Random vectors, and comparing vectors. */
#ifndef TESTS_SUPPORT_VECTORS_H
#define TESTS_SUPPORT_VECTORS_H

#include "math/vector.h"
#include "support/check.h"

/* Takes the actual vector, the expected one, and how far apart they may be. */
#define assert_near_vector(...) check_near_vector(__VA_ARGS__, __FILE__, __LINE__)
void check_near_vector(vec3 actual, vec3 expected, double tolerance, const char *file, int line);

vec3 random_in_cube(uint64_t *seed, double low, double high);

/* In the cube about the origin. */
vec3 random_vec3(uint64_t *seed, double reach);

#endif
