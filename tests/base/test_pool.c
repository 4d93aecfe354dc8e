/* The parallel for-loop. */
#include "base/cores.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "base/pool.h"
#include "support/check.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_TASKS = 5000, HANG_SECONDS = 60 };

void __tsan_init(void) __attribute__((weak)); /* NOLINT(bugprone-reserved-identifier) */

typedef struct tally {
    uint32_t threads;
    uint8_t visits[MOST_TASKS]; /* Not atomic: the pool must publish what its tasks wrote. */
    atomic_bool in_use[POOL_MAX_THREADS], clashed;
} tally;

static void visit(void *context, size_t index, uint32_t thread)
{
    tally *counts = context;
    if (thread >= counts->threads || atomic_exchange(&counts->in_use[thread], true)) {
        counts->clashed = true;
        return;
    }
    counts->visits[index]++;
    counts->in_use[thread] = false;
}

static bool visits_each_once(thread_pool *pool, size_t count)
{
    tally counts = {.threads = pool_threads(pool)};
    pool_run(pool, count, visit, &counts);
    bool once = !counts.clashed;
    for (size_t i = 0; i <= count; i++)
        once = once && counts.visits[i] == (i < count);
    return once;
}

typedef struct meeting {
    uint32_t expected;
    atomic_uint arrived, rounding_to_nearest;
} meeting;

static void meet(void *context, size_t, uint32_t)
{
    meeting *place = context;
    place->rounding_to_nearest += fegetround() == FE_TONEAREST;
    for (place->arrived++; place->arrived < place->expected;)
        sched_yield();
}

/* Returns only if every thread works at once. */
static uint32_t threads_rounding_to_nearest(thread_pool *pool)
{
    meeting place = {.expected = pool_threads(pool)};
    pool_run(pool, place.expected, meet, &place);
    return place.rounding_to_nearest;
}

static void every_index_runs_once(void **)
{
    static const uint32_t thread_counts[] = {0, 1, 2, 7, 64};
    static const size_t task_counts[] = {0, 1, 2, 3, 63, MOST_TASKS - 1};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        thread_pool *pool = pool_create(thread_counts[i]);
        for (size_t j = 0; j < COUNT_OF(task_counts); j++)
            assert_true(visits_each_once(pool, task_counts[j]));
        pool_destroy(pool);
    }
    assert_true(visits_each_once(nullptr, 10));
}

static void many_short_loops_lose_nothing(void **)
{
    thread_pool *pool = pool_create(4);
    uint64_t seed = 1;
    for (int loop = 0; loop < 20000; loop++) {
        assert_true(visits_each_once(pool, random_bits(&seed) % 9));
        if (loop % 1000 == 0) {
            usleep(1000); /* Long enough for the workers to fall asleep. */
            assert_int_equal(threads_rounding_to_nearest(pool), 4);
        }
    }
    pool_destroy(pool);
}

static void a_forked_child_gets_workers_of_its_own(void **)
{
    if (__tsan_init)
        skip(); /* ThreadSanitizer cannot start threads after a fork. */
    thread_pool *used = pool_create(3), *only_destroyed = pool_create(3);
    assert_true(visits_each_once(used, 100) && visits_each_once(only_destroyed, 100));
    const pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        const bool works = visits_each_once(used, 100) && threads_rounding_to_nearest(used) == 3;
        pool_destroy(used);
        pool_destroy(only_destroyed);
        _exit(works ? 0 : 1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(visits_each_once(used, 100));
    pool_destroy(used);
    pool_destroy(only_destroyed);
}

static void the_callers_rounding_is_kept_out_and_given_back(void **)
{
    thread_pool *pool = pool_create(3);
    fesetround(FE_UPWARD);
    const uint32_t outside = threads_rounding_to_nearest(pool);
    const fenv_t callers = float_mode_enter();
    const uint32_t inside = threads_rounding_to_nearest(pool);
    float_mode_leave(&callers);
    const int restored = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(outside, 2);
    assert_int_equal(inside, 3);
    assert_int_equal(restored, FE_UPWARD);
    pool_destroy(pool);
}

static void thread_counts_respect_the_mask_and_the_ceiling(void **)
{
    cpu_set_t callers, one;
    assert_int_equal(sched_getaffinity(0, sizeof callers, &callers), 0);
    assert_in_range(cores_available(), 1, CPU_COUNT(&callers));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    thread_pool *confined = pool_create(0), *greedy = pool_create(100000);
    sched_setaffinity(0, sizeof callers, &callers);
    assert_int_equal(pool_threads(confined), 1);
    assert_int_equal(pool_threads(greedy), POOL_MAX_THREADS);
    pool_destroy(confined);
    pool_destroy(greedy);
}

int main(void)
{
    alarm(HANG_SECONDS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_runs_once),
        cmocka_unit_test(many_short_loops_lose_nothing),
        cmocka_unit_test(a_forked_child_gets_workers_of_its_own),
        cmocka_unit_test(the_callers_rounding_is_kept_out_and_given_back),
        cmocka_unit_test(thread_counts_respect_the_mask_and_the_ceiling),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
