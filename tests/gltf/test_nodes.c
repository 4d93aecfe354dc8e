/* Scenes, the hierarchy, instances, cameras and lights. */
#include "gltf/model.h"

/* clang-format off */
#define WITH_MESH(...) #__VA_ARGS__ ", " JSON(                                                     \
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])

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
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(transforms_compose_from_the_root),
        model_test(only_the_chosen_scene_is_read),
        model_test(nodes_must_form_trees),
        model_test(instances_replace_their_nodes_own_mesh),
        model_test(cameras_and_lights_look_down_minus_z_in_any_basis),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
