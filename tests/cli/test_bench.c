/* chiral bench. */
#include "cli/program.h"

static void bench_reports_its_frames(void **)
{
    const json_t *result =
        expect_success("bench wedge.obj --frames 3 --size 16x16 --threads 2 --json").json;
    assert_near(number_at(result, "frames"), 3, 0);
    assert_near(number_at(result, "threads"), 2, 0);
    const double least = number_at(result, "frame_ms.min");
    const double median = number_at(result, "frame_ms.median");
    assert_true(0 < least && least <= median && median <= number_at(result, "frame_ms.max"));
    assert_string_not_equal(text_at(result, "isa"), "auto");
    assert_int_equal(json_object_size(json_at(result, "stage_ms")), 9);
    assert_near(number_at(result, "first_stage_ms.blend"), 0, 0);
    assert_contains(expect_success("bench wedge.obj --frames 2 --size 8x8").output, "median of 2");
}

static void bench_takes_the_first_camera_of_a_file(void **)
{
    expect_success(
        "render wedge.obj --views turntable:2 --orbit 90,0,5 --target 0,0,0 --camera-out "
        "b.json --size 64x48");
    const json_t *json =
        expect_success("bench wedge.obj --camera-file b.json --frames 1 --json").json;
    assert_near(number_at(json, "height"), 48, 0);
    assert_near(number_at(json, "camera.eye.0"), 5, 1e-9);
    expect_failure("bench wedge.obj --camera-file b.json --size 8x8", 2, "leave out --size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bench_reports_its_frames),
        cmocka_unit_test(bench_takes_the_first_camera_of_a_file),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
