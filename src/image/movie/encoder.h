/* What movie.c asks of each format. */
#ifndef IMAGE_MOVIE_ENCODER_H
#define IMAGE_MOVIE_ENCODER_H

#include <chiral/movie.h>

typedef struct movie_encoder {
    const char *name;
    uint32_t longest_side;
    int ticks_per_second;
    int fewest_ticks;  /* Browsers show a frame of 10 ms or less for 100. */
    size_t state_size; /* The state starts as all zeros, and is released even if starting fails. */

    bool (*start)(void *state, uint32_t width, uint32_t height, chiral_error *error);
    /* The frame shows from the end of the last one. Times are ticks from the movie's start. */
    bool (*add)(void *state, const chiral_image *frame, int begin, int end, chiral_error *error);
    bool (*save)(void *state, int end, const char *path, chiral_error *error);
    void (*release)(void *state);
} movie_encoder;

extern const movie_encoder gif_encoder, webp_encoder;

#endif
