/* Sets of views: how they are spread, and the one distance that fits them all. */
#include "support/building.h"
#include "support/vectors.h"

static vec3 direction_of(const chiral_views *set, uint32_t index)
{
    return chiral_spherical_to_cartesian(chiral_basis_default(),
                                         chiral_views_direction(set, index));
}

/* The cap that each view has for itself has an angle of 2/√n, so a perfect packing would have
 * neighbours 3.8/√n apart and nothing farther than 2.2/√n from a view. */
static void assert_even(chiral_views set, double whole_count)
{
    const double unit = 1 / sqrt(whole_count);
    for (uint32_t i = 0; i < set.count; i++)
        for (uint32_t j = 0; j < i; j++)
            assert_true(acos(vec3_dot(direction_of(&set, i), direction_of(&set, j))) > 2.5 * unit);
    uint64_t seed = set.count;
    for (int trial = 0; trial < 100; trial++) {
        const double y = random_between(&seed, set.layout == CHIRAL_VIEWS_SPHERE ? -1 : 0.3, 1);
        const double angle = random_between(&seed, 0, 7), ring = sqrt(1 - y * y);
        double nearest = -1;
        for (uint32_t i = 0; i < set.count; i++)
            nearest = fmax(nearest, vec3_dot(direction_of(&set, i),
                                             (vec3){ring * cos(angle), y, ring * sin(angle)}));
        assert_true(acos(nearest) < 3.3 * unit);
    }
}

static void spheres_are_even_and_have_their_poles(void **)
{
    for (uint32_t count = 2; count < 200; count += count / 2) {
        const chiral_views sphere = {.layout = CHIRAL_VIEWS_SPHERE, .count = count};
        const chiral_views upper = {.layout = CHIRAL_VIEWS_HEMISPHERE, .count = count};
        assert_near(direction_of(&sphere, 0).y, 1, 0);
        assert_near(direction_of(&sphere, count - 1).y, -1, 0);
        assert_near(direction_of(&upper, 0).y, 1, 0);
        assert_true(direction_of(&upper, count - 1).y > 0);
        assert_even(sphere, count);
        assert_even(upper, 2.0 * count);
    }
}

/* On a sphere, each coordinate of a uniform point is uniform from -1 to 1. */
static void random_views_are_uniform(void **)
{
    const chiral_views set = {.layout = CHIRAL_VIEWS_RANDOM, .count = 8000, .seed = 5};
    int bins[3][4] = {};
    for (uint32_t i = 0; i < set.count; i++) {
        const vec3 point = direction_of(&set, i);
        const double xyz[] = {point.x, point.y, point.z};
        for (int axis = 0; axis < 3; axis++)
            bins[axis][(int)((xyz[axis] + 1) * 1.99999)]++;
    }
    for (int i = 0; i < 12; i++)
        assert_in_range(bins[i / 4][i % 4], 1850, 2150);
}

static void a_set_fits_every_vertex_from_one_distance(void **)
{
    uint64_t seed = 3;
    float points[30][3];
    for (int i = 0; i < 90; i++)
        points[i / 3][i % 3] = (float)random_between(&seed, 5, 6 + 3 * (i % 3));
    chiral_viewport port = {.width = 300, .height = 200};
    assert_true(chiral_basis_parse("unreal", &port.basis, nullptr));
    chiral_scene *scene = new_scene(port.basis);
    show_triangles(scene, *points, 10, chiral_material_default());

    for (int kind = 0; kind < 10; kind++) {
        const chiral_views set = {(chiral_views_layout)(kind / 2), 6, 1, {70, 20, 1}};
        chiral_framing framing = chiral_framing_default();
        framing.aspect = 1.5;
        framing.target = &(vec3){5.5, 7, 8};
        framing.lens.projection = kind % 2 ? CHIRAL_PARALLEL : CHIRAL_PERSPECTIVE;
        chiral_camera cameras[6];
        assert_true(chiral_camera_frame_views(scene, &framing, &set, cameras, nullptr));
        double reach = 0;
        for (int i = 0; i < 6; i++) {
            port.camera = cameras[i];
            assert_near(vec3_length(vec3_sub(cameras[i].eye, *framing.target)),
                        vec3_length(vec3_sub(cameras[0].eye, *framing.target)), 1e-12);
            assert_near(cameras[i].lens.height, cameras[0].lens.height, 0);
            for (int j = 0; j < 30; j++) {
                chiral_pixel_point at;
                assert_true(
                    chiral_viewport_project(&port, vec3_from_floats(points[j]), &at, nullptr));
                reach = fmax(reach, fmax(fabs(at.x / 150 - 1), fabs(at.y / 100 - 1)));
            }
        }
        assert_near(reach, 0.92, 1e-6);
    }
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_are_even_and_have_their_poles),
        cmocka_unit_test(random_views_are_uniform),
        cmocka_unit_test(a_set_fits_every_vertex_from_one_distance),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
