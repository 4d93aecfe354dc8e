/* The choice of quality in motion, given frames whose times the test makes up. */
#include "support/check.h"
#include "viewer/quality.h"

enum { FRAMES = 600 };

/* What someone sees of a drag. */
typedef struct drag {
    int level;   /* In the end. */
    int changes; /* From one shown frame to the next. */
    int changed_at;
    int wasted; /* Frames that were drawn and not shown. */
} drag;

/* Frames take these milliseconds at each level, and two of every seven are held up. */
static drag move(quality *pace, const double milliseconds[QUALITY_LEVELS])
{
    drag seen = {.level = pace->settled};
    for (int frame = 0; frame < FRAMES; frame++) {
        const int level = pace->level;
        if (!quality_learn(pace, milliseconds[level] / 1e3 * (frame % 7 < 2 ? 1.9 : 1))) {
            seen.wasted++;
        } else if (level != seen.level) {
            seen.level = level;
            seen.changes++;
            seen.changed_at = frame;
        }
    }
    return seen;
}

static drag move_after(double rest_milliseconds, const double milliseconds[QUALITY_LEVELS])
{
    quality pace;
    quality_restart(&pace, rest_milliseconds / 1e3);
    return move(&pace, milliseconds);
}

static void it_falls_only_as_far_as_it_helps(void **)
{
    assert_int_equal(move_after(13, (double[]){13, 4, 2, 1, 1, 1}).changes, 0);
    assert_int_equal(move_after(90, (double[]){90, 30, 16, 9, 5, 4}).level, 3);
    assert_int_equal(move_after(90, (double[]){90, 40, 30, 25, 22, 9}).level, 5);
    assert_int_equal(move_after(300, (double[]){300, 104, 102, 101, 100, 100}).level, 1);
}

static void it_follows_a_view_that_gets_easier(void **)
{
    quality pace = quality_default();
    assert_int_equal(move(&pace, (double[]){160, 64, 32, 16, 8, 8}).level, 4);
    const drag easier = move(&pace, (double[]){20, 8, 4, 2, 1, 1});
    assert_int_equal(easier.level, 1);
    assert_in_range(easier.changed_at, 0, 10);
}

static void it_climbs_back_after_a_slow_first_frame(void **)
{
    const double quick[] = {11, 8, 6, 5, 5, 4};
    const drag seen = move_after(200, quick);
    assert_int_equal(seen.level, 0);
    assert_in_range(seen.changed_at, 0, 120);
}

/* Three slow frames at each of three levels, and then the machine is free again. */
static void it_climbs_back_after_a_slow_spell(void **)
{
    quality pace = quality_default();
    for (int frame = 0; frame < 9; frame++)
        quality_learn(&pace, 0.03);
    assert_int_equal(pace.level, 3);
    const drag seen = move(&pace, (double[]){11, 8, 6, 5, 5, 4});
    assert_int_equal(seen.level, 0);
    assert_int_equal(seen.changes, 3);
}

static void trials_that_fail_are_rare_and_never_seen(void **)
{
    const drag seen = move_after(15, (double[]){15, 7, 4, 3, 2, 2});
    assert_int_equal(seen.level, 1);
    assert_int_equal(seen.changes, 1);
    assert_in_range(seen.wasted, 1, 4);
    assert_int_equal(move_after(900, (double[]){900, 700, 700, 700, 700, 9}).wasted, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_falls_only_as_far_as_it_helps),
        cmocka_unit_test(it_follows_a_view_that_gets_easier),
        cmocka_unit_test(it_climbs_back_after_a_slow_first_frame),
        cmocka_unit_test(it_climbs_back_after_a_slow_spell),
        cmocka_unit_test(trials_that_fail_are_rare_and_never_seen),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
