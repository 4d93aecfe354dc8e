/* What decode.c asks of each picture format. */
#ifndef IMAGE_CODEC_H
#define IMAGE_CODEC_H

#include "base/error.h"
#include "image/decode.h"
#include "image/pixels.h"

/* Room for a picture's pixels: for all of them, or for one band of a streamed file's. */
typedef struct canvas {
    chiral_image image;
    band_reader *read_band; /* Null if there is room for all. */
    void *context;
} canvas;

/* Where a streamed row goes, and what must be called once it is there. */
uint8_t *canvas_row(const canvas *out, uint32_t y);
void canvas_finish_row(const canvas *out, uint32_t y);

/* A format reads all of `header` but `format`, and later fills the pixels. If its library
 * allocates the whole picture itself, it may free the canvas's pixels and put those there. */
typedef bool header_reader(byte_span file, image_header *header, chiral_error *error);
typedef bool pixel_reader(byte_span file, canvas *out, chiral_error *error);

header_reader decode_png_header, decode_jpeg_header, decode_webp_header, decode_bitmap_header;
pixel_reader decode_png, decode_jpeg, decode_webp, decode_bitmap;

static inline bool fail_truncated(chiral_error *error)
{
    return fail(error, CHIRAL_ERROR_INPUT, "is truncated");
}

#endif
