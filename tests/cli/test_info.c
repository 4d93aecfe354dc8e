/* chiral info, for people and as JSON. */
#include "cli/program.h"

#include <stdio.h>
#include <string.h>

static void json_has_counts_bounds_and_hierarchy(void **)
{
    const json_t *result = expect_success("info square.json --basis unreal --json").json;
    assert_string_equal(text_at(result, "basis.axes"), "+y,+z,+x");
    assert_string_equal(text_at(result, "basis.hand"), "left");
    assert_near(number_at(result, "counts.triangles"), 2, 0);
    assert_near(number_at(result, "bounds.min.1"), -1, 0);
    assert_string_equal(text_at(result, "nodes.1.name"), "front");
    assert_near(number_at(result, "nodes.1.depth"), 1, 0);
    assert_near(number_at(result, "nodes.1.matrix.2.3"), 4, 0);
    assert_near(number_at(result, "nodes.2.depth"), 0, 0);
    assert_string_equal(text_at(result, "cameras.1.name"), "back");
}

static void bounds_are_posed(void **)
{
    const outcome result = expect_success("info slide.gltf --time 1");
    assert_contains(result.output, "x 2 to 3");
    assert_contains(result.output, "0 \"slide\"  0 to 2 s");
}

static void nodes_have_world_transforms_and_flags(void **)
{
    shell("sed 's/v 1 0 0/v -1 0 0/' wedge.obj >inward.obj");
    write_text(
        "tree.json",
        "{\"nodes\": [{\"scale\": [-2, 1, 1], \"shape\": \"box\", \"children\": [{\"translation\": "
        "[3, 4, 0], \"scale\": [1, -1, 1], \"shape\": \"circle\"}]}, {\"model\": "
        "\"inward.obj\"}]}");
    const json_t *json = expect_success("info tree.json --json").json;
    assert_near(number_at(json, "nodes.1.world.0.3"), -6, 0);
    assert_near(number_at(json, "nodes.1.world.1.1"), -1, 0);
    assert_true(json_is_true(json_at(json, "nodes.0.mirrored")));
    assert_true(json_is_false(json_at(json, "nodes.0.inside_out")));
    assert_true(json_is_false(json_at(json, "nodes.1.mirrored")));
    assert_true(json_is_null(json_at(json, "nodes.1.inside_out")));
    assert_near(number_at(json, "counts.inside_out_meshes"), 1, 0);
    const char *text = expect_success("info tree.json").output;
    assert_contains(text, "MIRRORED  at 0,0,0  scaled -2,1,1");
    assert_contains(text, "4 triangles  INSIDE OUT");
    assert_contains(expect_success("info slide.gltf --time 1").output, "at 2,0,0");
}

static void a_deep_hierarchy_prints_little(void **)
{
    enum { DEPTH = 300 };
    FILE *file = fopen("deep.json", "w");
    assert_non_null(file);
    fputs("{\"nodes\": [", file);
    for (int i = 0; i < DEPTH; i++)
        fputs("{\"children\": [", file);
    fputs("{\"model\": \"wedge.obj\"}", file);
    for (int i = 0; i <= DEPTH; i++)
        fputs("]}", file);
    fclose(file);
    const char *output = expect_success("info deep.json").output;
    assert_contains(output, "(depth 99)");
    assert_contains(output, "more; --list");
    assert_true(strlen(output) < 8000);
}

static void names_cannot_control_a_terminal(void **)
{
    write_text("names.json", "{\"nodes\": [{\"name\": \"a\\u001b[2J\\u009bb\\n\\u00e9\", "
                             "\"model\": \"wedge.obj\"}]}");
    assert_contains(expect_success("info names.json").output, "\"a?[2J?b?\u00e9\"");
    assert_string_equal(text_at(expect_success("info names.json --json").json, "nodes.0.name"),
                        "a\033[2J\302\233b\n\u00e9");
    expect_failure("info wedge.obj '--\033[2J'", 2, "--?[2J");
}

static void names_that_are_not_utf8_survive(void **)
{
    write_text("caf\351 \u732b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_string_equal(text_at(expect_success("info 'caf\351 \u732b.obj' --json").json, "input"),
                        "caf\u00e9 \u732b.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_has_counts_bounds_and_hierarchy),
        cmocka_unit_test(bounds_are_posed),
        cmocka_unit_test(nodes_have_world_transforms_and_flags),
        cmocka_unit_test(a_deep_hierarchy_prints_little),
        cmocka_unit_test(names_cannot_control_a_terminal),
        cmocka_unit_test(names_that_are_not_utf8_survive),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
