/* The command that R prints, and the picture that F12 saves. */
#include "viewer/driver.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void any_view_is_reproduced_byte_for_byte(void **)
{
    static const char *const starts[] = {"wedge.obj --background transparent --env #406080",
                                         "square.json --ortho", "slide.gltf --camera 0 --time 1",
                                         "wedge.obj --eye -4,2,5 --up 1,1,0 --fov 50"};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        session *s = viewer_open(starts[i]);
        for (int step = 1; step <= 60; step++) {
            const double x = random_between(&seed, 0, WIDTH), y = random_between(&seed, 0, HEIGHT);
            static const char keys[] = "1379555\rfegxacwmu";
            switch (random_bits(&seed) % 5) {
            case 0:
                viewer_type(s, (char[]){keys[random_bits(&seed) % strlen(keys)], 0});
                break;
            case 1:
                mouse_scroll(s, random_between(&seed, -2, 2));
                break;
            case 2:
                viewer_click(s, x, y, 2);
                break;
            default:
                viewer_drag(s, BUTTON_LEFT + (int)(random_bits(&seed) % 3), x, y,
                            x + random_between(&seed, -9, 9), y + random_between(&seed, -9, 9));
            }
            assert_string_equal(s->view_error.message, "");
            if (step % 15 == 0)
                expect_reproducible(s);
        }
    }
}

static void a_camera_file_is_followed_until_the_first_move(void **)
{
    expect_success("render wedge.obj --eye 4,3,9 --up 1,1,0 --size 96x64 --camera-out one.json");
    session *s = viewer_open("wedge.obj --camera-file one.json");
    expect_picture(s, "wedge.obj --camera-file one.json");
    assert_contains(viewer_command(s), "--camera-file one.json");
    viewer_type(s, "5");
    assert_null(strstr(viewer_command(s), "--camera-file"));
    expect_reproducible(s);

    /* No command could name one camera of several, or another size. */
    expect_success("render wedge.obj --views sides --size 30x30 --camera-out six.json");
    s = viewer_open("wedge.obj --camera-file six.json");
    assert_null(strstr(viewer_command(s), "--camera-file"));
    viewer_settle(s);
    expect_reproducible(s);
}

static void names_reach_the_shell_unchanged(void **)
{
    static const char name[] = "-it's $(a) \"b\"\n\033\xe9;.obj";
    assert_int_equal(link("wedge.obj", name), 0);
    char *line = choices_command(&(choices){}, name, PASS_COLOR, "quoted.png", &(report){});
    assert_null(strpbrk(line, "\n\033\xe9"));
    char script[1024];
    snprintf(script, sizeof script, "chiral() { '%s' \"$@\" --size 8x8; }; %s", CHIRAL_PROGRAM,
             line);
    free(line);
    write_text("quoted.sh", script);
    shell("bash quoted.sh");
    assert_true(exists("quoted.png"));
}

static void no_picture_is_replaced(void **)
{
    assert_int_equal(link("wedge.obj", "twice.obj"), 0);
    write_text("twice-001.png", "mine");
    session *s = viewer_open("twice.obj");
    key_press(s, KEY_F12);
    key_press(s, KEY_F12);
    assert_true(files_are_equal("twice-002.png", "twice-003.png"));
    assert_false(files_are_equal("twice-001.png", "twice-002.png"));
}

static void numbers_read_back_exactly(void **)
{
    uint64_t seed = 3;
    choices chosen = {};
    for (int trial = 0; trial < 2000; trial++) {
        double numbers[3];
        for (int i = 0; i < 3; i++)
            numbers[i] = random_between(&seed, -1, 1) / 3 * exp2(random_between(&seed, -999, 999));
        choices_set_numbers(&chosen, OPTION_EYE, numbers, 3);
        request asked;
        assert_true(choices_request(&chosen, "", &asked, &(report){}));
        assert_memory_equal(&asked.eye, numbers, sizeof numbers);
    }
    choices_set_numbers(&chosen, OPTION_EYE, (double[]){0.1, -0.0, 90}, 3);
    assert_string_equal(choices_get(&chosen, OPTION_EYE), "0.1,0,90");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        viewer_test(any_view_is_reproduced_byte_for_byte),
        viewer_test(a_camera_file_is_followed_until_the_first_move),
        viewer_test(names_reach_the_shell_unchanged),
        viewer_test(no_picture_is_replaced),
        viewer_test(numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
