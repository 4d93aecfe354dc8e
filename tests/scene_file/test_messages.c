/* Each slip in a scene file gets a message with its place and its cause. */
#include "scene_file/loading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct refusal {
    const char *text, *message;
} refusal;

static void assert_all_refused(const refusal *refusals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_refused(refusals[i].text, refusals[i].message);
}

static void slips_in_the_syntax_are_explained(void **)
{
    static const refusal refusals[] = {
        {"{\"nodes\": [\n {},\n ]}", "line 3, column 2"},
        {"{\"nodes\": [{},\r\n]}", "trailing comma"},
        {"{\"nodes\": [], }", "trailing comma"},
        {"{ // the scene\n\"nodes\": []}", "no comments"},
        {"{'nodes': []}", "double quotes"},
        {"{“nodes”: []}", "straight double quotes"},
        {"{nodes: []}", "need double quotes"},
        {"{\"nodes\": True}", "true, false and null"},
        {"{\"nodes\": [{} {}]}", "a comma"},
        {"{\"version\": 1 \"nodes\": []}", "a comma"},
        {"{\"version\": .5}", "write numbers like"},
        {"{\"version\": 01}", "write numbers like"},
        {"```json\n{}\n```", "Markdown"},
        {"{\xc2\xa0}", "no-break space"},
        {"{\"version\": NaN}", "must be finite"},
        {"{\"version\": 1e999}", "overflow"},
        {"{\"nodes\": [{\"model\": \"models\\a.obj\"}]}", "backslash"},
        {"{\"nodes\": [{\"name\": \"a}]\n}", "closing quote"},
        {"{\"nodes\": [{\"name\": \"caf\xe9\"}]}", "UTF-8"},
        {"{\"nodes\": [{\"name\": \"a", "ends early"},
        {"{\"nodes\": [{}]", "ends early"},
        {"{\"nodes\": []}}", "more after"},
        {"{\"nodes\": [], \"nodes\": []}", "duplicate object key near '\"nodes\"'"},
    };
    assert_all_refused(refusals, COUNT_OF(refusals));
}

