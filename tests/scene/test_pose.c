/* Skinning and morphing, against the same sums done plainly in double precision. */
#include "support/vectors.h"

#include "scene/pose.h"

#include <stdlib.h>

/* Enough for several tasks of each kind. */
enum { VERTICES = 17000, JOINTS = 3 };
enum { MESH_NODE, ROOT_NODE, FIRST_JOINT };

typedef struct rig {
    chiral_scene *scene;
    scene_pose pose;
    float positions[3 * VERTICES], normals[3 * VERTICES], tangents[4 * VERTICES];
    float bulges[3 * VERTICES], weights[2 * VERTICES];
    uint16_t joints[2 * VERTICES];
    morph_target targets[2];
    chiral_id joint_nodes[JOINTS];
    chiral_transform joint_from_mesh[JOINTS];
} rig;

static const float MORPH_WEIGHTS[] = {0, 0.5F};

static chiral_transform random_bend(uint64_t *seed)
{
    const vec3 shift = random_in_cube(seed, -1, 1), axis = random_in_cube(seed, -1, 1);
    return chiral_transform_from_trs(shift, chiral_quat_from_axis(axis, 20),
                                     vec3_add((vec3){1, 1, 1}, random_in_cube(seed, -0.3, 0.3)));
}

static void fill_vertices(rig *r, uint64_t *seed)
{
    for (size_t i = 0; i < VERTICES; i++) {
        const vec3 normal = vec3_normalize(random_in_cube(seed, -1, 1));
        vec3_to_floats(random_in_cube(seed, -1, 1), r->positions + 3 * i);
        vec3_to_floats(random_in_cube(seed, -1, 1), r->bulges + 3 * i);
        vec3_to_floats(normal, r->normals + 3 * i);
        vec3_to_floats(vec3_normalize(vec3_cross(normal, random_in_cube(seed, -1, 1))),
                       r->tangents + 4 * i);
        r->tangents[4 * i + 3] = -1;
        r->weights[2 * i] = i == 0 ? 1 : (float)random_between(seed, 0, 1);
        r->weights[2 * i + 1] = 1 - r->weights[2 * i];
        r->joints[2 * i] = (uint16_t)(i % JOINTS);
        r->joints[2 * i + 1] = (uint16_t)(random_bits(seed) % JOINTS);
    }
}

/* One mesh of points: two parts that share their vertices, and a third that has no influences. The
 * joints come after the mesh's node. */
static int build_rig(void **state)
{
    rig *r = *state = calloc(1, sizeof *r);
    if (!r)
        return -1;
    uint64_t seed = 5;
    fill_vertices(r, &seed);
    r->targets[0].positions = r->normals;
    r->targets[1].positions = r->bulges;
    const chiral_mesh points = {CHIRAL_POINTS, VERTICES,    r->positions,
                                r->normals,    r->tangents, .material = CHIRAL_NONE};
    const mesh_part moved = {points, .influences = {2, r->joints, r->weights},
                             .targets = r->targets};
    const mesh_part parts[] = {moved, moved, {.geometry = points}};
    r->scene = chiral_scene_create(chiral_basis_default(), nullptr);
    scene_add_parts(nullptr, r->scene, (scene_mesh){.target_count = 2}, parts, COUNT_OF(parts),
                    nullptr);

    for (chiral_id id = 0; id < FIRST_JOINT + JOINTS; id++) {
        chiral_node node = chiral_node_default();
        node.mesh = id == MESH_NODE ? 0 : CHIRAL_NONE;
        node.parent = id < FIRST_JOINT ? CHIRAL_NONE : ROOT_NODE;
        node.parent_from_local = random_bend(&seed);
        chiral_scene_add_node(r->scene, &node, nullptr);
    }
    for (int joint = 0; joint < JOINTS; joint++) {
        r->joint_nodes[joint] = FIRST_JOINT + joint;
        r->joint_from_mesh[joint] = random_bend(&seed);
    }
    r->scene->nodes.items[MESH_NODE].skin = 0;
    r->scene->nodes.items[MESH_NODE].weights = MORPH_WEIGHTS;
    return ARRAY_PUSH(r->scene->skins, (scene_skin){JOINTS, r->joint_nodes, r->joint_from_mesh})
               ? 0
               : -1;
}

static int free_rig(void **state)
{
    rig *r = *state;
    pose_release(&r->pose);
    chiral_scene_destroy(r->scene);
    free(r);
    return 0;
}

static const placement *evaluate(rig *r, thread_pool *pool)
{
    assert_true(pose_evaluate(&r->pose, r->scene, chiral_moment_default(), pool, nullptr));
    assert_int_equal(r->pose.placements.count, 1);
    return r->pose.placements.items;
}

static chiral_transform blended_matrix(const rig *r, size_t vertex)
{
    const scene_node *nodes = r->scene->nodes.items;
    chiral_transform sum = {};
    for (size_t i = 2 * vertex; i < 2 * vertex + 2; i++) {
        const chiral_transform joint =
            chiral_transform_multiply(&nodes[FIRST_JOINT + r->joints[i]].parent_from_local,
                                      &r->joint_from_mesh[r->joints[i]]);
        for (int entry = 0; entry < 12; entry++)
            sum.m[entry / 4][entry % 4] += r->weights[i] * joint.m[entry / 4][entry % 4];
    }
    return chiral_transform_multiply(&nodes[ROOT_NODE].parent_from_local, &sum);
}

static vec3 vertex_of(const float *values, size_t width, size_t vertex)
{
    return vec3_from_floats(values + width * vertex);
}

#define assert_close(...) assert_near_vector(__VA_ARGS__, 1e-5)

