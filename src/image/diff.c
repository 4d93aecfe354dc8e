/* Draws the difference between two pictures, for a person to look at. */
#include "base/error.h"
#include "base/memory.h"
#include "image/pixels.h"

#include <chiral/compare.h>

#include <string.h>

/* Pixels are words, and every choice is a selection, for the compiler to vectorise. */
static uint32_t opaque(uint32_t red, uint32_t green, uint32_t blue)
{
    return red | green << 8 | blue << 16 | 0xff000000;
}

/* Over white, in the lightest third of the greys, so that any mark stands out. */
static uint32_t faded(uint32_t pixel)
{
    const uint32_t red = pixel & 0xff, green = pixel >> 8 & 0xff, blue = pixel >> 16 & 0xff;
    const uint16_t darkness = (uint16_t)(255 - (2 * red + 5 * green + blue) / 8);
    const uint32_t grey = 255 - (uint16_t)(darkness * (pixel >> 24)) / (3 * 255);
    return opaque(grey, grey, grey);
}

/* Orange turns red over the first 32 steps, where most errors are, and then darkens. */
static uint32_t heat(uint32_t error)
{
    return error < 32 ? opaque(255, 5 * (32 - error), 0) : opaque(255 - (error - 32) / 2, 0, 0);
}

static void paint_row(const uint8_t *expected, const uint8_t *actual, size_t count,
                      uint32_t allowed, uint32_t *restrict row)
{
    for (size_t x = 0; x < count; x++) {
        uint32_t pixel;
        memcpy(&pixel, expected + 4 * x, sizeof pixel);
        const uint32_t error = pixel_error(expected + 4 * x, actual + 4 * x);
        const uint32_t marked = error > allowed ? heat(error) : opaque(150, 200, 255);
        const uint32_t unmarked = faded(pixel), is_marked = -(uint32_t)(error > 0);
        row[x] = (marked & is_marked) | (unmarked & ~is_marked);
    }
}

static void paint_frame_pixel(const chiral_image *diff, int64_t x, int64_t y)
{
    if (x >= 0 && x < diff->width && y >= 0 && y < diff->height)
        memcpy(image_pixel(diff, (uint32_t)x, (uint32_t)y), &(uint32_t){opaque(0, 70, 220)}, 4);
}

/* The frame stands off from the box, so that a single pixel is easy to find and still shows. */
static void paint_frame(const chiral_image *diff, chiral_rectangle box)
{
    enum { MARGIN = 5 };
    const int64_t left = (int64_t)box.x - MARGIN, right = box.x + box.width - 1 + MARGIN;
    const int64_t top = (int64_t)box.y - MARGIN, bottom = box.y + box.height - 1 + MARGIN;
    for (int64_t x = left; x <= right; x++) {
        paint_frame_pixel(diff, x, top);
        paint_frame_pixel(diff, x, bottom);
    }
    for (int64_t y = top; y <= bottom; y++) {
        paint_frame_pixel(diff, left, y);
        paint_frame_pixel(diff, right, y);
    }
}

bool chiral_image_diff(const chiral_image *expected, const chiral_image *actual,
                       const chiral_tolerance *tolerance, chiral_image *diff, chiral_error *error)
{
    const uint32_t width = expected->width > actual->width ? expected->width : actual->width;
    const uint32_t height = expected->height > actual->height ? expected->height : actual->height;
    *diff = (chiral_image){};
    uint32_t *row = memory_allocate((size_t)width * height, sizeof *row);
    if (!row)
        return fail_memory(error);
    *diff = (chiral_image){width, height, (uint8_t *)row};

    const uint32_t narrower = expected->width < actual->width ? expected->width : actual->width;
    for (uint32_t y = 0; y < height; y++, row += width) {
        const uint32_t shared = y < expected->height && y < actual->height ? narrower : 0;
        if (shared > 0)
            paint_row(image_pixel(expected, 0, y), image_pixel(actual, 0, y), shared,
                      tolerance ? tolerance->channel : 0, row);
        for (uint32_t x = shared; x < width; x++)
            row[x] = heat(255);
    }
    const chiral_rectangle box = chiral_image_compare(expected, actual, tolerance).box;
    if (box.width > 0)
        paint_frame(diff, box);
    return true;
}