/* clang-format off */
static const refusal wrong_values[] = {
    {JSON({"version": 2, "novelty": 1}), "version: 2 is newer than the 1"},
    {JSON({"version": "1"}), "take no quotes"},
    {JSON({"basis": "+x,+x,+z", "nodes": []}), "unreal"},
    {JSON({}), "nodes: is missing"},
    {JSON({"nodes": {}}), "nodes: must be an array, not an object"},
    {NODES(null), "nodes[0]: must be an object, not null"},
    {NODES({}, {}, {"children": [{"scale": [1, 2]}]}),
     "nodes[2].children[0].scale: must be an array of 3 numbers, not an array of 2"},
    {NODES({"translation": [0, "1", 0]}), "nodes[0].translation[1]: must be a number, not the text"},
    {NODES({"translation": [0, true, 0]}), "translation[1]: must be a number, not true"},
    {NODES({"rotation": [0, 90, 0]}), "rotation: must be a quaternion"},
    {NODES({"rotation": [0, 1, 0, 90]}), "rotation: this looks like an axis and an angle"},
    {NODES({"rotation": [0.707, 0, 0.707, -1.57]}), "looks like an axis and an angle"},
    {NODES({"rotation": [0, 0, 0, 0]}), "rotation: the quaternion's length is 0"},
    {NODES({"rotation": {"axis": [0, 0, 0], "degrees": 1}}), "rotation.axis: has no direction"},
    {NODES({"rotation": [{"axis": "x"}]}), "rotation[0].degrees: is missing"},
    {NODES({"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}), "four rows"},
    {NODES({"matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 0, 0, 1]]}),
     "matrix[3]: the last row"},
    {NODES({"look_at": [0, 0, 0]}), "look_at: is the node's own position"},
    {NODES({"look_at": [1, 0, 0], "up": [2, 0, 0]}), "along the line of sight"},
    {NODES({"orbit": [90, 0, 0]}), "orbit[2]: must be a number above 0"},
    {NODES({"camera": {"fov": null}}), "camera.fov: is null"},
    {NODES({"camera": {"fov": 180}}), "camera: a camera's field of view"},
    {NODES({"camera": {"near": 2, "far": 1}}), "camera: a camera's far plane"},
    {NODES({"light": {}}), "light.type: is missing"},
    {NODES({"light": {"type": "point", "intensity": -1}}), "intensity: must be a number of at least 0"},
    {NODES({"light": {"type": "spot", "inner_degrees": 50}}), "at least inner_degrees"},
    {NODES({"shape": {"type": "sphere", "segments": 2.5}}), "a whole number from 3 to 1024"},
    {NODES({"shape": {"type": "torus", "tube_radius": 2}}), "nodes[0].shape: a torus's tube_radius"},
    {NODES({"shape": {"type": "box", "width": 1e300}}), "single precision"},
    {NODES({"shape": "box", "material": {"color": [255, 0, 0]}}), "from 0 to 1"},
    {NODES({"shape": "box", "material": {"color": "red"}}), "color: must be a colour"},
    {NODES({"shape": "box", "material": "#ff0000"}), "{\"color\": "},
    {NODES({"shape": "box", "material": {"color_map": "none.png"}}), "material.color_map: none.png"},
    {NODES({"mesh": "a.obj"}), "\"model\""},
    {NODES({"mesh": {"positions": [[0, 0, 0]]}}), "mesh: has nothing to draw"},
    {NODES({"mesh": {"positions": [[0, 0, 0]], "normals": []}}), "has 0 entries, but there are 1"},
    {NODES({"mesh": {"positions": [[0, 0, 1e39]], "points": true}}), "positions[0]: is too large"},
    {NODES({"mesh": {"positions": [[0, 0, 0], [1, 0, 0]], "triangles": [[0, 1, 2]]}}),
     "triangles[0][2]: index 2 is out of range: there are 2 positions"},
    {NODES({"mesh": {"positions": [[0, 0, 0]], "triangles": [0, 0, 0]}}), "an array of 3 indices"},
    {NODES({"mesh": {"positions": [[0, 0, 0], [1, 0, 0]], "lines": [[0, 1]]},
            "material": {"color_map": "grey.png"}}), "has no uvs"},
    {NODES({"model": "none.obj"}), "nodes[0].model: none.obj"},
    {NODES({"model": "../loading.h"}), "--asset-root"},
    {NODES({"model": "cycle.json"}), "cycle"},
    {JSON({"nodes": [], "settings": {"samples": 2}}), "settings.samples: must be 1, 4 or 8, not 2"},
    {JSON({"nodes": [], "settings": {"size": [64, 20000]}}), "size[1]: must be a whole number"},
    {JSON({"nodes": [], "settings": {"env": "none.hdr"}}), "settings.env: none.hdr"},
    {JSON({"nodes": [], "settings": {"animation": "walk"}}), "settings.animation: "},
};

static const refusal misspellings[] = {
    {JSON({"node": []}), "did you mean \"nodes\"?"},
    {NODES({"tranlsation": [0, 0, 0]}),
     "nodes[0].tranlsation: unknown key \"tranlsation\"; did you mean \"translation\"?"},
    {NODES({"lookAt": [0, 0, 1]}), "\"look_at\"?"},
    {NODES({"shape": "box", "material": {"colour": "#fff"}}), "\"color\"?"},
    {NODES({"shape": "box", "material": {"doubleSided": true}}), "\"double_sided\"?"},
    {NODES({"shape": "Sphere"}), "\"sphere\"?"},
    {NODES({"shape": "cube"}), "did you mean \"box\"?"},
    {NODES({"position": [0, 0, 0]}), "did you mean \"translation\"?"},
    {NODES({"shape": "box", "color": "#fff"}), "it goes in the node's \"material\""},
    {JSON({"camera": {}}), "cameras and lights go on \"nodes\""},
    {NODES({"shape": "teapot"}), "the choices are: rectangle, circle, box,"},
    {NODES({"shape": {"type": "box", "radius": 1}}), "the choices are: type, width, height, depth"},
    {JSON({"materials": {"brass": {}}, "nodes": [{"shape": "box", "material": "bras"}]}),
     "\"brass\"?"},
    {JSON({"nodes": [], "settings": {"ground-shadow": true}}), "\"ground_shadow\"?"},
};

static const refusal contradictions[] = {
    {NODES({"matrix": [], "translation": []}), "nodes[0]: \"matrix\" and \"translation\" contradict"},
    {NODES({"look_at": [], "rotation": []}), "contradict"},
    {NODES({"orbit": [], "translation": []}), "contradict"},
    {NODES({"shape": "box", "model": "a.obj"}), "contradict"},
    {NODES({"camera": {"fov": 40, "height": 2}}), "contradict"},
    {NODES({"shape": "box", "material": {"glossiness": 1, "metallic": 1}}), "contradict"},
    {NODES({"shape": "box", "basis": "unity"}), "basis: has no effect without a \"model\""},
    {NODES({"material": {}, "children": []}), "material: has no effect"},
    {NODES({"up": [0, 0, 1]}), "up: has no effect"},
    {NODES({"light": {"type": "point", "outer_degrees": 9}}), "only for spot lights"},
};
/* clang-format on */

static void wrong_values_are_named_with_their_path(void **)
{
    assert_all_refused(wrong_values, COUNT_OF(wrong_values));
}

static void misspellings_get_a_suggestion(void **)
{
    assert_all_refused(misspellings, COUNT_OF(misspellings));
}

static void contradictory_and_idle_keys_are_refused(void **)
{
    assert_all_refused(contradictions, COUNT_OF(contradictions));
}

/* `leaf` within `depth` nodes. */
static char *nested_text(int depth, const char *leaf)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    for (int level = 0; level <= depth; level++)
        fputs(level == 0 ? "{\"nodes\": [" : "{\"translation\": [1, 0, 0], \"children\": [",
              stream);
    fputs(leaf, stream);
    for (int level = 0; level <= depth; level++)
        fputs("]}", stream);
    fclose(stream);
    return text;
}

static void deep_files_load_or_say_why_not(void **)
{
    char *text = nested_text(1000, "{\"name\": \"leaf\", \"shape\": \"box\"}");
    chiral_scene *scene = load_text(text);
    assert_near(world_from_node(scene, node_named(scene, "leaf")).m[0][3], 1000, 0);
    chiral_scene_destroy(scene);
    free(text);

    text = nested_text(1000, "{\"scale\": []}");
    assert_refused(text, "test.json: ...");
    assert_refused(text, "children[0].scale: must be an array of 3 numbers");
    free(text);

    text = nested_text(2000, "{}");
    assert_refused(text, "nested too deep");
    free(text);
}

static void every_truncation_is_refused(void **)
{
    char text[] = "\xef\xbb\xbf{\"nodes\": [{\"shape\": \"box\", \"scale\": -1.5e0}]}";
    chiral_scene_destroy(load_text(text));
    for (size_t length = strlen(text) - 1; length > 0; length--) {
        text[length] = '\0';
        assert_refused(text, length > 3 ? "invalid JSON" : "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_in_the_syntax_are_explained),
        cmocka_unit_test(wrong_values_are_named_with_their_path),
        cmocka_unit_test(misspellings_get_a_suggestion),
        cmocka_unit_test(contradictory_and_idle_keys_are_refused),
        cmocka_unit_test(deep_files_load_or_say_why_not),
        cmocka_unit_test(every_truncation_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
