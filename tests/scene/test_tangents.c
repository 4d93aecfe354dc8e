/* Generated tangents. */
#include "support/vectors.h"

#include "scene/tangents.h"

static const float UP[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};

/* Two triangles in z = 0 that share the edge from vertex 0 to vertex 2. At vertex 0 their angles
 * are 90 and 45 degrees. */
static const float POSITIONS[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 1, 0};
static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};

static mesh_part two_triangles(const float *uvs)
{
    return (mesh_part){.geometry = {CHIRAL_TRIANGLES, 4, POSITIONS, UP, .uvs = {uvs},
                                    .index_count = 6, .indices = INDICES}};
}

static void complete(mesh_part *part, uint32_t target_count, arena *memory)
{
    chiral_material material = chiral_material_default();
    material.maps[CHIRAL_MAP_NORMAL].image = 0;
    assert_true(part_complete_tangents(part, target_count, &material, memory, nullptr, nullptr));
}

static void assert_tangent(const mesh_part *part, size_t corner, vec3 direction, float sign)
{
    const float *tangent = part->geometry.tangents + 4 * part_vertex(part, corner);
    assert_near_vector(vec3_from_floats(tangent), vec3_normalize(direction), 1e-6);
    assert_near(tangent[3], sign, 0);
}

static void an_upright_picture_has_its_bitangent_up(void **state)
{
    const float uvs[] = {0, 1, 1, 1, 0, 0, -1, 0};
    mesh_part part = two_triangles(uvs);
    complete(&part, 0, *state);
    assert_int_equal(part.geometry.vertex_count, 4);
    for (size_t corner = 0; corner < 6; corner++)
        assert_tangent(&part, corner, (vec3){1, 0, 0}, 1);
}

static void a_mirrored_seam_splits_every_array(void **state)
{
    const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 0}, weights[] = {10, 11, 12, 13};
    const uint16_t joints[] = {20, 21, 22, 23};
    const morph_target target = {.positions = POSITIONS};
    mesh_part part = two_triangles(uvs);
    part.influences = (vertex_influences){1, joints, weights};
    part.targets = &target;
    complete(&part, 1, *state);
    assert_int_equal(part.geometry.vertex_count, 6);
    for (size_t corner = 0; corner < 6; corner++) {
        const float sign = corner < 3 ? 1 : -1;
        const size_t now = part_vertex(&part, corner), before = INDICES[corner];
        assert_tangent(&part, corner, (vec3){sign, 0, 0}, sign);
        assert_memory_equal(part.geometry.positions + 3 * now, POSITIONS + 3 * before, 12);
        assert_memory_equal(part.targets->positions + 3 * now, POSITIONS + 3 * before, 12);
        assert_memory_equal(part.geometry.uvs[0] + 2 * now, uvs + 2 * before, 8);
        assert_near(part.influences.weights[now], weights[before], 0);
        assert_int_equal(part.influences.joints[now], joints[before]);
    }
}

static void neighbours_are_weighted_by_angle_however_they_are_indexed(void **state)
{
    /* The second triangle's u grows along (1, -1). */
    const float uvs[] = {0, 1, 1, 1, 0, 0, -1, 1};
    const vec3 expected = {90 + 45 * sqrt(0.5), -45 * sqrt(0.5), 0};
    mesh_part part = two_triangles(uvs);
    complete(&part, 0, *state);
    assert_tangent(&part, 0, expected, 1);

    const float loose_positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0F, 0, 0, 0, 1, 0, -1, 1, 0};
    const float loose_uvs[] = {0, 1, 1, 1, 0, 0, 0, 1, 0, 0, -1, 1};
    mesh_part flat = {.geometry = {CHIRAL_TRIANGLES, 6, loose_positions, .uvs = {loose_uvs}}};
    complete(&flat, 0, *state);
    assert_tangent(&flat, 0, expected, 1);
    assert_tangent(&flat, 3, expected, 1);
}

static void triangles_that_only_touch_do_not_mix(void **state)
{
    const float positions[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0};
    const float uvs[] = {0, 1, 1, 1, 0, 0, 1, 1, 0, 0};
    const uint32_t indices[] = {0, 1, 2, 0, 3, 4};
    mesh_part part = {.geometry = {CHIRAL_TRIANGLES, 5, positions, UP, .uvs = {uvs},
                                   .index_count = 6, .indices = indices}};
    complete(&part, 0, *state);
    assert_tangent(&part, 0, (vec3){1, 0, 0}, 1);
    assert_tangent(&part, 3, (vec3){-1, 0, 0}, 1);
}

static void a_triangle_without_uv_area_borrows_or_invents(void **state)
{
    const float uvs[] = {0, 0, 0, 1, -1, 0, -1, 0};
    mesh_part part = two_triangles(uvs);
    complete(&part, 0, *state);
    assert_tangent(&part, 3, (vec3){0, -1, 0}, -1);
    const vec3 invented = vec3_from_floats(part.geometry.tangents + 4 * part_vertex(&part, 5));
    assert_near(vec3_length(invented), 1, 1e-6);
    assert_near(invented.z, 0, 0);
}

static void only_materials_that_need_tangents_get_them(void **state)
{
    const float uvs[] = {0, 1, 1, 1, 0, 0, -1, 0};
    mesh_part part = two_triangles(uvs);
    chiral_material material = chiral_material_default();
    assert_true(part_complete_tangents(&part, 0, &material, *state, nullptr, nullptr));
    assert_null(part.geometry.tangents);
    material.anisotropy = 0.5F;
    assert_true(part_complete_tangents(&part, 0, &material, *state, nullptr, nullptr));
    assert_tangent(&part, 0, (vec3){1, 0, 0}, 1);
}

int main(void)
{
    arena memory = {};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(an_upright_picture_has_its_bitangent_up, &memory),
        cmocka_unit_test_prestate(a_mirrored_seam_splits_every_array, &memory),
        cmocka_unit_test_prestate(neighbours_are_weighted_by_angle_however_they_are_indexed,
                                  &memory),
        cmocka_unit_test_prestate(triangles_that_only_touch_do_not_mix, &memory),
        cmocka_unit_test_prestate(a_triangle_without_uv_area_borrows_or_invents, &memory),
        cmocka_unit_test_prestate(only_materials_that_need_tangents_get_them, &memory),
    };
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    arena_release(&memory);
    return failures;
}
