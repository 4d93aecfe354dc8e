/* Textures that are packed from files while those are decoded. */
#include "image/encoders.h"
#include "support/scratch.h"

#include <chiral/chiral.h>

#include <stdlib.h>
#include <string.h>

enum { SIDE = 160, PIXELS = SIDE * SIDE };

static void count_warning(void *count, const char *message)
{
    assert_non_null(strstr(message, "is truncated; it is left out"));
    ++*(int *)count;
}

/* Draws a square with three maps that share one texture. Returns the number of warnings. */
static int draw(const char *color, const char *normal, const char *roughness, uint32_t threads,
                uint8_t *pixels)
{
    static const char square[] = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                                 "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    char library[128];
    snprintf(library, sizeof library, "newmtl a\nmap_Kd %s\nnorm %s\nmap_Pr %s\n", color, normal,
             roughness);
    assert_true(chiral_file_save("a.mtl", library, strlen(library), nullptr));
    assert_true(chiral_file_save("a.obj", square, strlen(square), nullptr));
    chiral_scene *scene = chiral_scene_load("a.obj", nullptr, nullptr);
    assert_non_null(scene);

    int warnings = 0;
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = threads;
    options.warnings = (chiral_warnings){.report = count_warning, .user = &warnings};
    chiral_renderer *renderer = chiral_renderer_create(&options, nullptr);
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = SIDE;
    chiral_camera camera;
    assert_true(chiral_scene_camera(scene, &settings, &camera, nullptr));
    assert_true(chiral_render(renderer, scene, &camera, &settings,
                              &(chiral_target){.color = pixels}, nullptr));
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(scene);
    return warnings;
}

/* Saves the first `percent` of a JPEG of noise. */
static void save_noise(const char *path, uint64_t seed, size_t percent)
{
    static uint8_t pixels[3 * PIXELS];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i % 3 == 2 ? 230 : 64 + random_bits(&seed) % 128);
    const blob file = make_jpeg(pixels, SIDE, SIDE, (jpeg_kind){3, 1, 1, false});
    assert_true(chiral_file_save(path, file.bytes, file.size * percent / 100, nullptr));
    free(file.bytes);
}

static void save_plain(const char *path, uint8_t red_and_green)
{
    static uint8_t pixels[4 * PIXELS];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 4 < 2 ? red_and_green : 255;
    assert_true(chiral_image_save_png(&(chiral_image){SIDE, SIDE, pixels}, path, 0, nullptr));
}

static void a_file_that_breaks_halfway_leaves_nothing_in_the_texture(void **)
{
    static uint8_t expected[4 * PIXELS], actual[4 * PIXELS];
    save_noise("one.jpg", 1, 100);
    save_noise("two.jpg", 2, 100);
    save_noise("cut.jpg", 3, 60);
    save_plain("white.png", 255);
    save_plain("flat.png", 128);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        assert_int_equal(draw("white.png", "one.jpg", "two.jpg", 1, expected), 0);
        assert_int_equal(draw("cut.jpg", "one.jpg", "two.jpg", threads, actual), 1);
        assert_memory_equal(actual, expected, sizeof actual);

        assert_int_equal(draw("one.jpg", "flat.png", "white.png", 1, expected), 0);
        assert_int_equal(draw("one.jpg", "cut.jpg", "cut.jpg", threads, actual), 1);
        assert_memory_equal(actual, expected, sizeof actual);
    }
    draw("one.jpg", "two.jpg", "white.png", 1, actual);
    assert_memory_not_equal(actual, expected, sizeof actual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_that_breaks_halfway_leaves_nothing_in_the_texture),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
