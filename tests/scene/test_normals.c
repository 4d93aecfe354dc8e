/* Generated normals, against those of the shapes that the triangles stand for. */
#include "support/check.h"

#include "scene/normals.h"

#include <stdlib.h>

enum { MOST_CORNERS = 1 << 17 };

/* Every corner starts with a vertex of its own. */
typedef struct soup {
    vertex_arrays vertices;
    uint32_t *corners;
    size_t corner_count;
} soup;

static soup soup_create(void)
{
    return (soup){.vertices = {{memory_allocate(MOST_CORNERS, 3 * sizeof(float))}, 0},
                  .corners = memory_allocate(MOST_CORNERS, sizeof(uint32_t))};
}

static void soup_release(soup *mesh)
{
    vertices_release(&mesh->vertices);
    free(mesh->corners);
}

static void add_triangle(soup *mesh, vec3 a, vec3 b, vec3 c)
{
    const vec3 points[3] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        const uint32_t vertex = mesh->corners[mesh->corner_count++] = mesh->vertices.count++;
        vec3_to_floats(points[i], vertex_value(&mesh->vertices, VERTEX_POSITION, vertex));
    }
}

static void add_quad(soup *mesh, vec3 a, vec3 b, vec3 c, vec3 d)
{
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

static void smooth(soup *mesh, thread_pool *pool)
{
    assert_true(normals_complete((triangle_mesh){.vertices = &mesh->vertices,
                                                 .corners = mesh->corners,
                                                 .triangle_count = mesh->corner_count / 3},
                                 pool));
}

static vec3 position_at(const soup *mesh, size_t corner)
{
    return vertex_position(&mesh->vertices, mesh->corners[corner]);
}

static vec3 normal_at(const soup *mesh, size_t corner)
{
    return vec3_from_floats(vertex_value(&mesh->vertices, VERTEX_NORMAL, mesh->corners[corner]));
}

/* `outward` is turned to the triangle's front. */
static void assert_normal(const soup *mesh, size_t corner, vec3 outward, double tolerance)
{
    const vec3 front = triangle_cross(&mesh->vertices, mesh->corners + corner / 3 * 3);
    const vec3 expected =
        vec3_scale(vec3_normalize(outward), vec3_dot(outward, front) > 0 ? 1 : -1);
    assert_near(vec3_length(vec3_sub(normal_at(mesh, corner), expected)), 0, tolerance);
}

static vec3 on_circle(int step, int steps, double radius, double z)
{
    const double angle = 2 * MATH_PI * (step % steps) / steps;
    return (vec3){radius * cos(angle), radius * sin(angle), z};
}

typedef enum winding { CONSISTENT, RANDOM, BACK_TO_BACK } winding;

static void check_cylinder(double size, winding how)
{
    enum { SIDES = 24 };
    soup mesh = soup_create();
    uint64_t seed = 5;
    for (int i = 0; i < SIDES; i++) {
        const vec3 a = on_circle(i, SIDES, size, 0), b = on_circle(i + 1, SIDES, size, 0);
        const vec3 c = {b.x, b.y, size}, d = {a.x, a.y, size};
        const bool backwards = how == RANDOM && random_bits(&seed) % 2;
        if (!backwards)
            add_quad(&mesh, a, b, c, d);
        if (backwards || how == BACK_TO_BACK)
            add_quad(&mesh, a, d, c, b);
        add_triangle(&mesh, (vec3){0, 0, size}, d, c);
    }
    smooth(&mesh, nullptr);
    for (size_t corner = 0; corner < mesh.corner_count; corner++) {
        const vec3 at = position_at(&mesh, corner);
        const bool is_cap = position_at(&mesh, corner / 3 * 3).z > 0;
        assert_normal(&mesh, corner, is_cap ? (vec3){0, 0, 1} : (vec3){at.x, at.y, 0}, 1e-5);
    }
    soup_release(&mesh);
}

static void a_cylinder_is_round_with_a_sharp_rim_at_any_scale(void **)
{
    check_cylinder(1, CONSISTENT);
    check_cylinder(1e-25, CONSISTENT);
    check_cylinder(1e25, CONSISTENT);
}

static void winding_does_not_matter(void **)
{
    check_cylinder(1, RANDOM);
    check_cylinder(1, BACK_TO_BACK);
}

static void a_flat_beside_a_fillet_stays_flat(void **)
{
    soup mesh = soup_create();
    /* Each of the flat's triangles is smaller than the fillet's. */
    enum { STRIPS = 36 };
    for (int i = 0; i < STRIPS; i++) {
        const double near = 0.25 * -i, far = near - 0.25;
        add_quad(&mesh, (vec3){1, far, 0}, (vec3){1, near, 0}, (vec3){1, near, 9},
                 (vec3){1, far, 9});
    }
    for (int i = 0; i < 4; i++)
        add_quad(&mesh, on_circle(i, 16, 1, 0), on_circle(i + 1, 16, 1, 0),
                 on_circle(i + 1, 16, 1, 9), on_circle(i, 16, 1, 9));
    smooth(&mesh, nullptr);
    for (size_t corner = 0; corner < 6 * STRIPS + 18; corner++) {
        const vec3 at = position_at(&mesh, corner);
        assert_normal(&mesh, corner, (vec3){at.x, math_max(at.y, 0), 0}, 1e-3);
    }
    soup_release(&mesh);
}

static void a_shallow_bend_between_wide_flats_is_sharp(void **)
{
    soup mesh = soup_create();
    for (int y = -2; y < 0; y++)
        add_quad(&mesh, (vec3){0, y, 0}, (vec3){1, y, 0}, (vec3){1, y + 1, 0}, (vec3){0, y + 1, 0});
    add_quad(&mesh, (vec3){0, 0, 0}, (vec3){1, 0, 0}, (vec3){1, 1, 0.25}, (vec3){0, 1, 0.25});
    smooth(&mesh, nullptr);
    for (size_t corner = 0; corner < mesh.corner_count; corner++)
        assert_normal(&mesh, corner, (vec3){0, corner < 12 ? 0 : -0.25, 1}, 1e-6);
    soup_release(&mesh);
}

static soup rough_ground(void)
{
    enum { SIDE = 100 };
    static vec3 grid[SIDE][SIDE];
    uint64_t seed = 9;
    soup mesh = soup_create();
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            grid[y][x] = (vec3){x, y, random_between(&seed, -0.22, 0.22)};
            if (x > 0 && y > 0)
                add_quad(&mesh, grid[y - 1][x - 1], grid[y - 1][x], grid[y][x], grid[y][x - 1]);
        }
    }
    return mesh;
}

