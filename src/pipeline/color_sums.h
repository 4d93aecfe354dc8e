/* A pixel of a tile is the sum of its fragments' colours, each weighed by how much of the pixel it
 * shows: red, green, blue and the weight itself, in 16 bits each. Integer sums do not depend on
 * the order of their terms, and premultiplied colours have no dark fringe. */
#ifndef PIPELINE_COLOR_SUMS_H
#define PIPELINE_COLOR_SUMS_H

#include "simd/maths.h"

typedef struct premultiplied {
    vfloat3 color;
    vfloat alpha;
} premultiplied;

/* The sum of a white pixel, which leaves the top bit for rounding. */
static constexpr float FULL_SUM = 32768.0F;

/* Sets LANES sums in a row. `color` is premultiplied. */
LANE_INLINE void store_sums(uint64_t *sums, vfloat3 color, vfloat weight)
{
    const vfloat3 units = scale3(color, splat(FULL_SUM));
    const vuint red = (vuint)round_to_int(units.x), green = (vuint)round_to_int(units.y);
    const vuint blue = (vuint)round_to_int(units.z), alpha = (vuint)round_to_int(weight * FULL_SUM);
    store_pairs(sums, (vint)(red | green << 16), (vint)(blue | alpha << 16));
}

/* Several terms may be for one pixel. */
LANE_INLINE void add_to_pixels(uint64_t *sums, const vint *pixels, const uint64_t terms[LANES])
{
    const uint32_t *places = (const uint32_t *)pixels;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        sums[places[lane]] += terms[lane];
}

#endif
