/* Every picture format, whole, cut short and damaged. */
#include "base/memory.h"
#include "image/decode.h"
#include "image/encoders.h"
#include "support/check.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <webp/encode.h>

enum { WIDTH = 37, HEIGHT = 21, PIXELS = WIDTH * HEIGHT, MAX_SIDE = 1024, SIGNATURE_SIZE = 18 };

static const jpeg_kind JPEG_KINDS[] = {
    {1, 1, 1, false}, {3, 1, 1, false}, {3, 2, 1, false}, {3, 1, 2, false},
    {3, 2, 2, false}, {3, 2, 2, true},  {4, 1, 1, false},
};

/* Decodes a copy of just the right size, so that a sanitizer sees any read past its end. */
static bool decode(const void *bytes, size_t size, image_header *header, chiral_image *image,
                   chiral_error *error)
{
    void *copy = malloc(size > 0 ? size : 1);
    const byte_span file = {memcpy(copy, bytes, size), size};
    *image = (chiral_image){};
    const bool done = image_read_header(file, MAX_SIDE, header, error) &&
                      image_decode(file, header, image, error);
    free(copy);
    return done;
}

/* Only bytes after the last pixel may be missed, and damage must never crash or leak. */
static void expect_no_partial_picture(blob file, const chiral_image *whole)
{
    uint64_t seed = file.size;
    for (size_t offset = 0; offset < file.size; offset++) {
        image_header header;
        chiral_image image;
        chiral_error error;
        if (decode(file.bytes, offset, &header, &image, &error))
            assert_memory_equal(image.pixels, whole->pixels, 4 * whole->width * whole->height);
        else if (offset >= SIGNATURE_SIZE)
            assert_string_equal(error.message, "is truncated");
        chiral_image_free(&image);

        const uint8_t intact = file.bytes[offset];
        file.bytes[offset] = (uint8_t)random_bits(&seed);
        const bool done = decode(file.bytes, file.size, &header, &image, &error);
        assert_int_equal(done, image.pixels != nullptr);
        chiral_image_free(&image);
        file.bytes[offset] = intact;
    }
}

/* Releases the file. */
static void expect_picture(blob file, chiral_image expected, bool has_alpha, int tolerance)
{
    image_header header;
    chiral_image image;
    chiral_error error;
    if (!decode(file.bytes, file.size, &header, &image, &error))
        fail_msg("the file %s", error.message);
    assert_int_equal(image.width, expected.width);
    assert_int_equal(image.height, expected.height);
    assert_int_equal(header.has_alpha, has_alpha);
    for (size_t i = 0; i < 4 * expected.width * expected.height; i++)
        assert_near(image.pixels[i], expected.pixels[i], i % 4 == 3 ? 0 : tolerance);
    expect_no_partial_picture(file, &image);
    chiral_image_free(&image);
    free(file.bytes);
}

#define BYTES(...) ((byte_span){(uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__})})
#define PAIR(...) ((chiral_image){2, 1, (uint8_t[8]){__VA_ARGS__}})

static blob png_pair(uint8_t type, uint8_t depth, byte_span row, struct spng_trns *transparent)
{
    struct spng_plte palette = {2, {{1, 2, 3, 0}, {4, 5, 6, 0}}};
    return make_png(
        (struct spng_ihdr){.width = 2, .height = 1, .bit_depth = depth, .color_type = type}, row,
        type == SPNG_COLOR_TYPE_INDEXED ? &palette : nullptr, transparent);
}

static void png_of_every_colour_type(void **)
{
    enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGBA = 6 };
    expect_picture(png_pair(GREY, 2, BYTES(0x70), nullptr),
                   PAIR(85, 85, 85, 255, 255, 255, 255, 255), false, 0);
    expect_picture(png_pair(GREY, 16, BYTES(9, 9, 9, 8), &(struct spng_trns){.gray = 0x0908}),
                   PAIR(9, 9, 9, 255, 9, 9, 9, 0), true, 0);
    expect_picture(png_pair(GREY_ALPHA, 8, BYTES(1, 2, 3, 4), nullptr),
                   PAIR(1, 1, 1, 2, 3, 3, 3, 4), true, 0);
    expect_picture(png_pair(RGB, 8, BYTES(1, 2, 3, 4, 5, 6),
                            &(struct spng_trns){.red = 1, .green = 2, .blue = 3}),
                   PAIR(1, 2, 3, 0, 4, 5, 6, 255), true, 0);
    expect_picture(png_pair(INDEXED, 1, BYTES(0x80), nullptr), PAIR(4, 5, 6, 255, 1, 2, 3, 255),
                   false, 0);
    expect_picture(png_pair(INDEXED, 8, BYTES(1, 0),
                            &(struct spng_trns){.n_type3_entries = 1, .type3_alpha = {7}}),
                   PAIR(4, 5, 6, 255, 1, 2, 3, 7), true, 0);
    expect_picture(
        png_pair(RGBA, 16, BYTES(1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 0), nullptr),
        PAIR(1, 2, 3, 4, 5, 6, 7, 8), true, 0);
}

