/* What the keys of nodes, meshes and settings put into the scene. */
#include "scene_file/loading.h"

static vec3 carried(const chiral_scene *scene, const char *name, vec3 point)
{
    const chiral_transform world = world_from_node(scene, node_named(scene, name));
    return chiral_transform_point(&world, point);
}

/* clang-format off */
static void transforms_scale_then_turn_then_move(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"name": "trs", "translation": [10, 20, 30], "rotation": [0, 0, 1, 1], "scale": [2, 3, -4],
         "shape": "box", "children": [{"name": "child", "scale": 5}]},
        {"name": "turn", "rotation": {"axis": [0, 0, 7], "degrees": 90}},
        {"name": "turns", "rotation": [{"axis": "z", "degrees": 90}, {"axis": "x", "degrees": 90}]},
        {"name": "shear", "matrix": [[1, 2, 0, 5], [0, 1, 0, 6], [0, 0, 1, 7], [0, 0, 0, 1]]}));
    assert_vec3(carried(scene, "trs", (vec3){1, 1, 1}), 7, 22, 26);
    assert_vec3(carried(scene, "child", (vec3){1, 0, 0}), 10, 30, 30);
    assert_vec3(carried(scene, "turn", (vec3){1, 0, 0}), 0, 1, 0);
    assert_vec3(carried(scene, "turns", (vec3){1, 0, 0}), 0, 0, 1);
    assert_vec3(carried(scene, "shear", (vec3){1, 1, 1}), 8, 7, 8);
    chiral_scene_destroy(scene);
}

static void aimed_nodes_point_their_forward_axis_at_the_target(void **)
{
    /* Right is +y, up is +z and forward is +x. */
    chiral_scene *scene = load_text(JSON({"basis": "unreal", "nodes": [
        {"name": "side", "translation": [0, 5, 0], "look_at": [0, 0, 0], "shape": "box"},
        {"name": "rolled", "look_at": [9, 0, 0], "up": [0, 1, 0]},
        {"name": "above", "translation": [0, 0, 5], "look_at": [0, 0, 0]},
        {"name": "front", "orbit": [90, -90, 4], "look_at": [1, 2, 3]},
        {"name": "pole", "orbit": [0, 0, 4]}]}));
    assert_vec3(carried(scene, "side", (vec3){5, 0, 0}), 0, 0, 0);
    assert_vec3(carried(scene, "side", (vec3){0, 1, 2}), 1, 5, 2);
    assert_vec3(carried(scene, "rolled", (vec3){1, 2, 3}), 1, 3, -2);
    assert_vec3(carried(scene, "above", (vec3){5, 1, 2}), 2, 1, 0);
    assert_vec3(carried(scene, "front", (vec3){4, 1, 2}), 1, 3, 5);
    assert_vec3(carried(scene, "pole", (vec3){4, 0, 1}), 0, -1, 0);
    chiral_scene_destroy(scene);
}

static void cameras_and_lights_follow_the_basis(void **)
{
    const char *text = JSON({"version": 1, "basis": "blender", "nodes": [
        {"shape": "box", "children": [{"name": "first", "camera": {"fov": 50, "near": 0.5}}]},
        {"camera": {"height": 3, "far": 9},
         "light": {"type": "spot", "color": [1, 0.5, 0], "intensity": 7, "range": 8,
                   "inner_degrees": 10, "outer_degrees": 20}}]});
    chiral_scene *scene = load_text(text);
    const scene_camera *first = &scene->cameras.items[scene->default_camera];
    assert_string_equal(first->name, "first");
    assert_vec3(first->aim.forward, 0, 1, 0);
    assert_vec3(first->aim.up, 0, 0, 1);
    assert_true(first->lens.projection == CHIRAL_PERSPECTIVE && first->lens.fov_degrees == 50);
    assert_true(first->lens.near_plane == 0.5 && isnan(first->lens.far_plane));
    const chiral_lens second = scene->cameras.items[1].lens;
    assert_true(second.projection == CHIRAL_PARALLEL && second.height == 3 && second.far_plane == 9);
    const chiral_light light = scene->lights.items[0].values;
    assert_true(light.type == CHIRAL_LIGHT_SPOT && light.color.g == 0.5F && light.intensity == 7);
    assert_true(light.range == 8 && light.inner_degrees == 10 && light.outer_degrees == 20);
    assert_int_equal(scene->basis.up, CHIRAL_PLUS_Z);
    chiral_scene_destroy(scene);

    chiral_load_options options = strict_options();
    options.basis = &(chiral_basis){CHIRAL_MINUS_Y, CHIRAL_PLUS_Z, CHIRAL_PLUS_X};
    scene = try_text(text, &options, nullptr);
    assert_non_null(scene);
    assert_int_equal(scene->basis.right, CHIRAL_MINUS_Y);
    assert_vec3(scene->lights.items[0].aim.forward, 1, 0, 0);
    chiral_scene_destroy(scene);
}

