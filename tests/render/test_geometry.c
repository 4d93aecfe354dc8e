/* Every pass of random scenes, in random bases, against the ray caster. */
#include "render/oracle.h"

#include <stdlib.h>

enum { MESHES = 3, MAX_TRIANGLES = 200, NODES = 8 };

typedef struct recipe {
    uint32_t width, height;
    uint32_t triangles;   /* In each mesh. */
    double triangle_size; /* A mesh is about 2 across, and the scene about 8. */
    double scale, offset; /* Of the whole scene. */
    uint32_t chain;       /* Nodes above it. */
    double distance;      /* Of the camera from its middle. */
    bool parallel, clipped, camera_on_node;
} recipe;

static const recipe ORDINARY = {
    .width = 70, .height = 37, .triangles = 8, .triangle_size = 1, .scale = 1, .distance = 9};

typedef struct random_mesh {
    float positions[MAX_TRIANGLES][3][3], normals[MAX_TRIANGLES][3][3];
    bool is_smooth, double_sided;
} random_mesh;

/* The images of the three axes and of the origin. */
typedef struct frame {
    vec3 axes[3], origin;
} frame;

typedef struct random_node {
    int parent, mesh; /* -1 for none. */
    frame world;
    chiral_id id;
    int drawn, next_instance; /* Within its subtree. */
} random_node;

typedef struct trial {
    recipe plan;
    uint64_t seed;
    chiral_scene *scene;
    random_mesh meshes[MESHES];
    random_node nodes[NODES];
    oracle_triangle triangles[NODES * MAX_TRIANGLES];
    oracle truth;
} trial;

static vec3 along(const vec3 axes[3], vec3 v)
{
    return vec3_add(vec3_add(vec3_scale(axes[0], v.x), vec3_scale(axes[1], v.y)),
                    vec3_scale(axes[2], v.z));
}

static vec3 within(const frame *space, vec3 point)
{
    return vec3_add(space->origin, along(space->axes, point));
}

static double volume(const frame *space)
{
    return vec3_dot(space->axes[0], vec3_cross(space->axes[1], space->axes[2]));
}

/* Turned, sheared, unevenly scaled and, half of the time, mirrored. */
static frame random_frame(uint64_t *seed)
{
    frame space = {.origin = random_vec3(seed, 1.5)};
    while (fabs(volume(&space)) < 0.6)
        for (int axis = 0; axis < 3; axis++)
            space.axes[axis] = random_vec3(seed, 1);
    return space;
}

static random_node add_child(trial *run, const random_node *parent, chiral_node node, frame local)
{
    const vec3 *a = local.axes, o = local.origin;
    node.parent = parent->id;
    node.parent_from_local = (chiral_transform){{{a[0].x, a[1].x, a[2].x, o.x},
                                                 {a[0].y, a[1].y, a[2].y, o.y},
                                                 {a[0].z, a[1].z, a[2].z, o.z}}};
    random_node child = {.parent = -1, .mesh = node.mesh, .id = add_node(run->scene, &node)};
    child.world.origin = within(&parent->world, o);
    for (int axis = 0; axis < 3; axis++)
        child.world.axes[axis] = along(parent->world.axes, a[axis]);
    return child;
}

static void add_random_mesh(trial *run, random_mesh *source)
{
    source->is_smooth = random_bits(&run->seed) % 2;
    source->double_sided = random_bits(&run->seed) % 2;
    for (uint32_t i = 0; i < run->plan.triangles; i++) {
        const vec3 center = random_vec3(&run->seed, 1),
                   lean = vec3_normalize(random_vec3(&run->seed, 1));
        for (int k = 0; k < 3; k++) {
            vec3_to_floats(vec3_add(center, random_vec3(&run->seed, run->plan.triangle_size)),
                           source->positions[i][k]);
            vec3_to_floats(vec3_normalize(vec3_add(lean, random_vec3(&run->seed, 0.4))),
                           source->normals[i][k]);
        }
    }
    chiral_material material = chiral_material_default();
    material.double_sided = source->double_sided;
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 3 * run->plan.triangles;
    mesh.positions = (const float *)source->positions;
    mesh.normals = source->is_smooth ? (const float *)source->normals : nullptr;
    mesh.material = add_material(run->scene, material);
    add_mesh(run->scene, &mesh);
}

