/* A libFuzzer target: reads the input as a file named FUZZ_INPUT, and renders a small picture.
 * It runs in a folder that holds the side files that its seeds name. */
#include "image/environment.h"
#include "image/radiance.h"
#include "support/archive.h"

#include <chiral/chiral.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 24, HEIGHT = 16, PIXELS = WIDTH * HEIGHT, TEXTURE_SIDE = 512 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require(bool holds, const char *complaint)
{
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    abort();
}

static void check_message(void *, const char *message)
{
    require(*message != '\0', "a message is empty");
    for (const char *at = message; *at; at++)
        require((unsigned char)*at >= ' ' && *at != '\x7f', "a message has a control character");
}

/* Under these limits memory does not run out, and the input can make no call of ours wrong. */
static void check_refusal(const chiral_error *error)
{
    check_message(nullptr, error->message);
    require(error->status == CHIRAL_ERROR_INPUT, error->message);
}

static chiral_scene *load(const char *name, const void *bytes, size_t size, chiral_error *error)
{
    chiral_load_options options = chiral_load_options_default();
    options.asset_root = ".";
    options.threads = 1;
    options.warnings.report = check_message;
    options.limits.texture_side = TEXTURE_SIDE;
    options.limits.unpacked_bytes = 4 << 20;
    options.limits.triangles = 20000;
    options.limits.nodes = 2000;
    return chiral_scene_load_memory(bytes, size, name, &options, error);
}

/* One renderer serves all inputs, as it would in a server. */
static chiral_renderer *shared_renderer(void)
{
    static chiral_renderer *renderer;
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = 1;
    options.warnings.report = check_message;
    renderer = renderer ? renderer : chiral_renderer_create(&options, nullptr);
    require(renderer, "there is no renderer");
    return renderer;
}

/* `choice` picks among the ways to draw. */
static void draw(const chiral_scene *scene, chiral_settings settings, size_t choice)
{
    static uint8_t color[4 * PIXELS];
    static float depth[PIXELS], normal[3 * PIXELS], barycentric[3 * PIXELS], uv[2 * PIXELS];
    static float camera_normal[3 * PIXELS], position[3 * PIXELS], albedo[3 * PIXELS];
    static int32_t triangle[PIXELS], instance[PIXELS], facing[PIXELS], material[PIXELS];
    const chiral_target all = {.color = color,
                               .depth = depth,
                               .normal = normal,
                               .barycentric = barycentric,
                               .triangle = triangle,
                               .instance = instance,
                               .facing = facing,
                               .camera_normal = camera_normal,
                               .position = position,
                               .albedo = albedo,
                               .uv = uv,
                               .material = material};
    const chiral_target target = choice & 1 ? all : (chiral_target){.color = color};
    settings.width = WIDTH;
    settings.height = HEIGHT;
    settings.samples = choice & 2 ? 1 : settings.samples;
    if (choice & 4 && chiral_scene_count(scene, CHIRAL_KIND_ANIMATION) > 0)
        settings.moment = (chiral_moment){0, 0.4};
    /* Shadow maps do not shrink with the picture, so they would take most of the time. */
    settings.shadows &= choice % 29 == 0;
    settings.ground_shadow &= choice % 29 == 0;

    chiral_camera camera;
    chiral_error error;
    if (!chiral_scene_camera(scene, &settings, &camera, &error) ||
        !chiral_render(shared_renderer(), scene, &camera, &settings, &target, &error))
        check_refusal(&error);
}

static void try_model(const uint8_t *bytes, size_t size)
{
    chiral_error error;
    chiral_scene *scene = load(FUZZ_INPUT, bytes, size, &error);
    if (scene)
        draw(scene, chiral_scene_settings(scene), size);
    else
        check_refusal(&error);
    chiral_scene_destroy(scene);
}

static void put_file(const char *name, const uint8_t *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write");
}

/* What follows the first form feed is the material library. */
static void try_obj_with_library(const uint8_t *bytes, size_t size)
{
    const uint8_t *feed = memchr(bytes, '\f', size), *end = bytes + size;
    const uint8_t *library = feed ? feed + 1 : end;
    put_file("input.mtl", library, (size_t)(end - library));
    try_model(bytes, feed ? (size_t)(feed - bytes) : size);
}

/* Checksums would stop nearly every change to an archive from reaching its XML. */
static void try_parts(const uint8_t *bytes, size_t size)
{
    const blob archive = archive_pack(bytes, size);
    try_model(archive.bytes, archive.size);
    free(archive.bytes);
}

/* Filtering takes a thousand times as long as reading, so only some inputs go on to it. */
static void try_environment(const uint8_t *bytes, size_t size)
{
    static const char ball[] = "{\"nodes\": [{\"shape\": \"sphere\"}]}";
    chiral_error error;
    const byte_span file = {bytes, size};
    radiance_image image;
    if (!radiance_decode(file, TEXTURE_SIDE, &image, &error)) {
        check_refusal(&error);
        return;
    }
    free(image.pixels);
    if (size % 61 != 0)
        return;
    chiral_environment *environment =
        environment_decode(file, FUZZ_INPUT, TEXTURE_SIDE, nullptr, &error);
    require(environment, error.message);
    chiral_scene *scene = load("ball.json", ball, strlen(ball), &error);
    require(scene, error.message);
    chiral_settings settings = chiral_settings_default();
    settings.lighting = CHIRAL_LIGHTING_IMAGE;
    settings.background = CHIRAL_BACKGROUND_ENVIRONMENT;
    settings.environment = environment;
    draw(scene, settings, size);
    chiral_scene_destroy(scene);
    chiral_environment_destroy(environment);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (strstr(FUZZ_INPUT, ".hdr"))
        try_environment(bytes, size);
    else if (strstr(FUZZ_INPUT, ".obj"))
        try_obj_with_library(bytes, size);
    else if (strstr(FUZZ_INPUT, ".3mf") && size > 0 && *bytes == '=')
        try_parts(bytes, size);
    else
        try_model(bytes, size);
    return 0;
}
