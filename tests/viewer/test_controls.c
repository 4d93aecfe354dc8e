/* The mouse and the keys, against the pictures of chiral render. */
#include "viewer/driver.h"
#include "viewer/hud.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void keys_give_the_pictures_of_their_options(void **state)
{
    (void)state;
    static const char *const steps[][2] = {
        {"", ""},
        {"1", "--orbit 90,-90"},
        {"3", "--orbit 90,0"},
        {"5", "--orbit 90,0 --ortho"},
        {"7", "--orbit 0,-90 --ortho"},
        {"59", "--orbit 54.735610317245346,-45"},
        {"\re", "--wireframe"},
        {"egx", "--grid --axes"},
        {"gxa", "--samples 1"},
        {"asq", "--shadows off --ao"},
        {"sqm", "--basis unity"},
        {"mu", "--basis blender"},
        {"mU", "--basis unity"},
    };
    session *s = viewer_open("wedge.obj");
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "wedge.obj %s", steps[i][1]);
        viewer_type(s, steps[i][0]);
        expect_picture(s, arguments);
    }
    key_press(s, KEY_ESCAPE);
    assert_true(s->is_over);
    assert_int_equal(s->out->error.status, CHIRAL_OK);
}

static void keys_step_through_cameras_and_passes(void **state)
{
    (void)state;
    session *s = viewer_open("square.json --samples 8");
    viewer_type(s, "caa");
    assert_contains(viewer_command(s), "--samples 8 --camera 1");
    expect_picture(s, "square.json --samples 8 --camera back");
    viewer_type(s, "c");
    for (pass kind = 0; kind < PASS_DEPTH16; kind++) {
        viewer_type(s, "p");
        assert_contains(viewer_command(s), pass_name(kind));
        expect_reproducible(s);
    }
    viewer_type(s, "pPp");
    expect_picture(s, "square.json --samples 8");
}

