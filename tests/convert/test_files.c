/* What the writers put in their files, what they say, and what they leave alone. */
#include "convert/puppet.h"
#include "formats/text.h"
#include "formats/write/json_output.h"
#include "support/scratch.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void write_file(const char *path, const char *text)
{
    assert_true(file_replace(path, &(byte_span){text, strlen(text)}, 1, NULL));
}

/* Valid until the next call. */
static const char *read_file(const char *path)
{
    static char text[1 << 16];
    blob file;
    assert_true(file_read(path, sizeof text - 1, &file, NULL));
    memcpy(text, file.bytes, file.size + 1);
    free(file.bytes);
    return text;
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static chiral_scene *parse(const char *text)
{
    write_file("input.json", text);
    return load("input.json", NULL);
}

#define TRIANGLE "{\"positions\": [[0, 0, 0], [1, 0, 0], [0, 0.1, 0]], \"triangles\": [[0, 1, 2]]}"

static void numbers_are_short_and_read_back_exactly(void **state)
{
    (void)state;
    output text = {0};
    emit_floats(&text, NULL, (float[]){0.1F, -2.5F, 1e-7F, 16777216, -0.F, NAN}, 6);
    emit_doubles(&text, "d", (double[]){0.1 + 0.2, 1e300, -1234.5678}, 3);
    put_bytes(&text, "", 1);
    assert_string_equal(text.bytes.items,
                        "[0.1, -2.5, 0.0000001, 16777216, 0, 0], "
                        "\"d\": [0.30000000000000004, 1.0000000000000001e+300, -1234.5678]");
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        const double wide =
            ldexp(random_between(&seed, -1, 1), (int)(random_bits(&seed) % 260) - 140);
        double ours;
        text.bytes.count = 0;
        put_double(&text, wide);
        put_bytes(&text, "", 1);
        assert_true(strtod(text.bytes.items, NULL) == wide);
        text.bytes.count = 0;
        put_float(&text, (float)wide);
        put_bytes(&text, (char[MEMORY_SLACK]){0}, MEMORY_SLACK);
        assert_true(strtof(text.bytes.items, NULL) == (float)wide);
        assert_non_null(text_read_number(text.bytes.items, &ours));
        assert_true((float)ours == (float)wide);
    }
    free(text.bytes.items);
}

static void an_obj_file_is_as_worked_by_hand(void **state)
{
    (void)state;
    write_file("in.obj", "o flag\nv 0 0 0.1\nv 1 0 0.1\nv 0 2.5 0.1\nvt 0 0.1\nvt 1 0\nvt 0 1\n"
                         "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n");
    chiral_scene *scene = load("in.obj", NULL);
    convert(scene, conversion_to(basis_named("unity"), CHIRAL_CONVERT_FULL));
    assert_string_equal(save(scene, "out.obj"),
                        "out.obj: its numbers are in directx, but OBJ is taken to be in opengl; "
                        "read it with --basis directx\n");
    assert_string_equal(read_file("out.obj"),
                        "# Written by chiral\no flag\nv 0 0 -0.1\nv 1 0 -0.1\nv 0 2.5 -0.1\n"
                        "vn 0 0 -1\nvt 0 0.1\nvt 1 0\nvt 0 1\ns 1\nf 1/1/1 3/3/1 2/2/1\n");
    chiral_scene_destroy(scene);
}

static void an_stl_file_keeps_fronts_outside_under_a_mirror(void **state)
{
    (void)state;
    chiral_scene *scene = parse("{\"basis\": \"blender\", \"nodes\": [{\"scale\": [-2, 1, 1], "
                                "\"translation\": [0, 0, 3], \"mesh\": " TRIANGLE "}]}");
    assert_string_equal(save(scene, "out.stl"), "out.stl: STL cannot hold materials\n");
    const float expected[12] = {0, 0, 1, 0, 0, 3, 0, 0.1F, 3, -2, 0, 3};
    float record[12];
    const char *file = read_file("out.stl");
    assert_memory_equal(file + 80, "\1\0\0\0", 4);
    memcpy(record, file + 84, sizeof record);
    for (size_t i = 0; i < COUNT_OF(record); i++)
        assert_true(record[i] == expected[i]);
    chiral_scene_destroy(scene);
}

