/* Pictures in memory, and their files. */
#ifndef CHIRAL_IMAGE_H
#define CHIRAL_IMAGE_H

#include <chiral/core.h>

/* Four bytes a pixel (sRGB red, green and blue, then straight alpha), from the top row down. */
typedef struct chiral_image {
    uint32_t width, height;
    uint8_t *pixels;
} chiral_image;

/* Reads PNG, JPEG, WebP, TGA or BMP; "-" is standard input. Gamma and colour profiles are ignored.
 * Colours of 16 bits are cut to 8, but 16-bit grey, which stands for depths or heights, is refused.
 * After a failure `image` is empty. */
CHIRAL_API bool chiral_image_load(const char *path, chiral_image *image, chiral_error *error);

/* The same without decoding: `image` gets its width and height, and no pixels. */
CHIRAL_API bool chiral_image_load_size(const char *path, chiral_image *image, chiral_error *error);

/* Releases the pixels that the library allocated, and leaves `image` empty. */
CHIRAL_API void chiral_image_free(chiral_image *image);

/* Replaces `path` atomically; "-" is standard output. One picture gives one sequence of bytes. */
CHIRAL_API bool chiral_image_save_png(const chiral_image *image, const char *path, uint32_t threads,
                                      chiral_error *error);

/* The same `size` bytes in memory. Release them with free(). */
CHIRAL_API uint8_t *chiral_image_encode_png(const chiral_image *image, uint32_t threads,
                                            size_t *size, chiral_error *error);

#endif
