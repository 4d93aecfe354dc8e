/* chiral render, from the command line to the files. */
#include "cli/program.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t red = 0xff0000ff;

static void assert_vector(const json_t *root, const char *path, double x, double y, double z)
{
    const json_t *vector = json_at(root, path);
    assert_near(number_at(vector, "0"), x, 1e-9);
    assert_near(number_at(vector, "1"), y, 1e-9);
    assert_near(number_at(vector, "2"), z, 1e-9);
}

/* From 4 away at 90 degrees the square spans a quarter of the height: rows 6 to 9 of 16. */
static void a_scene_is_drawn_from_its_first_camera(void **)
{
    expect_success("render square.json -o a.png --size=32x16 --background '#0080ff'");
    assert_int_equal(pixel_of("a.png", 14, 6), red);
    assert_int_equal(pixel_of("a.png", 17, 9), red);
    assert_int_equal(pixel_of("a.png", 13, 6), 0x0080ffff);
    assert_int_equal(pixel_of("a.png", 17, 10), 0x0080ffff);
    expect_success("render square.json -o a.png --size 32x16 --background transparent");
    assert_int_equal(pixel_of("a.png", 0, 0) & 0xff, 0);
    expect_success("render square.json -o a.png --size 8x8 --background env --env 0,0,0");
    assert_int_equal(pixel_of("a.png", 0, 0), 0x000000ff);
}

static void a_single_point_is_framed_and_drawn(void **)
{
    write_text("dot.obj", "v 1 2 3 1 0 0\n");
    expect_success("render dot.obj -o a.png --size 9x9 --point-size 3");
    expect_success("render dot.obj -o b.png --size 9x9 --point-size 3 --ortho");
    assert_int_equal(pixel_of("a.png", 3, 5), red);
    assert_int_not_equal(pixel_of("a.png", 2, 5), red);
    assert_true(files_are_equal("a.png", "b.png"));
}

static void passes_are_exact_in_npy(void **)
{
    expect_success("render square.json --size 32x16 --pass depth=d.npy --pass normal=n.npy "
                   "--pass barycentric=b.npy --pass triangle=t.npy --pass instance=i.npy");
    const size_t lower_right = 9 * 32 + 16, upper_left = 6 * 32 + 14; /* x, y = 0.25, -0.75 */
    assert_near(npy_value("d.npy", lower_right), 4, 1e-5);
    assert_near(npy_value("n.npy", 3 * lower_right + 2), 1, 1e-6);
    assert_near(npy_value("b.npy", 3 * lower_right), 0.375, 1e-5);
    assert_near(npy_value("b.npy", 3 * lower_right + 1), 0.5, 1e-5);
    assert_near(npy_value("t.npy", lower_right), 0, 0);
    assert_near(npy_value("t.npy", upper_left), 1, 0);
    assert_near(npy_value("t.npy", 0), -1, 0);
    assert_near(npy_value("i.npy", upper_left), 1, 0);

    size_t size;
    char *file = read_whole("n.npy", &size);
    assert_contains(file + 10, "{'descr': '<f4', 'fortran_order': False, 'shape': (16, 32, 3)}");
    assert_int_equal(size, 128 + 16 * 32 * 3 * 4);
    free(file);
}

static void passes_can_be_looked_at_in_png(void **)
{
    expect_success("render square.json --size 32x16 --pass depth=d.png --pass normal=n.png "
                   "--pass triangle=t.PNG");
    assert_int_equal(pixel_of("d.png", 0, 0), 0x000000ff);
    assert_true(pixel_of("d.png", 16, 9) >= 0x333333ff);
    assert_int_equal(pixel_of("n.png", 16, 9), 0x8080ffff);
    assert_int_not_equal(pixel_of("t.PNG", 16, 9), pixel_of("t.PNG", 14, 6));
}

#define VIEW(input, options) expect_success("render " input " -o a.png --size 8x8 --json " options)

