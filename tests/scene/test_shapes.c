/* The built-in shapes against geometry's formulas. */
#include "support/vectors.h"

#include "math/basis.h"
#include "scene/scene.h"
#include "scene/shapes.h"

static const chiral_mesh *build(chiral_basis basis, const chiral_shape *shape, chiral_scene **scene)
{
    *scene = chiral_scene_create(basis, nullptr);
    assert_non_null(*scene);
    assert_int_equal(chiral_scene_add_shape(*scene, shape, nullptr), 0);
    return &(*scene)->parts.items[0].geometry;
}

static vec3 corner(const chiral_mesh *mesh, uint32_t index)
{
    assert_in_range(mesh->indices[index], 0, mesh->vertex_count - 1);
    return vec3_from_floats(mesh->positions + 3 * mesh->indices[index]);
}

static vec3 doubled_area(const chiral_mesh *mesh, uint32_t first)
{
    return vec3_cross(vec3_sub(corner(mesh, first + 1), corner(mesh, first)),
                      vec3_sub(corner(mesh, first + 2), corner(mesh, first)));
}

/* A volume comes out right only if the surface is closed and every front faces outwards. */
static void areas_and_volumes_are_right_in_both_hands(void **)
{
    const double w = 2, h = 3, d = 5, r = 1.5, t = 0.25, pi = M_PI;
    const double area_and_volume[][2] = {
        [CHIRAL_SHAPE_RECTANGLE] = {w * h, 0},
        [CHIRAL_SHAPE_CIRCLE] = {pi * r * r, 0},
        [CHIRAL_SHAPE_BOX] = {2 * (w * h + h * d + d * w), w * h * d},
        [CHIRAL_SHAPE_SPHERE] = {4 * pi * r * r, 4 * pi * r * r * r / 3},
        [CHIRAL_SHAPE_CYLINDER] = {2 * pi * r * (r + h), pi * r * r * h},
        [CHIRAL_SHAPE_CONE] = {pi * r * (r + hypot(r, h)), pi * r * r * h / 3},
        [CHIRAL_SHAPE_TORUS] = {4 * pi * pi * r * t, 2 * pi * pi * r * t * t},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(area_and_volume); i++) {
        const chiral_shape shape = {
            (chiral_shape_type)(i / 2), 200, w, h, d, r, t, false, CHIRAL_NONE};
        chiral_scene *scene;
        const chiral_mesh *mesh =
            build(i % 2 ? basis_viewer() : chiral_basis_default(), &shape, &scene);
        double area = 0, volume = 0;
        for (uint32_t first = 0; first < mesh->index_count; first += 3) {
            area += vec3_length(doubled_area(mesh, first)) / 2;
            volume += vec3_dot(doubled_area(mesh, first), corner(mesh, first)) / 6;
        }
        const double *expected = area_and_volume[i / 2];
        assert_near(area, expected[0], 1e-3 * expected[0]);
        assert_near(volume, expected[1], 1e-3 * expected[1]);
        chiral_scene_destroy(scene);
    }
}

/* glTF's tangent follows u, and its bitangent runs against v. */
static void check_frames(const chiral_mesh *mesh, uint32_t first)
{
    const uint32_t *index = mesh->indices + first;
    const float *uv = mesh->uvs[0];
    const double du1 = uv[2 * index[1]] - uv[2 * index[0]],
                 du2 = uv[2 * index[2]] - uv[2 * index[0]],
                 dv1 = uv[2 * index[1] + 1] - uv[2 * index[0] + 1],
                 dv2 = uv[2 * index[2] + 1] - uv[2 * index[0] + 1];
    const double turn = du1 * dv2 - du2 * dv1;
    const vec3 edge1 = vec3_scale(vec3_sub(corner(mesh, first + 1), corner(mesh, first)), 1 / turn),
               edge2 = vec3_scale(vec3_sub(corner(mesh, first + 2), corner(mesh, first)), 1 / turn);
    const vec3 along_u = vec3_normalize(vec3_sub(vec3_scale(edge1, dv2), vec3_scale(edge2, dv1))),
               along_v = vec3_normalize(vec3_sub(vec3_scale(edge2, du1), vec3_scale(edge1, du2)));
    for (int k = 0; k < 3; k++) {
        const vec3 normal = vec3_from_floats(mesh->normals + 3 * index[k]);
        const float *tangent = mesh->tangents + 4 * index[k];
        const vec3 bitangent =
            vec3_scale(vec3_cross(normal, vec3_from_floats(tangent)), tangent[3]);
        assert_near(vec3_dot(normal, vec3_normalize(doubled_area(mesh, first))), 1, 0.01);
        assert_near(vec3_dot(vec3_from_floats(tangent), along_u), 1, 0.01);
        assert_near(vec3_dot(bitangent, along_v), -1, 0.01);
    }
}

