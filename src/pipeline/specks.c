/* Stage 5 for specks: solid triangles whose boxes have no more pixels than a block.
 *
 * A speck fills few of the lanes of the blocks that it touches. So the pixels of many specks' boxes
 * are packed into vectors instead, and the few that are covered are depth-tested one at a time.
 */
#include "pipeline/coverage.h"

/* It marks the lanes that fill up a vector, and is no column of a tile. */
enum { IDLE = TILE_WIDTH };

/* Pixels as hits. Those of one vector belong to one vector of triangles. */
typedef struct pixel_list {
    size_t count;
    alignas(vint) hit pixels[(CLUSTER_SIZE + 1) * LANES];
} pixel_list;

/* The pixels of a box, row by row, from its first. The division is exact for a vector's lanes. */
LANE_INLINE vint offsets_in_box(int32_t width)
{
    const vint rows = lane_numbers() * (256 / width + 1) >> 8;
    return (vint)pair_halves(lane_numbers() - rows * width, rows);
}

/* Each triangle writes a whole vector, of which the next leaves only its box. */
LANE_INLINE void list_pixels(const packet *triangles, size_t v, candidates *from,
                             const vint offsets[WIDEST_SPECK], pixel_list *list)
{
    const lane_box *box = &from->box;
    const vmask specks = find_specks(from);
    from->lanes &= mask_not(specks);
    vint firsts = hits_at(box->left, box->top, triangles, v);
    vint counts = int_select(specks, box_pixels(box), int_splat(0));
    vint shapes = ((box->right - box->left) & (WIDEST_SPECK - 1)) * (int32_t)sizeof(vint);
    KEEP_IN_MEMORY(firsts);
    KEEP_IN_MEMORY(counts);
    KEEP_IN_MEMORY(shapes);
    size_t count = list->count;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        int_store(list->pixels + count,
                  int_load((const char *)offsets + (uint32_t)shapes[lane]) + firsts[lane]);
        count += (uint32_t)counts[lane];
    }
    int_store(list->pixels + count, int_splat(IDLE));
    list->count = (count + LANES - 1) / LANES * LANES;
}

/* Lists a dot, its ID and its key for each covered pixel, and returns their number. */
LANE_INLINE size_t list_covered(const packet *triangles, const packet_setup *restrict t,
                                const pixel_list *restrict list, dot *dots, int32_t *ids,
                                int32_t *keys)
{
    size_t count = 0;
    for (const hit *first = list->pixels; first < list->pixels + list->count; first += LANES) {
        READ_AGAIN(t);
        const vint hits = int_load(first);
        const triangle_choice which = {*first >> HIT_TRIANGLE_SHIFT & (CLUSTER_SIZE - LANES), true,
                                       hits >> HIT_TRIANGLE_SHIFT & (LANES - 1)};
        const pixel_values at = enter_pixels(t, which, hit_corner(hits), false);
        const vmask covered =
            covers_sample(t, which, &at, 0) & int_equal(hits & IDLE, int_splat(0));
        compress(keys + count, covered, sample_key(t, which, &at, first_lanes(LANES), 0, 1));
        compress(ids + count, covered, pick_int(&triangles->ids, which));
        count += compress(dots + count, covered, dots_of_hits(hits));
    }
    return count;
}

/* As depth_test in rasterize.c, but for a sample at a time, since two dots may share one. Those
 * that fail lose their keys. Returns whether any did. */
static bool test_dots(const workspace *work, int32_t *dot_keys, size_t count)
{
    int32_t *keys = work->keys.items, *ids = work->ids.items;
    const dot *dots = work->dots.items + work->dots.count;
    const int32_t *dot_ids = work->dot_ids.items + work->dots.count;
    bool any_failed = false;
    for (size_t i = 0; i < count; i++) {
        const size_t place = dots[i] & PIXEL_MASK;
        const int32_t key = dot_keys[i], id = dot_ids[i];
        if (__builtin_expect(keys[place] < key, 1) || (keys[place] == key && id < ids[place])) {
            keys[place] = key;
            ids[place] = id;
        } else {
            dot_keys[i] = 0;
            any_failed = true;
        }
    }
    return any_failed;
}

/* A distant cloud puts millions of dots in one tile, and few pass. Returns how many are left. */
static size_t drop_failed(dot *dots, int32_t *ids, const int32_t *keys, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i += LANES) {
        const vmask passed = first_lanes(count - i) & int_less(int_splat(0), int_load(keys + i));
        compress(ids + kept, passed, int_load(ids + i));
        kept += compress(dots + kept, passed, int_load(dots + i));
    }
    return kept;
}

void draw_specks(const tile *area, const packet *triangles, const packet_setup *t,
                 candidates *survivors, uint32_t vectors)
{
    workspace *work = area->work;
    const vint offsets[WIDEST_SPECK] = {offsets_in_box(1), offsets_in_box(2), offsets_in_box(3),
                                        offsets_in_box(4)};
    pixel_list boxes;
    boxes.count = 0;
    FOR_EACH_BIT (v, vectors)
        list_pixels(triangles, v, &survivors[v], offsets, &boxes);
    const size_t first = work->dots.count, room = first + boxes.count + LANES;
    if (!WORKSPACE_RESERVE(work, dots, room) || !WORKSPACE_RESERVE(work, dot_ids, room))
        return;
    dot *dots = work->dots.items + first;
    int32_t *ids = work->dot_ids.items + first, keys[COUNT_OF(boxes.pixels)];
    size_t count = list_covered(triangles, t, &boxes, dots, ids, keys);
    if (test_dots(work, keys, count))
        count = drop_failed(dots, ids, keys, count);
    work->dots.count = work->dot_ids.count = first + count;
}
