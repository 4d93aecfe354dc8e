/* Comparison against worked examples, and against a plain loop on random pictures. */
#include "support/check.h"

#include <chiral/chiral.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static chiral_image filled(uint32_t width, uint32_t height, uint8_t value)
{
    const size_t size = (size_t)4 * width * height;
    uint8_t *pixels = malloc(size);
    assert_non_null(pixels);
    return (chiral_image){width, height, memset(pixels, value, size)};
}

static uint8_t *at(const chiral_image *image, size_t x, size_t y)
{
    return image->pixels + 4 * (y * image->width + x);
}

static void two_errors_are_measured(void **)
{
    chiral_image a = filled(10, 10, 100), b = filled(10, 10, 100);
    chiral_comparison result = chiral_image_compare(&a, &b, nullptr);
    assert_true(result.matches && isinf(result.psnr_decibels) && result.box.width == 0);

    at(&b, 7, 2)[3] = 103; /* Alpha alone. */
    at(&b, 4, 6)[0] = 96;
    result = chiral_image_compare(&a, &b, nullptr);
    assert_false(result.matches);
    assert_int_equal(result.differing_pixels, 2);
    assert_int_equal(result.largest_error, 4);
    assert_memory_equal(&result.box, (&(chiral_rectangle){4, 2, 4, 5}), sizeof result.box);
    /* The mean square is 25 / 400, so its root is a 1020th of the peak. */
    assert_near(result.psnr_decibels, 60.1720034, 1e-6);

    static const struct {
        chiral_tolerance tolerance;
        bool matches;
    } cases[] = {{{3, 0, 0}, false},     {{4, 0, 0}, true},    {{3, 1, 0}, true},
                 {{0, 1, 0}, false},     {{0, 2, 0}, true},    {{256, 0, 0}, true},
                 {{0, 0, 0.019}, false}, {{0, 0, 0.02}, true}, {{0, 0, NAN}, false}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(chiral_image_compare(&a, &b, &cases[i].tolerance).matches,
                         cases[i].matches);
    assert_int_equal(
        chiral_image_compare(&a, &b, &(chiral_tolerance){.share = 0.29}).allowed_pixels, 29);
    free(a.pixels);
    free(b.pixels);
}

static void no_tolerance_forgives_another_size(void **)
{
    chiral_image a = filled(4, 6, 255), b = filled(6, 4, 255), diff;
    const chiral_comparison result = chiral_image_compare(&a, &b, &(chiral_tolerance){255, 99, 1});
    assert_false(result.matches || result.same_size);
    assert_true(chiral_image_diff(&a, &b, nullptr, &diff, nullptr));
    assert_true(diff.width == 6 && diff.height == 6);
    assert_true(at(&diff, 3, 3)[1] == 255 && at(&diff, 4, 3)[1] == 0 && at(&diff, 3, 4)[1] == 0);
    chiral_image_free(&diff);
    free(a.pixels);
    free(b.pixels);
}

static void a_wide_row_of_the_largest_errors_does_not_overflow(void **)
{
    chiral_image black = filled(40000, 1, 0), white = filled(40000, 1, 255);
    const chiral_comparison result = chiral_image_compare(&black, &white, nullptr);
    assert_int_equal(result.differing_pixels, 40000);
    assert_near(result.psnr_decibels, 0, 1e-9);
    free(black.pixels);
    free(white.pixels);
}

static void check_against_a_plain_loop(const chiral_image *a, const chiral_image *b, int allowed)
{
    double squares = 0, largest = 0, count = 0;
    double low[2] = {INFINITY, INFINITY}, high[2] = {-1, -1};
    for (uint32_t i = 0; i < a->width * a->height; i++) {
        const uint32_t place[2] = {i % a->width, i / a->width};
        double error = 0;
        for (uint32_t byte = 4 * i; byte < 4 * i + 4; byte++) {
            squares += pow(a->pixels[byte] - b->pixels[byte], 2);
            error = fmax(error, abs(a->pixels[byte] - b->pixels[byte]));
        }
        largest = fmax(largest, error);
        count += error > allowed;
        for (int axis = 0; error > allowed && axis < 2; axis++) {
            low[axis] = fmin(low[axis], place[axis]);
            high[axis] = fmax(high[axis], place[axis]);
        }
    }
    const chiral_comparison result = chiral_image_compare(a, b, &(chiral_tolerance){allowed, 0, 0});
    assert_near((double)result.differing_pixels, count, 0);
    assert_near(result.largest_error, largest, 0);
    if (count == 0)
        return;
    assert_near(result.psnr_decibels, 10 * log10(65025.0 * 4 * a->width * a->height / squares),
                1e-9);
    assert_true(result.box.x == low[0] && result.box.x + result.box.width - 1 == high[0]);
    assert_true(result.box.y == low[1] && result.box.y + result.box.height - 1 == high[1]);
}

static void random_pictures_agree_with_a_plain_loop(void **)
{
    uint64_t seed = 5;
    for (int round = 0; round < 300; round++) {
        const uint32_t width = 1 + random_bits(&seed) % 70, height = 1 + random_bits(&seed) % 9;
        chiral_image a = filled(width, height, 0), b = filled(width, height, 0);
        for (uint32_t i = 0; i < 4 * width * height; i++)
            a.pixels[i] = b.pixels[i] = (uint8_t)random_bits(&seed);
        for (int i = 0; i < round % 20; i++) {
            const uint32_t x = random_bits(&seed) % width, y = random_bits(&seed) % height;
            at(&b, x, y)[i % 4] = (uint8_t)random_bits(&seed);
        }
        check_against_a_plain_loop(&a, &b, round % 3 * 60);
        free(a.pixels);
        free(b.pixels);
    }
}

static void the_diff_makes_one_step_in_one_pixel_stand_out(void **)
{
    chiral_image a = filled(30, 30, 255), b = filled(30, 30, 255), diff;
    at(&b, 12, 14)[3] = 254;
    assert_true(chiral_image_diff(&a, &b, nullptr, &diff, nullptr));
    assert_memory_equal(at(&diff, 12, 14), "\xff\x9b\x00\xff", 4);
    assert_memory_equal(at(&diff, 13, 14), "\xff\xff\xff\xff", 4);
    assert_memory_equal(at(&diff, 17, 14), "\x00\x46\xdc\xff", 4); /* The frame. */
    chiral_image_free(&diff);
    free(a.pixels);
    free(b.pixels);
}

static void the_diff_fades_what_is_equal_and_marks_what_is_tolerated(void **)
{
    chiral_image a = filled(21, 1, 0), b = filled(21, 1, 0), diff;
    at(&a, 1, 0)[3] = at(&b, 1, 0)[3] = 255;
    at(&b, 2, 0)[1] = 3;
    at(&b, 20, 0)[2] = 232;
    assert_true(chiral_image_diff(&a, &b, &(chiral_tolerance){.channel = 3}, &diff, nullptr));
    assert_memory_equal(at(&diff, 0, 0), "\xff\xff\xff\xff\xaa\xaa\xaa\xff\x96\xc8\xff\xff", 12);
    assert_memory_equal(at(&diff, 15, 0), "\x00\x46\xdc\xff", 4); /* All of the frame that fits. */
    assert_memory_equal(at(&diff, 20, 0), "\x9b\x00\x00\xff", 4);
    chiral_image_free(&diff);
    free(a.pixels);
    free(b.pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_errors_are_measured),
        cmocka_unit_test(no_tolerance_forgives_another_size),
        cmocka_unit_test(a_wide_row_of_the_largest_errors_does_not_overflow),
        cmocka_unit_test(random_pictures_agree_with_a_plain_loop),
        cmocka_unit_test(the_diff_makes_one_step_in_one_pixel_stand_out),
        cmocka_unit_test(the_diff_fades_what_is_equal_and_marks_what_is_tolerated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
