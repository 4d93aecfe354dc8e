/* 3MF: colours, textures and their layers. */
#include "packages.h"

/* The first mesh's triangle with this number. */
typedef struct found_triangle {
    size_t part, corner;
    const chiral_material *material;
} found_triangle;

static found_triangle find_triangle(const chiral_scene *scene, uint32_t number)
{
    for (size_t i = 0; i < scene->parts.count; i++)
        for (size_t k = 0; k < part_element_count(&scene->parts.items[i]); k++)
            if (scene->parts.items[i].numbers[k] == number)
                return (found_triangle){i, 3 * k, part_material(scene, i)};
    fail_msg("there is no triangle %u", number);
}

static vec3 color_of(const chiral_scene *scene, uint32_t number, size_t corner)
{
    const found_triangle found = find_triangle(scene, number);
    const vec3 tint = corner_color(scene, found.part, found.corner + corner);
    const chiral_color color = found.material->color;
    return (vec3){tint.x * color.r, tint.y * color.g, tint.z * color.b};
}

#define RED_AND_BLUE                                                                               \
    "<basematerials id='2'><base displaycolor='#FF0000'/><base "                                   \
    "displaycolor='#0000FF'/></basematerials>"
#define GREENS                                                                                     \
    "<colorgroup id='3'><color color='#00FF00'/><color color='#00FF0033'/><color "                 \
    "color='#FFFFFF'/></colorgroup>"
#define LAYERS(pids, methods, indices)                                                             \
    "<multiproperties id='5' pids='" pids "' blendmethods='" methods "'><multi pindices='" indices \
    "'/></multiproperties>" OBJECT(1, WHOLE "pid='5' p1='0'")

static void expect_plain_green(const char *parts)
{
    chiral_scene *scene = expect_clean(try_parts(parts));
    for (size_t corner = 0; corner < 3; corner++)
        assert_vector(corner_color(scene, 0, corner), 0, 1, 0);
    chiral_scene_destroy(scene);
}

#define DECAL                                                                                      \
    "<texture2d id='6' path='/3D/Texture.png'/><texture2dgroup id='4' texid='6'><tex2coord u='0' " \
    "v='0'/></texture2dgroup>"

static void every_kind_of_property_gives_its_colour(void **)
{
    const double grey = 0.2158605; /* 0x80 */
    chiral_scene *scene = expect_clean(try_seed(SEEDS "materials.parts"));
    assert_vector(color_of(scene, 0, 0), 1, 0, 0);
    assert_vector(color_of(scene, 1, 0), 0, 0, 1);
    assert_near(find_triangle(scene, 1).material->alpha, 0.2, 1e-6);
    assert_vector(color_of(scene, 2, 0), 0, 1, 0);
    assert_vector(color_of(scene, 2, 1), grey, grey, grey);
    assert_vector(color_of(scene, 4, 0), 0.75, 0, 0.25);
    assert_vector(color_of(scene, 5, 0), 0.8 + grey / 5, grey / 5, grey / 5);
    assert_vector(color_of(scene, 6, 0), 0, 1, 0);

    const found_triangle textured = find_triangle(scene, 3);
    const chiral_map *map = &textured.material->maps[CHIRAL_MAP_COLOR];
    assert_vector(corner_uv(scene, textured.part, textured.corner + 1), 2, 0.75, 0);
    assert_true(map->wrap_u == CHIRAL_WRAP_MIRROR && map->wrap_v == CHIRAL_WRAP_CLAMP);
    assert_int_equal(map->magnify, CHIRAL_FILTER_NEAREST);
    assert_ptr_equal(find_triangle(scene, 6).material, textured.material);
    /* A fifth of white over red: 0.2 is 124 in sRGB. */
    const chiral_id flattened = find_triangle(scene, 7).material->maps[CHIRAL_MAP_COLOR].image;
    assert_memory_equal(scene->images.items[flattened].pixels, ((uint8_t[]){255, 124, 124, 255}),
                        4);
    chiral_scene_destroy(scene);
}

