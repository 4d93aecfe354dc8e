/* What is painted in the window. */
#include "viewer/driver.h"
#include "viewer/hud.h"

#include <stdlib.h>

static void the_overlay_keeps_to_its_corner_and_transparency_shows_squares(void **)
{
    session *s = viewer_open("square.json --background transparent");
    session_resize(s, 640, 480);
    viewer_settle(s);
    uint8_t (*pixels)[640][4] = malloc(480 * sizeof *pixels);
    hud_paint(s, &(chiral_image){640, 480, **pixels});
    assert_true(pixels[12][20][0] < 64);
    assert_memory_equal(pixels[240][320], "\xff\x00\x00\xff", 4);
    assert_memory_equal(pixels[72][0], "\xee\xee\xee\xff", 4);
    assert_memory_equal(pixels[72][18], "\xcc\xcc\xcc\xff", 4);
    free(pixels);
}

static void panels_stay_within_a_window_too_small_for_them(void **)
{
    enum { MOST = 127, GUARD = 4096 };
    static uint8_t bytes[4 * MOST * MOST + GUARD];
    static const uint8_t zeros[GUARD];
    session *s = viewer_open("square.json");
    viewer_click(s, WIDTH / 2.0, HEIGHT / 2.0, 1);
    key_press(s, 'h');
    key_press(s, 'r');
    for (uint32_t side = 1; side <= MOST; side = 2 * side + 1) {
        hud_paint(s, &(chiral_image){side, side, bytes});
        assert_int_equal(bytes[4 * side * side - 1], 255);
        assert_memory_equal(bytes + 4 * side * side, zeros, GUARD);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        viewer_test(the_overlay_keeps_to_its_corner_and_transparency_shows_squares),
        viewer_test(panels_stay_within_a_window_too_small_for_them),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
