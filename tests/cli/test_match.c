/* chiral match, from outside. */
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>

static void the_verdict_is_in_plain_words(void **)
{
    shell("cp wedge.obj a.obj");
    write_text("it's b.obj", "v 0 0 0\nv -100 0 0\nv 0 200 0\nv 0 0 300\n"
                             "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    assert_contains(expect_success("match a.obj a.obj").output, "same\n");
    const char *text = expect_success("match a.obj \"it's b.obj\"").output;
    assert_contains(text, "mirrored, inside out, rescaled\n");
    assert_contains(text, "x = -100 x\n");
    assert_contains(text, "chiral convert 'it'\\''s b.obj' -o 'it'\\''s b-mended.obj' --basis "
                          "unity-gltf --to opengl --scale 0.01 --flip-faces\n");

    const json_t *json =
        expect_success("match a.obj \"it's b.obj\" --basis-b unity-gltf --json").json;
    assert_near(number_at(json, "matrix.0.0"), -100, 0);
    assert_near(number_at(json, "matrix.3.3"), 1, 0);
    assert_true(json_is_false(json_at(json, "mirrored")));
    assert_true(json_is_true(json_at(json, "inside_out")));
    assert_contains(expect_success("match a.obj a.obj --basis blender --basis-a gltf").output,
                    "turned\n");
}

static void expect_mended(const char *a, const char *b, const char *mended)
{
    char *commands =
        strdup(text_at(expect_success(formatted("match %s %s --json", a, b)).json, "mend"));
    assert_non_null(commands);
    for (char *rest, *one = strtok_r(commands, "&", &rest); one;
         one = strtok_r(nullptr, "&", &rest))
        expect_status(strstr(one, "convert"), 0);
    free(commands);
    const json_t *again = expect_success(formatted("match %s %s --json", a, mended)).json;
    assert_string_equal(text_at(again, "verdict"), "same");
}

static void the_printed_command_mends_it(void **)
{
    write_text("far b.obj", "v 1e7 5 0\nv 1e7 5 -25.4\nv 10000050.8 5 0\nv 1e7 81.2 0\n"
                            "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    expect_mended("wedge.obj", "'far b.obj'", "'far b-mended.obj'");

    expect_status("convert wedge.obj -o ./-b.stl --to unreal --scale 3 --shift 1,2,3", 0);
    expect_mended("wedge.obj", "./-b.stl", "./-b-mended.stl");
    expect_status("convert wedge.obj -o b.json --basis ros --to unity --flip-faces", 0);
    expect_mended("wedge.obj", "b.json", "b-mended.json");

    /* In any basis this file shows its model the same way, so --basis alone cannot mend it. */
    write_text("holder.json", "{\"nodes\": [{\"model\": \"wedge.obj\", \"basis\": \"unreal\"}]}");
    expect_mended("wedge.obj", "holder.json", "holder-mended.json");
}

static void symmetry_and_difference_give_nulls(void **)
{
    outcome result = expect_success("match square.json square.json --json");
    assert_contains(text_at(result.json, "verdict"), "too symmetric to tell");
    assert_true(json_is_null(json_at(result.json, "mirrored")));
    assert_true(json_is_null(json_at(result.json, "mend")));
    result = run_chiral("match square.json wedge.obj --json");
    assert_int_equal(result.status, 1);
    assert_string_equal(text_at(result.json, "verdict"), "a different shape");
    assert_true(json_is_null(json_at(result.json, "matrix")));
}

static void wrong_usage_is_explained(void **)
{
    expect_failure("match wedge.obj", 2, "two inputs");
    expect_failure("match - -", 2, "standard input");
    expect_failure("match wedge.obj wedge.obj --basis-b +x,+x,+z", 2, "unreal");
    expect_failure("match wedge.obj absent.obj", 3, "absent.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_verdict_is_in_plain_words),
        cmocka_unit_test(the_printed_command_mends_it),
        cmocka_unit_test(symmetry_and_difference_give_nulls),
        cmocka_unit_test(wrong_usage_is_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