static void normals_and_tangents_follow_the_surface(void **)
{
    for (int i = 0; i < 2 * (CHIRAL_SHAPE_TORUS + 1); i++) {
        const chiral_shape shape = chiral_shape_default((chiral_shape_type)(i / 2));
        chiral_scene *scene;
        const chiral_mesh *mesh =
            build(i % 2 ? basis_viewer() : chiral_basis_default(), &shape, &scene);
        for (uint32_t first = 0; first < mesh->index_count; first += 3)
            check_frames(mesh, first);
        chiral_scene_destroy(scene);
    }
}

static void triangles_are_counted_before_they_are_built(void **)
{
    for (int type = 0; type <= CHIRAL_SHAPE_TORUS; type++) {
        chiral_shape shape = chiral_shape_default((chiral_shape_type)type);
        for (shape.segments = CHIRAL_MIN_SEGMENTS; shape.segments < 12; shape.segments++) {
            chiral_scene *scene;
            const chiral_mesh *mesh = build(chiral_basis_default(), &shape, &scene);
            assert_int_equal(mesh->index_count, 3 * shape_triangle_count(&shape));
            for (uint32_t first = 0; first < mesh->index_count; first += 3)
                assert_true(vec3_length(doubled_area(mesh, first)) > 0);
            chiral_scene_destroy(scene);
        }
    }
}

static void a_rectangle_has_its_picture_upright(void **)
{
    const chiral_basis ros = {CHIRAL_MINUS_Y, CHIRAL_PLUS_Z, CHIRAL_PLUS_X};
    chiral_shape shape = chiral_shape_default(CHIRAL_SHAPE_RECTANGLE);
    shape.width = 4;
    for (int faces_up = 0; faces_up < 2; faces_up++) {
        shape.faces_up = faces_up;
        chiral_scene *scene;
        const chiral_mesh *mesh = build(ros, &shape, &scene);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            const double right = 4 * (mesh->uvs[0][2 * i] - 0.5),
                         top = 0.5 - mesh->uvs[0][2 * i + 1];
            assert_near_vector(vec3_from_floats(mesh->positions + 3 * i),
                               (vec3){faces_up ? top : 0, -right, faces_up ? 0 : top}, 1e-6);
        }
        assert_near_vector(vec3_from_floats(mesh->normals), (vec3){faces_up - 1, 0, faces_up},
                           1e-6);
        chiral_scene_destroy(scene);
    }
}

static void impossible_shapes_are_refused(void **)
{
    chiral_shape shapes[5];
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        shapes[i] = chiral_shape_default(CHIRAL_SHAPE_TORUS);
    shapes[0].radius = NAN;
    shapes[1].segments = 2;
    shapes[2].tube_radius = 1;
    shapes[3].material = 0;
    shapes[4].type = (chiral_shape_type)7;
    chiral_scene *scene = chiral_scene_create(chiral_basis_default(), nullptr);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        chiral_error error;
        assert_int_equal(chiral_scene_add_shape(scene, &shapes[i], &error), CHIRAL_NONE);
        assert_int_equal(error.status, CHIRAL_ERROR_ARGUMENT);
    }
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(areas_and_volumes_are_right_in_both_hands),
        cmocka_unit_test(normals_and_tangents_follow_the_surface),
        cmocka_unit_test(triangles_are_counted_before_they_are_built),
        cmocka_unit_test(a_rectangle_has_its_picture_upright),
        cmocka_unit_test(impossible_shapes_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
