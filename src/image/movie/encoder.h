/* What movie.c asks of each format. */
#ifndef IMAGE_MOVIE_ENCODER_H
#define IMAGE_MOVIE_ENCODER_H

#include <chiral/movie.h>

typedef struct movie_encoder {
    const char *name;
    uint32_t longest_side;
    size_t state_size; /* The state starts as all zeros, and is released even if starting fails. */

    bool (*start)(void *state, uint32_t width, uint32_t height, chiral_error *error);
    /* The frame shows from the end of the last one until `end_seconds`. Times are rounded from the
     * movie's start, so that the errors do not add up. */
    bool (*add)(void *state, const chiral_image *frame, double end_seconds, chiral_error *error);
    bool (*save)(void *state, const char *path, chiral_error *error);
    void (*release)(void *state);
} movie_encoder;

extern const movie_encoder gif_encoder, webp_encoder;

#endif
