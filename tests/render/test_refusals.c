/* A blank picture never comes silently, and a wrong call gets an error. Both name their cause. */
#include "render/stage.h"

#include <stdio.h>

enum { SIDE = 16 };

typedef struct outcome {
    chiral_error error;
    int warning_count;
    char warning[1024];
} outcome;

static void keep_warning(void *user, const char *message)
{
    outcome *result = user;
    result->warning_count++;
    snprintf(result->warning, sizeof result->warning, "%s", message);
}

static outcome try_render(const chiral_scene *scene, const chiral_camera *camera,
                          const chiral_settings *settings, bool strict)
{
    outcome result = {};
    chiral_renderer_options options = chiral_renderer_options_default();
    options.warnings = (chiral_warnings){keep_warning, &result, strict};
    chiral_renderer *renderer = chiral_renderer_create(&options, nullptr);
    assert_non_null(renderer);
    uint8_t color[4 * SIDE * SIDE];
    const bool done = chiral_render(renderer, scene, camera, settings,
                                    &(chiral_target){.color = color}, &result.error);
    assert_int_equal(done, result.error.status == CHIRAL_OK);
    chiral_renderer_destroy(renderer);
    return result;
}

/* It is one warning, or for a strict renderer the same as an error. */
static void assert_explained(const chiral_scene *scene, chiral_camera camera, const char *cause)
{
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    const outcome lenient = try_render(scene, &camera, &settings, false);
    assert_int_equal(lenient.error.status, CHIRAL_OK);
    assert_int_equal(lenient.warning_count, 1);
    assert_contains(lenient.warning, cause);
    const outcome strict = try_render(scene, &camera, &settings, true);
    assert_int_equal(strict.error.status, CHIRAL_ERROR_INPUT);
    assert_string_equal(strict.error.message, lenient.warning);
}

static chiral_material one_sided(void)
{
    chiral_material material = unlit(1, 1, 1);
    material.double_sided = false;
    return material;
}

/* In perspective, along z. */
static chiral_camera camera_at(vec3 eye, double forward_z)
{
    return (chiral_camera){eye, {0, 0, forward_z}, {0, -1, 0}, chiral_lens_default()};
}

static void an_empty_view_gets_a_warning_that_says_why(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_camera camera = camera_at((vec3){8, 8, 0}, 1);
    assert_explained(canvas, camera, "no geometry");

    show_rectangle(canvas, (rectangle){0, 0, SIDE, SIDE, 5}, one_sided());
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    assert_int_equal(try_render(canvas, &camera, &settings, true).error.status, CHIRAL_OK);
    assert_explained(canvas, camera_at((vec3){8, 8, 0}, -1), "behind the camera");
    assert_explained(canvas, camera_at((vec3){100, 8, 0}, 1), "outside the camera's field of view");
    assert_explained(canvas, camera_at((vec3){8, 8, 10}, -1), "check the winding");
    assert_explained(canvas, camera_at((vec3){0, 0, -1e5}, 1), "smaller than a pixel");
    camera.lens.far_plane = 2;
    assert_explained(canvas, camera, "far plane");
    camera.lens.near_plane = 6;
    camera.lens.far_plane = 9;
    assert_explained(canvas, camera, "near plane");
    chiral_scene_destroy(canvas);
}

static void a_camera_inside_a_model_is_told_so(void **)
{
    chiral_scene *canvas = new_canvas();
    show_shape(canvas, chiral_shape_default(CHIRAL_SHAPE_BOX), one_sided());
    assert_explained(canvas, camera_at((vec3){}, 1), "inside the model");
    chiral_scene_destroy(canvas);
}

/* The triangle shows its back, from 30 to 50 units off the axis. */
static void the_explanation_follows_a_shifted_or_stretched_lens(void **)
{
    static const struct {
        double shift_x, pixel_aspect;
        const char *cause;
    } cases[] = {{0, 1, "field of view"},
                 {-1.8, 1, "only back faces"},
                 {0, 4, "only back faces"},
                 {-4, 1, "field of view"}};
    chiral_scene *canvas = new_canvas();
    show_triangles(canvas, (const float[]){30, 0, 40, 50, 0, 40, 30, 20, 40}, 1, one_sided());
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        chiral_camera camera = camera_at((vec3){}, 1);
        camera.lens.shift_x = cases[i].shift_x;
        camera.lens.pixel_aspect = cases[i].pixel_aspect;
        assert_explained(canvas, camera, cases[i].cause);
    }
    chiral_scene_destroy(canvas);
}

static void wrong_settings_and_cameras_are_errors(void **)
{
    const char *const causes[] = {"not 0x16", "not 16x16385",    "samples",      "environment",
                                  "exposure", "animation",       "not parallel", "finite eye",
                                  "height",   "principal point", "pixel aspect"};
    chiral_settings settings[COUNT_OF(causes)];
    chiral_camera cameras[COUNT_OF(causes)];
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        settings[i] = plain_settings(SIDE, SIDE);
        cameras[i] = canvas_camera(&settings[i]);
    }
    settings[0].width = 0;
    settings[1].height = CHIRAL_MAX_PICTURE_SIDE + 1;
    settings[2].samples = 3;
    settings[3].lighting = CHIRAL_LIGHTING_IMAGE;
    settings[4].exposure_stops = NAN;
    settings[5].moment.animation = 0;
    cameras[6].up = cameras[6].forward;
    cameras[7].eye.x = NAN;
    cameras[8].lens.height = 0;
    cameras[9].lens.shift_x = NAN;
    cameras[10].lens.pixel_aspect = 0;

    chiral_scene *canvas = new_canvas();
    show_rectangle(canvas, (rectangle){0, 0, SIDE, SIDE, 5}, one_sided());
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const outcome result = try_render(canvas, &cameras[i], &settings[i], false);
        assert_int_equal(result.error.status, CHIRAL_ERROR_ARGUMENT);
        assert_contains(result.error.message, causes[i]);
    }
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_view_gets_a_warning_that_says_why),
        cmocka_unit_test(a_camera_inside_a_model_is_told_so),
        cmocka_unit_test(the_explanation_follows_a_shifted_or_stretched_lens),
        cmocka_unit_test(wrong_settings_and_cameras_are_errors),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
