/* A converted scene gives the original's picture, in memory and from a file. */
#include "convert/puppet.h"
#include "convert/round_trip.h"
#include "support/scratch.h"

#include <stdio.h>

static const char *describe(const char *subject, chiral_conversion conversion)
{
    static char text[1100];
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    chiral_basis_format(conversion.to, axes);
    snprintf(text, sizeof text, "%s to %s, %s", subject, axes, conversion.mode ? "root" : "full");
    return text;
}

static void check_file(chiral_renderer *renderer, const chiral_scene *scene, const char *path,
                       viewpoint view, const picture *expected, chiral_conversion conversion)
{
    chiral_scene *read = through_file(scene, path);
    check_picture(snapshot(renderer, read, view), expected, ALIKE, describe(path, conversion));
    chiral_scene_destroy(read);
}

/* Each scene has been rendered, so what it has cached must not outlive the change. Every third
 * changes its unit and place too. */
static void random_scenes_look_the_same_in_all_bases_and_both_modes(void **)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (int trial = 0; trial < 2 * BASIS_COUNT; trial++) {
        chiral_scene *scene = puppet_create(nth_basis(trial * 7 % BASIS_COUNT), trial);
        picture expected = snapshot(renderer, scene, BY_OWN_CAMERA);
        chiral_conversion conversion = conversion_to(nth_basis(trial / 2), trial % 2);
        if (trial % 3 == 0) {
            conversion.scale = trial % 4 < 2 ? 0.0254 : 100;
            conversion.shift = (vec3){1000, -20, 3};
        }
        convert(scene, conversion);
        check_picture(snapshot(renderer, scene, BY_OWN_CAMERA), &expected, ALIKE,
                      describe("in memory", conversion));
        check_file(renderer, scene, trial % 8 < 6 ? "puppet.glb" : "puppet.json", BY_OWN_CAMERA,
                   &expected, conversion);
        picture_free(&expected);
        chiral_scene_destroy(scene);
    }
    chiral_renderer_destroy(renderer);
}

static void the_full_z_flip_changes_no_pixel(void **)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (int seed = 0; seed < 6; seed++) {
        const viewpoint view = seed % 2;
        chiral_scene *scene = puppet_create(basis_named("opengl"), seed);
        chiral_scene *before = through_file(scene, "right.glb");
        picture expected = snapshot(renderer, scene, view);
        picture expected_read = snapshot(renderer, before, view);
        convert(scene, conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL));
        check_picture(snapshot(renderer, scene, view), &expected, IDENTICAL, "in memory");
        convert(before, conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL));
        chiral_scene *after = through_file(before, "left.glb");
        check_picture(snapshot(renderer, after, view), &expected_read, IDENTICAL, "left.glb");
        picture_free(&expected);
        picture_free(&expected_read);
        chiral_scene_destroy(scene);
        chiral_scene_destroy(before);
        chiral_scene_destroy(after);
    }
    chiral_renderer_destroy(renderer);
}

/* The comparison can fail: the same numbers in the wrong basis, or with turned faces, show it. */
static void a_wrong_basis_or_flipped_faces_change_the_picture(void **)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    chiral_scene *scene = puppet_create(basis_named("opengl"), 1);
    picture expected = snapshot(renderer, scene, BY_OWN_CAMERA);
    chiral_conversion conversion = conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL);
    convert(scene, conversion);
    assert_contains(save(scene, "left.glb"), "read it with --basis directx");
    chiral_scene *misread = load("left.glb", nullptr);
    conversion.flip_faces = true;
    convert(scene, conversion);
    for (int i = 0; i < 2; i++) {
        picture wrong = snapshot(renderer, i ? scene : misread, BY_OWN_CAMERA);
        assert_true(share_unlike(&wrong, &expected, 1) > 0.2);
        picture_free(&wrong);
    }
    picture_free(&expected);
    chiral_scene_destroy(misread);
    chiral_scene_destroy(scene);
    chiral_renderer_destroy(renderer);
}

