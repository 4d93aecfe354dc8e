/* Masks, and translucent layers: sorted for each pixel, and blended in linear light. */
#include "render/stage.h"

static vec3 over(vec3 top, double alpha, vec3 below)
{
    return vec3_add(vec3_scale(top, alpha), vec3_scale(below, 1 - alpha));
}

static void crossing_layers_look_the_same_in_either_order(void **)
{
    const float rising[] = {-1, -9, 1, 33, -9, 3, -1, 90, 1},
                falling[] = {-1, -9, 3, 33, -9, 1, -1, 90, 3};
    const vec3 red = {1, 0, 0}, blue = {0, 0, 1}, green = {0, 1, 0};
    const vec3 left = over(red, 0.5, over(blue, 0.75, green)),
               right = over(blue, 0.75, over(red, 0.5, green));
    chiral_settings settings = plain_settings(32, 8);
    settings.background_color.g = 1;
    for (int trial = 0; trial < 6; trial++) {
        chiral_scene *canvas = new_canvas();
        for (int turn = 0; turn < 2; turn++) {
            const bool is_red = turn == trial % 2;
            show_triangles(canvas, is_red ? rising : falling, 1,
                           is_red ? translucent(1, 0, 0, 0.5F) : translucent(0, 0, 1, 0.75F));
        }
        settings.samples = SAMPLE_COUNTS[trial / 2];
        picture image = take_canvas(canvas, &settings);
        for (uint32_t x = 0; x < 26; x++) {
            const vec3 color = x < 16 ? left : right;
            assert_pixel(&image, x, 4, 0.7, color.x, color.y, color.z);
        }
        picture_free(&image);
        chiral_scene_destroy(canvas);
    }
}

