/* What the keys of a material put into the scene. */
#include "scene_file/loading.h"

/* clang-format off */
static void every_number_of_a_material_has_a_key(void **)
{
    chiral_scene *scene = load_text(NODES({"name": "a", "shape": "box", "material": {
        "color": [0.01, 0.02, 0.03], "alpha": 0.04, "alpha_cutoff": 0.05, "metallic": 0.06,
        "roughness": 0.07, "normal_scale": 0.08, "occlusion_strength": 0.09,
        "emissive": [0.05, 0.055, 0.06], "emissive_strength": 2, "ior": 1.13, "specular": 0.14,
        "specular_color": [0.15, 0.16, 0.17], "clearcoat": 0.18, "clearcoat_roughness": 0.19,
        "clearcoat_normal_scale": 0.2, "sheen_color": [0.21, 0.22, 0.23], "sheen_roughness": 0.24,
        "transmission": 0.25, "thickness": 0.26, "attenuation_distance": 0.27,
        "attenuation_color": [0.28, 0.29, 0.3], "iridescence": 0.31, "iridescence_ior": 1.32,
        "iridescence_min_nm": 33, "iridescence_max_nm": 34, "anisotropy": 0.35,
        "anisotropy_degrees": 36, "double_sided": true}}));
    const chiral_material *m = drawn_material(scene, "a");
    const float pairs[][2] = {
        {m->color.b, 0.03F}, {m->alpha, 0.04F}, {m->alpha_cutoff, 0.05F}, {m->metallic, 0.06F},
        {m->roughness, 0.07F}, {m->normal_scale, 0.08F}, {m->occlusion_strength, 0.09F},
        {m->emissive.g, 0.11F}, {m->ior, 1.13F}, {m->specular, 0.14F}, {m->specular_color.r, 0.15F},
        {m->clearcoat, 0.18F}, {m->clearcoat_roughness, 0.19F}, {m->clearcoat_normal_scale, 0.2F},
        {m->sheen_color.g, 0.22F}, {m->sheen_roughness, 0.24F}, {m->transmission, 0.25F},
        {m->thickness, 0.26F}, {m->attenuation_distance, 0.27F}, {m->attenuation_color.b, 0.3F},
        {m->iridescence, 0.31F}, {m->iridescence_ior, 1.32F}, {m->iridescence_min_nm, 33},
        {m->iridescence_max_nm, 34}, {m->anisotropy, 0.35F}, {m->anisotropy_degrees, 36}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_near(pairs[i][0], pairs[i][1], 1e-7);
    assert_true(m->double_sided && m->alpha_mode == CHIRAL_ALPHA_MASK);
    chiral_scene_destroy(scene);
}

static void materials_imply_what_their_keys_need(void **)
{
    chiral_scene *scene = load_text(NODES(
        {"name": "veil", "shape": "box", "material": {"alpha": 0.5, "unlit": true}},
        {"name": "solid", "shape": "box", "material": {"alpha": 0.5, "alpha_mode": "opaque"}},
        {"name": "leaf", "shape": "box", "material": {"color_map": "clear.png", "alpha_mode": "mask"}},
        {"name": "stencil", "shape": "box", "material": {"alpha_map": "grey.png", "glossiness": 0.5}},
        {"name": "screen", "shape": "box", "material": {"emissive_map": {
            "image": "grey.png", "wrap": ["clamp", "mirror"], "magnify": "nearest",
            "mipmaps": "none", "scale": [2, 3], "degrees": 90, "offset": [4, 5]}}}));
    const chiral_material *m = drawn_material(scene, "veil");
    assert_true(m->alpha_mode == CHIRAL_ALPHA_BLEND && m->shading == CHIRAL_SHADING_UNLIT);
    assert_int_equal(drawn_material(scene, "solid")->alpha_mode, CHIRAL_ALPHA_OPAQUE);
    m = drawn_material(scene, "leaf");
    assert_true(m->maps[CHIRAL_MAP_ALPHA].image == 0 && !m->alpha_from_brightness);
    m = drawn_material(scene, "stencil");
    assert_true(m->alpha_mode == CHIRAL_ALPHA_BLEND && m->alpha_from_brightness);
    assert_int_equal(m->shading, CHIRAL_SHADING_SPECULAR_GLOSSINESS);

    m = drawn_material(scene, "screen");
    const chiral_map *map = &m->maps[CHIRAL_MAP_EMISSIVE];
    assert_near(m->emissive.b, 1, 0);
    assert_true(map->wrap_u == CHIRAL_WRAP_CLAMP && map->wrap_v == CHIRAL_WRAP_MIRROR);
    assert_true(map->magnify == CHIRAL_FILTER_NEAREST && map->minify == CHIRAL_FILTER_LINEAR);
    assert_int_equal(map->mipmaps, CHIRAL_MIPMAPS_NONE);
    assert_vec3(vec3_from_floats(map->uv_transform[0]), 0, 3, 4);
    assert_vec3(vec3_from_floats(map->uv_transform[1]), -2, 0, 5);
    assert_int_equal(scene->images.count, 2);
    chiral_scene_destroy(scene);
}

static void repeated_shapes_and_materials_are_shared(void **)
{
    chiral_scene *scene = load_text(JSON({"materials": {"brass": {"metallic": 1}}, "nodes": [
        {"shape": "box", "material": "brass"},
        {"shape": {"type": "box", "width": 1}, "material": {"roughness": 1}},
        {"shape": {"type": "box", "width": 2}, "material": {"roughness": 1.0}},
        {"name": "last", "shape": "box", "material": "brass"}]}));
    assert_int_equal(scene->meshes.count, 2);
    assert_int_equal(scene->materials.count, 2);
    assert_int_equal(scene->drawn_elements, 48);
    assert_string_equal(drawn_material(scene, "last")->name, "brass");
    assert_int_equal(scene->default_camera, CHIRAL_NONE);
    chiral_scene_destroy(scene);
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_number_of_a_material_has_a_key),
        cmocka_unit_test(materials_imply_what_their_keys_need),
        cmocka_unit_test(repeated_shapes_and_materials_are_shared),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
