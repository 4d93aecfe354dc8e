/* Radiance .hdr files. Pixels stay in the file's four bytes each: stb_image would triple the
 * memory, take most of the time that an environment may, and not notice a truncated file. */
#ifndef IMAGE_RADIANCE_H
#define IMAGE_RADIANCE_H

#include "base/file.h"

/* From the lowest byte up: red, green, blue and an exponent e. They are scaled by 2^(e - 136).
 * Radiance's own reader adds a half to each first, which would put green and blue in a pure red. */
typedef uint32_t rgbe_pixel;

typedef struct radiance_image {
    uint32_t width, height;
    rgbe_pixel *pixels; /* From the top row down. Release them with free(). */
} radiance_image;

/* Messages give the cause alone, as in decode.h. */
bool radiance_decode(byte_span file, uint32_t max_side, radiance_image *image, chiral_error *error);

#endif
