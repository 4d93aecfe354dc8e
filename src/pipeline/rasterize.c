/* Stage 5: coverage and the depth test.
 *
 * The triangles of a packet first list the blocks that they may touch. One flat loop then tests
 * those, a pixel in each lane, so no branch depends on a triangle's size or shape. Only a depth key
 * and an ID are written; shading waits until the tile knows what stayed visible.
 */
#include "pipeline/coverage.h"
#include "pipeline/hidden.h"

enum {
    MOST_UNSCANNED = 1024, /* Pixels in a box. */
    BLOCK_LIST_SIZE = 4 * CLUSTER_SIZE,
    NEXT_BLOCK_X = BLOCK_WIDTH,
    NEXT_BLOCK_Y = BLOCK_HEIGHT << HIT_ROW_SHIFT
};

/* The blocks to test, as the hits that they would be. */
typedef struct block_list {
    uint32_t count;
    hit blocks[2 * BLOCK_LIST_SIZE + LANES];
} block_list;

/* Equal keys go to the lower ID; that is rare, and a branch keeps
 * it out of the chain from one triangle's store to its neighbour's load. */
LANE_INLINE vmask depth_test(int32_t *keys, int32_t *ids, vint key, vint id, bool write)
{
    const vint old_key = int_load(keys);
    const vmask tied = int_equal(old_key, key);
    vmask wins = int_less(old_key, key);
    if (__builtin_expect(any(tied), 0))
        wins |= tied & int_less(id, int_load(ids));
    if (write) {
        int_store(keys, int_maximum(old_key, key));
        int_store(ids, int_select(wins, id, int_load(ids)));
    }
    return wins;
}

/* What becomes of the samples that pass. */
typedef enum outcome {
    KEEP_KEYS, /* Only the keys are written: a shadow map needs no more. */
    KEEP_HITS, /* So are the IDs, and the hit is listed. */
    DEFER_HITS /* The hit is listed with its keys, and nothing is written yet. */
} outcome;

LANE_INLINE void test_blocks(workspace *work, const packet *triangles,
                             const packet_setup *restrict t, const block_list *restrict list,
                             outcome wanted, bool has_long_edges, uint32_t samples)
{
    const bool write_now = wanted != DEFER_HITS;
    int32_t *keys = work->keys.items, *ids = work->ids.items;
    hit *hits = work->hits.items + work->hits.count;
    int32_t *hit_keys = write_now ? nullptr : work->hit_keys.items + work->hit_keys.count;
    size_t hit_count = 0;
    for (const hit *block = list->blocks, *end = block + list->count; block < end; block++) {
        const triangle_choice triangle = {.first = *block >> HIT_TRIANGLE_SHIFT & 0xff};
        const size_t offset = hit_offset(*block, samples);
        const pixel_values at =
            enter_pixels(t, triangle, hit_pixels(int_splat((int32_t)*block)), has_long_edges);
        const vint id = pick_int(&triangles->ids, triangle);
        vmask passed = first_lanes(0);
#pragma GCC unroll 8
        for (uint32_t sample = 0; sample < samples; sample++) {
            const vint key = sample_key(t, triangle, &at, covers_sample(t, triangle, &at, sample),
                                        sample, samples);
            const size_t place = offset + sample * LANES;
            if (wanted == KEEP_KEYS) {
                int_store(keys + place, int_maximum(int_load(keys + place), key));
                continue;
            }
            const vmask wins = depth_test(keys + place, ids + place, key, id, write_now);
            if (!write_now)
                int_store(hit_keys + (hit_count * samples + sample) * LANES,
                          int_select(wins, key, int_splat(0)));
            passed |= wins;
        }
        if (wanted == KEEP_KEYS)
            continue;
        hits[hit_count] = *block;
        hit_count += any(passed);
    }
    work->hits.count += hit_count;
    work->hit_keys.count += write_now ? 0 : hit_count * samples * LANES;
}

LANE_INLINE void test_solid_blocks(const tile *area, const packet *triangles, const packet_setup *t,
                                   const block_list *list, bool has_long_edges)
{
    if (area->job->output == OUTPUT_KEYS)
        test_blocks(area->work, triangles, t, list, KEEP_KEYS, has_long_edges, 1);
    else
        WITH_SAMPLES(area->job->samples, test_blocks, area->work, triangles, t, list, KEEP_HITS,
                     has_long_edges);
}

static void flush_blocks(const tile *area, const packet *triangles, const packet_setup *t,
                         block_list *list)
{
    workspace *work = area->work;
    const uint32_t samples = area->job->samples;
    if (list->count > 0 && WORKSPACE_RESERVE(work, hits, work->hits.count + list->count)) {
        const bool is_solid = triangles->source->material->opacity == OPACITY_SOLID;
        if (is_solid && t->has_long_edges)
            test_solid_blocks(area, triangles, t, list, true);
        else if (is_solid)
            test_solid_blocks(area, triangles, t, list, false);
        else if (WORKSPACE_RESERVE(work, hit_keys,
                                   work->hit_keys.count + list->count * samples * LANES))
            WITH_SAMPLES(samples, test_blocks, work, triangles, t, list, DEFER_HITS,
                         t->has_long_edges);
    }
    list->count = 0;
}

