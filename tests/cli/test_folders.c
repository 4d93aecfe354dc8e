/* Many inputs: how they are found and named, and what keeps their files apart. */
#include "cli/program.h"

static void a_tree_is_mirrored_with_the_pictures_of_single_runs(void **)
{
    shell("mkdir -p tree/deep/er tree/.git; cp wedge.obj tree/; cp square.json tree/deep/er/;"
          "cp wedge.obj tree/.git/; echo '{\"a\": 1}' >tree/package.json; echo hi >tree/notes.txt;"
          "touch tree/a.fbx tree/b.fbx tree/c.step");
    const json_t *result = render_small("tree -o mirror", 0);
    assert_near(number_at(result, "done"), 2, 0);
    assert_near(number_at(result, "passed_over"), 1, 0);
    assert_contains(text_at(result, "warnings.0"), "does not read: 2 .fbx, 1 .step");
    assert_string_equal(files_below("mirror"), "deep/er/square.png manifest.jsonl wedge.png ");
    render_small("square.json -o single.png", 0);
    assert_true(files_are_equal("single.png", "mirror/deep/er/square.png"));

    render_small("tree --views turntable:2 -o 'named/{name}_{view:02}.png' --pass depth=named/", 0);
    assert_string_equal(files_below("named"),
                        "deep/er/square/000.depth.npy deep/er/square/001.depth.npy "
                        "deep/er/square_00.png deep/er/square_01.png manifest.jsonl "
                        "wedge/000.depth.npy wedge/001.depth.npy wedge_00.png wedge_01.png ");
}

static void no_two_inputs_share_a_name(void **)
{
    shell(
        "mkdir a b; for name in part.obj part.stl part.stl.obj Cap.obj cap.obj Ü.obj ü.obj one.obj;"
        "do cp wedge.obj a/$name; done; cp wedge.obj b/one.obj");
    render_small("a b a/one.obj ./b/ -o apart/", 0);
    assert_string_equal(files_below("apart"),
                        "a/Cap.obj.png a/cap.obj~2.png a/one.png a/part.obj.png a/part.stl.obj.png "
                        "a/part.stl.png a/Ü.obj.png a/ü.obj~2.png b/one.png manifest.jsonl ");

    /* Nor in runs of their own, whose records gather in one manifest. */
    render_small("a/part.obj -o singly/ --input-root .", 0);
    render_small("a/part.stl -o singly/ --input-root .", 0);
    assert_string_equal(files_below("singly"), "a/part.obj.png a/part.stl.png manifest.jsonl ");
    assert_string_equal(shell("wc -l <singly/manifest.jsonl"), "2\n");
    expect_failure("render a -o singly/ --input-root b", 2, "is not below --input-root");
}

static void patterns_that_meet_fail_one_of_the_inputs(void **)
{
    shell("mkdir meet; cp wedge.obj meet/a.obj; cp wedge.obj meet/a_1.obj");
    const json_t *result = render_small(
        "meet --views turntable:2 -o 'met/{name}_{view}.png' --sheet 'met/{name}.png'", 3);
    assert_near(number_at(result, "failed"), 1, 0);
    assert_contains(text_at(result, "failures.0.error.message"), "met/a_1.png is an output of");
    expect_failure("render meet --views sides -o '{name}{view}.png'", 2, "run together");
    expect_failure("render meet -o '{nmae}.png'", 2, "{nmae} is not {name}");
}

static void lists_may_be_as_people_save_them(void **)
{
    shell("mkdir -p l/x; cp wedge.obj 'l/x/a b.obj'; cp wedge.obj l/c.obj;"
          "printf '\\357\\273\\277l/x/a b.obj\\r\\n\\r\\n\"l/c.obj\" ' >dos; printf 'l/x/a "
          "b.obj\\0l/c.obj\\0' >zeros;"
          "printf '\\377\\376l\\0' >wide; : >empty");
    render_small("--inputs-from dos -o from_dos/", 0);
    render_small("--inputs-from - -o from_zeros/ <zeros", 0);
    assert_string_equal(files_below("from_dos"), "c.png manifest.jsonl x/a b.png ");
    assert_string_equal(files_below("from_zeros"), "c.png manifest.jsonl x/a b.png ");
    expect_failure("render --inputs-from wide -o none/", 3, "UTF-16");
    expect_failure("render --inputs-from empty -o none/", 3, "there is no scene file");
    expect_failure("render - l -o none/", 2, "--inputs-from -");
}

