/* Triangulation, judged by area: triangles that all face one way and add up to the polygon's area
 * cover it exactly. */
#include "support/check.h"

#include "scene/polygon.h"

#include <stdlib.h>

/* Lays the outline in a plane that `tilt` chooses, either way round. */
static void assert_covered(const double *xy, uint32_t count, uint32_t tilt)
{
    vertex_arrays vertices = {{memory_allocate(count, 3 * sizeof(float))}, count};
    uint32_t *triangles = memory_allocate(count, 3 * sizeof *triangles);
    const uint32_t u = tilt % 3, v = (tilt + 1 + tilt / 3 % 2) % 3;
    for (uint32_t i = 0; i < count; i++) {
        float *position = vertex_value(&vertices, VERTEX_POSITION, i);
        position[u] = (float)xy[2 * i];
        position[v] = (float)xy[2 * i + 1];
        position[3 - u - v] = 7;
        triangles[3 * i] = 0;
        triangles[3 * i + 1] = i + 1;
        triangles[3 * i + 2] = i + 2;
    }
    vec3 shoelace = {};
    for (uint32_t i = 0; i < count; i++)
        shoelace = vec3_add(shoelace, vec3_cross(vertex_position(&vertices, i),
                                                 vertex_position(&vertices, (i + 1) % count)));

    polygon_scratch scratch = {};
    assert_int_equal(polygon_mend_fan(&vertices, triangles, count - 2, &scratch), POLYGON_DONE);
    double covered = 0;
    for (size_t i = 0; i < count - 2; i++) {
        const vec3 cross = triangle_cross(&vertices, triangles + 3 * i);
        assert_true(vec3_dot(cross, shoelace) >= 0);
        covered += vec3_length(cross);
    }
    assert_near(covered, vec3_length(shoelace), 1e-9 * covered);
    polygon_scratch_release(&scratch);
    vertices_release(&vertices);
    free(triangles);
}

static void assert_covered_from_any_corner(const double *xy, uint32_t count)
{
    double turned[64];
    for (uint32_t start = 0; start < count; start++) {
        for (uint32_t i = 0; i < 2 * count; i++)
            turned[i] = xy[(i + 2 * start) % (2 * count)];
        assert_covered(turned, count, start);
    }
}

static void awkward_outlines_are_covered(void **)
{
    const double dart[] = {0, 0, 2, 1, 4, 0, 2, 4};
    const double straight_and_repeated[] = {0, 0, 1, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 1};
    const double keyhole[] = {0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1};
    assert_covered_from_any_corner(dart, COUNT_OF(dart) / 2);
    assert_covered_from_any_corner(straight_and_repeated, COUNT_OF(straight_and_repeated) / 2);
    assert_covered_from_any_corner(keyhole, COUNT_OF(keyhole) / 2);
}

static void random_stars_are_covered(void **)
{
    enum { MOST = 5000 };
    static double xy[2 * MOST];
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 300; round++) {
        const uint32_t count = round == 0 ? MOST : 4 + random_bits(&seed) % 40;
        for (uint32_t i = 0; i < count; i++) {
            const double radius = random_between(&seed, 0.1, 1);
            xy[2 * i] = radius * cos(2 * MATH_PI * i / count);
            xy[2 * i + 1] = radius * sin(2 * MATH_PI * i / count);
        }
        assert_covered(xy, count, round);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_outlines_are_covered),
        cmocka_unit_test(random_stars_are_covered),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
