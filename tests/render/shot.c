#include "render/shot.h"

#include <string.h>

static chiral_load_options strict_options(void)
{
    chiral_load_options options = chiral_load_options_default();
    options.warnings.strict = true;
    options.asset_root = SOURCE_FOLDER;
    return options;
}

shot shot_load(const char *path, const chiral_basis *basis)
{
    chiral_load_options options = strict_options();
    options.basis = basis;
    chiral_error error;
    shot view = {.scene = chiral_scene_load(path, &options, &error)};
    if (!view.scene)
        fail_msg("%s", error.message);
    view.settings = chiral_scene_settings(view.scene);
    if (!chiral_scene_camera(view.scene, &view.settings, &view.camera, &error))
        fail_msg("%s", error.message);
    return view;
}

shot shot_parse(const char *text)
{
    const chiral_load_options options = strict_options();
    chiral_error error;
    shot view = {.scene = chiral_scene_load_memory(text, strlen(text), "text", &options, &error)};
    if (!view.scene ||
        !chiral_camera_from_scene(view.scene, 0, chiral_moment_default(), &view.camera, &error))
        fail_msg("%s", error.message);
    view.settings = chiral_scene_settings(view.scene);
    return view;
}

picture shot_take(const shot *view, uint32_t threads, chiral_isa isa)
{
    chiral_renderer *renderer = new_renderer(threads, isa);
    const picture image = take_with(renderer, view->scene, &view->camera, &view->settings);
    chiral_renderer_destroy(renderer);
    return image;
}

picture take_text(const char *text)
{
    const shot view = shot_parse(text);
    const picture image = shot_take(&view, 1, CHIRAL_ISA_AUTO);
    chiral_scene_destroy(view.scene);
    return image;
}