/* The blocks in the boxes of a vector of triangles. */
typedef struct block_span {
    vint first; /* As a hit. */
    vint more_columns, more_rows;
} block_span;

LANE_INLINE block_span find_span(const lane_box *box, const packet *triangles, size_t v)
{
    const vint left = box->left & -BLOCK_WIDTH, top = box->top & -BLOCK_HEIGHT;
    return (block_span){hits_at(left, top, triangles, v), (box->right - left) >> BLOCK_WIDTH_BITS,
                        (box->bottom - top) >> BLOCK_HEIGHT_BITS};
}

/* Lists all the blocks of triangles that span at most two each way, four lanes to a triangle. */
LANE_INLINE void list_small(block_list *list, const block_span *span, vmask lanes)
{
    enum { RIGHT = 1, DOWN = 2, TAKES_PART = 4 };
    const vint has = int_select(
        lanes, span->more_columns | (span->more_rows + span->more_rows) | TAKES_PART, int_splat(0));
    const vint needs = (lane_numbers() & (RIGHT | DOWN)) | TAKES_PART;
    const vint offsets = (needs & RIGHT) * NEXT_BLOCK_X + (needs & DOWN) * (NEXT_BLOCK_Y / DOWN);
    uint32_t count = list->count;
#pragma GCC unroll 4
    for (int quarter = 0; quarter < 4; quarter++) {
        const vint owner = (lane_numbers() >> 2) + quarter * (LANES / 4);
        count += compress(list->blocks + count, int_equal(permute(&has, owner) & needs, needs),
                          permute(&span->first, owner) + offsets);
    }
    list->count = count;
}

/* An edge function's largest value among the samples of the tile's first block. */
LANE_INLINE vint edge_reach(const edge *side, size_t v, bool is_long, uint32_t samples)
{
    vint reach = side->at_origin[0].vectors[v];
    for (uint32_t sample = 1; sample < samples; sample++)
        reach = int_maximum(reach, side->at_origin[sample].vectors[v]);
    const vint steps = side->steps.vectors[v], zero = int_splat(0);
    const vint high_steps = is_long ? side->high_steps.vectors[v] : zero;
    const vhalves across = pair_halves(int_splat(BLOCK_WIDTH - 1), zero);
    const vhalves down = pair_halves(zero, int_splat(BLOCK_HEIGHT - 1));
    return reach + int_maximum(travel(across, steps, high_steps, is_long), zero) +
           int_maximum(travel(down, steps, high_steps, is_long), zero);
}

/* No sample in a triangle's box has a larger key. Each step of sample_key rises or falls with x and
 * with y, even as it is rounded, so its largest is at a corner. */
LANE_INLINE vint find_nearest_keys(const packet_setup *t, size_t v, const lane_box *box,
                                   uint32_t samples)
{
    const triangle_choice own = {v * LANES, true, lane_numbers()};
    const vint x = int_select(is_positive(t->slope_x.vectors[v]), box->right, box->left);
    const vint y = int_select(is_positive(t->slope_y.vectors[v]), box->bottom, box->top);
    const pixel_values at = enter_pixels(t, own, pair_halves(x, y), false);
    vint keys = int_splat(0);
    for (uint32_t sample = 0; sample < samples; sample++)
        keys = int_maximum(keys, sample_key(t, own, &at, first_lanes(LANES), sample, samples));
    return keys;
}

/* A wall's cluster may be near elsewhere, and yet be hidden in this tile. */
LANE_INLINE vmask find_hidden(const tile *area, const packet_setup *t, size_t v,
                              const lane_box *box, vmask lanes, uint32_t samples)
{
    lanes &= int_less(int_splat(MOST_UNSCANNED), box_pixels(box));
    if (!any(lanes))
        return lanes;
    const vint keys = find_nearest_keys(t, v, box, samples);
    uint32_t hidden = 0;
    FOR_EACH_BIT (lane, mask_bits(lanes)) {
        const pixel_box own = {(int16_t)box->left[lane], (int16_t)box->top[lane],
                               (int16_t)box->right[lane], (int16_t)box->bottom[lane]};
        hidden |= (uint32_t)is_hidden(area, own, keys[lane]) << lane;
    }
    return mask_from_bits(hidden);
}