static void camera_options_combine(void **)
{
    assert_vector(VIEW("square.json", "--camera back").json, "camera.eye", 0, 0, -8);
    assert_near(number_at(VIEW("square.json", "--fov 40").json, "camera.lens.fov"), 40, 0);
    assert_vector(VIEW("wedge.obj", "--orbit 90,-90,10").json, "camera.eye", 0.5, 1, 11.5);
    assert_vector(VIEW("wedge.obj", "--orbit 90,-90,10 --target 0,0,0 --basis blender").json,
                  "camera.eye", 0, -10, 0);
    assert_vector(VIEW("wedge.obj", "--eye -9,1,1.5").json, "camera.forward", 1, 0, 0);
    assert_vector(VIEW("wedge.obj", "--eye 0,9,0 --target 0,0,0").json, "camera.up", 0, 0, -1);
    assert_vector(VIEW("wedge.obj", "--orbit 90,0 --up 0,0,2").json, "camera.up", 0, 0, 1);

    const json_t *fitted = VIEW("square.json", "--orbit 90,-90 --fov 90").json;
    assert_vector(fitted, "camera.eye", 0, 0, 1 / 0.92);
    assert_near(number_at(VIEW("square.json", "--ortho").json, "camera.lens.height"), 2 / 0.92,
                1e-9);
    assert_near(
        number_at(VIEW("square.json", "--eye 0,0,3 --ortho --fov 60").json, "camera.lens.height"),
        6 / sqrt(3), 1e-9);
}

static void pipes_and_threads_change_no_byte(void **)
{
    expect_success("render wedge.obj --size 48x32 -o a.png --threads 1");
    expect_success("render - --size 48x32 -o - --threads 3 <wedge.obj >b.png");
    assert_true(files_are_equal("a.png", "b.png"));
    expect_success("render --size 48x32 -o b.png --exposure -1 -- wedge.obj");
    assert_false(files_are_equal("a.png", "b.png"));
}

static void a_sequence_holds_its_framing_still(void **)
{
    const json_t *result = expect_success("render slide.gltf --fps 2 --size 50x10 --orbit 90,-90 "
                                          "--ortho --pass 'instance=i{frame:03}.npy' --json")
                               .json;
    assert_int_equal(json_array_size(json_at(result, "outputs")), 5);
    assert_string_equal(text_at(result, "outputs.4.path"), "i004.npy");
    assert_near(number_at(result, "outputs.3.seconds"), 1.5, 0);
    assert_near(number_at(result, "camera.eye.0"), 2.5, 1e-9);
    const size_t left = 8 * 50 + 4, right = 8 * 50 + 41;
    assert_true(npy_value("i000.npy", left) == 1 && npy_value("i000.npy", right) == 0);
    assert_true(npy_value("i004.npy", left) == 0 && npy_value("i004.npy", right) == 1);
}

static void a_sequence_follows_a_moving_camera(void **)
{
    expect_success("render slide.gltf --frames 2 --camera 0 --size 32x32 --pass "
                   "'triangle=t{frame}.npy'");
    assert_near(npy_value("t1.npy", 14 * 32 + 17), 0, 0);
    assert_true(files_are_equal("t0.npy", "t1.npy"));
    assert_false(exists("t2.npy"));
}

static void time_is_clamped_and_ignored_by_a_still_model(void **)
{
    assert_vector(VIEW("slide.gltf", "--camera 0 --time 0.5").json, "camera.eye", 1, 0, 5);
    assert_vector(VIEW("slide.gltf", "--camera 0 --time 9 --animation slide").json, "camera.eye", 4,
                  0, 5);
    assert_vector(VIEW("square.json", "--time 3").json, "camera.eye", 0, 0, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_is_drawn_from_its_first_camera),
        cmocka_unit_test(a_single_point_is_framed_and_drawn),
        cmocka_unit_test(passes_are_exact_in_npy),
        cmocka_unit_test(passes_can_be_looked_at_in_png),
        cmocka_unit_test(camera_options_combine),
        cmocka_unit_test(pipes_and_threads_change_no_byte),
        cmocka_unit_test(a_sequence_holds_its_framing_still),
        cmocka_unit_test(a_sequence_follows_a_moving_camera),
        cmocka_unit_test(time_is_clamped_and_ignored_by_a_still_model),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
