/* The mouse and the keys, against the pictures of chiral render. */
#include "viewer/driver.h"

#include <math.h>
#include <stdio.h>

static void keys_give_the_pictures_of_their_options(void **)
{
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

static void keys_step_through_cameras_and_passes(void **)
{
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

/* The square's camera is 4 away and sees 8 from top to bottom: 8 pixels a unit. */
static void a_click_names_the_surface_and_a_double_click_centres_it(void **)
{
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

static void drags_and_the_wheel_reach_the_rig(void **)
{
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

static void flying_takes_its_keys_and_goes_by_the_clock(void **)
{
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

static void space_plays_in_a_loop_under_a_still_camera(void **)
{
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

static void it_draws_coarsely_in_motion_fully_at_rest_and_then_not_at_all(void **)
{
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        viewer_test(keys_give_the_pictures_of_their_options),
        viewer_test(keys_step_through_cameras_and_passes),
        viewer_test(a_click_names_the_surface_and_a_double_click_centres_it),
        viewer_test(drags_and_the_wheel_reach_the_rig),
        viewer_test(flying_takes_its_keys_and_goes_by_the_clock),
        viewer_test(space_plays_in_a_loop_under_a_still_camera),
        viewer_test(it_draws_coarsely_in_motion_fully_at_rest_and_then_not_at_all),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