static void any_view_is_reproduced_byte_for_byte(void **state)
{
    (void)state;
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

/* The square's camera is 4 away and sees 8 from top to bottom: 8 pixels a unit. */
static void a_click_names_the_surface_and_a_double_click_centres_it(void **state)
{
    (void)state;
    session *s = viewer_open("square.json");
    mouse_move(s, 53.2, 34.9);
    mouse_press(s, BUTTON_LEFT);
    mouse_move(s, 54, 35);
    mouse_release(s, BUTTON_LEFT, 1);
    char text[512];
    pick_describe(&s->picked, s->file->shot.scene, text, sizeof text);
    assert_contains(text, " square\ntriangle     0\n");
    assert_near(s->picked.position.x, 5.5 / 8, 1e-5);
    assert_near(s->picked.position.y, -2.5 / 8, 1e-5);
    assert_near(s->picked.depth, 4, 1e-5);
    assert_near(s->picked.barycentric[0], (1 - 5.5 / 8) / 2, 1e-5);
    assert_near(s->picked.barycentric[2], (1 - 2.5 / 8) / 2, 1e-5);
    assert_false(s->holds_camera);

    viewer_click(s, 2, 2, 2);
    viewer_click(s, -5, 1e9, 1);
    assert_int_equal(s->picked.node, CHIRAL_NONE);
    viewer_click(s, 53, 34, 2);
    expect_picture(s, "square.json --target 0.6875,-0.3125,0 --orbit 90,-90,4 --fov 90");
}

static void drags_and_the_wheel_reach_the_rig(void **state)
{
    (void)state;
    session *s = viewer_open("square.json");
    viewer_drag(s, BUTTON_LEFT, 10, 10, 26, 18);
    assert_contains(viewer_command(s), "--orbit 65,-140,4 --target 0,0,0 --fov 90");
    viewer_type(s, "\r");
    viewer_drag(s, BUTTON_MIDDLE, 10, 10, 26, 18);
    s->holds_shift = true;
    viewer_drag(s, BUTTON_LEFT, 10, 10, 18, 10);
    expect_picture(s, "square.json --target -3,1,0 --orbit 90,-90,4 --fov 90");

    viewer_type(s, "\r");
    mouse_move(s, 56, 24);
    mouse_scroll(s, log(2) / log(1.2));
    expect_picture(s, "square.json --target 0.5,0.5,0 --orbit 90,-90,2 --fov 90");
}

static void flying_takes_its_keys_and_goes_by_the_clock(void **state)
{
    (void)state;
    session *s = viewer_open("square.json");
    assert_false(flight_key(s, 'w', true));
    viewer_type(s, "f");
    assert_true(flight_key(s, 'w', true));
    for (int frame = 0; frame < 5; frame++) {
        /* Frames that are slower than the wait for rest still count as motion. */
        s->pace = (quality){.level = 3, .settled = 3};
        assert_true(viewer_turn(s, 0.2));
        assert_int_equal(s->drawn_level, 3);
    }
    flight_key(s, 'w', false);
    viewer_settle(s);
    const double z = 4 - 0.1 * sqrt(8);
    assert_near(s->file->shot.camera.eye.z, z, 1e-9);
    viewer_drag(s, BUTTON_LEFT, 0, 0, HEIGHT, 0);
    assert_near(s->file->shot.camera.eye.z, z, 1e-9);
    assert_near(s->file->shot.camera.forward.x, 1, 1e-9);
}

static void space_plays_in_a_loop_under_a_still_camera(void **state)
{
    (void)state;
    session *s = viewer_open("slide.gltf");
    const chiral_vec3 eye = s->file->shot.camera.eye;
    key_press(s, ' ');
    for (int frame = 0; frame < 9; frame++)
        assert_true(viewer_turn(s, 0.25));
    viewer_type(s, " ");
    assert_near(s->file->shot.moments[0].seconds, 0.25, 1e-6);
    assert_near(s->file->shot.camera.eye.x, eye.x, 1e-9);
    expect_reproducible(s);

    s = viewer_open("wedge.obj");
    key_press(s, ' ');
    assert_contains(s->notice, "no animation");
    assert_false(s->is_playing);
}

static void it_draws_coarsely_in_motion_fully_at_rest_and_then_not_at_all(void **state)
{
    (void)state;
    session *s = viewer_open("wedge.obj");
    mouse_move(s, 5, 5);
    assert_false(viewer_turn(s, 1));

    s->pace = (quality){.level = 3, .settled = 3};
    viewer_drag(s, BUTTON_LEFT, 10, 10, 30, 20);
    assert_true(viewer_turn(s, 0.02));
    assert_int_equal(s->drawn.image.width, WIDTH / 2);
    assert_false(viewer_turn(s, 0.02));
    assert_true(viewer_turn(s, session_next_time(s) - s->now + 1e-6));
    assert_int_equal(s->drawn.image.width, WIDTH);
    assert_true(isinf(session_next_time(s)));
    expect_reproducible(s);
}

static void the_overlay_keeps_to_its_corner_and_transparency_shows_squares(void **state)
{
    (void)state;
    session *s = viewer_open("square.json --background transparent");
    session_resize(s, 640, 480);
    viewer_settle(s);
    uint8_t(*pixels)[640][4] = malloc(480 * sizeof *pixels);
    hud_paint(s, &(chiral_image){640, 480, **pixels});
    assert_true(pixels[12][20][0] < 64);
    assert_memory_equal(pixels[240][320], "\xff\x00\x00\xff", 4);
    assert_memory_equal(pixels[72][0], "\xee\xee\xee\xff", 4);
    assert_memory_equal(pixels[72][18], "\xcc\xcc\xcc\xff", 4);

    /* Every panel at once, in windows too small for any. */
    viewer_click(s, 320, 240, 1);
    key_press(s, 'h');
    key_press(s, 'r');
    for (uint32_t side = 1; side < 200; side = 2 * side + 1)
        hud_paint(s, &(chiral_image){side, side, **pixels});
    free(pixels);
}

static void a_camera_file_is_followed_until_the_first_move(void **state)
{
    (void)state;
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

static void names_reach_the_shell_unchanged_and_no_picture_is_replaced(void **state)
{
    (void)state;
    static const char name[] = "-it's $(a) \"b\"\n\033\xe9;.obj";
    assert_int_equal(link("wedge.obj", name), 0);
    char *line = choices_command(&(choices){0}, name, PASS_COLOR, "quoted.png", &(report){0});
    assert_null(strpbrk(line, "\n\033\xe9"));
    char script[1024];
    snprintf(script, sizeof script, "chiral() { '%s' \"$@\" --size 8x8; }; %s", CHIRAL_PROGRAM,
             line);
    free(line);
    write_text("quoted.sh", script);
    assert_int_equal(system("bash quoted.sh"), 0);
    assert_int_equal(access("quoted.png", F_OK), 0);

    assert_int_equal(link("wedge.obj", "twice.obj"), 0);
    write_text("twice-001.png", "mine");
    session *s = viewer_open("twice.obj");
    key_press(s, KEY_F12);
    key_press(s, KEY_F12);
    assert_true(files_are_equal("twice-002.png", "twice-003.png"));
    assert_false(files_are_equal("twice-001.png", "twice-002.png"));
}

static void numbers_read_back_exactly(void **state)
{
    (void)state;
    uint64_t seed = 3;
    choices chosen = {0};
    for (int trial = 0; trial < 2000; trial++) {
        double numbers[3];
        for (int i = 0; i < 3; i++)
            numbers[i] = random_between(&seed, -1, 1) / 3 * exp2(random_between(&seed, -999, 999));
        choices_set_numbers(&chosen, OPTION_EYE, numbers, 3);
        request asked;
        assert_true(choices_request(&chosen, "", &asked, &(report){0}));
        assert_memory_equal(&asked.eye, numbers, sizeof numbers);
    }
    choices_set_numbers(&chosen, OPTION_EYE, (double[]){0.1, -0.0, 90}, 3);
    assert_string_equal(choices_get(&chosen, OPTION_EYE), "0.1,0,90");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        viewer_test(keys_give_the_pictures_of_their_options),
        viewer_test(keys_step_through_cameras_and_passes),
        viewer_test(any_view_is_reproduced_byte_for_byte),
        viewer_test(a_click_names_the_surface_and_a_double_click_centres_it),
        viewer_test(drags_and_the_wheel_reach_the_rig),
        viewer_test(flying_takes_its_keys_and_goes_by_the_clock),
        viewer_test(space_plays_in_a_loop_under_a_still_camera),
        viewer_test(it_draws_coarsely_in_motion_fully_at_rest_and_then_not_at_all),
        viewer_test(the_overlay_keeps_to_its_corner_and_transparency_shows_squares),
        viewer_test(a_camera_file_is_followed_until_the_first_move),
        viewer_test(names_reach_the_shell_unchanged_and_no_picture_is_replaced),
        viewer_test(numbers_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
