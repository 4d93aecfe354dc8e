/* The benchmark ends at its first failure. */
#ifndef TESTS_BENCH_REQUIRE_H
#define TESTS_BENCH_REQUIRE_H

#include <chiral/core.h>

#include <stdio.h>
#include <stdlib.h>

[[noreturn]] static inline void quit(const char *complaint)
{
    fprintf(stderr, "bench: %s\n", complaint);
    exit(EXIT_FAILURE);
}

static inline void require(bool holds, const char *complaint)
{
    if (!holds)
        quit(complaint);
}

static inline chiral_id require_id(chiral_id id, const chiral_error *error)
{
    require(id != CHIRAL_NONE, error->message);
    return id;
}

static inline void *require_memory(void *block)
{
    if (!block)
        quit("out of memory");
    return block;
}

#endif
