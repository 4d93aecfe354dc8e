/* chiral convert, from outside. */
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>

static void the_output_is_in_the_new_basis_unit_and_place(void **)
{
    const json_t *report = expect_success("convert wedge.obj -o wedge.json --to unreal --scale 100 "
                                          "--shift -1,0,5 --json")
                               .json;
    assert_string_equal(text_at(report, "to"), "unreal");
    assert_string_equal(text_at(report, "files.0"), "wedge.json");
    assert_true(number_at(report, "matrix.0.2") == -100 && number_at(report, "matrix.2.3") == 5);
    assert_true(json_is_null(json_at(report, "render_command")));

    report = expect_success("info wedge.json --json").json;
    assert_near(number_at(report, "bounds.min.0"), -301, 0);
    assert_near(number_at(report, "bounds.max.1"), 100, 0);
    assert_near(number_at(report, "bounds.max.2"), 205, 0);
}

static void the_printed_command_shows_the_original_picture(void **)
{
    const outcome run =
        run_chiral("convert wedge.obj -o \"-it's \\$HOME.glb\" --to unity --strict");
    assert_int_equal(run.status, 0);
    assert_contains(run.messages, "GLB is taken to be in gltf; read it with --basis unity\n");
    assert_string_equal(run.output, "To see it: chiral render ./'-it'\\''s $HOME.glb' --basis "
                                    "unity -o picture.png\n");
    char *arguments = strdup(strstr(run.output, "render"));
    arguments[strcspn(arguments, "\n")] = '\0';
    expect_success(arguments);
    free(arguments);
    expect_success("render wedge.obj -o original.png");
    assert_true(files_are_equal("picture.png", "original.png"));
}

static void flipped_faces_show_from_the_other_side(void **)
{
    expect_success("convert square.json -o flipped.json --to ros --mode root --flip-faces");
    expect_success("render flipped.json --camera back --size 32x32 -o back.png");
    assert_int_equal(pixel_of("back.png", 16, 16), 0xff0000ff);
}

static void a_time_poses_a_format_without_animation(void **)
{
    const outcome run = run_chiral("convert slide.gltf -o slide.stl --to blender --time 1.5");
    assert_int_equal(run.status, 0);
    assert_contains(run.messages, "animations");
    const double start = number_at(expect_success("info slide.gltf --json").json, "bounds.min.0");
    assert_near(number_at(expect_success("info slide.stl --json").json, "bounds.min.0"), start + 3,
                1e-6);
    expect_failure("convert slide.gltf -o strict.stl --to blender --strict", 3, "cannot hold");
    assert_false(exists("strict.stl"));
}

static void streams_carry_the_same_bytes(void **)
{
    expect_success("convert wedge.obj -o named.ply --to opengl");
    expect_success("convert - -o - --format ply --to opengl < wedge.obj > piped.ply");
    assert_true(files_are_equal("named.ply", "piped.ply"));
}

static void the_input_is_replaced_only_by_force(void **)
{
    expect_success("convert wedge.obj -o own.obj --to opengl");
    expect_success("convert wedge.obj -o copy.obj --to opengl");
    expect_failure("convert own.obj -o own.obj --to opengl --scale 2", 2, "--force");
    expect_failure("convert - -o own.obj --to opengl --scale 2 < own.obj", 2, "--force");
    assert_true(files_are_equal("own.obj", "copy.obj"));
    expect_success("convert own.obj -o own.obj --to opengl --scale 2 --force");
    assert_near(number_at(expect_success("info own.obj --json").json, "bounds.max.2"), 6, 0);
}

static void wrong_usage_names_the_remedy(void **)
{
    expect_failure("convert wedge.obj --to unity", 2, "needs an output");
    expect_failure("convert wedge.obj -o a.stl", 2, "--to blender");
    expect_failure("convert wedge.obj -o a.stl --to +x,+x,+z", 2, "unity-gltf, blender");
    expect_failure("convert wedge.obj -o a.fbx --to unity", 2, ".json, .glb, .obj, .ply or .stl");
    expect_failure("convert wedge.obj -o a.stl --to unity --format obj", 2, "contradicts");
    expect_failure("convert wedge.obj -o a.stl --to unity --mode half", 2, "full|root");
    expect_failure("convert wedge.obj -o a.stl --to unity --scale 0", 2, "--scale");
    expect_failure("convert slide.gltf -o a.glb --to unity --time 1", 2, "keeps every animation");
    expect_failure("convert wedge.obj -o nowhere/a.glb --to gltf", 4, "folder does not exist");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_output_is_in_the_new_basis_unit_and_place),
        cmocka_unit_test(the_printed_command_shows_the_original_picture),
        cmocka_unit_test(flipped_faces_show_from_the_other_side),
        cmocka_unit_test(a_time_poses_a_format_without_animation),
        cmocka_unit_test(streams_carry_the_same_bytes),
        cmocka_unit_test(the_input_is_replaced_only_by_force),
        cmocka_unit_test(wrong_usage_names_the_remedy),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
