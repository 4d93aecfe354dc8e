/* Projecting and unprojecting, against similar triangles and the renderer's own passes. */
#include "render/stage.h"

#define assert_at(pixel, ...)                                                                      \
    assert_near_vector((vec3){(pixel).x, (pixel).y, (pixel).depth}, (vec3){__VA_ARGS__}, 1e-12)

static const vec3 Z = {0, 0, 1};

/* The later a box is added the higher in the tree it may be, so ids and instances differ. */
static chiral_scene *scatter_boxes(chiral_basis basis, uint64_t *seed)
{
    chiral_scene *scene = new_scene(basis);
    chiral_node node = chiral_node_default();
    const chiral_shape box = chiral_shape_default(CHIRAL_SHAPE_BOX);
    node.mesh = add_shape(scene, &box);
    for (chiral_id id = 0; id < 5; id++) {
        node.parent = id < 2 ? CHIRAL_NONE : id % 2;
        const vec3 axis = random_vec3(seed, 1);
        node.parent_from_local =
            chiral_transform_from_trs(random_vec3(seed, 1), chiral_quat_from_axis(axis, 50),
                                      (vec3){1.2, id % 2 ? -1 : 1, 0.8});
        add_node(scene, &node);
    }
    return scene;
}

/* Returns how many pixels show a box. */
static int check_pixels(const chiral_viewport *viewport, const chiral_pose *pose,
                        const picture *image)
{
    int covered = 0;
    for (uint32_t i = 0; i < image->width * image->height; i++) {
        const chiral_id node = chiral_pose_instance_node(pose, image->target.instance[i]);
        if (node == CHIRAL_NONE)
            continue;
        covered++;
        const uint32_t row = i / image->width, column = i % image->width;
        const chiral_pixel_point seen = {column + 0.5, row + 0.5, image->target.depth[i]};
        chiral_pixel_point again;
        vec3 world, local;
        assert_true(chiral_viewport_unproject(viewport, seen, &world, nullptr));
        assert_true(chiral_pose_point_to_local(pose, node, world, &local, nullptr));
        assert_near(fmax(fabs(local.x), fmax(fabs(local.y), fabs(local.z))), 0.5, 2e-3);
        assert_true(chiral_viewport_project(viewport, world, &again, nullptr));
        assert_at(again, seen.x, seen.y, seen.depth);
    }
    return covered;
}

static void every_pixel_unprojects_onto_the_box_that_it_shows(void **)
{
    uint64_t seed = 4;
    const chiral_settings settings = plain_settings(48, 32);
    for (int i = 0; i < 2 * BASIS_COUNT; i++) {
        chiral_viewport viewport = {.basis = nth_basis(i / 2), .width = 48, .height = 32};
        viewport.camera =
            chiral_camera_orbit(viewport.basis, Z, (chiral_spherical){20 + i, 37.0 * i, 9});
        viewport.camera.lens.projection = i % 2 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        viewport.camera.lens.height = 5;
        chiral_scene *scene = scatter_boxes(viewport.basis, &seed);
        chiral_pose *pose = chiral_pose_create(scene, chiral_moment_default(), nullptr);
        picture image = take(scene, &viewport.camera, &settings);
        assert_int_equal(chiral_pose_instance_count(pose), 5);
        assert_int_equal(chiral_pose_instance_node(pose, 6), CHIRAL_NONE);
        assert_true(check_pixels(&viewport, pose, &image) > 40);
        picture_free(&image);
        chiral_pose_destroy(pose);
        chiral_scene_destroy(scene);
    }
}

static void twice_as_far_is_half_as_wide(void **)
{
    chiral_viewport viewport = {
        chiral_basis_default(),
        {.forward = {0, 0, -1}, .up = {0, 1, 0}, .lens = chiral_lens_default()},
        200,
        100};
    viewport.camera.lens.fov_degrees = 90;
    chiral_pixel_point pixel;
    assert_true(chiral_viewport_project(&viewport, (vec3){1, 1, -2}, &pixel, nullptr));
    assert_at(pixel, 125, 25, 2);
    assert_true(chiral_viewport_project(&viewport, (vec3){1, 1, -4}, &pixel, nullptr));
    assert_at(pixel, 112.5, 37.5, 4);
    chiral_error error;
    assert_false(chiral_viewport_project(&viewport, Z, &pixel, &error));
    assert_contains(error.message, "not in front");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pixel_unprojects_onto_the_box_that_it_shows),
        cmocka_unit_test(twice_as_far_is_half_as_wide),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
