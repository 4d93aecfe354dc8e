/* Colours and textures of unlit surfaces, which must come out as they went in. */
#include "render/stage.h"

#include <string.h>

/* Each channel takes every value once. */
static void fill_with_every_byte(uint8_t pixels[256][4])
{
    for (int i = 0; i < 256; i++)
        memcpy(pixels[i], (uint8_t[]){(uint8_t)i, (uint8_t)(255 - i), (uint8_t)(i * 37), 255}, 4);
}

static chiral_color color_of(const uint8_t pixel[4])
{
    return chiral_color_from_srgb((uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]));
}

/* With the tone curve and an exposure that must both leave such colours alone. */
static chiral_settings graded_settings(uint32_t side, uint32_t samples)
{
    chiral_settings settings = plain_settings(side, side);
    settings.samples = samples;
    settings.tonemap = CHIRAL_TONEMAP_NEUTRAL;
    settings.exposure_stops = 1;
    return settings;
}

static void assert_canvas_shows(chiral_scene *canvas, uint8_t pixels[256][4])
{
    for (size_t i = 0; i < COUNT_OF(SAMPLE_COUNTS); i++) {
        const chiral_settings settings = graded_settings(16, SAMPLE_COUNTS[i]);
        picture image = take_canvas(canvas, &settings);
        assert_memory_equal(image.target.color, pixels, 256 * 4);
        picture_free(&image);
    }
    chiral_scene_destroy(canvas);
}

static void every_byte_survives_as_a_materials_colour(void **)
{
    uint8_t pixels[256][4];
    fill_with_every_byte(pixels);
    chiral_scene *canvas = new_canvas();
    for (int i = 0; i < 256; i++) {
        const chiral_color color = color_of(pixels[i]);
        const float x = (float)(i & 15), y = (float)(i >> 4);
        show_rectangle(canvas, (rectangle){x, y, x + 1, y + 1, 1},
                       unlit(color.r, color.g, color.b));
    }
    assert_canvas_shows(canvas, pixels);
}

static void every_byte_survives_in_a_texture(void **)
{
    uint8_t pixels[256][4];
    fill_with_every_byte(pixels);
    for (int filter = CHIRAL_FILTER_LINEAR; filter <= CHIRAL_FILTER_NEAREST; filter++) {
        chiral_scene *canvas = new_canvas();
        chiral_material material = unlit(1, 1, 1);
        chiral_map *map = &material.maps[CHIRAL_MAP_COLOR];
        map->image = add_image(canvas, 16, 16, (uint8_t *)pixels);
        map->magnify = map->minify = (chiral_filter)filter;
        show_rectangle(canvas, (rectangle){0, 0, 16, 16, 1}, material);
        assert_canvas_shows(canvas, pixels);
    }
}

static void every_byte_survives_as_the_background(void **)
{
    uint8_t pixels[256][4];
    fill_with_every_byte(pixels);
    chiral_scene *canvas = new_canvas();
    show_rectangle(canvas, (rectangle){0, 0, 1, 1, 1}, unlit(1, 1, 1));
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (int i = 0; i < 256; i++) {
        chiral_settings settings = graded_settings(2, SAMPLE_COUNTS[i % 3]);
        settings.background_color = color_of(pixels[i]);
        const chiral_camera camera = canvas_camera(&settings);
        picture image = take_with(renderer, canvas, &camera, &settings);
        assert_memory_equal(pixel_at(&image, 1, 0), pixels[i], 4);
        picture_free(&image);
    }
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(canvas);
}

static int wrap_texel(int texel, int size, chiral_wrap wrap)
{
    if (wrap == CHIRAL_WRAP_CLAMP)
        return texel < 0 ? 0 : texel >= size ? size - 1 : texel;
    const int period = wrap == CHIRAL_WRAP_MIRROR ? 2 * size : size;
    const int place = (texel % period + period) % period;
    return place < size ? place : period - 1 - place;
}

/* Bilinear filtering in linear light, at a position in texels. */
static vec3 filtered(const chiral_image *texture, const chiral_map *map, double x, double y)
{
    const bool nearest = map->magnify == CHIRAL_FILTER_NEAREST;
    x = nearest ? floor(x) : x - 0.5;
    y = nearest ? floor(y) : y - 0.5;
    vec3 sum = {};
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)floor(x) + corner % 2, row = (int)floor(y) + corner / 2;
        const uint8_t *texel =
            texture->pixels +
            4 * (wrap_texel(row, (int)texture->height, map->wrap_v) * texture->width +
                 wrap_texel(column, (int)texture->width, map->wrap_u));
        const vec3 color = {linear_from_byte(texel[0]), linear_from_byte(texel[1]),
                            linear_from_byte(texel[2])};
        sum = vec3_add(sum, vec3_scale(color, (1 - fabs(x - column)) * (1 - fabs(y - row))));
    }
    return sum;
}

