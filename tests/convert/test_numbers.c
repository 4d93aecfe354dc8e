/* What a change of basis does to a scene's numbers. */
#include "convert/puppet.h"
#include "convert/round_trip.h"
#include "support/scratch.h"

#include <string.h>

#define assert_vector(actual, ...) assert_near_vector(actual, (vec3){__VA_ARGS__}, 1e-12)

static void assert_same_array(const void *a, const void *b, size_t size)
{
    assert_int_equal(!a, !b);
    if (a && b)
        assert_memory_equal(a, b, size);
}

static void assert_same_floats(const float *a, const float *b, size_t count)
{
    assert_same_array(a, b, count * sizeof *a);
}

/* By value, since text has no negative zero. */
static void assert_same_doubles(const void *a, const void *b, size_t size)
{
    for (size_t i = 0; i < size / sizeof(double); i++)
        assert_true(((const double *)a)[i] == ((const double *)b)[i]);
}

static void assert_same_part(const mesh_part *a, const mesh_part *b, uint32_t target_count)
{
    const size_t count = a->geometry.vertex_count;
    assert_same_floats(a->geometry.positions, b->geometry.positions, 3 * count);
    assert_same_floats(a->geometry.normals, b->geometry.normals, 3 * count);
    assert_same_floats(a->geometry.tangents, b->geometry.tangents, 4 * count);
    assert_same_floats(a->geometry.uvs[0], b->geometry.uvs[0], 2 * count);
    assert_same_floats(a->influences.weights, b->influences.weights,
                       a->influences.per_vertex * count);
    assert_same_doubles(&a->bounds, &b->bounds, sizeof a->bounds);
    for (size_t i = 0; i < 3 * (size_t)part_element_count(a); i++)
        assert_int_equal(part_vertex(a, i), part_vertex(b, i));
    for (uint32_t i = 0; i < target_count; i++) {
        assert_same_floats(a->targets[i].positions, b->targets[i].positions, 3 * count);
        assert_same_floats(a->targets[i].normals, b->targets[i].normals, 3 * count);
        assert_same_floats(a->targets[i].tangents, b->targets[i].tangents, 3 * count);
    }
}

static void assert_same_arrays(const chiral_scene *a, const chiral_scene *b)
{
    assert_int_equal(a->parts.count, b->parts.count);
    for (size_t i = 0; i < a->meshes.count; i++) {
        const scene_mesh *mesh = &a->meshes.items[i];
        for (size_t k = mesh->first_part; k < mesh->first_part + mesh->part_count; k++)
            assert_same_part(&a->parts.items[k], &b->parts.items[k], mesh->target_count);
    }
    assert_same_doubles(a->skins.items->joint_from_mesh, b->skins.items->joint_from_mesh,
                        a->skins.items->joint_count * sizeof(chiral_transform));
    assert_int_equal(a->animations.items->channel_count, b->animations.items->channel_count);
    for (uint32_t i = 0; i < a->animations.items->channel_count; i++) {
        const animation_channel *channel = &a->animations.items->channels[i];
        assert_same_floats(channel->values, b->animations.items->channels[i].values,
                           channel_value_count(channel) * channel->width);
    }
}

static void assert_same_scene(const chiral_scene *a, const chiral_scene *b)
{
    assert_memory_equal(&a->basis, &b->basis, sizeof a->basis);
    assert_same_arrays(a, b);
    assert_int_equal(a->nodes.count, b->nodes.count);
    for (size_t i = 0; i < a->nodes.count; i++) {
        const scene_node *node = &a->nodes.items[i];
        assert_same_array(&node->parent_from_local, &b->nodes.items[i].parent_from_local,
                          sizeof(chiral_transform));
        assert_same_array(node->trs, b->nodes.items[i].trs, sizeof(chiral_trs));
    }
    for (size_t i = 0; i < a->meshes.count; i++)
        assert_same_doubles(&a->meshes.items[i].origin, &b->meshes.items[i].origin, sizeof(vec3));
    assert_same_doubles(&a->cameras.items->aim.forward, &b->cameras.items->aim.forward,
                        sizeof(vec3));
    assert_true(a->cameras.items->lens.far_plane == b->cameras.items->lens.far_plane);
    assert_true(a->lights.items[1].values.intensity == b->lights.items[1].values.intensity);
}

/* The sixth is in the fourth row, which an affine transform does not store. */
static void the_z_flip_negates_six_entries_of_a_matrix_of_ones(void **)
{
    const chiral_transform expected = {{{1, 1, -1, 1}, {1, 1, -1, 1}, {-1, -1, 1, -1}}};
    chiral_scene *scene = new_scene(basis_named("opengl"));
    chiral_node node = chiral_node_default();
    node.parent_from_local = (chiral_transform){{{1, 1, 1, 1}, {1, 1, 1, 1}, {1, 1, 1, 1}}};
    add_node(scene, &node);
    convert(scene, conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL));
    assert_same_doubles(&scene->nodes.items->parent_from_local, &expected, sizeof expected);
    chiral_scene_destroy(scene);
}

