/* Camera files, and the cameras that they stand for. */
#include "support/scratch.h"

#include "base/memory.h"
#include "math/vector.h"

#include <chiral/chiral.h>

#include <stdlib.h>

#define SIZE "\"width\": 640, \"height\": 480, "
#define K "\"K\": [[500, 0, 300], [0, 450, 250.5], [0, 0, 1]], "
#define ROWS "[0.8, 0, 0.6, 1], [0, -1, 0, 2], [0.6, 0, -0.8, 5]"
#define POSE "\"world_to_camera\": [" ROWS ", [0, 0, 0, 1]]"

/* The first camera, or zeros. Warnings are errors. */
static chiral_calibration load(const char *text, const char *basis_name, chiral_error *error)
{
    chiral_basis basis;
    chiral_load_options options = chiral_load_options_default();
    options.warnings.strict = true;
    assert_true(chiral_basis_parse(basis_name, &basis, nullptr));
    write_text("camera.json", text);
    size_t count;
    *error = (chiral_error){};
    chiral_calibration *cameras =
        chiral_calibration_load("camera.json", basis, &options, &count, error);
    const chiral_calibration first = cameras ? cameras[0] : (chiral_calibration){};
    free(cameras);
    return first;
}

static chiral_pixel_point project(const chiral_calibration *camera, vec3 world)
{
    chiral_viewport viewport;
    chiral_pixel_point pixel;
    assert_true(
        chiral_viewport_from_calibration(chiral_basis_default(), camera, &viewport, nullptr));
    assert_true(chiral_viewport_project(&viewport, world, &pixel, nullptr));
    return pixel;
}

/* The point 1, 1, 2 is at 3, 1, 4 for this camera. chiral_viewport_project counts from a pixel's
 * corner. */
static void a_camera_is_the_same_however_it_is_saved(void **)
{
    static const char *const texts[] = {
        "{" SIZE K POSE "}",
        "[{" SIZE K POSE "}, {" SIZE K POSE "}]",
        "\xef\xbb\xbf{\r\n" SIZE "\r\n" K "\r\n" POSE "\r\n}\r\n",
        "{" SIZE K "\"world_to_camera\": [" ROWS "]}",
        "{\"width\": 640.0, \"height\": 4.8e2, \"K\": [500, 0, 300, 0, 450, 250.5, 0, 0, 1], " POSE
        "}",
        "{" SIZE K
        "\"world_to_camera\": [0.8, 0, 0.6, 1, 0, -1, 0, 2, 0.6, 0, -0.8, 5, 0, 0, 0, 1]}",
        "{" SIZE K "\"world_to_camera\": [" ROWS ", [-1e-9, 0, 0, 0.99999994]]}",
        "{\"name\": \"left\", \"dist_coeffs\": [[0, 0, 0, 0, 0]], \"far\": null, " SIZE K POSE "}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        chiral_error error;
        const chiral_calibration camera = load(texts[i], "gltf", &error);
        assert_string_equal(error.message, "");
        const chiral_pixel_point pixel = project(&camera, (vec3){1, 1, 2});
        assert_near(pixel.x, 500 * 0.75 + 300 + 0.5, 1e-9);
        assert_near(pixel.y, 450 * 0.25 + 250.5 + 0.5, 1e-9);
        assert_near(pixel.depth, 4, 1e-12);
    }
}

static void a_parallel_camera_does_not_divide(void **)
{
    chiral_error error;
    const chiral_calibration camera =
        load("{" SIZE "\"K_parallel\": [[50, 0, 300], [0, 40, 250], [0, 0, 1]], " POSE "}", "gltf",
             &error);
    const chiral_pixel_point pixel = project(&camera, (vec3){1, 1, 2});
    assert_near(pixel.x, 450.5, 1e-9);
    assert_near(pixel.y, 290.5, 1e-9);
}

