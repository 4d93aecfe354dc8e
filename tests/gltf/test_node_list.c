/* A list of nodes that is long enough to be parsed in batches. */
#include "gltf/model.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONG_LIST = 3000 };

/* Node i is at x = i. Its name has all that could mislead a search for the end of an item. */
static const chiral_scene *try_long_list(test_model *model, const char *ending)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    fputs("{\"asset\": {\"version\": \"2.0\", \"nodes\": []}, \"meshes\": [{\"primitives\": "
          "[{\"attributes\": {\"POSITION\": 0}, \"mode\": 0}]}], \"accessors\": [{\"count\": 1, "
          "\"type\": \"VEC3\", \"componentType\": 5126}], \"nodes\": [",
          out);
    for (int i = 0; i < LONG_LIST; i++)
        fprintf(out, "%s\n{\"name\": \"\\\"}],%d\\\\\", \"mesh\": 0, \"translation\": [%d, 0, 0]}",
                i ? "," : "", i, i);
    fputs(ending, out);
    assert_int_equal(fclose(out), 0);
    const chiral_scene *scene = try_bytes(model, text, size);
    free(text);
    return scene;
}

static void a_long_list_of_nodes_reads_as_a_short_one(void **state)
{
    test_model *model = *state;
    const chiral_scene *scene = try_long_list(model, ", {\"children\": [0]}]}");
    assert_non_null(scene);
    assert_int_equal(scene->nodes.count, LONG_LIST + 1);
    for (int i = 1; i < LONG_LIST; i++) {
        char name[32];
        snprintf(name, sizeof name, "\"}],%d\\", i);
        assert_string_equal(scene->nodes.items[i - 1].name, name);
        assert_near(scene->nodes.items[i - 1].parent_from_local.m[0][3], i, 0);
    }
    assert_int_equal(scene->nodes.items[LONG_LIST].parent, LONG_LIST - 1);

    scene = try_long_list(model, "], \"nodes\": [{\"mesh\": 0}]}");
    assert_non_null(scene);
    assert_int_equal(scene->nodes.count, 1);

    static char padded_comma[40000];
    snprintf(padded_comma, sizeof padded_comma, "%39000s,]}", "");
    const char *const faults[][2] = {
        {", {\"scale\": [1, 2, true]}]}", "nodes[3000].scale[2]: must be a number"},
        {", {\"camera\": 4}]}", "nodes[3000].camera: camera 4 does not exist"},
        {", 7]}", "nodes[3000]: must be an object"},
        {", null], \"scenes\": [{\"nodes\": [0]}]}", "nodes[3000]: must be an object"},
        {"], \"nodes\": [null]}", "nodes[0]: must be an object"},
        {",\n{\"mesh\" 0}], \"nodes\": [{\"mesh\": 0}]}", "line 3002, column 9: invalid JSON"},
        {"],\n\"scene\" 0}", "line 3002, column 9: invalid JSON"},
        {",\n{\"mesh\" 0}]}", "line 3002, column 9: invalid JSON"},
        {padded_comma, "remove the trailing comma"},
        {"}}", "invalid JSON"},
        {", {", "the file ends early"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_null(try_long_list(model, faults[i][0]));
        assert_contains(model->error.message, faults[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(a_long_list_of_nodes_reads_as_a_short_one),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