static void a_noisy_scan_has_no_creases(void **)
{
    soup mesh = rough_ground();
    smooth(&mesh, nullptr);
    assert_int_equal(mesh.vertices.count, 100 * 100);
    soup_release(&mesh);
}

static void threads_change_nothing(void **)
{
    thread_pool *pool = pool_create(5);
    soup meshes[2] = {soup_create(), soup_create()};
    for (int k = 0; k < 2; k++) {
        uint64_t seed = 11;
        for (int i = 0; i < MOST_CORNERS / 3; i++) {
            vec3 lattice[3];
            for (int corner = 0; corner < 3; corner++) {
                const uint32_t bits = random_bits(&seed);
                lattice[corner] = (vec3){i % 2000 + bits % 2, bits % 3, (bits & 4) != 0};
            }
            add_triangle(&meshes[k], lattice[0], lattice[1], lattice[2]);
        }
        smooth(&meshes[k], k ? pool : nullptr);
    }
    assert_memory_equal(meshes[0].corners, meshes[1].corners,
                        meshes[0].corner_count * sizeof(uint32_t));
    assert_int_equal(meshes[0].vertices.count, meshes[1].vertices.count);
    assert_memory_equal(meshes[0].vertices.values[VERTEX_NORMAL],
                        meshes[1].vertices.values[VERTEX_NORMAL],
                        meshes[0].vertices.count * 3 * sizeof(float));
    soup_release(&meshes[0]);
    soup_release(&meshes[1]);
    pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cylinder_is_round_with_a_sharp_rim_at_any_scale),
        cmocka_unit_test(winding_does_not_matter),
        cmocka_unit_test(a_flat_beside_a_fillet_stays_flat),
        cmocka_unit_test(a_shallow_bend_between_wide_flats_is_sharp),
        cmocka_unit_test(a_noisy_scan_has_no_creases),
        cmocka_unit_test(threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
