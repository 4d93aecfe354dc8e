/* Environments against integrals taken over the source picture, pixel by pixel. */
#include "base/memory.h"
#include "image/encoders.h"
#include "image/filter/levels.h"
#include "math/vector.h"
#include "simd/targets.h"
#include "support/scratch.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RED, GREEN, BLUE, EXPONENT, WIDTH = 256, HEIGHT = 128 };

typedef struct panorama {
    int width, height;
    uint8_t (*pixels)[4];
} panorama;

static panorama uniform(int width, int height, const uint8_t rgbe[4])
{
    const panorama picture = {width, height, calloc((size_t)width * height, 4)};
    for (int i = 0; i < width * height; i++)
        memcpy(picture.pixels[i], rgbe, 4);
    return picture;
}

static blob file_of(panorama picture)
{
    char header[64];
    snprintf(header, sizeof header, "#?RADIANCE\n\n-Y %d +X %d\n", picture.height, picture.width);
    return make_radiance(header, *picture.pixels, picture.width, picture.height, false);
}

static chiral_environment *prepare(panorama picture, uint32_t threads)
{
    const blob file = file_of(picture);
    thread_pool *pool = pool_create(threads);
    chiral_environment *environment =
        environment_decode((byte_span){file.bytes, file.size}, "sky", 16384, pool, nullptr);
    assert_non_null(environment);
    pool_destroy(pool);
    free(file.bytes);
    return environment;
}

/* In glTF's axes u = 1/2 + atan2(z, x) / 2π and v = 0 at +y. The viewer's forward is -z there. */
static vec3 pixel_direction(panorama picture, int index)
{
    const int row = index / picture.width;
    const double phi = ((index % picture.width + 0.5) / picture.width - 0.5) * 2 * M_PI;
    const double theta = (row + 0.5) / picture.height * M_PI;
    return (vec3){sin(theta) * cos(phi), cos(theta), -sin(theta) * sin(phi)};
}

static double pixel_solid_angle(panorama picture, int index)
{
    const int row = index / picture.width;
    return 2 * M_PI / picture.width *
           (cos(M_PI * row / picture.height) - cos(M_PI * (row + 1) / picture.height));
}

static double pixel_value(panorama picture, int index, int channel)
{
    return ldexp(picture.pixels[index][channel], picture.pixels[index][EXPONENT] - 136);
}

/* Columns and rows count from the border. */
static double texel_value(const chiral_environment *environment, environment_level level,
                          uint32_t column, uint32_t row, int channel)
{
    const environment_texel texel =
        environment->texels[level.first_texel + row * (level.side + 2) + column];
    const uint32_t bits = (uint32_t)(uint16_t[]){texel.red, texel.green, texel.blue}[channel] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Not of unit length. A border texel is where the fold of its edge puts it. */
static vec3 texel_point(environment_level level, uint32_t column, uint32_t row)
{
    double x = (2.0 * column - 1) / level.side - 1, z = (2.0 * row - 1) / level.side - 1;
    if (fabs(x) > 1) {
        x = copysign(2, x) - x;
        z = -z;
    }
    if (fabs(z) > 1) {
        z = copysign(2, z) - z;
        x = -x;
    }
    const double y = 1 - fabs(x) - fabs(z);
    return y >= 0 ? (vec3){x, y, z} : (vec3){copysign(1 - fabs(z), x), y, copysign(1 - fabs(x), z)};
}

static void expect_everywhere(panorama picture, const double color[3])
{
    chiral_environment *environment = prepare(picture, 0);
    for (int i = 0; i <= ENVIRONMENT_LEVELS; i++) {
        const environment_level level =
            i < ENVIRONMENT_LEVELS ? environment->levels[i] : environment->irradiance;
        for (uint32_t row = 0; row < level.side + 2; row++)
            for (uint32_t column = 0; column < level.side + 2; column++)
                for (int channel = RED; channel <= BLUE; channel++)
                    assert_near(texel_value(environment, level, column, row, channel),
                                color[channel], 0);
    }
    chiral_environment_destroy(environment);
    free(picture.pixels);
}

static void a_furnace_is_exact_at_every_level_and_stays_finite(void **)
{
    expect_everywhere(uniform(7, 5, (uint8_t[]){128, 96, 255, 129}),
                      (double[]){1, 0.75, 255.0 / 128});
    expect_everywhere(uniform(1, 1, (uint8_t[]){0, 0, 0, 0}), (double[]){0, 0, 0});
    expect_everywhere(uniform(2, 1, (uint8_t[]){128, 64, 0, 255}), (double[]){0x1p39, 0x1p38, 0});
}

/* Each channel rises along one axis, from 1 to 3. */
static panorama compass(void)
{
    const panorama picture = uniform(WIDTH, HEIGHT, (uint8_t[]){0, 0, 0, 130});
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const vec3 d = pixel_direction(picture, i);
        for (int channel = RED; channel <= BLUE; channel++)
            picture.pixels[i][channel] = (uint8_t)(128.5 + 64 * (double[]){d.x, d.y, d.z}[channel]);
    }
    return picture;
}

