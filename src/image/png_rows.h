/* From the rows of a PNG file, as they are once inflated, to pixels. */
#ifndef IMAGE_PNG_ROWS_H
#define IMAGE_PNG_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct png_pixel_format {
    uint32_t channels, depth; /* Samples in a pixel, and bits in a sample. */
    bool has_key;             /* A colour that is transparent. */
    uint16_t key[3];
    uint8_t palette[256][4]; /* For any one sample of up to eight bits, so for greys too. */
} png_pixel_format;

static inline size_t png_row_size(const png_pixel_format *format, size_t count)
{
    return (count * format->channels * format->depth + 7) / 8;
}

/* Undoes a filter in place, given the finished row above. False if there is no such filter. */
bool png_unfilter(const png_pixel_format *format, uint8_t filter, uint8_t *row,
                  const uint8_t *above, size_t count);

/* Writes `count` pixels as in chiral_image, `step` pixels apart. */
void png_expand(const png_pixel_format *format, const uint8_t *row, size_t count, uint8_t *pixels,
                size_t step);

#endif
