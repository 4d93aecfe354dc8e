/* Framing, checked by projecting every vertex here. */
#include "support/bases.h"
#include "support/building.h"
#include "support/vectors.h"

enum { CLOUD = 1500 };

static void add_instance(chiral_scene *scene, chiral_id mesh, chiral_transform transform)
{
    chiral_node node = chiral_node_default();
    node.mesh = mesh;
    node.parent_from_local = transform;
    add_node(scene, &node);
}

static chiral_scene *scene_of(chiral_basis basis, chiral_topology topology, const float *positions,
                              uint32_t count, chiral_transform transform)
{
    chiral_scene *scene = new_scene(basis);
    chiral_mesh mesh = chiral_mesh_default();
    mesh.topology = topology;
    mesh.positions = positions;
    mesh.vertex_count = count;
    add_instance(scene, add_mesh(scene, &mesh), transform);
    return scene;
}

static chiral_quat random_turn(uint64_t *seed)
{
    const vec3 axis = random_in_cube(seed, -1, 1);
    return chiral_quat_from_axis(axis, random_between(seed, 0, 360));
}

/* A lopsided wedge, so that neither its box nor its sphere fits it. */
static void make_cloud(uint64_t *seed, float positions[3 * CLOUD])
{
    for (int i = 0; i < CLOUD; i++) {
        const vec3 p = random_in_cube(seed, 0, 1);
        vec3_to_floats((vec3){p.x, p.y * p.x, p.z * (1 - p.y)}, positions + 3 * i);
    }
}

/* Where a point of a right-handed scene lands, from -1 to 1 across the picture, and its depth. */
static vec3 project(const chiral_camera *camera, double aspect, vec3 point)
{
    const vec3 ray = vec3_sub(point, camera->eye);
    const double depth = vec3_dot(ray, camera->forward);
    const double half = camera->lens.projection == CHIRAL_PARALLEL
                            ? camera->lens.height / 2
                            : depth * tan(camera->lens.fov_degrees * M_PI / 360);
    return (vec3){vec3_dot(ray, vec3_cross(camera->forward, camera->up)) / (half * aspect),
                  vec3_dot(ray, camera->up) / half, depth};
}

static void include_cloud(chiral_bounds *seen, const chiral_camera *camera, double aspect,
                          const float *positions, const chiral_transform *transform)
{
    for (int i = 0; i < CLOUD; i++)
        bounds_include(
            seen, project(camera, aspect,
                          chiral_transform_point(transform, vec3_from_floats(positions + 3 * i))));
}

static void framing_is_tight_and_centred(void **)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 60; trial++) {
        float positions[3 * CLOUD];
        make_cloud(&seed, positions);
        const double size = pow(10, random_between(&seed, -9, 9));
        const vec3 far = random_in_cube(&seed, -1e5 * size, 1e5 * size);
        chiral_transform transforms[3];
        for (int i = 0; i < 3; i++) {
            const vec3 place = vec3_add(far, random_in_cube(&seed, -size, size));
            const chiral_quat turn = random_turn(&seed);
            transforms[i] =
                chiral_transform_from_trs(place, turn, random_in_cube(&seed, -2 * size, 2 * size));
        }
        chiral_scene *scene =
            scene_of(chiral_basis_default(), CHIRAL_POINTS, positions, CLOUD, transforms[0]);
        add_instance(scene, 0, transforms[1]);
        add_instance(scene, 0, transforms[2]);

        chiral_framing framing = chiral_framing_default();
        framing.aspect = pow(4, random_between(&seed, -1, 1));
        framing.lens.fov_degrees = random_between(&seed, 5, 50);
        framing.lens.projection = trial % 2 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        chiral_camera camera;
        assert_true(chiral_camera_frame(scene, &framing, &camera, nullptr));

        chiral_bounds seen = bounds_empty();
        for (int i = 0; i < 3; i++)
            include_cloud(&seen, &camera, framing.aspect, positions, &transforms[i]);
        assert_near(seen.min.x, -seen.max.x, 1e-6);
        assert_near(seen.min.y, -seen.max.y, 1e-6);
        assert_near(fmax(seen.max.x, seen.max.y), 0.92, 1e-6);
        assert_true(seen.min.z > 0);
        chiral_scene_destroy(scene);
    }
}

