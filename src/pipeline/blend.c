/* Stage 12: translucent fragments, sorted in each pixel and blended from the front.
 *
 * As they are shaded, each pixel's are chained into a list. Then a vector of pixels, one in each
 * lane, walks its lists together and sorts them with a network, which needs no lane to branch.
 *
 * Layers are added to the pixels before the solid fragments are shaded, and leave for those the
 * share of each sample that they let through.
 */
#include "pipeline/color_sums.h"
#include "pipeline/shader.h"

#include <math.h>

/* Layer 0 ends every list. It is behind all others, and clear. */
bool start_layers(const tile *area)
{
    workspace *work = area->work;
    work->layer_links.count = work->layer_colors.count = 0;
    if (!WORKSPACE_RESERVE(work, layer_links, 1) || !WORKSPACE_RESERVE(work, layer_colors, 1) ||
        !WORKSPACE_RESERVE(work, last_layers, (size_t)TILE_WIDTH * area->job->tile_height))
        return false;
    work->layer_links.items[0] = (layer_link){.depth = INFINITY};
    work->layer_colors.items[0] = (layer_color){};
    work->layer_links.count = work->layer_colors.count = 1;
    for (int32_t y = area->active.top; y <= area->active.bottom; y++)
        memset(work->last_layers.items + y * TILE_WIDTH, 0, TILE_WIDTH * sizeof(uint32_t));
    return true;
}

void append_layers(shader *state)
{
    workspace *work = state->area->work;
    size_t first = work->layer_links.count;
    if (!WORKSPACE_RESERVE(work, layer_links, first + BATCH_SIZE) ||
        !WORKSPACE_RESERVE(work, layer_colors, first + BATCH_SIZE))
        return;
    layer_link *links = work->layer_links.items;
    uint32_t *last_layers = work->last_layers.items;
    FOR_EACH_VECTOR (f, state) {
        const vint ids = (vint)fetch_plane(window_of(state, f), PLANE_ID);
        const vint cover = round_to_int(background_cover(state, f) * FULL_SUM);
        store_quads(links + first,
                    (vquad){{(vint)f->depth, ids, (vint)pair_halves(cover, f->samples)}});
        store_quads(work->layer_colors.items + first,
                    (vquad){{(vint)f->radiance.x, (vint)f->radiance.y, (vint)f->radiance.z,
                             (vint)f->alpha}});
        FOR_EACH_BIT (lane, mask_bits(is_positive(f->alpha) & int_less(int_splat(0), f->samples))) {
            links[first + lane].next = last_layers[f->pixel[lane]];
            last_layers[f->pixel[lane]] = (uint32_t)first + lane;
        }
        first += LANES;
    }
    work->layer_links.count = work->layer_colors.count = first;
}

/* One layer of each of LANES pixels. */
typedef struct rank {
    vfloat depth;
    vint id, coverage, layer;
} rank;

/* Copies the pixels' lists to the workspace's ranks, and returns the length of the longest. */
LANE_INLINE size_t unchain(workspace *work, vint layers)
{
    size_t count = 0;
    for (; any(int_less(int_splat(0), layers)); count++) {
        work->ranks.count = count * sizeof(rank);
        if (!WORKSPACE_RESERVE(work, ranks, (count + 1) * sizeof(rank)))
            return 0;
        const vquad link = gather_quads(work->layer_links.items, layers, sizeof(layer_link));
        ((rank *)work->ranks.items)[count] =
            (rank){(vfloat)link.word[0], link.word[1], link.word[2], layers};
        layers = link.word[3];
    }
    return count;
}

LANE_INLINE rank choose_rank(vmask mask, rank yes, rank no)
{
    return (rank){choose(mask, yes.depth, no.depth), int_select(mask, yes.id, no.id),
                  int_select(mask, yes.coverage, no.coverage),
                  int_select(mask, yes.layer, no.layer)};
}

/* Of layers at one depth, the one submitted later lies on top, as a decal does. The pieces of a
 * clipped triangle differ in their samples. */
LANE_INLINE void put_in_order(rank *front, rank *back)
{
    const rank a = *front, b = *back;
    const vmask by_submission =
        int_less(a.id, b.id) | (int_equal(a.id, b.id) & int_less(b.coverage, a.coverage));
    const vmask swaps = less(b.depth, a.depth) | (mask_not(less(a.depth, b.depth)) & by_submission);
    *front = choose_rank(swaps, b, a);
    *back = choose_rank(swaps, a, b);
}

/* Batcher's merge exchange (Knuth, "The art of computer programming", algorithm 5.2.2M). */
LANE_INLINE void sort_ranks(rank *ranks, size_t count)
{
    const size_t top_bit = count > 1 ? (size_t)1 << (63 - __builtin_clzll(count - 1)) : 0;
    for (size_t bit = top_bit; bit > 0; bit /= 2) {
        for (size_t reach = 2 * top_bit; reach > bit; reach /= 2) {
            const bool is_first = reach == 2 * top_bit;
            const size_t distance = is_first ? bit : reach - bit, side = is_first ? 0 : bit;
            for (size_t i = side; i + distance < count; i++)
                if ((i & bit) == side)
                    put_in_order(&ranks[i], &ranks[i + distance]);
        }
    }
}

LANE_INLINE void blend_ranks(const tile *area, size_t pixel, const rank *ranks, size_t count,
                             uint32_t samples)
{
    const workspace *work = area->work;
    vfloat passed[MAX_SAMPLES];
#pragma GCC unroll 8
    for (uint32_t sample = 0; sample < samples; sample++)
        passed[sample] = splat(1);
    premultiplied sum = {};
    for (const rank *next = ranks; next < ranks + count; next++) {
        const vquad color =
            gather_quads_at(work->layer_colors.items, &next->layer, sizeof(layer_color));
        vfloat weight = splat(0);
#pragma GCC unroll 8
        for (uint32_t sample = 0; sample < samples; sample++) {
            const vmask covered = int_less(int_splat(0), next->coverage & 1 << (16 + sample));
            const vfloat taken = choose(covered, passed[sample] * (vfloat)color.word[3], splat(0));
            weight += taken;
            passed[sample] -= taken;
        }
        sum.color = add_scaled3(sum.color, first_three(color), weight);
        sum.alpha += to_float(next->coverage & 0xffff) * (weight * (1 / FULL_SUM));
    }
    const vfloat share = splat(1.F / (float)samples);
    store_sums(work->color_sums.items + pixel, scale3(sum.color, share), sum.alpha * share);
#pragma GCC unroll 8
    for (size_t sample = 0; sample < samples; sample++)
        store(work->transmittance.items + sample * TILE_WIDTH * area->job->tile_height + pixel,
              passed[sample]);
}

void blend_layers(const tile *area)
{
    workspace *work = area->work;
    const pixel_box box = area->active;
    for (int32_t y = box.top; y <= box.bottom && work->layer_links.count > 1; y++) {
        for (int32_t x = box.left & -LANES; x <= box.right; x += LANES) {
            const size_t pixel = (size_t)y * TILE_WIDTH + x;
            const size_t count = unchain(work, int_load(work->last_layers.items + pixel));
            if (count == 0)
                continue;
            work->drew_something = true;
            sort_ranks((rank *)work->ranks.items, count);
            WITH_SAMPLES(area->job->samples, blend_ranks, area, pixel, (rank *)work->ranks.items,
                         count);
        }
    }
}
