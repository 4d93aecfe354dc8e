/* What saving says, and what it leaves alone. */
#include "convert/puppet.h"
#include "convert/round_trip.h"
#include "support/scratch.h"

#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t count_files(const char *pattern)
{
    glob_t found = {};
    glob(pattern, 0, nullptr, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static void warnings_name_what_a_format_cannot_hold(void **)
{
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
    chiral_scene_destroy(scene);
}

static void normals_that_a_file_never_had_are_no_loss(void **)
{
    chiral_scene *scene =
        chiral_scene_load(SOURCE_FOLDER "/tests/fuzz/seeds/bambu.3mf", nullptr, nullptr);
    assert_string_equal(save(scene, "p.stl"),
                        "p.stl: STL cannot hold materials or separate objects\n");
    chiral_scene_destroy(scene);

    chiral_basis stl_basis = basis_named("blender");
    for (int states_normals = 0; states_normals < 2; states_normals++) {
        write_text("a.obj", states_normals ? "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1"
                                           : "v 0 0 0\nv 1 0 0\nv 0 1 0\ns 1\nf 1 2 3");
        scene = load("a.obj", &stl_basis);
        assert_non_null(scene->parts.items->geometry.normals);
        assert_string_equal(save(scene, "a.stl"),
                            states_normals ? "a.stl: STL cannot hold vertex normals\n" : "");
        chiral_scene_destroy(scene);
    }
}

static void the_shear_of_an_animated_node_is_named(void **)
{
    chiral_scene *scene = puppet_create(chiral_basis_default(), 1);
    chiral_transform sheared = chiral_transform_identity();
    sheared.m[0][1] = 0.5;
    const animation_channel *channel = scene->animations.items->channels;
    while (channel->property == ANIMATED_WEIGHTS)
        channel++;
    assert_true(chiral_scene_set_transform(scene, channel->node, &sheared, nullptr));
    assert_contains(save(scene, "p.glb"), "the shear of an animated node");
    chiral_scene_destroy(scene);
}

static void what_a_gltf_file_has_beyond_its_scene_is_named(void **)
{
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

static void inputs_are_overwritten_only_when_asked(void **)
{
    static const char model[] = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";
    static const char library[] = "newmtl a\nKd 1 0 0\n";
    write_text("model.obj", model);
    write_text("paint.mtl", library);
    assert_int_equal(symlink("model.obj", "link.stl") + link("model.obj", "twin.ply"), 0);
    chiral_scene *scene = load("model.obj", nullptr);
    static const char *const names[] = {"./model.obj", "link.stl", "twin.ply", "paint.obj"};
    chiral_error error;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_false(chiral_scene_save(scene, names[i], nullptr, &error));
        assert_contains(error.message, i < 3 ? "would overwrite the input"
                                             : "paint.mtl would overwrite a file that the input");
    }
    assert_string_equal(read_file("model.obj"), model);
    assert_string_equal(read_file("paint.mtl"), library);
    assert_int_equal(count_files("*"), 4);

    chiral_save_options options = chiral_save_options_default();
    options.overwrite_input = true;
    assert_true(chiral_scene_save(scene, "model.obj", &options, nullptr));
    assert_contains(read_file("model.obj"), "mtllib model.mtl\n");
    chiral_scene_destroy(scene);
}

static void a_failed_write_leaves_no_side_files(void **)
{
    chiral_scene *scene = puppet_create(chiral_basis_default(), 1);
    chiral_error error;
    assert_int_equal(mkdir("out.obj", 0777), 0);
    assert_false(chiral_scene_save(scene, "out.obj", nullptr, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_SYSTEM);
    assert_int_equal(count_files("*"), 1);
    chiral_save_options options = chiral_save_options_default();
    options.max_bytes = 1000;
    assert_false(chiral_scene_save(scene, "out.stl", &options, &error));
    assert_contains(error.message, "past the limit of 1000");
    assert_false(chiral_scene_save(scene, "out.fbx", nullptr, &error));
    assert_contains(error.message, "end it in .json, .glb");
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(warnings_name_what_a_format_cannot_hold),
        scratch_test(normals_that_a_file_never_had_are_no_loss),
        scratch_test(the_shear_of_an_animated_node_is_named),
        scratch_test(what_a_gltf_file_has_beyond_its_scene_is_named),
        scratch_test(inputs_are_overwritten_only_when_asked),
        scratch_test(a_failed_write_leaves_no_side_files),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
