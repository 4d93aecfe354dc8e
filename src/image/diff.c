/* Draws the difference between two pictures, for a person to look at. */
#include "base/error.h"
#include "base/memory.h"
#include "image/pixels.h"

#include <chiral/compare.h>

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
    const uint32_t error = pixel_error(image_pixel(expected, x, y), image_pixel(actual, x, y));
    return error > allowed ? heat(error)
           : error > 0     ? tolerated
                           : faded(image_pixel(expected, x, y));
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
