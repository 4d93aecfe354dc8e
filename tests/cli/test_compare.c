/* chiral compare, from outside. */
#include "cli/program.h"

#include <string.h>

/* Grey, ten pixels wide, with this alpha at column 3 of row 1. */
static void save(const char *path, uint32_t height, uint8_t alpha)
{
    uint8_t pixels[10][10][4];
    memset(pixels, 200, sizeof pixels);
    pixels[1][3][3] = alpha;
    assert_true(
        chiral_image_save_png(&(chiral_image){10, height, (uint8_t *)pixels}, path, 0, nullptr));
}

static void it_is_exact_unless_told_otherwise(void **)
{
    save("a.png", 10, 200);
    save("b.png", 10, 198);
    assert_contains(expect_success("compare a.png - < a.png").output, "identical");
    assert_contains(expect_status("compare a.png b.png", 1).output, "1 of 100 pixels differs");
    const json_t *json = expect_status("compare a.png b.png --json --diff diff.png", 1).json;
    assert_true(json_is_false(json_at(json, "ok")) && json_is_null(json_at(json, "error")));
    assert_true(number_at(json, "differing_pixels") == 1 && number_at(json, "largest_error") == 2);
    assert_true(number_at(json, "box.x") == 3 && number_at(json, "box.y") == 1);
    assert_near(number_at(json, "psnr"), 68.1308, 1e-4); /* 20·log10(255 / 0.1) */
    assert_int_equal(pixel_of("diff.png", 3, 1), 0xff9600ff);

    expect_status("compare a.png b.png --tolerance 1", 1);
    expect_success("compare a.png b.png --tolerance 2 --threads 1");
    expect_success("compare a.png b.png --max-pixels 1");
    expect_status("compare a.png b.png --max-pixels 0.9%", 1);
    expect_success("compare a.png b.png --max-pixels 1%");
}

static void sizes_and_bad_input_are_named(void **)
{
    save("a.png", 10, 200);
    save("short.png", 4, 200);
    assert_contains(expect_status("compare a.png short.png --max-pixels 100%", 1).output,
                    "expected 10x10, actual 10x4");
    expect_failure("compare a.png absent.png", 3, "absent.png: file not found");
    expect_failure("compare wedge.obj a.png", 3, "wedge.obj");
    expect_failure("compare a.png - < wedge.obj", 3, "standard input: ");
    expect_failure("compare a.png", 2, "two inputs");
    expect_failure("compare - -", 2, "only one");
    expect_failure("compare a.png short.png --diff ./a.png", 2, "would overwrite an input");
    expect_failure("compare a.png a.png --max-pixels 0.5", 2, "0.5%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_exact_unless_told_otherwise),
        cmocka_unit_test(sizes_and_bad_input_are_named),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
