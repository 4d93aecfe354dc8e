/* Animated pictures, read back by giflib's and libwebp's own decoders. */
#include "base/file.h"
#include "support/scratch.h"

#include <chiral/movie.h>

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>
#include <webp/demux.h>

enum { WIDTH = 64, HEIGHT = 48, AREA = WIDTH * HEIGHT, FRAMES = 3 };

typedef uint8_t frame[AREA][4];

/* 255 colours with holes; a ramp of 2048 above a flat background; and nothing at all. */
static void make_frames(frame *frames)
{
    memset(frames, 0, FRAMES * sizeof *frames);
    for (int i = 0; i < AREA; i++) {
        const uint8_t x = (uint8_t)(i % WIDTH), y = (uint8_t)(i / WIDTH), few = (uint8_t)(i % 255);
        if (i % 7)
            memcpy(frames[0][i], (uint8_t[]){few, (uint8_t)(few * 7), 9, i % 2 ? 255 : 200}, 4);
        memcpy(frames[1][i], y < 32 ? (uint8_t[]){x, y, 50, 255} : (uint8_t[]){31, 17, 51, 255}, 4);
    }
}

static void save(chiral_movie_format format, frame *frames, int count, double seconds)
{
    chiral_movie *movie = chiral_movie_create(format, WIDTH, HEIGHT, nullptr);
    assert_non_null(movie);
    for (int i = 0; i < count; i++)
        assert_true(chiral_movie_add(movie, &(chiral_image){WIDTH, HEIGHT, *frames[i % FRAMES]},
                                     seconds, nullptr));
    assert_true(chiral_movie_save(movie, "movie", nullptr));
    chiral_movie_destroy(movie);
}

static GifFileType *read_gif(void)
{
    GifFileType *gif = DGifOpenFileName("movie", nullptr);
    assert_true(gif && DGifSlurp(gif) == GIF_OK);
    return gif;
}

static void a_gif_keeps_few_colours_and_comes_near_to_many(void **)
{
    frame frames[FRAMES];
    make_frames(frames);
    save(CHIRAL_MOVIE_GIF, frames, FRAMES, 1.0 / 30);
    GifFileType *gif = read_gif();
    assert_int_equal(gif->ImageCount, FRAMES);
    assert_memory_equal(gif->SavedImages[0].ExtensionBlocks[0].Bytes, "NETSCAPE2.0", 11);
    for (int i = 0; i < FRAMES; i++) {
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(gif, i, &control), GIF_OK);
        assert_int_equal(control.DisposalMode, DISPOSE_BACKGROUND);
        assert_int_equal(control.DelayTime, i == 1 ? 4 : 3);
        const SavedImage *image = &gif->SavedImages[i];
        for (int pixel = 0; pixel < AREA; pixel++) {
            const uint8_t *given = frames[i][pixel], index = image->RasterBits[pixel];
            assert_int_equal(index == control.TransparentColor, given[3] == 0);
            const GifColorType color = image->ImageDesc.ColorMap->Colors[index];
            const int error = abs(color.Red - given[0]) + abs(color.Green - given[1]) +
                              abs(color.Blue - given[2]);
            assert_true(given[3] == 0 || error <= (i == 1 && pixel < 32 * WIDTH ? 4 : 0));
        }
    }
    DGifCloseFile(gif, nullptr);
}

static void a_gif_that_is_too_fast_drops_frames_to_keep_time(void **)
{
    frame frames[FRAMES];
    make_frames(frames);
    save(CHIRAL_MOVIE_GIF, frames, 10, 0.01);
    GifFileType *gif = read_gif();
    assert_int_equal(gif->ImageCount, 5);
    DGifCloseFile(gif, nullptr);
}

static void a_webp_is_lossless(void **)
{
    frame frames[FRAMES];
    make_frames(frames);
    save(CHIRAL_MOVIE_WEBP, frames, FRAMES, 0.125);
    blob file;
    assert_true(file_read("movie", UINT32_MAX, &file, nullptr));
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file.bytes, file.size}, nullptr);
    WebPAnimInfo info;
    assert_true(WebPAnimDecoderGetInfo(decoder, &info));
    assert_int_equal(info.loop_count, 0);
    assert_int_equal(info.bgcolor, 0);
    assert_int_equal(info.frame_count, FRAMES);
    for (int i = 0, end; i < FRAMES; i++) {
        uint8_t *pixels;
        assert_true(WebPAnimDecoderGetNext(decoder, &pixels, &end));
        assert_int_equal(end, 125 * (i + 1));
        assert_memory_equal(pixels, frames[i], sizeof frames[i]);
    }
    WebPAnimDecoderDelete(decoder);
    free(file.bytes);
}

static void a_webp_that_is_too_fast_drops_frames_to_keep_time(void **)
{
    frame frames[FRAMES];
    make_frames(frames);
    save(CHIRAL_MOVIE_WEBP, frames, 5, 0.008);
    blob file;
    assert_true(file_read("movie", UINT32_MAX, &file, nullptr));
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file.bytes, file.size}, nullptr);
    static const int ends[] = {11, 24, 40};
    for (int i = 0, end; i < 3; i++) {
        uint8_t *pixels;
        assert_true(WebPAnimDecoderGetNext(decoder, &pixels, &end));
        assert_int_equal(end, ends[i]);
    }
    assert_false(WebPAnimDecoderHasMoreFrames(decoder));
    WebPAnimDecoderDelete(decoder);
    free(file.bytes);
}

static void wrong_calls_are_refused(void **)
{
    chiral_error error;
    assert_null(chiral_movie_create(CHIRAL_MOVIE_WEBP, 16384, 1, &error));
    assert_contains(error.message, "16383");
    chiral_movie *movie = chiral_movie_create(CHIRAL_MOVIE_GIF, 1, 1, nullptr);
    uint8_t pixels[8] = {};
    assert_false(chiral_movie_save(movie, "movie", nullptr));
    assert_false(chiral_movie_add(movie, &(chiral_image){2, 1, pixels}, 1, nullptr));
    assert_false(chiral_movie_add(movie, &(chiral_image){1, 1, pixels}, 0, nullptr));
    assert_true(chiral_movie_add(movie, &(chiral_image){1, 1, pixels}, 1, nullptr));
    assert_true(chiral_movie_save(movie, "movie", nullptr));
    assert_false(chiral_movie_add(movie, &(chiral_image){1, 1, pixels}, 1, nullptr));
    chiral_movie_destroy(movie);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_gif_keeps_few_colours_and_comes_near_to_many),
        scratch_test(a_gif_that_is_too_fast_drops_frames_to_keep_time),
        scratch_test(a_webp_is_lossless),
        scratch_test(a_webp_that_is_too_fast_drops_frames_to_keep_time),
        scratch_test(wrong_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
