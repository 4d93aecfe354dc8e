/* The 48 bases, their names, and spherical coordinates in each. */
#include "base/memory.h"
#include "math/basis.h"
#include "math/geometry.h"
#include "support/bases.h"

/* How far right, up and forward a point is. */
static vec3 as_seen(chiral_basis basis, vec3 point)
{
    const double along[] = {-point.z, -point.y, -point.x, 0, point.x, point.y, point.z};
    return (vec3){along[3 + basis.right], along[3 + basis.up], along[3 + basis.forward]};
}

static void there_are_48_and_each_swap_or_flip_changes_the_hand(void **)
{
    int valid = 0;
    for (int n = 0; n < 9 * 9 * 9; n++)
        valid += chiral_basis_is_valid((chiral_basis){n % 9 - 4, n / 9 % 9 - 4, n / 81 - 4});
    assert_int_equal(valid, BASIS_COUNT);
    for (int n = 0; n < BASIS_COUNT; n++) {
        const int changes = (n >= 24) + __builtin_popcount(n % 8);
        assert_true(chiral_basis_is_valid(nth_basis(n)));
        assert_int_equal(chiral_basis_is_left_handed(nth_basis(n)), changes % 2 == 0);
    }
}

static void presets_have_their_documented_axes_and_hands(void **)
{
    static const struct {
        const char *name, *axes, *first_name;
        bool left_handed;
    } presets[] = {
        {"opengl", "+x,+y,-z", "opengl", false},   {"gltf", "+x,+y,-z", "opengl", false},
        {"usd", "+x,+y,-z", "opengl", false},      {"directx", "+x,+y,+z", "directx", true},
        {"unity", "+x,+y,+z", "directx", true},    {"unity-gltf", "-x,+y,-z", "unity-gltf", true},
        {"blender", "+x,+z,+y", "blender", false}, {"unreal", "+y,+z,+x", "unreal", true},
        {"opencv", "+x,-y,+z", "opencv", false},   {"ros", "-y,+z,+x", "ros", false},
    };
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        chiral_basis basis;
        char text[CHIRAL_BASIS_TEXT_SIZE];
        assert_true(chiral_basis_parse(presets[i].name, &basis, nullptr));
        chiral_basis_format(basis, text);
        assert_string_equal(text, presets[i].axes);
        assert_string_equal(chiral_basis_name(basis), presets[i].first_name);
        assert_int_equal(chiral_basis_is_left_handed(basis), presets[i].left_handed);
    }
    assert_string_equal(chiral_basis_name(chiral_basis_default()), "opengl");
    assert_null(chiral_basis_name((chiral_basis){CHIRAL_MINUS_Z, CHIRAL_MINUS_Y, CHIRAL_MINUS_X}));
}

static void text_round_trips_and_nonsense_is_refused(void **)
{
    chiral_basis parsed;
    for (int n = 0; n < BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n);
        char text[CHIRAL_BASIS_TEXT_SIZE];
        chiral_basis_format(basis, text);
        assert_true(chiral_basis_parse(text, &parsed, nullptr));
        assert_memory_equal(&parsed, &basis, sizeof basis);
    }
    static const char *const wrong[] = {"",         "+x,+y",    "+x,+y,",
                                        "+x,-x,+z", "+x,+y,+w", "+x,+y,+z,+x"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_false(chiral_basis_parse(wrong[i], &parsed, nullptr));
    chiral_error error;
    assert_false(chiral_basis_parse("maya", &parsed, &error));
    assert_contains(error.message, "unreal");
}

static void a_change_of_basis_keeps_the_look_exactly(void **)
{
    const vec3 point = {0.1, 0.2, 0.7};
    for (int n = 0; n < BASIS_COUNT * BASIS_COUNT; n++) {
        const chiral_basis from = nth_basis(n / BASIS_COUNT), to = nth_basis(n % BASIS_COUNT);
        const chiral_transform change = chiral_basis_change(from, to);
        const vec3 after = as_seen(to, chiral_transform_point(&change, point));
        assert_near_vector(after, as_seen(from, point), 0);
        assert_near(chiral_transform_determinant(&change),
                    chiral_basis_is_left_handed(from) == chiral_basis_is_left_handed(to) ? 1 : -1,
                    0);
    }
}

