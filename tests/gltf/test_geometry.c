/* Accessors and primitives. */
#include "gltf/model.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define WITH_UVS(...) SHOWN("attributes": {"POSITION": 0, "TEXCOORD_0": __VA_ARGS__})

static const chiral_mesh *first_mesh(const chiral_scene *scene)
{
    return &scene->parts.items[0].geometry;
}

static void every_component_type_is_read(void **state)
{
    test_model *model = *state;
    add_array(model, 5120, "VEC2", DATA(int8_t, -128, -127, 127, 0, 1, -1), true);
    add_array(model, 5121, "VEC2", DATA(uint8_t, 255, 0, 51, 0, 0, 0), true);
    add_array(model, 5122, "VEC2", DATA(int16_t, -32768, -32767, 32767, 4681, 0, 0), true);
    add_array(model, 5123, "VEC2", DATA(uint16_t, 65535, 13107, 0, 0, 0, 0), true);
    add_array(model, 5122, "VEC2", DATA(int16_t, -32768, 300, 0, 0, 0, 7), false);
    add_array(model, 5125, "VEC2", DATA(uint32_t, 3000000000, 1, 0, 0, 0, 0), false);
    assert_floats(first_mesh(load_model(model, WITH_UVS(1)))->uvs[0],
                  -1, -1, 1, 0, 1 / 127.0F, -1 / 127.0F);
    assert_floats(first_mesh(load_model(model, WITH_UVS(2)))->uvs[0], 1, 0, 0.2F);
    assert_floats(first_mesh(load_model(model, WITH_UVS(3)))->uvs[0], -1, -1, 1, 1 / 7.0F);
    assert_floats(first_mesh(load_model(model, WITH_UVS(4)))->uvs[0], 1, 0.2F);
    assert_floats(first_mesh(load_model(model, WITH_UVS(5)))->uvs[0], -32768, 300, 0, 0, 0, 7);
    assert_floats(first_mesh(load_model(model, WITH_UVS(6)))->uvs[0], 3e9F, 1);
}

static void strides_and_offsets_are_followed_to_the_last_byte(void **state)
{
    test_model *model = *state;
    add_view(model, DATA(float, 9, 1, 2, 9, 3, 4, 9, 5, 6), JSON("byteStride": 12));
    add_accessor(model, JSON("bufferView": 1, "byteOffset": 4, "componentType": 5126,
                             "type": "VEC2", "count": 3));
    add_accessor(model, JSON("bufferView": 1, "byteOffset": 5, "componentType": 5126,
                             "type": "VEC2", "count": 3));
    add_accessor(model, JSON("bufferView": 1, "componentType": 5126, "type": "VEC4", "count": 1));
    assert_floats(first_mesh(load_model(model, WITH_UVS(1)))->uvs[0], 1, 2, 3, 4, 5, 6);
    assert_refused(model, WITH_UVS(2), "accessor 2 runs past its buffer view: it needs 37 bytes");
    assert_refused(model, WITH_UVS(3), "TEXCOORD_0: accessor 3 is a VEC4");
    assert_refused(model, SHOWN("attributes": {"POSITION": 0, "COLOR_0": 3}), "byteStride is 12");
}

static void sparse_values_replace_a_copy_of_the_base(void **state)
{
    test_model *model = *state;
    add_view(model, DATA(uint16_t, 2, 3), "");
    add_view(model, DATA(float, 7, 8, 9), "");
#define SPARSE(...) "\"componentType\": 5126, \"type\": \"VEC3\", \"count\": 3, "                  \
    JSON("sparse": {"count": 1, "values": {"bufferView": 2},                                       \
                    "indices": {"bufferView": 1, "byteOffset": __VA_ARGS__, "componentType": 5123}})
    add_accessor(model, "\"bufferView\": 0, " SPARSE(0));
    add_accessor(model, SPARSE(0));
    add_accessor(model, SPARSE(2));
    const chiral_mesh *mesh = first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 1, "NORMAL": 0})));
    assert_floats(mesh->positions, 0, 0, 0, 1, 0, 0, 7, 8, 9);
    assert_floats(mesh->normals, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_floats(first_mesh(load_model(model, SHOWN("attributes": {"POSITION": 2})))->positions,
                  0, 0, 0, 0, 0, 0, 7, 8, 9);
    assert_refused(model, SHOWN("attributes": {"POSITION": 3}), "index 3 is past");
}

static const chiral_mesh *load_mode(test_model *model, int mode, chiral_topology topology,
                                    uint32_t corners)
{
    char members[256];
    snprintf(members, sizeof members,
             SHOWN("attributes": {"POSITION": 1}, "indices": 2, "mode": %d), mode);
    const chiral_mesh *mesh = first_mesh(load_model(model, members));
    assert_int_equal(mesh->topology, topology);
    assert_int_equal(mesh->index_count, corners);
    return mesh;
}

