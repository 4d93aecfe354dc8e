/* Scenes that glTF cannot state as they are. Saving checks each file against glTF's rules; it must
 * also give the scene's picture, or a warning. */
#include "convert/puppet.h"
#include "convert/round_trip.h"
#include "support/scratch.h"

#include <string.h>

static chiral_scene *new_puppet(void)
{
    return puppet_create(chiral_basis_default(), 7);
}

/* Both destroy the scene. */
static void expect_same_picture(chiral_scene *scene)
{
    assert_string_equal(save(scene, "a.glb"), "");
    chiral_scene *read = load("a.glb", nullptr);
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    picture expected = snapshot(renderer, scene, BY_OWN_CAMERA);
    check_picture(snapshot(renderer, read, BY_OWN_CAMERA), &expected, ALIKE, "a.glb");
    picture_free(&expected);
    chiral_renderer_destroy(renderer);
    chiral_scene_destroy(read);
    chiral_scene_destroy(scene);
}

static void expect_loss(chiral_scene *scene, const char *loss)
{
    assert_contains(save(scene, "a.glb"), loss);
    chiral_scene_destroy(scene);
}

/* The puppet's first two parts are skinned, and its third is a rigid sheet. */
static chiral_mesh *rigid_sheet(chiral_scene *puppet)
{
    return &puppet->parts.items[2].geometry;
}

static void scale_vectors(const float *values, size_t width, size_t count, float factor)
{
    for (size_t i = 0; i < width * count; i++)
        ((float *)values)[i] *= factor;
}

static void every_factor_stays_in_its_range(void **)
{
    static const size_t bounded[] = {offsetof(chiral_material, color.g),
                                     offsetof(chiral_material, alpha),
                                     offsetof(chiral_material, metallic),
                                     offsetof(chiral_material, roughness),
                                     offsetof(chiral_material, specular),
                                     offsetof(chiral_material, clearcoat),
                                     offsetof(chiral_material, sheen_color.b),
                                     offsetof(chiral_material, transmission),
                                     offsetof(chiral_material, iridescence),
                                     offsetof(chiral_material, anisotropy),
                                     offsetof(chiral_material, attenuation_color.r)};
    for (size_t i = 0; i < 2 * COUNT_OF(bounded); i++) {
        chiral_scene *scene = new_puppet();
        memcpy((char *)&scene->materials.items->values + bounded[i / 2], &(float){i % 2 ? 3 : -1},
               sizeof(float));
        assert_contains(save(scene, "a.json"), "factors out of range");
        expect_loss(scene, "factors out of range");
    }
    chiral_scene *scene = new_puppet();
    chiral_material *material = &scene->materials.items->values;
    material->ior = material->iridescence_ior = 0.5F;
    material->emissive = (chiral_color){-1, 0, INFINITY};
    material->thickness = material->attenuation_distance = material->alpha_cutoff = -1;
    material->alpha_mode = CHIRAL_ALPHA_MASK;
    material->occlusion_strength = 2;
    material->maps[CHIRAL_MAP_OCCLUSION].image = 0;
    expect_loss(scene, "factors out of range");

    scene = new_puppet();
    scene->materials.items->values.specular_color.r = scene->materials.items->values.emissive.g = 3;
    expect_same_picture(scene);

    static const float colors[4 * 16] = {2, -1};
    rigid_sheet(scene = new_puppet())->colors = colors;
    expect_loss(scene, "colours above 1");
}

static void directions_get_unit_length(void **)
{
    chiral_scene *scene = new_puppet();
    scale_vectors(rigid_sheet(scene)->normals, 3, 16, 5);
    scale_vectors(rigid_sheet(scene)->tangents, 4, 16, 0.25F);
    expect_same_picture(scene);

    scene = new_puppet();
    scale_vectors(rigid_sheet(scene)->normals, 3, 16, 0);
    scene->materials.items->values = chiral_material_default();
    expect_same_picture(scene);

    scale_vectors(rigid_sheet(scene = new_puppet())->normals, 3, 1, 5);
    expect_loss(scene, "of unlike lengths");
    scale_vectors(rigid_sheet(scene = new_puppet())->tangents, 4, 16, 0);
    expect_loss(scene, "of unlike lengths");
    scene = new_puppet(); /* Their morph targets would gain on them. */
    scale_vectors(scene->parts.items->geometry.normals, 3, 16, 5);
    expect_loss(scene, "of unlike lengths");
}

