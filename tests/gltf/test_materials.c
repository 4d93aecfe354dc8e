/* Materials, their maps and their extensions. */
#include "gltf/model.h"

#include <stdio.h>

/* clang-format off */
/* One pixel each. */
#define GREY_PNG "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAA" \
    "CklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="
#define GREY_ALPHA_PNG "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAQAAAC1HAwCAAAA" \
    "C0lEQVR4nGNoaAAAAYMBARg1IhUAAAAASUVORK5CYII="

/* Texture 0 has alpha, 1 has none, 2 prefers image 0, 3 has no image and 4 has a broken one. */
#define TEXTURES                                                                                   \
    "\"images\": [{\"uri\": \"data:image/png;base64," GREY_ALPHA_PNG "\"}, "                       \
    "{\"uri\": \"data:image/png;base64," GREY_PNG "\"}, {\"bufferView\": 0}], " JSON(              \
    "samplers": [{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648},           \
                 {"minFilter": 9728}],                                                             \
    "textures": [{"source": 0, "sampler": 0}, {"source": 1},                                       \
                 {"source": 2, "sampler": 1, "extensions": {"EXT_texture_webp": {"source": 0}}},   \
                 {}, {"source": 2}])

#define MATERIAL(...) TEXTURES ", \"materials\": [{" #__VA_ARGS__ "}], " SHOWN("material": 0,      \
    "attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 1, "TEXCOORD_2": 2})

static int create(void **state)
{
    if (model_create(state) != 0)
        return -1;
    add_floats(*state, "VEC2", 0, 1, 1, 1, 0, 0);
    add_floats(*state, "VEC2", 2, 2, 3, 2, 2, 3);
    return 0;
}

static const chiral_material *first_material(const chiral_scene *scene)
{
    return &scene->materials.items[scene->parts.items[0].geometry.material].values;
}

static void the_default_is_rough_single_sided_metal(void **state)
{
    const chiral_material *material = first_material(load_model(*state, TRIANGLE));
    assert_true(material->metallic == 1 && material->roughness == 1 && material->color.g == 1);
    assert_false(material->double_sided);
}

static void the_core_is_read(void **state)
{
    const chiral_scene *scene = load_model(*state, MATERIAL(
        "name": "paint", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25,
        "emissiveFactor": [0.5, 0, 1], "emissiveTexture": {"index": 2},
        "normalTexture": {"index": 1, "scale": -2},
        "occlusionTexture": {"index": 1, "strength": 0.5},
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "baseColorTexture": {"index": 0},
            "metallicFactor": 0.75, "roughnessFactor": 1.01,
            "metallicRoughnessTexture": {"index": 1, "texCoord": 1}}));
    const chiral_material *m = first_material(scene);
    assert_string_equal(m->name, "paint");
    assert_true(m->double_sided && m->alpha_mode == CHIRAL_ALPHA_MASK);
    assert_floats(((float[]){m->color.r, m->color.g, m->color.b, m->alpha, m->alpha_cutoff}),
                  0.1F, 0.2F, 0.3F, 0.4F, 0.25F);
    assert_floats(((float[]){m->metallic, m->roughness, m->normal_scale, m->occlusion_strength,
                             m->emissive.r}), 0.75F, 1, -2, 0.5F, 0.5F);
    assert_int_equal(scene->images.count, 2);
    assert_floats(scene->parts.items[0].geometry.tangents, 1, 0, 0, 1);

    const chiral_map *color = &m->maps[CHIRAL_MAP_COLOR], *metal = &m->maps[CHIRAL_MAP_METALLIC];
    assert_memory_equal(color, &m->maps[CHIRAL_MAP_ALPHA], sizeof *color);
    assert_memory_equal(metal, &m->maps[CHIRAL_MAP_ROUGHNESS], sizeof *metal);
    assert_true(color->wrap_u == CHIRAL_WRAP_CLAMP && color->wrap_v == CHIRAL_WRAP_MIRROR);
    assert_true(color->magnify == CHIRAL_FILTER_NEAREST && color->minify == CHIRAL_FILTER_LINEAR);
    assert_int_equal(color->mipmaps, CHIRAL_MIPMAPS_NEAREST);
    assert_true(metal->uv_set == 1 && metal->mipmaps == CHIRAL_MIPMAPS_LINEAR);
    assert_int_equal(m->maps[CHIRAL_MAP_EMISSIVE].image, color->image);
    assert_int_equal(m->maps[CHIRAL_MAP_EMISSIVE].mipmaps, CHIRAL_MIPMAPS_NONE);
}

