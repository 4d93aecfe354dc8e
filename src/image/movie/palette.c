/* The distinct colours start in one box. The box with the most squared error along one channel is
 * cut there at its mean, until the palette is full; each box then stands for its colours' mean. */
#include "image/movie/palette.h"

#include "base/memory.h"
#include "base/radix_sort.h"

#include <stdlib.h>
#include <string.h>

/* One distinct colour, and its run of the pixels once they are sorted by colour. */
typedef struct shade {
    uint8_t rgb[3];
    uint32_t first, count;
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
    uint64_t pixels = 0, sums[3] = {0}, squares[3] = {0};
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
    for (size_t i = 0; i < box->count; i++)
        if (box->shades[i].rgb[box->channel] <= box->middle)
            swap_shades(&box->shades[lower++], &box->shades[i]);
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

static uint32_t gather_opaque(const chiral_image *picture, sort_item *pixels)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < picture->width * picture->height; i++) {
        const uint8_t *pixel = picture->pixels + (size_t)4 * i;
        if (pixel[3] >= 128)
            pixels[count++] = (sort_item){(uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]), i};
    }
    return count;
}

static bool assign(const sort_item *sorted, uint32_t count, uint8_t colors[PALETTE_SIZE][3],
                   uint8_t *indices)
{
    ARRAY(shade) shades = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const uint32_t key = sorted[first].key;
        while (end < count && sorted[end].key == key)
            end++;
        const shade found = {
            {(uint8_t)(key >> 16), (uint8_t)(key >> 8), (uint8_t)key}, first, end - first};
        if (!ARRAY_PUSH(shades, found)) {
            free(shades.items);
            return false;
        }
    }
    color_box boxes[PALETTE_CLEAR];
    const size_t box_count = fill_boxes(shades.items, shades.count, boxes);
    for (size_t index = 0; index < box_count; index++) {
        const color_box *box = &boxes[index];
        memcpy(colors[index], box->mean, sizeof box->mean);
        for (const shade *each = box->shades; each < box->shades + box->count; each++)
            for (uint32_t i = each->first; i < each->first + each->count; i++)
                indices[sorted[i].value] = (uint8_t)index;
    }
    free(shades.items);
    return true;
}

bool palette_choose(const chiral_image *picture, uint8_t colors[PALETTE_SIZE][3], uint8_t *indices)
{
    const size_t area = (size_t)picture->width * picture->height;
    memset(colors, 0, PALETTE_SIZE * sizeof *colors);
    memset(indices, PALETTE_CLEAR, area);
    sort_item *pixels = memory_allocate(2 * area, sizeof *pixels);
    if (!pixels)
        return false;
    const uint32_t count = gather_opaque(picture, pixels);
    const sort_item *sorted = radix_sort(pixels, pixels + area, count, 24, NULL);
    const bool ok = sorted && assign(sorted, count, colors, indices);
    free(pixels);
    return ok;
}