static void every_mode_becomes_a_list(void **state)
{
    test_model *model = *state;
    add_bytes(model, "VEC3", 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0);
    add_bytes(model, "SCALAR", 5, 4, 3, 2, 1, 0);
    assert_indices(load_mode(model, 0, CHIRAL_POINTS, 6)->indices, 5, 4, 3, 2, 1, 0);
    assert_indices(load_mode(model, 1, CHIRAL_LINES, 6)->indices, 5, 4, 3, 2, 1, 0);
    assert_indices(load_mode(model, 2, CHIRAL_LINES, 12)->indices,
                   5, 4, 4, 3, 3, 2, 2, 1, 1, 0, 0, 5);
    assert_indices(load_mode(model, 3, CHIRAL_LINES, 10)->indices, 5, 4, 4, 3, 3, 2, 2, 1, 1, 0);
    assert_indices(load_mode(model, 4, CHIRAL_TRIANGLES, 6)->indices, 5, 4, 3, 2, 1, 0);
    assert_indices(load_mode(model, 5, CHIRAL_TRIANGLES, 12)->indices,
                   5, 4, 3, 4, 2, 3, 3, 2, 1, 2, 0, 1);
    assert_indices(load_mode(model, 6, CHIRAL_TRIANGLES, 12)->indices,
                   4, 3, 5, 3, 2, 5, 2, 1, 5, 1, 0, 5);
    assert_indices(first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 0}, "mode": 6)))->indices, 1, 2, 0);
    assert_refused(model, SHOWN("attributes": {"POSITION": 0}, "mode": 7), "mode: must be");
    load_warned(model, SHOWN("attributes": {"POSITION": 0}, "mode": 1), "last line is incomplete");
}

static void dropped_triangles_leave_the_others_their_numbers(void **state)
{
    test_model *model = *state;
    add_floats(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, NAN, 0);
    add_bytes(model, "SCALAR", 0, 1, 3, 0, 1, 2, 0, 4, 1, 2, 1, 0);
    const chiral_scene *scene = load_warned(model, JSON(
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}},
                                   {"attributes": {"POSITION": 1}, "indices": 2},
                                   {"attributes": {"POSITION": 0}}]}]),
        "primitives[1]: vertex 3 is not finite, in triangle 0; 2 triangles are dropped");
    const mesh_part *parts = scene->parts.items;
    assert_int_equal(scene->drawn_elements, 4);
    assert_null(parts[0].numbers);
    assert_indices(parts[1].geometry.indices, 0, 1, 2, 2, 1, 0);
    assert_indices(parts[1].numbers, 2, 4);
    assert_indices(parts[2].numbers, 5);
    load_warned(model, SHOWN("attributes": {"POSITION": 0}, "indices": 2), "3 does not exist");
}

static void colors_are_clamped_and_given_alpha(void **state)
{
    test_model *model = *state;
    add_floats(model, "VEC3", 0.25F, 2, -1, 0, 0, 0, 1, 0.5F, 0);
    add_array(model, 5121, "VEC4", DATA(uint8_t, 255, 0, 0, 51, 0, 0, 0, 0, 0, 0, 0, 0), true);
    assert_floats(first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 0, "COLOR_0": 1})))->colors,
        0.25F, 1, 0, 1, 0, 0, 0, 1, 1, 0.5F, 0, 1);
    assert_floats(first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 0, "COLOR_0": 2})))->colors, 1, 0, 0, 0.2F);
}

static void attributes_are_checked(void **state)
{
    test_model *model = *state;
    add_floats(model, "VEC2", 1, INFINITY, 2, 3, NAN, 4);
    add_floats(model, "VEC2", 0, 0, 1, 1);
    add_floats(model, "VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1);
    add_floats(model, "SCALAR", 0, 1, 2);
    assert_floats(first_mesh(load_warned(model, WITH_UVS(1), "not finite"))->uvs[0],
                  1, 0, 2, 3, 0, 4);
    assert_refused(model, WITH_UVS(2), "has 2 elements, but the primitive has 3 positions");
    assert_refused(model, SHOWN("attributes": {"POSITION": 0}, "indices": 4), "an unsigned type");
    assert_null(first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 0, "TANGENT": 3})))->tangents);
    assert_floats(first_mesh(load_model(model,
        SHOWN("attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": 3})))->tangents + 8,
        1, 0, 0, -1);
}

static void small_files_cannot_ask_for_much(void **state)
{
    test_model *model = *state;
    add_accessor(model, JSON("componentType": 5126, "type": "VEC3", "count": 4000000000));
    assert_refused(model, SHOWN("attributes": {"POSITION": 1}), "expands past the limit");
    assert_refused(model, JSON(
        "nodes": [{"mesh": 0,
                   "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]), "pass the limit");
    model->options.limits.triangles = 2;
    assert_refused(model, JSON(
        "nodes": [{"mesh": 0}, {"mesh": 0}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]), "limit of 2 triangles");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(every_component_type_is_read),
        model_test(strides_and_offsets_are_followed_to_the_last_byte),
        model_test(sparse_values_replace_a_copy_of_the_base),
        model_test(every_mode_becomes_a_list),
        model_test(dropped_triangles_leave_the_others_their_numbers),
        model_test(colors_are_clamped_and_given_alpha),
        model_test(attributes_are_checked),
        model_test(small_files_cannot_ask_for_much),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
