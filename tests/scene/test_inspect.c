/* Counts, names and bounds of a scene built in code. */
#include "support/check.h"

#include <chiral/chiral.h>

#include <math.h>

/* A triangle, whose fourth vertex is unused, shown by a turned root and by its child. */
static int build(void **state)
{
    chiral_scene *scene = chiral_scene_create(chiral_basis_default(), nullptr);
    chiral_mesh mesh = chiral_mesh_default();
    mesh.positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 99, 99, 99};
    mesh.vertex_count = 4;
    mesh.indices = (const uint32_t[]){0, 1, 2};
    mesh.index_count = 3;

    chiral_node node = chiral_node_default();
    node.name = "1";
    node.mesh = chiral_scene_add_mesh(scene, &mesh, nullptr);
    node.parent_from_local = chiral_transform_from_trs(
        (chiral_vec3){0, 0, 2}, chiral_quat_from_axis((chiral_vec3){0, 0, 1}, 45),
        (chiral_vec3){1, 1, 1});
    node.parent = chiral_scene_add_node(scene, &node, nullptr);

    const chiral_lens lens = chiral_lens_default();
    node.name = "overhead";
    node.camera = &lens;
    node.parent_from_local = chiral_transform_identity();
    node.parent_from_local.m[2][3] = 3;
    *state = scene;
    return chiral_scene_add_node(scene, &node, nullptr) == CHIRAL_NONE;
}

static int destroy(void **state)
{
    chiral_scene_destroy(*state);
    return 0;
}

static void counts_and_links_follow_the_hierarchy(void **state)
{
    const chiral_scene *scene = *state;
    assert_int_equal(chiral_scene_count(scene, CHIRAL_KIND_NODE), 2);
    assert_int_equal(chiral_scene_count(scene, CHIRAL_KIND_LIGHT), 0);
    assert_int_equal(chiral_scene_inspect_mesh(scene, 0).triangles, 1);
    assert_int_equal(chiral_scene_inspect(scene).drawn.triangles, 2);
    assert_int_equal(chiral_scene_inspect_node(scene, 0).first_child, 1);
    assert_int_equal(chiral_scene_inspect_node(scene, 1).parent, 0);
    assert_int_equal(chiral_scene_inspect_camera(scene, 0).node, 1);
}

static void bounds_touch_the_vertices_in_use(void **state)
{
    chiral_bounds bounds;
    assert_true(chiral_scene_bounds(*state, nullptr, 0, &bounds, nullptr));
    assert_near(bounds.min.x, -sqrt(0.5), 1e-12);
    assert_near(bounds.max.x, sqrt(0.5), 1e-12);
    assert_near(bounds.min.y, 0, 1e-12);
    assert_near(bounds.max.y, sqrt(0.5), 1e-12); /* The turned box would reach twice as high. */
    assert_near(bounds.min.z, 2, 1e-12);
    assert_near(bounds.max.z, 5, 1e-12);
}

static void parts_are_found_by_index_and_then_by_name(void **state)
{
    const chiral_scene *scene = *state;
    chiral_error error;
    assert_int_equal(chiral_scene_find(scene, CHIRAL_KIND_NODE, "1", nullptr), 1);
    assert_int_equal(chiral_scene_find(scene, CHIRAL_KIND_CAMERA, "overhead", nullptr), 0);
    assert_int_equal(chiral_scene_find(scene, CHIRAL_KIND_CAMERA, "overheda", &error), CHIRAL_NONE);
    assert_contains(error.message, "did you mean \"overhead\"?");
    assert_int_equal(chiral_scene_find(scene, CHIRAL_KIND_ANIMATION, "0", &error), CHIRAL_NONE);
    assert_contains(error.message, "there is no animation \"0\"; it has none");
    assert_null(chiral_scene_name(scene, CHIRAL_KIND_NODE, 2));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_links_follow_the_hierarchy),
        cmocka_unit_test(bounds_touch_the_vertices_in_use),
        cmocka_unit_test(parts_are_found_by_index_and_then_by_name),
    };
    return cmocka_run_group_tests(tests, build, destroy);
}