static void alpha_is_mapped_only_where_it_can_show(void **state)
{
    static const char *const materials[] = {
        MATERIAL("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}),
        MATERIAL("pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}, "alphaMode": "BLEND"),
    };
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        const chiral_map *maps = first_material(load_model(*state, materials[i]))->maps;
        assert_int_equal(maps[CHIRAL_MAP_COLOR].image, 0);
        assert_int_equal(maps[CHIRAL_MAP_ALPHA].image, CHIRAL_NONE);
    }
}

static void an_unusable_texture_is_a_warning(void **state)
{
    load_warned(*state, MATERIAL("emissiveTexture": {"index": 3}), "textures[3]: has no PNG");
    const chiral_scene *scene =
        load_warned(*state, MATERIAL("emissiveTexture": {"index": 4}), "images[2]");
    assert_int_equal(first_material(scene)->maps[CHIRAL_MAP_EMISSIVE].image, CHIRAL_NONE);
    load_warned(*state, MATERIAL("emissiveTexture": {"index": 0, "texCoord": 5}),
                "TEXCOORD_5: is missing");
}

static void any_two_uv_sets_can_be_used(void **state)
{
    const chiral_scene *scene = load_warned(*state, MATERIAL(
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 2}},
        "emissiveTexture": {"index": 0}, "occlusionTexture": {"index": 0, "texCoord": 1}),
        "more than two UV sets, so a map on TEXCOORD_1 is left out");
    const chiral_map *maps = first_material(scene)->maps;
    const chiral_mesh *mesh = &scene->parts.items[0].geometry;
    assert_floats(mesh->uvs[maps[CHIRAL_MAP_COLOR].uv_set], 2, 2);
    assert_floats(mesh->uvs[maps[CHIRAL_MAP_EMISSIVE].uv_set], 0, 1);
    assert_int_equal(maps[CHIRAL_MAP_OCCLUSION].image, CHIRAL_NONE);
}

/* The example in KHR_texture_transform: the lower left quarter of the picture, turned 90 degrees.
 * So (1, 0) must land at (0, 0.5), and (0, 1) at (0.25, 1) with the scale halved in v. */
