#include "base/pool.h"

#include "base/clock.h"
#include "base/cores.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Waking a sleeper takes as long as a whole stage of a small frame, so waiters poll first. */
enum { POLL_NANOSECONDS = 300000 };

typedef struct worker {
    thread_pool *pool;
    pthread_t handle;
    uint32_t number;
} worker;

struct thread_pool {
    uint32_t threads, started;
    pid_t owner; /* The process that the workers run in, or 0 before they start. */
    cpu_set_t allowed;
    pthread_mutex_t lock;
    pthread_cond_t changed;

    /* A worker joins the open loop by raising `busy`, and reads these only while it has. */
    pool_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_uint open_loop; /* The loop's serial number, or 0 between loops. */
    atomic_uint busy;
    atomic_bool stopping;
    unsigned last_loop;

    worker workers[];
};

typedef bool condition(thread_pool *pool, unsigned finished_loop);

static bool has_news(thread_pool *pool, unsigned finished_loop)
{
    const unsigned loop = pool->open_loop;
    return (loop != 0 && loop != finished_loop) || pool->stopping;
}

static bool is_idle(thread_pool *pool, unsigned)
{
    return pool->busy == 0;
}

static void wait_until(thread_pool *pool, condition *holds, unsigned finished_loop)
{
    for (const int64_t end = clock_nanoseconds() + POLL_NANOSECONDS; clock_nanoseconds() < end;
         sched_yield())
        if (holds(pool, finished_loop))
            return;
    pthread_mutex_lock(&pool->lock);
    while (!holds(pool, finished_loop))
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void announce(thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

static void take_tasks(thread_pool *pool, uint32_t thread)
{
    for (size_t index; (index = pool->next++) < pool->count;)
        pool->task(pool->context, index, thread);
}

static void *work(void *argument)
{
    const worker *self = argument;
    thread_pool *pool = self->pool;
    fesetenv(FE_DFL_ENV);
    sched_setaffinity(0, sizeof pool->allowed, &pool->allowed);
    for (unsigned finished_loop = 0; !pool->stopping;) {
        pool->busy++;
        const unsigned loop = pool->open_loop;
        if (loop != 0) {
            take_tasks(pool, self->number);
            finished_loop = loop;
        }
        if (--pool->busy == 0)
            announce(pool);
        wait_until(pool, has_news, finished_loop);
    }
    return nullptr;
}

/* The kernel often leaves a new thread on its parent's core for many milliseconds, so each starts
 * on another core, and then gives itself the whole mask back. */
static bool start_worker(thread_pool *pool, worker *self, int *core)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (CPU_COUNT(&pool->allowed) > 1) {
        do
            *core = (*core + 1) % CPU_SETSIZE;
        while (!CPU_ISSET(*core, &pool->allowed));
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(*core, &one);
        pthread_attr_setaffinity_np(&attributes, sizeof one, &one);
    }
    const bool started = pthread_create(&self->handle, &attributes, work, self) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* If the system refuses a thread, the others do its share. */
static void start_workers(thread_pool *pool)
{
    pool->owner = getpid();
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->busy = 0;
    sched_getaffinity(0, sizeof pool->allowed, &pool->allowed);

    /* Signals belong to the program's own threads. */
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int core = sched_getcpu();
    for (pool->started = 0; pool->started + 1 < pool->threads; pool->started++) {
        worker *next = &pool->workers[pool->started];
        *next = (worker){.pool = pool, .number = pool->started + 1};
        if (!start_worker(pool, next, &core))
            break;
    }
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
}

thread_pool *pool_create(uint32_t threads)
{
    threads = threads == 0 ? cores_available() : threads;
    threads = threads < POOL_MAX_THREADS ? threads : POOL_MAX_THREADS;
    thread_pool *pool = calloc(1, sizeof *pool + threads * sizeof(worker));
    if (pool)
        pool->threads = threads;
    return pool;
}

void pool_destroy(thread_pool *pool)
{
    if (pool && pool->owner == getpid()) {
        pool->stopping = true;
        announce(pool);
        for (uint32_t i = 0; i < pool->started; i++)
            pthread_join(pool->workers[i].handle, nullptr);
        pthread_cond_destroy(&pool->changed);
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
}

uint32_t pool_threads(const thread_pool *pool)
{
    return pool ? pool->threads : 1;
}

void pool_run(thread_pool *pool, size_t count, pool_task *task, void *context)
{
    if (count <= 1 || pool_threads(pool) == 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }
    if (pool->owner != getpid())
        start_workers(pool);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->last_loop = pool->last_loop % UINT32_MAX + 1;
    pool->open_loop = pool->last_loop;
    announce(pool);
    take_tasks(pool, 0);
    pool->open_loop = 0;
    wait_until(pool, is_idle, 0);
}

typedef struct shared_loop {
    struct {
        alignas(64) atomic_size_t next;
        size_t end;
    } shares[POOL_MAX_THREADS];
    pool_task *task;
    void *context;
    uint32_t threads;
} shared_loop;

static void run_shares(void *context, size_t, uint32_t thread)
{
    shared_loop *loop = context;
    for (uint32_t i = 0; i < loop->threads; i++) {
        const uint32_t share = (thread + i) % loop->threads;
        const size_t end = loop->shares[share].end;
        for (size_t index;
             loop->shares[share].next < end && (index = loop->shares[share].next++) < end;)
            loop->task(loop->context, index, thread);
    }
}

void pool_run_shares(thread_pool *pool, size_t count, pool_task *task, void *context)
{
    shared_loop loop;
    loop.task = task;
    loop.context = context;
    loop.threads = pool_threads(pool);
    for (uint32_t i = 0; i < loop.threads; i++) {
        atomic_init(&loop.shares[i].next, count * i / loop.threads);
        loop.shares[i].end = count * (i + 1) / loop.threads;
    }
    pool_run(pool, count < loop.threads ? count : loop.threads, run_shares, &loop);
}

typedef struct range_loop {
    pool_range_task *task;
    void *context;
    size_t count, size;
} range_loop;

static void run_range(void *context, size_t index, uint32_t)
{
    const range_loop *loop = context;
    const size_t begin = index * loop->size, left = loop->count - begin;
    loop->task(loop->context, begin, begin + (left < loop->size ? left : loop->size));
}

void pool_run_ranges(thread_pool *pool, size_t count, size_t size, pool_range_task *task,
                     void *context)
{
    pool_run_shares(pool, (count + size - 1) / size, run_range,
                    &(range_loop){task, context, count, size});
}
