/* Failing each allocation in turn, in the library and in those that it calls. The outcome must be
 * CHIRAL_ERROR_MEMORY or the usual result. The run under AddressSanitizer finds any leak. */
#include "support/scratch.h"

#include "base/memory.h"
#include "image/environment.h"
#include "scene/scene.h"

#include <chiral/chiral.h>

#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 8 };

/* Allocations to go until the one that fails; below zero, none will. */
static long countdown = -1;

/* These take the place of the C library's, or of a sanitizer's, and are called before it is ready.
 */
#if defined(__clang__)
#define BARE __attribute__((disable_sanitizer_instrumentation))
#else
#define BARE __attribute__((no_sanitize("address", "thread", "undefined")))
#endif

BARE static bool is_granted(void)
{
    if (countdown < 0 || countdown-- > 0)
        return true;
    errno = ENOMEM;
    return false;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */
#define REPLACE(name, original, parameters, arguments)                                             \
    void *__libc_##original parameters;                                                            \
    void *__interceptor_##original parameters __attribute__((weak));                               \
    BARE __attribute__((visibility("default"))) void *name parameters                              \
    {                                                                                              \
        return !is_granted()              ? nullptr                                                \
               : __interceptor_##original ? __interceptor_##original arguments                     \
                                          : __libc_##original arguments;                           \
    }

REPLACE(malloc, malloc, (size_t size), (size))
REPLACE(calloc, calloc, (size_t count, size_t size), (count, size))
REPLACE(realloc, realloc, (void *block, size_t size), (block, size))
REPLACE(aligned_alloc, memalign, (size_t alignment, size_t size), (alignment, size))

/* libzip 1.7 loses about 200 bytes if an allocation fails while it opens a part. */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
    return "leak:libzip.so";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

static bool draw(const chiral_scene *scene, const chiral_image *picture, chiral_error *error)
{
    chiral_renderer_options options = chiral_renderer_options_default();
    options.threads = 1;
    chiral_settings settings = chiral_scene_settings(scene);
    settings.width = settings.height = SIDE;
    chiral_camera camera;
    chiral_renderer *renderer = chiral_renderer_create(&options, error);
    const bool done = renderer && chiral_scene_camera(scene, &settings, &camera, error) &&
                      chiral_render(renderer, scene, &camera, &settings,
                                    &(chiral_target){.color = picture->pixels}, error);
    chiral_renderer_destroy(renderer);
    return done;
}

static bool make_picture(const char *path, uint8_t *pixels, chiral_error *error)
{
    chiral_load_options options = chiral_load_options_default();
    options.threads = 1;
    chiral_image picture = {SIDE, SIDE, nullptr};
    picture.pixels = pixels;
    chiral_scene *scene = chiral_scene_load(path, &options, error);
    const bool done = scene && draw(scene, &picture, error) &&
                      chiral_image_save_png(&picture, "out.png", 0, error);
    chiral_scene_destroy(scene);
    return done;
}

/* `result` gets what is to be the same whenever the job succeeds. */
typedef bool job(const char *path, uint8_t *result, chiral_error *error);

static void fail_each_allocation(job *attempt, const char *path)
{
    uint8_t usual[4 * SIDE * SIDE] = {}, result[sizeof usual] = {};
    chiral_error error;
    if (!attempt(path, usual, &error)) {
        assert_contains(error.message, "built without Draco");
        skip();
    }
    long refusals = 0;
    for (long granted = 0, left = -1; left < 0; granted++) {
        countdown = granted;
        const bool done = attempt(path, result, &error);
        left = countdown;
        countdown = -1;
        if (done ? memcmp(result, usual, sizeof usual) != 0 : error.status != CHIRAL_ERROR_MEMORY)
            fail_msg("%s, allocation %ld: %s", path, granted,
                     done ? "the result changed" : error.message);
        refusals += !done;
    }
    assert_true(refusals > 3);
}

static void drawing(void **state)
{
    fail_each_allocation(make_picture, *state);
}

static bool load_environment(const char *path, uint8_t *result, chiral_error *error)
{
    chiral_environment *environment = chiral_environment_load(path, 1, error);
    if (!environment)
        return false;
    memcpy(result, environment->texels + environment->irradiance.first_texel,
           (size_t)4 * SIDE * SIDE);
    chiral_environment_destroy(environment);
    return true;
}

static void loading_an_environment(void **)
{
    fail_each_allocation(load_environment, SOURCE_FOLDER "/tests/fuzz/seeds/runs.hdr");
}

static bool read_translation(const char *text, uint8_t *result, chiral_error *error)
{
    chiral_scene *scene = chiral_scene_load_memory(text, strlen(text), nullptr, nullptr, error);
    if (scene)
        memcpy(result, &scene->nodes.items[0].parent_from_local, sizeof(chiral_transform));
    chiral_scene_destroy(scene);
    return scene != nullptr;
}

/* jansson makes more room for a token at 15, 31 and 63 characters. */
static void long_numbers_keep_their_digits(void **)
{
    fail_each_allocation(read_translation,
                         "{\"nodes\": [{\"shape\": \"box\", \"translation\": [123456789012345, "
                         "1234567890123456789012345678901234567890, 0]}]}");
}

static bool save_model(const char *path, uint8_t *result, chiral_error *error)
{
    chiral_scene *scene = chiral_scene_load(
        SOURCE_FOLDER "/tests/cases/ordinary/obj_texture/reference.obj", nullptr, error);
    blob file = {};
    const bool done = scene && chiral_scene_save(scene, path, nullptr, error) &&
                      file_read(path, UINT32_MAX, &file, error);
    if (done)
        memcpy(result, &(uint32_t){libdeflate_crc32(0, file.bytes, file.size)}, sizeof(uint32_t));
    free(file.bytes);
    chiral_scene_destroy(scene);
    return done;
}

static void saving_models(void **)
{
    static const char *const paths[] = {"a.stl", "a.ply", "a.obj", "a.glb", "a.json"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        fail_each_allocation(save_model, paths[i]);
}

#define FILE_TEST(path) {path, drawing, nullptr, nullptr, SOURCE_FOLDER "/tests/" path}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FILE_TEST("cases/ordinary/stl/ascii_tabs.stl"),
        FILE_TEST("fuzz/seeds/magics.stl"),
        FILE_TEST("cases/ordinary/obj_texture/reference.obj"),
        FILE_TEST("cases/ordinary/ply/concave_ngons.ply"),
        FILE_TEST("cases/ordinary/ply_colour/reference.ply"),
        FILE_TEST("fuzz/seeds/extensions.glb"),
        FILE_TEST("fuzz/seeds/draco.glb"),
        FILE_TEST("fuzz/seeds/meshopt.glb"),
        FILE_TEST("fuzz/seeds/bambu.3mf"),
        FILE_TEST("fuzz/seeds/materials.3mf"),
        FILE_TEST("scene_file/files/medley.json"),
        cmocka_unit_test(loading_an_environment),
        cmocka_unit_test(long_numbers_keep_their_digits),
        cmocka_unit_test(saving_models),
    };
    void *folder;
    if (scratch_enter(&folder) != 0)
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    return failures + scratch_leave(&folder);
}
