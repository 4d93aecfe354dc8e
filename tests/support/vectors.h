/* Random vectors. */
#ifndef TESTS_SUPPORT_VECTORS_H
#define TESTS_SUPPORT_VECTORS_H

#include "math/vector.h"
#include "support/check.h"

/* An initialiser would draw the coordinates in an order of the compiler's choice. */
static inline vec3 random_in_cube(uint64_t *seed, double low, double high)
{
    const double x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (vec3){x, y, random_between(seed, low, high)};
}

#endif