static void fill_ramps(uint8_t *pixels, int channels)
{
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const int ramps[] = {40 + 2 * x, 200 - 3 * y, 90 + x + y, 250 - 4 * x};
        for (int channel = 0; channel < channels; channel++)
            pixels[channels * i + channel] = (uint8_t)ramps[channel];
    }
}

static void interlaced_png_and_webp(void **)
{
    uint8_t pixels[4 * PIXELS];
    fill_ramps(pixels, 4);
    const chiral_image expected = {WIDTH, HEIGHT, pixels};
    const struct spng_ihdr header = {WIDTH, HEIGHT, 8, SPNG_COLOR_TYPE_TRUECOLOR_ALPHA,
                                     .interlace_method = SPNG_INTERLACE_ADAM7};
    expect_picture(make_png(header, (byte_span){pixels, sizeof pixels}, nullptr, nullptr), expected,
                   true, 0);
    blob file;
    file.size = WebPEncodeLosslessRGBA(pixels, WIDTH, HEIGHT, 4 * WIDTH, &file.bytes);
    expect_picture(file, expected, true, 0);
    file.size = WebPEncodeRGBA(pixels, WIDTH, HEIGHT, 4 * WIDTH, 95, &file.bytes);
    expect_picture(file, expected, true, 8);
}

/* The one chunk of data is also the last, whose CRC libspng does not reach by itself. */
static void a_damaged_png_never_gives_other_pixels(void **)
{
    uint8_t pixels[4 * PIXELS];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(&seed);
    const blob file = make_png(
        (struct spng_ihdr){WIDTH, HEIGHT, 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA},
        (byte_span){pixels, sizeof pixels}, nullptr, nullptr);
    for (size_t offset = 0; offset < file.size; offset += 7) {
        chiral_image image;
        file.bytes[offset] ^= 4;
        if (decode(file.bytes, file.size, &(image_header){}, &image, nullptr))
            assert_memory_equal(image.pixels, pixels, sizeof pixels);
        file.bytes[offset] ^= 4;
        chiral_image_free(&image);
    }
    free(file.bytes);
}

/* Two grey pixels, with a chunk after the header. Its name is the first four bytes. */
static blob png_with_chunk(byte_span chunk)
{
    enum { HEADER_END = 33 };
    const blob plain = png_pair(SPNG_COLOR_TYPE_GRAYSCALE, 8, BYTES(50, 200), nullptr);
    const blob file = {malloc(plain.size + chunk.size + 8), plain.size + chunk.size + 8};
    uint8_t *next = mempcpy(file.bytes, plain.bytes, HEADER_END);
    next = mempcpy(next, &(uint32_t){htobe32((uint32_t)chunk.size - 4)}, 4);
    next = mempcpy(next, chunk.bytes, chunk.size);
    next = mempcpy(next, &(uint32_t){htobe32(libdeflate_crc32(0, chunk.bytes, chunk.size))}, 4);
    memcpy(next, plain.bytes + HEADER_END, plain.size - HEADER_END);
    free(plain.bytes);
    return file;
}

static void gamma_profiles_and_faulty_notes_change_no_png(void **)
{
    static const byte_span chunks[] = {
        {"gAMA\0\1\x86\xa0", 8}, {"sBIT\3", 5}, {"iCCPname\0\0not packed", 20}, {"tEXt", 4}};
    for (size_t i = 0; i < COUNT_OF(chunks); i++)
        expect_picture(png_with_chunk(chunks[i]), PAIR(50, 50, 50, 255, 200, 200, 200, 255), false,
                       0);
}