static void a_zero_normal_follows_its_face(void **)
{
    chiral_scene *scene = new_scene(chiral_basis_default());
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 6;
    mesh.positions = (const float[]){0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0};
    mesh.normals = (const float[18]){[12] = 0.6F, 0, 0.8F};
    show_mesh(scene, mesh, chiral_material_default());
    expect_loss(scene, "normals of no length");
    scene = load("a.glb", nullptr);
    const float *normals = scene->parts.items->geometry.normals;
    for (size_t vertex = 0; vertex < 6; vertex++)
        assert_near(normals[3 * vertex], vertex < 3 ? 1 : 0.6, 1e-6);
    chiral_scene_destroy(scene);
}

static void materials_get_their_uvs_and_tangent_space(void **)
{
    for (int lacks = 0; lacks < 8; lacks++) {
        chiral_scene *scene = new_puppet();
        chiral_material material = scene->materials.items->values;
        material.maps[CHIRAL_MAP_EMISSIVE] = material.maps[CHIRAL_MAP_NORMAL];
        material.maps[CHIRAL_MAP_EMISSIVE].uv_set = lacks & 1;
        material.emissive = (chiral_color){0.5F, 0.5F, 0.5F};
        material.maps[CHIRAL_MAP_NORMAL].image = lacks & 2 ? CHIRAL_NONE : 0;
        chiral_mesh flat = chiral_mesh_default();
        flat.vertex_count = 3;
        flat.positions = (const float[]){-2, -2, 1.5F, 2, -2, 1.5F, 0, 2, 1.5F};
        flat.uvs[lacks / 4] = (const float[]){0, 0, 1, 0.5F, 0, 1};
        show_mesh(scene, flat, material);
        expect_same_picture(scene);
    }
}

static void any_matrix_becomes_factors(void **)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 60; trial++) {
        chiral_node node = chiral_node_default();
        for (int i = 0; i < 12; i++)
            node.parent_from_local.m[i / 4][i % 4] = random_between(&seed, -2, 2);
        double (*m)[4] = node.parent_from_local.m;
        for (int row = 0; row < 3 && trial % 3 > 0; row++) { /* Flat, or a line. */
            m[row][2] = trial % 2 ? 0 : 3 * m[row][0];
            m[row][1] = trial % 3 == 2 ? 0 : m[row][1];
        }
        chiral_scene *scene = new_scene(chiral_basis_default());
        node.parent =
            show_triangles(scene, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 1, unlit(1, 1, 1));
        node.parent = trial % 4 ? node.parent : CHIRAL_NONE;
        node.name = "sheared";
        add_node(scene, &node);
        assert_string_equal(save(scene, "a.glb"), "");
        chiral_scene *read = load("a.glb", nullptr);
        chiral_pose *pose = chiral_pose_create(read, chiral_moment_default(), nullptr);
        const chiral_id id = chiral_scene_find(read, CHIRAL_KIND_NODE, "sheared", nullptr);
        const vec3 point = {1, 2, 3};
        assert_near_vector(chiral_pose_point_to_world(pose, id, point),
                           chiral_transform_point(&node.parent_from_local, point), 1e-12);
        chiral_pose_destroy(pose);
        chiral_scene_destroy(read);
        chiral_scene_destroy(scene);
    }
}

