/* The distinct colours start in one box. The box with the most squared error along one channel is
 * cut there at its mean, until the palette is full; each box then stands for its colours' mean.
 *
 * No library fits. libimagequant is under the GPL, works in floating point on OpenMP's threads, and
 * takes ten times as long to come under 1 dB nearer. On renders giflib's quantiser, which it has
 * deprecated, is over 12 dB worse and Leptonica's over 4, and both shift the background's colour.
 */
#include "image/movie/palette.h"

#include "base/memory.h"
#include "image/pixels.h"

#include <stdlib.h>
#include <string.h>

/* One distinct colour. */
typedef struct shade {
    uint8_t rgb[3];
    uint32_t count;
} shade;

typedef struct color_box {
    shade *shades;
    size_t count;
    uint64_t error; /* Along `channel`, which has the most. */
    int channel;
    uint8_t middle; /* Its mean, rounded down: some shades are above this, and some are not. */
    uint8_t mean[3];
} color_box;

static color_box box_around(shade *shades, size_t count)
{
    color_box box = {.shades = shades, .count = count};
    uint64_t pixels = 0, sums[3] = {}, squares[3] = {};
    for (const shade *each = shades; each < shades + count; each++) {
        pixels += each->count;
        for (int channel = 0; channel < 3; channel++) {
            const uint64_t value = each->rgb[channel];
            sums[channel] += value * each->count;
            squares[channel] += value * value * each->count;
        }
    }
    for (int channel = 0; pixels > 0 && channel < 3; channel++) {
        const uint64_t mean = (sums[channel] + pixels / 2) / pixels;
        const uint64_t error = squares[channel] + mean * mean * pixels - 2 * mean * sums[channel];
        box.mean[channel] = (uint8_t)mean;
        if (error > box.error) {
            box.error = error;
            box.channel = channel;
            box.middle = (uint8_t)(sums[channel] / pixels);
        }
    }
    return box;
}

static void swap_shades(shade *a, shade *b)
{
    const shade kept = *a;
    *a = *b;
    *b = kept;
}

/* Leaves the lower part in `box`, and returns the upper. */
static color_box cut(color_box *box)
{
    size_t lower = 0;
    for (size_t i = 0; i < box->count; i++) {
        /* Two upper shades may trade places too, which saves a branch that nothing can predict. */
        const bool is_lower = box->shades[i].rgb[box->channel] <= box->middle;
        swap_shades(&box->shades[lower], &box->shades[i]);
        lower += is_lower;
    }
    const color_box upper = box_around(box->shades + lower, box->count - lower);
    *box = box_around(box->shades, lower);
    return upper;
}

/* Returns how many boxes there are. The first holds the commonest shade alone. */
static size_t fill_boxes(shade *shades, size_t shade_count, color_box boxes[PALETTE_CLEAR])
{
    if (shade_count == 0)
        return 0;
    for (size_t i = 1; i < shade_count; i++)
        if (shades[i].count > shades[0].count)
            swap_shades(&shades[0], &shades[i]);
    boxes[0] = box_around(shades, 1);
    boxes[1] = box_around(shades + 1, shade_count - 1);
    size_t count = 2;
    while (count < PALETTE_CLEAR) {
        color_box *worst = boxes;
        for (size_t i = 1; i < count; i++)
            worst = boxes[i].error > worst->error ? &boxes[i] : worst;
        if (worst->error == 0)
            break;
        boxes[count++] = cut(worst);
    }
    return count;
}

/* The colour cube in cells of 4×4×4. Only a cell that the picture uses gets its 64 entries. Each is
 * first the number of a shade, and later its place in the palette. Numbers start at 1. */
enum { CELL_COUNT = 1 << 18 };

typedef struct color_cell {
    uint32_t entries[64];
} color_cell;

typedef struct histogram {
    uint32_t *cell_numbers;
    ARRAY(color_cell) cells;
    ARRAY(shade) shades;
} histogram;

static uint32_t *cell_number(const histogram *seen, const uint8_t rgb[3])
{
    return &seen->cell_numbers[rgb[0] / 4 << 12 | rgb[1] / 4 << 6 | rgb[2] / 4];
}

static uint32_t *entry_of(const histogram *seen, const uint8_t rgb[3])
{
    color_cell *cell = &seen->cells.items[*cell_number(seen, rgb) - 1];
    return &cell->entries[rgb[0] % 4 << 4 | rgb[1] % 4 << 2 | rgb[2] % 4];
}

static bool count_color(histogram *seen, const uint8_t rgb[3], uint32_t count)
{
    if (*cell_number(seen, rgb) == 0) {
        if (!ARRAY_PUSH(seen->cells, (color_cell){}))
            return false;
        *cell_number(seen, rgb) = (uint32_t)seen->cells.count;
    }
    uint32_t *number = entry_of(seen, rgb);
    if (*number == 0) {
        if (!ARRAY_PUSH(seen->shades, (shade){{rgb[0], rgb[1], rgb[2]}, 0}))
            return false;
        *number = (uint32_t)seen->shades.count;
    }
    seen->shades.items[*number - 1].count += count;
    return true;
}

static void choose_colors(histogram *seen, uint8_t colors[PALETTE_SIZE][3])
{
    color_box boxes[PALETTE_CLEAR];
    const size_t box_count = fill_boxes(seen->shades.items, seen->shades.count, boxes);
    memset(colors, 0, PALETTE_SIZE * sizeof *colors);
    for (uint32_t index = 0; index < box_count; index++) {
        const color_box *box = &boxes[index];
        memcpy(colors[index], box->mean, sizeof box->mean);
        for (size_t i = 0; i < box->count; i++)
            *entry_of(seen, box->shades[i].rgb) = index;
    }
}

static bool is_opaque(const uint8_t pixel[4])
{
    return pixel[3] >= 128;
}

/* How many pixels are like the first. Most of a frame is often background. */
static uint32_t run_length(const uint8_t *first, const uint8_t *end)
{
    const uint8_t *pixel = first + 4;
    while (pixel < end && memcmp(pixel, first, 4) == 0)
        pixel += 4;
    return (uint32_t)((pixel - first) / 4);
}

bool palette_choose(const chiral_image *picture, uint8_t colors[PALETTE_SIZE][3], uint8_t *indices)
{
    histogram seen = {.cell_numbers = calloc(CELL_COUNT, sizeof *seen.cell_numbers)};
    bool ok = seen.cell_numbers && ARRAY_RESERVE(seen.shades, PALETTE_SIZE) && seen.shades.items;
    const uint8_t *end = picture->pixels + image_size(picture);
    for (const uint8_t *pixel = picture->pixels; ok && pixel < end;) {
        const uint32_t count = run_length(pixel, end);
        ok = !is_opaque(pixel) || count_color(&seen, pixel, count);
        pixel += 4 * count;
    }
    if (ok)
        choose_colors(&seen, colors);
    for (const uint8_t *pixel = picture->pixels; ok && pixel < end; pixel += 4)
        *indices++ = is_opaque(pixel) ? (uint8_t)*entry_of(&seen, pixel) : PALETTE_CLEAR;
    free(seen.cell_numbers);
    free(seen.cells.items);
    free(seen.shades.items);
    return ok;
}
