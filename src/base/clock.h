/* The time, for waiting and for reports. It never decides a result. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The nanoseconds since `*mark`, which then moves to now. */
static inline int64_t clock_lap(int64_t *mark)
{
    const int64_t before = *mark;
    *mark = clock_nanoseconds();
    return *mark - before;
}

#endif
