/* What the writers put in their files. */
#include "convert/puppet.h"
#include "convert/round_trip.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

#define TRIANGLE "{\"positions\": [[0, 0, 0], [1, 0, 0], [0, 0.1, 0]], \"triangles\": [[0, 1, 2]]}"

static void an_obj_file_is_as_worked_by_hand(void **)
{
    write_text("in.obj", "o flag\nv 0 0 0.1\nv 1 0 0.1\nv 0 2.5 0.1\nvt 0 0.1\nvt 1 0\nvt 0 1\n"
                         "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n");
    chiral_scene *scene = load("in.obj", nullptr);
    convert(scene, conversion_to(basis_named("unity"), CHIRAL_CONVERT_FULL));
    assert_string_equal(save(scene, "out.obj"),
                        "out.obj: its numbers are in directx, but OBJ is taken to be in opengl; "
                        "read it with --basis directx\n");
    assert_string_equal(read_file("out.obj"),
                        "# Written by chiral\no flag\nv 0 0 -0.1\nv 1 0 -0.1\nv 0 2.5 -0.1\n"
                        "vn 0 0 -1\nvt 0 0.1\nvt 1 0\nvt 0 1\ns 1\nf 1/1/1 3/3/1 2/2/1\n");
    chiral_scene_destroy(scene);
}

static void an_stl_file_keeps_fronts_outside_under_a_mirror(void **)
{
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
static void mesh_files_look_the_same_in_all_bases_and_both_modes(void **)
{
    static const char *const names[] = {"obj_texture/reference.obj", "obj_materials/reference.obj",
                                        "ply_colour/reference.ply",  "ply_framing/far_binary.ply",
                                        "stl/reference.stl",         "obj_framing/far.obj"};
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[1024], own[16];
        snprintf(path, sizeof path, SOURCE_FOLDER "/tests/cases/ordinary/%s", names[i]);
        snprintf(own, sizeof own, "out%s", strrchr(path, '.'));
        for (int number = 0; number < BASIS_COUNT; number++) {
            chiral_scene *scene = load(path, nullptr);
            picture expected = snapshot(renderer, scene, BY_FRAMING);
            convert(scene, conversion_to(nth_basis(number), (number + i) % 2));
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

static void posed_geometry_is_written_where_it_is_drawn(void **)
{
    chiral_scene *scene = puppet_create(basis_named("ros"), 4);
    const chiral_moment moment = snapshot_moment(scene);
    chiral_bounds expected, found;
    assert_true(chiral_scene_bounds(scene, &moment, 1, &expected, nullptr));
    static const char *const names[] = {"out.obj", "out.ply", "out.stl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        chiral_scene *read = through_file(scene, names[i]);
        assert_true(chiral_scene_bounds(read, nullptr, 0, &found, nullptr));
        assert_near_vector(found.min, expected.min, 1e-5);
        assert_near_vector(found.max, expected.max, 1e-5);
        assert_int_equal(read->drawn_elements, scene->drawn_elements);
        chiral_scene_destroy(read);
    }
    chiral_scene_destroy(scene);
}

static void names_stay_text(void **)
{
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
static void maps_are_repacked_for_each_format(void **)
{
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

static void a_scene_file_keeps_instances_settings_and_the_order_of_animations(void **)
{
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

static void flat_triangles_stay_flat_in_every_format(void **)
{
    write_text("fold.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nv -1 0 0.1\ns off\nf 1 3 2\nf 1 2 4\n");
    chiral_scene *scene = load("fold.obj", nullptr);
    static const char *const paths[] = {"a.obj", "a.glb", "a.json", "a.ply"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_string_equal(save(scene, paths[i]), "");
        chiral_scene *again = load(paths[i], nullptr);
        const mesh_part *part = again->parts.items;
        const float *normals = part->geometry.normals;
        assert_int_equal(normals != nullptr, strcmp(paths[i], "a.ply") == 0);
        for (size_t corner = 0; normals && corner < 6; corner++)
            assert_near(normals[3 * (size_t)part_vertex(part, corner)],
                        corner < 3 ? 0 : 0.1 / sqrt(1.01), 1e-6);
        chiral_scene_destroy(again);
    }
    chiral_scene_destroy(scene);
}

static void a_lights_colour_stays_within_the_formats_range(void **)
{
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
        scratch_test(an_obj_file_is_as_worked_by_hand),
        scratch_test(an_stl_file_keeps_fronts_outside_under_a_mirror),
        scratch_test(mesh_files_look_the_same_in_all_bases_and_both_modes),
        scratch_test(posed_geometry_is_written_where_it_is_drawn),
        scratch_test(names_stay_text),
        scratch_test(a_lights_colour_stays_within_the_formats_range),
        scratch_test(maps_are_repacked_for_each_format),
        scratch_test(a_scene_file_keeps_instances_settings_and_the_order_of_animations),
        scratch_test(flat_triangles_stay_flat_in_every_format),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
