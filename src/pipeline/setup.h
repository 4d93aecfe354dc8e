/* Stage 4: what the rasterizer needs to know of each triangle, one in each lane.
 *
 * Coverage is decided by integer edge functions (Pineda, "A parallel algorithm for polygon
 * rasterization", 1988). They are exact, so two triangles that share an edge never both cover a
 * sample and never both miss it.
 */
#ifndef PIPELINE_SETUP_H
#define PIPELINE_SETUP_H

#include "pipeline/project.h"

/* A sample of the tile's pixel (x, y) is inside where at_origin + step_x·x + step_y·y >= 0.
 *
 * The two steps are kept as the halves of one word, so that one dot_halves gives both terms. Those
 * of a packet with long edges do not fit, and are split into 256·high_steps + steps. */
typedef struct edge {
    packet_ints steps, high_steps, at_origin[MAX_SAMPLES];
} edge;

typedef struct packet_setup {
    edge edges[3];
    /* Nearness is a plane through the farthest corner, and never exceeds the nearest. */
    packet_floats anchor_x, anchor_y, farthest, nearest, slope_x, slope_y;
    packet_floats off_center[MAX_SAMPLES]; /* The rise from a pixel's centre to each sample. */
    packet_ints is_front;                  /* 0 or 1. */
    bool has_long_edges;
} packet_setup;

/* Rectangles of pixels, with both ends included. */
typedef struct lane_box {
    vint left, top, right, bottom;
} lane_box;

/* A vector of triangles between the two steps of its set-up. */
typedef struct candidates {
    vmask lanes;              /* Those that may cover a sample. */
    vmask are_long;           /* Those of them whose steps may not fit 16 bits. */
    lane_box box;             /* The tile's pixels that they may cover. */
    screen_vertex corners[3]; /* From the tile's corner. */
    vfloat twice_area;
} candidates;

LANE_INLINE vint wrapping_dot(vint a, vint b, vint c, vint d)
{
    return (vint)((vuint)a * (vuint)b + (vuint)c * (vuint)d);
}

LANE_INLINE vfloat estimated_dot(vint a, vint b, vint c, vint d)
{
    return to_float(a) * to_float(b) + to_float(c) * to_float(d);
}

/* a·b + c·d needs 45 bits. Wrapping arithmetic is exact where the result is small, as it is for any
 * triangle without long edges, and floats have the right sign where it is not. */
LANE_INLINE vfloat wide_dot(vint a, vint b, vint c, vint d)
{
    const vfloat estimate = estimated_dot(a, b, c, d);
    return choose(less(absolute(estimate), splat(0x1.8p30F)), to_float(wrapping_dot(a, b, c, d)),
                  estimate);
}

LANE_INLINE screen_vertex choose_vertex(vmask mask, screen_vertex yes, screen_vertex no)
{
    return (screen_vertex){int_select(mask, yes.x, no.x), int_select(mask, yes.y, no.y),
                           choose(mask, yes.nearness, no.nearness)};
}

LANE_INLINE vmask is_farther(screen_vertex a, screen_vertex b)
{
    const vmask by_place = int_less(a.y, b.y) | (int_equal(a.y, b.y) & int_less(a.x, b.x));
    return less(a.nearness, b.nearness) |
           (int_equal((vint)a.nearness, (vint)b.nearness) & by_place);
}

/* Rotates the farthest corner to the front. The choice depends only on where the corners are, so
 * a triangle and its reversed twin get exactly the same depths. */
LANE_INLINE void put_anchor_first(const screen_vertex given[3], screen_vertex corners[3])
{
    const vmask second = is_farther(given[1], given[0]);
    const vmask third = is_farther(given[2], choose_vertex(second, given[1], given[0]));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        corners[i] = choose_vertex(third, given[(i + 2) % 3],
                                   choose_vertex(second, given[(i + 1) % 3], given[i]));
}

