/* The program on every broken case. */
#include "cli/program.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define BROKEN SOURCE_FOLDER "/tests/cases/broken/"

static outcome render_case(const char *name, const char *options)
{
    unlink("out.png");
    return run_chiral(
        formatted("render '" BROKEN "%s' --size 32x32 -o out.png --json %s", name, options));
}

static void check_refusal(outcome result, const char *cause)
{
    assert_int_equal(result.status, 3);
    assert_contains(result.messages, cause);
    assert_string_equal(strchr(result.messages, '\n'), "\n");
    assert_true(json_is_false(json_at(result.json, "ok")));
    assert_contains(text_at(result.json, "error.message"), cause);
    assert_false(exists("out.png"));
}

static void check_picture(outcome result, const char *warning)
{
    assert_int_equal(result.status, 0);
    assert_true(exists("out.png"));
    if (warning) {
        assert_contains(result.messages, "warning:");
        assert_contains(text_at(result.json, "warnings.0"), warning);
    }
}

static void strict_and_json_cover_every_case(void **)
{
    FILE *table = fopen(BROKEN "expected.tsv", "r");
    char name[128], expected[128], cause[128];
    assert_non_null(table);
    assert_int_equal(fscanf(table, "%*[^\n]\n"), 0);
    int count = 0;
    for (; fscanf(table, "%127[^\t]\t%127[^\t]\t%127[^\n]\n", name, expected, cause) == 3;
         count++) {
        if (strcmp(expected, "renders") == 0) {
            check_picture(render_case(name, "--strict"), nullptr);
            continue;
        }
        check_refusal(render_case(name, "--strict"), cause);
        if (strcmp(expected, "warning") == 0)
            check_picture(render_case(name, ""), cause);
    }
    assert_true(feof(table) && count > 0);
    fclose(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strict_and_json_cover_every_case),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
