/* Rectangles of pixels, with both ends included. */
#ifndef PIPELINE_PIXEL_BOX_H
#define PIPELINE_PIXEL_BOX_H

#include <stdint.h>

typedef struct pixel_box {
    int16_t left, top, right, bottom;
} pixel_box;

static inline pixel_box box_empty(void)
{
    return (pixel_box){INT16_MAX, INT16_MAX, -1, -1};
}

static inline bool box_is_empty(pixel_box box)
{
    return (box.left > box.right) | (box.top > box.bottom);
}

static inline pixel_box box_shift(pixel_box box, int32_t x, int32_t y)
{
    return (pixel_box){(int16_t)(box.left + x), (int16_t)(box.top + y), (int16_t)(box.right + x),
                       (int16_t)(box.bottom + y)};
}

static inline int16_t box_lower(int16_t a, int16_t b)
{
    return (int16_t)(a < b ? a : b);
}

static inline int16_t box_higher(int16_t a, int16_t b)
{
    return (int16_t)(a > b ? a : b);
}

static inline pixel_box box_overlap(pixel_box a, pixel_box b)
{
    return (pixel_box){box_higher(a.left, b.left), box_higher(a.top, b.top),
                       box_lower(a.right, b.right), box_lower(a.bottom, b.bottom)};
}

static inline pixel_box box_around(pixel_box a, pixel_box b)
{
    return (pixel_box){box_lower(a.left, b.left), box_lower(a.top, b.top),
                       box_higher(a.right, b.right), box_higher(a.bottom, b.bottom)};
}

#endif