/* The cosine lobe keeps two thirds of a linear slope. Values are rounded to 1/64 three times. */
static void directions_and_borders_are_right(void **)
{
    const panorama picture = compass();
    chiral_environment *environment = prepare(picture, 0);
    for (int matte = 0; matte < 2; matte++) {
        const environment_level level = matte ? environment->irradiance : environment->levels[0];
        for (uint32_t row = 0; row < level.side + 2; row++) {
            for (uint32_t column = 0; column < level.side + 2; column++) {
                const vec3 slope = vec3_scale(vec3_normalize(texel_point(level, column, row)),
                                              matte ? 2.0 / 3 : 1);
                assert_near(texel_value(environment, level, column, row, RED), 2 + slope.x, 0.03);
                assert_near(texel_value(environment, level, column, row, GREEN), 2 + slope.y, 0.03);
                assert_near(texel_value(environment, level, column, row, BLUE), 2 + slope.z, 0.03);
            }
        }
    }
    chiral_environment_destroy(environment);
    free(picture.pixels);
}

/* A noisy sky with a sun of one pixel that outshines all the rest. */
static panorama sunny(int width, int sun_column, int sun_row)
{
    const panorama picture = uniform(width, width / 2, (uint8_t[]){200, 0, 0, 126});
    uint64_t seed = 1;
    for (int i = 0; i < width * width / 2; i++)
        picture.pixels[i][GREEN] = (uint8_t)(i / width * 256 / width + random_bits(&seed) % 128);
    memcpy(picture.pixels[sun_row * width + sun_column], (uint8_t[]){255, 240, 200, 150}, 4);
    return picture;
}

static double level_energy(const chiral_environment *environment, environment_level level)
{
    double energy = 0;
    for (uint32_t row = 1; row <= level.side; row++) {
        for (uint32_t column = 1; column <= level.side; column++) {
            const double r = vec3_length(texel_point(level, column, row));
            energy += texel_value(environment, level, column, row, BLUE) / (r * r * r);
        }
    }
    return energy * 4 / level.side / level.side;
}

/* Only the sun is blue. Releases the picture. */
static void expect_energy_kept(panorama picture, double tolerance)
{
    double energy = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        if (picture.pixels[i][BLUE] > 0)
            energy += pixel_value(picture, i, BLUE) * pixel_solid_angle(picture, i);
    }
    chiral_environment *environment = prepare(picture, 0);
    for (int level = 0; level < ENVIRONMENT_LEVELS; level++)
        assert_near(level_energy(environment, environment->levels[level]) / energy, 1, tolerance);
    chiral_environment_destroy(environment);
    free(picture.pixels);
}

static void a_sun_keeps_its_energy_on_seams_and_near_poles(void **)
{
    expect_energy_kept(sunny(WIDTH, 0, 100), 0.05);
    expect_energy_kept(sunny(WIDTH, 64, 64), 0.05);
    expect_energy_kept(sunny(WIDTH, 186, 124), 0.05);
    expect_energy_kept(sunny(2048, 254, 5), 0.05);

    const panorama window = sunny(WIDTH, 40, 30);
    for (int i = 1; i < 100; i++)
        memcpy(window.pixels[(30 + i / 10) * WIDTH + 40 + i % 10], window.pixels[30 * WIDTH + 40],
               4);
    expect_energy_kept(window, 0.015);
}

typedef struct source_light {
    vec3 direction;
    double solid_angle, green;
} source_light;

