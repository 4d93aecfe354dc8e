/* 3MF: geometry, properties, slicers' projects, and what is refused. */
#include "models.h"
#include "support/archive.h"

#include <stdlib.h>
#include <string.h>

#define SEEDS SOURCE_FOLDER "/tests/fuzz/seeds/"
#define VERTICES                                                                                   \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='0' z='1'/>"  \
    "</vertices>"
#define OBJECT(id, triangle)                                                                       \
    "<object id='" #id "'><mesh>" VERTICES "<triangles><triangle " triangle "/></triangles>"       \
    "</mesh></object>"
#define WHOLE "v1='0' v2='1' v3='2' "
#define MODEL(attributes, resources)                                                               \
    "=== 3D/3dmodel.model\n<model " attributes "><resources>" resources                            \
    "</resources><build><item objectid='1'/></build></model>"

static outcome try_archive(const void *text, size_t size)
{
    const blob archive = archive_pack(text, size);
    const outcome result = try_bytes("a.3mf", archive.bytes, archive.size);
    free(archive.bytes);
    return result;
}

static outcome try_parts(const char *text)
{
    return try_archive(text, strlen(text));
}

/* With a texture of one white pixel, a fifth opaque. */
static outcome try_seed(const char *path)
{
    blob parts;
    char *text;
    size_t size, png_size;
    uint8_t *png = chiral_image_encode_png(&(chiral_image){1, 1, (uint8_t[]){255, 255, 255, 51}}, 0,
                                           &png_size, NULL);
    assert_true(file_read(path, UINT32_MAX, &parts, NULL));
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "%s=== 3D/Texture.png\n", parts.bytes);
    fwrite(png, 1, png_size, out);
    fclose(out);
    const outcome result = try_archive(text, size);
    free(text);
    free(png);
    free(parts.bytes);
    return result;
}

static void assert_bounds(const chiral_scene *scene, vec3 min, vec3 max)
{
    chiral_bounds bounds;
    assert_true(chiral_scene_bounds(scene, NULL, 0, &bounds, NULL));
    assert_vector(bounds.min, min.x, min.y, min.z);
    assert_vector(bounds.max, max.x, max.y, max.z);
}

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

static void transforms_compose_and_come_out_in_millimetres(void **state)
{
    (void)state;
    chiral_scene *scene = expect_clean(try_seed(SEEDS "materials.parts"));
    assert_string_equal(scene->format, "3MF");
    assert_vector(chiral_axis_vector(scene->basis.up), 0, 0, 1);
    assert_string_equal(scene->nodes.items[1].name, "swatch");
    /* The component turns x into y. */
    assert_bounds(scene, vec3_scale((vec3){11, 2, 3}, 25.4), vec3_scale((vec3){11, 6, 7}, 25.4));
    chiral_scene_destroy(scene);

    scene = expect_clean(try_parts(
        MODEL("unit='centimeter'",
              "<object id='1'><components><component q:path='/b.model' "
              "objectid='1' transform='1 0 0 0 1 0 0 0 1 2 0 0'/>"
              "</components></object>") "=== b.model\n<model unit='meter'>"
                                        "<resources>" OBJECT(1, WHOLE) "</resources></model>"));
    assert_bounds(scene, (vec3){20, 0, 0}, (vec3){1020, 0, 1000});
    chiral_scene_destroy(scene);
}

