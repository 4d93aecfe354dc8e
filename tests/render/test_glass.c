/* What shows through glass. */
#include "render/shot.h"

/* With the index of air, glass reflects nothing and only tints. */
#define PANE(z, color)                                                                             \
    "{\"shape\": \"rectangle\", \"translation\": [0, 0, " z "], \"material\": {\"color\": " color  \
    ", \"transmission\": 1, \"ior\": 1, \"roughness\": 0}}"
#define CAMERA "{\"camera\": {\"fov\": 10}, \"translation\": [0, 0, 3]}"

static void clear_glass_leaves_the_background_as_it_is(void **)
{
    picture image =
        take_text("{\"settings\": {\"size\": [16, 16], \"background\": [0.02, 0.05, 0.3]},"
                  "\"nodes\": [" CAMERA "," PANE("0", "[1, 1, 1]") "]}");
    assert_pixel(&image, 8, 8, 1.5, 0.02, 0.05, 0.3);
    picture_free(&image);
}

static void glass_shows_through_glass(void **)
{
    picture image = take_text("{\"settings\": {\"size\": [16, 16], \"background\": [0.8, 0.8, "
                              "0.8], \"tonemap\": \"none\"},"
                              "\"nodes\": [" CAMERA
                              "," PANE("0", "[1, 0.5, 1]") "," PANE("-1", "[0.25, 0.5, 1]") "]}");
    assert_pixel(&image, 8, 8, 1.5, 0.2, 0.2, 0.8);
    picture_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_glass_leaves_the_background_as_it_is),
        cmocka_unit_test(glass_shows_through_glass),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
