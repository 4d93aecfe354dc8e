/* The matrix stack, and the local and world spaces of the nodes that it makes. */
#include "support/building.h"
#include "support/vectors.h"

#define assert_at(actual, ...) assert_near_vector(actual, (vec3){__VA_ARGS__}, 1e-12)

static const vec3 Z = {0, 0, 1};

static void the_last_transform_acts_first_and_pop_restores(void **)
{
    chiral_scene *scene = new_scene(chiral_basis_default());
    const chiral_shape shape = chiral_shape_default(CHIRAL_SHAPE_BOX);
    const chiral_id box = add_shape(scene, &shape);
    chiral_stack *stack = chiral_stack_begin(scene, CHIRAL_NONE);
    chiral_stack_translate(stack, (vec3){10, 0, 0});
    chiral_stack_push(stack);
    const chiral_id joint = chiral_stack_rotate(stack, Z, 90);
    chiral_stack_scale(stack, (vec3){2, 3, -1});
    const chiral_id inner = chiral_stack_draw(stack, box, CHIRAL_NONE);
    const chiral_transform current = chiral_stack_world_from_local(stack);
    chiral_stack_pop(stack);
    const chiral_id outer = chiral_stack_draw(stack, box, CHIRAL_NONE);
    assert_true(chiral_stack_end(stack, nullptr));

    chiral_pose *pose = chiral_pose_create(scene, chiral_moment_default(), nullptr);
    const vec3 ones = {1, 1, 1};
    vec3 local;
    assert_at(chiral_transform_point(&current, ones), 7, 2, -1);
    assert_at(chiral_pose_point_to_world(pose, inner, ones), 7, 2, -1);
    assert_at(chiral_pose_direction_to_world(pose, inner, ones), -3, 2, -1);
    assert_at(chiral_pose_point_to_world(pose, outer, ones), 11, 1, 1);
    assert_true(chiral_pose_point_to_local(pose, inner, (vec3){7, 2, -1}, &local, nullptr));
    assert_at(local, 1, 1, 1);
    assert_true(chiral_pose_direction_to_local(pose, inner, (vec3){-3, 2, -1}, &local, nullptr));
    assert_at(local, 1, 1, 1);
    chiral_pose_destroy(pose);

    const chiral_transform flat = {};
    assert_true(chiral_scene_set_transform(scene, joint, &flat, nullptr));
    pose = chiral_pose_create(scene, chiral_moment_default(), nullptr);
    chiral_error error;
    assert_false(chiral_pose_point_to_local(pose, inner, ones, &local, &error));
    assert_contains(error.message, "scale of zero");
    chiral_pose_destroy(pose);
    assert_null(chiral_pose_create(scene, (chiral_moment){3, 0}, nullptr));
    chiral_scene_destroy(scene);
}

static void expect_failure(chiral_stack *stack, const char *part)
{
    chiral_error error;
    assert_false(chiral_stack_end(stack, &error));
    assert_contains(error.message, part);
}

static void a_stack_keeps_its_first_failure(void **)
{
    chiral_scene *scene = new_scene(chiral_basis_default());
    chiral_stack *stack = chiral_stack_begin(scene, CHIRAL_NONE);
    chiral_stack_pop(stack);
    assert_int_equal(chiral_stack_translate(stack, Z), CHIRAL_NONE);
    chiral_stack_draw(stack, 7, CHIRAL_NONE);
    expect_failure(stack, "nothing pushed");
    assert_int_equal(chiral_scene_count(scene, CHIRAL_KIND_NODE), 0);

    stack = chiral_stack_begin(scene, CHIRAL_NONE);
    chiral_stack_push(stack);
    expect_failure(stack, "more often than popped");
    stack = chiral_stack_begin(scene, CHIRAL_NONE);
    chiral_stack_rotate(stack, (vec3){}, 10);
    expect_failure(stack, "axis");
    expect_failure(chiral_stack_begin(scene, 5), "node 5");
    chiral_stack_push(nullptr);
    expect_failure(nullptr, "memory");
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_transform_acts_first_and_pop_restores),
        cmocka_unit_test(a_stack_keeps_its_first_failure),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