static void an_orbit_stays_on_its_ray_and_fits(void **)
{
    uint64_t seed = 2;
    float positions[3 * CLOUD];
    make_cloud(&seed, positions);
    const chiral_transform identity = chiral_transform_identity();
    chiral_scene *scene =
        scene_of(chiral_basis_default(), CHIRAL_POINTS, positions, CLOUD, identity);
    chiral_bounds box = bounds_empty();
    for (int i = 0; i < CLOUD; i++)
        bounds_include(&box, vec3_from_floats(positions + 3 * i));

    for (int trial = 0; trial < 28; trial++) {
        const double theta = 30 * (trial % 7), phi = random_between(&seed, -180, 180);
        const vec3 target = trial % 3 ? bounds_center(&box) : random_in_cube(&seed, -1, 2);
        chiral_framing framing = chiral_framing_default();
        framing.direction = &(chiral_spherical){theta, phi, 0};
        framing.target = trial % 3 ? nullptr : &target;
        framing.lens.projection = trial % 2 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        chiral_camera camera;
        assert_true(chiral_camera_frame(scene, &framing, &camera, nullptr));

        const double t = theta * M_PI / 180, p = phi * M_PI / 180;
        assert_near_vector(vec3_normalize(vec3_sub(camera.eye, target)),
                           (vec3){sin(t) * cos(p), cos(t), -sin(t) * sin(p)}, 1e-12);
        assert_near_vector(camera.up, (vec3){-cos(t) * cos(p), sin(t), cos(t) * sin(p)}, 1e-12);
        chiral_bounds seen = bounds_empty();
        include_cloud(&seen, &camera, 1, positions, &identity);
        assert_near(fmax(fmax(seen.max.x, -seen.min.x), fmax(seen.max.y, -seen.min.y)), 0.92, 1e-9);
    }
    chiral_scene_destroy(scene);
}

static void all_48_bases_get_the_same_view(void **)
{
    uint64_t seed = 3;
    float positions[3 * CLOUD], changed[3 * CLOUD];
    make_cloud(&seed, positions);
    const chiral_transform identity = chiral_transform_identity();
    const chiral_basis home = chiral_basis_default();
    chiral_scene *scene = scene_of(home, CHIRAL_POINTS, positions, CLOUD, identity);
    const chiral_settings wide = {.width = 3, .height = 2, .moment = chiral_moment_default()};
    chiral_camera expected, camera;
    assert_true(chiral_scene_camera(scene, &wide, &expected, nullptr));
    chiral_scene_destroy(scene);
    assert_true(expected.forward.x < 0 && expected.forward.y < 0 && expected.forward.z < 0);

    for (int n = 0; n < BASIS_COUNT; n++) {
        const chiral_basis basis = nth_basis(n);
        const chiral_transform change = chiral_basis_change(home, basis);
        for (int i = 0; i < CLOUD; i++)
            vec3_to_floats(chiral_transform_point(&change, vec3_from_floats(positions + 3 * i)),
                           changed + 3 * i);
        scene = scene_of(basis, CHIRAL_POINTS, changed, CLOUD, identity);
        assert_true(chiral_scene_camera(scene, &wide, &camera, nullptr));
        assert_near_vector(camera.eye, chiral_transform_point(&change, expected.eye), 0);
        assert_near_vector(camera.forward, chiral_transform_point(&change, expected.forward), 0);
        assert_near_vector(camera.up, chiral_transform_point(&change, expected.up), 0);
        chiral_scene_destroy(scene);
    }
}

