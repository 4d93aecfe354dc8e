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

/* A row of a tile, with the background behind it. */
typedef struct finished_row {
    premultiplied vectors[TILE_WIDTH / LANES];
    uint32_t present; /* A bit for each vector. The others show only a plain background. */
} finished_row;

/* `plain` is the background unless that varies. */
LANE_INLINE void finish_row(const tile *area, int32_t y, premultiplied plain, bool skips_plain,
                            finished_row *out)
{
    const bool varies = background_varies(area->job);
    const int32_t width = area->width;
    uint64_t *sums = area->work->color_sums.items + y * TILE_WIDTH;
    uint32_t present = 0;
    for (int32_t x = 0; x < width; x += LANES) {
        vint red_green, blue_alpha;
        if (!take_sums(sums + x, &red_green, &blue_alpha) && skips_plain)
            continue;
        premultiplied behind = plain;
        if (varies) {
            premultiplied here;
            find_background(area->job, area->left + x, area->top + y, &here);
            behind = here;
        }
        out->vectors[x / LANES] = put_over(red_green, blue_alpha, behind);
        present |= 1U << x / LANES;
    }
    out->present = present;
}

/* A tile's rows are too short for a processor to fetch ahead, and need not be fetched at all. */
static void resolve_picture(const tile *area, const premultiplied *plain)
{
    const pass *job = area->job;
    const bool opaque = job->settings->background != CHIRAL_BACKGROUND_TRANSPARENT;
    const bool is_plain = !background_varies(job);
    const vint blank = encode_pixels(*plain, false);
    const size_t width = (size_t)area->width, pitch = 4 * (size_t)job->width;
    uint8_t *corner = job->target.color + area->top * pitch + 4 * (size_t)area->left;
    vint pixels[TILE_WIDTH / LANES];
    uint32_t not_blank = UINT32_MAX >> (32 - TILE_WIDTH / LANES);
    for (int32_t y = 0; y < area->height; y++) {
        finished_row row;
        row.present = 0;
        if (!is_plain || (y >= area->active.top && y <= area->active.bottom))
            finish_row(area, y, *plain, is_plain, &row);
        FOR_EACH_BIT (v, row.present)
            pixels[v] = encode_pixels(row.vectors[v], opaque);
        FOR_EACH_BIT (v, not_blank & ~row.present)
            pixels[v] = blank;
        not_blank = row.present;
        stream_words(corner + y * pitch, pixels, width);
    }
    finish_streams();
}

static void resolve_backdrop(const tile *area, const premultiplied *plain)
{
    for (int32_t y = 0; y < area->height; y++) {
        finished_row row;
        finish_row(area, y, *plain, false, &row);
        FOR_EACH_BIT (v, row.present)
            store_texels(area->job->new_backdrop, 0, area->left + (int32_t)v * LANES, area->top + y,
                         encode_linear_color(row.vectors[v].color),
                         encode_channel(round_to_int(row.vectors[v].alpha * 255), 0));
    }
}

void resolve_color(const tile *area)
{
    premultiplied plain;
    find_background(area->job, 0, 0, &plain);
    if (area->job->output == OUTPUT_BACKDROP)
        resolve_backdrop(area, &plain);
    else
        resolve_picture(area, &plain);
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
    alignas(vint) int32_t row[TILE_WIDTH];
    for (int32_t y = 0; y < area->height; y++) {
        if (y == 0 || y == active.bottom + 1)
            memset(row, 0, sizeof row);
        const int32_t *keys = area->work->keys.items + block_offset(0, y / BLOCK_HEIGHT, 1) +
                              y % BLOCK_HEIGHT * BLOCK_WIDTH;
        for (int32_t block = active.left / BLOCK_WIDTH;
             y >= active.top && y <= active.bottom && block <= active.right / BLOCK_WIDTH; block++)
            memcpy(row + block * BLOCK_WIDTH, keys + block * LANES, BLOCK_WIDTH * sizeof *row);
        stream_words(job->keys + (size_t)(area->top + y) * job->width + area->left, row,
                     area->width);
    }
    finish_streams();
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
