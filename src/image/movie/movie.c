/* The checks and the timing that animated pictures of any format share. */
#include "base/error.h"
#include "image/movie/encoder.h"

#include <stdlib.h>

/* GIF counts a frame's hundredths in 16 bits, and WebP a movie's thousandths in 31. */
static const double longest_frame_seconds = 600, longest_movie_seconds = 2e6;

struct chiral_movie {
    const movie_encoder *encoder;
    void *state;
    uint32_t width, height;
    double seconds;
    int ticks; /* The end of the last frame that was kept. */
    bool is_closed;
};

chiral_movie *chiral_movie_create(chiral_movie_format format, uint32_t width, uint32_t height,
                                  chiral_error *error)
{
    const movie_encoder *encoder = format == CHIRAL_MOVIE_GIF ? &gif_encoder : &webp_encoder;
    if (!width || !height || width > encoder->longest_side || height > encoder->longest_side) {
        error_set(error, CHIRAL_ERROR_ARGUMENT, "a %s's sides are from 1 to %u pixels, not %ux%u",
                  encoder->name, encoder->longest_side, width, height);
        return nullptr;
    }
    chiral_movie *movie = malloc(sizeof *movie);
    void *state = calloc(1, encoder->state_size);
    if (!movie || !state) {
        free(movie);
        free(state);
        fail_memory(error);
        return nullptr;
    }
    *movie = (chiral_movie){.encoder = encoder, .state = state, .width = width, .height = height};
    chiral_error why;
    if (encoder->start(state, width, height, &why))
        return movie;
    error_set(error, why.status == CHIRAL_ERROR_MEMORY ? why.status : CHIRAL_ERROR_SYSTEM,
              "writing a %s: %s", encoder->name, why.message);
    chiral_movie_destroy(movie);
    return nullptr;
}

void chiral_movie_destroy(chiral_movie *movie)
{
    if (!movie)
        return;
    movie->encoder->release(movie->state);
    free(movie->state);
    free(movie);
}

static bool check_open(const chiral_movie *movie, chiral_error *error)
{
    return !movie->is_closed ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "the movie has been saved, or has failed");
}

bool chiral_movie_add(chiral_movie *movie, const chiral_image *frame, double seconds,
                      chiral_error *error)
{
    if (!check_open(movie, error))
        return false;
    if (!frame->pixels || frame->width != movie->width || frame->height != movie->height)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "the frames of a %s have one size, but %ux%u follows %ux%u",
                    movie->encoder->name, frame->width, frame->height, movie->width, movie->height);
    if (!(seconds > 0 && seconds <= longest_frame_seconds &&
          movie->seconds + seconds <= longest_movie_seconds))
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a frame of a %s lasts up to %.0f seconds, and all of them up to %.0f",
                    movie->encoder->name, longest_frame_seconds, longest_movie_seconds);
    movie->seconds += seconds;

    /* Times are rounded from the movie's start, so that the errors do not add up. */
    const int begin = movie->ticks, earliest = begin + movie->encoder->fewest_ticks;
    const int end = (int)(movie->seconds * movie->encoder->ticks_per_second + 0.5);
    if (end < earliest && begin > 0)
        return true;
    movie->ticks = end > earliest ? end : earliest;
    movie->is_closed = !movie->encoder->add(movie->state, frame, begin, movie->ticks, error);
    return !movie->is_closed;
}

bool chiral_movie_save(chiral_movie *movie, const char *path, chiral_error *error)
{
    if (!check_open(movie, error))
        return false;
    if (movie->seconds == 0)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "%s: the movie has no frames", path);
    movie->is_closed = true;
    return movie->encoder->save(movie->state, movie->ticks, path, error);
}
