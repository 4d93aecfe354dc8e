/* Which inputs chiral test finds, and how it keeps the golden folder. */
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define TEST "test in --golden g --size 32x32"

static int start_afresh(void **)
{
    shell("rm -rf in g && mkdir -p in/deep");
    write_room("in/room.json");
    return 0;
}

/* A file that is replaced gets a new one. */
static ino_t inode_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_ino;
}

static void a_missing_golden_fails_and_the_named_command_mends_it(void **)
{
    const char *const arguments = "test --golden \"g/it's \\$here\" --size 20x20 -- in";
    const outcome result = expect_status(arguments, 1);
    assert_contains(result.output, "g/it's $here/room.png");
    assert_false(exists("g"));
    assert_contains(result.messages, "with: ");
    char *command = strdup(strstr(result.messages, "with: ") + strlen("with: "));
    shell(command);
    free(command);
    expect_success(arguments);

    shell("rm g/*/room.golden");
    assert_contains(expect_status(arguments, 1).output, "room.golden is missing");
}

static void a_scene_s_golden_is_its_picture(void **)
{
    shell("cp square.json in/deep && cp wedge.obj in");
    expect_success(TEST " --update");
    expect_success("render in/room.json --size 32x32 -o room.png");
    assert_true(files_are_equal("room.png", "g/room.png"));
    expect_success("render square.json --size 32x32 --camera back -o back.png");
    assert_true(files_are_equal("back.png", "g/deep/square@back.png"));
    assert_true(exists("g/deep/square@front.png") && exists("g/wedge.obj@bottom-back-left.png"));

    edit_text("in/deep/square.json", "\"back\"", "\"rear\"");
    assert_contains(expect_status(TEST, 1).output, "the view back is gone");
}

static void an_update_rewrites_only_what_changed(void **)
{
    write_room("in/other.json");
    expect_success(TEST " --update");
    const ino_t picture = inode_of("g/room.png"), record = inode_of("g/room.golden");
    const ino_t other = inode_of("g/other.png");
    assert_contains(expect_success(TEST " --update --threads 3").output, "2 passed");
    assert_true(inode_of("g/room.png") == picture);

    edit_text("in/room.json", "#c04020", "#c04021");
    const json_t *json = expect_success(TEST " --update --json").json;
    assert_string_equal(text_at(json, "tests.1.written.0"), "g/room.png");
    assert_true(inode_of("g/room.png") != picture);
    assert_true(inode_of("g/room.golden") == record && inode_of("g/other.png") == other);
    expect_success(TEST);
}

static void an_update_that_cannot_write_loses_nothing(void **)
{
    expect_success(TEST " --update");
    shell("cp -r g kept");
    edit_text("in/room.json", "#c04020", "#ffffff");
    /* ThreadSanitizer would write a temporary file of its own as the program starts. */
    shell("(ulimit -f 0; TMPDIR=absent $chiral " TEST " --update >/dev/null 2>&1; test $? = 4)");
    shell("diff -r g kept");
}

static void stale_goldens_are_listed_and_deleted_only_on_request(void **)
{
    write_room("in/deep/old.json");
    write_room("in/broken.json");
    expect_success(TEST " --update");
    shell("rm in/deep/old.json && cp g/room.png g/logo.png");
    assert_contains(expect_success(TEST).output, "stale    g/deep/old.png");
    expect_success(TEST " --update");

    write_text("in/broken.json", "{\"nodes\": [");
    const json_t *json = expect_status(TEST " --update --prune --json", 3).json;
    assert_int_equal(json_array_size(json_at(json, "stale")), 3);
    assert_true(exists("g/deep/old.png") && exists("g/deep/old.golden"));

    write_room("in/broken.json");
    expect_success(TEST " --update --prune");
    assert_false(exists("g/deep/old.png") || exists("g/deep/old.golden"));
    assert_true(exists("g/logo.png") && exists("g/broken.png"));

    shell("cp g/room.golden g/gone.golden; touch g/gone@a.png g/gone@b.png");
    assert_contains(expect_success(TEST).output, "stale    g/gone.golden with 2 pictures: ");
}

static void expect_pruned(const char *inputs, size_t count)
{
    assert_int_equal(
        json_array_size(
            json_at(expect_success(
                        formatted("test %s --golden g --size 8x8 --update --prune --json", inputs))
                        .json,
                    "pruned")),
        count);
}

static void pruning_spares_what_another_run_may_own(void **)
{
    shell("mkdir more; cp square.json in; for name in in/square@night in/.hidden in/deep/a more/b;"
          "do cp in/room.json $name.json; done");
    expect_pruned("in more in/.hidden.json", 0);
    expect_pruned("in/square.json", 0);
    expect_pruned("in/deep", 0);
    expect_pruned("in", 0);

    /* An input that is not found may only have moved. */
    shell("mv more elsewhere; rm in/room.json");
    expect_pruned("in/square.json", 0);
    expect_pruned("./in/", 2);
    assert_false(exists("g/room.png") || exists("g/room.golden"));
}

static void pruning_deletes_the_views_that_an_input_has_lost(void **)
{
    shell("cp square.json in");
    expect_pruned("in", 0);
    edit_text("in/square.json", "\"back\"", "\"rear\"");
    expect_pruned("in/square.json", 1);
    assert_string_equal(files_below("g"),
                        "room.golden room.png square.golden square@front.png square@rear.png ");
    expect_failure("test in --golden . --update --prune", 2, "may be a texture");
}

