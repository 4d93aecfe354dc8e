/* What stb writes, libspng must read back. */
#include "image/decode.h"
#include "support/scratch.h"

#include <chiral/array.h>

#include <libdeflate.h>
#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LONGEST = 70 };

static void expect_srgb_file(const char *path, int color_type)
{
    blob file;
    assert_true(file_read(path, UINT32_MAX, &file, nullptr));
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header;
    uint8_t intent;
    uint32_t gamma;
    spng_set_png_buffer(decoder, file.bytes, file.size);
    assert_int_equal(spng_get_ihdr(decoder, &header), SPNG_OK);
    assert_int_equal(header.color_type, color_type);
    assert_int_equal(spng_get_srgb(decoder, &intent), SPNG_OK);
    assert_int_equal(spng_get_gama_int(decoder, &gamma), SPNG_OK);
    assert_int_equal(gamma, 45455);
    spng_ctx_free(decoder);
    free(file.bytes);
}

static void pictures_round_trip_with_alpha_only_where_needed(void **)
{
    static uint8_t pixels[4 * LONGEST * LONGEST];
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        const uint32_t width = trial < 2 ? 1 : 1 + random_bits(&seed) % LONGEST;
        const chiral_image image = {width, trial < 2 ? 1 : 1 + random_bits(&seed) % LONGEST,
                                    pixels};
        const size_t size = 4 * image.width * image.height;
        for (size_t i = 0; i < size; i++)
            pixels[i] = i % 4 == 3 ? 255 : (uint8_t)random_bits(&seed);
        const bool opaque = trial % 2;
        pixels[size - 1] = opaque ? 255 : (uint8_t)(254 - trial);

        chiral_image loaded;
        assert_true(chiral_image_save_png(&image, "out.png", 0, nullptr));
        assert_true(chiral_image_load("out.png", &loaded, nullptr));
        assert_int_equal(loaded.width, image.width);
        assert_int_equal(loaded.height, image.height);
        assert_memory_equal(loaded.pixels, pixels, size);
        chiral_image_free(&loaded);
        expect_srgb_file("out.png",
                         opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA);
    }
}

/* Unlike our own reader, this checks the stream's checksum and the chunks after it. */
static void expect_valid_file(const uint8_t *png, size_t size, const chiral_image *image)
{
    const size_t pixels_size = 4 * (size_t)image->width * image->height;
    uint8_t *pixels = malloc(pixels_size);
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_crc_action(decoder, SPNG_CRC_ERROR, SPNG_CRC_ERROR);
    spng_set_png_buffer(decoder, png, size);
    assert_int_equal(spng_decode_image(decoder, pixels, pixels_size, SPNG_FMT_RGBA8, 0), SPNG_OK);
    assert_int_equal(spng_decode_chunks(decoder), SPNG_OK);
    assert_memory_equal(pixels, image->pixels, pixels_size);
    spng_ctx_free(decoder);
    free(pixels);
}

/* libspng stops at the last row, so it may never reach the checksum. */
static void expect_valid_stream(const uint8_t *png, size_t size, size_t plain_size)
{
    uint8_t *stream = malloc(size), *plain = malloc(plain_size);
    size_t stream_size = 0;
    for (size_t at = 8, length; at < size; at += 12 + length) {
        length = (size_t)png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
        if (memcmp(png + at + 4, "IDAT", 4) == 0) {
            memcpy(stream + stream_size, png + at + 8, length);
            stream_size += length;
        }
    }
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(
        libdeflate_zlib_decompress(reader, stream, stream_size, plain, plain_size, nullptr),
        LIBDEFLATE_SUCCESS);
    libdeflate_free_decompressor(reader);
    free(plain);
    free(stream);
}

static void bands_join_into_the_same_file_on_any_number_of_threads(void **)
{
    static const uint32_t sizes[][2] = {{500, 391}, {16384, 49}, {9, 16384}, {512, 256}};
    uint64_t seed = 2;
    for (size_t trial = 0; trial < 8; trial++) {
        const uint32_t width = sizes[trial / 2][0], height = sizes[trial / 2][1];
        const size_t count = (size_t)width * height, channels = 3 + trial % 2;
        const chiral_image image = {width, height, malloc(4 * count)};
        for (size_t i = 0; i < 4 * count; i++)
            image.pixels[i] = i % 4 == 3 ? 255 : i / 1000 % 3 ? 40 : (uint8_t)random_bits(&seed);
        image.pixels[4 * count - 1] = channels == 4 ? 7 : 255;

        size_t size, shared_size;
        uint8_t *png = chiral_image_encode_png(&image, 1, &size, nullptr);
        uint8_t *shared = chiral_image_encode_png(&image, 3, &shared_size, nullptr);
        assert_int_equal(size, shared_size);
        assert_memory_equal(png, shared, size);
        expect_valid_file(png, size, &image);
        expect_valid_stream(png, size, channels * count + height);
        free(shared);
        free(png);
        free(image.pixels);
    }
}

/* Noise, which cannot be packed, so that the file is written in several parts. */
static chiral_image large_noise(void)
{
    enum { WIDTH = 1100, HEIGHT = 600 };
    const chiral_image image = {WIDTH, HEIGHT, malloc(4 * WIDTH * HEIGHT)};
    uint64_t seed = 3;
    for (size_t i = 0; i < 4 * WIDTH * HEIGHT; i += 4)
        memcpy(image.pixels + i, &(uint32_t){random_bits(&seed)}, 4);
    return image;
}

static void expect_contents(const char *path, const void *bytes, size_t size)
{
    blob file;
    assert_true(file_read(path, UINT32_MAX, &file, nullptr));
    assert_int_equal(file.size, size);
    assert_memory_equal(file.bytes, bytes, size);
    free(file.bytes);
}

