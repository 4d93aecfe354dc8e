/* Skins, morph targets and keys. */
#include "gltf/model.h"

/* clang-format off */
#define SKINNED(...) #__VA_ARGS__ ", " JSON(                                                       \
    "nodes": [{"mesh": 0, "skin": 0, "translation": [99, 99, 99]},                                 \
              {"translation": [0, 0, 8]}, {"translation": [4, 0, 0]}],                             \
    "meshes": [{"primitives": [{"attributes": {                                                    \
        "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "JOINTS_1": 3, "WEIGHTS_1": 4}}]}])

static void skins_use_every_set_of_joints(void **state)
{
    test_model *model = *state;
    add_bytes(model, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255);
    add_floats(model, "VEC4", 1, 0, 0, 0, 0, 0, 0, 0, 0.5F, 0, 0, 0);
    add_bytes(model, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    add_floats(model, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1.5F);
    add_floats(model, "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 4, 0, 1,
                              1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    /* The weights are a quarter and three quarters once they add up to 1. */
    assert_tip(load_model(model, SKINNED("skins": [{"joints": [1, 2]}])), REST, 0, (vec3){3, 1, 2});
    assert_tip(load_model(model, SKINNED("skins": [{"joints": [2, 1], "inverseBindMatrices": 5}])),
               REST, 0, (vec3){1, 2, 6});
    assert_refused(model, SKINNED("skins": [{"joints": [1]}]), "uses joint 1, but skin 0 has 1");
    assert_refused(model, SKINNED("skins": [{"joints": [0, 1, 2], "inverseBindMatrices": 5}]),
                   "2 matrices for 3 joints");
    assert_refused(model, SKINNED("skins": [{"joints": [1, 2]}], "scenes": [{"nodes": [0, 1]}]),
                   "node 2 is not in the scene");
}

#define ANIMATED(property, times, values, ...) JSON(                                               \
    "nodes": [{"mesh": 0}, {"mesh": 0, __VA_ARGS__}],                                              \
    "meshes": [{"weights": [0.5], "primitives": [{"attributes": {"POSITION": 0},                   \
                                                  "targets": [{"POSITION": 0}]}]}],                \
    "animations": [{"name": "go", "samplers": [{"input": times, "output": values}],                \
                    "channels": [{"sampler": 0, "target": {"node": 1, "path": property}},          \
                                 {"sampler": 0, "target": {"path": "pointer"}}]}])

static void animations_start_from_the_nodes_own_values(void **state)
{
    test_model *model = *state;
    add_floats(model, "SCALAR", 1, 2, 4);
    add_floats(model, "SCALAR", 1, 4, 2);
    const chiral_moment late = {0, 3};
    const chiral_scene *scene = load_model(model, ANIMATED("translation", 1, 0, "weights": [2]));
    assert_string_equal(scene->animations.items->name, "go");
    assert_true(scene->animations.items->start_seconds == 1);
    assert_true(scene->animations.items->end_seconds == 4);
    assert_tip(scene, REST, 0, (vec3){0, 1.5, 0});
    assert_tip(scene, REST, 1, (vec3){0, 3, 0});
    assert_tip(scene, late, 1, (vec3){0.5, 3.5, 0});

    scene = load_model(model, ANIMATED("weights", 1, 2, "extensions": {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}));
    assert_tip(scene, late, 0, (vec3){0, 1.5, 0});
    assert_tip(scene, late, 2, (vec3){1, 4, 0});

    load_warned(model, ANIMATED("scale", 2, 0, "name": ""), "times do not rise");
    load_warned(model, ANIMATED("scale", 1, 0,
        "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), "its node has a matrix");
    load_model(model, ANIMATED("scale", 1, 0,
        "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]));
    assert_refused(model, ANIMATED("rotation", 1, 0, "name": ""), "accessor 0 is a VEC3");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(skins_use_every_set_of_joints),
        model_test(animations_start_from_the_nodes_own_values),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
