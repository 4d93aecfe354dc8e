/* Trying one signed permutation on two figures. */
#ifndef MATCH_FIT_H
#define MATCH_FIT_H

#include "match/figure.h"

/* Figure 0 is A and figure 1 is B. */
typedef struct figure_pair {
    figure figures[2];
    thread_pool *pool;
    double tolerance;
    /* Rounding moves nearly every vertex a little. With this set, a few vertices that are much
     * farther off than the rest are a difference of shape, even within the tolerance. */
    bool expects_even_noise;

    /* In each figure, the vertex that last gave a permutation away. One small detail then rules out
     * all the symmetries of the rest for the price of a single scan. */
    uint32_t witnesses[2];

    /* For each vertex. Those that are in one place, in either figure, get one name. */
    uint32_t *names[2];
    float *distances[2];
    uint8_t *sides[2]; /* For each face: its face_sides in the other figure. */
} figure_pair;

typedef struct figure_fit {
    bool fits;
    double deviation;
    double same_area, opposite_area; /* B's, of the faces that show which way they look. */
} figure_fit;

/* Below this, as a share of the size, a difference is put down to single precision. */
static constexpr double EXACT_TOLERANCE = 1e-5;

/* Once the figures are built. All of these return false only if memory is out. */
bool pair_prepare(figure_pair *pair);
bool pair_try(figure_pair *pair, const chiral_transform *b_from_a, figure_fit *fit);
void pair_release(figure_pair *pair);

/* patches.c: sets the `sides` of each face that belongs to a polygon with a twin in the other
 * figure, going by the vertices' names, and clears the rest. */
bool pair_match_patches(figure_pair *pair, bool is_mirrored);

#endif
