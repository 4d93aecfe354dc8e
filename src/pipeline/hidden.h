/* Finding what is hidden before it is drawn. */
#ifndef PIPELINE_HIDDEN_H
#define PIPELINE_HIDDEN_H

#include "pipeline/stages.h"

typedef struct block_box {
    uint32_t left, top, right, bottom;
} block_box;

static inline block_box blocks_of(pixel_box box)
{
    return (block_box){box.left >> BLOCK_WIDTH_BITS, box.top >> BLOCK_HEIGHT_BITS,
                       box.right >> BLOCK_WIDTH_BITS, box.bottom >> BLOCK_HEIGHT_BITS};
}

/* Whether every sample in the box has a larger key; if so, `farthest` holds the least. What is
 * visible usually shows in the first row, and what is hidden costs far less to scan than to draw.
 */
LANE_INLINE bool scan_box(const tile *area, pixel_box box, int32_t nearest_key, vint *farthest)
{
    const uint32_t samples = area->job->samples;
    const block_box blocks = blocks_of(box);
    const int32_t *keys = area->work->keys.items;
    *farthest = int_splat(INT32_MAX);
    for (uint32_t row = blocks.top; row <= blocks.bottom; row++) {
        const size_t end = block_offset(blocks.right + 1, row, samples);
        vint in_row = int_splat(INT32_MAX);
        for (size_t i = block_offset(blocks.left, row, samples); i < end; i += LANES)
            in_row = int_minimum(in_row, int_load(keys + i));
        if (any(mask_not(int_less(int_splat(nearest_key), in_row))))
            return false;
        *farthest = int_minimum(*farthest, in_row);
    }
    return true;
}

/* The same zone by zone. Keys only rise, so a scan of a whole zone can answer later questions. */
static inline bool scan_zones(const tile *area, pixel_box box, int32_t nearest_key)
{
    const pixel_box first = {0, 0, ZONE_SIDE - 1, ZONE_SIDE - 1};
    for (int32_t row = box.top >> ZONE_BITS; row <= box.bottom >> ZONE_BITS; row++) {
        for (int32_t column = box.left >> ZONE_BITS; column <= box.right >> ZONE_BITS; column++) {
            int32_t *least = &area->work->zone_keys[row * ZONE_COLUMNS + column];
            if (nearest_key < *least)
                continue;
            const pixel_box zone = box_shift(first, column * ZONE_SIDE, row * ZONE_SIDE);
            const pixel_box part = box_overlap(zone, box);
            vint farthest;
            if (!scan_box(area, part, nearest_key, &farthest))
                return false;
            if (memcmp(&part, &zone, sizeof zone) == 0)
                *least = least_lane(farthest);
        }
    }
    return true;
}

/* Whether every sample in the box is already nearer than the key. */
LANE_INLINE bool is_hidden(const tile *area, pixel_box box, int32_t nearest_key)
{
    vint unused;
    return box.right - box.left + 1 < ZONE_SIDE || box.bottom - box.top + 1 < ZONE_SIDE
               ? scan_box(area, box, nearest_key, &unused)
               : scan_zones(area, box, nearest_key);
}

#endif
