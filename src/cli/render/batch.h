/* A run over a catalog of inputs, with workers and a manifest. */
#ifndef CLI_RENDER_BATCH_H
#define CLI_RENDER_BATCH_H

#include "guard.h"
#include "manifest.h"
#include "record.h"

/* What the supervisor sets up, and each worker reads. */
typedef struct batch {
    const request *asked;
    const output_patterns *patterns;
    chiral_environment *environment;
    catalog inputs;
    guard watch;
    manifest book;
    char recipe[RECIPE_SIZE];
    struct timespec started;
} batch;

/* One input, or this shard's share of one. */
typedef struct batch_task {
    size_t input;
    job_share share;
} batch_task;

/* Whether the request needs more than one job in this process. */
bool batch_is_needed(const request *asked, const output_patterns *patterns);
bool batch_run(const request *asked, const output_patterns *patterns, report *out);

/* In a worker. Returns the task's record, or null if memory is out. */
json_t *task_perform(const batch *run, batch_task task, const crew_desk *desk);

/* The sheet of all inputs: refusals before anything is drawn, and the file afterwards. The keys of
 * `failed` are inputs. */
bool overview_check(const batch *run, report *out);
bool overview_write(const batch *run, key_table *failed, report *out);

#endif
