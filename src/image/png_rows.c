#include "image/png_rows.h"

#include <string.h>

enum { FILTER_NONE, FILTER_LEFT, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH, WIDEST_PIXEL = 8 };

#define SPECIALISED static inline __attribute__((always_inline))

/* Whichever of the three is nearest to left + above - corner. With the first two in order, that
 * depends only on where the corner lies between them, and needs no branch. */
SPECIALISED int paeth(int left, int above, int corner)
{
    const int low = left < above ? left : above, high = left < above ? above : left;
    const int place = 3 * corner - above - left;
    const int not_high = place >= high ? low : corner;
    return not_high ^ ((not_high ^ high) & -(place <= low));
}

/* With a constant filter and pixel size, the pixels to the left stay in registers. */
SPECIALISED void unfilter_pixels(int filter, size_t pixel_size, uint8_t *restrict row,
                                 const uint8_t *restrict above, size_t size)
{
    int left[WIDEST_PIXEL] = {0}, corner[WIDEST_PIXEL] = {0};
    for (size_t at = 0; at < size; at += pixel_size) {
#pragma GCC unroll 8
        for (size_t i = 0; i < pixel_size; i++) {
            const int up = above[at + i];
            const int guess = filter == FILTER_LEFT      ? left[i]
                              : filter == FILTER_AVERAGE ? (left[i] + up) >> 1
                                                         : paeth(left[i], up, corner[i]);
            row[at + i] = (uint8_t)(left[i] = (row[at + i] + guess) & 0xff);
            corner[i] = up;
        }
    }
}

SPECIALISED void unfilter_row(int filter, size_t pixel_size, uint8_t *row, const uint8_t *above,
                              size_t size)
{
    if (pixel_size == 1)
        unfilter_pixels(filter, 1, row, above, size);
    else if (pixel_size == 3)
        unfilter_pixels(filter, 3, row, above, size);
    else if (pixel_size == 4)
        unfilter_pixels(filter, 4, row, above, size);
    else
        unfilter_pixels(filter, pixel_size, row, above, size);
}

bool png_unfilter(const png_pixel_format *format, uint8_t filter, uint8_t *row,
                  const uint8_t *above, size_t count)
{
    const size_t size = png_row_size(format, count), pixel_size = png_row_size(format, 1);
    if (filter == FILTER_UP)
        for (size_t i = 0; i < size; i++)
            row[i] = (uint8_t)(row[i] + above[i]);
    else if (filter == FILTER_LEFT)
        unfilter_row(FILTER_LEFT, pixel_size, row, above, size);
    else if (filter == FILTER_AVERAGE)
        unfilter_row(FILTER_AVERAGE, pixel_size, row, above, size);
    else if (filter == FILTER_PAETH)
        unfilter_row(FILTER_PAETH, pixel_size, row, above, size);
    return filter <= FILTER_PAETH;
}

static void look_up_pixels(const png_pixel_format *format, const uint8_t *row, size_t count,
                           uint8_t *pixels, size_t step)
{
    const uint32_t depth = format->depth;
    for (size_t i = 0, bit = 0; i < count; i++, bit += depth)
        memcpy(pixels + 4 * i * step,
               format->palette[(uint8_t)(row[bit / 8] << bit % 8) >> (8 - depth)], 4);
}

/* A sample of two bytes has its high one first, and that is all that is kept. */
SPECIALISED void copy_pixels(size_t channels, size_t sample_size, const uint8_t *restrict row,
                             size_t count, uint8_t *restrict pixels, size_t step)
{
    for (size_t i = 0; i < count; i++, row += channels * sample_size, pixels += 4 * step) {
        for (size_t k = 0; k < 3; k++)
            pixels[k] = row[channels < 3 ? 0 : k * sample_size];
        pixels[3] = channels % 2 ? 255 : row[(channels - 1) * sample_size];
    }
}

static void clear_keyed_pixels(const png_pixel_format *format, const uint8_t *row, size_t count,
                               uint8_t *pixels, size_t step)
{
    for (size_t i = 0; i < count; i++) {
        bool is_key = true;
        for (size_t k = 0; k < format->channels; k++, row += format->depth / 8)
            is_key =
                is_key && format->key[k] == (format->depth == 8 ? row[0] : row[0] << 8 | row[1]);
        if (is_key)
            pixels[4 * i * step + 3] = 0;
    }
}

void png_expand(const png_pixel_format *format, const uint8_t *row, size_t count, uint8_t *pixels,
                size_t step)
{
    const size_t pixel_size = png_row_size(format, 1);
    if (pixel_size == 1)
        look_up_pixels(format, row, count, pixels, step);
    else if (pixel_size == 3)
        copy_pixels(3, 1, row, count, pixels, step);
    else if (format->channels == 4 && pixel_size == 4)
        copy_pixels(4, 1, row, count, pixels, step);
    else
        copy_pixels(format->channels, format->depth / 8, row, count, pixels, step);
    if (format->has_key && pixel_size > 1)
        clear_keyed_pixels(format, row, count, pixels, step);
}
