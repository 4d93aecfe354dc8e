/* Colours, picture files and environments. */
#ifndef CHIRAL_IMAGE_H
#define CHIRAL_IMAGE_H

#include <chiral/core.h>

/* Linear light with sRGB's primaries. */
typedef struct chiral_color {
    float r, g, b;
} chiral_color;

/* 0xrrggbb in sRGB. */
CHIRAL_API chiral_color chiral_color_from_srgb(uint32_t rgb);

/* Reads "#rrggbb" or "#rgb" as sRGB, or "r,g,b" as linear numbers. */
CHIRAL_API bool chiral_color_parse(const char *text, chiral_color *color, chiral_error *error);

/* Four bytes a pixel (sRGB red, green and blue, then straight alpha), from the top row down. */
typedef struct chiral_image {
    uint32_t width, height;
    uint8_t *pixels;
} chiral_image;

/* Reads PNG, JPEG, WebP, TGA or BMP. Release the pixels with chiral_image_free. */
CHIRAL_API bool chiral_image_load(const char *path, chiral_image *image, chiral_error *error);
CHIRAL_API void chiral_image_free(chiral_image *image);

/* Replaces `path` atomically; "-" is standard output. One picture gives one sequence of bytes. */
CHIRAL_API bool chiral_image_save_png(const chiral_image *image, const char *path,
                                      chiral_error *error);

/* The same bytes in memory. Release them with free(). */
CHIRAL_API uint8_t *chiral_image_encode_png(const chiral_image *image, size_t *size,
                                            chiral_error *error);

/* Those two use all cores. These take a number of threads, or 0 for all; the bytes are the same. */
CHIRAL_API bool chiral_image_save_png_on(const chiral_image *image, uint32_t threads,
                                         const char *path, chiral_error *error);
CHIRAL_API uint8_t *chiral_image_encode_png_on(const chiral_image *image, uint32_t threads,
                                               size_t *size, chiral_error *error);

typedef enum chiral_number { CHIRAL_FLOAT32, CHIRAL_INT32 } chiral_number;

/* `channels` numbers a pixel, from the top row down: a pass of a rendered picture. */
typedef struct chiral_array {
    uint32_t width, height, channels;
    chiral_number type;
    void *values;
} chiral_array;

/* Writes NumPy's format, of shape (height, width) or (height, width, channels), atomically. */
CHIRAL_API bool chiral_array_save_npy(const chiral_array *array, const char *path,
                                      chiral_error *error);

/* Writes a depth pass as a 16-bit grey PNG, atomically. A pixel is its depth times `scale`,
 * rounded, and is 0 only where nothing is. The text chunk "depth_scale" states the scale. Fails,
 * and writes nothing, if a depth does not fit. */
CHIRAL_API bool chiral_depth_save_png(const chiral_array *depth, double scale, uint32_t threads,
                                      const char *path, chiral_error *error);

/* Light from all around, filtered for every roughness. Immutable, so threads can share one. */
typedef struct chiral_environment chiral_environment;

/* Reads an equirectangular Radiance .hdr file. `threads` is 0 for all cores. */
CHIRAL_API chiral_environment *chiral_environment_load(const char *path, uint32_t threads,
                                                       chiral_error *error);
CHIRAL_API void chiral_environment_destroy(chiral_environment *environment);

#endif
