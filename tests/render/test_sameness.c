/* Nothing about how or where a frame is rendered changes one byte of it. */
#include "render/shot.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct reference {
    shot view;
    picture image;
} reference;

static int render_reference(void **state)
{
    static reference shared;
    shared.view = shot_load(MEDLEY, nullptr);
    shared.image = shot_take(&shared.view, 1, CHIRAL_ISA_AUTO);
    *state = &shared;
    return 0;
}

static int release_reference(void **state)
{
    reference *expected = *state;
    picture_free(&expected->image);
    chiral_scene_destroy(expected->view.scene);
    return 0;
}

/* Releases `image`. */
static void assert_same(picture image, const picture *expected)
{
    assert_true(same_colors(&image, expected));
    assert_true(same_passes(&image, expected));
    picture_free(&image);
}

/* Each loads the scene afresh, so that it also prepares the meshes and textures. */
static void instruction_sets_and_threads_agree(void **)
{
    static const uint32_t thread_counts[] = {1, 2, 7, 64};
    for (size_t i = 0; i < COUNT_OF(SAMPLE_COUNTS); i++) {
        picture expected = {};
        for (int isa = CHIRAL_ISA_AUTO; isa <= CHIRAL_ISA_NEON; isa++) {
            for (size_t k = 0;
                 k < COUNT_OF(thread_counts) && chiral_isa_is_available((chiral_isa)isa); k++) {
                if (isa != CHIRAL_ISA_AUTO && k != (i + (size_t)isa) % COUNT_OF(thread_counts))
                    continue;
                shot view = shot_load(MEDLEY, nullptr);
                view.settings.samples = SAMPLE_COUNTS[i];
                const picture image = shot_take(&view, thread_counts[k], (chiral_isa)isa);
                if (expected.width == 0)
                    expected = image;
                else
                    assert_same(image, &expected);
                chiral_scene_destroy(view.scene);
            }
        }
        picture_free(&expected);
    }
}

static void passes_ignore_the_sample_count(void **state)
{
    const reference *expected = *state;
    shot view = expected->view;
    for (view.settings.samples = 1; view.settings.samples <= 8; view.settings.samples += 7) {
        picture image = shot_take(&view, 0, CHIRAL_ISA_AUTO);
        assert_true(same_passes(&image, &expected->image));
        assert_false(same_colors(&image, &expected->image));
        picture_free(&image);
    }
}

static bool render_into(chiral_renderer *renderer, const shot *view, const chiral_target *target)
{
    return renderer &&
           chiral_render(renderer, view->scene, &view->camera, &view->settings, target, nullptr);
}

static void buffers_may_be_asked_for_one_at_a_time(void **state)
{
    const reference *expected = *state;
    const picture image = picture_create(expected->image.width, expected->image.height);
    const chiral_target all = image.target;
    const chiral_target targets[] = {{.color = all.color},
                                     {.depth = all.depth},
                                     {.normal = all.normal},
                                     {.barycentric = all.barycentric},
                                     {.triangle = all.triangle},
                                     {.instance = all.instance},
                                     {.facing = all.facing},
                                     {.camera_normal = all.camera_normal},
                                     {.position = all.position},
                                     {.albedo = all.albedo},
                                     {.uv = all.uv},
                                     {.material = all.material}};
    chiral_renderer *renderer = new_renderer(2, CHIRAL_ISA_AUTO);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        assert_true(render_into(renderer, &expected->view, &targets[i]));
    assert_same(image, &expected->image);
    chiral_renderer_destroy(renderer);
}

static void a_picture_may_start_at_any_byte(void **state)
{
    const reference *expected = *state;
    enum { MARGIN = 128, UNTOUCHED = 0xa5 };
    const size_t size = 4 * (size_t)expected->image.width * expected->image.height;
    uint8_t *block = malloc(size + 2 * MARGIN);
    chiral_renderer *renderer = new_renderer(2, CHIRAL_ISA_AUTO);
    for (size_t offset = 1; offset < MARGIN; offset += 37) {
        memset(block, UNTOUCHED, size + 2 * MARGIN);
        assert_true(
            render_into(renderer, &expected->view, &(chiral_target){.color = block + offset}));
        assert_memory_equal(block + offset, expected->image.target.color, size);
        assert_true(block[offset - 1] == UNTOUCHED && block[offset + size] == UNTOUCHED);
    }
    chiral_renderer_destroy(renderer);
    free(block);
}