/* Each file is one that its own format holds whole. Some lie far from the origin. */
static void mesh_files_look_the_same_in_all_bases_and_both_modes(void **state)
{
    (void)state;
    static const char *const names[] = {"obj_texture/reference.obj", "obj_materials/reference.obj",
                                        "ply_colour/reference.ply",  "ply_framing/far_binary.ply",
                                        "stl/reference.stl",         "obj_framing/far.obj"};
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[1024], own[16];
        snprintf(path, sizeof path, SOURCE_FOLDER "/tests/cases/ordinary/%s", names[i]);
        snprintf(own, sizeof own, "out%s", strrchr(path, '.'));
        for (int number = 0; number < BASIS_COUNT; number++) {
            chiral_scene *scene = load(path, NULL);
            picture expected = snapshot(renderer, scene, BY_FRAMING);
            convert(scene, conversion_to(basis_number(number), (number + i) % 2));
            const char *name = number % 8 == 3 ? "out.glb" : number % 8 == 6 ? "out.json" : own;
            chiral_scene *read = through_file(scene, name);
            check_picture(snapshot(renderer, read, BY_FRAMING), &expected, ALIKE, names[i]);
            picture_free(&expected);
            chiral_scene_destroy(read);
            chiral_scene_destroy(scene);
        }
    }
    chiral_renderer_destroy(renderer);
}

static void posed_geometry_is_written_where_it_is_drawn(void **state)
{
    (void)state;
    chiral_scene *scene = puppet_create(basis_named("ros"), 4);
    const chiral_moment moment = snapshot_moment(scene);
    chiral_bounds expected, found;
    assert_true(chiral_scene_bounds(scene, &moment, 1, &expected, NULL));
    static const char *const names[] = {"out.obj", "out.ply", "out.stl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        chiral_scene *read = through_file(scene, names[i]);
        assert_true(chiral_scene_bounds(read, NULL, 0, &found, NULL));
        assert_near(vec3_length(vec3_sub(found.min, expected.min)), 0, 1e-5);
        assert_near(vec3_length(vec3_sub(found.max, expected.max)), 0, 1e-5);
        assert_int_equal(read->drawn_elements, scene->drawn_elements);
        chiral_scene_destroy(read);
    }
    chiral_scene_destroy(scene);
}

