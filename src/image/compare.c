/* Measures the difference between two pictures. */
#include "image/pixels.h"
#include "math/elementary.h"

#include <chiral/compare.h>

#include <math.h>
#include <string.h>

static const chiral_tolerance exact = {};

static uint64_t allowed_pixels(const chiral_tolerance *tolerance, uint32_t width, uint32_t height)
{
    /* The nudge keeps 0.29 of 100 pixels from being 28.999... */
    const double share = math_clamp(tolerance->share, 0, 1) * (1 + 1e-12);
    const uint64_t by_share = (uint64_t)(share * width * height);
    return by_share > tolerance->pixels ? by_share : tolerance->pixels;
}

/* The most pixels whose squared errors always fit 32 bits, which keeps vector lanes narrow. */
enum { SPAN_PIXELS = 16384 };

typedef struct span_errors {
    uint32_t squares, differing;
    uint8_t largest;
} span_errors;

/* Plain loops without branches, for the compiler to vectorise. */
static span_errors measure_span(const uint8_t *expected, const uint8_t *actual, size_t count,
                                uint8_t allowed)
{
    span_errors errors = {};
    for (size_t i = 0; i < 4 * count; i++) {
        const int16_t difference = (int16_t)(expected[i] - actual[i]);
        errors.squares += (uint32_t)(difference * difference);
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t error = pixel_error(expected + 4 * i, actual + 4 * i);
        errors.largest = byte_max(errors.largest, error);
        errors.differing += error > allowed;
    }
    return errors;
}

/* Grows the box over a row that has a differing pixel. Only what lies outside it is searched. */
static void widen_box(chiral_rectangle *box, const chiral_image *expected,
                      const chiral_image *actual, uint32_t y, uint8_t allowed)
{
    const bool is_first = box->height == 0;
    const uint32_t old_left = is_first ? expected->width : box->x, old_end = box->x + box->width;
    uint32_t left = 0, end = expected->width;
    while (left < old_left &&
           pixel_error(image_pixel(expected, left, y), image_pixel(actual, left, y)) <= allowed)
        left++;
    while (end > old_end && pixel_error(image_pixel(expected, end - 1, y),
                                        image_pixel(actual, end - 1, y)) <= allowed)
        end--;
    const uint32_t top = is_first ? y : box->y;
    *box = (chiral_rectangle){left, top, end - left, y + 1 - top};
}

static double psnr_decibels(uint64_t squares, size_t channels)
{
    if (squares == 0)
        return INFINITY;
    return 10 * math_log10(255.0 * 255 * (double)channels / (double)squares);
}

chiral_comparison chiral_image_compare(const chiral_image *expected, const chiral_image *actual,
                                       const chiral_tolerance *tolerance)
{
    const uint32_t width = expected->width, height = expected->height;
    chiral_comparison result = {.same_size = width == actual->width && height == actual->height};
    if (!result.same_size)
        return result;
    tolerance = tolerance ? tolerance : &exact;
    const uint8_t allowed = tolerance->channel < 255 ? (uint8_t)tolerance->channel : 255;

    uint64_t squares = 0;
    for (uint32_t y = 0; y < height; y++) {
        if (memcmp(image_pixel(expected, 0, y), image_pixel(actual, 0, y), 4 * (size_t)width) == 0)
            continue;
        const uint64_t before = result.differing_pixels;
        for (uint32_t x = 0, count; x < width; x += count) {
            count = width - x < SPAN_PIXELS ? width - x : SPAN_PIXELS;
            const span_errors errors = measure_span(image_pixel(expected, x, y),
                                                    image_pixel(actual, x, y), count, allowed);
            squares += errors.squares;
            result.differing_pixels += errors.differing;
            result.largest_error = byte_max((uint8_t)result.largest_error, errors.largest);
        }
        if (result.differing_pixels > before)
            widen_box(&result.box, expected, actual, y, allowed);
    }
    result.psnr_decibels = psnr_decibels(squares, image_size(expected));
    result.allowed_pixels = allowed_pixels(tolerance, width, height);
    result.matches = result.differing_pixels <= result.allowed_pixels;
    return result;
}
