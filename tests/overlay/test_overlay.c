/* Text and the corner axes. */
#include "support/check.h"

#include <chiral/chiral.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static chiral_image blank(uint32_t width, uint32_t height)
{
    const chiral_image image = {width, height, calloc((size_t)width * height, 4)};
    assert_non_null(image.pixels);
    return image;
}

static const uint8_t *at(const chiral_image *image, uint32_t x, uint32_t y)
{
    return image->pixels + 4 * ((size_t)y * image->width + x);
}

static void every_glyph_is_its_own_and_stays_near_its_cell(void **)
{
    enum { GLYPHS = 96 }; /* With the box for all the rest. */
    for (uint32_t size = 12; size <= 40; size += 2) {
        const chiral_text_style style = {size, 0xffffffff, 0};
        chiral_image images[GLYPHS];
        for (int i = 0; i < GLYPHS; i++) {
            images[i] = blank(3 * size / 2, 2 * size);
            chiral_image_draw_text(&images[i], 0, 0, (char[]){(char)(' ' + i), 0}, &style);
            for (int other = 0; other < i; other++)
                assert_memory_not_equal(images[i].pixels, images[other].pixels, 12 * size * size);
            for (uint32_t y = 0; y < 2 * size; y++)
                for (uint32_t x = 0; x < 3 * size / 2; x++)
                    if (at(&images[i], x, y)[3])
                        assert_true(x >= size / 2 && x < size && y >= size / 4 - 1 &&
                                    y < size / 4 + size);
        }
        for (int i = 0; i < GLYPHS; i++)
            free(images[i].pixels);
    }
}

static void straight_strokes_are_sharp_at_every_size(void **)
{
    for (uint32_t size = 12; size <= 90; size++) {
        const chiral_image image = blank(2 * size, 2 * size);
        chiral_image_draw_text(&image, 0, 0, "H", &(chiral_text_style){size, 0x102030ff, 0});
        int solid = 0;
        for (uint32_t x = 0; x < image.width; x++) {
            const uint8_t *pixel = at(&image, x, size / 4 + size / 4);
            solid += pixel[3] > 0;
            if (pixel[3])
                assert_memory_equal(pixel, "\x10\x20\x30\xff", 4);
        }
        assert_true(solid >= 2 && solid % 2 == 0);
        free(image.pixels);
    }
}

static void a_panel_is_measured_and_blended_with_straight_alpha(void **)
{
    const chiral_text_style style = {18, 0xffffffff, 0xc8000080};
    uint32_t width, height;
    chiral_text_measure("  \n \xe6\xa8\xa1\xe9 ", &style, &width, &height);
    assert_int_equal(width, (4 + 2) * 9);
    assert_int_equal(height, 2 * 18 + 8);

    const chiral_image image = blank(40, 30);
    memcpy(image.pixels + 4 * (10 * 40 + 11), (uint8_t[]){0, 0, 255, 255, 0, 0, 255, 128}, 8);
    chiral_image_draw_text(&image, 1, 2, " ", &style);
    assert_memory_equal(at(&image, 10, 10), ((uint8_t[]){200, 0, 0, 128}), 4);
    assert_memory_equal(at(&image, 11, 10), ((uint8_t[]){100, 0, 127, 255}), 4);
    assert_memory_equal(at(&image, 12, 10), ((uint8_t[]){134, 0, 85, 192}), 4);
    assert_true(at(&image, 27, 10)[3] == 128 && at(&image, 28, 10)[3] == 0);
    assert_true(at(&image, 10, 27)[3] == 128 && at(&image, 10, 28)[3] == 0);
    free(image.pixels);
}

