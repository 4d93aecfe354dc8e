/* PNG files beyond those of chiral_image. */
#ifndef IMAGE_ENCODE_PNG_H
#define IMAGE_ENCODE_PNG_H

#include "base/file.h"

#include <chiral/image.h>

enum { PNG_LONGEST_NOTE = 48 };

/* The pixels are two bytes each, the high one first. `note` is a keyword, a zero and a text. */
bool png_save_grey16(const chiral_image *samples, const char *path, byte_span note,
                     uint32_t threads, chiral_error *error);

#endif