static void a_file_written_in_parts_has_the_same_bytes(void **)
{
    const chiral_image image = large_noise();
    size_t size;
    uint8_t *png = chiral_image_encode_png(&image, 1, &size, nullptr);
    expect_valid_file(png, size, &image);
    for (uint32_t threads = 1; threads <= 5; threads += 4) {
        assert_true(chiral_image_save_png(&image, "out.png", threads, nullptr));
        expect_contents("out.png", png, size);
    }
    free(png);
    free(image.pixels);
}

static void a_write_that_fails_after_some_parts_leaves_the_old_file(void **)
{
    const chiral_image image = large_noise();
    assert_true(file_replace("out.png", &(byte_span){"old", 3}, 1, nullptr));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){3 << 19, usual.rlim_max});
    chiral_error error;
    const bool saved = chiral_image_save_png(&image, "out.png", 3, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(saved);
    assert_string_equal(error.message, "out.png: cannot be written: File too large");
    expect_contents("out.png", "old", 3);
    assert_int_not_equal(access(".out.png.chiral-0.tmp", F_OK), 0);
    free(image.pixels);
}

static void errors_name_the_file(void **)
{
    uint8_t pixel[4] = {};
    chiral_error error;
    assert_false(chiral_image_save_png(&(chiral_image){1, 0, pixel}, "a.png", 0, &error));
    assert_string_equal(error.message, "a.png: the picture has no pixels");
    assert_false(chiral_image_save_png(&(chiral_image){16385, 1, pixel}, "a.png", 0, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
    assert_false(chiral_image_save_png(&(chiral_image){1, 1, pixel}, "absent/a.png", 0, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_SYSTEM);

    chiral_image image;
    assert_true(file_replace("a.png", &(byte_span){"\x89PNG\r\n\x1a\n", 8}, 1, nullptr));
    assert_false(chiral_image_load("a.png", &image, &error));
    assert_string_equal(error.message, "a.png: is truncated");
    assert_null(image.pixels);
}

static void depths_become_16_bit_grey_with_their_scale(void **)
{
    float depths[] = {0, 1e-9F, 1.2344F, 1.2346F, 0.256F, 65.535F};
    const uint16_t expected[] = {0, 1, 1234, 1235, 256, 65535};
    const chiral_array array = {3, 2, 1, CHIRAL_FLOAT32, depths};
    assert_true(chiral_array_save_depth_png(&array, "depth.png", 1000, 1, nullptr));

    blob file;
    assert_true(file_read("depth.png", UINT32_MAX, &file, nullptr));
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file.bytes, file.size);
    struct spng_ihdr header;
    struct spng_text text;
    uint16_t samples[6];
    assert_int_equal(spng_get_ihdr(decoder, &header), SPNG_OK);
    assert_true(header.width == 3 && header.bit_depth == 16 &&
                header.color_type == SPNG_COLOR_TYPE_GRAYSCALE);
    assert_int_equal(spng_decode_image(decoder, samples, sizeof samples, SPNG_FMT_PNG, 0), SPNG_OK);
    assert_memory_equal(samples, expected, sizeof samples);
    assert_int_equal(spng_get_text(decoder, &text, &(uint32_t){1}), SPNG_OK);
    assert_string_equal(text.keyword, "depth_scale");
    assert_string_equal(text.text, "1000");
    spng_ctx_free(decoder);
    free(file.bytes);

    chiral_error error;
    chiral_image image;
    assert_false(chiral_image_load("depth.png", &image, &error));
    assert_contains(error.message, "depth.png: holds 16-bit values");
    assert_true(chiral_image_load_size("depth.png", &image, nullptr));
    assert_true(image.width == 3 && image.height == 2 && !image.pixels);

    depths[5] = 65.536F;
    assert_false(chiral_array_save_depth_png(&array, "deep.png", 1000, 1, &error));
    assert_contains(error.message, "from 0 to 65.535, not 65.536; lower the scale");
    depths[5] = -1;
    assert_false(chiral_array_save_depth_png(&array, "deep.png", 1000, 1, &error));
    assert_contains(error.message, "not -1");
    assert_false(file_read("deep.png", UINT32_MAX, &file, nullptr));
}

static void depths_keep_their_places_across_bands(void **)
{
    enum { WIDTH = 301, HEIGHT = 500, COUNT = WIDTH * HEIGHT };
    static float depths[COUNT];
    static uint16_t samples[COUNT];
    for (int i = 0; i < COUNT; i++)
        depths[i] = (float)(i % 65521) / 4;
    assert_true(chiral_array_save_depth_png(
        &(chiral_array){WIDTH, HEIGHT, 1, CHIRAL_FLOAT32, depths}, "depth.png", 4, 3, nullptr));
    blob file;
    assert_true(file_read("depth.png", UINT32_MAX, &file, nullptr));
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_png_buffer(decoder, file.bytes, file.size);
    assert_int_equal(spng_decode_image(decoder, samples, sizeof samples, SPNG_FMT_PNG, 0), SPNG_OK);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(samples[i], i % 65521);
    spng_ctx_free(decoder);
    free(file.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(pictures_round_trip_with_alpha_only_where_needed),
        cmocka_unit_test(bands_join_into_the_same_file_on_any_number_of_threads),
        scratch_test(depths_become_16_bit_grey_with_their_scale),
        scratch_test(depths_keep_their_places_across_bands),
        scratch_test(a_file_written_in_parts_has_the_same_bytes),
        scratch_test(a_write_that_fails_after_some_parts_leaves_the_old_file),
        scratch_test(errors_name_the_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
