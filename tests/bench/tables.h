/* What the benchmark was asked for, and the Markdown tables that it prints. */
#ifndef TESTS_BENCH_TABLES_H
#define TESTS_BENCH_TABLES_H

#include "bench/workloads.h"

typedef struct session {
    chiral_isa isa;
    const char *isa_name;
    size_t samples; /* 0 for each table's own choice. */
    size_t rounds, frames;
    const char *only, *pictures;
    char *const *models; /* Ends with null. If there is one, they replace the standard scenes. */
} session;

typedef void table(const session *asked);

/* Whole processes: commands.c, batches.c and scale.c. */
table print_commands, print_batches, print_scale;

/* Frames in memory: frames.c. */
table print_frames, print_cameras, print_processors, print_preparation;

/* The rest of the C API: calls.c. */
table print_calls;

/* Whether a list with commas has the name. */
bool is_listed(const char *name, const char *list);

/* Whether a name is that of one of the standard scenes. */
bool is_scene_name(const char *name, size_t length);

#endif