static vec3 world_point(const chiral_scene *scene, chiral_id node, vec3 point)
{
    for (; node != CHIRAL_NONE; node = scene->nodes.items[node].parent)
        point = chiral_transform_point(&scene->nodes.items[node].parent_from_local, point);
    return point;
}

/* A quarter turn about y takes a hand at x = 1 to z = -1, and the shoulder is at z = -2. */
static void negating_only_z_translations_is_wrong(void **)
{
    chiral_scene *scene = new_scene(basis_named("opengl"));
    chiral_node node = chiral_node_default();
    node.parent_from_local = chiral_transform_from_trs(
        (vec3){0, 0, -2}, chiral_quat_from_axis((vec3){0, 1, 0}, 90), (vec3){1, 1, 1});
    const chiral_id arm = add_node(scene, &node);
    const vec3 hand = {1, 0, 0};
    assert_vector(world_point(scene, arm, hand), 0, 0, -3);

    convert(scene, conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL));
    assert_vector(world_point(scene, arm, hand), 0, 0, 3);

    node.parent_from_local.m[2][3] *= -1;
    assert_true(chiral_scene_set_transform(scene, arm, &node.parent_from_local, nullptr));
    assert_vector(world_point(scene, arm, hand), 0, 0, 1);
    chiral_scene_destroy(scene);
}

/* Unreal has x forward, y right and z up, so OpenGL's (x, y, z) is its (-z, x, y). */
static void a_triangle_moves_to_unreal_as_worked_by_hand(void **)
{
    chiral_scene *scene = new_scene(basis_named("opengl"));
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 3;
    mesh.positions = (const float[]){1, 2, 3, 4, 2, 3, 1, 6, 3};
    mesh.normals = (const float[]){0, 0, 1, 0, 0, 1, 0, 0, 1};
    mesh.tangents = (const float[]){1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1};
    show_mesh(scene, mesh, chiral_material_default());
    chiral_conversion conversion = conversion_to(basis_named("unreal"), CHIRAL_CONVERT_FULL);
    conversion.scale = 100;
    conversion.shift = (vec3){7, 8, 9};
    convert(scene, conversion);

    const chiral_mesh *moved = &scene->parts.items->geometry;
    assert_vector(vec3_from_floats(moved->positions), -300, 100, 200);
    assert_vector(world_point(scene, 0, vec3_from_floats(moved->positions)), -293, 108, 209);
    assert_vector(vec3_from_floats(moved->normals), -1, 0, 0);
    assert_vector(vec3_from_floats(moved->tangents), 0, 1, 0);
    assert_true(moved->tangents[3] == -1);
    assert_memory_equal(moved->indices, ((uint32_t[]){0, 2, 1}), sizeof(uint32_t[3]));

    conversion = conversion_to(conversion.to, CHIRAL_CONVERT_ROOT);
    conversion.flip_faces = true;
    convert(scene, conversion);
    assert_vector(vec3_from_floats(moved->positions), -300, 100, 200);
    assert_vector(vec3_from_floats(moved->normals), 1, 0, 0);
    assert_true(moved->tangents[3] == 1);
    assert_memory_equal(moved->indices, ((uint32_t[]){0, 1, 2}), sizeof(uint32_t[3]));
    chiral_scene_destroy(scene);
}

static void there_and_back_restores_every_number(void **)
{
    for (int from = 0; from < BASIS_COUNT; from++) {
        chiral_scene *original = puppet_create(nth_basis(from), from);
        chiral_scene *scene = puppet_create(nth_basis(from), from);
        for (int to = 0; to < BASIS_COUNT; to++) {
            chiral_conversion conversion = conversion_to(nth_basis(to), CHIRAL_CONVERT_FULL);
            conversion.flip_faces = (from + to) % 3 == 0;
            conversion.scale = to % 5 ? 1 : 64;
            convert(scene, conversion);
            conversion.to = nth_basis(from);
            conversion.scale = 1 / conversion.scale;
            convert(scene, conversion);
            assert_same_scene(scene, original);
        }
        assert_ptr_equal(scene->parts.items[0].geometry.positions,
                         scene->parts.items[1].geometry.positions);
        chiral_scene_destroy(scene);
        chiral_scene_destroy(original);
    }
}