static void a_rounded_rotation_is_taken_as_the_nearest(void **)
{
    chiral_error error;
    const chiral_calibration camera =
        load("{" SIZE K "\"world_to_camera\": [[0.707, 0, 0.707, 0], [0, -1, 0, 0], "
             "[0.707, 0, -0.707, 1000]]}",
             "gltf", &error);
    assert_near(project(&camera, (vec3){0, 0, 0}).depth, 1000, 1e-9);
    assert_near(project(&camera, (vec3){1, 0, -1}).depth, 1000 + sqrt(2), 1e-9);
}

static void what_cannot_be_drawn_is_named(void **)
{
    static const char *const cases[][2] = {
        {"", "ends early"},
        {"\xff\xfe{", "UTF-16"},
        {"[]", "no cameras"},
        {"[[1, 2]]", "[0]: must be an object"},
        {"{" SIZE K POSE ",}", "trailing comma"},
        {"{" K POSE "}", "width: is missing"},
        {"{\"width\": 99999, \"height\": 1, " K POSE "}", "from 1 to 16384"},
        {"[{" SIZE K POSE "}, {" SIZE POSE "}]", "[1].K: is missing"},
        {"{" SIZE K "\"world_to_cam\": []}", "did you mean \"world_to_camera\""},
        {"{" SIZE K POSE ", \"naer\": 1}", "did you mean \"near\""},
        {"{" SIZE K POSE ", \"image\": \"a.png\"}", "\"image\" is ignored"},
        {"{" SIZE K "\"camera_to_world\": []}", "give its inverse"},
        {"{\"camera_angle_x\": 1, \"frames\": []}", "transforms.json"},
        {"{" SIZE K POSE ", \"D\": [0.1, 0, 0, 0]}", "distortion"},
        {"{" SIZE K POSE ", \"near\": 2, \"far\": 1}", "far plane"},
        {"{" SIZE K "\"K_parallel\": [], " POSE "}", "both K and K_parallel"},
        {"{" SIZE "\"K\": [[500, 2, 300], [0, 450, 250], [0, 0, 1]], " POSE "}", "skew of 2"},
        {"{" SIZE "\"K\": [[500, 0, 0], [0, 450, 0], [300, 250, 1]], " POSE "}", "transposed"},
        {"{" SIZE "\"K\": [[0.8, 0, 0.5], [0, 1, 0.5], [0, 0, 1]], " POSE "}", "in pixels"},
        {"{" SIZE "\"K\": [[500, 0, 300], [0, -450, 250], [0, 0, 1]], " POSE "}", "above 0"},
        {"{" SIZE "\"K\": [[500, 0, 300], [0, 450], [0, 0, 1]], " POSE "}",
         "K[1]: must be an array of 3"},
        {"{" SIZE "\"K\": [[500, 0, 300], null, [0, 0, 1]], " POSE "}", "K[1]"},
        {"{" SIZE K "\"world_to_camera\": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 5, 1]}",
         "transposed"},
        {"{" SIZE K "\"world_to_camera\": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0]}", "are 2, 2 and 2"},
        {"{" SIZE K "\"world_to_camera\": [0.71, 0, 0.71, 0, 0, -1, 0, 0, 0.71, 0, -0.71, 0]}",
         "only roughly"},
        {"{" SIZE K "\"world_to_camera\": [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0]}",
         "is -1, but a right-handed"},
    };
    chiral_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(load(cases[i][0], "gltf", &error).width, 0);
        assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
        assert_contains(error.message, "camera.json: ");
        assert_contains(error.message, cases[i][1]);
    }
    load("{" SIZE K POSE "}", "unity", &error);
    assert_contains(error.message, "is +1, but a left-handed scene needs -1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_camera_is_the_same_however_it_is_saved),
        scratch_test(a_parallel_camera_does_not_divide),
        scratch_test(a_rounded_rotation_is_taken_as_the_nearest),
        scratch_test(what_cannot_be_drawn_is_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
