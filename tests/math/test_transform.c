/* Affine transforms, quaternions and boxes. */
#include "math/geometry.h"

enum { TRIALS = 2000 };

static void scale_comes_first_then_rotation_then_translation(void **)
{
    const chiral_transform t = chiral_transform_from_trs(
        (vec3){10, 20, 30}, chiral_quat_from_axis((vec3){0, 0, 5}, 90), (vec3){2, 3, -4});
    assert_same_vector(chiral_transform_point(&t, (vec3){1, 1, 1}), (vec3){7, 22, 26});
    assert_same_vector(chiral_transform_direction(&t, (vec3){1, 1, 1}), (vec3){-3, 2, -4});
    assert_near(chiral_transform_determinant(&t), -24, 1e-12);
}

static void rotations_follow_rodrigues_formula(void **)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        const vec3 axis = random_vector(&seed), v = random_vector(&seed), k = vec3_normalize(axis);
        const double angle = random_between(&seed, -7, 7), length = random_between(&seed, -9, 9);
        const chiral_quat q = chiral_quat_from_axis(axis, degrees_from_radians(angle));
        const chiral_transform t = chiral_transform_from_trs(
            (vec3){}, (chiral_quat){q.x * length, q.y * length, q.z * length, q.w * length},
            (vec3){1, 1, 1});
        const vec3 along = vec3_scale(k, vec3_dot(k, v));
        assert_same_vector(chiral_transform_point(&t, v),
                           vec3_add(along, vec3_add(vec3_scale(vec3_sub(v, along), cos(angle)),
                                                    vec3_scale(vec3_cross(k, v), sin(angle)))));
    }
}

static void products_apply_the_right_factor_first(void **)
{
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        const chiral_transform a = random_transform(&seed), b = random_transform(&seed);
        const chiral_transform product = chiral_transform_multiply(&a, &b);
        const vec3 point = random_vector(&seed);
        assert_same_vector(chiral_transform_point(&product, point),
                           chiral_transform_point(&a, chiral_transform_point(&b, point)));
        assert_near(chiral_transform_determinant(&product),
                    chiral_transform_determinant(&a) * chiral_transform_determinant(&b), 1e-9);
    }
}

static void inverses_undo_at_any_scale(void **)
{
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        const double size = pow(10, random_between(&seed, -30, 30));
        const chiral_transform shape = random_transform(&seed);
        const chiral_transform scale =
            chiral_transform_from_trs((vec3){}, (chiral_quat){.w = 1}, (vec3){size, size, size});
        const chiral_transform t = chiral_transform_multiply(&scale, &shape);
        const vec3 point = random_vector(&seed);
        chiral_transform inverse;
        assert_true(chiral_transform_invert(&t, &inverse));
        assert_same_vector(chiral_transform_point(&inverse, chiral_transform_point(&t, point)),
                           point);
    }
}

static void a_flat_transform_has_cofactors_but_no_inverse(void **)
{
    const chiral_transform flat = {{{2, 0, 0, 1}, {0, 3, 0, 1}, {0, 0, 0, 1}}};
    const chiral_transform cofactors = transform_cofactors(&flat);
    chiral_transform inverse = chiral_transform_identity();
    assert_false(chiral_transform_invert(&flat, &inverse));
    assert_same_vector(chiral_transform_point(&inverse, (vec3){1, 2, 3}), (vec3){1, 2, 3});
    assert_same_vector(chiral_transform_direction(&cofactors, (vec3){1, 1, 1}), (vec3){0, 0, 6});
}

static void a_zero_scale_between_rotations_has_no_inverse_but_a_tiny_one_does(void **)
{
    uint64_t seed = 6;
    for (int i = 0; i < TRIALS; i++) {
        const chiral_quat turn = chiral_quat_from_axis(random_vector(&seed), 50);
        const chiral_transform child = random_transform(&seed);
        const chiral_transform flat = chiral_transform_from_trs((vec3){}, turn, (vec3){2, 0, 3});
        const chiral_transform thin = {{{2, 0, 0, 0}, {0, 1e-30, 0, 0}, {0, 0, 3, 0}}};
        chiral_transform product = chiral_transform_multiply(&flat, &child), inverse;
        assert_false(chiral_transform_invert(&product, &inverse));
        product = chiral_transform_multiply(&thin, &child);
        assert_true(chiral_transform_invert(&product, &inverse));
    }
}

static void cofactors_carry_cross_products(void **)
{
    uint64_t seed = 4;
    for (int i = 0; i < TRIALS; i++) {
        const chiral_transform t = random_transform(&seed), cofactors = transform_cofactors(&t);
        const vec3 a = random_vector(&seed), b = random_vector(&seed);
        assert_same_vector(
            chiral_transform_direction(&cofactors, vec3_cross(a, b)),
            vec3_cross(chiral_transform_direction(&t, a), chiral_transform_direction(&t, b)));
    }
}

static void a_transformed_box_is_the_box_of_its_corners(void **)
{
    uint64_t seed = 5;
    for (int i = 0; i < TRIALS; i++) {
        const chiral_transform t = random_transform(&seed);
        const vec3 ends[] = {random_vector(&seed), random_vector(&seed)};
        chiral_bounds box = bounds_empty(), expected = bounds_empty();
        assert_true(bounds_is_empty(&box));
        for (int corner = 0; corner < 8; corner++) {
            const vec3 point = {ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z};
            bounds_include(&box, point);
            bounds_include(&expected, chiral_transform_point(&t, point));
        }
        const chiral_bounds actual = transform_bounds(&t, &box);
        assert_same_vector(actual.min, expected.min);
        assert_same_vector(actual.max, expected.max);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scale_comes_first_then_rotation_then_translation),
        cmocka_unit_test(rotations_follow_rodrigues_formula),
        cmocka_unit_test(products_apply_the_right_factor_first),
        cmocka_unit_test(inverses_undo_at_any_scale),
        cmocka_unit_test(a_flat_transform_has_cofactors_but_no_inverse),
        cmocka_unit_test(a_zero_scale_between_rotations_has_no_inverse_but_a_tiny_one_does),
        cmocka_unit_test(cofactors_carry_cross_products),
        cmocka_unit_test(a_transformed_box_is_the_box_of_its_corners),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