static void bad_files_stop_nothing_else(void **)
{
    shell("mkdir mixed; echo '{\"nodes\": [' >mixed/a.json; (echo mtllib lost.mtl; echo usemtl m; "
          "cat wedge.obj) >mixed/b.obj;"
          "ln -s nowhere mixed/c.stl; cp wedge.obj mixed/d.obj");
    const outcome run = run_chiral("render mixed -o some/ --size 8x8");
    assert_int_equal(run.status, 3);
    assert_contains(run.messages, "4 inputs: 2 done, 2 failed, 1 with warnings");
    json_t *records = read_manifest("some/manifest.jsonl");
    assert_int_equal(json_array_size(records), 4);
    assert_string_equal(text_at(records, "0.status"), "failed");
    assert_contains(text_at(records, "0.error.message"), "mixed/a.json: line");
    assert_contains(text_at(records, "1.warnings.0"), "lost.mtl");
    assert_string_equal(text_at(records, "3.outputs.0.path"), "some/d.png");
    assert_true(json_is_real(json_at(records, "3.seconds")));
    json_decref(records);

    shell("rm some/b.png some/d.png; mkdir some/b.png");
    render_small("mixed -o some/", 4);
    shell("test -f some/d.png");
}

/* A cell is 2 pixels wider than its picture. */
static void one_sheet_shows_every_input(void **)
{
    render_small("absent.obj square.json wedge.obj -o cells/", 3);
    const json_t *result = render_small(
        "absent.obj square.json wedge.obj -o cells/ --resume --sheet all.png --columns 3", 3);
    assert_near(number_at(result, "up_to_date"), 2, 0);
    assert_int_equal(pixel_of("all.png", 8, 8), 0x181a1eff);
    assert_int_equal(pixel_of("all.png", 18 + 8, 8), 0xff0000ff);
    assert_int_equal(pixel_of("all.png", 36 + 8, 8), pixel_of("cells/wedge.png", 8, 8));
    expect_failure("render square.json wedge.obj -o cells/ --sheet cells/wedge.png", 2,
                   "is an output of");
    expect_failure("render square.json wedge.obj --sheet all.png", 2, "add -o");
}

/* A pipe that nothing writes to never opens. */
static void a_stuck_file_is_stopped_at_the_time_limit(void **)
{
    shell("mkfifo stuck.obj");
    const json_t *result = render_small("stuck.obj -o timed/ --time-limit 0.05", 3);
    assert_contains(text_at(result, "failures.0.error.message"), "time limit of 0.05 s");
}

/* Opening the pipe for writing returns once the worker is reading it. */
static void a_worker_that_dies_is_replaced(void **)
{
    assert_contains(
        shell(
            "mkfifo deadly.obj; $chiral render deadly.obj wedge.obj -o after/ --size 8x8 --threads "
            "1 2>&1 &"
            "exec 3>deadly.obj; kill -KILL $(cat /proc/$!/task/$!/children); wait $!; test $? = 3"),
        "deadly.obj: the process that was drawing it ended with signal 9");
    assert_string_equal(files_below("after"), "manifest.jsonl wedge.png ");
}

static void outputs_among_the_inputs_harm_none_of_them(void **)
{
    shell("mkdir own; cp wedge.obj own/wood.obj");
    render_small("wedge.obj -o own/wood.png", 0);
    shell("cp own/wood.png texture.png");
    write_board("own");
    for (int run = 0; run < 2; run++)
        assert_near(number_at(render_small("own -o own/small/", 0), "inputs"), 2, 0);
    const json_t *result = render_small("own -o own/", 3);
    assert_contains(text_at(result, "failures.0.error.message"), "that own/board.obj is read from");
    assert_near(number_at(result, "done"), 1, 0);
    assert_true(files_are_equal("own/wood.png", "texture.png"));

    shell("mkdir theirs; echo '{\"input\": \"mine\"}' >theirs/manifest.jsonl");
    expect_failure("render own -o theirs/", 2, "is not a manifest of chiral's");
    assert_string_equal(shell("cat theirs/*"), "{\"input\": \"mine\"}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tree_is_mirrored_with_the_pictures_of_single_runs),
        cmocka_unit_test(no_two_inputs_share_a_name),
        cmocka_unit_test(patterns_that_meet_fail_one_of_the_inputs),
        cmocka_unit_test(lists_may_be_as_people_save_them),
        cmocka_unit_test(bad_files_stop_nothing_else),
        cmocka_unit_test(one_sheet_shows_every_input),
        cmocka_unit_test(a_stuck_file_is_stopped_at_the_time_limit),
        cmocka_unit_test(a_worker_that_dies_is_replaced),
        cmocka_unit_test(outputs_among_the_inputs_harm_none_of_them),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
