#include "viewer/driver.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct {
    char line[512], *words[32];
    request asked;
    report out;
    session viewer;
    bool is_open;
} current;

session *viewer_open(const char *arguments)
{
    viewer_close(nullptr);
    snprintf(current.line, sizeof current.line, "--json --threads 1 %s", arguments);
    char *rest = current.line;
    for (char **word = current.words; (*word = strsep(&rest, " ")); word++)
        continue;
    assert_true(report_start(&current.out));
    assert_true(report_add(&current.out, json_pack("{s:[], s:[]}", "pictures", "commands")));
    assert_true(request_parse(&current.asked, &view_command, current.words, &current.out));
    current.is_open = true;
    if (session_open(&current.viewer, &current.asked, &current.out)) {
        session_resize(&current.viewer, WIDTH, HEIGHT);
        viewer_settle(&current.viewer);
    }
    return &current.viewer;
}

int viewer_close(void **)
{
    if (current.is_open) {
        session_close(&current.viewer);
        request_release(&current.asked);
        report_release(&current.out);
    }
    current.is_open = false;
    return 0;
}

bool viewer_turn(session *s, double seconds)
{
    controls_advance(s, s->now + seconds);
    return session_draw(s);
}

void viewer_settle(session *s)
{
    for (int turn = 0; !s->is_over; turn++) {
        assert_true(turn < 1000);
        loading_wait(s, -1);
        viewer_turn(s, 1);
        if (!s->files.job && isinf(session_next_time(s)))
            return;
    }
}

void viewer_type(session *s, const char *keys)
{
    for (; *keys; keys++) {
        s->holds_shift = isupper(*keys);
        key_press(s, tolower(*keys));
        s->holds_shift = false;
        viewer_settle(s);
    }
}

void viewer_drag(session *s, int button, double x, double y, double to_x, double to_y)
{
    mouse_move(s, x, y);
    mouse_press(s, button);
    mouse_move(s, to_x, to_y);
    mouse_release(s, button, 1);
}

void viewer_click(session *s, double x, double y, int clicks)
{
    mouse_move(s, x, y);
    for (int count = 1; count <= clicks; count++) {
        mouse_press(s, BUTTON_LEFT);
        mouse_release(s, BUTTON_LEFT, count);
    }
}

static const char *last_of(const session *s, const char *name)
{
    const json_t *list = json_object_get(s->out->results, name);
    assert_true(json_array_size(list) > 0);
    return json_string_value(json_array_get(list, json_array_size(list) - 1));
}

const char *viewer_command(session *s)
{
    key_press(s, 'r');
    return last_of(s, "commands");
}

static void expect_shown(session *s, const char *png)
{
    viewer_settle(s);
    chiral_image expected;
    assert_true(chiral_image_load(png, &expected, nullptr));
    assert_int_equal(s->drawn.image.width, expected.width);
    assert_int_equal(s->drawn.image.height, expected.height);
    if (memcmp(s->drawn.image.pixels, expected.pixels, 4 * expected.width * expected.height) != 0)
        fail_msg("%s is not the picture of %s", png, viewer_command(s));
    chiral_image_free(&expected);
}

void expect_picture(session *s, const char *arguments)
{
    assert_int_equal(run_chiral(formatted("render %s --size %ux%u -o expected.png", arguments,
                                          s->width, s->height))
                         .status,
                     0);
    expect_shown(s, "expected.png");
}

void expect_reproducible(session *s)
{
    const char *line = viewer_command(s);
    key_press(s, KEY_F12);
    const char *name = last_of(s, "pictures");
    assert_int_equal(rename(name, "saved.png"), 0);
    const outcome result = run_chiral(line + strlen("chiral "));
    if (result.status != 0 || !files_are_equal(name, "saved.png"))
        fail_msg("%s\ndoes not give what was saved: %s", line, result.messages);
    expect_shown(s, "saved.png");
}
