/* The texel's encoding, and filtering in 16-bit fixed point, two channels to a lane.
 *
 * A colour is stored as three square roots: red in bits 0 to 10, blue in 11 to 20 and green in 21
 * to 31. Squaring gives linear light to filter, and every sRGB byte survives the trip. A field is
 * read as the top of a 16-bit window without masking; the encoder allows for the bits below it.
 *
 * The four other channels are signed bytes, from -128 for 0 to 127 for 1.
 */
#ifndef PIPELINE_TEXEL_H
#define PIPELINE_TEXEL_H

#include "pipeline/texture.h"
#include "simd/maths.h"

/* The window of a full colour, and the sum of a fetch's weights. Both leave room for rounding, so
 * that neither a square nor a sum reaches 2^15. */
static constexpr float FULL_ROOT = 46272.0F;
enum { FULL_WEIGHT = 32760 };

/* The field, in steps of `step`, that brings its window nearest to the root. */
LANE_INLINE vuint encode_field(vfloat root, vuint bits_below, float step)
{
    const vfloat wanted = root * FULL_ROOT - to_float((vint)bits_below);
    return (vuint)round_to_int(at_least(wanted * (1 / step), 0));
}

/* From the square roots of a linear colour, each from 0 to 1. */
LANE_INLINE vint encode_color(vfloat3 roots)
{
    vuint word = encode_field(roots.x, (vuint){}, 32);
    word |= encode_field(roots.z, word >> 5, 64) << 11;
    return (vint)(word | encode_field(roots.y, word >> 16, 32) << 21);
}

LANE_INLINE vint encode_linear_color(vfloat3 color)
{
    const vfloat3 c = clamp3(color, 0, 1);
    return encode_color((vfloat3){square_root(c.x), square_root(c.y), square_root(c.z)});
}

/* From a byte, 0 to 255. */
LANE_INLINE vint encode_channel(vint byte, int channel)
{
    return (vint)((vuint)(byte ^ 0x80) << 8 * channel);
}

/* x is a multiple of LANES. Lanes past the level's width fall on unused texels or its border. */
LANE_INLINE void store_texels(const texture *image, uint32_t level, int32_t x, int32_t y,
                              vint color, vint channels)
{
    store_pairs(texture_at(image, level, x, y), color, channels);
    texture_repeat(image, level, x, y);
}

/* Weighted sums of texels. */
typedef struct texel_sum {
    vhalves red_green, blue, even_channels, odd_channels;
} texel_sum;

typedef enum texel_parts { TEXEL_COLOR = 1, TEXEL_OTHERS = 2, TEXEL_BOTH = 3 } texel_parts;

LANE_INLINE void add_texel(texel_sum *sum, vint color, vint channels, vhalves weight,
                           texel_parts parts)
{
    if (parts & TEXEL_COLOR) {
        const vhalves red_green = (vhalves)color * (vhalves)int_splat(1 << 16 | 32);
        const vhalves blue = (vhalves)(color >> 5);
        sum->red_green += multiply_fraction(multiply_high(red_green, red_green), weight);
        sum->blue += multiply_fraction(multiply_high(blue, blue), weight);
    }
    if (parts & TEXEL_OTHERS) {
        sum->even_channels += multiply_fraction((vhalves)channels << 8, weight);
        sum->odd_channels += multiply_fraction((vhalves)channels & 0xff00, weight);
    }
}

/* A whole number below 2^15, in both halves of each lane. */
LANE_INLINE vhalves in_both_halves(vint value)
{
    return (vhalves)(value | value << 16);
}

/* Along one side of a picture: the texel whose centre is at or before a point, from -1 on, and the
 * share of the next one in 15 bits. */
typedef struct texel_place {
    vint before, next_share;
} texel_place;

/* `u` is from 0 to 1. */
LANE_INLINE texel_place find_place(vfloat u, vfloat size)
{
    const vint fixed = truncate_to_int((u * size + 0.5F) * 0x1p15F);
    return (texel_place){(fixed >> 15) - 1, fixed & 0x7fff};
}

/* The top left texel of a bilinear fetch, and the shares of the right and the bottom ones. */
typedef struct footprint {
    vint index, right_share, bottom_share;
} footprint;