static void a_gradient_needs_three_properties(void **)
{
    expect_plain_green(MODEL("", GREENS OBJECT(1, WHOLE "pid='3' p1='0' p2='2'")));
    expect_plain_green(MODEL("", GREENS OBJECT(1, WHOLE "pid='3' p1='0' p3='2'")));
}

static void a_material_is_never_multiplied(void **)
{
    expect_plain_green(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3", "multiply", "0 0")));
    expect_plain_green(
        MODEL("", RED_AND_BLUE GREENS
              "<compositematerials id='4' matid='2' matindices='0 1'><composite values='1 "
              "1'/></compositematerials>" LAYERS("4 3", "multiply", "0 0")));
    expect_plain_green(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 0 2")));
}

#define FAINT "<colorgroup id='7'><color color='#FFFFFF33'/></colorgroup>"

static void layers_gather_before_they_are_laid_on_a_material(void **)
{
    static const struct {
        const char *parts;
        vec3 color;
    } cases[] = {
        /* They gather (0.2, 1, 0.2), and an opacity of 0.2 + 0.2 * 0.8. */
        {MODEL("", RED_AND_BLUE GREENS FAINT LAYERS("2 3 7", "mix mix", "0 1 0")),
         {0.64 + 0.072, 0.36, 0.072}},
        {MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 1 0")), {0.8, 0.2, 0}},
        {MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 1 1")), {0.96, 0.04, 0}},
        /* A first layer that is no material is opaque. */
        {MODEL("", GREENS FAINT LAYERS("3 7", "mix", "1 0")), {0.2, 1, 0.2}},
        {MODEL("", GREENS FAINT LAYERS("7 3", "multiply", "0 1")), {0, 1, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        chiral_scene *scene = expect_clean(try_parts(cases[i].parts));
        const vec3 expected = cases[i].color;
        assert_vector(corner_color(scene, 0, 0), expected.x, expected.y, expected.z);
        chiral_scene_destroy(scene);
    }
}

static void a_texture_blends_as_a_colour_does(void **)
{
    /* In sRGB: (0.712, 0.36, 0.072) as above, and (0.64 + 0.288, 0.36, 0.288) the other way up. */
    static const struct {
        const char *parts;
        uint8_t texel[4];
    } cases[] = {
        {MODEL("", RED_AND_BLUE GREENS DECAL LAYERS("2 3 4", "", "0 1 0")), {219, 162, 76, 255}},
        {MODEL("", RED_AND_BLUE GREENS DECAL LAYERS("2 4 3", "", "0 0 1")), {247, 162, 146, 255}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        chiral_scene *scene = expect_clean(try_textured(cases[i].parts));
        const chiral_id image = part_material(scene, 0)->maps[CHIRAL_MAP_COLOR].image;
        assert_memory_equal(scene->images.items[image].pixels, cases[i].texel, 4);
        assert_vector(corner_color(scene, 0, 0), 1, 1, 1);
        chiral_scene_destroy(scene);
    }
}

static void what_one_texture_cannot_show_is_a_warning(void **)
{
    static const char *const cases[] = {
        MODEL("", RED_AND_BLUE DECAL LAYERS("2 4 4", "", "0 0 0")),
        MODEL("", GREENS DECAL
              "<multiproperties id='5' pids='3 4'><multi pindices='0'/><multi "
              "pindices='2'/></multiproperties>" OBJECT(1, WHOLE "pid='5' p1='0' p2='1' p3='1'")),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        chiral_scene_destroy(expect_warning(try_textured(cases[i]), "these layers"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_property_gives_its_colour),
        cmocka_unit_test(a_gradient_needs_three_properties),
        cmocka_unit_test(a_material_is_never_multiplied),
        cmocka_unit_test(layers_gather_before_they_are_laid_on_a_material),
        cmocka_unit_test(a_texture_blends_as_a_colour_does),
        cmocka_unit_test(what_one_texture_cannot_show_is_a_warning),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
