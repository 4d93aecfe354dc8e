/* Decoding picture files that are in memory. Messages give the cause alone, such as "is
 * truncated", for the caller to put after the picture's name. Safe on several threads at once. */
#ifndef IMAGE_DECODE_H
#define IMAGE_DECODE_H

#include "base/file.h"

#include <chiral/image.h>

typedef enum image_format { IMAGE_PNG, IMAGE_JPEG, IMAGE_WEBP, IMAGE_TGA, IMAGE_BMP } image_format;

typedef struct image_header {
    image_format format;
    uint32_t width, height;
    bool has_alpha;
    bool is_grey16;   /* As depths and heights are stored. */
    bool is_streamed; /* Its rows are decoded from the top down, each of them once. */
} image_header;

/* What the first bytes say that a file is, such as "a GIF picture", or null. */
const char *image_describe(byte_span file);

/* Fails if a side is 0 or longer than `max_side`. */
bool image_check_sides(uint32_t width, uint32_t height, uint32_t max_side, chiral_error *error);

/* Reads only the header. Fails if a side is longer than `max_side`. */
bool image_read_header(byte_span file, uint32_t max_side, image_header *header,
                       chiral_error *error);

/* Decodes a file whose header was read. Release the pixels with chiral_image_free. */
bool image_decode(byte_span file, const image_header *header, chiral_image *image,
                  chiral_error *error);

enum { IMAGE_BAND_ROWS = 32 };

/* The band's pixels last only for the call. */
typedef void band_reader(void *context, const chiral_image *band, uint32_t first_row);

/* The same in bands of IMAGE_BAND_ROWS, from the top down. Most PNG and JPEG files then never need
 * room for the whole picture. A failure may come after some bands. */
bool image_decode_bands(byte_span file, const image_header *header, band_reader *read_band,
                        void *context, chiral_error *error);

#endif
