/* Models from files, and generated scenes of five kinds that each stress another stage. */
#include "bench/workloads.h"

#include "bench/generate.h"
#include "bench/require.h"
#include "math/basis.h"
#include "scene/scene.h"

#include <chiral/load.h>

/* One light and a constant ambient term, which is all that the peer's shader has. */
static chiral_settings plain_settings(void)
{
    chiral_settings settings = chiral_settings_default();
    settings.width = BENCH_WIDTH;
    settings.height = BENCH_HEIGHT;
    settings.lighting = CHIRAL_LIGHTING_UNIFORM;
    settings.ambient = chiral_color_from_srgb(0x404040);
    settings.shadows = false;
    return settings;
}

/* A light from over the viewer's left shoulder, unless the scene has a directional one. */
static void ensure_sun(chiral_scene *scene)
{
    for (size_t i = 0; i < scene->lights.count; i++) {
        if (scene->lights.items[i].values.type == CHIRAL_LIGHT_DIRECTIONAL)
            return;
    }
    chiral_light sun = chiral_light_default();
    sun.type = CHIRAL_LIGHT_DIRECTIONAL;
    sun.intensity = 3;

    const chiral_basis basis = scene->basis;
    const vec3 rays = chiral_spherical_to_cartesian(basis, (chiral_spherical){130, 65, 1});
    const chiral_transform view_from_local = chiral_basis_change(basis, basis_viewer());
    chiral_transform world_from_view;
    basis_look_along(basis, (vec3){}, rays, chiral_axis_vector(basis.up), &world_from_view);
    chiral_node node = chiral_node_default();
    node.light = &sun;
    node.parent_from_local = chiral_transform_multiply(&world_from_view, &view_from_local);
    chiral_error error;
    require_id(chiral_scene_add_node(scene, &node, &error), &error);
}

static void print_warning(void *user, const char *message)
{
    fprintf(user, "bench: warning: %s\n", message);
}

workload workload_load(const char *path)
{
    chiral_load_options options = chiral_load_options_default();
    options.warnings = (chiral_warnings){.report = print_warning, .user = stderr};
    chiral_error error;
    workload job = {chiral_scene_load(path, &options, &error), .settings = plain_settings()};
    require(job.scene, error.message);
    ensure_sun(job.scene);
    const chiral_moment rest = job.settings.moment;
    require(job.scene->cameras.count > 0
                ? chiral_camera_from_scene(job.scene, 0, rest, &job.camera, &error)
                : chiral_scene_camera(job.scene, &job.settings, &job.camera, &error),
            error.message);
    return job;
}

chiral_renderer *workload_renderer(chiral_isa isa, uint32_t threads)
{
    chiral_renderer_options options = chiral_renderer_options_default();
    options.isa = isa;
    options.threads = threads;
    chiral_error error;
    chiral_renderer *renderer = chiral_renderer_create(&options, &error);
    require(renderer, error.message);
    return renderer;
}

workload workload_empty(void)
{
    workload job = {
        .scene = require_memory(chiral_scene_create(chiral_basis_default(), nullptr)),
        .camera =
            chiral_camera_orbit(chiral_basis_default(), (vec3){}, (chiral_spherical){75, -75, 6}),
        .settings = plain_settings(),
    };
    job.camera.lens.fov_degrees = 45;
    ensure_sun(job.scene);
    return job;
}

static workload grey_knot(uint32_t across, uint32_t down)
{
    const workload job = workload_empty();
    const chiral_id grey = generate_material(job.scene, generate_grey());
    generate_node(job.scene, generate_surface(job.scene, surface_knot, across, down, grey),
                  (vec3){}, 0);
    return job;
}

workload workload_knot(void)
{
    return grey_knot(560, 62);
}

workload workload_million(void)
{
    return grey_knot(2100, 240);
}

workload workload_globe(void)
{
    const workload job = workload_empty();
    const chiral_id tiles = generate_textured(job.scene, 2048, 1);
    generate_node(job.scene, generate_surface(job.scene, surface_globe, 120, 64, tiles), (vec3){},
                  0);
    return job;
}

/* Bays of columns and drapes, seen from inside. They are listed in no order of depth. */
workload workload_hall(void)
{
    enum { BAYS = 12, SPACING = 3, MATERIALS = 12 };
    workload job = workload_empty();
    chiral_scene *scene = job.scene;
    chiral_id materials[MATERIALS];
    for (int i = 0; i < MATERIALS; i++)
        materials[i] = generate_textured(scene, 1024, i);

    const chiral_id floor = generate_box(scene, (vec3){6, 0.2, SPACING}, materials[0]);
    const chiral_id wall = generate_box(scene, (vec3){0.2, 6, SPACING}, materials[1]);
    generate_node(scene, generate_box(scene, (vec3){12, 6, 0.2}, materials[2]),
                  (vec3){0, 3, SPACING * (2.5 - BAYS)}, 0);
    for (int i = 0; i < BAYS; i++) {
        const double z = SPACING * (2 - i * 7 % BAYS);
        for (int side = -1; side <= 1; side += 2) {
            generate_node(scene, floor, (vec3){3 * side, -0.1, z}, 0);
            generate_node(scene, floor, (vec3){3 * side, 6.1, z}, 0);
            generate_node(scene, wall, (vec3){6 * side, 3, z}, 0);
            generate_node(scene,
                          generate_surface(scene, surface_column, 96, 40, materials[3 + i % 4]),
                          (vec3){2.5 * side, 0, z}, 0);
        }
        generate_node(scene, generate_surface(scene, surface_drape, 112, 28, materials[7 + i % 5]),
                      (vec3){0, 0, z}, 0);
    }
    job.camera = (chiral_camera){{0.8, 1.8, 5}, {-0.2, 0.08, -1}, {0, 1, 0}, job.camera.lens};
    job.camera.lens.fov_degrees = 60;
    return job;
}

workload workload_boxes(void)
{
    const workload job = workload_empty();
    const chiral_id box = generate_box(job.scene, (vec3){0.08, 0.08, 0.08},
                                       generate_material(job.scene, generate_grey()));
    for (int i = 0; i < 10000; i++) {
        const int x = i % 25 - 12, y = i / 25 % 16 - 8, z = i / 400 - 16;
        generate_node(job.scene, box, vec3_scale((vec3){x, y + 1, z}, 0.17), 37 * i);
    }
    return job;
}
