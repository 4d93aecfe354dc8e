/* Errors and warnings. */
#include "support/check.h"

#include "base/error.h"

#include <string.h>

static void a_message_can_wrap_the_old_one(void **)
{
    chiral_error error;
    assert_false(fail(&error, CHIRAL_ERROR_INPUT, "line %d", 7));
    error_set(&error, CHIRAL_ERROR_SYSTEM, "a.obj: %s", error.message);
    assert_int_equal(error.status, CHIRAL_ERROR_SYSTEM);
    assert_string_equal(error.message, "a.obj: line 7");
    assert_false(fail_memory(nullptr));
}

static void control_characters_go_and_other_text_stays(void **)
{
    chiral_error error;
    error_set(&error, CHIRAL_ERROR_INPUT, "%s", "a\n\t\x1b[2J\x7f \xc2\x9b 90° Ā 左");
    assert_string_equal(error.message, "a???[2J? ?? 90° Ā 左");
}

static void a_long_message_is_cut(void **)
{
    char name[3000] = {};
    memset(name, 'x', sizeof name - 1);
    chiral_error error;
    error_set(&error, CHIRAL_ERROR_INPUT, "%s", name);
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

static void keep_warning(void *user, const char *message)
{
    error_set(user, CHIRAL_OK, "%s", message);
}

static void warnings_are_reported_unless_strict(void **)
{
    chiral_error reported = {}, error = {};
    chiral_warnings warnings = {.report = keep_warning, .user = &reported};
    assert_true(warn(&warnings, &error, "%d%% dropped", 5));
    assert_string_equal(reported.message, "5% dropped");
    assert_true(warn(&(chiral_warnings){}, &error, "unheard"));
    assert_int_equal(error.status, CHIRAL_OK);

    warnings.strict = true;
    assert_false(warn(&warnings, &error, "%s", "%s fatal"));
    assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
    assert_string_equal(error.message, "%s fatal");
    assert_string_equal(reported.message, "5% dropped");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_can_wrap_the_old_one),
        cmocka_unit_test(control_characters_go_and_other_text_stays),
        cmocka_unit_test(a_long_message_is_cut),
        cmocka_unit_test(warnings_are_reported_unless_strict),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
