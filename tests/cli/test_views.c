/* Many views of one input: their cameras and names, the sheet and the movie. */
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>

static void each_view_is_what_its_own_camera_draws(void **)
{
    render_small("wedge.obj --views turntable:4 --orbit 60,10,9 --fov 50 -o 't{view}.png'", 0);
    render_small("wedge.obj --orbit 60,280,9 --fov 50 -o one.png", 0);
    assert_true(files_are_equal("t3.png", "one.png"));

    render_small("wedge.obj --views sides --radius 9 --ortho --fov 30 -o 's/{view}.png'", 0);
    assert_string_equal(files_below("s"),
                        "back.png bottom.png front.png left.png right.png top.png ");
    render_small("wedge.obj --orbit 0,-90,9 --ortho --fov 30 --light-below on -o one.png", 0);
    assert_true(files_are_equal("s/top.png", "one.png"));

    const json_t *result = render_small("square.json --views cameras -o 'c{view:02}.png'", 0);
    assert_string_equal(text_at(result, "outputs.1.label"), "back");
    render_small("square.json --camera back -o one.png", 0);
    assert_true(files_are_equal("c01.png", "one.png"));

    render_small("slide.gltf --views cameras --frames 3 -o 'f{view}-{frame}.png'", 0);
    render_small("slide.gltf --camera 0 --time 1 -o one.png", 0);
    assert_true(files_are_equal("f0-1.png", "one.png"));
}

static void the_seed_changes_views_and_threads_do_not(void **)
{
    render_small("wedge.obj --views random:5 --threads 1 -o a.gif --sheet a.png", 0);
    render_small("wedge.obj --views random:5 --threads 3 -o b.gif --sheet b.png", 0);
    assert_true(files_are_equal("a.gif", "b.gif") && files_are_equal("a.png", "b.png"));
    render_small("wedge.obj --views random:5 --seed 1 --sheet b.png", 0);
    assert_false(files_are_equal("a.png", "b.png"));
}

static uint32_t green_below(const char *options)
{
    render_small(formatted("box.json --views sides -o 'box/{view}.png' %s", options), 0);
    return pixel_of("box/bottom.png", 8, 8) >> 16 & 0xff;
}

static void no_side_is_dark_unless_the_light_was_chosen(void **)
{
    write_text("box.json", "{\"nodes\": [{\"shape\": \"box\"}]}");
    const uint32_t dark = green_below("--light-below off"), lit = green_below("");
    const uint32_t front = pixel_of("box/front.png", 8, 8) >> 16 & 0xff;
    assert_true(dark < front * 2 / 3);
    assert_in_range(lit, front * 4 / 5, front * 6 / 5);
    assert_int_equal(green_below("--basis unreal"), lit);
    assert_int_equal(green_below("--env studio"), dark);
    assert_int_equal(green_below("--camera-out box/cameras.json"), dark);
}

/* A cell is 2 pixels wider than its picture, and 24 taller. */
static void a_sheet_holds_each_picture_in_its_cell(void **)
{
    render_small("wedge.obj --views sphere:5 -o 'v{view}.png' --sheet sheet.png", 0);
    chiral_image sheet, last;
    assert_true(chiral_image_load("sheet.png", &sheet, nullptr));
    assert_true(chiral_image_load("v4.png", &last, nullptr));
    assert_int_equal(sheet.width, 3 * 18 - 2);
    assert_int_equal(sheet.height, 2 * 40);
    for (size_t row = 0; row < 16; row++)
        assert_memory_equal(sheet.pixels + 4 * ((40 + row) * sheet.width + 18),
                            last.pixels + 64 * row, 64);
    chiral_image_free(&sheet);
    chiral_image_free(&last);
}

/* Adds up the delays in a GIF's graphic control blocks. */
static int hundredths_of(const char *path)
{
    size_t size;
    char *file = read_whole(path, &size);
    int sum = 0;
    for (const char *at = file; (at = memmem(at, size - (size_t)(at - file), "\0\x21\xf9\x04", 4));
         at++)
        sum += (uint8_t)at[5] + 256 * (uint8_t)at[6];
    free(file);
    return sum;
}

static void a_movie_keeps_time(void **)
{
    render_small("wedge.obj --views turntable:12 -o a.gif", 0);
    assert_int_equal(hundredths_of("a.gif"), 400);
    render_small("wedge.obj --views sides --duration 1.5 -o a.gif", 0);
    assert_int_equal(hundredths_of("a.gif"), 150);
    render_small("slide.gltf --fps 4 -o a.gif", 0);
    assert_int_equal(hundredths_of("a.gif"), 9 * 25);
    render_small("slide.gltf --fps 4 -o a.WEBP", 0);
    assert_string_equal(shell("head -c 12 a.WEBP | tail -c 4"), "WEBP");
    assert_contains(text_at(render_small("slide.gltf -o a.gif", 0), "warnings.0"), "one frame");
}

static void options_that_would_be_ignored_are_refused(void **)
{
    expect_failure("render wedge.obj --views sides -o a.png", 2, "each view needs a name");
    expect_failure("render wedge.obj --views turntabel:3 -o a.gif", 2, "did you mean turntable?");
    expect_failure("render wedge.obj --views sphere:0 -o a.gif", 2, "from 1 to");
    expect_failure("render wedge.obj --views sphere --orbit 1,2 -o a.gif", 2, "is not one");
    expect_failure("render wedge.obj --views sides --seed 1 -o a.gif", 2, "--seed is for");
    expect_failure("render wedge.obj --views sides --eye 1,2,3 -o a.gif", 2, "both place");
    expect_failure("render wedge.obj --views cameras -o a.gif", 2, "has no cameras");
    expect_failure("render wedge.obj --views sides -o '{view}.gif'", 2, "leave out {view}");
    expect_failure("render wedge.obj --views sphere:900 --sheet a.png", 2, "lower --size");
    expect_failure("render wedge.obj --views sides --size 30x8 --max-picture-side 64 --sheet a.png",
                   2, "94x64, past the limit of 64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_view_is_what_its_own_camera_draws),
        cmocka_unit_test(the_seed_changes_views_and_threads_do_not),
        cmocka_unit_test(no_side_is_dark_unless_the_light_was_chosen),
        cmocka_unit_test(a_sheet_holds_each_picture_in_its_cell),
        cmocka_unit_test(a_movie_keeps_time),
        cmocka_unit_test(options_that_would_be_ignored_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