static void assert_positions(const rig *r, const placement *placed)
{
    for (size_t i = 0; i < VERTICES; i++) {
        const chiral_transform matrix = blended_matrix(r, i);
        const vec3 morphed =
            vec3_add(vertex_of(r->positions, 3, i), vec3_scale(vertex_of(r->bulges, 3, i), 0.5));
        assert_close(chiral_transform_point(placed->world_from_mesh,
                                            vertex_of(placed->parts[1].geometry.positions, 3, i)),
                     chiral_transform_point(&matrix, morphed));
    }
}

static void vertices_are_morphed_and_then_skinned(void **state)
{
    rig *r = *state;
    const placement *placed = evaluate(r, nullptr);
    const chiral_mesh *mesh = &placed->parts[0].geometry;
    assert_true(placed->deformed);
    assert_ptr_equal(mesh->positions, placed->parts[1].geometry.positions);
    assert_positions(r, placed);

    chiral_bounds bounds = bounds_empty();
    for (size_t i = 0; i < VERTICES; i++) {
        const chiral_transform matrix = blended_matrix(r, i);
        const vec3 tangent = vertex_of(mesh->tangents, 4, i);
        assert_close(
            vec3_normalize(chiral_transform_direction(placed->world_from_mesh, tangent)),
            vec3_normalize(chiral_transform_direction(&matrix, vertex_of(r->tangents, 4, i))));
        /* The normal is still at right angles to the whole surface, and on the same side. */
        const vec3 across = vec3_cross(vertex_of(r->normals, 3, i), vertex_of(r->tangents, 4, i));
        chiral_transform mesh_from_world;
        assert_true(chiral_transform_invert(placed->world_from_mesh, &mesh_from_world));
        const vec3 moved_across = chiral_transform_direction(
            &mesh_from_world, chiral_transform_direction(&matrix, across));
        assert_close(vertex_of(mesh->normals, 3, i),
                     vec3_normalize(vec3_cross(tangent, moved_across)));
        assert_near(mesh->tangents[4 * i + 3], -1, 0);
        bounds_include(&bounds, vertex_of(mesh->positions, 3, i));
    }
    assert_close(placed->parts[1].bounds.min, bounds.min);
    assert_close(placed->parts[1].bounds.max, bounds.max);

    assert_close(chiral_transform_point(placed->world_from_mesh,
                                        vertex_of(placed->parts[2].geometry.positions, 3, 9)),
                 chiral_transform_point(&r->scene->nodes.items[MESH_NODE].parent_from_local,
                                        vertex_of(r->positions, 3, 9)));
}

static void hand_and_precision_come_from_the_joints(void **state)
{
    rig *r = *state;
    scene_node *nodes = r->scene->nodes.items;
    const chiral_transform far_mirror = {{{-1, 0, 0, 6e6}, {0, 1, 0, -6e6}, {0, 0, 1, 0}}};
    nodes[MESH_NODE].parent_from_local = far_mirror;
    assert_true(chiral_transform_determinant(evaluate(r, nullptr)->world_from_mesh) > 0);
    nodes[ROOT_NODE].parent_from_local = far_mirror;
    assert_true(chiral_transform_determinant(evaluate(r, nullptr)->world_from_mesh) < 0);
    assert_positions(r, evaluate(r, nullptr));
}

static void squashed_joints_do_no_harm(void **state)
{
    rig *r = *state;
    for (int joint = 0; joint < JOINTS; joint++) {
        chiral_transform *squashed = &r->scene->nodes.items[FIRST_JOINT + joint].parent_from_local;
        for (int row = 0; row < 3; row++)
            squashed->m[row][joint] *= joint == 0 ? 1e-7 : 0;
        assert_positions(r, evaluate(r, nullptr));
    }
}

static void threads_change_no_bit(void **state)
{
    rig *r = *state;
    thread_pool *pool = pool_create(3);
    scene_pose threaded = {};
    assert_true(pose_evaluate(&threaded, r->scene, chiral_moment_default(), pool, nullptr));
    const mesh_part *expected = evaluate(r, nullptr)->parts,
                    *actual = threaded.placements.items->parts;
    assert_memory_equal(actual->geometry.positions, expected->geometry.positions,
                        sizeof r->positions);
    assert_memory_equal(actual->geometry.normals, expected->geometry.normals, sizeof r->normals);
    assert_memory_equal(&actual->bounds, &expected->bounds, sizeof actual->bounds);
    pose_release(&threaded);
    pool_destroy(pool);
}

static void a_mesh_with_nothing_to_do_is_not_copied(void **state)
{
    rig *r = *state;
    r->scene->nodes.items[MESH_NODE].skin = CHIRAL_NONE;
    assert_true(evaluate(r, nullptr)->deformed);
    r->scene->nodes.items[MESH_NODE].weights = nullptr;
    assert_false(evaluate(r, nullptr)->deformed);
    assert_ptr_equal(evaluate(r, nullptr)->parts, r->scene->parts.items);
}

static void a_wrong_moment_is_the_callers_error(void **state)
{
    rig *r = *state;
    const chiral_moment moments[] = {{0, 0}, {-2, 0}, {CHIRAL_NONE, NAN}};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        chiral_error error = {};
        assert_false(pose_evaluate(&r->pose, r->scene, moments[i], nullptr, &error));
        assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
    }
}

#define rig_test(test) cmocka_unit_test_setup_teardown(test, build_rig, free_rig)

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(vertices_are_morphed_and_then_skinned),
        rig_test(hand_and_precision_come_from_the_joints),
        rig_test(squashed_joints_do_no_harm),
        rig_test(threads_change_no_bit),
        rig_test(a_mesh_with_nothing_to_do_is_not_copied),
        rig_test(a_wrong_moment_is_the_callers_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