static void rotations_get_unit_length(void **)
{
    chiral_scene *scene = new_puppet();
    for (size_t i = 0; i < scene->nodes.count; i++) {
        chiral_trs *factors = (chiral_trs *)scene->nodes.items[i].trs;
        chiral_quat *q = factors ? &factors->rotation : &(chiral_quat){};
        *q = (chiral_quat){2 * q->x, 2 * q->y, 2 * q->z, 2 * q->w};
    }
    const scene_animation *dance = scene->animations.items;
    for (const animation_channel *at = dance->channels; at < dance->channels + dance->channel_count;
         at++)
        if (at->property == ANIMATED_ROTATION)
            scale_vectors(at->values, 4, channel_value_count(at), 3);
    expect_same_picture(scene);

    scene = new_puppet();
    const animation_channel *spline = scene->animations.items->channels;
    while (spline->property != ANIMATED_ROTATION || spline->interpolation != KEYS_CUBIC)
        spline++;
    scale_vectors(spline->values, 4, 3, 2);
    expect_loss(scene, "rotation keys of unlike lengths");
}

static chiral_scene *retimed_puppet(const float times[3])
{
    chiral_scene *scene = new_puppet();
    for (uint32_t i = 0; i < scene->animations.items->channel_count; i++)
        ((animation_channel *)scene->animations.items->channels)[i].times = times;
    return scene;
}

/* The picture is taken at 0.6 s. */
static void key_times_rise_from_zero(void **)
{
    static const float jumps[][3] = {{0, 0, 1},       {0, 0, 0},          {0, 0.6F, 0.6F},
                                     {0.6F, 0.6F, 1}, {0.6F, 0.6F, 0.6F}, {0, 1, 1},
                                     {1, 1, 1},       {0, 1e-45F, 1e-45F}};
    for (size_t i = 0; i < COUNT_OF(jumps); i++)
        expect_same_picture(retimed_puppet(jumps[i]));
    static const float early[][3] = {{-1, 0.25F, 1}, {-3, -2, -1}};
    for (size_t i = 0; i < COUNT_OF(early); i++)
        expect_loss(retimed_puppet(early[i]), "keys before time 0");
}

static void only_the_last_channel_of_a_target_is_written(void **)
{
    chiral_scene *scene = new_puppet();
    animation_channel *channels = (animation_channel *)scene->animations.items->channels;
    for (size_t i = 0; i < 3; i++)
        channels[3 + i].node = channels[i].node;
    expect_same_picture(scene);
}

static void skins_keep_the_rules_and_their_pose(void **)
{
    chiral_scene *scene = new_puppet();
    chiral_id *joints = (chiral_id *)scene->skins.items->joints;
    joints[5] = joints[7] = joints[0];
    expect_same_picture(scene);

    scene = new_puppet(); /* A light, which is under another root. */
    ((chiral_id *)scene->skins.items->joints)[3] = scene->lights.items->aim.node;
    expect_same_picture(scene);

    scene = new_puppet();
    for (size_t i = 0; i < 8 * 16; i++)
        ((uint16_t *)scene->parts.items->influences.joints)[i] %= 3;
    expect_same_picture(scene);

    scene = new_puppet();
    scene->parts.items[1].influences = (vertex_influences){};
    expect_same_picture(scene);

    scene = new_puppet();
    for (size_t i = 0; i < scene->nodes.count; i++)
        scene->nodes.items[i].skin = CHIRAL_NONE;
    expect_same_picture(scene);
}

static void automatic_planes_are_valid_where_the_scene_has_no_size(void **)
{
    chiral_scene *scene = parse(
        "{\"nodes\": [{\"mesh\": {\"positions\": [[0, 0, 0]], \"points\": true}, \"camera\": {}}, "
        "{\"camera\": {\"height\": 1}, \"light\": {\"type\": \"spot\", \"inner_degrees\": 90, "
        "\"outer_degrees\": 90}}]}");
    chiral_scene *read = through_file(scene, "a.glb");
    assert_int_equal(read->cameras.count, 2);
    chiral_scene_destroy(read);
    chiral_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_factor_stays_in_its_range),
        scratch_test(directions_get_unit_length),
        scratch_test(a_zero_normal_follows_its_face),
        scratch_test(materials_get_their_uvs_and_tangent_space),
        scratch_test(any_matrix_becomes_factors),
        scratch_test(rotations_get_unit_length),
        scratch_test(key_times_rise_from_zero),
        scratch_test(only_the_last_channel_of_a_target_is_written),
        scratch_test(skins_keep_the_rules_and_their_pose),
        scratch_test(automatic_planes_are_valid_where_the_scene_has_no_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
