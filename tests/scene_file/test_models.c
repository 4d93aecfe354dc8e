/* Files within a scene file: their bases, their copies, their materials and the limits. */
#include "scene_file/loading.h"

#include <stdio.h>
#include <stdlib.h>

static vec3 first_vertex(const chiral_scene *scene, const char *name)
{
    const chiral_transform world =
        world_from_node(scene, (chiral_id)(drawn_node(scene, name) - scene->nodes.items));
    return chiral_transform_point(&world,
                                  vec3_from_floats(drawn_part(scene, name)->geometry.positions));
}

/* clang-format off */
static void a_model_looks_the_same_in_the_scenes_basis(void **)
{
    /* In its own basis, unreal, the vertex (1, 2, 3) is 2 right, 3 up and 1 forward. */
    chiral_scene *scene = load_text(NODES(
        {"name": "own", "model": "stage.json"},
        {"name": "told", "model": "stage.json", "basis": "unity"},
        {"name": "copy", "model": "stage.json", "translation": [10, 0, 0]},
        {"name": "eye", "camera": {}}));
    assert_vec3(first_vertex(scene, "own"), 2, 3, -1);
    assert_vec3(first_vertex(scene, "told"), 1, 2, -3);
    assert_vec3(first_vertex(scene, "copy"), 12, 3, -1);
    assert_int_equal(scene->meshes.count, 2);
    assert_int_equal(scene->drawn_elements, 3);

    assert_int_equal(scene->lights.count, 3);
    for (size_t i = 0; i < 3; i++) {
        const node_aim *aim = &scene->lights.items[i].aim;
        const chiral_transform world = world_from_node(scene, aim->node);
        assert_vec3(chiral_transform_point(&world, aim->forward), i == 2 ? 10 : 0, 0, -1);
    }
    assert_int_equal(scene->cameras.count, 4);
    assert_near(world_from_node(scene, scene->cameras.items[3].aim.node).m[0][3], 10, 0);
    assert_string_equal(scene->cameras.items[scene->default_camera].name, "eye");
    assert_int_equal(scene->settings.width, chiral_settings_default().width);
    chiral_scene_destroy(scene);
}

static void a_nodes_material_covers_only_its_own_copy(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"name": "red", "model": "stage.json", "material": {"color": [1, 0, 0]},
         "children": [{"name": "child", "shape": "box"}]},
        {"name": "plain", "model": "stage.json"},
        {"name": "bumpy", "model": "stage.json",
         "material": {"normal_map": "grey.png", "double_sided": false}},
        {"name": "again", "model": "stage.json", "material": {"anisotropy": 1}}));
    assert_near(drawn_material(scene, "red")->color.g, 0, 0);
    assert_true(drawn_material(scene, "red")->double_sided);
    assert_true(drawn_material(scene, "child")->color.g > 0);
    assert_string_equal(drawn_material(scene, "plain")->name, "paper");
    assert_false(drawn_material(scene, "bumpy")->double_sided);
    assert_null(drawn_part(scene, "plain")->geometry.tangents);
    assert_non_null(drawn_part(scene, "bumpy")->geometry.tangents);
    assert_ptr_equal(drawn_part(scene, "again"), drawn_part(scene, "bumpy"));
    chiral_scene_destroy(scene);
}

/* The scene's animation must move the one joint of each of its skins, and nothing else. */
static void assert_moves_every_puppet(const chiral_scene *scene, chiral_id id, size_t puppets)
{
    const scene_animation *animation = &scene->animations.items[id];
    assert_int_equal(animation->channel_count, puppets);
    assert_near(animation->end_seconds, 1, 0);
    size_t moved = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const scene_node *node = &scene->nodes.items[i];
        if (node->skin == CHIRAL_NONE)
            continue;
        const chiral_id joint = scene->skins.items[node->skin].joints[0];
        assert_int_equal(joint, node->next_sibling);
        assert_non_null(scene->nodes.items[joint].trs);
        for (uint32_t channel = 0; channel < animation->channel_count; channel++)
            moved += animation->channels[channel].node == joint;
    }
    assert_int_equal(moved, puppets);
}

