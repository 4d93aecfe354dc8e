/* The buffers of one frame, and checks on them. */
#ifndef TESTS_RENDER_PICTURE_H
#define TESTS_RENDER_PICTURE_H

#include "math/vector.h"
#include "support/check.h"

#include <chiral/render.h>

/* The sRGB curve by libm, between linear light and the scale of bytes. */
double byte_from_linear(double linear);
double linear_from_byte(double byte);

/* The colour and every pass. */
typedef struct picture {
    uint32_t width, height;
    chiral_target target;
} picture;

picture picture_create(uint32_t width, uint32_t height);
void picture_free(picture *image);
bool same_passes(const picture *a, const picture *b);
bool same_colors(const picture *a, const picture *b);

static inline const uint8_t *pixel_at(const picture *image, uint32_t x, uint32_t y)
{
    return image->target.color + 4 * ((size_t)y * image->width + x);
}

/* Checks an opaque pixel against linear light, within `tolerance` bytes. */
#define assert_pixel(image, x, y, tolerance, ...)                                                  \
    check_pixel(image, x, y, (vec3){__VA_ARGS__}, tolerance, __FILE__, __LINE__)
void check_pixel(const picture *image, uint32_t x, uint32_t y, vec3 linear, double tolerance,
                 const char *file, int line);

#endif