static void every_kind_of_property_gives_its_colour(void **state)
{
    (void)state;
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

static void a_gradient_needs_three_properties(void **state)
{
    (void)state;
    expect_plain_green(MODEL("", GREENS OBJECT(1, WHOLE "pid='3' p1='0' p2='2'")));
    expect_plain_green(MODEL("", GREENS OBJECT(1, WHOLE "pid='3' p1='0' p3='2'")));
}

static void a_material_is_never_multiplied(void **state)
{
    (void)state;
    expect_plain_green(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3", "multiply", "0 0")));
    expect_plain_green(
        MODEL("", RED_AND_BLUE GREENS
              "<compositematerials id='4' matid='2' matindices='0 1'><composite values='1 "
              "1'/></compositematerials>" LAYERS("4 3", "multiply", "0 0")));
    expect_plain_green(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 0 2")));
    chiral_scene_destroy(expect_warning(
        try_parts(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 1 0"))),
        "these layers"));
    chiral_scene_destroy(expect_warning(
        try_parts(MODEL("", RED_AND_BLUE GREENS LAYERS("2 3 3", "mix multiply", "0 0 1"))),
        "these layers"));
}

/* The area of the node's triangles that are red, green and blue. */
static vec3 areas_by_color(const chiral_scene *scene, chiral_id node)
{
    const scene_mesh *mesh = &scene->meshes.items[scene->nodes.items[node].mesh];
    vec3 areas = {0};
    for (size_t i = mesh->first_part; i < mesh->first_part + mesh->part_count; i++) {
        const chiral_color color = part_material(scene, i)->color;
        for (size_t k = 0; k < scene->parts.items[i].geometry.index_count; k += 3) {
            const vec3 first = corner_position(scene, i, k);
            const vec3 cross = vec3_cross(vec3_sub(corner_position(scene, i, k + 1), first),
                                          vec3_sub(corner_position(scene, i, k + 2), first));
            areas = vec3_add(areas, vec3_scale((vec3){color.r, color.g, color.b}, -cross.y / 2));
        }
    }
    return areas;
}

static void bambu_projects_show_their_solid_parts_in_colour(void **state)
{
    (void)state;
    chiral_scene *scene = expect_clean(try_file(SEEDS "bambu.3mf", NULL));
    assert_int_equal(scene->nodes.count, 4);
    assert_string_equal(scene->nodes.items[0].name, "sign");
    assert_string_equal(scene->nodes.items[1].name, "board");
    assert_bounds(scene, (vec3){0}, (vec3){14, 0, 4});
    assert_vector(areas_by_color(scene, 1), 0, 8, 0);
    assert_vector(areas_by_color(scene, 2), 8, 0, 0);
    assert_vector(areas_by_color(scene, 3), 4, 0, 4);
    /* The half that is listed first in the strokes is the one with the last corner. */
    assert_near(scene->parts.items[3].bounds.max.x, 2, 0);
    assert_near(part_material(scene, 3)->color.b, 1, 0);
    chiral_scene_destroy(scene);
}

static void prusa_projects_show_their_solid_volumes_in_colour(void **state)
{
    (void)state;
    chiral_scene *scene = expect_warning(try_seed(SEEDS "prusa.parts"), "2 negative volumes");
    assert_bounds(scene, (vec3){0}, (vec3){9, 0, 9});
    assert_int_equal(scene->meshes.count, 2);
    assert_vector(areas_by_color(scene, 2), 8, 0, 0);
    assert_vector(areas_by_color(scene, 3), 6, 0, 2);
    chiral_scene_destroy(scene);
}

static void faults_are_named(void **state)
{
    (void)state;
    static const char *const errors[][2] = {
        {"=== a.txt\nb", "holds no 3MF model"},
        {"=== 3D/3dmodel.model\n<model><resources>", "line 1: invalid XML: it ends early"},
        {"=== 3D/3dmodel.model\n<model/>", "no geometry"},
        {"=== 3D/3dmodel.model\n<!DOCTYPE m [<!ENTITY a 'aa'>]><model>&a;</model>", "DOCTYPE"},
        {MODEL("", "\n" OBJECT(1, "v1='0' v2='1' v3='3'")), "line 2: <triangle>: vertex index 3"},
        {MODEL("", OBJECT(1, "v1='0' v2='1'")), "v3 is missing"},
        {MODEL("", OBJECT(1, "v1='0' v2='1' v3='-2'")), "not a whole number"},
        {MODEL("", "<object id='1'><mesh><vertices><vertex x='0,5'/>"), "comma"},
        {MODEL("", OBJECT(2, WHOLE)), "has no object 1"},
        {MODEL("", OBJECT(1, WHOLE) OBJECT(1, WHOLE)), "used twice"},
        {MODEL("unit='cubit'", ""), "cubit"},
        {MODEL("xmlns:b='urn:beams' requiredextensions='b'", ""), "urn:beams is not read"},
        {MODEL("", "<colorgroup id='2'><color color='red'/></colorgroup>"), "#RRGGBB"},
        {MODEL("", "<object id='1'><components><component objectid='1'/></components></object>"),
         "cycle"},
        {MODEL("", "<object id='1'><components><component objectid='1' p:path='/b'/>"),
         "/b is not in the archive"},
    };
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        expect_error(try_parts(errors[i][0]), errors[i][1]);

    static const char *const warnings[][2] = {
        {MODEL("", OBJECT(1, WHOLE "pid='5' p1='0'")), "property group 5 does not exist"},
        {MODEL("", "<texture2d id='2' path='/a.png'/><texture2dgroup id='3' texid='2'/>" OBJECT(
                       1, WHOLE)),
         "/a.png is not in the archive"},
        {MODEL("", OBJECT(1, WHOLE "paint_color='43'")) "=== Metadata/project_settings.config\n"
                                                        "{\"filament_colour\": [\"#000000\"]}",
         "painted colours are damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        chiral_scene_destroy(expect_warning(try_parts(warnings[i][0]), warnings[i][1]));
}

/* The archive is whole, so it is the XML and the JSON that must notice. */
static void a_part_cut_anywhere_is_refused(void **state)
{
    (void)state;
    blob parts;
    assert_true(file_read(SEEDS "bambu.parts", UINT32_MAX, &parts, NULL));
    const char *text = (const char *)parts.bytes;
    for (const char *name = text; name;) {
        const char *data = strchr(name, '\n') + 1;
        name = strstr(data, "=== ");
        const char *end = name ? name : text + parts.size;
        for (const char *cut = data + 1; cut < end - 1; cut++) {
            char cut_short[4096];
            snprintf(cut_short, sizeof cut_short, "%.*s%s", (int)(cut - text), text, end);
            expect_error(try_parts(cut_short), ": invalid ");
        }
    }
    free(parts.bytes);
}

static void small_files_that_expand_are_refused(void **state)
{
    (void)state;
    char text[16384] = "=== 3D/3dmodel.model\n<model><resources>" OBJECT(0, WHOLE);
    for (int id = 1; id <= 70; id++)
        sprintf(text + strlen(text),
                "<object id='%d'><components><component objectid='%d'/><component objectid='%d'/>"
                "</components></object>%s",
                id, id - 1, id - 1,
                id < 70 ? "" : "</resources><build><item objectid='70'/></build></model>");
    expect_error(try_parts(text), "limit of 10000000 nodes");

    char *end = stpcpy(text, "=== 3D/3dmodel.model\n<model>");
    for (int depth = 0; depth < 300; depth++)
        end = stpcpy(end, "<a>");
    expect_error(try_parts(text), "nested too deep");

    /* The directory's unpacked size: far more than the data, and then less. */
    static const char model[] = MODEL("", OBJECT(1, WHOLE));
    const blob archive = archive_pack(model, strlen(model));
    uint8_t *size = (uint8_t *)memmem(archive.bytes, archive.size, "PK\1\2", 4) + 24;
    size[3] = 0x7f;
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "--max-expansion");
    size[3] = 0;
    size[0]--;
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "3dmodel.model is damaged");
    size[0]++;
    *(char *)memmem(archive.bytes, archive.size, "1' y", 4) = '2';
    expect_error(try_bytes("a.3mf", archive.bytes, archive.size), "3dmodel.model is damaged");
    free(archive.bytes);
}

/* As Bambu Studio and OrcaSlicer write them. PrusaSlicer's are in its seed. */
static void negative_parts_are_left_out_with_a_warning(void **state)
{
    (void)state;
    chiral_scene *scene = expect_warning(
        try_parts(MODEL(
            "",
            OBJECT(2, WHOLE) OBJECT(
                3, WHOLE) "<object id='1'><components>"
                          "<component objectid='2'/><component "
                          "objectid='3'/></components></object>") "=== "
                                                                  "Metadata/"
                                                                  "model_settings.config\n<config><"
                                                                  "object id='1'>"
                                                                  "<part id='2' "
                                                                  "subtype='normal_part'/><part "
                                                                  "id='3' subtype='negative_part'/>"
                                                                  "</object></config>"),
        "1 negative volume is not cut out");
    assert_int_equal(scene->drawn_elements, 1);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_compose_and_come_out_in_millimetres),
        cmocka_unit_test(every_kind_of_property_gives_its_colour),
        cmocka_unit_test(a_gradient_needs_three_properties),
        cmocka_unit_test(a_material_is_never_multiplied),
        cmocka_unit_test(bambu_projects_show_their_solid_parts_in_colour),
        cmocka_unit_test(prusa_projects_show_their_solid_volumes_in_colour),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(a_part_cut_anywhere_is_refused),
        cmocka_unit_test(small_files_that_expand_are_refused),
        cmocka_unit_test(negative_parts_are_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
