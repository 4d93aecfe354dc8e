/* Cameras that are aimed at a point or carried by a node. */
#include "support/building.h"
#include "support/vectors.h"

static void looking_along_up_is_the_limit_from_the_front(void **)
{
    const chiral_basis blender = {CHIRAL_PLUS_X, CHIRAL_PLUS_Z, CHIRAL_PLUS_Y};
    chiral_camera camera;
    assert_true(
        chiral_camera_look_at(blender, (vec3){0, 0, 5}, (vec3){}, nullptr, &camera, nullptr));
    assert_near_vector(camera.up, (vec3){0, 1, 0}, 0);
    assert_true(
        chiral_camera_look_at(blender, (vec3){0, 0, -5}, (vec3){}, nullptr, &camera, nullptr));
    assert_near_vector(camera.up, (vec3){0, -1, 0}, 0);

    chiral_error error;
    assert_false(chiral_camera_look_at(blender, (vec3){}, (vec3){}, nullptr, &camera, &error));
    assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
}

static void a_camera_rides_on_a_scaled_and_mirrored_parent(void **)
{
    chiral_scene *scene = new_scene(chiral_basis_default());
    chiral_node node = chiral_node_default();
    node.parent_from_local = chiral_transform_from_trs(
        (vec3){10, 0, 0}, chiral_quat_from_axis((vec3){0, 1, 0}, 90), (vec3){-2, 3, 4});
    node.parent = add_node(scene, &node);
    const chiral_lens lens = chiral_lens_default();
    node.camera = &lens;
    node.parent_from_local =
        chiral_transform_from_trs((vec3){1, 1, 1}, (chiral_quat){0, 0, 0, 1}, (vec3){1, 1, 1});
    add_node(scene, &node);

    chiral_camera camera;
    assert_true(chiral_camera_from_scene(scene, 0, chiral_moment_default(), &camera, nullptr));
    assert_near_vector(camera.eye, (vec3){14, 3, 2}, 1e-12);
    assert_near_vector(camera.forward, (vec3){-1, 0, 0}, 1e-12);
    assert_near_vector(camera.up, (vec3){0, 1, 0}, 1e-12);
    assert_false(chiral_camera_from_scene(scene, 1, chiral_moment_default(), &camera, nullptr));
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looking_along_up_is_the_limit_from_the_front),
        cmocka_unit_test(a_camera_rides_on_a_scaled_and_mirrored_parent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
