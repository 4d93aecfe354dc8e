/* Colours. */
#ifndef CHIRAL_COLOR_H
#define CHIRAL_COLOR_H

#include <chiral/core.h>

/* Linear light with sRGB's primaries. */
typedef struct chiral_color {
    float r, g, b;
} chiral_color;

/* 0xrrggbb in sRGB. */
CHIRAL_API chiral_color chiral_color_from_srgb(uint32_t rgb);

/* Reads "#rrggbb" or "#rgb" as sRGB, or "r,g,b" as linear numbers. */
CHIRAL_API bool chiral_color_parse(const char *text, chiral_color *color, chiral_error *error);

#endif
