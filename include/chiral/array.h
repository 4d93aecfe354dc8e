/* The data passes of a rendered picture, and their files. */
#ifndef CHIRAL_ARRAY_H
#define CHIRAL_ARRAY_H

#include <chiral/core.h>

typedef enum chiral_number { CHIRAL_FLOAT32, CHIRAL_INT32 } chiral_number;

/* `channels` numbers a pixel, from the top row down: a pass of a rendered picture. */
typedef struct chiral_array {
    uint32_t width, height, channels;
    chiral_number type;
    void *values;
} chiral_array;

/* Writes NumPy's format, of shape (height, width) or (height, width, channels), atomically. */
CHIRAL_API bool chiral_array_save_npy(const chiral_array *array, const char *path,
                                      chiral_error *error);

/* Writes a depth pass as a 16-bit grey PNG, atomically. A pixel is its depth times `scale`,
 * rounded, and is 0 only where nothing is. The text chunk "depth_scale" states the scale. Fails,
 * and writes nothing, if a depth does not fit. */
CHIRAL_API bool chiral_array_save_depth_png(const chiral_array *depth, const char *path,
                                            double scale, uint32_t threads, chiral_error *error);

#endif
