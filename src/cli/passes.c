#include "passes.h"

#include "heap.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    uint32_t channels;
    chiral_number type;
} layouts[PASS_COUNT] = {
    [PASS_DEPTH] = {"depth", 1, CHIRAL_FLOAT32},
    [PASS_NORMAL] = {"normal", 3, CHIRAL_FLOAT32},
    [PASS_BARYCENTRIC] = {"barycentric", 3, CHIRAL_FLOAT32},
    [PASS_TRIANGLE] = {"triangle", 1, CHIRAL_INT32},
    [PASS_INSTANCE] = {"instance", 1, CHIRAL_INT32},
    [PASS_FACING] = {"facing", 1, CHIRAL_INT32},
    [PASS_COLOR] = {"color", 1, CHIRAL_INT32}, /* Four bytes. */
};

const char *pass_name(pass kind)
{
    return layouts[kind].name;
}

bool buffers_add(frame_buffers *buffers, pass kind, const chiral_settings *settings, report *out)
{
    enum { CACHE_LINE = 64 };
    chiral_array *array = &buffers->arrays[kind];
    *array = (chiral_array){settings->width, settings->height, layouts[kind].channels,
                            layouts[kind].type, NULL};
    const size_t size = (size_t)array->width * array->height * array->channels * sizeof(int32_t);
    if (posix_memalign(&array->values, CACHE_LINE, size) != 0)
        return fail_memory(out);
    heap_prefer_huge_pages(array->values, size);
    return true;
}

void buffers_release(frame_buffers *buffers)
{
    for (pass kind = 0; kind < PASS_COUNT; kind++)
        free(buffers->arrays[kind].values);
}

chiral_target buffers_target(const frame_buffers *buffers)
{
    const chiral_array *arrays = buffers->arrays;
    return (chiral_target){.color = arrays[PASS_COLOR].values,
                           .depth = arrays[PASS_DEPTH].values,
                           .normal = arrays[PASS_NORMAL].values,
                           .barycentric = arrays[PASS_BARYCENTRIC].values,
                           .triangle = arrays[PASS_TRIANGLE].values,
                           .instance = arrays[PASS_INSTANCE].values,
                           .facing = arrays[PASS_FACING].values};
}

/* The painters fill in the colours of an opaque, black picture, and leave it where nothing is. */

static uint8_t byte_from_share(double share)
{
    return share > 0 ? (uint8_t)(share < 1 ? share * 255 + 0.5 : 255) : 0;
}

/* White at the nearest point, down to a grey at the farthest that still stands out from black. */
static void paint_depth(const float *depths, size_t count, uint8_t (*pixels)[4])
{
    double nearest = INFINITY, farthest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        if (depths[i] != 0) {
            nearest = depths[i] < nearest ? depths[i] : nearest;
            farthest = depths[i] > farthest ? depths[i] : farthest;
        }
    const double fade = farthest > nearest ? 0.8 / (farthest - nearest) : 0;
    for (size_t i = 0; i < count; i++)
        if (depths[i] != 0)
            pixels[i][0] = pixels[i][1] = pixels[i][2] =
                byte_from_share(1 - (depths[i] - nearest) * fade);
}

/* Each component from `low` to 1 becomes one channel. */
static void paint_vectors(const float *vectors, size_t count, double low, uint8_t (*pixels)[4])
{
    for (size_t i = 0; i < count; i++) {
        const float *vector = vectors + 3 * i;
        if (vector[0] != 0 || vector[1] != 0 || vector[2] != 0)
            for (int channel = 0; channel < 3; channel++)
                pixels[i][channel] = byte_from_share((vector[channel] - low) / (1 - low));
    }
}

/* Multiplying by the golden ratio's share of 2³² gives neighbouring numbers unlike colours. */
static void paint_numbers(const int32_t *numbers, size_t count, int32_t nothing,
                          uint8_t (*pixels)[4])
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t mixed = (uint32_t)(numbers[i] + 1) * 0x9e3779b9U;
        for (int channel = 0; numbers[i] != nothing && channel < 3; channel++)
            pixels[i][channel] = (uint8_t)(64 + (mixed >> (24 - 8 * channel) & 0xff) * 3 / 4);
    }
}

static void paint_facing(const int32_t *sides, size_t count, uint8_t (*pixels)[4])
{
    static const uint8_t front_blue[] = {70, 120, 230}, back_red[] = {235, 60, 50};
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; sides[i] != 0 && channel < 3; channel++)
            pixels[i][channel] = sides[i] > 0 ? front_blue[channel] : back_red[channel];
}

void pass_paint(const chiral_array *array, pass kind, uint8_t (*pixels)[4])
{
    static const uint8_t black[4] = {0, 0, 0, 255};
    const size_t count = (size_t)array->width * array->height;
    for (size_t i = 0; i < count; i++)
        memcpy(pixels[i], black, sizeof black);
    if (kind == PASS_FACING)
        paint_facing(array->values, count, pixels);
    else if (array->type == CHIRAL_INT32)
        paint_numbers(array->values, count, kind == PASS_TRIANGLE ? -1 : 0, pixels);
    else if (array->channels == 3)
        paint_vectors(array->values, count, kind == PASS_NORMAL ? -1 : 0, pixels);
    else
        paint_depth(array->values, count, pixels);
}

static bool save_painted(const chiral_array *array, pass kind, const char *path, report *out)
{
    uint8_t(*pixels)[4] = calloc((size_t)array->width * array->height, sizeof *pixels);
    if (!pixels)
        return fail_memory(out);
    pass_paint(array, kind, pixels);
    const chiral_image image = {array->width, array->height, (uint8_t *)pixels};
    const bool saved = chiral_image_save_png(&image, path, &out->error);
    free(pixels);
    return saved;
}

bool buffers_save(const frame_buffers *buffers, pass kind, const char *path, report *out)
{
    const chiral_array *array = &buffers->arrays[kind];
    if (kind == PASS_COLOR)
        return chiral_image_save_png(&(chiral_image){array->width, array->height, array->values},
                                     path, &out->error);
    return text_ends_with(path, ".png") ? save_painted(array, kind, path, out)
                                        : chiral_array_save_npy(array, path, &out->error);
}
