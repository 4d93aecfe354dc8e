/* Opening, changing and reloading files. The kernel queues a change before the call that makes it
 * returns, so there is nothing to wait for. */
#include "viewer/driver.h"
#include "viewer/hud.h"

#include <stdio.h>
#include <sys/stat.h>

#define SMALL "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define LARGE "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 2 3 0\nf 1 2 3\nf 2 4 3\n"

static uint64_t triangles_after_settling(session *s)
{
    viewer_settle(s);
    return chiral_scene_inspect(s->file->shot.scene).drawn.triangles;
}

static void expect_title(session *s, const char *expected)
{
    char title[128];
    viewer_settle(s);
    hud_title(s, title, sizeof title);
    assert_string_equal(title, expected);
}

static void a_saved_file_reloads_under_the_same_camera(void **)
{
    write_text("part.obj", SMALL);
    session *s = viewer_open("part.obj");
    const chiral_vec3 eye = s->file->shot.camera.eye;
    write_text("part.obj", LARGE);
    assert_int_equal(triangles_after_settling(s), 2);
    assert_near(s->file->shot.camera.eye.z, eye.z, 1e-9);
    expect_reproducible(s);

    for (int save = 0; save < 2; save++) {
        write_text("part.obj~", save ? LARGE : SMALL);
        assert_int_equal(rename("part.obj~", "part.obj"), 0);
        assert_int_equal(triangles_after_settling(s), 1 + save);
    }
    viewer_type(s, "\r");
    expect_picture(s, "part.obj");

    write_text("unrelated.obj", SMALL);
    assert_false(viewer_turn(s, 1));
    assert_false(viewer_turn(s, 1));
}

static void a_broken_save_keeps_the_last_scene_until_it_is_mended(void **)
{
    write_text("part.obj", SMALL);
    session *s = viewer_open("part.obj");
    write_text("part.obj", "v 0 0 0\nf 1 2 9\n");
    assert_int_equal(triangles_after_settling(s), 1);
    assert_contains(s->files.error.message, "part.obj");
    assert_false(s->is_over);
    write_text("part.obj", LARGE);
    assert_int_equal(triangles_after_settling(s), 2);
    assert_string_equal(s->files.error.message, "");
}

static void side_files_reload_even_those_that_were_missing(void **)
{
    shell("mkdir paints");
    write_text("paints/a.mtl", "newmtl paint\nKd 1 0 0\n");
    write_text("painted.obj", "mtllib paints/a.mtl\nusemtl paint\n" SMALL);
    session *s = viewer_open("painted.obj --orbit 90,-90,4");
    write_text("paints/a.mtl", "newmtl paint\nKd 0 1 0\n");
    expect_picture(s, "painted.obj --orbit 90,-90,4");

    write_text("painted.obj", "mtllib later.mtl\nusemtl paint\n" SMALL);
    viewer_settle(s);
    assert_true(json_object_size(s->out->warnings) > 0);
    write_text("later.mtl", "newmtl paint\nKd 0 0 1\n");
    expect_picture(s, "painted.obj --orbit 90,-90,4");
}

static void a_link_and_a_folder_made_anew_are_followed(void **)
{
    shell("mkdir -p out/deep && ln -s out/deep/real.obj link.obj");
    write_text("out/deep/real.obj", SMALL);
    session *s = viewer_open("link.obj");
    write_text("out/deep/real.obj", LARGE);
    assert_int_equal(triangles_after_settling(s), 2);

    s = viewer_open("out/deep/real.obj");
    shell("rm -r out");
    assert_int_equal(triangles_after_settling(s), 2);
    assert_contains(s->files.error.message, "not found");
    shell("mkdir -p out/deep");
    viewer_settle(s);
    write_text("out/deep/real.obj", SMALL);
    assert_int_equal(triangles_after_settling(s), 1);
}

static void a_camera_that_is_gone_gives_way_to_the_default(void **)
{
    shell("cp square.json changing.json");
    session *s = viewer_open("changing.json");
    viewer_type(s, "c");
    write_text("changing.json", "{\"nodes\": [{\"shape\": \"box\"}]}");
    expect_picture(s, "changing.json");
    assert_string_equal(s->view_error.message, "");
}

static void arrows_go_round_the_inputs_and_past_a_broken_one(void **)
{
    shell("mkdir set && cp wedge.obj set/b.OBJ && echo 'f 1 2 3' >set/a.obj && touch set/c.txt");
    session *s = viewer_open("square.json set");
    expect_title(s, "square.json (1/3) - chiral");
    viewer_type(s, "gm");
    viewer_drag(s, BUTTON_LEFT, 0, 0, 20, 20);
    key_press(s, KEY_RIGHT);
    expect_title(s, "a.obj (2/3) - chiral");
    assert_null(s->file);
    assert_contains(s->files.error.message, "a.obj");
    viewer_type(s, "15fp ");
    key_press(s, KEY_RIGHT);
    expect_picture(s, "wedge.obj --grid");

    /* Faster than the files load. */
    for (int press = 0; press < 5; press++) {
        key_press(s, KEY_LEFT);
        viewer_turn(s, 0);
    }
    expect_picture(s, "square.json --grid");
}

static void a_dropped_file_opens_and_a_bad_one_changes_nothing(void **)
{
    session *s = viewer_open("square.json --camera back --basis unity");
    write_text("notes.txt", "not a model");
    loading_drop(s, "notes.txt");
    expect_title(s, "square.json - chiral");
    expect_picture(s, "square.json --camera back --basis unity");
    loading_drop(s, "wedge.obj");
    expect_title(s, "wedge.obj (2/2) - chiral");
    expect_picture(s, "wedge.obj");
}

static void an_only_input_that_cannot_be_used_ends_the_viewer(void **)
{
    assert_int_equal(viewer_open("absent.obj")->out->error.status, CHIRAL_ERROR_INPUT);
    assert_int_equal(viewer_open("wedge.obj --camera 3")->out->error.status, CHIRAL_ERROR_ARGUMENT);
    shell("mkdir empty");
    assert_contains(viewer_open("empty")->out->error.message, "no model");
}

/* Opening a pipe waits for its writer, so this load lasts for as long as the test likes. */
static void the_controls_work_while_a_file_loads(void **)
{
    assert_int_equal(mkfifo("slow.obj", 0600), 0);
    session *s = viewer_open("wedge.obj slow.obj");
    key_press(s, KEY_RIGHT);
    viewer_turn(s, 1);
    assert_false(viewer_turn(s, 0.1)); /* Only a load that lasts gets a panel. */
    assert_true(viewer_turn(s, session_next_time(s) - s->now + 1e-6));
    viewer_drag(s, BUTTON_LEFT, 0, 0, 20, 20);
    assert_true(viewer_turn(s, 1));
    assert_non_null(s->files.job);
    assert_string_equal(s->file->path, "wedge.obj");
    write_text("slow.obj", LARGE);
    assert_int_equal(triangles_after_settling(s), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        viewer_test(a_saved_file_reloads_under_the_same_camera),
        viewer_test(a_broken_save_keeps_the_last_scene_until_it_is_mended),
        viewer_test(side_files_reload_even_those_that_were_missing),
        viewer_test(a_link_and_a_folder_made_anew_are_followed),
        viewer_test(a_camera_that_is_gone_gives_way_to_the_default),
        viewer_test(arrows_go_round_the_inputs_and_past_a_broken_one),
        viewer_test(a_dropped_file_opens_and_a_bad_one_changes_nothing),
        viewer_test(an_only_input_that_cannot_be_used_ends_the_viewer),
        viewer_test(the_controls_work_while_a_file_loads),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