/* The pixels that have a sample within the triangles' extent. */
LANE_INLINE lane_box find_box(const screen_vertex c[3], uint32_t samples)
{
    const int32_t first_sample = SUBPIXELS / 2 / (int32_t)samples, round_up = first_sample - 1;
    return (lane_box){
        (int_minimum(c[0].x, int_minimum(c[1].x, c[2].x)) + round_up) >> SUBPIXEL_BITS,
        (int_minimum(c[0].y, int_minimum(c[1].y, c[2].y)) + round_up) >> SUBPIXEL_BITS,
        (int_maximum(c[0].x, int_maximum(c[1].x, c[2].x)) - first_sample) >> SUBPIXEL_BITS,
        (int_maximum(c[0].y, int_maximum(c[1].y, c[2].y)) - first_sample) >> SUBPIXEL_BITS};
}

/* Returns the lanes of which something is left. */
LANE_INLINE vmask trim_box(lane_box *box, pixel_box limits)
{
    *box = (lane_box){int_maximum(box->left, int_splat(limits.left)),
                      int_maximum(box->top, int_splat(limits.top)),
                      int_minimum(box->right, int_splat(limits.right)),
                      int_minimum(box->bottom, int_splat(limits.bottom))};
    return mask_not(int_less(box->right, box->left) | int_less(box->bottom, box->top));
}

/* Measures corners from a pixel of the picture instead of its middle. Idle lanes become points. */
LANE_INLINE void move_origin(const pass *job, int32_t column, int32_t row, vmask lanes,
                             const screen_vertex given[3], screen_vertex moved[3])
{
    const int32_t x = column * SUBPIXELS - (int32_t)job->width * (SUBPIXELS / 2);
    const int32_t y = row * SUBPIXELS - (int32_t)job->height * (SUBPIXELS / 2);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        moved[i] =
            (screen_vertex){int_select(lanes, given[i].x, int_splat(0)) - x,
                            int_select(lanes, given[i].y, int_splat(0)) - y, given[i].nearness};
}

LANE_INLINE vfloat find_twice_area(const screen_vertex c[3])
{
    return wide_dot(c[1].x - c[0].x, c[2].y - c[0].y, c[0].x - c[2].x, c[1].y - c[0].y);
}

/* The edge function is E(p) = step·(p - from), in square subpixels. From pixel to pixel it changes
 * by multiples of 256, so floor(E / 256) has the same sign and steps by `step`: across a tile by
 * less than 2^30. An edge that is further than that from the tile is all inside or all outside, and
 * is brought to that distance. */
LANE_INLINE void set_up_edge(screen_vertex from, screen_vertex to, edge *out, size_t v,
                             bool is_long, uint32_t samples)
{
    const vint step_x = from.y - to.y, step_y = to.x - from.x;
    const vint x = -from.x, y = -from.y, zero = int_splat(0);

    /* The top-left rule: a sample on the edge is inside only for a left or a level top edge. */
    const vmask is_top_left =
        int_less(zero, step_x) | (int_equal(zero, step_x) & int_less(zero, step_y));
    const vhalves steps =
        is_long ? pair_halves(step_x & 0xff, step_y & 0xff) : pair_halves(step_x, step_y);
    const vhalves high_steps = pair_halves(step_x >> 8, step_y >> 8);
    out->steps.vectors[v] = (vint)steps;
    if (is_long)
        out->high_steps.vectors[v] = (vint)high_steps;

    const vint fraction = step_x * (x & (SUBPIXELS - 1)) + step_y * (y & (SUBPIXELS - 1)) -
                          int_select(is_top_left, zero, int_splat(1));
    vint at_corner =
        (vint)((vuint)wrapping_dot(step_x, x >> SUBPIXEL_BITS, step_y, y >> SUBPIXEL_BITS) +
               (vuint)(fraction >> SUBPIXEL_BITS));
    if (is_long) {
        const vfloat estimate = estimated_dot(step_x, x, step_y, y);
        at_corner = int_select(less(absolute(estimate), splat(0x1p30F * SUBPIXELS)), at_corner,
                               ((vint)estimate & INT32_MIN) | 1 << 30);
    }
#pragma GCC unroll 8
    for (uint32_t sample = 0; sample < samples; sample++) {
        const vint within_pixel = (fraction & (SUBPIXELS - 1)) +
                                  step_x * sample_offset(samples, sample, 0) +
                                  step_y * sample_offset(samples, sample, 1);
        out->at_origin[sample].vectors[v] = at_corner + (within_pixel >> SUBPIXEL_BITS);
    }
}

/* The slopes are per pixel, and the anchor is measured from the centre of the tile's first pixel.
 * That is exact, so no depth depends on the tiling. */