static void there_and_back_through_glb_restores_every_array(void **)
{
    chiral_scene *original = puppet_create(chiral_basis_default(), 3);
    for (int to = 0; to < BASIS_COUNT; to++) {
        chiral_scene *scene = puppet_create(chiral_basis_default(), 3);
        convert(scene, conversion_to(nth_basis(to), CHIRAL_CONVERT_FULL));
        chiral_scene *read = through_file(scene, "there.glb");
        convert(read, conversion_to(chiral_basis_default(), CHIRAL_CONVERT_FULL));
        assert_same_arrays(read, original);
        for (uint32_t i = 0; i < read->skins.items->joint_count; i++)
            assert_same_doubles(read->nodes.items[read->skins.items->joints[i]].trs,
                                original->nodes.items[original->skins.items->joints[i]].trs,
                                sizeof(chiral_trs));
        chiral_scene_destroy(read);
        chiral_scene_destroy(scene);
    }
    chiral_scene_destroy(original);
}

static void the_root_mode_adds_a_root_and_leaves_and_touches_nothing_else(void **)
{
    chiral_scene *original = puppet_create(basis_named("gltf"), 5);
    chiral_scene *scene = puppet_create(basis_named("gltf"), 5);
    const float *positions = scene->parts.items->geometry.positions;
    const float *keys = scene->animations.items->channels->values;
    const chiral_transform *binds = scene->skins.items->joint_from_mesh;
    convert(scene, conversion_to(basis_named("unreal"), CHIRAL_CONVERT_ROOT));
    assert_ptr_equal(scene->parts.items->geometry.positions, positions);
    assert_ptr_equal(scene->animations.items->channels->values, keys);
    assert_ptr_equal(scene->skins.items->joint_from_mesh, binds);
    assert_same_arrays(scene, original);

    const chiral_transform p = {{{0, 0, -1, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}}};
    const chiral_transform inverse = {{{0, 1, 0, 0}, {0, 0, 1, 0}, {-1, 0, 0, 0}}};
    const scene_node *nodes = scene->nodes.items;
    assert_int_equal(scene->nodes.count, original->nodes.count + 1 + 1 + 3);
    assert_int_equal(nodes[scene->first_root].next_sibling, CHIRAL_NONE);
    assert_same_doubles(&nodes[scene->first_root].parent_from_local, &p, sizeof p);
    for (size_t i = 0; i < original->nodes.count; i++) {
        assert_int_equal(nodes[i + 1].parent, original->nodes.items[i].parent + 1);
        assert_same_doubles(&nodes[i + 1].parent_from_local,
                            &original->nodes.items[i].parent_from_local, sizeof p);
    }
    for (size_t i = 0; i < 4; i++) {
        const node_aim *old =
            i < 3 ? &original->lights.items[i].aim : &original->cameras.items->aim;
        const node_aim *aim = i < 3 ? &scene->lights.items[i].aim : &scene->cameras.items->aim;
        assert_int_equal(nodes[aim->node].parent, old->node + 1);
        assert_int_equal(nodes[aim->node].first_child, CHIRAL_NONE);
        assert_same_doubles(&nodes[aim->node].parent_from_local, &inverse, sizeof inverse);
        assert_vector(aim->forward, 1, 0, 0);
    }
    chiral_scene_destroy(scene);
    chiral_scene_destroy(original);
}

static void a_refused_conversion_changes_nothing(void **)
{
    chiral_scene *scenes[2];
    for (int i = 0; i < 2; i++) {
        scenes[i] = puppet_create(chiral_basis_default(), 9);
        show_triangles(scenes[i], (const float[]){0, 0, 0, 1e30F, 0, 0, 0, 1, 0}, 1,
                       unlit(1, 1, 1));
    }
    const chiral_basis unity = basis_named("unity");
    const struct {
        chiral_conversion conversion;
        const char *message;
    } cases[] = {
        {{.to = unity, .scale = 1e12, .shift = {1, 0, 0}}, "too large for single precision"},
        {{.to = unity, .scale = -1}, "to mirror, change the basis"},
        {{.to = unity, .scale = NAN}, "scale must be"},
        {{.to = unity, .scale = 1, .shift = {INFINITY, 0, 0}}, "shift must be finite"},
        {{.to = {CHIRAL_PLUS_X, CHIRAL_PLUS_X, CHIRAL_PLUS_Z}, .scale = 1}, "three different axes"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        chiral_error error;
        assert_false(chiral_scene_convert(scenes[0], &cases[i].conversion, &error));
        assert_contains(error.message, cases[i].message);
        assert_same_scene(scenes[0], scenes[1]);
    }
    chiral_scene_destroy(scenes[0]);
    chiral_scene_destroy(scenes[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_z_flip_negates_six_entries_of_a_matrix_of_ones),
        cmocka_unit_test(negating_only_z_translations_is_wrong),
        cmocka_unit_test(a_triangle_moves_to_unreal_as_worked_by_hand),
        cmocka_unit_test(there_and_back_restores_every_number),
        scratch_test(there_and_back_through_glb_restores_every_array),
        cmocka_unit_test(the_root_mode_adds_a_root_and_leaves_and_touches_nothing_else),
        cmocka_unit_test(a_refused_conversion_changes_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