/* Lists the blocks of larger triangles that no edge rules out, one block in each lane. */
LANE_INLINE void list_large(const tile *area, const packet *triangles, const packet_setup *t,
                            size_t v, const block_span *span, vmask lanes, block_list *list,
                            uint32_t samples)
{
    const bool is_long = t->has_long_edges;
    const vint reach[] = {edge_reach(&t->edges[0], v, is_long, samples),
                          edge_reach(&t->edges[1], v, is_long, samples),
                          edge_reach(&t->edges[2], v, is_long, samples)};
    /* Counting row by row, a step from a row's end to the next row's start is longer by `wrap`. */
    const vint columns = span->more_columns + 1, totals = columns * (span->more_rows + 1);
    const vint wrap = NEXT_BLOCK_Y - columns * NEXT_BLOCK_X;
    const vint over_columns =
        truncate_to_int(0x1p20F / to_float(int_maximum(columns, int_splat(1)))) +
        1; /* Exact for a tile's blocks. */
    uint32_t count = list->count;
    FOR_EACH_BIT (lane, mask_bits(lanes)) {
        const triangle_choice triangle = {.first = v * LANES + lane};
        vint in_one_row = span->first[lane] + lane_numbers() * NEXT_BLOCK_X;
        vint rows = lane_numbers() * over_columns[lane];
        vint to_last = totals[lane] - 1 - lane_numbers();
        for (int32_t left = totals[lane]; left > 0; left -= LANES) {
            const vint blocks = in_one_row + (rows >> 20) * wrap[lane];
            vint signs = to_last;
#pragma GCC unroll 3
            for (int e = 0; e < 3; e++)
                signs |= travel_along(&t->edges[e], triangle, hit_corner(blocks), is_long) +
                         reach[e][lane];
            count += compress(list->blocks + count, int_less(int_splat(-1), signs), blocks);
            to_last -= LANES;
            in_one_row += LANES * NEXT_BLOCK_X;
            rows += LANES * over_columns[lane];
            if (count >= BLOCK_LIST_SIZE) {
                list->count = count;
                flush_blocks(area, triangles, t, list);
                count = 0;
            }
        }
    }
    list->count = count;
}

LANE_INLINE void rasterize(const tile *area, const packet *triangles, uint32_t samples)
{
    const draw *source = triangles->source;
    candidates survivors[CLUSTER_SIZE / LANES];
    uint32_t live_vectors = 0;
    vmask are_long = first_lanes(0);
    for (uint32_t v = 0; v < triangles->vector_count; v++) {
        live_vectors |=
            (uint32_t)find_candidates(area, source, &triangles->vectors[v], &survivors[v], samples)
            << v;
        are_long |= survivors[v].are_long;
    }

    packet_setup t;
    t.has_long_edges = any(are_long);
    FOR_EACH_BIT (v, live_vectors)
        set_up_triangles(source, &survivors[v], &t, v, t.has_long_edges, samples);

    /* Specks gain nothing where blocks are as small as they, or each pixel has several samples. */
    if (LANES > 4 && samples == 1 && source->material->opacity == OPACITY_SOLID &&
        !triangles->may_overlap && !t.has_long_edges) {
        uint32_t with_specks = 0;
        FOR_EACH_BIT (v, live_vectors)
            with_specks |= (uint32_t)any(find_specks(&survivors[v])) << v;
        if (with_specks)
            draw_specks(area, triangles, &t, survivors, with_specks);
    }

    block_list list;
    list.count = 0;
    FOR_EACH_BIT (v, live_vectors) {
        const vmask lanes = survivors[v].lanes;
        if (!any(lanes))
            continue;
        const block_span span = find_span(&survivors[v].box, triangles, v);
        const vmask small = lanes & int_less(span.more_columns | span.more_rows, int_splat(2));
        list_small(&list, &span, small);
        vmask large = lanes & mask_not(small);
        large &= mask_not(find_hidden(area, &t, v, &survivors[v].box, large, samples));
        if (any(large))
            list_large(area, triangles, &t, v, &span, large, &list, samples);
    }
    flush_blocks(area, triangles, &t, &list);
}

void draw_triangles(const tile *area, const packet *triangles)
{
    WITH_SAMPLES(area->job->samples, rasterize, area, triangles);
}

void write_hits(const tile *area, const visit *hits)
{
    const workspace *work = area->work;
    const draw *source = &area->job->draws[hits->draw];
    const element *elements = cluster_elements(source->clusters, hits->cluster).first;
    const uint32_t samples = area->job->samples;
    for (uint32_t i = 0; i < hits->hit_count; i++) {
        const hit block = work->hits.items[hits->first_hit + i];
        const vint id =
            int_splat(source->first_id + (int32_t)elements[block >> HIT_ELEMENT_SHIFT].number);
        for (uint32_t sample = 0; sample < samples; sample++) {
            const size_t place = hit_offset(block, samples) + sample * LANES;
            const vint key = int_load(work->hit_keys.items + (i * samples + sample) * LANES);
            depth_test(work->keys.items + place, work->ids.items + place, key, id, true);
        }
    }
}
