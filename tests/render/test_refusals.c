/* A blank picture never comes silently, and a wrong call gets an error. */
#include "render/stage.h"

#include <stdio.h>

typedef struct heard {
    int count;
    char message[1024];
} heard;

static void listen_for(void *user, const char *message)
{
    heard *warnings = user;
    warnings->count++;
    snprintf(warnings->message, sizeof warnings->message, "%s", message);
}

/* Renders one single-sided square that fills the canvas at depth 5. */
static bool try_render(const chiral_camera *camera, const chiral_settings *settings,
                       chiral_warnings warnings, chiral_error *error)
{
    chiral_scene *canvas = new_canvas();
    chiral_material material = unlit(1, 1, 1);
    material.double_sided = false;
    show_rectangle(canvas, (rectangle){0, 0, 16, 16, 5}, material);
    chiral_renderer_options options = chiral_renderer_options_default();
    options.warnings = warnings;
    chiral_renderer *renderer = chiral_renderer_create(&options, NULL);
    assert_non_null(renderer);
    uint8_t color[16 * 16 * 4];
    const bool done =
        chiral_render(renderer, canvas, camera, settings, &(chiral_target){.color = color}, error);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(canvas);
    return done;
}

static void an_empty_view_gets_a_warning_that_says_why(void **state)
{
    (void)state;
    const chiral_settings settings = plain_settings(16, 16);
    chiral_camera cameras[5];
    for (size_t i = 0; i < COUNT_OF(cameras); i++)
        cameras[i] = (chiral_camera){{8, 8, 0}, {0, 0, 1}, {0, -1, 0}, chiral_lens_default()};
    cameras[1].forward.z = -1;
    cameras[2].eye.x = 100;
    cameras[3].lens.far_plane = 2;
    cameras[4].eye.z = 10;
    cameras[4].forward.z = -1;

    heard warnings[COUNT_OF(cameras)] = {0};
    for (size_t i = 0; i < COUNT_OF(cameras); i++) {
        assert_true(try_render(&cameras[i], &settings,
                               (chiral_warnings){listen_for, &warnings[i], false}, NULL));
        assert_int_equal(warnings[i].count, i > 0);
        for (size_t k = 0; k < i; k++)
            assert_string_not_equal(warnings[i].message, warnings[k].message);
    }
    assert_contains(warnings[1].message, "behind");

    chiral_error error;
    assert_false(try_render(&cameras[1], &settings, (chiral_warnings){.strict = true}, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_INPUT);
    assert_string_equal(error.message, warnings[1].message);
}

static void wrong_settings_and_cameras_are_errors(void **state)
{
    (void)state;
    enum { CASES = 9 };
    chiral_settings settings[CASES];
    chiral_camera cameras[CASES];
    for (int i = 0; i < CASES; i++) {
        settings[i] = plain_settings(16, 16);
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
    for (int i = 0; i < CASES; i++) {
        chiral_error error = {0};
        if (try_render(&cameras[i], &settings[i], (chiral_warnings){0}, &error))
            fail_msg("case %d was accepted", i);
        assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
    }
}

static void a_camera_inside_a_model_is_told_so(void **state)
{
    (void)state;
    chiral_scene *scene = new_canvas();
    const chiral_shape box = chiral_shape_default(CHIRAL_SHAPE_BOX);
    chiral_material material = unlit(1, 1, 1);
    material.double_sided = false;
    chiral_node node = chiral_node_default();
    node.mesh = chiral_scene_add_shape(scene, &box, NULL);
    node.material = add_material(scene, material);
    add_node(scene, &node);

    heard warnings = {0};
    chiral_renderer_options options = chiral_renderer_options_default();
    options.warnings = (chiral_warnings){.report = listen_for, .user = &warnings};
    chiral_renderer *renderer = chiral_renderer_create(&options, NULL);
    const chiral_camera camera = {{0, 0, 0}, {0, 0, 1}, {0, -1, 0}, chiral_lens_default()};
    const chiral_settings settings = plain_settings(4, 4);
    uint8_t color[4 * 4 * 4];
    assert_true(
        chiral_render(renderer, scene, &camera, &settings, &(chiral_target){.color = color}, NULL));
    assert_contains(warnings.message, "inside the model");
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_view_gets_a_warning_that_says_why),
        cmocka_unit_test(a_camera_inside_a_model_is_told_so),
        cmocka_unit_test(wrong_settings_and_cameras_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
