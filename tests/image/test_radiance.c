/* The Radiance file format. */
#include "base/memory.h"
#include "image/encoders.h"
#include "image/radiance.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 19, HEIGHT = 3, MAX_SIDE = 16384 };

static void expect_pixels(const char *header, bool packed, bool bottom_up)
{
    uint8_t pixels[HEIGHT][WIDTH][4];
    uint64_t seed = 1;
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        ((uint8_t *)pixels)[i] = (uint8_t)(i % 4 == 3 ? 120U + i / 80 : random_bits(&seed) | 128);
    const blob file = make_radiance(header, (uint8_t *)pixels, WIDTH, HEIGHT, packed);

    radiance_image image;
    assert_true(radiance_decode((byte_span){file.bytes, file.size}, MAX_SIDE, &image, nullptr));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int i = 0; i < 4 * WIDTH; i++)
            assert_int_equal(image.pixels[y * WIDTH + i / 4] >> 8 * (i % 4) & 0xff,
                             pixels[bottom_up ? HEIGHT - 1 - y : y][i / 4][i % 4]);
    free(image.pixels);

    for (size_t offset = 2; offset < file.size; offset++) {
        chiral_error error;
        assert_false(radiance_decode((byte_span){file.bytes, offset}, MAX_SIDE, &image, &error));
        assert_string_equal(error.message, "is truncated");

        const uint8_t intact = file.bytes[offset];
        file.bytes[offset] = (uint8_t)random_bits(&seed);
        const bool done =
            radiance_decode((byte_span){file.bytes, file.size}, MAX_SIDE, &image, nullptr);
        assert_int_equal(done, image.pixels != nullptr);
        free(image.pixels);
        file.bytes[offset] = intact;
    }
    free(file.bytes);
}

static void rows_plain_or_packed_whole_or_cut(void **)
{
    expect_pixels("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 3 +X 19\n", true, false);
    expect_pixels("#?RGBE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n-Y 3 +X 19\r\n", false, false);
    expect_pixels("#?RADIANCE\n# A comment that goes on for longer than any line that matters, and "
                  "then some.\nGAMMA=1\n\n+Y  3  +X  19\n",
                  true, true);
}

/* Radiance's own reader passes over a stretch of no bytes. */
static void a_row_may_hold_the_longest_stretches_and_empty_ones(void **)
{
    static const char opening[] =
        "#?RADIANCE\n\n-Y 1 +X 128\n\2\2\0\200\0\377r\1r\377g\1g\377b\1b\200";
    uint8_t file[sizeof opening - 1 + 128], *exponents = mempcpy(file, opening, sizeof opening - 1);
    for (uint8_t x = 0; x < 128; x++)
        exponents[x] = x;
    radiance_image image;
    assert_true(radiance_decode((byte_span){file, sizeof file}, MAX_SIDE, &image, nullptr));
    for (uint32_t x = 0; x < 128; x++)
        assert_int_equal(image.pixels[x], 'r' | 'g' << 8 | 'b' << 16 | x << 24);
    free(image.pixels);
}

static void refusals_name_their_cause(void **)
{
    static const char *const cases[][2] = {
        {"", "is not a Radiance .hdr picture"},
        {"v/1\x01", "is an OpenEXR picture, not a Radiance"},
        {"#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\nabcd", "save it as RGBE"},
        {"#?RADIANCE\n\n+X 1 -Y 1\nabcd", "\"+X 1 -Y 1\" where a size"},
        {"#?RADIANCE\n\n-Y 0 +X 1\n", "where a size"},
        {"#?RADIANCE\n\n-Y 1 +X 4294967297\nabcd", "is too large"},
        {"#?RADIANCE\n\n-Y 16384 +X 16384\nabcd", "is truncated"},
        {"#?RADIANCE\n\n-Y 1 +X 2\nabcd\1\1\1\1", "old run-length encoding"},
        {"#?RADIANCE\n\n-Y 1 +X 9\nabcd\1\1\1\10", "old run-length encoding"},
        {"#?RADIANCE\n\n-Y 1 +X 256\nabcd\1\1\1\377", "old run-length encoding"},
        {"#?RADIANCE\n\n-Y 1 +X 8\n\2\2\1\1", "wrong length"},
        {"#?RADIANCE\n\n-Y 1 +X 257\n\2\2\1\1\377a\377a\377a and more", "does not fit its row"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        radiance_image image;
        chiral_error error;
        assert_false(radiance_decode((byte_span){cases[i][0], strlen(cases[i][0])}, MAX_SIDE,
                                     &image, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_plain_or_packed_whole_or_cut),
        cmocka_unit_test(a_row_may_hold_the_longest_stretches_and_empty_ones),
        cmocka_unit_test(refusals_name_their_cause),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
