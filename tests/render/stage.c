#include "render/stage.h"

const uint32_t SAMPLE_COUNTS[3] = {1, 4, 8};

chiral_renderer *new_renderer(uint32_t threads, chiral_isa isa)
{
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = threads;
    options.isa = isa;
    chiral_error error;
    chiral_renderer *renderer = chiral_renderer_create(&options, &error);
    if (!renderer)
        fail_msg("%s", error.message);
    return renderer;
}

picture take_with(chiral_renderer *renderer, const chiral_scene *scene, const chiral_camera *camera,
                  const chiral_settings *settings)
{
    const picture image = picture_create(settings->width, settings->height);
    chiral_error error;
    if (!chiral_render(renderer, scene, camera, settings, &image.target, &error))
        fail_msg("%s", error.message);
    return image;
}

picture take(const chiral_scene *scene, const chiral_camera *camera,
             const chiral_settings *settings)
{
    chiral_renderer *renderer = new_renderer(1, CHIRAL_ISA_AUTO);
    const picture image = take_with(renderer, scene, camera, settings);
    chiral_renderer_destroy(renderer);
    return image;
}

chiral_settings plain_settings(uint32_t width, uint32_t height)
{
    chiral_settings settings = chiral_settings_default();
    settings.width = width;
    settings.height = height;
    settings.samples = 1;
    settings.background = CHIRAL_BACKGROUND_COLOR;
    settings.background_color = settings.ambient = (chiral_color){0, 0, 0};
    settings.lighting = CHIRAL_LIGHTING_UNIFORM;
    settings.shadows = false;
    settings.tonemap = CHIRAL_TONEMAP_NONE;
    return settings;
}

chiral_scene *new_canvas(void)
{
    return new_scene((chiral_basis){CHIRAL_PLUS_X, CHIRAL_MINUS_Y, CHIRAL_PLUS_Z});
}

chiral_camera canvas_camera(const chiral_settings *settings)
{
    chiral_camera camera = {{settings->width / 2.0, settings->height / 2.0, 0},
                            {0, 0, 1},
                            {0, -1, 0},
                            chiral_lens_default()};
    camera.lens.projection = CHIRAL_PARALLEL;
    camera.lens.height = settings->height;
    return camera;
}

picture take_canvas(const chiral_scene *canvas, const chiral_settings *settings)
{
    const chiral_camera camera = canvas_camera(settings);
    return take(canvas, &camera, settings);
}

chiral_id show_rectangle(chiral_scene *canvas, rectangle area, chiral_material material)
{
    const float positions[] = {area.left,  area.top,   area.depth,  area.right,
                               area.top,   area.depth, area.left,   area.bottom,
                               area.depth, area.right, area.bottom, area.depth};
    chiral_mesh mesh = chiral_mesh_default();
    mesh.vertex_count = 4;
    mesh.positions = positions;
    mesh.uvs[0] = (const float[]){0, 0, 1, 0, 0, 1, 1, 1};
    mesh.index_count = 6;
    mesh.indices = (const uint32_t[]){0, 2, 3, 0, 3, 1};
    return show_mesh(canvas, mesh, material);
}
