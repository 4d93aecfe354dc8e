/* Building and changing a scene through the public API, rightly and wrongly. */
#include "base/memory.h"
#include "math/transform.h"
#include "support/vectors.h"

#include <chiral/chiral.h>

#include <string.h>

/* One node, scaled by -1 twice, that an animation holds at a quarter turn about z. */
static chiral_scene *load_turning_node(void)
{
    static const char text[] =
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
        " \"nodes\": [{\"translation\": [1, 0, 0], \"scale\": [-1, -1, 1], \"mesh\": 0}],"
        " \"meshes\": [{\"primitives\": [{\"mode\": 0, \"attributes\": {\"POSITION\": 2}}]}],"
        " \"buffers\": [{\"byteLength\": 20,"
        "   \"uri\": \"data:application/octet-stream;base64,AAAAAAAAAAAAAAAA8wQ1P/MENT8=\"}],"
        " \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 20}], \"accessors\": ["
        "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 1, \"type\": \"SCALAR\"},"
        "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 1, \"type\": \"VEC4\","
        "   \"byteOffset\": 4},"
        "  {\"bufferView\": 0, \"componentType\": 5126, \"count\": 1, \"type\": \"VEC3\"}],"
        " \"animations\": [{\"samplers\": [{\"input\": 0, \"output\": 1}], \"channels\":"
        "  [{\"sampler\": 0, \"target\": {\"node\": 0, \"path\": \"rotation\"}}]}]}";
    chiral_error error;
    chiral_scene *scene = chiral_scene_load_memory(text, strlen(text), "turn", nullptr, &error);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

static void assert_x_axis_ends_at(const chiral_scene *scene, vec3 expected)
{
    chiral_pose *pose = chiral_pose_create(scene, (chiral_moment){.animation = 0}, nullptr);
    const vec3 end = chiral_pose_point_to_world(pose, 0, (vec3){1, 0, 0});
    chiral_pose_destroy(pose);
    assert_near_vector(end, expected, 1e-6);
}

static void a_moved_node_stays_moved_while_it_is_animated(void **)
{
    chiral_scene *scene = load_turning_node();
    assert_x_axis_ends_at(scene, (vec3){1, -1, 0});

    chiral_transform moved = chiral_scene_inspect_node(scene, 0).parent_from_local;
    moved.m[2][3] = 7;
    assert_true(chiral_scene_set_transform(scene, 0, &moved, nullptr));
    assert_x_axis_ends_at(scene, (vec3){1, -1, 7});

    moved = (chiral_transform){{{3, 0, 0, 10}, {0, 3, 0, 20}, {0, 0, 3, 30}}};
    assert_true(chiral_scene_set_transform(scene, 0, &moved, nullptr));
    assert_x_axis_ends_at(scene, (vec3){10, 23, 30});
    chiral_scene_destroy(scene);
}

static void assert_refused(chiral_id id, const chiral_error *error, const char *cause)
{
    assert_int_equal(id, CHIRAL_NONE);
    assert_int_equal(error->status, CHIRAL_ERROR_ARGUMENT);
    assert_contains(error->message, cause);
}

static void a_wrong_material_is_refused_by_its_field(void **)
{
    const char *const causes[] = {"roughness", "emissive", "alpha_mode",
                                  "wrap",      "uv_set",   "image 0"};
    chiral_material materials[COUNT_OF(causes)];
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        materials[i] = chiral_material_default();
    materials[0].roughness = NAN;
    materials[1].emissive.b = NAN;
    materials[2].alpha_mode = CHIRAL_ALPHA_BLEND + 1;
    materials[3].maps[CHIRAL_MAP_COLOR].wrap_v = 10497; /* OpenGL's number for repeating. */
    materials[4].maps[CHIRAL_MAP_NORMAL].uv_set = 2;
    materials[5].maps[CHIRAL_MAP_ALPHA].image = 0;

    chiral_scene *scene = chiral_scene_create(chiral_basis_default(), nullptr);
    chiral_error error;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        assert_refused(chiral_scene_add_material(scene, &materials[i], &error), &error, causes[i]);
    assert_int_equal(chiral_scene_count(scene, CHIRAL_KIND_MATERIAL), 0);
    chiral_scene_destroy(scene);
}

static void a_wrong_light_or_lens_adds_no_node(void **)
{
    const char *const causes[] = {"type", "intensity", "cone", "projection", "near plane"};
    chiral_light lights[COUNT_OF(causes)];
    chiral_lens lenses[COUNT_OF(causes)];
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        lights[i] = chiral_light_default();
        lenses[i] = chiral_lens_default();
    }
    lights[0].type = CHIRAL_LIGHT_SPOT + 1;
    lights[1].intensity = NAN;
    lights[2].outer_degrees = INFINITY;
    lenses[3].projection = CHIRAL_PARALLEL + 1;
    lenses[4].near_plane = INFINITY;

    chiral_scene *scene = chiral_scene_create(chiral_basis_default(), nullptr);
    chiral_error error;
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        chiral_node node = chiral_node_default();
        node.light = &lights[i];
        node.camera = &lenses[i];
        assert_refused(chiral_scene_add_node(scene, &node, &error), &error, causes[i]);
    }
    assert_int_equal(chiral_scene_count(scene, CHIRAL_KIND_NODE), 0);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moved_node_stays_moved_while_it_is_animated),
        cmocka_unit_test(a_wrong_material_is_refused_by_its_field),
        cmocka_unit_test(a_wrong_light_or_lens_adds_no_node),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