static void the_parts_of_a_scene_are_not_inputs(void **)
{
    shell("cp wedge.obj in/deep && cp wedge.obj in/.hidden.obj");
    write_text("in/package.json", "{\"name\": \"assets\"}");
    edit_text("in/room.json", "\"shape\": \"sphere\"", "\"model\": \"deep/wedge.obj\"");
    const json_t *json = expect_success(TEST " --update --json").json;
    assert_int_equal(json_array_size(json_at(json, "tests")), 1);
    assert_int_equal(json_array_size(json_at(json, "passed_over")), 2);

    /* One that has goldens stays an input. */
    expect_success("test in/deep --golden g/deep --size 32x32 --update");
    assert_contains(expect_success(TEST).output, "2 passed");
}

static void the_report_is_in_order_whatever_finishes_first(void **)
{
    shell("cp wedge.obj in/a.obj; cp square.json in/b.json; echo { >in/c.json");
    const json_t *json = expect_status(TEST " --update --threads 4 --json", 3).json;
    assert_string_equal(text_at(json, "tests.0.name"), "a.obj");
    assert_string_equal(text_at(json, "tests.1.status"), "updated");
    assert_string_equal(text_at(json, "tests.2.status"), "unusable");
    shell("mv g spread");
    expect_status(TEST " --update --threads 1", 3);
    shell("diff -r g spread");
}

static void an_input_that_kills_its_worker_stops_nothing_else(void **)
{
    const char *output = shell(
        "mkfifo deadly.obj; $chiral " TEST " deadly.obj --update 2>&1 --threads 1 &"
        "exec 3>deadly.obj; kill -KILL $(cat /proc/$!/task/$!/children); wait $!; test $? = 3");
    assert_contains(output, "1 updated, 1 unusable");
}

static void an_update_removes_what_an_interrupted_one_left(void **)
{
    shell("mkdir g; : >g/.room.png.chiral-0.tmp");
    expect_success(TEST " --update");
    assert_string_equal(files_below("g"), "room.golden room.png ");
}

static void a_failure_after_an_upgrade_says_so(void **)
{
    expect_success(TEST " --update");
    shell("sed -i 's/\"picture_version\": [0-9]*/\"picture_version\": 0/' g/room.golden");
    expect_success(TEST);
    edit_text("in/room.json", "#c04020", "#c04028");
    assert_contains(expect_status(TEST, 1).output, "upgrade of chiral");
    expect_success(TEST " --update");
    write_room("in/room.json");
    assert_null(strstr(expect_status(TEST, 1).output, "upgrade"));
}

static void damaged_goldens_are_named_and_an_update_mends_them(void **)
{
    const char *const cases[][2] = {
        {"echo version https://git-lfs.example >g/room.png", "git lfs pull"},
        {"echo '<<<<<<< HEAD' >g/room.golden", "g/room.golden: is damaged"},
        {"sed -i s/surfaces/surface/ g/room.golden", "surfaces"},
        {"sed -i 's/\"surfaces\": \"..../&AAAA/' g/room.golden", "cannot be unpacked"},
        {"sed -i s/name/label/ g/room.golden", "is damaged"},
    };
    expect_success(TEST " --update");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell(cases[i][0]);
        assert_contains(expect_status(TEST, 3).messages, cases[i][1]);
        expect_success(TEST " --update");
        expect_success(TEST);
    }
    shell("sed -i 's/$/\\r/' g/room.golden"); /* As git checks it out on Windows. */
    expect_success(TEST);
    edit_text("g/room.golden", "\"format\": 1", "\"format\": 2");
    assert_contains(expect_status(TEST " --update", 3).messages, "upgrade chiral");
}

static void a_run_that_would_test_nothing_or_lose_a_file_fails(void **)
{
    expect_failure("test in/deep --golden g --update", 3, "no scene or model found");
    assert_contains(expect_status("test absent.obj --golden g", 3).messages, "not found");
    expect_failure("test in", 2, "--golden DIR");
    expect_failure("test in --golden wedge.obj", 2, "not a folder");
    expect_failure("test in --golden g --prune", 2, "--update");
    expect_failure("test in --golden g --html in/room.json", 2, ".html");
    write_room("room.json");
    expect_failure("test in room.json --golden g", 2, "would share their goldens");
    shell("cp room.json square@back.json");
    assert_contains(expect_status("test square.json square@back.json --golden g", 2).messages,
                    "g/square@back.png would also be");

    expect_success("render square.json --size 4x4 -o in/room.png");
    shell("cp in/room.png texture.png");
    assert_contains(expect_status("test in --golden in --update", 2).messages,
                    "may not be a golden");
    assert_true(files_are_equal("in/room.png", "texture.png"));

    write_text("in/room.golden", "{}");
    edit_text("in/room.json", "\"color\": \"#206080\"", "\"color_map\": \"room.png\"");
    assert_contains(expect_status("test in --golden in --update", 2).messages,
                    "would overwrite an input");
}

#define folder_test(test) cmocka_unit_test_setup(test, start_afresh)

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_missing_golden_fails_and_the_named_command_mends_it),
        folder_test(a_scene_s_golden_is_its_picture),
        folder_test(an_update_rewrites_only_what_changed),
        folder_test(an_update_that_cannot_write_loses_nothing),
        folder_test(stale_goldens_are_listed_and_deleted_only_on_request),
        folder_test(pruning_spares_what_another_run_may_own),
        folder_test(pruning_deletes_the_views_that_an_input_has_lost),
        folder_test(the_parts_of_a_scene_are_not_inputs),
        folder_test(the_report_is_in_order_whatever_finishes_first),
        folder_test(an_input_that_kills_its_worker_stops_nothing_else),
        folder_test(an_update_removes_what_an_interrupted_one_left),
        folder_test(a_failure_after_an_upgrade_says_so),
        folder_test(damaged_goldens_are_named_and_an_update_mends_them),
        folder_test(a_run_that_would_test_nothing_or_lose_a_file_fails),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
