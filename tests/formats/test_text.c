/* The number scanner, against the C library's. */
#include "support/check.h"

#include "base/memory.h"
#include "formats/text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* NaN if the whole text is not a number. */
static double scan(const char *text)
{
    char padded[512] = {};
    snprintf(padded, sizeof padded - MEMORY_SLACK, "%s", text);
    double value;
    const char *end = text_read_number(padded, &value);
    return end && !*end ? value : NAN;
}

static void short_numbers_are_correctly_rounded(void **)
{
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        char text[64];
        const double value = random_between(&seed, -1, 1) * pow(10, random_bits(&seed) % 7);
        snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*e", (int)(random_bits(&seed) % 10), value);
        if (scan(text) != strtod(text, nullptr))
            fail_msg("%s", text);
    }
}

static void long_numbers_are_nearly_so(void **)
{
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        char text[256];
        const double value = random_between(&seed, 1, 10) * pow(10, random_between(&seed, -40, 40));
        snprintf(text, sizeof text, i % 2 ? "%.70f" : "%.16e", value);
        assert_near(scan(text), value, 3 * DBL_EPSILON * value);
    }
}

static void every_usual_spelling_is_read(void **)
{
    const char *const halves[] = {".5", "+0.5", "5.e-1", "5E-001", "0.05e+1", "5.0D-01", "000.50"};
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        assert_true(scan(halves[i]) == 0.5);
    const char *const infinite[] = {"-inf", "-Infinity", "-1.#INF00", "-1e999", "-1e99999999999"};
    for (size_t i = 0; i < COUNT_OF(infinite); i++)
        assert_true(scan(infinite[i]) == -INFINITY);
    const char *const wrong[] = {"", "-", ".", "1e", "1,5", "1.2.3", "0x10", "info", "e5", "--1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_true(isnan(scan(wrong[i])));

    static const char undefined[][MEMORY_SLACK] = {"NaN", "-nan(ind)", "1.#QNAN", "-1.#IND00"};
    for (size_t i = 0; i < COUNT_OF(undefined); i++) {
        double value = 0;
        assert_ptr_equal(text_read_number(undefined[i], &value), strchr(undefined[i], '\0'));
        assert_true(isnan(value));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_numbers_are_correctly_rounded),
        cmocka_unit_test(long_numbers_are_nearly_so),
        cmocka_unit_test(every_usual_spelling_is_read),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
