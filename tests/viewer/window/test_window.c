/* The real program in a real window, against the pictures of chiral render. The server has no
 * OpenGL. Every wait is for a condition, so a slow machine only makes the test slow. */
#include "viewer/window/desktop.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* The rows down to the end of the status on an ordinary screen. */
enum { STATUS_ROWS = 53, DIFFERENT_SIZE = INT_MAX };

/* How many rows from the top hold all that differs. */
static int rows_that_differ(const char *png)
{
    chiral_image expected, seen = desktop_screenshot();
    assert_true(chiral_image_load(png, &expected, nullptr));
    int rows = seen.width == expected.width && seen.height == expected.height ? 0 : DIFFERENT_SIZE;
    const size_t pitch = 4 * (size_t)seen.width;
    for (uint32_t y = 0; rows != DIFFERENT_SIZE && y < seen.height; y++)
        if (memcmp(seen.pixels + y * pitch, expected.pixels + y * pitch, pitch) != 0)
            rows = (int)y + 1;
    chiral_image_free(&expected);
    chiral_image_free(&seen);
    return rows;
}

static void await_rows(const char *png, int rows)
{
    for (int tries = 0, found; (found = rows_that_differ(png)) != rows;) {
        keep_waiting(&tries, formatted("%s but for %d rows, not %d", png, rows, found));
    }
}

static void await_render(const char *arguments, int overlay_rows)
{
    expect_success(formatted("render %s -o expected.png", arguments));
    await_rows("expected.png", overlay_rows);
}

static void await_title(const char *title)
{
    for (int tries = 0; !desktop_has_title(title);)
        keep_waiting(&tries, title);
}

/* Presses R, which the viewer meets after all that came before. Valid until the next call. */
static const char *printed_command(void)
{
    static char line[1024];
    struct stat before;
    assert_int_equal(stat("viewer.out", &before), 0);
    xdotool("key r");
    *line = '\0';
    for (int tries = 0; !strchr(line, '\n'); keep_waiting(&tries, "the command")) {
        char *output = read_whole("viewer.out", nullptr);
        snprintf(line, sizeof line, "%s", output + before.st_size);
        free(output);
    }
    *strchr(line, '\n') = '\0';
    return line;
}

