/* Scenes, the hierarchy, instances, cameras, lights, skins and animations. */
#include "gltf/model.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define WITH_MESH(...) #__VA_ARGS__ ", " JSON(                                                     \
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])

/* Checks where the last vertex of a placement is at one moment. */
static void assert_tip(const chiral_scene *scene, chiral_moment moment, size_t index, vec3 expected)
{
    scene_pose pose = {0};
    assert_true(pose_evaluate(&pose, scene, moment, NULL, NULL));
    assert_true(index < pose.placements.count);
    const placement *placed = &pose.placements.items[index];
    const vec3 tip = chiral_transform_point(
        &placed->world_from_mesh, vec3_from_floats(placed->parts->geometry.positions + 6));
    assert_near(vec3_length(vec3_sub(tip, expected)), 0, 1e-6);
    pose_release(&pose);
}

static const chiral_moment REST = {CHIRAL_NONE, 0};

static void transforms_compose_from_the_root(void **state)
{
    const chiral_scene *scene = load_model(*state, WITH_MESH("nodes": [
        {"mesh": 0, "translation": [1, 2, 3], "rotation": [0, 0, 1, 1], "scale": [7, 5, 7]},
        {"children": [0], "matrix": [0, 0, 1, 0, 0, 2, 0, 0, -1, 0, 0, 0, 10, 20, 30, 1]}]));
    /* (0, 1, 0) is scaled to (0, 5, 0), turned to (-5, 0, 0) and moved to (-4, 2, 3). */
    assert_tip(scene, REST, 0, (vec3){7, 24, 26});
    assert_refused(*state, WITH_MESH("nodes": [
        {"mesh": 0, "matrix": [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}]),
        "column by column");
}

static void only_the_chosen_scene_is_read(void **state)
{
    test_model *model = *state;
    const char *members = WITH_MESH(
        "scene": 1, "scenes": [{"name": "day", "nodes": [0]}, {"nodes": [1]}, {"nodes": [3, 2]}],
        "nodes": [{"name": "a", "mesh": 0}, {"name": "b", "mesh": 0},
                  {"name": "c", "children": [3]}, {"mesh": 0}, {"mesh": 99}]);
    assert_string_equal(load_model(model, members)->nodes.items[0].name, "b");
    assert_int_equal(model->scene->nodes.count, 1);
    model->options.scene = "day";
    assert_string_equal(load_model(model, members)->nodes.items[0].name, "a");
    model->options.scene = "2";
    assert_string_equal(load_model(model, members)->nodes.items[0].name, "c");
    assert_int_equal(model->scene->drawn_elements, 1);
    model->options.scene = "3";
    assert_refused(model, members, "no scene \"3\"; the file has: 0 day, 1, 2");
    assert_int_equal(model->error.status, CHIRAL_ERROR_ARGUMENT);
}

static void nodes_must_form_trees(void **state)
{
    assert_refused(*state, WITH_MESH("nodes": [{"children": [0]}]), "node 0 is its own child");
    assert_refused(*state, WITH_MESH(
        "nodes": [{"mesh": 0}, {"children": [2]}, {"children": [3, 0]}, {"children": [1]}]),
        "cycle");
    assert_refused(*state, WITH_MESH("nodes": [{"children": [2]}, {"children": [2]}, {"mesh": 0}]),
                   "node 2 is already a child of node 0");
    assert_refused(*state, WITH_MESH("nodes": [{"children": [1]}]), "node 1 does not exist");
    assert_refused(*state, WITH_MESH(
        "scenes": [{"nodes": [1]}], "nodes": [{"children": [1]}, {"mesh": 0}]), "is not a root");
}

static void instances_replace_their_nodes_own_mesh(void **state)
{
    test_model *model = *state;
    add_floats(model, "VEC3", 1, 0, 0, 2, 0, 0);
    add_array(model, 5120, "VEC4", DATA(int8_t, 0, 0, 0, 127, 90, 0, 0, 90), true);
    add_floats(model, "VEC3", 1, 1, 1, 1, 3, 1);
    const chiral_scene *scene = load_model(model, WITH_MESH("nodes": [{
        "mesh": 0, "scale": [10, 10, 10], "extensions": {"EXT_mesh_gpu_instancing": {
            "attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}}]));
    assert_int_equal(scene->drawn_elements, 2);
    assert_tip(scene, REST, 0, (vec3){10, 10, 0});
    assert_tip(scene, REST, 1, (vec3){20, 0, 30});
    assert_refused(model, WITH_MESH("nodes": [{"mesh": 0, "extensions": {
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 0}}}}]),
        "has 3 elements, but the first attribute has 2");
}

static void cameras_and_lights_look_down_minus_z_in_any_basis(void **state)
{
    test_model *model = *state;
    const chiral_basis unreal = {CHIRAL_PLUS_Y, CHIRAL_PLUS_Z, CHIRAL_PLUS_X};
    model->options.basis = &unreal;
    const chiral_scene *scene = load_model(model, WITH_MESH(
        "nodes": [{"mesh": 0, "camera": 1}, {"camera": 0},
                  {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.5235987756, "znear": 0.5}},
                    {"type": "orthographic",
                     "orthographic": {"xmag": 9, "ymag": 3, "znear": 0, "zfar": 8}}],
        "extensions": {"KHR_lights_punctual": {"lights": [
            {"type": "spot", "color": [1, 0.5, 0], "intensity": 20, "range": 6,
             "spot": {"innerConeAngle": 0.1745329252}}]}}));
    assert_int_equal(scene->default_camera, CHIRAL_NONE);
    const scene_camera *cameras = scene->cameras.items;
    assert_int_equal(cameras[0].aim.node, 1);
    assert_true(cameras[0].aim.forward.z == -1 && cameras[0].aim.up.y == 1);
    assert_near(cameras[0].lens.fov_degrees, 30, 1e-6);
    assert_true(cameras[0].lens.near_plane == 0.5 && isnan(cameras[0].lens.far_plane));
    assert_int_equal(cameras[1].lens.projection, CHIRAL_PARALLEL);
    assert_true(cameras[1].lens.height == 6 && cameras[1].lens.far_plane == 8);

    const scene_light *light = scene->lights.items;
    assert_true(light->aim.node == 2 && light->aim.forward.z == -1);
    assert_int_equal(light->values.type, CHIRAL_LIGHT_SPOT);
    assert_true(light->values.color.g == 0.5 && light->values.intensity == 20);
    assert_near(light->values.range, 6, 0);
    assert_near(light->values.inner_degrees, 10, 1e-6);
    assert_near(light->values.outer_degrees, 45, 1e-6);

    load_warned(model, WITH_MESH("nodes": [{"mesh": 0, "camera": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 45}}]), "field of view");
}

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
        model_test(transforms_compose_from_the_root),
        model_test(only_the_chosen_scene_is_read),
        model_test(nodes_must_form_trees),
        model_test(instances_replace_their_nodes_own_mesh),
        model_test(cameras_and_lights_look_down_minus_z_in_any_basis),
        model_test(skins_use_every_set_of_joints),
        model_test(animations_start_from_the_nodes_own_values),
        model_test(a_long_list_of_nodes_reads_as_a_short_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
