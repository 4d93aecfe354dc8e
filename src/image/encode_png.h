/* PNG files beyond those of chiral_image. */
#ifndef IMAGE_ENCODE_PNG_H
#define IMAGE_ENCODE_PNG_H

#include "base/file.h"

enum { PNG_LONGEST_NOTE = 48 };

typedef struct png_grey16 {
    uint32_t width, height;
    byte_span note; /* A keyword, a zero and a text. */

    /* Gives `count` samples of two bytes each, the high one first. Called on several threads. */
    void (*fetch)(const void *context, size_t first, size_t count, uint8_t *samples);
    const void *context;
} png_grey16;

bool png_save_grey16(const png_grey16 *grey, const char *path, uint32_t threads,
                     chiral_error *error);

#endif