static double cpu_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec used = {};
    assert_true(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void await_rest(pid_t viewer)
{
#ifdef __SANITIZE_THREAD__
    const double allowed = 1e-3; /* The sanitizer has a thread that wakes by itself. */
#else
    const double allowed = 0;
#endif
    for (int tries = 0;; tries += 30) {
        const double before = cpu_seconds(viewer);
        usleep(300000);
        if (cpu_seconds(viewer) - before <= allowed)
            return;
        keep_waiting(&tries, "the viewer to use no CPU");
    }
}

static void the_window_shows_what_render_writes(void **)
{
    desktop_start(96);
    const pid_t viewer = desktop_launch("wedge.obj square.json --size 400x300 --grid");
    await_title("wedge.obj (1/2) - chiral");
    await_render("wedge.obj --size 400x300 --grid", STATUS_ROWS);
    xdotool("key z g x 3 5");
    await_render("wedge.obj --size 400x300 --axes --orbit 90,0 --ortho", 0);
    xdotool("key Return x windowsize $W 433 217");
    await_render("wedge.obj --size 433x217", 0);

    xdotool("mousedown 1 mousemove 130 110 mousemove 150 120 mouseup 1 click 4 "
            "keydown Shift_L mousedown 1 mousemove 140 100 mouseup 1 keyup Shift_L key e");
    const char *line = printed_command();
    assert_contains(line, "--target");
    expect_success(line + strlen("chiral "));
    await_rows("wedge-001.png", 0);
    xdotool("key F12");
    printed_command();
    assert_true(files_are_equal("wedge-001.png", "wedge-002.png"));

    xdotool("key e Right");
    await_title("square.json (2/2) - chiral");
    await_render("square.json --size 433x217", 0);
    xdotool("mousemove 216 108 click 1");
    await_rows("expected.png", 112); /* The marker, below the panel. */
    await_rest(viewer);
    xdotool("key Escape");
    assert_int_equal(desktop_exit_status(), 0);
}

static bool shows_an_error(void)
{
    chiral_image seen = desktop_screenshot();
    const uint8_t *corner = seen.pixels + 4 * (20 * seen.width + 12);
    const bool is_red = corner[0] > 128 && corner[1] < 64;
    chiral_image_free(&seen);
    return is_red;
}

static void files_are_reloaded_and_dropped(void **)
{
    desktop_start(96);
    shell("cp wedge.obj edited.obj && cp square.json 'a square.json'");
    desktop_launch("edited.obj --size 400x300 --orbit 60,-60,9");
    xdotool("key z");
    await_render("wedge.obj --size 400x300 --orbit 60,-60,9", 0);

    write_text("edited.obj", "v 0 0 0\nf 1 2 3\n");
    for (int tries = 0; !shows_an_error();)
        keep_waiting(&tries, "the error");
    assert_true(rows_that_differ("expected.png") < 100);
    write_text("edited.tmp", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_int_equal(rename("edited.tmp", "edited.obj"), 0);
    await_render("edited.obj --size 400x300 --orbit 60,-60,9 --target 0.5,1,1.5", 0);

    char folder[PATH_MAX], uri[PATH_MAX + 64];
    assert_non_null(getcwd(folder, sizeof folder));
    snprintf(uri, sizeof uri, "file://%s/a%%20square.json\r\n", folder);
    desktop_drop(uri);
    await_title("a square.json (2/2) - chiral");
    await_render("square.json --size 400x300", 0);
}

static void a_dense_screen_gets_every_pixel_and_a_larger_overlay(void **)
{
    desktop_start(192);
    desktop_launch("wedge.obj --size 800x400");
    await_render("wedge.obj --size 800x400", 2 * STATUS_ROWS + 2);
}

/* Opening a pipe waits for its writer, and there is none. */
static void a_load_that_never_ends_does_not_hold_the_window(void **)
{
    desktop_start(96);
    assert_int_equal(mkfifo("never.obj", 0600), 0);
    const pid_t viewer = desktop_launch("never.obj --size 200x200");
    await_title("never.obj - chiral");
    await_rest(viewer);
    xdotool("key Escape");
    assert_int_equal(desktop_exit_status(), 0);
}

static void without_a_display_it_suggests_render(void **)
{
    expect_failure("view wedge.obj", 4, "chiral render");
    setenv("WAYLAND_DISPLAY", "absent", true);
    setenv("XDG_RUNTIME_DIR", "/nonexistent", true);
    expect_failure("view wedge.obj", 4, "chiral render");
    unsetenv("WAYLAND_DISPLAY");

    /* A driver that shows nothing counts only if it is asked for. */
    setenv("SDL_VIDEODRIVER", "dummy", true);
    const json_t *times = expect_success("view wedge.obj --size 64x48 --measure 3 --json").json;
    assert_int_equal(number_at(times, "frames"), 3);
    assert_int_equal(number_at(times, "width"), 64);
    expect_failure("view absent.obj", 3, "absent.obj");
    unsetenv("SDL_VIDEODRIVER");
}

/* SDL loads libdbus, which keeps a block for good. */
static int enter_folder(void **state)
{
    if (enter_scratch_folder(state) != 0)
        return -1;
    write_text("leaks.txt", "leak:libdbus-1.so\n");
    return setenv("LSAN_OPTIONS", "suppressions=leaks.txt:print_suppressions=0", true);
}

int main(void)
{
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_window_shows_what_render_writes, desktop_stop),
        cmocka_unit_test_teardown(files_are_reloaded_and_dropped, desktop_stop),
        cmocka_unit_test_teardown(a_dense_screen_gets_every_pixel_and_a_larger_overlay,
                                  desktop_stop),
        cmocka_unit_test_teardown(a_load_that_never_ends_does_not_hold_the_window, desktop_stop),
        cmocka_unit_test(without_a_display_it_suggests_render),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_scratch_folder);
}