/* Node 0 draws nothing. It holds the scale and the offset, at the end of the chain. */
static void add_random_nodes(trial *run)
{
    const double s = run->plan.scale;
    random_node top = {.id = CHIRAL_NONE, .world.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t i = 0; i < run->plan.chain; i++)
        top = add_child(
            run, &top, chiral_node_default(),
            (frame){{{0.6, 0.8, 0}, {0, 0, 1}, {-0.8, 0.6, 0}}, random_vec3(&run->seed, 1)});
    run->nodes[0] = add_child(
        run, &top, chiral_node_default(),
        (frame){{{s, 0, 0}, {0, s, 0}, {0, 0, s}}, random_vec3(&run->seed, run->plan.offset)});
    for (int i = 1; i < NODES; i++) {
        const int parent = (int)(random_bits(&run->seed) % (uint32_t)((i + 1) / 2));
        chiral_node node = chiral_node_default();
        node.mesh = i == 2 ? CHIRAL_NONE : i % MESHES;
        run->nodes[i] = add_child(run, &run->nodes[parent], node, random_frame(&run->seed));
        run->nodes[i].parent = parent;
    }
}

static void tell_oracle(trial *run, const random_node *node, int32_t instance)
{
    const random_mesh *mesh = &run->meshes[node->mesh];
    const vec3 *axes = node->world.axes;
    vec3 dual_axes[3]; /* Normals follow the basis that is dual to the axes. */
    for (int i = 0; i < 3; i++)
        dual_axes[i] =
            vec3_scale(vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]), 1 / volume(&node->world));
    for (uint32_t i = 0; i < run->plan.triangles; i++) {
        vec3 local[3];
        for (int k = 0; k < 3; k++)
            local[k] = vec3_from_floats(mesh->positions[i][k]);
        const vec3 front = along(
            dual_axes, vec3_cross(vec3_sub(local[1], local[0]), vec3_sub(local[2], local[0])));
        oracle_triangle *triangle = &run->triangles[run->truth.count++];
        *triangle = (oracle_triangle){.front = mesh->double_sided ? (vec3){} : front,
                                      .number = (int32_t)i,
                                      .instance = instance};
        for (int k = 0; k < 3; k++) {
            triangle->corners[k] = within(&node->world, local[k]);
            triangle->normals[k] =
                mesh->is_smooth ? along(dual_axes, vec3_from_floats(mesh->normals[i][k])) : front;
        }
    }
}

/* Depth first, a node's subtree takes the next run of numbers that its parent has left. */
static void number_instances(trial *run)
{
    random_node *nodes = run->nodes;
    for (int i = NODES - 1; i > 0; i--) {
        nodes[i].drawn += nodes[i].mesh >= 0;
        nodes[nodes[i].parent].drawn += nodes[i].drawn;
    }
    nodes[0].next_instance = 1;
    for (int i = 1; i < NODES; i++) {
        nodes[i].next_instance = nodes[nodes[i].parent].next_instance;
        nodes[nodes[i].parent].next_instance += nodes[i].drawn;
        if (nodes[i].mesh >= 0)
            tell_oracle(run, &nodes[i], nodes[i].next_instance++);
    }
}

static chiral_camera random_camera(trial *run)
{
    const recipe *plan = &run->plan;
    const frame *world = &run->nodes[0].world;
    const vec3 away = vec3_normalize(random_vec3(&run->seed, 1));
    chiral_camera camera = {within(world, vec3_scale(away, plan->distance)),
                            along(world->axes, vec3_scale(away, -3)), random_vec3(&run->seed, 2),
                            chiral_lens_default()};
    camera.lens.projection = plan->parallel ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
    camera.lens.fov_degrees = fmin(2 * atan(2.5 / plan->distance) * 180 / M_PI, 100);
    camera.lens.height = 5 * plan->scale;
    if (plan->clipped) {
        camera.lens.near_plane = fmax(plan->distance - 1, 0.4) * plan->scale;
        camera.lens.far_plane = (plan->distance + 1.5) * plan->scale;
    }
    return camera;
}

/* Hangs a camera from the last node. `expected` gets the one that it should amount to. */
static chiral_camera mount_camera(trial *run, chiral_camera *expected)
{
    const vec3 forward = chiral_axis_vector(run->truth.basis.forward);
    frame local = random_frame(&run->seed);
    local.origin = vec3_scale(vec3_normalize(along(local.axes, forward)), -4);
    chiral_node node = chiral_node_default();
    expected->lens.fov_degrees = 70;
    node.camera = &expected->lens;
    const frame world = add_child(run, &run->nodes[NODES - 1], node, local).world;
    expected->eye = world.origin;
    expected->forward = along(world.axes, forward);
    expected->up = along(world.axes, chiral_axis_vector(run->truth.basis.up));
    chiral_camera mounted;
    assert_true(
        chiral_camera_from_scene(run->scene, 0, chiral_moment_default(), &mounted, nullptr));
    return mounted;
}