LANE_INLINE footprint find_footprint(const texture *image, vint level, vfloat u, vfloat v)
{
    const vfloat height = (vfloat)look_up(image->height, level);
    const texel_place x = find_place(u, (vfloat)look_up(image->width, level)),
                      y = find_place(v, height);
    return (footprint){look_up(image->first_texel, level) +
                           TEXEL_OFFSET(x.before, y.before, truncate_to_int(height)),
                       x.next_share, y.next_share};
}

LANE_INLINE void add_row(texel_sum *sum, const texel *texels, const vint *index,
                         vhalves right_share, vhalves weight, texel_parts parts)
{
    READ_AGAIN(index);
    const vquad pair = gather_quads_at(texels, index, sizeof(texel));
    const vhalves right = multiply_fraction(weight, right_share);
    add_texel(sum, pair.word[0], pair.word[1], weight - right, parts);
    add_texel(sum, pair.word[2], pair.word[3], right, parts);
}

LANE_INLINE void add_bilinear(texel_sum *sum, const texel *texels, const footprint *at, vint weight,
                              texel_parts parts)
{
    const vhalves whole = in_both_halves(weight), right_share = in_both_halves(at->right_share);
    const vhalves bottom = multiply_fraction(whole, in_both_halves(at->bottom_share));
    add_row(sum, texels, &at->index, right_share, whole - bottom, parts);
    add_row(sum, texels + STRIP_PITCH, &at->index, right_share, bottom, parts);
}

LANE_INLINE texel_sum fetch_bilinear(const texture *image, uint32_t level, vfloat u, vfloat v,
                                     texel_parts parts)
{
    const footprint at = find_footprint(image, int_splat((int32_t)level), u, v);
    texel_sum sum = {};
    add_bilinear(&sum, image->texels, &at, int_splat(FULL_WEIGHT), parts);
    return sum;
}

/* A fetch between two levels. */
typedef struct trilinear {
    footprint fine, coarse;
    vint coarse_weight;
} trilinear;

/* `level` is from 0 to the last. */
LANE_INLINE trilinear find_trilinear(const texture *image, vfloat level, vfloat u, vfloat v)
{
    const vint fine = truncate_to_int(level);
    const vint coarse = int_minimum(fine + 1, int_splat((int32_t)image->level_count - 1));
    return (trilinear){find_footprint(image, fine, u, v), find_footprint(image, coarse, u, v),
                       truncate_to_int((level - to_float(fine)) * (float)FULL_WEIGHT)};
}

/* A weight of 0 adds exactly nothing, so skipping the coarse level changes no lane. */
LANE_INLINE bool uses_coarse_level(const trilinear *at)
{
    return any(int_less(int_splat(0), at->coarse_weight));
}

LANE_INLINE texel_sum fetch_trilinear(const texture *image, const trilinear *at, texel_parts parts)
{
    texel_sum sum = {};
    add_bilinear(&sum, image->texels, &at->fine, FULL_WEIGHT - at->coarse_weight, parts);
    if (uses_coarse_level(at))
        add_bilinear(&sum, image->texels, &at->coarse, at->coarse_weight, parts);
    return sum;
}

LANE_INLINE vfloat3 decode_color(const texel_sum *sum)
{
    const vfloat3 units = {to_float((vint)sum->red_green & 0xffff),
                           to_float((vint)((vuint)sum->red_green >> 16)),
                           to_float((vint)sum->blue & 0xffff)};
    return scale3(units, splat(0x1p31F / (FULL_ROOT * FULL_ROOT * FULL_WEIGHT)));
}

/* From 0 to 1. The range is stretched by more than the rounding, so that both ends are exact. */
LANE_INLINE vfloat decode_channel(const texel_sum *sum, int channel)
{
    const vuint halves = (vuint)(channel & 1 ? sum->odd_channels : sum->even_channels);
    const vfloat units = to_float((vint)(channel & 2 ? halves : halves << 16) >> 16);
    const float zero = -128.F / 128 * FULL_WEIGHT + 5, one = 127.F / 128 * FULL_WEIGHT - 5;
    return saturate((units - zero) * (1 / (one - zero)));
}

/* A normal's x or y, from -1 to 1, with the byte 128 for 0. */
LANE_INLINE vfloat signed_from_channel(vfloat channel)
{
    return channel * (255.F / 127) - 128.F / 127;
}

#endif
