/* Reusable parts: their arguments, formulas, messages and limits. */
#include "scene_file/loading.h"

#include <stdio.h>

static vec3 position_of(const chiral_scene *scene, chiral_id node)
{
    const chiral_transform world = world_from_node(scene, node);
    return transform_column(&world, 3);
}

static void each_use_has_its_own_arguments(void **)
{
    /* clang-format off */
    chiral_scene *scene = load_text(JSON({
        "parts": {
            "pair": {"parameters": {"gap": 2, "label": "?"}, "nodes": [
                {"part": "dot", "with": {"at": ["=gap", 0, 0], "label": "=label"}},
                {"part": "dot", "with": {"at": [0, "=-gap", 0], "red": "=1 / gap"}}]},
            "dot": {"parameters": {"at": [0, 0, 9], "label": "plain", "red": 1}, "nodes": [
                {"name": "=label", "translation": "=at", "material": {"color": ["=red", 0, 0]},
                 "mesh": {"positions": [[0, 0, 0]], "points": true}}]}},
        "nodes": [
            {"part": "pair", "with": {"gap": 4, "label": "wide"}, "translation": [0, 0, 1],
             "children": [{"part": "pair", "with": {"label": "narrow"}}]},
            {"name": "=last", "part": "dot"}]}));
    /* clang-format on */
    assert_vec3(position_of(scene, node_named(scene, "wide")), 4, 0, 1);
    assert_vec3(position_of(scene, node_named(scene, "plain")), 0, -4, 1);
    assert_vec3(position_of(scene, node_named(scene, "narrow")), 2, 0, 1);
    assert_vec3(position_of(scene, node_named(scene, "=last") + 1), 0, 0, 9);
    assert_near(drawn_material(scene, "plain")->color.r, 0.25, 0);
    assert_int_equal(scene->drawn_elements, 5);
    assert_int_equal(scene->meshes.count, 3);
    chiral_scene_destroy(scene);
}

static const char *with_formula(const char *formula, char text[512])
{
    snprintf(text, 512,
             "{\"parts\": {\"p\": {\"parameters\": {\"length\": 3, \"word\": \"a\"}, \"nodes\": "
             "[{\"translation\": [\"%s\", 0, 0]}]}}, \"nodes\": [{\"part\": \"p\", \"shape\": "
             "\"box\"}]}",
             formula);
    return text;
}

static void formulas_follow_the_rules_of_arithmetic(void **)
{
    static const struct {
        const char *formula;
        double value;
    } cases[] = {{"=length / 2", 1.5},        {"= 1+2*length ", 7},
                 {"=(1 + 2) * length", 9},    {"=8 - 2 - 1", 5},
                 {"=8 / 2 / 2", 2},           {"=2 * -length + 1", -5},
                 {"=--1e1 - -.5", 10.5},      {"=sqrt(length*3+16)", 5},
                 {"=2*sin(30)+cos (180)", 0}, {"=-tan(15 * length)*4", -4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        chiral_scene *scene = load_text(with_formula(cases[i].formula, text));
        assert_near(position_of(scene, 1).x, cases[i].value, 1e-12);
        chiral_scene_destroy(scene);
    }
}

static void a_bad_formula_is_explained(void **)
{
    static const char *const cases[][2] = {
        {"=lenght / 2", "nodes[0].part: parts.p.nodes[0].translation[0]: unknown parameter "
                        "\"lenght\"; did you mean \"length\"?"},
        {"length / 2", "a formula starts with \"=\""},
        {"=", "needs a number or a parameter at its end"},
        {"=length ^ 2", "needs one of + - * / before \"^ 2\""},
        {"=(1", "needs a closing bracket"},
        {"=1)", "needs an opening bracket"},
        {"=1 / (1 / (length - 3))", "divides by zero"},
        {"=word + 1", "\"word\" is not a number"},
        {"=exp(1)", "unknown function \"exp\""},
        {"=((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((1", "nests deeper"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        assert_refused(with_formula(cases[i][0], text), cases[i][1]);
    }
}

static void misused_parts_are_named(void **)
{
    /* clang-format off */
    assert_refused(JSON({"parts": {"a": {"nodes": [{"part": "b"}]},
                                   "b": {"nodes": [{"children": [{"part": "c"}]}]},
                                   "c": {"nodes": [{"part": "b"}]}}, "nodes": []}),
                   "parts.c.nodes[0].part: a part cannot contain itself: b -> c -> b");
    assert_refused(JSON({"parts": {"a": {"nodes": [{"part": "a"}]}}, "nodes": []}), "a -> a");
    assert_refused(JSON({"parts": {"wheel": {"nodes": []}}, "nodes": [{"part": "whel"}]}),
                   "did you mean \"wheel\"?");
    assert_refused(NODES({"part": "wheel"}), "unknown part");
    assert_refused(NODES({"with": {}}), "no effect");
    assert_refused(JSON({"parts": {"a": {"nodes": []}}, "nodes": [{"part": "a", "with": {"n": 1}}]}),
                   "nodes[0].with.n: unknown parameter");
    assert_refused(JSON({"parts": {"a": {"parameters": {"n": [{"part": "a"}]}, "nodes": []}},
                         "nodes": []}), "parts.a.parameters.n: must be a number");
    /* clang-format on */
}

/* Each level uses the one below twice. */
static const char *doubling(int levels, const char *leaf, char text[8192])
{
    int length = sprintf(text, "{\"nodes\": [{\"part\": \"%d\"}], \"parts\": {", levels);
    for (int i = levels; i > 0; i--)
        length += sprintf(text + length,
                          "\"%d\": {\"nodes\": [{\"part\": \"%d\"}, {\"part\": \"%d\"}]}, ", i,
                          i - 1, i - 1);
    sprintf(text + length, "\"0\": {\"nodes\": [%s]}}}", leaf);
    return text;
}

static void limits_are_checked_before_expanding(void **)
{
    char text[8192];
    assert_refused(doubling(100, "{}", text), "parts: the scene would pass the limit of 10000000");

    chiral_load_options options = strict_options();
    chiral_error error;
    options.limits.nodes = 31 + 16;
    chiral_scene *scene = try_text(doubling(4, "{\"shape\": \"box\"}", text), &options, &error);
    assert_non_null(scene);
    assert_int_equal(scene->nodes.count, options.limits.nodes);
    chiral_scene_destroy(scene);
    options.limits.nodes--;
    assert_null(try_text(text, &options, &error));
    assert_contains(error.message, "test.json: parts: ");

    options = strict_options();
    options.limits.unpacked_bytes = 1000000;
    assert_null(try_text(doubling(10, "{\"scale\": [1, 2, 3]}", text), &options, &error));
    assert_contains(error.message, "parts: expanded, the file would pass the limit of 1000000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_use_has_its_own_arguments),
        cmocka_unit_test(formulas_follow_the_rules_of_arithmetic),
        cmocka_unit_test(a_bad_formula_is_explained),
        cmocka_unit_test(misused_parts_are_named),
        cmocka_unit_test(limits_are_checked_before_expanding),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
