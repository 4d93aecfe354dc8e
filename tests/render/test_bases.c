/* One picture in all 48 bases. */
#include "render/shot.h"

#include <inttypes.h>
#include <stdio.h>

/* Sums run in another order, which may tip a sample at an edge: 0.05% may be off by more than 1. */
static void assert_alike(const picture *a, const picture *b, const char *basis)
{
    const chiral_comparison result =
        chiral_image_compare(&(chiral_image){a->width, a->height, a->target.color},
                             &(chiral_image){b->width, b->height, b->target.color},
                             &(chiral_tolerance){.channel = 1, .share = 0.0005});
    if (!result.matches)
        fail_msg("%" PRIu64 " pixels differ in %s", result.differing_pixels, basis);
}

/* Each trial writes the medley in one basis and shows it within a scene of another. */
static void a_scene_looks_the_same_in_every_basis(void **)
{
    const shot original = shot_load(MEDLEY, nullptr);
    chiral_renderer *renderer = new_renderer(0, CHIRAL_ISA_AUTO);
    picture expected = take_with(renderer, original.scene, &original.camera, &original.settings);
    for (int number = 0; number < BASIS_COUNT; number++) {
        char outer[CHIRAL_BASIS_TEXT_SIZE], inner[CHIRAL_BASIS_TEXT_SIZE], text[160];
        chiral_basis_format(nth_basis(number), outer);
        chiral_basis_format(nth_basis(number * 11 % BASIS_COUNT), inner);
        snprintf(text, sizeof text,
                 "{\"basis\": \"%s\", \"nodes\": [{\"model\": \"tests/render/medley.json\", "
                 "\"basis\": \"%s\"}]}",
                 outer, inner);
        const shot view = shot_parse(text);
        picture image = take_with(renderer, view.scene, &view.camera, &original.settings);
        assert_alike(&image, &expected, text);
        picture_free(&image);
        chiral_scene_destroy(view.scene);
    }
    picture_free(&expected);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(original.scene);
}

/* The triangle runs from the middle to the right and then up, which is counter-clockwise. */
static void the_front_is_counter_clockwise_only_in_right_handed_bases(void **)
{
    const chiral_settings settings = plain_settings(16, 16);
    chiral_material material = unlit(1, 1, 1);
    material.double_sided = false;
    int shown = 0;
    for (int number = 0; number < BASIS_COUNT; number++) {
        const chiral_basis basis = nth_basis(number);
        const vec3 right = chiral_axis_vector(basis.right), up = chiral_axis_vector(basis.up),
                   forward = chiral_axis_vector(basis.forward);
        const bool is_right_handed = vec3_dot(vec3_cross(right, up), forward) < 0;
        float corners[9] = {};
        vec3_to_floats(right, corners + 3);
        vec3_to_floats(up, corners + 6);
        chiral_scene *scene = new_scene(basis);
        show_triangles(scene, corners, 1, material);
        const chiral_camera camera = {vec3_scale(forward, -4), forward, up, chiral_lens_default()};
        picture image = take(scene, &camera, &settings);
        assert_int_equal(pixel_at(&image, 10, 6)[0], is_right_handed ? 255 : 0);
        assert_int_equal(pixel_at(&image, 5, 6)[0] + pixel_at(&image, 10, 9)[0], 0);
        assert_int_equal(image.target.facing[6 * 16 + 10], is_right_handed ? 1 : -1);
        assert_int_equal(image.target.facing[6 * 16 + 5], 0);
        shown += is_right_handed;
        picture_free(&image);
        chiral_scene_destroy(scene);
    }
    assert_int_equal(shown, BASIS_COUNT / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_looks_the_same_in_every_basis),
        cmocka_unit_test(the_front_is_counter_clockwise_only_in_right_handed_bases),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