static void a_flat_model_is_never_edge_on(void **)
{
    const float strip[] = {0, 0, 0, 4, 0, 0, 4, 1, 0, 0, 0, 0, 4, 1, 0, 0, 1, 0};
    const vec3 usual =
        chiral_spherical_to_cartesian(chiral_basis_default(), (chiral_spherical){66, -56, 1});
    uint64_t seed = 4;
    for (int trial = 0; trial < 500; trial++) {
        const chiral_transform turn = chiral_transform_from_trs((vec3){5, 6, 7}, random_turn(&seed),
                                                                (vec3){trial % 2 ? -1 : 1, 1, 1});
        chiral_scene *scene = scene_of(chiral_basis_default(), CHIRAL_TRIANGLES, strip, 6, turn);
        chiral_camera camera;
        const chiral_settings square = {.width = 1, .height = 1, .moment = chiral_moment_default()};
        assert_true(chiral_scene_camera(scene, &square, &camera, nullptr));
        const vec3 front = chiral_transform_direction(&turn, (vec3){0, 0, 1});
        const double facing = -vec3_dot(front, camera.forward);
        assert_true(fabs(facing) > 0.59);
        if (fabs(vec3_dot(front, usual)) < 0.19)
            assert_true(facing > 0);
        chiral_scene_destroy(scene);
    }
}

static void a_point_and_nothing_at_all_get_a_camera(void **)
{
    const float point[] = {1, 2, 3};
    chiral_scene *scenes[] = {
        new_scene(chiral_basis_default()),
        scene_of(chiral_basis_default(), CHIRAL_POINTS, point, 1, chiral_transform_identity())};
    for (int i = 0; i < 4; i++) {
        chiral_framing framing = chiral_framing_default();
        framing.lens.projection = i / 2 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        chiral_camera camera;
        assert_true(chiral_camera_frame(scenes[i % 2], &framing, &camera, nullptr));
        const vec3 seen = project(&camera, 1, i % 2 ? vec3_from_floats(point) : (vec3){});
        assert_near(hypot(seen.x, seen.y), 0, 1e-9);
        assert_true(seen.z > 0);
    }
    chiral_scene_destroy(scenes[0]);
    chiral_scene_destroy(scenes[1]);
}

/* Random triangles among a cloud's points, which reach no further than the points do. */
static void shuffled_triangles_are_framed_as_their_vertices(void **)
{
    enum { CORNERS = 60000 };
    static float positions[3 * CLOUD];
    static uint32_t indices[CORNERS];
    uint64_t seed = 9;
    make_cloud(&seed, positions);
    for (uint32_t i = 0; i < CORNERS; i++) /* New vertices keep turning up, to the very end. */
        indices[i] = i % 40 == 39 ? i / 40 : random_bits(&seed) % (i / 40 + 1);
    chiral_scene *points = scene_of(chiral_basis_default(), CHIRAL_POINTS, positions, CLOUD,
                                    chiral_transform_identity());
    chiral_scene *triangles = new_scene(chiral_basis_default());
    chiral_mesh mesh = chiral_mesh_default();
    mesh.positions = positions;
    mesh.vertex_count = CLOUD;
    mesh.indices = indices;
    mesh.index_count = CORNERS;
    add_instance(triangles, add_mesh(triangles, &mesh), chiral_transform_identity());
    for (int turn = 0; turn < 360; turn += 30) {
        chiral_framing framing = chiral_framing_default();
        const chiral_spherical direction = {.radius = 1, .theta_degrees = 70, .phi_degrees = turn};
        framing.direction = &direction;
        chiral_camera expected, actual;
        assert_true(chiral_camera_frame(points, &framing, &expected, nullptr));
        assert_true(chiral_camera_frame(triangles, &framing, &actual, nullptr));
        assert_near_vector(actual.eye, expected.eye, 1e-12);
    }
    chiral_scene_destroy(points);
    chiral_scene_destroy(triangles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_is_tight_and_centred),
        cmocka_unit_test(an_orbit_stays_on_its_ray_and_fits),
        cmocka_unit_test(all_48_bases_get_the_same_view),
        cmocka_unit_test(a_flat_model_is_never_edge_on),
        cmocka_unit_test(a_point_and_nothing_at_all_get_a_camera),
        cmocka_unit_test(shuffled_triangles_are_framed_as_their_vertices),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
