/* Other people's models, if there is a folder of them. */
#include "support/check.h"
#include "support/vectors.h"

#include "scene/pose.h"
#include "scene/tangents.h"

#include <chiral/load.h>

#include <glob.h>
#include <string.h>

#define KHRONOS SAMPLES_FOLDER "/models/khronos/"

static chiral_scene *load(const char *path)
{
    if (!*SAMPLES_FOLDER)
        skip();
    chiral_load_options options = chiral_load_options_default();
    options.warnings.strict = true;
    chiral_error error;
    chiral_scene *scene = chiral_scene_load(path, &options, &error);
    if (!scene && strstr(error.message, "built without Draco"))
        return nullptr;
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

static void every_model_loads_and_plays_without_a_warning(void **)
{
    if (!*SAMPLES_FOLDER)
        skip();
    glob_t found;
    assert_int_equal(glob(SAMPLES_FOLDER "/models/{khronos/*/*,webp,cad}/*.gl{tf,b}", GLOB_BRACE,
                          nullptr, &found),
                     0);
    scene_pose pose = {};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        chiral_scene *scene = load(found.gl_pathv[i]);
        for (chiral_id animation = CHIRAL_NONE;
             scene && animation < (chiral_id)scene->animations.count; animation++)
            assert_true(
                pose_evaluate(&pose, scene, (chiral_moment){animation, 0.7}, nullptr, nullptr));
        chiral_scene_destroy(scene);
    }
    pose_release(&pose);
    globfree(&found);
}

/* This model's tangents were made by MikkTSpace, in Blender. */
static void generated_tangents_are_the_supplied_ones(void **)
{
    chiral_scene *scene = load(KHRONOS "NormalTangentMirrorTest/glTF/NormalTangentMirrorTest.gltf");
    const mesh_part *supplied = scene->parts.items;
    mesh_part generated = {.geometry = supplied->geometry};
    generated.geometry.tangents = nullptr;
    assert_true(part_complete_tangents(&generated, 0, &scene->materials.items->values,
                                       &scene->memory, nullptr, nullptr));
    for (size_t corner = 0; corner < supplied->geometry.index_count; corner++)
        for (size_t i = 0; i < 4; i++)
            assert_near(generated.geometry.tangents[4 * part_vertex(&generated, corner) + i],
                        supplied->geometry.tangents[4 * part_vertex(supplied, corner) + i], 1e-3);
    chiral_scene_destroy(scene);
}

/* The means over all corners of the posed positions, normals and UVs, which no order changes. */
static void average_corners(const chiral_scene *scene, vec3 means[3])
{
    scene_pose pose = {};
    assert_true(pose_evaluate(&pose, scene, (chiral_moment){0, 0.7}, nullptr, nullptr));
    const placement *placed = pose.placements.items;
    const chiral_mesh *mesh = &placed->parts->geometry;
    means[0] = means[1] = means[2] = (vec3){};
    for (size_t corner = 0; corner < mesh->index_count; corner++) {
        const size_t vertex = mesh->indices[corner];
        const vec3 values[3] = {
            chiral_transform_point(placed->world_from_mesh,
                                   vec3_from_floats(mesh->positions + 3 * vertex)),
            chiral_transform_direction(placed->world_from_mesh,
                                       vec3_from_floats(mesh->normals + 3 * vertex)),
            {mesh->uvs[0][2 * vertex], mesh->uvs[0][2 * vertex + 1], 0}};
        for (size_t i = 0; i < 3; i++)
            means[i] = vec3_add(means[i], vec3_scale(values[i], 1.0 / mesh->index_count));
    }
    pose_release(&pose);
}

static void a_draco_model_walks_like_its_original(void **)
{
    chiral_scene *packed = load(KHRONOS "CesiumMan/glTF-Draco/CesiumMan.gltf");
    if (!packed) {
        skip();
        return;
    }
    chiral_scene *plain = load(KHRONOS "CesiumMan/glTF-Binary/CesiumMan.glb");
    vec3 expected[3], actual[3];
    average_corners(plain, expected);
    average_corners(packed, actual);
    for (size_t i = 0; i < 3; i++)
        assert_near_vector(actual[i], expected[i], 5e-4);
    chiral_scene_destroy(plain);
    chiral_scene_destroy(packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_loads_and_plays_without_a_warning),
        cmocka_unit_test(generated_tangents_are_the_supplied_ones),
        cmocka_unit_test(a_draco_model_walks_like_its_original),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
