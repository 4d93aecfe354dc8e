/* Files that are cut short or damaged. */
#include "gltf/model.h"

#include <stdlib.h>

/* clang-format off */
static blob write_rich_model(test_model *model)
{
    add_bytes(model, "VEC4", 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    add_floats(model, "VEC4", 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    add_floats(model, "SCALAR", 0, 1, 2);
    add_bytes(model, "SCALAR", 0, 1, 2, 1);
    return write_model(model, JSON(
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {"mesh": 0, "camera": 0}],
        "skins": [{"joints": [1, 2]}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
        "meshes": [{"weights": [1], "primitives": [{
            "attributes": {"POSITION": 0, "NORMAL": 0, "JOINTS_0": 1, "WEIGHTS_0": 2},
            "indices": 4, "mode": 5, "targets": [{"POSITION": 0}]}]}],
        "animations": [{"samplers": [{"input": 3, "output": 2}, {"input": 3, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}},
                                     {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]));
}
/* clang-format on */

static void a_file_cut_anywhere_is_refused(void **state)
{
    test_model *model = *state;
    const blob file = write_rich_model(model);
    assert_non_null(try_bytes(model, file.bytes, file.size));
    for (size_t size = 4; size < file.size; size++) {
        assert_null(try_bytes(model, file.bytes, size));
        assert_contains(model->error.message, "the file ends");
    }
    free(file.bytes);
}

static void assert_drawable(const mesh_part *part)
{
    for (size_t corner = 0; corner < part_element_count(part) * part->geometry.topology; corner++) {
        const size_t vertex = part_vertex(part, corner);
        assert_true(vertex < part->geometry.vertex_count);
        assert_true(vec3_is_finite(vec3_from_floats(part->geometry.positions + 3 * vertex)));
    }
}

/* Changing digits and binary bytes leaves the JSON well formed, so the checks behind it are met. */
static void a_damaged_file_is_refused_or_safe_to_draw(void **state)
{
    test_model *model = *state;
    const blob file = write_rich_model(model);
    scene_pose pose = {};
    uint64_t seed = 1;
    int loaded = 0, refused = 0;
    while (loaded + refused < 3000) {
        const size_t at = 20 + random_bits(&seed) % (file.size - 20);
        const uint8_t original = file.bytes[at];
        const bool is_binary = at >= file.size - model->binary_size;
        if (!is_binary && (original < '0' || original > '9'))
            continue;
        file.bytes[at] = (uint8_t)(is_binary ? random_bits(&seed) : '0' + random_bits(&seed) % 10);
        const chiral_scene *scene = try_bytes(model, file.bytes, file.size);
        file.bytes[at] = original;
        *(scene ? &loaded : &refused) += 1;
        if (!scene) {
            assert_int_equal(model->error.status, CHIRAL_ERROR_INPUT);
            continue;
        }
        assert_true(pose_evaluate(&pose, scene, (chiral_moment){0, 0.5}, nullptr, nullptr));
        for (size_t i = 0; i < pose.placements.count; i++)
            assert_drawable(pose.placements.items[i].parts);
    }
    assert_true(loaded > 500 && refused > 500);
    pose_release(&pose);
    free(file.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(a_file_cut_anywhere_is_refused),
        model_test(a_damaged_file_is_refused_or_safe_to_draw),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
