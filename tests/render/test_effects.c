/* What settings add to a picture: the wireframe, the ground shadow, the grid and occlusion. */
#include "render/stage.h"

static void the_wireframe_inks_edges_and_nothing_else(void **)
{
    chiral_scene *canvas = new_canvas();
    show_triangles(canvas, (const float[]){4, 4, 9, 4, 60, 9, 60, 4, 9}, 1, unlit(1, 1, 1));
    chiral_settings settings = plain_settings(64, 64);
    settings.wireframe = true;
    settings.line_width = 4;
    picture image = take_canvas(canvas, &settings);
    for (uint32_t y = 4; y < 60; y++) {
        for (uint32_t x = 4; x + y < 63; x++) {
            const double nearest = fmin(fmin(x - 3.5, y - 3.5), (63.0 - x - y) / sqrt(2));
            const double white = 1 - 0.9 * fmin(fmax(2.5 - nearest, 0), 1);
            assert_pixel(&image, x, y, 1, white, white, white);
        }
    }
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

/* A square of side 2 at (centre, 0, centre), seen from above at 20 pixels a unit. */
static picture take_from_above(chiral_settings settings, float center)
{
    const float low = center - 1, high = center + 1;
    const float square[] = {low, 0, low, low,  0, high, high, 0, high,
                            low, 0, low, high, 0, high, high, 0, low};
    chiral_scene *scene = new_scene(chiral_basis_default());
    show_triangles(scene, square, 2, unlit(1, 1, 1));
    chiral_camera camera = {{center, 5, center}, {0, -1, 0}, {0, 0, -1}, chiral_lens_default()};
    camera.lens.projection = CHIRAL_PARALLEL;
    camera.lens.height = 6;
    settings.width = settings.height = 120;
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    const picture image = take(scene, &camera, &settings);
    chiral_scene_destroy(scene);
    return image;
}

static void the_ground_shadow_is_black_and_fades_outwards(void **)
{
    chiral_settings settings = plain_settings(1, 1);
    settings.ground_shadow = true;
    picture image = take_from_above(settings, 0);
    assert_pixel(&image, 79, 60, 0.5, 1, 1, 1);
    assert_in_range(pixel_at(&image, 80, 60)[3], 60, 160);
    for (uint32_t x = 81; x < 120; x++) {
        assert_true(pixel_at(&image, x, 60)[3] <= pixel_at(&image, x - 1, 60)[3]);
        assert_int_equal(pixel_at(&image, x, 60)[0], 0);
        assert_near(pixel_at(&image, x, 60)[3], pixel_at(&image, 60, 119 - x)[3], 2);
    }
    assert_int_equal(pixel_at(&image, 119, 60)[3], 0);
    picture_free(&image);
}

/* With the square at 100.275, the whole numbers 99 and 102 fall on the centres of the pixels 34 and
 * 94, in rows and columns alike. The tenths are too crowded to be drawn. */
static void strong_grid_lines_lie_on_round_coordinates(void **)
{
    chiral_settings settings = plain_settings(1, 1);
    settings.grid = true;
    picture image = take_from_above(settings, 100.275F);
    for (uint32_t i = 25; i < 100; i++) {
        const bool on_line = i == 34 || i == 94;
        if (i >= 40 && i < 80)
            continue;
        assert_int_equal(pixel_at(&image, i, 60)[3] > 50, on_line);
        assert_int_equal(pixel_at(&image, 60, i)[3] > 50, on_line);
    }
    picture_free(&image);
}

/* A V-shaped groove between two flats, in uniform light. */
static void occlusion_darkens_a_groove_and_leaves_flats_alone(void **)
{
    static const float profile[][2] = {{0, 50}, {80, 50}, {100, 90}, {120, 50}, {200, 50}};
    chiral_scene *canvas = new_canvas();
    for (size_t i = 0; i + 1 < COUNT_OF(profile); i++) {
        const float x0 = profile[i][0], z0 = profile[i][1], x1 = profile[i + 1][0],
                    z1 = profile[i + 1][1];
        const float strip[] = {x0, 0, z0, x0, 200, z0, x1, 0,   z1,
                               x1, 0, z1, x0, 200, z0, x1, 200, z1};
        show_triangles(canvas, strip, 2, chiral_material_default());
    }
    chiral_settings settings = plain_settings(200, 200);
    settings.ambient = (chiral_color){0.5F, 0.5F, 0.5F};
    settings.ambient_occlusion = true;
    picture image = take_canvas(canvas, &settings);
    for (uint32_t x = 0; x < 76; x++)
        assert_pixel(&image, x, 100, 1, 0.5, 0.5, 0.5);
    assert_true(linear_from_byte(pixel_at(&image, 98, 100)[0]) < 0.3);
    assert_true(pixel_at(&image, 98, 100)[0] < pixel_at(&image, 84, 100)[0]);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wireframe_inks_edges_and_nothing_else),
        cmocka_unit_test(the_ground_shadow_is_black_and_fades_outwards),
        cmocka_unit_test(strong_grid_lines_lie_on_round_coordinates),
        cmocka_unit_test(occlusion_darkens_a_groove_and_leaves_flats_alone),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
