/* Reducing a picture to a palette, in whole numbers, so that every machine chooses the same one. */
#ifndef IMAGE_MOVIE_PALETTE_H
#define IMAGE_MOVIE_PALETTE_H

#include <chiral/image.h>

/* The last index is kept for pixels that are more than half transparent. */
enum { PALETTE_SIZE = 256, PALETTE_CLEAR = PALETTE_SIZE - 1 };

/* Fills the palette, and an index for each pixel. A picture with few enough colours keeps them all,
 * and any picture keeps its commonest, which is mostly the background. False if memory is out. */
bool palette_choose(const chiral_image *picture, uint8_t colors[PALETTE_SIZE][3], uint8_t *indices);

#endif
