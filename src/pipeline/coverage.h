/* A triangle's coverage and depth at the pixels of a vector: what rasterize.c and specks.c share.
 */
#ifndef PIPELINE_COVERAGE_H
#define PIPELINE_COVERAGE_H

#include "pipeline/setup.h"

/* Triangles of a packet: one for all lanes, or for each lane its own among LANES in a row. */
typedef struct triangle_choice {
    size_t first;
    bool is_per_lane;
    vint offsets;
} triangle_choice;

LANE_INLINE vint pick_int(const packet_ints *values, triangle_choice which)
{
    return which.is_per_lane ? permute(values->of + which.first, which.offsets)
                             : int_splat(values->of[which.first]);
}

LANE_INLINE vfloat pick(const packet_floats *values, triangle_choice which)
{
    return which.is_per_lane ? (vfloat)permute(values->of + which.first, which.offsets)
                             : splat(values->of[which.first]);
}

/* An edge function's change from the tile's first pixel to others. */
LANE_INLINE vint travel(vhalves pixels, vint steps, vint high_steps, bool is_long)
{
    const vint low = dot_halves(pixels, (vhalves)steps);
    return is_long ? low + dot_halves(pixels << 8, (vhalves)high_steps) : low;
}

LANE_INLINE vint travel_along(const edge *side, triangle_choice which, vhalves pixels, bool is_long)
{
    return travel(pixels, pick_int(&side->steps, which),
                  is_long ? pick_int(&side->high_steps, which) : int_splat(0), is_long);
}

typedef struct pixel_values {
    vint travelled[3]; /* Each edge function's change from the tile's origin. */
    vfloat rise;       /* Of nearness, from the anchor to the pixels' centres. */
} pixel_values;

LANE_INLINE pixel_values enter_pixels(const packet_setup *t, triangle_choice which, vhalves pixels,
                                      bool has_long_edges)
{
    const vint x = (vint)pixels & 0xffff, y = (vint)pixels >> 16;
    pixel_values at;
#pragma GCC unroll 3
    for (int e = 0; e < 3; e++)
        at.travelled[e] = travel_along(&t->edges[e], which, pixels, has_long_edges);
    at.rise = (to_float(x) - pick(&t->anchor_x, which)) * pick(&t->slope_x, which) +
              (to_float(y) - pick(&t->anchor_y, which)) * pick(&t->slope_y, which);
    return at;
}

LANE_INLINE vmask covers_sample(const packet_setup *t, triangle_choice which,
                                const pixel_values *at, uint32_t sample)
{
    return int_less(int_splat(-1),
                    (at->travelled[0] + pick_int(&t->edges[0].at_origin[sample], which)) |
                        (at->travelled[1] + pick_int(&t->edges[1].at_origin[sample], which)) |
                        (at->travelled[2] + pick_int(&t->edges[2].at_origin[sample], which)));
}

/* The key at one sample of each pixel, or 0, which stands for no sample, where it is not covered.
 */
LANE_INLINE vint sample_key(const packet_setup *t, triangle_choice which, const pixel_values *at,
                            vmask covered, uint32_t sample, uint32_t samples)
{
    const vfloat rise = samples == 1 ? at->rise : at->rise + pick(&t->off_center[sample], which);
    const vfloat nearness =
        minimum(at_least(rise, 0) + pick(&t->farthest, which), pick(&t->nearest, which));
    return int_select(covered, depth_key(nearness, pick_int(&t->is_front, which)), int_splat(0));
}

/* The hit at (left, top) of each triangle in vector `v` of a packet. */
LANE_INLINE vint hits_at(vint left, vint top, const packet *triangles, size_t v)
{
    const vint numbers = lane_numbers() + (int32_t)v * LANES;
    return (vint)((vuint)left | (vuint)numbers << HIT_TRIANGLE_SHIFT | (vuint)top << HIT_ROW_SHIFT |
                  (vuint)triangles->vectors[v].places << HIT_ELEMENT_SHIFT);
}

enum { WIDEST_SPECK = 4 };

LANE_INLINE vint box_pixels(const lane_box *box)
{
    return dot_halves((vhalves)(box->right - box->left + 1), (vhalves)(box->bottom - box->top + 1));
}

LANE_INLINE vmask find_specks(const candidates *among)
{
    const lane_box *box = &among->box;
    return among->lanes & int_less(box->right - box->left, int_splat(WIDEST_SPECK)) &
           int_less(box_pixels(box), int_splat(LANES + 1));
}

/* Takes the specks out of those `vectors` of candidates, tests them and appends their dots. */
void draw_specks(const tile *area, const packet *triangles, const packet_setup *t,
                 candidates *survivors, uint32_t vectors) PER_TARGET(draw_specks);

#endif
