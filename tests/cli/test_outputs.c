/* Outputs that cannot be written, or must not be. */
#include "cli/program.h"

#include <glob.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void bad_input_is_status_3_and_leaves_the_old_picture(void **)
{
    write_text("old.png", "old");
    write_text("copy", "old");
    write_text("broken.json", "{\"nodes\": [");
    expect_failure("render absent.obj -o old.png", 3, "absent.obj");
    expect_failure("render broken.json -o old.png", 3, "broken.json");
    expect_failure("render wedge.obj -o old.png --env absent.hdr", 3, "absent.hdr");
    expect_failure("render wedge.obj -o old.png --max-triangles 3", 3, "limit");
    assert_true(files_are_equal("old.png", "copy"));
}

static void an_unwritable_output_is_found_before_the_input_is_read(void **)
{
    assert_int_equal(mkdir("folder.png", 0777), 0);
    expect_failure("render absent.obj -o nowhere/a.png", 4, "the folder nowhere does not exist");
    expect_failure("render absent.obj -o folder.png", 4, "it is a folder");
}

static void an_output_never_replaces_an_input(void **)
{
    expect_success("render wedge.obj --size 4x4 -o wood.png");
    assert_int_equal(symlink("wedge.obj", "link.png"), 0);
    write_board(".");
    expect_failure("render wedge.obj -o link.png", 2, "would overwrite an input");
    expect_failure("render - -o link.png <wedge.obj", 2, "would overwrite an input");
    expect_failure("render board.obj -o wood.png", 2, "would overwrite an input");
}

static void a_closed_pipe_is_status_4(void **)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    assert_int_equal(dup2(ends[1], 9), 9); /* The shell takes one digit. */
    expect_failure("render wedge.obj --size 8x8 -o - >&9", 4, "standard output");
    expect_failure("info wedge.obj >&9", 4, "standard output");
    expect_failure("info wedge.obj --json >&9", 4, "standard output");
}

/* A limit on the size of files makes writes stop part of the way, as a full disk does. */
static void a_full_disk_leaves_the_old_file(void **)
{
    static const char *const commands[][2] = {
        {"render wedge.obj --size 256x256 -o old.png", "old.png"},
        {"render wedge.obj --size 64x64 --pass depth=old.npy", "old.npy"},
        {"convert wedge.obj --to unity -o old.glb", "old.glb"}};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        write_text(commands[i][1], "old");
        write_text("copy", "old");
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, usual.rlim_max});
        const outcome result = run_chiral(commands[i][0]);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(result.status, 4);
        assert_contains(result.messages, "cannot be written");
        assert_true(files_are_equal(commands[i][1], "copy"));

        glob_t left;
        assert_int_equal(glob("*old.*", GLOB_PERIOD, nullptr, &left), 0);
        assert_int_equal(left.gl_pathc, i + 1);
        globfree(&left);
    }
    expect_failure("render wedge.obj --size 8x8 -o - >/dev/full", 4, "No space left");
    expect_failure("info wedge.obj --json >/dev/full", 4, "standard output");
}

/* Noise makes a file large enough to be written while it is being encoded. */
static void an_interrupt_leaves_no_part_of_a_picture(void **)
{
    static const char *const outputs[] = {"-o cut/a.png",
                                          "--views turntable:2 --orbit 90,-90 -o 'cut/{view}.png'",
                                          "--sheet cut/a.png"};
    chiral_image noise = {64, 64, (uint8_t[64 * 64 * 4]){}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 64 * 64 * 4; i++)
        noise.pixels[i] = (uint8_t)random_bits(&seed);
    assert_true(chiral_image_save_png(&noise, "noise.png", 1, nullptr));
    write_text("noise.json",
               "{\"nodes\": [{\"shape\": \"rectangle\", \"material\": {\"unlit\": true,"
               "\"color_map\": {\"image\": \"noise.png\", \"scale\": 12}}}]}");
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++)
        shell(formatted("rm -rf cut; mkdir cut; has_part() { set -- cut/.*.tmp; test -e \"$1\"; };"
                        "$chiral render noise.json --size 1200x1200 --samples 1 --threads 2 %s &"
                        "until has_part || ! kill -0 $!; do :; done; kill $!; wait $! 2>&1;"
                        "! has_part && ls cut/*.png",
                        outputs[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_is_status_3_and_leaves_the_old_picture),
        cmocka_unit_test(an_unwritable_output_is_found_before_the_input_is_read),
        cmocka_unit_test(an_output_never_replaces_an_input),
        cmocka_unit_test(a_closed_pipe_is_status_4),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(an_interrupt_leaves_no_part_of_a_picture),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
