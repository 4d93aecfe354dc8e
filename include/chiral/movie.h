/* Animated pictures that loop for ever. The encoders are giflib and libwebpmux, which are opened
 * when they are first needed. */
#ifndef CHIRAL_MOVIE_H
#define CHIRAL_MOVIE_H

#include <chiral/image.h>

typedef enum chiral_movie_format {
    CHIRAL_MOVIE_GIF, /* At most 255 colours a frame, and alpha only on or off. */
    CHIRAL_MOVIE_WEBP /* Lossless, with alpha. At most 16383 pixels a side. */
} chiral_movie_format;

/* It holds its frames compressed, and does not refer to those that it was given. */
typedef struct chiral_movie chiral_movie;

CHIRAL_API chiral_movie *chiral_movie_create(chiral_movie_format format, uint32_t width,
                                             uint32_t height, chiral_error *error);
CHIRAL_API void chiral_movie_destroy(chiral_movie *movie);

/* Adds a frame of the movie's size, to be shown for `seconds`: above 0, and at most 600. Players
 * slow down a GIF of more than 50 frames a second and a WebP of more than 90, so frames past those
 * rates are left out. */
CHIRAL_API bool chiral_movie_add(chiral_movie *movie, const chiral_image *frame, double seconds,
                                 chiral_error *error);

/* Replaces `path` atomically. After this, or any failure, the movie can only be destroyed. */
CHIRAL_API bool chiral_movie_save(chiral_movie *movie, const char *path, chiral_error *error);

#endif
