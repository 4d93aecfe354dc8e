/* What the compressor writes, libdeflate must read back. */
#include "image/deflate.h"
#include "support/check.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

/* Packs the bytes as two pieces, and returns their size. */
static size_t expect_round_trip(const uint8_t *bytes, size_t size, size_t cut, uint32_t pixel_size)
{
    uint8_t *packed = malloc(deflate_bound(cut) + deflate_bound(size - cut) + 2);
    uint8_t *unpacked = malloc(size);
    size_t packed_size = deflate_piece(bytes, cut, pixel_size, packed);
    packed_size += deflate_piece(bytes + cut, size - cut, pixel_size, packed + packed_size);
    memcpy(packed + packed_size, (uint8_t[]){3, 0}, 2); /* An empty final block. */

    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    assert_int_equal(
        libdeflate_deflate_decompress(reader, packed, packed_size + 2, unpacked, size, NULL),
        LIBDEFLATE_SUCCESS);
    assert_memory_equal(unpacked, bytes, size);
    libdeflate_free_decompressor(reader);
    free(unpacked);
    free(packed);
    return packed_size;
}

static void mixtures_of_noise_and_stretches_round_trip(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 1000; trial++) {
        const size_t size = 2 + random_bits(&seed) % (trial % 2 ? 30 : 5000);
        const uint32_t pixel_size = 1 + random_bits(&seed) % 4;
        const uint32_t values = 1 + random_bits(&seed) % 256;
        uint8_t *bytes = malloc(size);
        for (size_t i = 0, repeats = 0; i < size; i++) {
            repeats = repeats ? repeats - 1 : random_bits(&seed) % 20 ? 0 : random_bits(&seed) % 600;
            bytes[i] = repeats && i >= pixel_size ? bytes[i - pixel_size]
                                                  : (uint8_t)(random_bits(&seed) % values);
        }
        expect_round_trip(bytes, size, 1 + random_bits(&seed) % (size - 1), pixel_size);
        free(bytes);
    }
}

/* Byte n comes half as often as the one before, so Huffman's tree would be 19 deep, and the ideal
 * code takes two bits a byte. */
static void rare_bytes_get_codes_that_are_short_enough(void **state)
{
    (void)state;
    enum { SIZE = 1 << 19 };
    static uint8_t bytes[SIZE];
    for (uint32_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)__builtin_ctz(i + 1);
    assert_in_range(expect_round_trip(bytes, SIZE, SIZE - 1, 3), SIZE / 4, SIZE / 4 * 51 / 50);
}

static void one_colour_takes_two_bits_for_each_longest_match(void **state)
{
    (void)state;
    enum { SIZE = 258 * 4000, TWO_HEADERS = 400 };
    static uint8_t bytes[SIZE];
    for (size_t i = 0; i < SIZE; i++)
        bytes[i] = (uint8_t)(i % 3);
    assert_in_range(expect_round_trip(bytes, SIZE, SIZE / 2, 3), 1000, 1000 + TWO_HEADERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixtures_of_noise_and_stretches_round_trip),
        cmocka_unit_test(rare_bytes_get_codes_that_are_short_enough),
        cmocka_unit_test(one_colour_takes_two_bits_for_each_longest_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
