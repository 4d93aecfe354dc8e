/* Picture files for the decoders to read. Release their bytes with free(). */
#ifndef TESTS_IMAGE_ENCODERS_H
#define TESTS_IMAGE_ENCODERS_H

#include "base/file.h"

#include <spng.h>

/* `rows` are packed as in the file. `palette` and `transparent` may be null. */
blob make_png(struct spng_ihdr header, byte_span rows, struct spng_plte *palette,
              struct spng_trns *transparent);

typedef struct jpeg_kind {
    int channels;   /* Grey, RGB or inverted CMYK. */
    int wide, tall; /* How many pixels share a sample of colour. */
    bool progressive;
} jpeg_kind;

blob make_jpeg(const uint8_t *pixels, uint32_t width, uint32_t height, jpeg_kind kind);

/* `pixels` are red, green, blue and exponent bytes, and `header` ends with the line of sizes. */
blob make_radiance(const char *header, const uint8_t *pixels, uint32_t width, uint32_t height,
                   bool packed);

#endif