static void every_copy_has_its_own_joints_and_moves(void **)
{
    chiral_scene *scene = load_text(JSON({"settings": {"time": 0.5}, "nodes": [
        {"model": "puppet.gltf"}, {"model": "stage.json"}, {"model": "puppet.gltf"},
        {"model": "stage.json"}, {"model": "puppet.gltf"}]}));
    assert_int_equal(scene->animations.count, 1);
    assert_moves_every_puppet(scene, 0, 3);
    assert_true(scene->settings.moment.animation == 0 && scene->settings.moment.seconds == 0.5);
    chiral_scene_destroy(scene);

    scene = load_text(JSON({"settings": {"animation": "rise"}, "nodes": [
        {"model": "puppet.gltf"}, {"model": "puppet.gltf", "basis": "unity"},
        {"model": "puppet.gltf", "basis": "unity"}]}));
    assert_string_equal(scene->animations.items[0].name, "all");
    assert_moves_every_puppet(scene, 0, 3);
    assert_moves_every_puppet(scene, 2, 2);
    assert_int_equal(scene->settings.moment.animation, 1);
    chiral_scene_destroy(scene);
}

/* A pair is two puppets, one of them red. */
static void files_within_files_share_their_models(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"name": "blue", "model": "pair.json", "material": {"color": [0, 0, 1]}},
        {"name": "copy", "model": "./pair.json"},
        {"name": "alone", "model": "puppet.gltf"},
        {"model": "pair.json"}));
    assert_int_equal(scene->meshes.count, 1);
    assert_int_equal(scene->drawn_elements, 7);
    assert_int_equal(scene->animations.count, 1);
    assert_moves_every_puppet(scene, 0, 7);
    assert_near(drawn_material(scene, "blue")->color.b, 1, 0);
    assert_near(drawn_material(scene, "copy")->color.b, 0, 0);
    assert_int_equal(drawn_node(scene, "alone")->material, CHIRAL_NONE);
    size_t painted = 0;
    for (size_t i = 0; i < scene->nodes.count; i++)
        painted += scene->nodes.items[i].material != CHIRAL_NONE;
    assert_int_equal(painted, 4);
    chiral_scene_destroy(scene);
}

static void limits_count_copies_within_copies(void **)
{
    const char *text = NODES({"model": "pair.json"}, {"model": "pair.json"});
    chiral_load_options options = strict_options();
    options.limits.nodes = 20;
    options.limits.triangles = 4;
    chiral_scene *scene = try_text(text, &options, nullptr);
    assert_non_null(scene);
    assert_int_equal(scene->nodes.count, 20);
    chiral_scene_destroy(scene);
    options.limits.triangles = 3;
    assert_null(try_text(text, &options, nullptr));
    options.limits.triangles = 4;
    options.limits.nodes = 19;
    assert_null(try_text(text, &options, nullptr));
}

static void limits_count_every_copy(void **)
{
    /* Each model is the node that names it, the change of basis and its own two nodes. */
    const char *text = NODES({"model": "stage.json"}, {"model": "stage.json"}, {"shape": "box"});
    chiral_load_options options = strict_options();
    options.limits.nodes = 9;
    options.limits.triangles = 14;
    chiral_error error;
    chiral_scene *scene = try_text(text, &options, &error);
    assert_non_null(scene);
    chiral_scene_destroy(scene);

    options.limits.triangles = 13;
    assert_null(try_text(text, &options, &error));
    assert_contains(error.message, "nodes[2].shape: the scene would pass the limit of 13 triangles");
    options.limits.nodes = 7;
    assert_null(try_text(text, &options, &error));
    assert_contains(error.message, "nodes[1].model: the scene would pass the limit of 7 nodes");
}
/* clang-format on */

/* Building them would take tens of gigabytes. */
static void a_billion_triangles_are_refused_unbuilt(void **)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_non_null(stream);
    fputs("{\"nodes\": [{}", stream);
    for (int radius = 1; radius <= 1000; radius++)
        fprintf(stream, ", {\"shape\": {\"type\": \"sphere\", \"segments\": 1024, \"radius\": %d}}",
                radius);
    fputs("]}", stream);
    fclose(stream);
    assert_refused(text, "triangles");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_looks_the_same_in_the_scenes_basis),
        cmocka_unit_test(a_nodes_material_covers_only_its_own_copy),
        cmocka_unit_test(every_copy_has_its_own_joints_and_moves),
        cmocka_unit_test(files_within_files_share_their_models),
        cmocka_unit_test(limits_count_copies_within_copies),
        cmocka_unit_test(limits_count_every_copy),
        cmocka_unit_test(a_billion_triangles_are_refused_unbuilt),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