/* An opaque wall stands among the layers on the left, and hides those behind it. */
static void many_layers_in_any_order_blend_back_to_front(void **)
{
    enum { LAYERS = 41, WALL = 9, STRIDE = 17 };
    vec3 colors[LAYERS], walled = {}, open = {};
    uint64_t seed = 1;
    for (int i = LAYERS - 1; i >= 0; i--) {
        colors[i] = random_in_cube(&seed, 0, 1);
        open = over(colors[i], 0.08, open);
        walled = i > WALL ? (vec3){1, 1, 0} : over(colors[i], 0.08, walled);
    }
    chiral_scene *canvas = new_canvas();
    for (int turn = 0; turn < LAYERS; turn++) {
        const int i = turn * STRIDE % LAYERS;
        show_rectangle(
            canvas, (rectangle){0, 0, 8, 8, (float)i + 1},
            translucent((float)colors[i].x, (float)colors[i].y, (float)colors[i].z, 0.08F));
    }
    show_rectangle(canvas, (rectangle){0, 0, 4, 8, WALL + 1.5F}, unlit(1, 1, 0));
    chiral_settings settings = plain_settings(8, 8);
    for (size_t i = 0; i < COUNT_OF(SAMPLE_COUNTS); i++) {
        settings.samples = SAMPLE_COUNTS[i];
        picture image = take_canvas(canvas, &settings);
        for (uint32_t x = 0; x < 8; x++) {
            const vec3 color = x < 4 ? walled : open;
            assert_pixel(&image, x, x, 1, color.x, color.y, color.z);
        }
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

/* Column x is under the layers from 0 to x, so neighbouring lanes sort lists of every length. */
static void each_pixel_sorts_its_own_number_of_layers(void **)
{
    enum { LAYERS = 67, STRIDE = 29 };
    vec3 by_depth[LAYERS];
    int first_column[LAYERS];
    uint64_t seed = 2;
    chiral_scene *canvas = new_canvas();
    for (int i = 0; i < LAYERS; i++) {
        const int depth = i * STRIDE % LAYERS;
        const vec3 color = random_in_cube(&seed, 0, 1);
        by_depth[depth] = color;
        first_column[depth] = i;
        show_rectangle(canvas, (rectangle){(float)i, 0, LAYERS, 2, (float)depth + 1},
                       translucent((float)color.x, (float)color.y, (float)color.z, 0.1F));
    }
    const chiral_settings settings = plain_settings(LAYERS, 2);
    picture image = take_canvas(canvas, &settings);
    for (int x = 0; x < LAYERS; x++) {
        vec3 color = {};
        for (int depth = LAYERS - 1; depth >= 0; depth--)
            color = first_column[depth] <= x ? over(by_depth[depth], 0.1, color) : color;
        assert_pixel(&image, x, 1, 0.7, color.x, color.y, color.z);
    }
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static void layers_on_a_transparent_background_have_straight_alpha(void **)
{
    chiral_scene *canvas = new_canvas();
    show_rectangle(canvas, (rectangle){0, 0, 2, 1, 1}, translucent(1, 0, 0, 0.2F));
    show_rectangle(canvas, (rectangle){1, 0, 2, 1, 2}, translucent(0, 0, 1, 0.5F));
    chiral_settings settings = plain_settings(3, 1);
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    picture image = take_canvas(canvas, &settings);
    assert_memory_equal(pixel_at(&image, 0, 0), ((uint8_t[]){255, 0, 0, 51}), 4);
    assert_near(pixel_at(&image, 1, 0)[0], byte_from_linear(0.2 / 0.6), 0.7);
    assert_near(pixel_at(&image, 1, 0)[2], byte_from_linear(0.4 / 0.6), 0.7);
    assert_int_equal(pixel_at(&image, 1, 0)[3], 153);
    assert_int_equal(pixel_at(&image, 2, 0)[3], 0);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

/* Were it blended first, a layer this bright would still be white. */
static void layers_are_tone_mapped_before_they_blend(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_material glow = translucent(0, 0, 0, 0.25F);
    glow.shading = CHIRAL_SHADING_METALLIC_ROUGHNESS;
    glow.emissive = (chiral_color){1000, 1000, 1000};
    show_rectangle(canvas, (rectangle){0, 0, 1, 1, 1}, glow);
    chiral_settings settings = plain_settings(1, 1);
    settings.tonemap = CHIRAL_TONEMAP_NEUTRAL;
    picture image = take_canvas(canvas, &settings);
    assert_pixel(&image, 0, 0, 0.7, 0.25, 0.25, 0.25);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static void a_mask_cuts_holes_in_colour_and_in_depth(void **)
{
    uint8_t pixels[16][4];
    for (int i = 0; i < 16; i++) {
        pixels[i][0] = pixels[i][1] = pixels[i][2] = 255;
        pixels[i][3] = (uint8_t)(17 * i);
    }
    chiral_scene *canvas = new_canvas();
    chiral_material fence = translucent(1, 0, 0, 0.5F);
    fence.alpha_mode = CHIRAL_ALPHA_MASK;
    fence.alpha_cutoff = 0.31F;
    fence.maps[CHIRAL_MAP_ALPHA].image = add_image(canvas, 16, 1, (uint8_t *)pixels);
    fence.maps[CHIRAL_MAP_ALPHA].magnify = fence.maps[CHIRAL_MAP_ALPHA].minify =
        CHIRAL_FILTER_NEAREST;
    show_rectangle(canvas, (rectangle){0, 0, 64, 4, 1}, fence);
    show_rectangle(canvas, (rectangle){0, 0, 64, 4, 2}, unlit(0, 1, 0));
    chiral_settings settings = plain_settings(64, 4);
    for (size_t i = 0; i < COUNT_OF(SAMPLE_COUNTS); i++) {
        settings.samples = SAMPLE_COUNTS[i];
        picture image = take_canvas(canvas, &settings);
        for (uint32_t x = 0; x < 64; x++) {
            const uint8_t alpha = pixels[x / 4][3];
            const bool is_kept = 0.5 * alpha / 255 >= 0.31;
            assert_pixel(&image, x, 0, 0.1, is_kept, !is_kept, 0);
            assert_near(image.target.depth[x], is_kept ? 1 : 2, 1e-5);
        }
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

static void an_opaque_material_ignores_alpha(void **)
{
    chiral_scene *canvas = new_canvas();
    chiral_material material = unlit(1, 0, 0);
    material.alpha = 0;
    show_rectangle(canvas, (rectangle){0, 0, 1, 1, 1}, material);
    chiral_settings settings = plain_settings(1, 1);
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    picture image = take_canvas(canvas, &settings);
    assert_pixel(&image, 0, 0, 0.1, 1, 0, 0);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

/* 40 layers over a whole tile are more than it keeps at once. */
static void deep_translucency_is_blended_in_bands_without_seams(void **)
{
    enum { LAYERS = 40, SIDE = 128 };
    chiral_scene *canvas = new_canvas();
    for (int i = 0; i < LAYERS; i++)
        show_rectangle(canvas, (rectangle){0, 0, SIDE, SIDE, 10 + (float)(i * 7 % LAYERS)},
                       translucent(1, 1, 1, 0.02F));
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    picture image = take_canvas(canvas, &settings);
    const double white = 1 - pow(0.98, LAYERS);
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        assert_pixel(&image, i % SIDE, i / SIDE, 0.7, white, white, white);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_layers_look_the_same_in_either_order),
        cmocka_unit_test(many_layers_in_any_order_blend_back_to_front),
        cmocka_unit_test(each_pixel_sorts_its_own_number_of_layers),
        cmocka_unit_test(layers_on_a_transparent_background_have_straight_alpha),
        cmocka_unit_test(layers_are_tone_mapped_before_they_blend),
        cmocka_unit_test(a_mask_cuts_holes_in_colour_and_in_depth),
        cmocka_unit_test(an_opaque_material_ignores_alpha),
        cmocka_unit_test(deep_translucency_is_blended_in_bands_without_seams),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
