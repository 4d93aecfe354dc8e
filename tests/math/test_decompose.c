/* Splitting transforms into T·R·S. */
#include "base/memory.h"
#include "math/geometry.h"

static chiral_trs factors_of(const chiral_transform *transform)
{
    chiral_trs trs;
    assert_true(chiral_transform_decompose(transform, &trs));
    const chiral_transform again =
        chiral_transform_from_trs(trs.translation, trs.rotation, trs.scale);
    for (int column = 0; column < 4; column++)
        assert_same_vector(transform_column(&again, column), transform_column(transform, column));
    const chiral_quat q = trs.rotation;
    assert_near(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w, 1, 1e-12);
    return trs;
}

static void a_mirror_stays_a_negative_scale(void **)
{
    const vec3 scales[] = {{-2, 3, 4}, {2, -3, 4}, {1, 1, -1}, {-2, -3, -4}};
    const chiral_quat turn = chiral_quat_from_axis((vec3){1, 2, 3}, 25);
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        const chiral_transform t = chiral_transform_from_trs((vec3){5, 6, 7}, turn, scales[i]);
        const chiral_trs trs = factors_of(&t);
        assert_same_vector(trs.scale, scales[i]);
        assert_near(trs.rotation.w, turn.w, 1e-12);
    }
}

static void any_product_of_factors_splits_again(void **)
{
    uint64_t seed = 7;
    for (int i = 0; i < 4000; i++) {
        const double degrees = i % 3 ? random_between(&seed, -360, 360) : 180;
        vec3 scale = random_vector(&seed);
        const int flattened = i % 16 < 8 ? i % 8 : 0;
        scale = (vec3){flattened & 1 ? 0 : scale.x, flattened & 2 ? 0 : scale.y,
                       flattened & 4 ? 0 : scale.z};
        const chiral_quat turn = chiral_quat_from_axis(random_vector(&seed), degrees);
        const chiral_transform t = chiral_transform_from_trs(random_vector(&seed), turn, scale);
        const vec3 found = factors_of(&t).scale;
        assert_int_equal(found.x < 0 || found.y < 0 || found.z < 0,
                         scale.x * scale.y * scale.z < 0);
    }
}

static void shear_is_reported_but_rounding_is_not(void **)
{
    const chiral_transform sheared = {{{1, 0.001, 0, 5}, {0, 1, 0, 6}, {0, 0, -2, 7}}};
    const chiral_transform collapsed = {{{1, 1, 0, 0}, {0, 0, 0, 0}, {0, 0, 1, 0}}};
    const chiral_transform rounded = {
        {{0.866025, -0.5, 0, 0}, {0.499999, 0.866026, 0, 0}, {0, 0, 1, 0}}};
    chiral_trs trs;
    assert_false(chiral_transform_decompose(&sheared, &trs));
    assert_same_vector(trs.translation, (vec3){5, 6, 7});
    assert_near(trs.scale.z, -2, 1e-12);
    assert_false(chiral_transform_decompose(&collapsed, &trs));
    assert_true(chiral_transform_decompose(&rounded, &trs));
    assert_near(trs.rotation.z, sin(MATH_PI / 12), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mirror_stays_a_negative_scale),
        cmocka_unit_test(any_product_of_factors_splits_again),
        cmocka_unit_test(shear_is_reported_but_rounding_is_not),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