static size_t run_trial(recipe plan, uint64_t seed)
{
    trial *run = calloc(1, sizeof *run);
    if (!run)
        fail_msg("out of memory");
    run->plan = plan;
    run->seed = seed;
    run->truth =
        (oracle){nth_basis((int)(random_bits(&run->seed) % BASIS_COUNT)), run->triangles, 0};
    run->scene = new_scene(run->truth.basis);
    for (int i = 0; i < MESHES; i++)
        add_random_mesh(run, &run->meshes[i]);
    add_random_nodes(run);
    number_instances(run);

    chiral_camera expected = random_camera(run);
    const chiral_camera camera = plan.camera_on_node ? mount_camera(run, &expected) : expected;
    const chiral_settings settings = plain_settings(run->plan.width, run->plan.height);
    picture image = take(run->scene, &camera, &settings);
    const size_t covered = oracle_check(&run->truth, &expected, &image);
    picture_free(&image);
    chiral_scene_destroy(run->scene);
    free(run);
    return covered;
}

static void run_trials(recipe plan, uint64_t first_seed, size_t count)
{
    size_t covered = 0;
    for (size_t i = 0; i < count; i++)
        covered += run_trial(plan, first_seed + i);
    assert_true(covered > count * plan.width * plan.height / 100);
}

static void both_projections_show_sheared_and_mirrored_instances(void **)
{
    recipe plan = ORDINARY;
    run_trials(plan, 100, 12);
    plan.parallel = true;
    run_trials(plan, 200, 8);
}

static void triangles_may_pass_beside_and_behind_the_eye(void **)
{
    recipe plan = ORDINARY;
    plan.distance = 0.3;
    run_trials(plan, 300, 12);
    plan.triangle_size = 300;
    run_trials(plan, 400, 4);
}

/* Here clusters are sifted, and edges are too long for 16 bits. */
static void meshes_may_spread_over_many_tiles(void **)
{
    recipe plan = ORDINARY;
    plan.width = 400;
    plan.height = 280;
    plan.distance = 4;
    run_trials(plan, 1100, 1);
    plan.distance = 0.3;
    run_trials(plan, 1200, 2);
    plan.parallel = plan.clipped = true;
    run_trials(plan, 1300, 1);
}

static void stated_planes_cut_exactly(void **)
{
    recipe plan = ORDINARY;
    plan.clipped = true;
    run_trials(plan, 500, 4);
    plan.parallel = true;
    run_trials(plan, 600, 4);
    plan.parallel = false;
    plan.distance = 0.5;
    run_trials(plan, 700, 4);
}

static void triangles_may_be_smaller_than_a_pixel(void **)
{
    recipe plan = ORDINARY;
    plan.triangles = MAX_TRIANGLES;
    plan.triangle_size = 0.12;
    run_trials(plan, 800, 2);
}

static void scale_and_distance_from_the_origin_do_not_matter(void **)
{
    recipe plan = ORDINARY;
    for (int power = -6; power <= 6; power += 3) {
        plan.scale = pow(10, power);
        plan.offset = 1e7 * plan.scale;
        plan.parallel = false;
        run_trials(plan, 900 + power, 2);
        plan.parallel = true;
        run_trials(plan, 1000 + power, 1);
    }
}

static void a_hierarchy_may_be_very_deep(void **)
{
    recipe plan = ORDINARY;
    plan.chain = 100001;
    run_trials(plan, 1100, 1);
}

static void a_camera_ignores_its_parents_scale_and_mirrors(void **)
{
    recipe plan = ORDINARY;
    plan.camera_on_node = true;
    run_trials(plan, 1200, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_projections_show_sheared_and_mirrored_instances),
        cmocka_unit_test(triangles_may_pass_beside_and_behind_the_eye),
        cmocka_unit_test(meshes_may_spread_over_many_tiles),
        cmocka_unit_test(stated_planes_cut_exactly),
        cmocka_unit_test(triangles_may_be_smaller_than_a_pixel),
        cmocka_unit_test(scale_and_distance_from_the_origin_do_not_matter),
        cmocka_unit_test(a_hierarchy_may_be_very_deep),
        cmocka_unit_test(a_camera_ignores_its_parents_scale_and_mirrors),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
