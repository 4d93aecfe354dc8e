#include "convert/round_trip.h"

#include "support/scratch.h"

#include "convert/gltf_rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PICTURE_SIDE = 64 };

chiral_moment snapshot_moment(const chiral_scene *scene)
{
    return (chiral_moment){scene->animations.count > 0 ? 0 : CHIRAL_NONE, 0.6};
}

picture snapshot(chiral_renderer *renderer, const chiral_scene *scene, viewpoint view)
{
    chiral_settings settings = chiral_settings_default();
    settings.width = settings.height = PICTURE_SIDE;
    settings.moment = snapshot_moment(scene);
    chiral_camera camera;
    assert_true(view == BY_OWN_CAMERA
                    ? chiral_camera_from_scene(scene, 0, settings.moment, &camera, nullptr)
                    : chiral_scene_camera(scene, &settings, &camera, nullptr));
    picture image = {PICTURE_SIDE, PICTURE_SIDE, {.color = calloc(PICTURE_SIDE * PICTURE_SIDE, 4)}};
    assert_true(chiral_render(renderer, scene, &camera, &settings, &image.target, nullptr));
    return image;
}

double share_unlike(const picture *a, const picture *b, int steps)
{
    const chiral_comparison result =
        chiral_image_compare(&(chiral_image){a->width, a->height, a->target.color},
                             &(chiral_image){b->width, b->height, b->target.color},
                             &(chiral_tolerance){.channel = steps});
    assert_true(result.same_size);
    return (double)result.differing_pixels / (a->width * a->height);
}

void check_picture(picture actual, const picture *expected, likeness wanted, const char *what)
{
    const double share = share_unlike(&actual, expected, wanted == IDENTICAL ? 0 : 1);
    picture_free(&actual);
    if (share > (wanted == IDENTICAL ? 0 : 0.0005))
        fail_msg("%s: %.3f%% of the pixels differ", what, 100 * share);
}

chiral_conversion conversion_to(chiral_basis to, chiral_conversion_mode mode)
{
    chiral_conversion conversion = chiral_conversion_default();
    conversion.to = to;
    conversion.mode = mode;
    return conversion;
}

void convert(chiral_scene *scene, chiral_conversion conversion)
{
    chiral_error error;
    if (!chiral_scene_convert(scene, &conversion, &error))
        fail_msg("%s", error.message);
}

chiral_basis basis_named(const char *text)
{
    chiral_basis basis;
    assert_true(chiral_basis_parse(text, &basis, nullptr));
    return basis;
}

chiral_scene *load(const char *path, const chiral_basis *basis)
{
    chiral_load_options options = chiral_load_options_default();
    options.basis = basis;
    options.warnings.strict = true;
    chiral_error error;
    chiral_scene *scene = chiral_scene_load(path, &options, &error);
    if (!scene)
        fail_msg("%s", error.message);
    return scene;
}

enum { WARNINGS_SIZE = 4096 };

static void keep_warning(void *user, const char *message)
{
    const size_t length = strlen(user);
    snprintf((char *)user + length, WARNINGS_SIZE - length, "%s\n", message);
}

const char *save(const chiral_scene *scene, const char *path)
{
    static char warnings[WARNINGS_SIZE];
    warnings[0] = '\0';
    chiral_save_options options = chiral_save_options_default();
    options.moment = snapshot_moment(scene);
    options.warnings = (chiral_warnings){keep_warning, warnings, false};
    chiral_error error;
    if (!chiral_scene_save(scene, path, &options, &error))
        fail_msg("%s", error.message);
    if (strstr(path, ".glb"))
        assert_valid_glb(path);
    return warnings;
}

chiral_scene *through_file(const chiral_scene *scene, const char *path)
{
    save(scene, path);
    return load(path, strstr(path, ".json") ? nullptr : &scene->basis);
}

const char *read_file(const char *path)
{
    static char text[1 << 16];
    blob file;
    assert_true(file_read(path, sizeof text - 1, &file, nullptr));
    memcpy(text, file.bytes, file.size + 1);
    free(file.bytes);
    return text;
}

chiral_scene *parse(const char *text)
{
    write_text("input.json", text);
    return load("input.json", nullptr);
}
