/* Textures as the sampler reads them.
 *
 * Maps that lie alike on a surface share one texture, so that one fetch serves them all. A texel
 * holds a colour and four further channels: base colour, a normal's x and y, roughness and metal
 * make exactly one.
 */
#ifndef PIPELINE_TEXTURE_H
#define PIPELINE_TEXTURE_H

#include <chiral/material.h>

enum { TEXTURE_MAX_LEVELS = 16, TEXEL_CHANNELS = 4 };

/* See texel.h for the encodings. */
typedef struct texel {
    uint32_t color, channels;
} texel;

/* A level is stored as upright strips, so that texels which are near in the picture share pages
 * of memory. A strip repeats the first column of the next, and the level has a border one texel
 * wide that holds what the wrap mode would find there. So a bilinear fetch is always two pairs of
 * texels, STRIP_PITCH apart. The first strip holds only the left border. */
enum { STRIP_BITS = 4, STRIP_WIDTH = 1 << STRIP_BITS, STRIP_PITCH = STRIP_WIDTH + 1 };

typedef struct texture {
    texel *texels;
    uint32_t level_count;
    uint32_t first_texel[TEXTURE_MAX_LEVELS];
    float width[TEXTURE_MAX_LEVELS], height[TEXTURE_MAX_LEVELS];
} texture;

/* For x from -1 to the width and y from -1 to the height, of scalars or of lanes. */
#define TEXEL_OFFSET(x, y, height)                                                                 \
    (((((x) >> STRIP_BITS) + 1) * ((height) + 2) + (y) + 1) * STRIP_PITCH +                        \
     ((x) & (STRIP_WIDTH - 1)))

static inline texel *texture_at(const texture *image, uint32_t level, int32_t x, int32_t y)
{
    return image->texels + image->first_texel[level] +
           TEXEL_OFFSET(x, y, (int32_t)image->height[level]);
}

/* After writing the texel (x, y), repeats it in the strip before if it has to be. */
static inline void texture_repeat(const texture *image, uint32_t level, int32_t x, int32_t y)
{
    if (x % STRIP_WIDTH == 0)
        texture_at(image, level, x - 1, y)[1] = *texture_at(image, level, x, y);
}

typedef enum channel_source {
    SOURCE_RED,
    SOURCE_GREEN,
    SOURCE_BLUE,
    SOURCE_ALPHA,
    SOURCE_NORMAL_X, /* Of the unit vector that red, green and blue encode. */
    SOURCE_NORMAL_Y,
    SOURCE_FLAT_NORMAL,
    SOURCE_NONE
} channel_source;

/* Rows of a picture of the texture's size, and the parts of the texels that they give. */
typedef struct texture_source {
    const uint8_t *pixels; /* Of the first of the rows, in chiral_image's layout. */
    size_t row_size;
    bool gives_color;
    channel_source from[TEXEL_CHANNELS];
    bool keeps_rest;    /* Otherwise the parts that it does not give are cleared. */
    const float *roots; /* The square root of each sRGB byte's linear value, and 3 floats more. */
} texture_source;

/* One texture of a material, and which maps its texels hold. */
typedef struct material_layer {
    const texture *texture;
    chiral_map layout;
    bool has_color;
    chiral_map_kind color;
    uint32_t channel_count;
    struct {
        chiral_map_kind kind;
        uint32_t component;
    } channels[TEXEL_CHANNELS];
} material_layer;

typedef struct material_textures {
    uint32_t kinds; /* A bit for each chiral_map_kind that the layers hold. */
    uint32_t layer_count;
    material_layer layers[];
} material_textures;

#endif