/* The picture spans UVs from -2 to 2, at four pixels a texel. */
static void check_wrapping(const chiral_image *texture, chiral_wrap wrap_u, chiral_wrap wrap_v,
                           chiral_filter filter)
{
    const chiral_settings settings = plain_settings(16 * texture->width, 16 * texture->height);
    chiral_scene *canvas = new_canvas();
    chiral_material material = unlit(1, 1, 1);
    chiral_map *map = &material.maps[CHIRAL_MAP_COLOR];
    *map =
        (chiral_map){.image = add_image(canvas, texture->width, texture->height, texture->pixels),
                     .uv_transform = {{4, 0, -2}, {0, 4, -2}},
                     .wrap_u = wrap_u,
                     .wrap_v = wrap_v,
                     .magnify = filter};
    show_rectangle(canvas, (rectangle){0, 0, (float)settings.width, (float)settings.height, 1},
                   material);
    picture image = take_canvas(canvas, &settings);
    for (uint32_t y = 0; y < image.height; y++) {
        for (uint32_t x = 0; x < image.width; x++) {
            const vec3 color = filtered(texture, map, (x + 0.5) / 4 - 2 * texture->width,
                                        (y + 0.5) / 4 - 2 * texture->height);
            assert_pixel(&image, x, y, 1.5, color.x, color.y, color.z);
        }
    }
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static void textures_wrap_and_filter_in_linear_light(void **)
{
    uint8_t pixels[5 * 4 * 4];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)random_bits(&seed);
    const chiral_image textures[] = {{4, 4, pixels}, {5, 3, pixels}, {1, 2, pixels}};
    for (size_t i = 0; i < COUNT_OF(textures); i++)
        for (int mode = 0; mode < 18; mode++)
            check_wrapping(&textures[i], (chiral_wrap)(mode % 3), (chiral_wrap)(mode / 3 % 3),
                           (chiral_filter)(mode / 9));
}

/* Upright stripes, four texels black and four white, at four texels a pixel across them. Level 2
 * shows them as black and white columns, and level 3 is an even grey. The shrinking along them
 * chooses the level, which is the logarithm of the larger of the two. */
static void check_level(float texels_down, chiral_mipmaps mipmaps, double grey_share)
{
    enum { SIDE = 64 };
    uint8_t pixels[SIDE * SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++)
        memset(pixels[i], i & 4 ? 255 : 0, 4);
    chiral_scene *canvas = new_canvas();
    chiral_material material = unlit(1, 1, 1);
    material.maps[CHIRAL_MAP_COLOR] =
        (chiral_map){.image = add_image(canvas, SIDE, SIDE, (uint8_t *)pixels),
                     .uv_transform = {{4, 0, 0}, {0, texels_down, 0}},
                     .mipmaps = mipmaps};
    show_rectangle(canvas, (rectangle){0, 0, SIDE, SIDE, 1}, material);
    const chiral_settings settings = plain_settings(SIDE, SIDE);
    picture image = take_canvas(canvas, &settings);
    /* Between levels, the logarithm may be a linear estimate, which is up to 0.05 low. */
    const double tolerance = grey_share == floor(grey_share) ? 0.006 : 0.03;
    for (uint32_t x = 0; x < SIDE; x++)
        assert_near(linear_from_byte(pixel_at(&image, x, x)[1]),
                    (1 - grey_share) * (x % 2) + grey_share / 2, tolerance);
    picture_free(&image);
    chiral_scene_destroy(canvas);
}

static void the_mip_level_follows_the_footprint(void **)
{
    check_level(1, CHIRAL_MIPMAPS_LINEAR, 0);
    check_level(4, CHIRAL_MIPMAPS_LINEAR, 0);
    check_level(exp2f(2.25F), CHIRAL_MIPMAPS_LINEAR, 0.25);
    check_level(exp2f(2.5F), CHIRAL_MIPMAPS_LINEAR, 0.5);
    check_level(8, CHIRAL_MIPMAPS_LINEAR, 1);
    check_level(1000, CHIRAL_MIPMAPS_LINEAR, 1);
    check_level(exp2f(2.3F), CHIRAL_MIPMAPS_NEAREST, 0);
    check_level(exp2f(2.7F), CHIRAL_MIPMAPS_NEAREST, 1);
    check_level(32, CHIRAL_MIPMAPS_NONE, 0);
}

/* The corners are red, green and blue, so a pixel's colour is its barycentric weights. */
static void colours_and_uvs_are_interpolated_in_perspective(void **)
{
    uint8_t ramp[256][4];
    for (int i = 0; i < 256; i++)
        memset(ramp[i], (int)lround(byte_from_linear(0.5 + (i + 0.5) / 512)), 4);
    chiral_scene *scene = new_scene(chiral_basis_default());
    chiral_material material = unlit(1, 1, 1);
    material.maps[CHIRAL_MAP_COLOR] =
        (chiral_map){.image = add_image(scene, 256, 1, (uint8_t *)ramp),
                     .uv_set = 1,
                     .uv_transform = {{1, 0, 0}, {0, 1, 0}},
                     .wrap_u = CHIRAL_WRAP_CLAMP,
                     .mipmaps = CHIRAL_MIPMAPS_NONE};
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 3;
    mesh.positions = (const float[]){-2, -1, 1, 3, -1, -3, -2, 5, -20};
    mesh.colors = (const float[]){1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    mesh.uvs[0] = (const float[6]){};
    mesh.uvs[1] = (const float[]){0, 0, 0, 0, 1, 0};
    show_mesh(scene, mesh, material);

    const chiral_camera camera = {{0, 0, 0}, {0, 0, -1}, {0, 1, 0}, chiral_lens_default()};
    const chiral_settings settings = plain_settings(64, 64);
    picture image = take(scene, &camera, &settings);
    size_t covered = 0;
    for (uint32_t i = 0; i < 64 * 64; i++) {
        const vec3 weights = vec3_from_floats(image.target.barycentric + 3 * i);
        const vec3 color = vec3_scale(weights, 0.5 + weights.z / 2);
        assert_pixel(&image, i % 64, i / 64, 1.5, color.x, color.y, color.z);
        covered += image.target.instance[i] != 0;
    }
    assert_true(covered > 1000);
    picture_free(&image);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_survives_as_a_materials_colour),
        cmocka_unit_test(every_byte_survives_in_a_texture),
        cmocka_unit_test(every_byte_survives_as_the_background),
        cmocka_unit_test(textures_wrap_and_filter_in_linear_light),
        cmocka_unit_test(the_mip_level_follows_the_footprint),
        cmocka_unit_test(colours_and_uvs_are_interpolated_in_perspective),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
