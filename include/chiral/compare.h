/* Comparing pictures, for golden-image tests. */
#ifndef CHIRAL_COMPARE_H
#define CHIRAL_COMPARE_H

#include <chiral/image.h>

/* All zeros is exact. */
typedef struct chiral_tolerance {
    uint32_t channel; /* A pixel differs if red, green, blue or alpha is off by more steps. */
    uint64_t pixels;  /* This many may differ, */
    double share;     /* or this share of the picture, from 0 to 1, if that is more. */
} chiral_tolerance;

typedef struct chiral_rectangle {
    uint32_t x, y, width, height; /* x and y are the top left pixel's column and row. */
} chiral_rectangle;

typedef struct chiral_comparison {
    bool matches;
    bool same_size; /* If not, the pictures do not match and the rest is zero. */

    uint64_t allowed_pixels; /* What the tolerance comes to at this size. */
    uint64_t differing_pixels;
    chiral_rectangle box; /* Around those; all zeros if there are none. */

    /* Over all four channels of every pixel, whatever the tolerance. */
    uint32_t largest_error;
    double psnr_decibels; /* INFINITY for equal pictures. */
} chiral_comparison;

/* Colours count even where alpha is 0. `tolerance` is NULL for exact. */
CHIRAL_API chiral_comparison chiral_image_compare(const chiral_image *expected,
                                                  const chiral_image *actual,
                                                  const chiral_tolerance *tolerance);

/* An opaque picture to look at: `expected` in pale grey, the pixels that differ from orange (by one
 * step) to dark red, those within the tolerance in pale blue, and a frame around the differences.
 * It is as large as both pictures, and what only one covers differs. Release it with
 * chiral_image_free. */
CHIRAL_API bool chiral_image_diff(const chiral_image *expected, const chiral_image *actual,
                                  const chiral_tolerance *tolerance, chiral_image *diff,
                                  chiral_error *error);

#endif
