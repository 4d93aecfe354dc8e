/* Our PNG reader against libspng, on every kind of file, whole and in bands. */
#include "base/memory.h"
#include "image/decode.h"
#include "image/encoders.h"
#include "support/check.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 100 };

static const struct kind {
    uint8_t type, depth, channels;
} KINDS[] = {{0, 1, 1}, {0, 2, 1},  {0, 4, 1},  {0, 8, 1}, {0, 16, 1},
             {2, 8, 3}, {2, 16, 3}, {3, 1, 1},  {3, 2, 1}, {3, 4, 1},
             {3, 8, 1}, {4, 8, 2},  {4, 16, 2}, {6, 8, 4}, {6, 16, 4}};

/* Bytes of few values make ties in the Paeth filter, and pixels of the transparent colour. */
static blob make_random_png(const struct kind *kind, uint64_t *seed)
{
    static const int filters[] = {SPNG_FILTER_CHOICE_NONE,  SPNG_FILTER_CHOICE_SUB,
                                  SPNG_FILTER_CHOICE_UP,    SPNG_FILTER_CHOICE_AVG,
                                  SPNG_FILTER_CHOICE_PAETH, SPNG_FILTER_CHOICE_ALL};
    static uint8_t rows[8 * LONGEST * LONGEST];
    const uint32_t longest = random_bits(seed) % 2 ? LONGEST : 9;
    const uint32_t width = 1 + random_bits(seed) % longest,
                   height = 1 + random_bits(seed) % longest;
    struct spng_ihdr header = {width, height, kind->depth, kind->type,
                               .interlace_method = random_bits(seed) % 2};
    const size_t size = ((size_t)width * kind->channels * kind->depth + 7) / 8 * height;
    const uint32_t values = random_bits(seed) % 2 ? 256 : 4;
    for (size_t i = 0; i < size; i++)
        rows[i] = (uint8_t)(random_bits(seed) % values);

    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(encoder, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(encoder, SPNG_FILTER_CHOICE, filters[random_bits(seed) % COUNT_OF(filters)]);
    spng_set_ihdr(encoder, &header);
    struct spng_trns transparent = {
        .gray = 1, .red = 1, .green = 2, .n_type3_entries = 2, .type3_alpha = {9, 99}};
    if (kind->type == SPNG_COLOR_TYPE_INDEXED) {
        struct spng_plte palette = {.n_entries = 1U << kind->depth};
        for (uint32_t i = 0; i < palette.n_entries; i++)
            palette.entries[i] = (struct spng_plte_entry){(uint8_t)(7 * i), (uint8_t)~i, 5, 0};
        assert_int_equal(spng_set_plte(encoder, &palette), SPNG_OK);
    }
    if (kind->channels % 2 == 1 && random_bits(seed) % 2)
        assert_int_equal(spng_set_trns(encoder, &transparent), SPNG_OK);
    assert_int_equal(spng_encode_image(encoder, rows, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE),
                     SPNG_OK);
    blob file;
    int result;
    file.bytes = spng_get_png_buffer(encoder, &file.size, &result);
    spng_ctx_free(encoder);
    return file;
}

typedef struct expectation {
    const uint8_t *pixels;
    uint32_t rows_seen;
} expectation;

static void check_band(void *context, const chiral_image *band, uint32_t first_row)
{
    expectation *expected = context;
    const size_t row_size = 4 * (size_t)band->width;
    assert_int_equal(first_row, expected->rows_seen);
    assert_int_equal(first_row % IMAGE_BAND_ROWS, 0);
    assert_memory_equal(band->pixels, expected->pixels + first_row * row_size,
                        band->height * row_size);
    expected->rows_seen += band->height;
}

/* Releases the file. Without `pixels`, the bands need only agree with the whole. */
static void expect_pixels(blob contents, const uint8_t *pixels)
{
    const byte_span file = {contents.bytes, contents.size};
    image_header header;
    chiral_image image;
    assert_true(image_read_header(file, LONGEST, &header, NULL));
    assert_true(image_decode(file, &header, &image, NULL));
    if (pixels)
        assert_memory_equal(image.pixels, pixels, 4 * (size_t)image.width * image.height);
    expectation expected = {image.pixels, 0};
    assert_true(image_decode_bands(file, &header, check_band, &expected, NULL));
    assert_int_equal(expected.rows_seen, image.height);
    chiral_image_free(&image);
    free(contents.bytes);
}

static void every_kind_of_png_reads_as_in_libspng(void **state)
{
    (void)state;
    static uint8_t pixels[4 * LONGEST * LONGEST];
    uint64_t seed = 1;
    for (size_t trial = 0; trial < 60 * COUNT_OF(KINDS); trial++) {
        const blob file = make_random_png(&KINDS[trial % COUNT_OF(KINDS)], &seed);
        spng_ctx *decoder = spng_ctx_new(0);
        spng_set_png_buffer(decoder, file.bytes, file.size);
        memset(pixels, 0, sizeof pixels);
        assert_int_equal(
            spng_decode_image(decoder, pixels, sizeof pixels, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
            SPNG_OK);
        spng_ctx_free(decoder);
        expect_pixels(file, pixels);
    }
}

/* Changes a byte of one chunk's data, and mends that chunk's checksum. */
static void damage_a_chunk(blob file, uint64_t *seed)
{
    for (;;) {
        for (size_t at = 8, length; at < file.size; at += 12 + length) {
            length = (size_t)file.bytes[at + 2] << 8 | file.bytes[at + 3];
            if (length == 0 || random_bits(seed) % 4 != 0)
                continue;
            file.bytes[at + 8 + random_bits(seed) % length] ^=
                (uint8_t)(1 << random_bits(seed) % 8);
            const uint32_t crc = libdeflate_crc32(0, file.bytes + at + 4, 4 + length);
            for (size_t i = 0; i < 4; i++)
                file.bytes[at + 8 + length + i] = (uint8_t)(crc >> (24 - 8 * i));
            return;
        }
    }
}

static void damage_behind_a_right_checksum_gives_a_picture_or_a_message(void **state)
{
    (void)state;
    uint64_t seed = 3;
    size_t refused = 0;
    for (size_t trial = 0; trial < 100 * COUNT_OF(KINDS); trial++) {
        const blob contents = make_random_png(&KINDS[trial % COUNT_OF(KINDS)], &seed);
        damage_a_chunk(contents, &seed);
        const byte_span file = {contents.bytes, contents.size};
        image_header header;
        chiral_image image = {0};
        chiral_error error;
        if (!image_read_header(file, 1000, &header, &error) ||
            !image_decode(file, &header, &image, &error)) {
            assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
            refused++;
        }
        chiral_image_free(&image);
        free(contents.bytes);
    }
    assert_true(refused > 100);
}

static void a_jpegs_bands_make_up_the_whole(void **state)
{
    (void)state;
    static uint8_t pixels[3 * LONGEST * LONGEST];
    uint64_t seed = 2;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(&seed);
    for (uint32_t height = 2 * IMAGE_BAND_ROWS - 1; height < 2 * IMAGE_BAND_ROWS + 3; height++)
        expect_pixels(make_jpeg(pixels, 50, height, (jpeg_kind){3, 2, 2, height % 2}), NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_png_reads_as_in_libspng),
        cmocka_unit_test(damage_behind_a_right_checksum_gives_a_picture_or_a_message),
        cmocka_unit_test(a_jpegs_bands_make_up_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
