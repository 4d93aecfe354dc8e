/* Writing on a picture, in a small stroke font that gives the same pixels everywhere. */
#ifndef CHIRAL_TEXT_H
#define CHIRAL_TEXT_H

#include <chiral/image.h>

typedef struct chiral_text_style {
    /* The height of a line in pixels, at most 1024. A character is half as wide, rounded up.
     * Multiples of 18 are the crispest. */
    uint32_t size;
    /* 0xrrggbbaa in sRGB. The panel lies behind the text, and reaches a margin of one character
     * to either side and half of that above and below. */
    uint32_t color, panel;
} chiral_text_style;

/* White on a dark panel, which can be read on any picture; 18 pixels. */
CHIRAL_API chiral_text_style chiral_text_style_default(void);

/* Changes the picture's pixels. `x` and `y` are the top left corner of the panel; what falls
 * outside the picture is left out. '\n' starts a line. Any other character that is not printable
 * ASCII shows as one box. */
CHIRAL_API void chiral_image_draw_text(const chiral_image *image, int32_t x, int32_t y,
                                       const char *text, const chiral_text_style *style);

/* The size of the panel, in pixels. */
CHIRAL_API void chiral_text_measure(const char *text, const chiral_text_style *style,
                                    uint32_t *width, uint32_t *height);

#endif
