/* Scenes that show what each feature beyond plain shading costs. */
#include "bench/generate.h"
#include "bench/require.h"
#include "bench/workloads.h"
#include "image/encoders.h"
#include "image/environment.h"
#include "scene/scene.h"
#include "support/check.h"

blob workload_sky_file(void)
{
    enum { WIDTH = 2048, HEIGHT = 1024 };
    uint8_t *pixels = require_memory(memory_allocate(WIDTH * HEIGHT, 4)), *pixel = pixels;
    uint64_t seed = 1;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, pixel += 4) {
            const bool sky = y < HEIGHT / 2, sun = abs(x - 1700) < 2 && abs(y - 280) < 2;
            const uint32_t grain = random_bits(&seed) % 16;
            pixel[0] = (uint8_t)(grain + (sky ? 60 + y / 4 : 150));
            pixel[1] = (uint8_t)(grain + (sky ? 110 + y / 6 : 130));
            pixel[2] = (uint8_t)(grain + (sky && !sun ? 220 : 128));
            pixel[3] = sun ? 143 : sky ? 128 : 126;
        }
    }
    const blob file = make_radiance("#?RADIANCE\n\n-Y 1024 +X 2048\n", pixels, WIDTH, HEIGHT, true);
    free(pixels);
    return file;
}

workload workload_studio(void)
{
    workload job = workload_globe();
    job.settings.lighting = CHIRAL_LIGHTING_STUDIO;
    return job;
}

workload workload_environment(void)
{
    workload job = workload_globe();
    const blob file = workload_sky_file();
    chiral_error error;
    job.scene->environment =
        environment_decode((byte_span){file.bytes, file.size}, "sky", UINT32_MAX, nullptr, &error);
    require(job.scene->environment, error.message);
    free(file.bytes);
    job.settings.lighting = CHIRAL_LIGHTING_IMAGE;
    job.settings.environment = job.scene->environment;
    return job;
}

workload workload_shadows(void)
{
    workload job = workload_knot();
    const chiral_id grey = generate_material(job.scene, generate_grey());
    generate_node(job.scene, generate_box(job.scene, (vec3){12, 0.2, 12}, grey), (vec3){0, -2, -2},
                  0);
    job.settings.shadows = true;
    return job;
}

/* The knot, twisted by a row of joints from left to right. Each vertex follows the nearest four. */
workload workload_skinning(void)
{
    enum { JOINTS = 64, PER_VERTEX = 4 };
    const workload job = workload_knot();
    chiral_scene *scene = job.scene;
    scene->nodes.items[scene->last_root].skin = 0;

    arena *memory = &scene->memory;
    chiral_id *nodes = require_memory(arena_allocate(memory, JOINTS, sizeof *nodes));
    chiral_transform *binds = require_memory(arena_allocate(memory, JOINTS, sizeof *binds));
    for (int i = 0; i < JOINTS; i++) {
        nodes[i] = generate_node(scene, CHIRAL_NONE, (vec3){0, 0.3 * sin(0.2 * i), 0}, i - 32);
        binds[i] = chiral_transform_identity();
    }
    require(ARRAY_PUSH(scene->skins, (scene_skin){JOINTS, nodes, binds}), "out of memory");

    mesh_part *part = scene->parts.items;
    const size_t count = (size_t)part->geometry.vertex_count * PER_VERTEX;
    uint16_t *joints = require_memory(arena_allocate(memory, count, sizeof *joints));
    float *weights = require_memory(arena_allocate(memory, count, sizeof *weights));
    for (size_t i = 0; i < count; i++) {
        const float place = 10 * part->geometry.positions[i / PER_VERTEX * 3] + 30;
        const float past = place - floorf(place);
        const float shares[PER_VERTEX] = {1 - past, 2 - past, 1 + past, past};
        joints[i] = (uint16_t)((size_t)place + i % PER_VERTEX);
        weights[i] = shares[i % PER_VERTEX] / 4;
    }
    part->influences = (vertex_influences){PER_VERTEX, joints, weights};
    return job;
}

/* Three translucent knots that pass through each other. */
workload workload_blending(void)
{
    static const chiral_color colors[] = {
        {0.8f, 0.1f, 0.1f}, {0.1f, 0.6f, 0.1f}, {0.1f, 0.2f, 0.8f}};
    const workload job = workload_empty();
    chiral_material film = generate_grey();
    film.alpha_mode = CHIRAL_ALPHA_BLEND;
    film.alpha = 0.4f;
    film.double_sided = true;
    for (int i = 0; i < 3; i++) {
        film.color = colors[i];
        const chiral_id material = generate_material(job.scene, film);
        generate_node(job.scene, generate_surface(job.scene, surface_knot, 360, 32, material),
                      (vec3){}, 25 * i - 10);
    }
    return job;
}

/* A frosted glass globe in front of the knot. */
workload workload_transmission(void)
{
    const workload job = workload_knot();
    chiral_material glass = chiral_material_default();
    glass.metallic = 0;
    glass.roughness = 0.2f;
    glass.transmission = 1;
    glass.thickness = 1;
    const chiral_id material = generate_material(job.scene, glass);
    generate_node(job.scene, generate_surface(job.scene, surface_globe, 120, 64, material),
                  (vec3){0.8, 0.2, 0.6}, 0);
    return job;
}

/* Coloured points on the knot, in no order. */
workload workload_points(void)
{
    enum { COUNT = 1000000 };
    const workload job = workload_empty();
    float *positions = require_memory(memory_allocate(COUNT, 7 * sizeof *positions));
    float *colors = positions + 3 * COUNT;
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        const double u = random_between(&seed, 0, 1), v = random_between(&seed, 0, 1);
        vec3_to_floats(surface_knot(u, v), positions + 3 * i);
        vec3_to_floats((vec3){u, v, 1 - u}, colors + 4 * i);
        colors[4 * i + 3] = 1;
    }
    chiral_mesh cloud = chiral_mesh_default();
    cloud.topology = CHIRAL_POINTS;
    cloud.vertex_count = COUNT;
    cloud.positions = positions;
    cloud.colors = colors;
    chiral_error error;
    generate_node(job.scene, require_id(chiral_scene_add_mesh(job.scene, &cloud, &error), &error),
                  (vec3){}, 0);
    free(positions);
    return job;
}
