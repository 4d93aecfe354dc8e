/* Sampling keyframes. */
#include "support/vectors.h"

#include "base/memory.h"
#include "scene/animation.h"

static double sample_first(const animation_channel *channel, double seconds)
{
    double value[4];
    channel_sample(channel, seconds, value);
    return value[0];
}

static void steps_and_lines_pass_through_their_keys_and_stop_at_the_ends(void **)
{
    animation_channel channel = {.property = ANIMATED_WEIGHTS,
                                 .key_count = 5,
                                 .width = 1,
                                 .times = (const float[]){-1, 0.1F, 2, 2, 4},
                                 .values = (const float[]){5, 6, 7, 20, 10}};
    const double seconds[] = {-INFINITY, -1, -0.45, 0.1, 2, 2.5, 4, 1e300};
    const double expected[][COUNT_OF(seconds)] = {[KEYS_STEP] = {5, 5, 5, 6, 20, 20, 10, 10},
                                                  [KEYS_LINEAR] = {5, 5, 5.5, 6, 20, 17.5, 10, 10}};
    for (channel.interpolation = 0; channel.interpolation < KEYS_CUBIC; channel.interpolation++)
        for (size_t i = 0; i < COUNT_OF(seconds); i++)
            assert_near(sample_first(&channel, seconds[i]), expected[channel.interpolation][i],
                        1e-6);
    channel.interpolation = KEYS_LINEAR;
    channel.key_count = 1;
    assert_near(sample_first(&channel, 3), 5, 0);
}

/* A Hermite spline through a cubic's values and slopes is that cubic: here t³ - 2t. */
static void a_spline_reproduces_a_cubic(void **)
{
    const animation_channel channel = {.property = ANIMATED_WEIGHTS,
                                       .interpolation = KEYS_CUBIC,
                                       .key_count = 3,
                                       .width = 1,
                                       .times = (const float[]){0, 1, 4},
                                       .values = (const float[]){99, 0, -2, 1, -1, 1, 46, 56, 99}};
    for (int step = -8; step < 40; step++) {
        const double t = math_clamp(step / 8.0, 0, 4);
        assert_near(sample_first(&channel, step / 8.0), t * t * t - 2 * t, 1e-12);
    }
}

static void rotations_turn_evenly_the_short_way(void **)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 500; trial++) {
        const vec3 axis = random_vec3(&seed, 1);
        const double start = random_between(&seed, -360, 360), t = random_between(&seed, 0, 1);
        const double turn = trial % 10 == 0 ? 0 : random_between(&seed, -179, 179);
        float keys[2 * 4];
        for (int key = 0; key < 2; key++) {
            /* Any multiple of a quaternion is the same rotation. */
            const double length = random_between(&seed, 0.5, 2);
            const double factor = random_bits(&seed) % 2 ? length : -length;
            const chiral_quat q = chiral_quat_from_axis(axis, start + key * turn);
            vec3_to_floats(vec3_scale((vec3){q.x, q.y, q.z}, factor), keys + 4 * key);
            keys[4 * key + 3] = (float)(q.w * factor);
        }
        const animation_channel channel = {.property = ANIMATED_ROTATION,
                                           .interpolation = KEYS_LINEAR,
                                           .key_count = 2,
                                           .width = 4,
                                           .times = (const float[]){0, 1},
                                           .values = keys};
        double v[4];
        channel_sample(&channel, t, v);
        const chiral_quat q = chiral_quat_from_axis(axis, start + t * turn);
        const double sign = v[0] * q.x + v[1] * q.y + v[2] * q.z + v[3] * q.w < 0 ? -1 : 1;
        assert_near_vector(vec3_scale((vec3){v[0], v[1], v[2]}, sign), (vec3){q.x, q.y, q.z}, 1e-6);
        assert_near(sign * v[3], q.w, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_and_lines_pass_through_their_keys_and_stop_at_the_ends),
        cmocka_unit_test(a_spline_reproduces_a_cubic),
        cmocka_unit_test(rotations_turn_evenly_the_short_way),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