static void a_callers_camera_follows_the_conversion(void **)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    chiral_scene *scene = puppet_create(basis_named("blender"), 2);
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = 64;
    chiral_camera camera =
        chiral_camera_orbit(scene->basis, (vec3){}, (chiral_spherical){70, -70, 6});
    camera.lens = (chiral_lens){CHIRAL_PARALLEL, .height = 5, .near_plane = 5.5, .far_plane = NAN,
                                .pixel_aspect = 1};
    picture expected = take_with(renderer, scene, &camera, &settings);
    const chiral_conversion conversion = {basis_named("unity"), .scale = 3, .shift = {1, 2, 3}};
    camera = chiral_conversion_camera(&conversion, scene->basis, &camera);
    convert(scene, conversion);
    check_picture(take_with(renderer, scene, &camera, &settings), &expected, ALIKE, "parallel");
    picture_free(&expected);
    chiral_scene_destroy(scene);
    chiral_renderer_destroy(renderer);
}

/* One scene goes from basis to basis, so that its textures are decoded once. Every `stride`th
 * conversion is read back from a file too. */
static void check_model(const char *path, int stride)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    chiral_scene *scene = load(path, nullptr);
    picture expected = snapshot(renderer, scene, BY_FRAMING);
    chiral_conversion conversion = conversion_to(basis_named("directx"), CHIRAL_CONVERT_FULL);
    convert(scene, conversion);
    check_picture(snapshot(renderer, scene, BY_FRAMING), &expected, IDENTICAL, path);
    for (int trial = 0; trial < 2 * BASIS_COUNT; trial++) {
        conversion = conversion_to(nth_basis(trial % BASIS_COUNT), trial / BASIS_COUNT);
        convert(scene, conversion);
        check_picture(snapshot(renderer, scene, BY_FRAMING), &expected, ALIKE,
                      describe(path, conversion));
        if (trial % stride == 0)
            check_file(renderer, scene, "model.glb", BY_FRAMING, &expected, conversion);
    }
    picture_free(&expected);
    chiral_scene_destroy(scene);
    chiral_renderer_destroy(renderer);
}

static void real_models_look_the_same_in_all_bases_and_both_modes(void **)
{
    static const struct {
        const char *path;
        int stride;
    } models[] = {
        {"RiggedFigure/glTF-Binary/RiggedFigure.glb", 1},
        {"AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb", 1},
        {"CesiumMan/glTF-Binary/CesiumMan.glb", 53},
        {"MorphPrimitivesTest/glTF-Binary/MorphPrimitivesTest.glb", 53},
        {"NormalTangentMirrorTest/glTF/NormalTangentMirrorTest.gltf", 97},
    };
    if (!*SAMPLES_FOLDER)
        skip();
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/models/khronos/%s", SAMPLES_FOLDER, models[i].path);
        check_model(path, models[i].stride);
    }
}

/* Between them they use every material feature, and each is written as both kinds of file. */
static void the_projects_scenes_survive_glb_and_scene_files(void **)
{
    static const char *const names[] = {
        "alpha-mask", "animation",   "clearcoat",     "emissive-strength",   "filtering",
        "hierarchy",  "iridescence", "image-formats", "points-and-lines",    "maps",
        "sheen",      "specular",    "wrap-modes",    "specular-glossiness", "alpha-blend"};
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char path[1024];
        snprintf(path, sizeof path, SOURCE_FOLDER "/scenes/%s.json", names[i]);
        chiral_scene *scene = load(path, nullptr);
        const viewpoint view = scene->cameras.count > 0 ? BY_OWN_CAMERA : BY_FRAMING;
        picture expected = snapshot(renderer, scene, view);
        const chiral_conversion conversion = conversion_to(nth_basis(3 * (int)i + 1), i % 2);
        convert(scene, conversion);
        for (int kind = 0; kind < 2; kind++) {
            snprintf(path, sizeof path, "%s.%s", names[i], kind ? "json" : "glb");
            check_file(renderer, scene, path, view, &expected, conversion);
        }
        picture_free(&expected);
        chiral_scene_destroy(scene);
    }
    chiral_renderer_destroy(renderer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(random_scenes_look_the_same_in_all_bases_and_both_modes),
        scratch_test(the_full_z_flip_changes_no_pixel),
        scratch_test(a_wrong_basis_or_flipped_faces_change_the_picture),
        cmocka_unit_test(a_callers_camera_follows_the_conversion),
        scratch_test(real_models_look_the_same_in_all_bases_and_both_modes),
        scratch_test(the_projects_scenes_survive_glb_and_scene_files),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
