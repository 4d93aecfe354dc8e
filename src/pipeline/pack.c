/* Builds textures: level 0 from pictures, and each further level from the one before. Both go
 * down each strip in turn, which is the order of the texels in memory. */
#include "pipeline/stages.h"
#include "pipeline/texel.h"

LANE_INLINE vint pixel_byte(vint pixels, int channel)
{
    return (vint)((vuint)pixels >> 8 * channel) & 0xff;
}

LANE_INLINE vint source_byte(vint pixels, channel_source from)
{
    if (from <= SOURCE_ALPHA)
        return pixel_byte(pixels, from);
    if (from == SOURCE_FLAT_NORMAL)
        return int_splat(128);
    const vfloat3 normal = normalize3((vfloat3){to_float(pixel_byte(pixels, 0)) - 127.5F,
                                                to_float(pixel_byte(pixels, 1)) - 127.5F,
                                                to_float(pixel_byte(pixels, 2)) - 127.5F});
    return round_to_int((from == SOURCE_NORMAL_X ? normal.x : normal.y) * 127) + 128;
}

LANE_INLINE vint pack_color(vint pixels, const float *roots)
{
    return encode_color((vfloat3){(vfloat)gather(roots, pixel_byte(pixels, 0)),
                                  (vfloat)gather(roots, pixel_byte(pixels, 1)),
                                  (vfloat)gather(roots, pixel_byte(pixels, 2))});
}

LANE_INLINE vint replace_channel(vint channels, int channel, vint byte)
{
    return (channels & (int32_t)~(0xffU << 8 * channel)) | encode_channel(byte, channel);
}

/* The processor cannot foresee the jump from one strip to the next. */
LANE_INLINE void prefetch_strip_row(const texture *image, uint32_t level, int32_t x, int32_t y)
{
    if (x % STRIP_WIDTH != 0 || x >= (int32_t)image->width[level])
        return;
    for (int i = 0; i < STRIP_PITCH; i += 64 / sizeof(texel))
        prefetch(texture_at(image, level, x, y) + i);
}

/* Here and below, copies tell the compiler that storing a texel changes nothing else. */
void pack_rows(const texture *image, const texture_source *source, uint32_t first, uint32_t end)
{
    const texture layout = *image;
    const texture_source rows = *source;
    for (int32_t x = 0; x < (int32_t)layout.width[0]; x += LANES) {
        for (int32_t y = (int32_t)first; y < (int32_t)end; y++) {
            const vint pixels = int_load(rows.pixels + (y - first) * rows.row_size + 4 * (size_t)x);
            vint color = int_splat(0), channels = int_splat(0);
            prefetch_strip_row(&layout, 0, x + STRIP_WIDTH, y);
            if (rows.keeps_rest)
                load_pairs(texture_at(&layout, 0, x, y), &color, &channels);
            if (rows.gives_color)
                color = pack_color(pixels, rows.roots);
#pragma GCC unroll 4
            for (int i = 0; i < TEXEL_CHANNELS; i++)
                if (rows.from[i] != SOURCE_NONE)
                    channels = replace_channel(channels, i, source_byte(pixels, rows.from[i]));
            store_texels(&layout, 0, x, y, color, channels);
        }
    }
}

void pack_grey_row(const texture *image, const float *values, uint32_t row)
{
    const size_t width = (size_t)image->width[0];
    for (size_t x = 0; x < width; x += LANES)
        store_texels(image, 0, (int32_t)x, (int32_t)row,
                     encode_linear_color(grey(load(values + row * width + x))), int_splat(0));
}

/* A bilinear fetch at each texel's centre averages four texels above, and keeps a level of odd size
 * from shifting. */
void reduce_rows(const texture *image, uint32_t level, uint32_t first, uint32_t end)
{
    const texture layout = *image;
    for (int32_t x = 0; x < (int32_t)layout.width[level]; x += LANES) {
        const vfloat u = at_most((to_float(lane_numbers() + x) + 0.5F) / layout.width[level], 1);
        for (int32_t y = (int32_t)first; y < (int32_t)end; y++) {
            const vfloat v = splat(((float)y + 0.5F) / layout.height[level]);
            for (int i = 0; i < 4; i++)
                prefetch_strip_row(&layout, level - 1, 2 * x + (2 + i / 2) * STRIP_WIDTH,
                                   2 * y + i % 2);
            prefetch_strip_row(&layout, level, x + STRIP_WIDTH, y);
            const texel_sum sum = fetch_bilinear(&layout, level - 1, u, v, TEXEL_BOTH);
            vint channels = int_splat(0);
#pragma GCC unroll 4
            for (int i = 0; i < TEXEL_CHANNELS; i++)
                channels |= encode_channel(round_to_int(decode_channel(&sum, i) * 255), i);
            store_texels(&layout, level, x, y, encode_linear_color(decode_color(&sum)), channels);
        }
    }
}
