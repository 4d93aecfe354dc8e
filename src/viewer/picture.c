#include "picture.h"

#include "quality.h"

#include <string.h>

void picture_release(picture *drawn)
{
    buffers_release(&drawn->buffers);
    *drawn = (picture){};
}

static bool make_room(picture *drawn, pass kind, const chiral_settings *settings, report *out)
{
    return drawn->buffers.arrays[kind].values || buffers_add(&drawn->buffers, kind, settings, out);
}

bool picture_draw(picture *drawn, const view *shot, pass shown, int level, report *out)
{
    const chiral_array *colors = &drawn->buffers.arrays[PASS_COLOR];
    if (colors->width != shot->settings.width || colors->height != shot->settings.height)
        picture_release(drawn);
    if (!make_room(drawn, PASS_COLOR, &shot->settings, out) ||
        !make_room(drawn, shown, &shot->settings, out))
        return false;

    view coarse = *shot;
    quality_apply(level, &coarse.settings);
    frame_buffers used = {};
    chiral_array *array = &used.arrays[shown];
    *array = drawn->buffers.arrays[shown];
    array->width = coarse.settings.width;
    array->height = coarse.settings.height;
    const chiral_target target = buffers_target(&used);
    drawn->image = (chiral_image){};
    if (!view_draw(&coarse, 0, &target, out))
        return false;
    drawn->image = (chiral_image){array->width, array->height, colors->values};
    drawn->is_opaque =
        shown != PASS_COLOR || shot->settings.background != CHIRAL_BACKGROUND_TRANSPARENT;
    if (shown != PASS_COLOR)
        pass_paint(array, shown, colors->values);
    return true;
}

static void stretch_row(const uint8_t *from, uint32_t from_width, uint8_t *to, uint32_t to_width)
{
    if (from_width == to_width) {
        memcpy(to, from, 4 * (size_t)to_width);
        return;
    }
    const uint64_t step = ((uint64_t)from_width << 32) / to_width;
    uint64_t place = step / 2;
    for (uint32_t x = 0; x < to_width; x++, place += step)
        memcpy(to + 4 * x, from + 4 * (place >> 32), 4);
}

static void put_grey_behind(uint8_t pixel[4], uint8_t grey)
{
    const uint32_t alpha = pixel[3];
    if (alpha == 0)
        memset(pixel, grey, 3);
    else if (alpha < 255)
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * alpha + grey * (255 - alpha) + 127) / 255);
    pixel[3] = 255;
}

static void put_squares_behind(uint8_t *row, uint32_t width, uint32_t y, uint32_t square)
{
    bool is_dark = y / square % 2;
    for (uint32_t left = 0; left < width; left += square, is_dark = !is_dark)
        for (uint32_t x = left; x < left + square && x < width; x++)
            put_grey_behind(row + 4 * x, is_dark ? 0xcc : 0xee);
}

void picture_show(const picture *drawn, const chiral_image *screen, uint32_t square)
{
    uint8_t grey[4] = {0x50, 0x54, 0x5c, 0xff};
    const chiral_image source = drawn->image.pixels ? drawn->image : (chiral_image){1, 1, grey};
    const size_t pitch = 4 * (size_t)screen->width;
    for (uint32_t y = 0, last = UINT32_MAX; y < screen->height; y++) {
        const uint32_t from = (2 * y + 1) * source.height / (2 * screen->height);
        uint8_t *row = screen->pixels + y * pitch;
        if (from == last)
            memcpy(row, row - pitch, pitch);
        else
            stretch_row(source.pixels + 4 * (size_t)from * source.width, source.width, row,
                        screen->width);
        last = from;
    }
    for (uint32_t y = 0; drawn->image.pixels && !drawn->is_opaque && y < screen->height; y++)
        put_squares_behind(screen->pixels + y * pitch, screen->width, y, square);
}
