/* Generated normals of dense surfaces, where most places need no fans. */
#include "support/check.h"

#include "scene/normals.h"

#include <stdlib.h>

enum { SIDE = 280, RIDGE = 140, CORNERS = 6 * SIDE * SIDE };

/* Waves with a sharp ridge across them. Without `twist` each cell is a flat, as in a CAD model. */
typedef struct terrain {
    double scale, twist;
} terrain;

static double height(const terrain *land, double x, double y)
{
    return 5 * sin(y / 20) + land->twist * sin((x + y) / 15) - 1.5 * fabs(x - RIDGE);
}

static vec3 cell_corner(size_t corner)
{
    static const int across[] = {0, 1, 1, 0, 1, 0}, down[] = {0, 0, 1, 0, 1, 1};
    const size_t column = corner / 6 % SIDE, row = corner / 6 / SIDE;
    return (vec3){(double)column + across[corner % 6], (double)row + down[corner % 6], 0};
}

/* Every corner starts with a vertex of its own. */
static triangle_mesh lay_out(const terrain *land, vertex_arrays *vertices)
{
    *vertices = (vertex_arrays){{memory_allocate(CORNERS, 3 * sizeof(float))}, CORNERS};
    uint32_t *corners = memory_allocate(CORNERS, sizeof *corners);
    for (uint32_t i = 0; i < CORNERS; i++) {
        vec3 at = cell_corner(i);
        at.z = height(land, at.x, at.y);
        vec3_to_floats(vec3_scale(at, land->scale), vertex_value(vertices, VERTEX_POSITION, i));
        corners[i] = i;
    }
    return (triangle_mesh){.vertices = vertices, .corners = corners, .triangle_count = CORNERS / 3};
}

static const float *normal_at(const triangle_mesh *mesh, size_t corner)
{
    return vertex_value(mesh->vertices, VERTEX_NORMAL, mesh->corners[corner]);
}

static void release(const triangle_mesh *mesh)
{
    vertices_release(mesh->vertices);
    free(mesh->corners);
}

static void waves_are_smooth_and_a_ridge_is_sharp_at_any_scale(void **)
{
    const terrain lands[] = {{1, 0}, {1e-25, 0}, {1e25, 3}};
    for (const terrain *land = lands; land < lands + COUNT_OF(lands); land++) {
        vertex_arrays vertices;
        const triangle_mesh mesh = lay_out(land, &vertices);
        assert_true(normals_complete(mesh, nullptr));
        assert_int_equal(vertices.count, (SIDE + 2) * (SIDE + 1));
        for (size_t i = 0; i < CORNERS; i++) {
            const vec3 at = cell_corner(i);
            const double lean = land->twist * cos((at.x + at.y) / 15) / 15;
            const vec3 expected = {(i / 6 % SIDE < RIDGE ? -1.5 : 1.5) - lean,
                                   -cos(at.y / 20) / 4 - lean, 1};
            assert_near(vec3_dot(vec3_from_floats(normal_at(&mesh, i)), vec3_normalize(expected)),
                        1, 2e-4);
        }
        release(&mesh);
    }
}

static void neither_threads_nor_merging_change_a_normal(void **)
{
    const terrain land = {1, 3};
    vertex_arrays vertices[2];
    const triangle_mesh merged = lay_out(&land, &vertices[0]);
    triangle_mesh shared = lay_out(&land, &vertices[1]);
    shared.shares_vertices = true;
    thread_pool *pool = pool_create(5);
    assert_true(normals_complete(merged, nullptr) && normals_complete(shared, pool));
    for (uint32_t i = 0; i < CORNERS; i++) {
        assert_int_equal(shared.corners[i], i);
        assert_memory_equal(normal_at(&merged, i), normal_at(&shared, i), 3 * sizeof(float));
    }
    pool_destroy(pool);
    release(&merged);
    release(&shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_are_smooth_and_a_ridge_is_sharp_at_any_scale),
        cmocka_unit_test(neither_threads_nor_merging_change_a_normal),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
