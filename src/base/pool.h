/* A parallel for-loop on plain threads, with the caller working too. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include <stddef.h>
#include <stdint.h>

enum { POOL_MAX_THREADS = 256 };

typedef struct thread_pool thread_pool;

/* `thread` is below pool_threads(), and no two tasks that run at once share it. */
typedef void pool_task(void *context, size_t index, uint32_t thread);

/* `threads` is 0 for all cores. They start with the first loop that can use them, and start again
 * in the child of a fork. Null if memory is out. */
thread_pool *pool_create(uint32_t threads);
void pool_destroy(thread_pool *pool);

/* A null pool has one thread: the caller. */
uint32_t pool_threads(const thread_pool *pool);

/* Calls `task` for each index below `count` and returns when all are done. Indices are handed out
 * in rising order. A task must not use the same pool. */
void pool_run(thread_pool *pool, size_t count, pool_task *task, void *context);

/* The same in no order. Each thread starts on a share of its own before it helps the others, so
 * that loops which follow one another over the same data find it in the same core's cache. */
void pool_run_shares(thread_pool *pool, size_t count, pool_task *task, void *context);

typedef void pool_range_task(void *context, size_t begin, size_t end);

/* The same over `count` items in ranges of `size`; the last may be shorter. */
void pool_run_ranges(thread_pool *pool, size_t count, size_t size, pool_range_task *task,
                     void *context);

#endif