static void a_png_note_is_not_unpacked_past_its_limit(void **)
{
    enum { PLAIN = 34 << 20, ROOM = 1 << 20, HEAD = 7 };
    uint8_t *zeros = calloc(PLAIN, 1), *chunk = malloc(ROOM);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    const size_t size = libdeflate_zlib_compress(packer, zeros, PLAIN,
                                                 mempcpy(chunk, "zTXta\0", HEAD), ROOM - HEAD);
    const blob file = png_with_chunk((byte_span){chunk, HEAD + size});
    chiral_error error;
    assert_false(decode(file.bytes, file.size, &(image_header){}, &(chiral_image){}, &error));
    assert_contains(error.message, "too much metadata");
    libdeflate_free_compressor(packer);
    free(file.bytes);
    free(chunk);
    free(zeros);
}

static void jpeg_of_every_kind(void **)
{
    for (const jpeg_kind *kind = JPEG_KINDS; kind < JPEG_KINDS + COUNT_OF(JPEG_KINDS); kind++) {
        uint8_t source[4 * PIXELS], expected[4 * PIXELS];
        fill_ramps(source, kind->channels);
        for (int i = 0; i < 4 * PIXELS; i++) {
            const uint8_t *pixel = source + i / 4 * kind->channels;
            const int unblackened = kind->channels == 4 ? pixel[3] : 255;
            expected[i] =
                (uint8_t)(i % 4 == 3 ? 255 : pixel[i % 4 % kind->channels] * unblackened / 255);
        }
        expect_picture(make_jpeg(source, WIDTH, HEIGHT, *kind),
                       (chiral_image){WIDTH, HEIGHT, expected}, false, 5);
    }
}

typedef uint8_t noise_pictures[COUNT_OF(JPEG_KINDS)][4 * PIXELS];

static void pass_noise_through_jpeg(noise_pictures pictures)
{
    uint64_t seed = 1;
    for (size_t kind = 0; kind < COUNT_OF(JPEG_KINDS); kind++) {
        for (int i = 0; i < 4 * PIXELS; i++)
            pictures[kind][i] = (uint8_t)random_bits(&seed);
        const blob file = make_jpeg(pictures[kind], WIDTH, HEIGHT, JPEG_KINDS[kind]);
        chiral_image image;
        assert_true(decode(file.bytes, file.size, &(image_header){}, &image, nullptr));
        memcpy(pictures[kind], image.pixels, sizeof pictures[kind]);
        chiral_image_free(&image);
        free(file.bytes);
    }
}

