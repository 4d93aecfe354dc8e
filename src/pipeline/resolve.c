/* Stage 13: puts the background behind a tile's sums, and writes each pixel once. */
#include "pipeline/background.h"
#include "pipeline/stages.h"
#include "pipeline/texel.h"
#include "pipeline/tonemap.h"

LANE_INLINE premultiplied put_over(vint red_green, vint blue_alpha, premultiplied behind)
{
    const vfloat3 sums = {to_float(red_green & 0xffff), to_float((vint)((vuint)red_green >> 16)),
                          to_float(blue_alpha & 0xffff)};
    const vfloat rest = at_least(1 - to_float((vint)((vuint)blue_alpha >> 16)) * (1 / FULL_SUM), 0);
    return (premultiplied){add_scaled3(scale3(sums, splat(1 / FULL_SUM)), behind.color, rest),
                           1 - rest * (1 - behind.alpha)};
}

/* sRGB with straight alpha. A pixel that is wholly transparent is black. */
LANE_INLINE vint encode_pixels(premultiplied in, bool opaque)
{
    const vint alpha = opaque ? int_splat(255) : round_to_int(in.alpha * 255);
    if (!opaque)
        in.color = scale3(in.color, choose(int_less(int_splat(0), alpha), 1 / in.alpha, splat(0)));
    return srgb_byte(at_most(in.color.x, 1)) | srgb_byte(at_most(in.color.y, 1)) << 8 |
           srgb_byte(at_most(in.color.z, 1)) << 16 | (vint)((vuint)alpha << 24);
}

/* Takes a vector of sums out of the tile, which is left all zero. False if nothing was drawn there.
 */
LANE_INLINE bool take_sums(uint64_t *sums, vint *red_green, vint *blue_alpha)
{
    const vint zero = int_splat(0);
    load_pairs(sums, red_green, blue_alpha);
    if (!any(mask_not(int_equal(*red_green | *blue_alpha, zero))))
        return false;
    int_store(sums, zero);
    int_store(sums + LANES / 2, zero);
    return true;
}

/* `plain` is the background where it does not vary, and `blank` a row of its pixels. */
LANE_INLINE void resolve_row(const tile *area, int32_t y, premultiplied plain, const vint *blank)
{
    const pass *job = area->job;
    const bool to_picture = job->output == OUTPUT_COLOR, varies = background_varies(job);
    const bool opaque = job->settings->background != CHIRAL_BACKGROUND_TRANSPARENT;
    const bool is_active = y >= area->active.top && y <= area->active.bottom;
    const bool skips = to_picture && !varies;
    const int32_t width = area->width, left = area->left, line = area->top + y;
    uint64_t *sums = area->work->color_sums.items + y * TILE_WIDTH;
    vint pixels[TILE_WIDTH / LANES];
    for (int32_t x = 0; x < width && (is_active || !skips); x += LANES) {
        vint red_green, blue_alpha;
        if (!take_sums(sums + x, &red_green, &blue_alpha) && skips) {
            pixels[x / LANES] = *blank;
            continue;
        }
        premultiplied behind = plain;
        if (varies) {
            premultiplied here;
            find_background(job, left + x, line, &here);
            behind = here;
        }
        const premultiplied finished = put_over(red_green, blue_alpha, behind);
        if (to_picture)
            pixels[x / LANES] = encode_pixels(finished, opaque);
        else
            store_texels(job->new_backdrop, 0, left + x, line, encode_linear_color(finished.color),
                         encode_channel(round_to_int(finished.alpha * 255), 0));
    }
    /* A tile's rows are too short for a processor to fetch ahead, and need not be fetched at all.
     */
    if (to_picture)
        stream_words(job->target.color + 4 * ((size_t)line * job->width + left),
                     is_active || !skips ? pixels : blank, (size_t)width);
}

void resolve_color(const tile *area)
{
    premultiplied plain;
    find_background(area->job, 0, 0, &plain);
    vint blank[TILE_WIDTH / LANES] = {encode_pixels(plain, false)};
    for (size_t i = 1; i < COUNT_OF(blank); i++)
        blank[i] = blank[0];
    for (int32_t y = 0; y < area->height; y++)
        resolve_row(area, y, plain, blank);
    finish_streams();
    /* Blocks can hang over the bottom of the picture. */
    if (area->height % BLOCK_HEIGHT != 0)
        memset(area->work->color_sums.items + area->height * TILE_WIDTH, 0,
               (BLOCK_HEIGHT - area->height % BLOCK_HEIGHT) * TILE_WIDTH * sizeof(uint64_t));
}

/* From blocks to rows, for a pass of one sample whose width is a multiple of any block's. */
void resolve_keys(const tile *area)
{
    const pass *job = area->job;
    const pixel_box active = area->active;
    for (int32_t y = 0; y < area->height; y++) {
        int32_t *row = job->keys + (size_t)(area->top + y) * job->width + area->left;
        memset(row, 0, area->width * sizeof *row);
        if (y < active.top || y > active.bottom)
            continue;
        const int32_t *keys = area->work->keys.items + block_offset(0, y / BLOCK_HEIGHT, 1) +
                              y % BLOCK_HEIGHT * BLOCK_WIDTH;
        for (int32_t block = active.left / BLOCK_WIDTH; block <= active.right / BLOCK_WIDTH;
             block++)
            memcpy(row + block * BLOCK_WIDTH, keys + block * LANES, BLOCK_WIDTH * sizeof *row);
    }
}

/* The last bit of a key says which side won. */
void resolve_facing(const tile *area)
{
    const pixel_box active = area->active;
    for (int32_t y = 0; y < area->height; y++) {
        int32_t *row =
            area->job->target.facing + (size_t)(area->top + y) * area->job->width + area->left;
        memset(row, 0, area->width * sizeof *row);
        for (int32_t x = active.left; y >= active.top && y <= active.bottom && x <= active.right;
             x++) {
            const size_t i = block_offset(x / BLOCK_WIDTH, y / BLOCK_HEIGHT, 1) +
                             y % BLOCK_HEIGHT * BLOCK_WIDTH + x % BLOCK_WIDTH;
            if (area->work->ids.items[i] != NO_ID) {
                row[x] = area->work->keys.items[i] & 1 ? 1 : -1;
                area->work->drew_something = true;
            }
        }
    }
}