static void a_view_is_upright_and_never_mirrored(void **)
{
    uint64_t seed = 1;
    for (int n = 0; n < 20 * BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n % BASIS_COUNT);
        const vec3 eye = random_vector(&seed), forward = random_vector(&seed);
        const vec3 up = random_vector(&seed), ahead = vec3_normalize(forward);
        const vec3 top = vec3_normalize(vec3_sub(up, vec3_scale(ahead, vec3_dot(up, ahead))));
        chiral_transform view;
        assert_true(basis_look_along(basis, eye, forward, up, &view));
        assert_same_vector(as_seen(basis, transform_column(&view, 0)),
                           vec3_cross(as_seen(basis, top), as_seen(basis, ahead)));
        assert_same_vector(transform_column(&view, 1), top);
        assert_same_vector(transform_column(&view, 2), ahead);
        assert_same_vector(transform_column(&view, 3), eye);

        assert_false(basis_look_along(basis, eye, forward, vec3_scale(forward, -2), &view));
        assert_false(basis_look_along(basis, eye, (vec3){}, up, &view));
        assert_false(basis_look_along(basis, (vec3){NAN, 0, 0}, forward, up, &view));
    }
}

static void spherical_coordinates_follow_their_formula_both_ways(void **)
{
    uint64_t seed = 2;
    for (int n = 0; n < 20 * BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n % BASIS_COUNT);
        const double theta = random_between(&seed, 0.01, 3.13);
        const double phi = random_between(&seed, -3.14, 3.14), r = random_between(&seed, 0.1, 9);
        const chiral_spherical place = {theta * 180 / M_PI, phi * 180 / M_PI, r};
        const vec3 point = chiral_spherical_to_cartesian(basis, place);
        assert_same_vector(
            as_seen(basis, point),
            vec3_scale((vec3){sin(theta) * cos(phi), cos(theta), sin(theta) * sin(phi)}, r));
        const chiral_spherical back = chiral_spherical_from_cartesian(basis, point);
        assert_near(back.theta_degrees, place.theta_degrees, 1e-9);
        assert_near(back.phi_degrees, place.phi_degrees, 1e-9);
        assert_near(back.radius, r, 1e-9);
    }
}

static void the_front_view_rolls_over_both_poles(void **)
{
    for (int n = 0; n < BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n);
        const chiral_spherical front = {90, -90, 2}, above = {0, -90, 2}, below = {180, -90, 2};
        assert_same_vector(as_seen(basis, chiral_spherical_to_cartesian(basis, front)),
                           (vec3){0, 0, -2});
        assert_same_vector(as_seen(basis, spherical_up(basis, front)), (vec3){0, 1, 0});
        assert_same_vector(as_seen(basis, spherical_up(basis, above)), (vec3){0, 0, 1});
        assert_same_vector(as_seen(basis, spherical_up(basis, below)), (vec3){0, 0, -1});
    }
}

static void a_refused_basis_leaves_the_callers_as_it_was(void **)
{
    chiral_basis basis = chiral_basis_default();
    assert_false(chiral_basis_parse("x,x,y", &basis, nullptr));
    assert_string_equal(chiral_basis_name(basis), "opengl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(there_are_48_and_each_swap_or_flip_changes_the_hand),
        cmocka_unit_test(presets_have_their_documented_axes_and_hands),
        cmocka_unit_test(text_round_trips_and_nonsense_is_refused),
        cmocka_unit_test(a_change_of_basis_keeps_the_look_exactly),
        cmocka_unit_test(a_view_is_upright_and_never_mirrored),
        cmocka_unit_test(spherical_coordinates_follow_their_formula_both_ways),
        cmocka_unit_test(the_front_view_rolls_over_both_poles),
        cmocka_unit_test(a_refused_basis_leaves_the_callers_as_it_was),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