static void meshes_keep_their_order_and_their_precision(void **)
{
    chiral_scene *scene = load_text(NODES({"name": "far", "mesh": {
        "positions": [[5000000.001, 0, 0], [5000000.003, 0, 0], [5000000.001, 0.002, 0]],
        "normals": [[0, 0, 2], [0, 3, 4], [0, 0, 1]], "uvs": [[0, 0], [1, 0], [0, 0.25]],
        "colors": ["#808080", [0.5, 0, 0], [0, 0, 1, 0.25]],
        "points": true, "lines": [[2, 0]], "triangles": [[1, 2, 0]]}}));
    const scene_mesh *mesh = &scene->meshes.items[0];
    const mesh_part *parts = drawn_part(scene, "far");
    const chiral_mesh *geometry = &parts[0].geometry;
    assert_int_equal(mesh->part_count, 3);
    assert_int_equal(scene->drawn_elements, 5);
    assert_near(mesh->origin.x + geometry->positions[3], 5000000.003, 1e-8);
    assert_vec3(vec3_from_floats(geometry->normals + 3), 0, 0.6, 0.8);
    assert_near(geometry->uvs[0][5], 0.25, 0);
    assert_near(geometry->colors[0], 0.2158605, 1e-6);
    assert_true(geometry->colors[3] == 1 && geometry->colors[4] == 0.5F);
    assert_memory_equal(geometry->indices, ((uint32_t[]){1, 2, 0}), 3 * sizeof(uint32_t));
    assert_true(parts[1].geometry.topology == CHIRAL_LINES && part_vertex(&parts[1], 0) == 2);
    assert_true(parts[2].geometry.topology == CHIRAL_POINTS && part_element_count(&parts[2]) == 3);

    const chiral_material *material = drawn_material(scene, "far");
    assert_true(!material->double_sided && material->color.r == 1);
    assert_int_equal(material->alpha_mode, CHIRAL_ALPHA_BLEND);
    chiral_scene_destroy(scene);
}

static void settings_replace_the_defaults(void **)
{
    chiral_scene *scene = load_text(JSON({"nodes": [{"shape": "box"}], "settings": {
        "size": [30, 20], "samples": 8, "background": "transparent", "env": [2, 1, 0],
        "shadows": false, "ambient_occlusion": true, "ground_shadow": true, "tonemap": "aces",
        "exposure": -1, "time": 3, "point_size": 4, "line_width": 5}}));
    chiral_settings s = chiral_scene_settings(scene);
    assert_true(s.width == 30 && s.height == 20 && s.samples == 8);
    assert_int_equal(s.background, CHIRAL_BACKGROUND_TRANSPARENT);
    assert_true(s.lighting == CHIRAL_LIGHTING_UNIFORM && s.ambient.r == 2);
    assert_true(!s.shadows && s.ambient_occlusion && s.ground_shadow);
    assert_true(s.tonemap == CHIRAL_TONEMAP_ACES && s.exposure_stops == -1);
    assert_true(s.moment.animation == CHIRAL_NONE && s.point_size == 4 && s.line_width == 5);
    chiral_scene_destroy(scene);

    scene = load_text(JSON({"nodes": [{"shape": "box"}],
                            "settings": {"background": "#ff0000", "env": "none"}}));
    s = chiral_scene_settings(scene);
    assert_true(s.background == CHIRAL_BACKGROUND_COLOR && s.background_color.g == 0);
    assert_true(s.lighting == CHIRAL_LIGHTING_UNIFORM && s.ambient.r == 0);
    assert_int_equal(s.width, chiral_settings_default().width);
    chiral_scene_destroy(scene);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_scale_then_turn_then_move),
        cmocka_unit_test(aimed_nodes_point_their_forward_axis_at_the_target),
        cmocka_unit_test(cameras_and_lights_follow_the_basis),
        cmocka_unit_test(meshes_keep_their_order_and_their_precision),
        cmocka_unit_test(settings_replace_the_defaults),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
