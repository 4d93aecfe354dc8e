/* The container, URIs, versions and extensions. */
#include "gltf/model.h"

/* clang-format off */
/* Three points of three bytes each, and one byte more. */
#define POINTS_IN(...) SHOWN("attributes": {"POSITION": 0}) ", " JSON(                             \
    "buffers": [{"byteLength": 10, "uri": __VA_ARGS__}],                                           \
    "bufferViews": [{"buffer": 0, "byteLength": 9}],                                               \
    "accessors": [{"bufferView": 0, "componentType": 5121, "type": "VEC3", "count": 3}])

static void data_uris_are_read_as_exporters_write_them(void **state)
{
    static const char *const spellings[] = {
        POINTS_IN("data:application/octet-stream;base64,AQID+//+BwgJCg=="),
        POINTS_IN("data:application/gltf-buffer;base64,AQID+//+BwgJCg"),
        POINTS_IN("DATA:;BASE64,AQID%2B%2f/+BwgJCg%3D%3D"),
        POINTS_IN("data:;base64,AQID+//+\r\nBwgJCg=="),
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_floats(load_model(*state, spellings[i])->parts.items[0].geometry.positions,
                      1, 2, 3, 251, 255, 254, 7, 8, 9);
    assert_refused(*state, POINTS_IN("data:;base64,AQID*//+BwgJCg=="), "invalid base64");
    assert_refused(*state, POINTS_IN("data:;base64,AQID"), "byteLength: it has 3 of 10");
    assert_refused(*state, POINTS_IN("data:text/plain,0123456789"), "must be in base64");
}

static void paths_are_percent_decoded(void **state)
{
    test_model *model = *state;
    model->options.asset_root = SOURCE_FOLDER "/tests/gltf";
    assert_refused(model, POINTS_IN("a%20b%C3%A9 50%.bin"), "a b\xc3\xa9 50%.bin is not found");
    assert_refused(model, POINTS_IN("%2e%2e%2fCMakeLists.txt"), "--asset-root");
    assert_refused(model, POINTS_IN("model.c%00.bin"), "cannot name a file");
}

static void ranges_must_fit_their_buffers(void **state)
{
    assert_refused(*state, TRIANGLE ", " JSON(
        "bufferViews": [{"buffer": 0, "byteOffset": 1, "byteLength": 36}]), "runs past buffer 0");
    assert_refused(*state, TRIANGLE ", " JSON("buffers": [{"byteLength": 37}]),
                   "the binary chunk is shorter than byteLength");
    load_model(*state, TRIANGLE ", " JSON(
        "buffers": [{"byteLength": 36}, {"byteLength": 1, "uri": "never-used.bin"}]));
}

static void versions_and_extensions_are_judged(void **state)
{
    load_model(*state, TRIANGLE ", " JSON("asset": {"version": "2.1"}));
    assert_refused(*state, TRIANGLE ", " JSON("asset": {"version": "1.0"}), "glTF version 1.0");
    assert_refused(*state, TRIANGLE ", " JSON("asset": {"version": "2.1", "minVersion": "2.1"}),
                   "glTF version 2.1");
    load_model(*state, TRIANGLE ", " JSON("extensionsUsed": ["KHR_xmp_json_ld"],
                                          "extensionsRequired": ["KHR_mesh_quantization"]));
    load_warned(*state, TRIANGLE ", " JSON("extensionsUsed": ["KHR_materials_dispersion"]),
                "KHR_materials_dispersion is not supported");
    assert_refused(*state, TRIANGLE ", " JSON("extensionsRequired": ["KHR_texture_basisu"]),
                   "required extension KHR_texture_basisu");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(data_uris_are_read_as_exporters_write_them),
        model_test(paths_are_percent_decoded),
        model_test(ranges_must_fit_their_buffers),
        model_test(versions_and_extensions_are_judged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
