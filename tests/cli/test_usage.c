/* Help, wrong usage, and how errors and warnings are reported. */
#include "cli/program.h"

#include <string.h>

static void help_and_version_go_to_standard_output(void **)
{
    assert_contains(expect_success("--version").output, chiral_version());
    assert_contains(expect_success("--help").output, "bench");
    assert_contains(expect_success("render -h").output, "--orbit THETA,PHI[,R]");
    assert_contains(expect_success("help bench").output, "--frames N");
    assert_null(strstr(expect_success("info --help").output, "--orbit"));
}

static void wrong_usage_is_one_line_and_status_2(void **)
{
    expect_failure("", 2, "no command");
    expect_failure("rendr wedge.obj", 2, "did you mean render?");
    expect_failure("render -o a.png", 2, "needs an input");
    expect_failure("render wedge.obj", 2, "needs an output");
    expect_failure("compare wedge.obj slide.gltf", 2, "chiral match A B");
    expect_failure("info wedge.obj --size 2x2", 2, "info takes no --size");

    static const char *const cases[][2] = {
        {"square.json", "each input needs outputs of its own"},
        {"--smaples=4", "did you mean --samples?"},
        {"-size 4x4", "did you mean --size?"},
        {"--width 4", "did you mean --size WxH?"},
        {"--depth a.npy", "did you mean --pass depth=FILE?"},
        {"--size 256", "as in 256x256"},
        {"--views 24", "turntable:24 or sphere:24"},
        {"--views sides -o a.mp4", "end the name in .png, .gif or .webp"},
        {"--samples 3", "1|4|8"},
        {"--tonemap acse", "did you mean aces?"},
        {"--background transparant", "did you mean transparent?"},
        {"--background #ffffff", "quote"},
        {"--background 128,128,128", "run from 0 to 1"},
        {"--background 0,0,1.5", "run from 0 to 1"},
        {"--env studoi", "did you mean studio?"},
        {"--env sky.exr", ".hdr"},
        {"--size 0x10", "from 1 to 16384"},
        {"--size 16385x1", "from 1 to 16384"},
        {"--size 9x65 --max-picture-side 64", "raise --max-picture-side"},
        {"--size --ortho", "--size needs a value"},
        {"--exposure 1,5", "decimals take a point"},
        {"--exposure nan", "not a number"},
        {"--threads -1", "whole number"},
        {"--fov 180", "--fov"},
        {"--eye 1,2", "three numbers"},
        {"--eye 1,2,3,4", "three numbers"},
        {"--up 0,0,0", "nowhere"},
        {"--orbit 1,2,0", "above 0"},
        {"--basis +x,+x,+z", "blender"},
        {"--eye 1,1,1 --orbit 1,2", "--eye and --orbit"},
        {"--camera 0 --target 1,1,1", "--camera and --target"},
        {"--eye 1,1,1 --target 1,1,1", "the eye is at the target"},
        {"--ortho --fov 20", "--fov means nothing"},
        {"--camera 0", "no camera \"0\""},
        {"--animation walk", "no animation \"walk\""},
        {"--pass dpeth=a.npy", "did you mean depth?"},
        {"--pass depth=a.exr", ".npy"},
        {"--pass depth=a.npy --pass depth=b.npy", "twice"},
        {"--pass depth=./a.png", "another output"},
        {"--depth-scale 10", "depth16"},
        {"--pass depth16=no.npy", ".png"},
        {"--labels labels.png", ".json"},
        {"-o a.jpg", ".png"},
        {"-o - --json", "standard output"},
        {"--frames 2", "{frame:04}"},
        {"--frames 2 -o {frame:x}.png", "{frame:04}"},
        {"--frames 2 -o {frame}.png", "no animation"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        expect_failure(formatted("render wedge.obj -o a.png %s", cases[i][0]), 2, cases[i][1]);
    }
    expect_failure(chiral_isa_is_available(CHIRAL_ISA_NEON) ? "bench wedge.obj --isa sse2"
                                                            : "bench wedge.obj --isa neon",
                   2, "this CPU does not have");
    assert_false(exists("a.png"));
}

static void errors_and_warnings_are_in_the_json(void **)
{
    outcome result = expect_failure("info --bogus --json", 2, "unknown option");
    assert_string_equal(text_at(result.json, "error.kind"), "usage");
    result = expect_failure("bench absent.obj --json", 3, "absent.obj");
    assert_true(json_is_false(json_at(result.json, "ok")));
    assert_contains(text_at(result.json, "error.message"), "absent.obj");

    write_text("bare.obj", "mtllib lost.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    result = run_chiral("info bare.obj --json");
    assert_int_equal(result.status, 0);
    assert_contains(result.messages, "chiral: warning: bare.obj");
    assert_contains(text_at(result.json, "warnings.0"), "lost.mtl");
    expect_failure("info bare.obj --strict", 3, "lost.mtl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(wrong_usage_is_one_line_and_status_2),
        cmocka_unit_test(errors_and_warnings_are_in_the_json),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