LANE_INLINE void set_up_depth(const screen_vertex c[3], vfloat twice_area, packet_setup *out,
                              size_t v, uint32_t samples)
{
    const vfloat rise_1 = c[1].nearness - c[0].nearness, rise_2 = c[2].nearness - c[0].nearness;
    const vfloat scale = (float)SUBPIXELS / twice_area;
    out->slope_x.vectors[v] =
        (rise_1 * to_float(c[2].y - c[0].y) - rise_2 * to_float(c[1].y - c[0].y)) * scale;
    out->slope_y.vectors[v] =
        (rise_2 * to_float(c[1].x - c[0].x) - rise_1 * to_float(c[2].x - c[0].x)) * scale;
#pragma GCC unroll 8
    for (uint32_t sample = 0; sample < samples; sample++)
        out->off_center[sample].vectors[v] =
            out->slope_x.vectors[v] *
                ((float)sample_offset(samples, sample, 0) / SUBPIXELS - 0.5F) +
            out->slope_y.vectors[v] * ((float)sample_offset(samples, sample, 1) / SUBPIXELS - 0.5F);
    out->anchor_x.vectors[v] = to_float(c[0].x - SUBPIXELS / 2) * (1.F / SUBPIXELS);
    out->anchor_y.vectors[v] = to_float(c[0].y - SUBPIXELS / 2) * (1.F / SUBPIXELS);
    out->farthest.vectors[v] = c[0].nearness;
    out->nearest.vectors[v] = maximum(c[1].nearness, c[2].nearness);
}

/* With y down, a positive area looks clockwise. So does a front in view space, which is
 * left-handed, unless the draw was mirrored on its way here. Points and lines have no back. */
LANE_INLINE vmask faces_front(const draw *source, vfloat twice_area)
{
    return is_positive(source->geometry->topology != CHIRAL_TRIANGLES ? absolute(twice_area)
                       : source->mirrored                             ? -twice_area
                                                                      : twice_area);
}

LANE_INLINE vmask shows_a_side(const draw *source, vfloat twice_area)
{
    return source->material->two_sided ? is_positive(absolute(twice_area))
                                       : faces_front(source, twice_area);
}

/* Culls by place and facing, and returns whether any triangle is left. */
LANE_INLINE bool find_candidates(const tile *area, const draw *source,
                                 const struct packet_vector *given, candidates *out,
                                 uint32_t samples)
{
    screen_vertex *c = out->corners;
    move_origin(area->job, area->left, area->top, given->lanes, given->corners, c);
    const float radius = stroke_radius(area->job, source);
    if (radius > 0) {
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
            c[i].nearness = bring_forward(&area->job->lens, c[i].nearness, radius);
    }
    lane_box box = find_box(c, samples);
    const vint extent = int_maximum(box.right - box.left, box.bottom - box.top);
    out->twice_area = find_twice_area(c);
    out->lanes =
        given->lanes & trim_box(&box, area->active) & shows_a_side(source, out->twice_area);
    out->are_long = out->lanes & int_less(int_splat(INT16_MAX / SUBPIXELS - 2), extent);
    out->box = box;
    return any(out->lanes);
}

/* Fills in vector `v` of the set-up. Lanes that were culled mean nothing. */
LANE_INLINE void set_up_triangles(const draw *source, const candidates *from, packet_setup *out,
                                  size_t v, bool has_long_edges, uint32_t samples)
{
    screen_vertex c[3];
    put_anchor_first(from->corners, c);
    out->is_front.vectors[v] =
        int_select(faces_front(source, from->twice_area), int_splat(1), int_splat(0));
    /* A large area is rounded, in a way that depends on which corner is first. */
    set_up_depth(c, any(from->are_long) ? find_twice_area(c) : from->twice_area, out, v, samples);
    const vmask clockwise = is_positive(from->twice_area);
    const screen_vertex second = choose_vertex(clockwise, c[1], c[2]);
    const screen_vertex third = choose_vertex(clockwise, c[2], c[1]);
    set_up_edge(c[0], second, &out->edges[0], v, has_long_edges, samples);
    set_up_edge(second, third, &out->edges[1], v, has_long_edges, samples);
    set_up_edge(third, c[0], &out->edges[2], v, has_long_edges, samples);
}

#endif
