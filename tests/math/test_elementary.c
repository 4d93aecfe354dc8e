/* Our elementary functions against libm's in long double. */
#include "math/elementary.h"
#include "support/check.h"

#include <float.h>
#include <math.h>

enum { TRIALS = 20000 };

static const long double RADIANS_PER_DEGREE = 3.14159265358979323846264338327950288L / 180;

#define assert_within_ulps(actual, expected, ulps)                                                 \
    assert_near(actual, (double)(expected), fabs((double)(expected)) * DBL_EPSILON * (ulps))

static void sines_and_cosines_match(void **)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const double degrees = random_between(&seed, -1, 1) * (i % 2 ? 400 : 1e9);
        const long double radians = fmodl(degrees, 360) * RADIANS_PER_DEGREE;
        assert_near(sin_degrees(degrees), (double)sinl(radians), 2 * DBL_EPSILON);
        assert_near(cos_degrees(degrees), (double)cosl(radians), 2 * DBL_EPSILON);
        const double acute = ldexp(random_between(&seed, -89, 89), -(i % 50));
        assert_within_ulps(tan_degrees(acute), tanl(acute * RADIANS_PER_DEGREE), 4);
    }
}

static void right_angles_are_exact(void **)
{
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -12; quarter <= 12; quarter++) {
        assert_near(sin_degrees(90.0 * quarter), sines[quarter & 3], 0);
        assert_near(cos_degrees(90.0 * quarter), sines[(quarter + 1) & 3], 0);
    }
    for (int quarter = -1; quarter <= 2; quarter++)
        assert_near(atan2_degrees(sines[quarter & 3], sines[(quarter + 1) & 3]), 90 * quarter, 0);
    assert_near(atan2_degrees(-7, -7), -135, 0);
    assert_near(atan2_degrees(0, 0), 0, 0);
    assert_true(isnan(sin_degrees(INFINITY)) && isnan(cos_degrees(NAN)));
}

static void inverse_functions_match(void **)
{
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const double y = ldexp(random_between(&seed, -1, 1), i % 41 - 20);
        const double x = random_between(&seed, -1, 1);
        assert_within_ulps(atan2_degrees(y, x), atan2l(y, x) / RADIANS_PER_DEGREE, 4);
        assert_within_ulps(acos_degrees(x), acosl(x) / RADIANS_PER_DEGREE, 4);
    }
    assert_near(acos_degrees(1.001), 0, 0);
    assert_near(acos_degrees(-1.001), 180, 0);
}

static void powers_and_logarithms_match(void **)
{
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const double exponent = random_between(&seed, -1000, 1000) / (1 + i % 500);
        const double power = exp2(exponent), base = random_between(&seed, 0.01, 4);
        assert_within_ulps(math_exp2(exponent), exp2l(exponent), 2);
        assert_within_ulps(math_log2(power), log2l(power), 4);
        assert_within_ulps(math_pow(base, 2.4), powl(base, 2.4), 16);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        assert_near(math_exp2(exponent), ldexp(1, exponent), 0);
        assert_near(math_log2(ldexp(1, exponent)), exponent, 0);
    }
    assert_true(isinf(math_exp2(1e300)));
    assert_near(math_exp2(-1e300), 0, 0);
    assert_near(math_pow(-2, 2), 0, 0);
}

static void clamping_removes_nan(void **)
{
    assert_near(math_clamp(NAN, 2, 3), 2, 0);
    assert_near(math_clamp(INFINITY, 2, 3), 3, 0);
    assert_near(math_clamp(2.5, 2, 3), 2.5, 0);
    assert_near(math_min(NAN, 4), 4, 0);
    assert_near(math_max(NAN, 1), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sines_and_cosines_match), cmocka_unit_test(right_angles_are_exact),
        cmocka_unit_test(inverse_functions_match), cmocka_unit_test(powers_and_logarithms_match),
        cmocka_unit_test(clamping_removes_nan),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