static void warnings_name_what_a_format_cannot_hold(void **state)
{
    (void)state;
    chiral_scene *scene = puppet_create(chiral_basis_default(), 1);
    assert_string_equal(save(scene, "p.glb"), "");
    assert_string_equal(save(scene, "p.json"), "p.json: a scene file cannot hold skins (they are "
                                               "posed) or morph targets (they are posed)\n");
    assert_contains(save(scene, "p.obj"), "cameras, lights, animations, skins");
    assert_contains(save(scene, "p.obj"), "single-sided faces or transmission");
    assert_contains(save(scene, "p.ply"), "textures");
    assert_contains(save(scene, "p.stl"), "vertex normals, tangents, UVs, materials, textures");
    assert_contains(save(scene, "p.stl"),
                    "STL is taken to be in blender; read it with --basis opengl");

    chiral_save_options options = chiral_save_options_default();
    options.warnings.strict = true;
    chiral_error error;
    assert_false(chiral_scene_save(scene, "strict.obj", &options, &error));
    assert_contains(error.message, "OBJ cannot hold");
    assert_int_equal(count_files("strict*"), 0);

    const chiral_transform shear = {{{1, 1, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_true(chiral_scene_set_transform(scene, (chiral_id)scene->nodes.count - 1, &shear, NULL));
    assert_contains(save(scene, "p.glb"), "shear");
    chiral_scene_destroy(scene);
}

static void names_stay_text(void **state)
{
    (void)state;
    static const char name[] = "=a \"b\"\\\nv 9 9 9 # caf\xe9";
    chiral_scene *scene = new_scene(chiral_basis_default());
    chiral_material material = chiral_material_default();
    material.name = name;
    for (int i = 0; i < 2; i++)
        show_triangles(scene, (float[]){0, 0, 0, 1, 0, 0, 0, 1, (float)i}, 1, material);
    scene->nodes.items[0].name = name;
    static const char *const names[] = {"a b.glb", "a b.json", "a b.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        chiral_scene *read = through_file(scene, names[i]);
        assert_string_equal(read->nodes.items[0].name, i < 2 ? "=a \"b\"\\\nv 9 9 9 # caf\xc3\xa9"
                                                             : "=a _b___v 9 9 9 _ caf\xe9");
        assert_int_equal(read->materials.count, 2);
        assert_int_equal(read->drawn_elements, 2);
        chiral_scene_destroy(read);
    }
    chiral_scene_destroy(scene);
}

/* A grey alpha map, and metal and roughness in pictures of their own, must be packed for glTF. */
static void maps_are_repacked_for_each_format(void **state)
{
    (void)state;
    static const chiral_map_kind kinds[] = {CHIRAL_MAP_COLOR, CHIRAL_MAP_ALPHA,
                                            CHIRAL_MAP_ROUGHNESS, CHIRAL_MAP_METALLIC,
                                            CHIRAL_MAP_NORMAL};
    uint64_t seed = 3;
    chiral_scene *scene = new_canvas();
    chiral_material material = chiral_material_default();
    material.double_sided = material.alpha_from_brightness = true;
    material.alpha_mode = CHIRAL_ALPHA_BLEND;
    material.metallic = material.roughness = 1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint8_t pixels[4 * 4 * 4];
        for (size_t k = 0; k < sizeof pixels; k++)
            pixels[k] = (uint8_t)random_between(&seed, 80, 255);
        material.maps[kinds[i]].image = add_image(scene, 4, 4, pixels);
        material.maps[kinds[i]].uv_transform[1][1] = 2;
        material.maps[kinds[i]].uv_transform[0][2] = 0.25F;
    }
    show_rectangle(scene, (rectangle){0, 0, 1, 1, 1}, material);
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    picture expected = snapshot(renderer, scene, BY_FRAMING);
    static const char *const names[] = {"maps.glb", "maps.json", "maps.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        chiral_scene *read = through_file(scene, names[i]);
        check_picture(snapshot(renderer, read, BY_FRAMING), &expected, ALIKE, names[i]);
        chiral_scene_destroy(read);
    }
    picture_free(&expected);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(scene);
}

static void a_scene_file_keeps_instances_settings_and_the_order_of_animations(void **state)
{
    (void)state;
    chiral_scene *scene = parse(
        "{\"settings\": {\"size\": [30, 20], \"camera\": \"second\", \"animation\": \"b\"}, "
        "\"parts\": {\"p\": {\"nodes\": [{\"mesh\": " TRIANGLE "}]}}, \"nodes\": ["
        "{\"part\": \"p\", \"camera\": {}, \"animate\": {\"name\": \"a\", \"keys\": "
        "[{\"time\": 1, \"scale\": 2}]}}, {\"name\": \"second\", \"part\": \"p\", \"camera\": {}, "
        "\"animate\": {\"name\": \"b\", \"keys\": [{\"time\": 3, \"scale\": 2}]}}]}");
    const scene_animation first = scene->animations.items[0];
    scene->animations.items[0] = scene->animations.items[1];
    scene->animations.items[1] = first;
    chiral_scene *read = through_file(scene, "out.json");
    assert_int_equal(read->meshes.count, 1);
    assert_int_equal(read->drawn_elements, 2);
    assert_int_equal(read->settings.width, 30);
    assert_int_equal(read->settings.moment.animation, 1);
    assert_string_equal(read->cameras.items[read->default_camera].name, "second");
    assert_string_equal(read->animations.items[0].name, "b");
    assert_true(read->animations.items[0].end_seconds == 3);
    chiral_scene_destroy(read);

    scene->default_camera = CHIRAL_NONE;
    read = through_file(scene, "out.json");
    assert_int_equal(read->default_camera, CHIRAL_NONE);
    chiral_scene_destroy(read);
    chiral_scene_destroy(scene);
}

static void inputs_are_overwritten_only_when_asked(void **state)
{
    (void)state;
    static const char model[] = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";
    static const char library[] = "newmtl a\nKd 1 0 0\n";
    write_file("model.obj", model);
    write_file("paint.mtl", library);
    assert_int_equal(symlink("model.obj", "link.stl") + link("model.obj", "twin.ply"), 0);
    chiral_scene *scene = load("model.obj", NULL);
    static const char *const names[] = {"./model.obj", "link.stl", "twin.ply", "paint.obj"};
    chiral_error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(chiral_scene_save(scene, names[i], NULL, &error));
        assert_contains(error.message, i < 3 ? "would overwrite the input"
                                             : "paint.mtl would overwrite a file that the input");
    }
    assert_string_equal(read_file("model.obj"), model);
    assert_string_equal(read_file("paint.mtl"), library);
    assert_int_equal(count_files("*"), 4);

    chiral_save_options options = chiral_save_options_default();
    options.overwrite_input = true;
    assert_true(chiral_scene_save(scene, "model.obj", &options, NULL));
    assert_contains(read_file("model.obj"), "mtllib model.mtl\n");
    chiral_scene_destroy(scene);
}

static void a_failed_write_leaves_no_side_files(void **state)
{
    (void)state;
    chiral_scene *scene = puppet_create(chiral_basis_default(), 1);
    chiral_error error;
    assert_int_equal(mkdir("out.obj", 0777), 0);
    assert_false(chiral_scene_save(scene, "out.obj", NULL, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_SYSTEM);
    assert_int_equal(count_files("*"), 1);
    chiral_save_options options = chiral_save_options_default();
    options.max_bytes = 1000;
    assert_false(chiral_scene_save(scene, "out.stl", &options, &error));
    assert_contains(error.message, "past the limit of 1000");
    assert_false(chiral_scene_save(scene, "out.fbx", NULL, &error));
    assert_contains(error.message, "end it in .json, .glb");
    chiral_scene_destroy(scene);
}

static void what_a_gltf_file_has_beyond_its_scene_is_named(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"", ", \"extras\": {}", ""},
        {"\"extras\": {\"mass\": 2}, ", "", "input's extras, which"},
        {"", ", \"scenes\": [{\"nodes\": [0]}, {}]", "input's other scenes, which"},
        {"", ", \"extensions\": {\"KHR_materials_variants\": {\"variants\": [{\"extras\": 1}]}}",
         "input's material variants and extras, which"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{%s\"mesh\": 0}], \"meshes\": "
                 "[{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"mode\": 0}]}], "
                 "\"accessors\": [{\"count\": 1, \"type\": \"VEC3\", \"componentType\": 5126}]%s}",
                 cases[i][0], cases[i][1]);
        chiral_scene *scene = parse(text);
        const char *warnings = save(scene, "out.glb");
        assert_contains(warnings, cases[i][2]);
        assert_int_equal(*warnings == '\0', *cases[i][2] == '\0');
        chiral_scene_destroy(scene);
    }
}

static void flat_triangles_stay_flat_in_every_format(void **state)
{
    (void)state;
    write_file("fold.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 0.1\ns off\nf 1 3 2\nf 1 2 4\n");
    chiral_scene *scene = load("fold.obj", NULL);
    static const char *const paths[] = {"a.obj", "a.glb", "a.json", "a.ply"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_string_equal(save(scene, paths[i]), "");
        chiral_scene *again = load(paths[i], NULL);
        const mesh_part *part = again->parts.items;
        const float *normals = part->geometry.normals;
        assert_int_equal(normals != NULL, strcmp(paths[i], "a.ply") == 0);
        for (size_t corner = 0; normals && corner < 6; corner++)
            assert_near(normals[3 * (size_t)part_vertex(part, corner)],
                        corner < 3 ? 0 : 0.1 / sqrt(1.01), 1e-6);
        chiral_scene_destroy(again);
    }
    chiral_scene_destroy(scene);
}

static void a_lights_colour_stays_within_the_formats_range(void **state)
{
    (void)state;
    chiral_scene *scene = parse("{\"nodes\": [{\"shape\": \"box\"}, "
                                "{\"light\": {\"type\": \"point\", \"intensity\": 3}}]}");
    scene->lights.items[0].values.color = (chiral_color){4, 2, 0};
    for (int i = 0; i < 2; i++) {
        chiral_scene *again = through_file(scene, i ? "a.glb" : "a.json");
        assert_near(again->lights.items[0].values.color.g, 0.5, 0);
        assert_near(again->lights.items[0].values.intensity, 12, 0);
        chiral_scene_destroy(again);
    }
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_and_read_back_exactly),
        scratch_test(an_obj_file_is_as_worked_by_hand),
        scratch_test(an_stl_file_keeps_fronts_outside_under_a_mirror),
        scratch_test(mesh_files_look_the_same_in_all_bases_and_both_modes),
        scratch_test(posed_geometry_is_written_where_it_is_drawn),
        scratch_test(warnings_name_what_a_format_cannot_hold),
        scratch_test(names_stay_text),
        scratch_test(a_lights_colour_stays_within_the_formats_range),
        scratch_test(maps_are_repacked_for_each_format),
        scratch_test(a_scene_file_keeps_instances_settings_and_the_order_of_animations),
        scratch_test(inputs_are_overwritten_only_when_asked),
        scratch_test(a_failed_write_leaves_no_side_files),
        scratch_test(what_a_gltf_file_has_beyond_its_scene_is_named),
        scratch_test(flat_triangles_stay_flat_in_every_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