static void a_frame_owes_nothing_to_the_one_before(void **state)
{
    const reference *expected = *state;
    const shot *view = &expected->view;
    shot other = *view;
    other.settings.width = 201;
    other.settings.height = 63;
    other.settings.samples = 8;
    other.camera.eye = vec3_scale(other.camera.eye, 0.3);
    chiral_renderer *renderer = new_renderer(2, CHIRAL_ISA_AUTO);
    picture earlier = take_with(renderer, other.scene, &other.camera, &other.settings);
    picture_free(&earlier);
    assert_same(take_with(renderer, view->scene, &view->camera, &view->settings), &expected->image);
    chiral_renderer_destroy(renderer);
}

typedef struct job {
    const shot *view;
    pthread_barrier_t *start;
    chiral_renderer *renderer;
    picture image;
    bool done;
} job;

static void *run_job(void *context)
{
    job *work = context;
    pthread_barrier_wait(work->start);
    work->done = render_into(work->renderer, work->view, &work->image.target);
    return nullptr;
}

/* The scene is fresh, so that both race to prepare it. */
static void two_renderers_share_a_scene(void **state)
{
    const reference *expected = *state;
    const shot view = shot_load(MEDLEY, nullptr);
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, nullptr, 2), 0);
    job jobs[2];
    for (int i = 0; i < 2; i++)
        jobs[i] = (job){&view, &start, new_renderer(2, CHIRAL_ISA_AUTO),
                        picture_create(view.settings.width, view.settings.height), false};
    pthread_t other;
    assert_int_equal(pthread_create(&other, nullptr, run_job, &jobs[1]), 0);
    run_job(&jobs[0]);
    assert_int_equal(pthread_join(other, nullptr), 0);
    for (int i = 0; i < 2; i++) {
        assert_true(jobs[i].done);
        assert_same(jobs[i].image, &expected->image);
        chiral_renderer_destroy(jobs[i].renderer);
    }
    pthread_barrier_destroy(&start);
    chiral_scene_destroy(view.scene);
}

/* ThreadSanitizer cannot start threads in the child of a process that has some. */
#if defined(__SANITIZE_THREAD__)
#define THREADS_AFTER_FORK 1
#elif defined(__has_feature)
#define THREADS_AFTER_FORK (__has_feature(thread_sanitizer) ? 1 : 3)
#else
#define THREADS_AFTER_FORK 3
#endif

static void a_renderer_works_on_both_sides_of_a_fork(void **state)
{
    const reference *expected = *state;
    const shot *view = &expected->view;
    chiral_renderer *renderer = new_renderer(THREADS_AFTER_FORK, CHIRAL_ISA_AUTO);
    assert_same(take_with(renderer, view->scene, &view->camera, &view->settings), &expected->image);
    const picture image = picture_create(view->settings.width, view->settings.height);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(120); /* Turns a deadlock into a failure. */
        const bool same =
            render_into(renderer, view, &image.target) && same_colors(&image, &expected->image);
        chiral_renderer_destroy(renderer);
        _exit(same ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS);
    assert_true(render_into(renderer, view, &image.target));
    assert_same(image, &expected->image);
    chiral_renderer_destroy(renderer);
}

static void the_callers_floating_point_mode_is_ignored_and_kept(void **state)
{
    const reference *expected = *state;
    const int roundings[] = {FE_UPWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        fesetround(roundings[i]);
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
        const int traps = fegetexcept();
        const shot view = shot_load(MEDLEY, nullptr);
        const picture image = shot_take(&view, 3, CHIRAL_ISA_AUTO);
        const bool is_kept = fegetround() == roundings[i] && fegetexcept() == traps;
        fesetenv(FE_DFL_ENV);
        assert_true(is_kept);
        assert_same(image, &expected->image);
        chiral_scene_destroy(view.scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruction_sets_and_threads_agree),
        cmocka_unit_test(passes_ignore_the_sample_count),
        cmocka_unit_test(buffers_may_be_asked_for_one_at_a_time),
        cmocka_unit_test(a_picture_may_start_at_any_byte),
        cmocka_unit_test(a_frame_owes_nothing_to_the_one_before),
        cmocka_unit_test(two_renderers_share_a_scene),
        cmocka_unit_test(a_renderer_works_on_both_sides_of_a_fork),
        cmocka_unit_test(the_callers_floating_point_mode_is_ignored_and_kept),
    };
    return cmocka_run_group_tests(tests, render_reference, release_reference);
}
