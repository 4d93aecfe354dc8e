/* Finding and comparing the pixels of a picture. */
#ifndef IMAGE_PIXELS_H
#define IMAGE_PIXELS_H

#include <chiral/image.h>

/* In bytes. */
static inline size_t image_size(const chiral_image *image)
{
    return (size_t)image->width * image->height * 4;
}

static inline uint8_t *image_pixel(const chiral_image *image, uint32_t x, uint32_t y)
{
    return image->pixels + 4 * ((size_t)y * image->width + x);
}

static inline uint8_t byte_max(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static inline uint8_t byte_distance(uint8_t a, uint8_t b)
{
    return (uint8_t)(byte_max(a, b) - (a < b ? a : b));
}

/* The largest difference between the four channels of two pixels. */
static inline uint8_t pixel_error(const uint8_t a[4], const uint8_t b[4])
{
    return byte_max(byte_max(byte_distance(a[0], b[0]), byte_distance(a[1], b[1])),
                    byte_max(byte_distance(a[2], b[2]), byte_distance(a[3], b[3])));
}

#endif