static void uvs_are_scaled_then_turned_then_moved(void **state)
{
    const chiral_map *map = &first_material(load_model(*state, MATERIAL("emissiveTexture": {
        "index": 0, "extensions": {"KHR_texture_transform": {
            "offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.25], "texCoord": 1}}})))
        ->maps[CHIRAL_MAP_EMISSIVE];
    assert_floats(map->uv_transform[0], 0, 0.25F, 0);
    assert_floats(map->uv_transform[1], -0.5F, 0, 1);
    assert_int_equal(map->uv_set, 1);
}

static void every_extension_factor_is_read(void **state)
{
    const chiral_material *m = first_material(load_model(*state, MATERIAL(
        "emissiveFactor": [1, 0.5, 0], "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.1, "anisotropyRotation": -0.01},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.2, "clearcoatRoughnessFactor": 0.3,
                                        "clearcoatNormalTexture": {"index": 1, "scale": 3}},
            "KHR_materials_ior": {"ior": 2.5},
            "KHR_materials_iridescence": {"iridescenceFactor": 0.4, "iridescenceIor": 2,
                "iridescenceThicknessMinimum": 50, "iridescenceThicknessMaximum": 900},
            "KHR_materials_sheen": {"sheenColorFactor": [0, 0.5, 0], "sheenRoughnessFactor": 0.6},
            "KHR_materials_specular": {"specularFactor": 0.7, "specularColorFactor": [0, 0, 9]},
            "KHR_materials_transmission": {"transmissionFactor": 0.8},
            "KHR_materials_volume": {"thicknessFactor": 5, "attenuationDistance": 6,
                                     "attenuationColor": [0.9, 0, 0]}})));
    assert_floats(((float[]){m->emissive.g, m->anisotropy, m->anisotropy_degrees, m->clearcoat,
                             m->clearcoat_roughness, m->clearcoat_normal_scale, m->ior}),
                  4, 0.1F, -0.5729578F, 0.2F, 0.3F, 3, 2.5F);
    assert_floats(((float[]){m->iridescence, m->iridescence_ior, m->iridescence_min_nm,
                             m->iridescence_max_nm, m->sheen_color.g, m->sheen_roughness}),
                  0.4F, 2, 50, 900, 0.5F, 0.6F);
    assert_floats(((float[]){m->specular, m->specular_color.b, m->transmission, m->thickness,
                             m->attenuation_distance, m->attenuation_color.r}),
                  0.7F, 9, 0.8F, 5, 6, 0.9F);
}

static void an_index_of_refraction_is_at_least_1_or_infinite(void **state)
{
    const chiral_material *m = first_material(load_model(*state, MATERIAL("extensions": {
        "KHR_materials_ior": {"ior": 0.5}, "KHR_materials_iridescence": {"iridescenceIor": 0}})));
    assert_floats(((float[]){m->ior, m->iridescence_ior}), 1, 1);
    m = first_material(load_model(*state, MATERIAL(
        "extensions": {"KHR_materials_ior": {"ior": 0}})));
    assert_floats(&m->ior, 0);
}

static void every_extension_map_has_its_own_place(void **state)
{
    static const struct {
        const char *extension, *key;
        chiral_map_kind kind;
    } maps[] = {
        {"anisotropy", "anisotropy", CHIRAL_MAP_ANISOTROPY},
        {"clearcoat", "clearcoat", CHIRAL_MAP_CLEARCOAT},
        {"clearcoat", "clearcoatNormal", CHIRAL_MAP_CLEARCOAT_NORMAL},
        {"clearcoat", "clearcoatRoughness", CHIRAL_MAP_CLEARCOAT_ROUGHNESS},
        {"iridescence", "iridescence", CHIRAL_MAP_IRIDESCENCE},
        {"iridescence", "iridescenceThickness", CHIRAL_MAP_IRIDESCENCE_THICKNESS},
        {"pbrSpecularGlossiness", "diffuse", CHIRAL_MAP_COLOR},
        {"sheen", "sheenColor", CHIRAL_MAP_SHEEN_COLOR},
        {"sheen", "sheenRoughness", CHIRAL_MAP_SHEEN_ROUGHNESS},
        {"specular", "specular", CHIRAL_MAP_SPECULAR},
        {"specular", "specularColor", CHIRAL_MAP_SPECULAR_COLOR},
        {"transmission", "transmission", CHIRAL_MAP_TRANSMISSION},
        {"volume", "thickness", CHIRAL_MAP_THICKNESS},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        char members[2048];
        snprintf(members, sizeof members,
                 MATERIAL("extensions": {"KHR_materials_%s": {"%sTexture": {"index": 0}}}),
                 maps[i].extension, maps[i].key);
        const chiral_material *material = first_material(load_model(*state, members));
        for (chiral_map_kind kind = 0; kind < CHIRAL_MAP_COUNT; kind++)
            assert_int_equal(material->maps[kind].image, kind == maps[i].kind ? 0 : CHIRAL_NONE);
    }
}

static void other_shadings_ignore_their_fallbacks(void **state)
{
    const chiral_material *m = first_material(load_model(*state, MATERIAL(
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0], "baseColorTexture": {"index": 4}},
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {
            "specularFactor": [0.1, 0, 0], "glossinessFactor": 0.2,
            "specularGlossinessTexture": {"index": 0}}})));
    assert_int_equal(m->shading, CHIRAL_SHADING_SPECULAR_GLOSSINESS);
    assert_floats(((float[]){m->color.r, m->alpha, m->specular_color.r, m->glossiness}),
                  1, 1, 0.1F, 0.2F);
    assert_int_equal(m->maps[CHIRAL_MAP_SPECULAR_COLOR].image, 0);
    assert_int_equal(m->maps[CHIRAL_MAP_GLOSSINESS].image, 0);

    m = first_material(load_model(*state, MATERIAL(
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}, "emissiveFactor": [1, 1, 1],
        "normalTexture": {"index": 4}, "extensions": {"KHR_materials_unlit": {}})));
    assert_int_equal(m->shading, CHIRAL_SHADING_UNLIT);
    assert_true(m->color.r == 0.5 && m->emissive.r == 0);
}

static void a_variant_is_chosen_by_name_or_index(void **state)
{
    test_model *model = *state;
    const char *members = JSON(
        "materials": [{"name": "plain"}, {"name": "fancy"}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "b"}]}},)
        SHOWN("attributes": {"POSITION": 0}, "material": 0, "extensions": {
            "KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}});
    const char *const choices[][2] = {
        {nullptr, "plain"}, {"a", "plain"}, {"b", "fancy"}, {"1", "fancy"}};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        model->options.variant = choices[i][0];
        assert_string_equal(first_material(load_model(model, members))->name, choices[i][1]);
    }
    model->options.variant = "c";
    assert_refused(model, members, "no variant \"c\"; the file has: 0 a, 1 b");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_rough_single_sided_metal),
        cmocka_unit_test(the_core_is_read),
        cmocka_unit_test(alpha_is_mapped_only_where_it_can_show),
        cmocka_unit_test(an_unusable_texture_is_a_warning),
        cmocka_unit_test(any_two_uv_sets_can_be_used),
        cmocka_unit_test(uvs_are_scaled_then_turned_then_moved),
        cmocka_unit_test(every_extension_factor_is_read),
        cmocka_unit_test(an_index_of_refraction_is_at_least_1_or_infinite),
        cmocka_unit_test(every_extension_map_has_its_own_place),
        cmocka_unit_test(other_shadings_ignore_their_fallbacks),
        cmocka_unit_test(a_variant_is_chosen_by_name_or_index),
    };
    return cmocka_run_group_tests(tests, create, model_destroy);
}
