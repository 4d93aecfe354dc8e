/* Measures the difference between two pictures, and draws it. */
#include <chiral/compare.h>

#include "base/memory.h"
#include "image/codec.h"
#include "math/elementary.h"

#include <math.h>
#include <string.h>

static const chiral_tolerance exact = {0};

static uint64_t allowed_pixels(const chiral_tolerance *tolerance, uint32_t width, uint32_t height)
{
    /* The nudge keeps 0.29 of 100 pixels from being 28.999... */
    const double share = math_clamp(tolerance->share, 0, 1) * (1 + 1e-12);
    const uint64_t by_share = (uint64_t)(share * width * height);
    return by_share > tolerance->pixels ? by_share : tolerance->pixels;
}

static uint8_t larger(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static uint8_t distance(uint8_t a, uint8_t b)
{
    return (uint8_t)(larger(a, b) - (a < b ? a : b));
}

static uint32_t pixel_error(const uint8_t expected[4], const uint8_t actual[4])
{
    return larger(larger(distance(expected[0], actual[0]), distance(expected[1], actual[1])),
                  larger(distance(expected[2], actual[2]), distance(expected[3], actual[3])));
}

static const uint8_t *pixel_at(const chiral_image *image, uint32_t x, uint32_t y)
{
    return image->pixels + 4 * ((size_t)y * image->width + x);
}

/* The most pixels whose squared errors always fit 32 bits, which keeps the vectors' lanes narrow.
 */
enum { SPAN_PIXELS = 16384 };

typedef struct span_errors {
    uint32_t squares, differing;
    uint8_t largest;
} span_errors;

/* Plain loops without branches, for the compiler to vectorise. */
static span_errors measure_span(const uint8_t *expected, const uint8_t *actual, size_t count,
                                uint8_t allowed)
{
    span_errors errors = {0};
    for (size_t i = 0; i < 4 * count; i++) {
        const int16_t difference = (int16_t)(expected[i] - actual[i]);
        errors.squares += (uint32_t)(difference * difference);
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t error = (uint8_t)pixel_error(expected + 4 * i, actual + 4 * i);
        errors.largest = larger(errors.largest, error);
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
           pixel_error(pixel_at(expected, left, y), pixel_at(actual, left, y)) <= allowed)
        left++;
    while (end > old_end &&
           pixel_error(pixel_at(expected, end - 1, y), pixel_at(actual, end - 1, y)) <= allowed)
        end--;
    const uint32_t top = is_first ? y : box->y;
    *box = (chiral_rectangle){left, top, end - left, y + 1 - top};
}

static double psnr_decibels(uint64_t squares, size_t channels)
{
    if (squares == 0)
        return INFINITY;
    return 10 * math_log2(255.0 * 255 * (double)channels / (double)squares) / math_log2(10);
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
        if (memcmp(pixel_at(expected, 0, y), pixel_at(actual, 0, y), 4 * (size_t)width) == 0)
            continue;
        const uint64_t before = result.differing_pixels;
        for (uint32_t x = 0, count; x < width; x += count) {
            count = width - x < SPAN_PIXELS ? width - x : SPAN_PIXELS;
            const span_errors errors =
                measure_span(pixel_at(expected, x, y), pixel_at(actual, x, y), count, allowed);
            squares += errors.squares;
            result.differing_pixels += errors.differing;
            result.largest_error = larger((uint8_t)result.largest_error, errors.largest);
        }
        if (result.differing_pixels > before)
            widen_box(&result.box, expected, actual, y, allowed);
    }
    result.psnr_decibels = psnr_decibels(squares, image_size(expected));
    result.allowed_pixels = allowed_pixels(tolerance, width, height);
    result.matches = result.differing_pixels <= result.allowed_pixels;
    return result;
}

typedef struct rgba {
    uint8_t red, green, blue, alpha;
} rgba;

/* Over white, in the lightest third of the greys, so that any mark stands out. */
static rgba faded(const uint8_t pixel[4])
{
    const uint32_t darkness = 255 - (2 * pixel[0] + 5 * pixel[1] + pixel[2]) / 8;
    const uint8_t grey = (uint8_t)(255 - darkness * pixel[3] / (3 * 255));
    return (rgba){grey, grey, grey, 255};
}

/* Orange turns red over the first 32 steps, where most errors are, and then darkens. */
static rgba heat(uint32_t error)
{
    return error < 32 ? (rgba){255, (uint8_t)(5 * (32 - error)), 0, 255}
                      : (rgba){(uint8_t)(255 - (error - 32) / 2), 0, 0, 255};
}

static bool covers(const chiral_image *image, uint32_t x, uint32_t y)
{
    return x < image->width && y < image->height;
}

/* The frame stands off from the box, so that a single pixel is easy to find and still shows. */
static bool is_on_frame(const chiral_rectangle *box, int64_t x, int64_t y)
{
    enum { MARGIN = 5 };
    const int64_t left = (int64_t)box->x - MARGIN, right = box->x + box->width - 1 + MARGIN;
    const int64_t top = (int64_t)box->y - MARGIN, bottom = box->y + box->height - 1 + MARGIN;
    return box->width > 0 && x >= left && x <= right && y >= top && y <= bottom &&
           (x == left || x == right || y == top || y == bottom);
}

static rgba diff_pixel(const chiral_image *expected, const chiral_image *actual, uint32_t x,
                       uint32_t y, uint32_t allowed)
{
    static const rgba tolerated = {150, 200, 255, 255};
    if (!covers(expected, x, y) || !covers(actual, x, y))
        return heat(255);
    const uint32_t error = pixel_error(pixel_at(expected, x, y), pixel_at(actual, x, y));
    return error > allowed ? heat(error) : error > 0 ? tolerated : faded(pixel_at(expected, x, y));
}

bool chiral_image_diff(const chiral_image *expected, const chiral_image *actual,
                       const chiral_tolerance *tolerance, chiral_image *diff, chiral_error *error)
{
    static const rgba frame = {0, 70, 220, 255};
    const uint32_t width = expected->width > actual->width ? expected->width : actual->width;
    const uint32_t height = expected->height > actual->height ? expected->height : actual->height;
    *diff = (chiral_image){0};
    rgba *pixels = memory_allocate((size_t)width * height, sizeof *pixels);
    if (!pixels)
        return fail_memory(error);
    *diff = (chiral_image){width, height, (uint8_t *)pixels};

    const chiral_rectangle box = chiral_image_compare(expected, actual, tolerance).box;
    const uint32_t allowed = tolerance ? tolerance->channel : 0;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            *pixels++ =
                is_on_frame(&box, x, y) ? frame : diff_pixel(expected, actual, x, y, allowed);
    return true;
}