static double ggx_mean(const source_light *lights, vec3 normal, double alpha)
{
    double sum = 0, weights = 0;
    for (const source_light *light = lights; light < lights + WIDTH * HEIGHT; light++) {
        const double n_dot_l = vec3_dot(normal, light->direction);
        if (n_dot_l <= 0)
            continue;
        const double n_dot_h = vec3_dot(normal, vec3_normalize(vec3_add(normal, light->direction)));
        const double root = alpha / (n_dot_h * n_dot_h * (alpha * alpha - 1) + 1);
        const double weight = root * root * n_dot_l * light->solid_angle;
        sum += weight * light->green;
        weights += weight;
    }
    return sum / weights;
}

/* Level 2's lobe is narrower than this picture's pixels, so summing those says nothing about it. */
static void levels_match_the_brute_force_integral(void **)
{
    const panorama picture = sunny(WIDTH, 3, 80);
    picture.pixels[80 * WIDTH + 3][EXPONENT] = 141;
    static source_light lights[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        lights[i] = (source_light){pixel_direction(picture, i), pixel_solid_angle(picture, i),
                                   pixel_value(picture, i, GREEN)};
    chiral_environment *environment = prepare(picture, 0);
    uint64_t seed = 2;
    for (int i = 3; i < ENVIRONMENT_LEVELS; i++) {
        const environment_level level = environment->levels[i];
        for (int trial = 0; trial < 100; trial++) {
            const uint32_t column = trial % 4 ? random_bits(&seed) % (level.side + 2) : 0;
            const uint32_t row = random_bits(&seed) % (level.side + 2);
            const double expected =
                ggx_mean(lights, vec3_normalize(texel_point(level, column, row)),
                         pow(i / (ENVIRONMENT_LEVELS - 1.0), 4));
            assert_near(texel_value(environment, level, column, row, GREEN) / expected, 1, 0.05);
        }
    }
    chiral_environment_destroy(environment);
    free(picture.pixels);
}

static void expect_same_bits(const chiral_environment *a, const chiral_environment *b)
{
    const environment_level last = a->levels[ENVIRONMENT_LEVELS - 1];
    assert_memory_equal(a->texels, b->texels,
                        (last.first_texel + (last.side + 2) * (last.side + 2)) *
                            sizeof(environment_texel));
}

/* The width is no multiple of any vector's, and takes several samples a texel. */
static void every_instruction_set_gives_the_same_bits(void **)
{
    static environment_filter *const filters[] = TARGET_TABLE(environment_filter);
    const panorama picture = sunny(1030, 1029, 3);
    chiral_environment *expected = prepare(picture, 0);
    const blob file = file_of(picture);
    for (chiral_isa isa = CHIRAL_ISA_SSE2; isa < COUNT_OF(filters); isa++) {
        if (!chiral_isa_is_available(isa))
            continue;
        radiance_image image;
        chiral_environment actual;
        assert_true(radiance_decode((byte_span){file.bytes, file.size}, 1030, &image, nullptr));
        assert_true(filters[isa](&actual, &image, nullptr));
        expect_same_bits(expected, &actual);
        free(actual.texels);
        free(image.pixels);
    }
    chiral_environment_destroy(expected);
    free(file.bytes);
    free(picture.pixels);
}

static void threads_and_the_callers_rounding_change_no_bit(void **)
{
    const panorama picture = sunny(WIDTH, 100, 30);
    const blob file = file_of(picture);
    assert_true(file_replace("sky.hdr", &(byte_span){file.bytes, file.size}, 1, nullptr));
    chiral_environment *alone = prepare(picture, 1);
    fesetround(FE_DOWNWARD);
    chiral_environment *shared = chiral_environment_load("sky.hdr", 7, nullptr);
    fesetround(FE_TONEAREST);
    assert_non_null(shared);
    expect_same_bits(alone, shared);
    chiral_environment_destroy(alone);
    chiral_environment_destroy(shared);

    chiral_error error;
    assert_true(file_replace("sky.hdr", &(byte_span){file.bytes, file.size - 1}, 1, nullptr));
    assert_null(chiral_environment_load("sky.hdr", 0, &error));
    assert_string_equal(error.message, "sky.hdr: is truncated");
    free(file.bytes);
    free(picture.pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_furnace_is_exact_at_every_level_and_stays_finite),
        cmocka_unit_test(directions_and_borders_are_right),
        cmocka_unit_test(a_sun_keeps_its_energy_on_seams_and_near_poles),
        cmocka_unit_test(levels_match_the_brute_force_integral),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        scratch_test(threads_and_the_callers_rounding_change_no_bit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
