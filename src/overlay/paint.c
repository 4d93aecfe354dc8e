/* A pixel's coverage is how far its centre lies inside the outline, plus a half. */
#include "overlay/paint.h"

#include "image/pixels.h"
#include "math/elementary.h"

#include <math.h>

enum { RUN = 64 }; /* Pixels of a row that are measured at once. */

/* Pixels from `first` to below `end`. */
typedef struct span {
    uint32_t first, end;
} span;

/* Those of `within` whose centres are less than `reach` beyond the ends. */
static span span_around(double one_end, double other_end, double reach, span within)
{
    const double low = math_min(one_end, other_end) - reach + 0.5;
    const double high = math_max(one_end, other_end) + reach + 0.5;
    return (span){(uint32_t)math_clamp(low, within.first, within.end),
                  (uint32_t)math_clamp(high, within.first, within.end)};
}

static uint32_t alpha_at(double squared_distance, double radius, uint32_t color)
{
    const double coverage = math_clamp(radius + 0.5 - sqrt(squared_distance), 0, 1);
    return (uint32_t)(coverage * (color & 0xff) + 0.5);
}

/* Porter and Duff's "over", for straight alpha. */
static inline void blend(uint8_t pixel[4], uint32_t color, uint32_t alpha)
{
    if (alpha == 0)
        return;
    const uint32_t over = alpha * 255, under = pixel[3] * (255 - alpha), total = over + under;
    for (int channel = 0; channel < 3; channel++) {
        const uint32_t sum =
            (color >> (24 - 8 * channel) & 0xff) * over + pixel[channel] * under + total / 2;
        /* Most pictures are opaque, and dividing by a constant is a multiplication. */
        pixel[channel] = (uint8_t)(total == 255 * 255 ? sum / (255 * 255) : sum / total);
    }
    pixel[3] = (uint8_t)((total + 127) / 255);
}

static double squared_distance_to(const segment *line, spot point)
{
    const spot along = {line->to.x - line->from.x, line->to.y - line->from.y};
    const spot offset = {point.x - line->from.x, point.y - line->from.y};
    /* A dot has no length, and the clamp turns its NaN into 0. */
    const double share = math_clamp(
        (offset.x * along.x + offset.y * along.y) / (along.x * along.x + along.y * along.y), 0, 1);
    const spot away = {offset.x - share * along.x, offset.y - share * along.y};
    return away.x * away.x + away.y * away.y;
}

static void paint_run(const chiral_image *image, const segment *segments, size_t count,
                      double radius, uint32_t color, span run, uint32_t y)
{
    uint8_t alphas[RUN] = {};
    for (const segment *line = segments; line < segments + count; line++) {
        if (y + 1 <= math_min(line->from.y, line->to.y) - radius ||
            y >= math_max(line->from.y, line->to.y) + radius)
            continue;
        const span near = span_around(line->from.x, line->to.x, radius + 0.5, run);
        for (uint32_t x = near.first; x < near.end; x++) {
            const uint32_t alpha =
                alpha_at(squared_distance_to(line, (spot){x + 0.5, y + 0.5}), radius, color);
            uint8_t *most = &alphas[x - run.first];
            *most = alpha > *most ? (uint8_t)alpha : *most;
        }
    }
    for (uint32_t x = run.first; x < run.end; x++)
        blend(image_pixel(image, x, y), color, alphas[x - run.first]);
}

void paint_strokes(const chiral_image *image, const segment *segments, size_t count, double radius,
                   uint32_t color)
{
    if (count == 0)
        return;
    spot low = segments->from, high = low;
    for (size_t i = 0; i < 2 * count; i++) {
        const spot end = i % 2 ? segments[i / 2].to : segments[i / 2].from;
        low = (spot){math_min(low.x, end.x), math_min(low.y, end.y)};
        high = (spot){math_max(high.x, end.x), math_max(high.y, end.y)};
    }
    const span columns = span_around(low.x, high.x, radius + 0.5, (span){0, image->width});
    const span rows = span_around(low.y, high.y, radius + 0.5, (span){0, image->height});
    for (uint32_t y = rows.first; y < rows.end; y++)
        for (uint32_t x = columns.first; x < columns.end; x += RUN)
            paint_run(image, segments, count, radius, color,
                      (span){x, columns.end - x < RUN ? columns.end : x + RUN}, y);
}

void paint_panel(const chiral_image *image, spot low, spot high, double radius, uint32_t color)
{
    const span columns = span_around(low.x, high.x, 0.5, (span){0, image->width});
    const span rows = span_around(low.y, high.y, 0.5, (span){0, image->height});
    const span middle = span_around(low.x + radius, high.x - radius, 0, columns);
    for (uint32_t y = rows.first; y < rows.end; y++) {
        const double down = y + 0.5 - math_clamp(y + 0.5, low.y + radius, high.y - radius);
        const uint32_t level = alpha_at(down * down, radius, color);
        for (uint32_t x = columns.first; x < columns.end; x++) {
            uint32_t alpha = level;
            if (x < middle.first || x >= middle.end) {
                const double side = x + 0.5 - math_clamp(x + 0.5, low.x + radius, high.x - radius);
                alpha = alpha_at(side * side + down * down, radius, color);
            }
            blend(image_pixel(image, x, y), color, alpha);
        }
    }
}