/* libjpeg-turbo reads the variable when it is first used, so this test must run first. */
static void jpeg_is_the_same_without_simd(void **)
{
    noise_pictures vectorised, *plain = mmap(nullptr, sizeof *plain, PROT_READ | PROT_WRITE,
                                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const pid_t child = fork();
    if (child == 0) {
        setenv("JSIMD_FORCENONE", "1", 1);
        pass_noise_through_jpeg(*plain);
        _exit(0);
    }
    assert_int_equal(waitpid(child, nullptr, 0), child);
    pass_noise_through_jpeg(vectorised);
    assert_memory_equal(vectorised, *plain, sizeof vectorised);
    munmap(plain, sizeof *plain);
}

static blob join(byte_span head, byte_span tail)
{
    const blob file = {malloc(head.size + tail.size), head.size + tail.size};
    memcpy(file.bytes, head.bytes, head.size);
    memcpy(file.bytes + head.size, tail.bytes, tail.size);
    return file;
}

static blob make_tga(chiral_image size, bool packed, uint8_t bits, bool top_first, byte_span data)
{
    return join(BYTES([2] = packed ? 10 : 2, [12] = (uint8_t)size.width,
                      [14] = (uint8_t)size.height, [16] = bits, top_first ? 0x20 : 0),
                data);
}

static void tga_plain_and_packed(void **)
{
    uint8_t ramps[4 * PIXELS], stored[4 * PIXELS];
    fill_ramps(ramps, 4);
    for (int i = 0; i < 4 * PIXELS; i++)
        stored[i] = ramps[i % 2 ? i : i ^ 2]; /* Blue comes first. */
    const chiral_image large = {WIDTH, HEIGHT, ramps};
    expect_picture(make_tga(large, false, 32, true, (byte_span){stored, sizeof stored}), large,
                   true, 0);

    const chiral_image column = {1, 3, (uint8_t[]){6, 5, 4, 255, 3, 2, 1, 255, 3, 2, 1, 255}};
    expect_picture(make_tga(column, true, 24, false, BYTES(0x81, 1, 2, 3, 0, 4, 5, 6)), column,
                   false, 0);
    /* Alpha that is zero throughout was never meant as alpha. */
    expect_picture(make_tga(column, true, 32, false, BYTES(0x81, 1, 2, 3, 0, 0, 4, 5, 6, 0)),
                   column, true, 0);
}

static void bmp_in_both_row_orders(void **)
{
    const chiral_image column = {1, 2, (uint8_t[]){6, 5, 4, 255, 3, 2, 1, 255}};
    uint8_t header[54] = {'B',      'M',      62,       [10] = 54, [14] = 40,
                          [18] = 1, [22] = 2, [26] = 1, [28] = 24};
    const byte_span head = {header, sizeof header};
    expect_picture(join(head, BYTES(1, 2, 3, 0, 4, 5, 6, 0)), column, false, 0);
    memcpy(header + 22, (uint8_t[]){0xfe, 0xff, 0xff, 0xff}, 4);
    expect_picture(join(head, BYTES(4, 5, 6, 0, 1, 2, 3, 0)), column, false, 0);
}

static void a_bmp_keeps_to_its_palette(void **)
{
    const uint8_t header[62] = {'B',      'M',      66,       [10] = 62, [14] = 40, [18] = 2,
                                [22] = 1, [26] = 1, [28] = 4, [54] = 1,  2,         3,
                                0,        4,        5,        6};
    const byte_span head = {header, sizeof header};
    const chiral_image row = {2, 1, (uint8_t[]){6, 5, 4, 255, 3, 2, 1, 255}};
    expect_picture(join(head, BYTES(0x10, 0xff, 0, 0)), row, false, 0);

    uint8_t damaged[sizeof header + 4] = {[sizeof header] = 0x12};
    const byte_span file = {memcpy(damaged, header, sizeof header), sizeof damaged};
    image_header read;
    chiral_error error;
    assert_true(image_read_header(file, 2, &read, nullptr));
    assert_false(image_decode(file, &read, &(chiral_image){}, &error));
    assert_contains(error.message, "palette lacks a colour");
}

static void a_sound_os2_bmp_is_not_called_damaged(void **)
{
    const uint8_t bytes[36] = {'B',      'M',      36,       [10] = 32, [14] = 12,
                               [18] = 1, [20] = 1, [22] = 1, [24] = 1};
    const byte_span file = {bytes, sizeof bytes};
    image_header read;
    chiral_error error;
    assert_true(image_read_header(file, 1, &read, nullptr));
    assert_false(image_decode(file, &read, &(chiral_image){}, &error));
    assert_contains(error.message, "is an OS/2 BMP file");
}

static void expect_refusal(byte_span file, uint32_t max_side, const char *cause)
{
    chiral_error error;
    assert_false(image_read_header(file, max_side, &(image_header){}, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
    assert_contains(error.message, cause);
}

static void other_files_are_named_for_what_they_are(void **)
{
    static const char *const cases[][2] = {
        {"", "is empty"},
        {"GIF89a", "is a GIF picture, not PNG"},
        {"\xabKTX 20\xbb", "KTX"},
        {"version https://git-lfs.github.com/spec/v1", "git lfs pull"},
        {"<!DOCTYPE html><title>Not found</title>", "is not a PNG"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal((byte_span){cases[i][0], strlen(cases[i][0])}, MAX_SIDE, cases[i][1]);

    expect_refusal(BYTES([2] = 2, [12] = 1, [14] = 1, [16] = 24, 0x10), MAX_SIDE, "right-to-left");

    const blob pair = png_pair(SPNG_COLOR_TYPE_GRAYSCALE, 8, BYTES(1, 2), nullptr);
    expect_refusal((byte_span){pair.bytes, pair.size}, 1, "is too large (2x1)");
    free(pair.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jpeg_is_the_same_without_simd),
        cmocka_unit_test(jpeg_of_every_kind),
        cmocka_unit_test(png_of_every_colour_type),
        cmocka_unit_test(interlaced_png_and_webp),
        cmocka_unit_test(a_damaged_png_never_gives_other_pixels),
        cmocka_unit_test(gamma_profiles_and_faulty_notes_change_no_png),
        cmocka_unit_test(a_png_note_is_not_unpacked_past_its_limit),
        cmocka_unit_test(tga_plain_and_packed),
        cmocka_unit_test(bmp_in_both_row_orders),
        cmocka_unit_test(a_bmp_keeps_to_its_palette),
        cmocka_unit_test(a_sound_os2_bmp_is_not_called_damaged),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
