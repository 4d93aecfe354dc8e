/* Passes as pictures to look at. The painters fill in the colours of an opaque, black picture, and
 * leave it where nothing is. */
#include "passes.h"

#include <math.h>
#include <string.h>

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

static bool is_something(const float vector[3])
{
    return vector[0] != 0 || vector[1] != 0 || vector[2] != 0;
}

/* Each component, from its `low` to `span` above that, becomes one channel. */
static void paint_vectors(const float *vectors, size_t count, const double low[3], double span,
                          uint8_t (*pixels)[4])
{
    const double scale = span > 0 ? 1 / span : 0;
    for (size_t i = 0; i < count; i++)
        if (is_something(vectors + 3 * i))
            for (int channel = 0; channel < 3; channel++)
                pixels[i][channel] =
                    byte_from_share((vectors[3 * i + channel] - low[channel]) * scale);
}

/* The colour cube is fitted around what is in view. */
static void paint_positions(const float *positions, size_t count, uint8_t (*pixels)[4])
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const float *point = positions; point < positions + 3 * count; point += 3)
        for (int axis = 0; axis < 3 && is_something(point); axis++) {
            low[axis] = point[axis] < low[axis] ? point[axis] : low[axis];
            high[axis] = point[axis] > high[axis] ? point[axis] : high[axis];
        }
    const double span = fmax(high[0] - low[0], fmax(high[1] - low[1], high[2] - low[2]));
    paint_vectors(positions, count, low, span, pixels);
}

/* In sRGB, through a table that is fine enough for the darkest bytes. */
static void paint_colors(const float *colors, size_t count, uint8_t (*pixels)[4])
{
    enum { STEPS = 1 << 14 };
    uint8_t bytes[STEPS + 1];
    for (uint32_t byte = 0, step = 0; byte <= 255; byte++) {
        const double halfway =
            byte == 255
                ? 1
                : ((double)chiral_color_from_srgb(byte).b + chiral_color_from_srgb(byte + 1).b) / 2;
        for (; step <= halfway * STEPS; step++)
            bytes[step] = (uint8_t)byte;
    }
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++) {
            const float light = colors[3 * i + channel];
            if (light > 0)
                pixels[i][channel] = bytes[light < 1 ? (int)(light * STEPS + 0.5) : STEPS];
        }
}

/* Red is u and green is v. Beyond 0 to 1 they repeat, as a texture does. */
static void paint_uvs(const float *uvs, size_t count, uint8_t (*pixels)[4])
{
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 2; channel++) {
            const double value = uvs[2 * i + channel];
            pixels[i][channel] =
                byte_from_share(value >= 0 && value <= 1 ? value : value - floor(value));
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
    switch (kind) {
    case PASS_NORMAL:
    case PASS_CAMERA_NORMAL:
        paint_vectors(array->values, count, (const double[]){-1, -1, -1}, 2, pixels);
        break;
    case PASS_BARYCENTRIC:
        paint_vectors(array->values, count, (const double[]){0, 0, 0}, 1, pixels);
        break;
    case PASS_POSITION:
        paint_positions(array->values, count, pixels);
        break;
    case PASS_ALBEDO:
        paint_colors(array->values, count, pixels);
        break;
    case PASS_UV:
        paint_uvs(array->values, count, pixels);
        break;
    case PASS_TRIANGLE:
    case PASS_INSTANCE:
    case PASS_MATERIAL:
        paint_numbers(array->values, count, kind == PASS_INSTANCE ? 0 : -1, pixels);
        break;
    case PASS_FACING:
        paint_facing(array->values, count, pixels);
        break;
    default:
        paint_depth(array->values, count, pixels);
    }
}
