/* The sRGB transfer function, and colours as people type them. */
#include "base/memory.h"
#include "image/color.h"
#include "support/check.h"

#include <math.h>

static void known_values_and_every_byte_round_trip(void **)
{
    float table[256];
    srgb_fill_table(table);
    assert_near(table[0], 0, 0);
    assert_near(table[10], 0.0030353, 1e-7);
    assert_near(table[128], 0.2158605, 1e-7);
    assert_near(table[255], 1, 0);
    assert_near(srgb_from_linear(0.18), 0.4613561, 1e-7);
    for (int byte = 0; byte < 256; byte++)
        assert_near(srgb_from_linear(table[byte]) * 255, byte, 1e-4);
}

static void expect_color(const char *text, double r, double g, double b)
{
    chiral_color color;
    assert_true(chiral_color_parse(text, &color, nullptr));
    assert_near(color.r, r, 1e-6);
    assert_near(color.g, g, 1e-6);
    assert_near(color.b, b, 1e-6);
}

static void hex_is_srgb_and_numbers_are_linear(void **)
{
    expect_color("#Ff8000", 1, 0.2158605, 0);
    expect_color("#03f", 0, pow((0.2 + 0.055) / 1.055, 2.4), 1);
    expect_color("0.5,2e1, .25", 0.5, 20, 0.25);
}

static void other_text_is_refused_with_an_example(void **)
{
    static const char *const wrong[] = {"",    "#",       "#12345", "#12345g", "#0x1234",
                                        "1,2", "1,2,3,4", "1,-2,3", "nan,0,0", "1e99,0,0"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        chiral_color color;
        chiral_error error;
        assert_false(chiral_color_parse(wrong[i], &color, &error));
        assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
        assert_contains(error.message, "#rrggbb");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_and_every_byte_round_trip),
        cmocka_unit_test(hex_is_srgb_and_numbers_are_linear),
        cmocka_unit_test(other_text_is_refused_with_an_example),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