static void text_over_an_edge_is_only_cut(void **)
{
    const chiral_text_style style = chiral_text_style_default();
    const chiral_image whole = blank(120, 120);
    chiral_image_draw_text(&whole, 40, 40, "g@\nW%", &style);
    uint64_t seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        const uint32_t x = random_bits(&seed) % 100, y = random_bits(&seed) % 100;
        const chiral_image part = blank(20, 20);
        chiral_image_draw_text(&part, 40 - (int32_t)x, 40 - (int32_t)y, "g@\nW%", &style);
        chiral_image_draw_text(&part, INT32_MAX, INT32_MIN, "far", &style);
        for (uint32_t row = 0; row < 20; row++)
            assert_memory_equal(at(&part, 0, row), at(&whole, x, y + row), 4 * 20);
        free(part.pixels);
    }
    free(whole.pixels);
}

enum { SIDE = 512 };

static chiral_image axes_from(const char *basis_text, double theta, double phi)
{
    chiral_basis basis;
    assert_true(chiral_basis_parse(basis_text, &basis, nullptr));
    chiral_scene *scene = chiral_scene_create(basis, nullptr);
    chiral_renderer *renderer = chiral_renderer_create(nullptr, nullptr);
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = SIDE;
    settings.background = CHIRAL_BACKGROUND_TRANSPARENT;
    settings.axes = true;
    const chiral_camera camera =
        chiral_camera_orbit(basis, (chiral_vec3){}, (chiral_spherical){theta, phi, 1});
    const chiral_image image = blank(SIDE, SIDE);
    assert_true(chiral_render(renderer, scene, &camera, &settings,
                              &(chiral_target){.color = image.pixels}, nullptr));
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(scene);
    return image;
}

/* The middle of the pixels in which one channel clearly leads. */
static chiral_vec3 middle_of(const chiral_image *image, int channel)
{
    chiral_vec3 sum = {};
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++) {
            const uint8_t *pixel = at(image, x, y);
            if (pixel[channel] > 60 + fmax(pixel[(channel + 1) % 3], pixel[(channel + 2) % 3]))
                sum = (chiral_vec3){sum.x + x, sum.y + y, sum.z + 1};
        }
    assert_true(sum.z > 20);
    return (chiral_vec3){sum.x / sum.z, sum.y / sum.z, 0};
}

static void axes_turn_with_the_camera_and_name_their_hand(void **)
{
    static const struct {
        const char *basis, *hand;
        double theta, phi;
        int across, upward, end_on, sign;
    } cases[] = {
        {"opengl", "right-handed", 90, -90, 0, 1, 2, 1},
        {"opengl", "right-handed", 90, 0, 2, 1, 0, -1},
        {"unity", "left-handed", 90, 0, 2, 1, 0, 1},
        {"blender", "right-handed", 0, -90, 0, 1, 2, 1},
        {"unreal", "left-handed", 90, -90, 1, 2, 0, 1},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const chiral_image image = axes_from(cases[i].basis, cases[i].theta, cases[i].phi);
        const chiral_vec3 centre = middle_of(&image, cases[i].end_on);
        const chiral_vec3 across = middle_of(&image, cases[i].across);
        const chiral_vec3 upward = middle_of(&image, cases[i].upward);
        assert_true(cases[i].sign * (across.x - centre.x) > 20 && fabs(across.y - centre.y) < 4);
        assert_true(centre.y - upward.y > 20 && fabs(upward.x - centre.x) < 4);

        const chiral_image words = blank(SIDE, 35);
        const chiral_text_style style = chiral_text_style_default();
        chiral_image_draw_text(&words, 9, 0, cases[i].hand, &style);
        assert_memory_equal(at(&image, 0, SIDE - 35), words.pixels, 4 * SIDE * 35);
        free(words.pixels);
        free(image.pixels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_glyph_is_its_own_and_stays_near_its_cell),
        cmocka_unit_test(straight_strokes_are_sharp_at_every_size),
        cmocka_unit_test(a_panel_is_measured_and_blended_with_straight_alpha),
        cmocka_unit_test(text_over_an_edge_is_only_cut),
        cmocka_unit_test(axes_turn_with_the_camera_and_name_their_hand),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
