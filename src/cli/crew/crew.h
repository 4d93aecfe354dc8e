/* Tasks shared out among worker processes, so that one that hangs or crashes takes nothing with it.
 * Workers are forks: they see all that the caller had when the crew started, and answer in JSON. */
#ifndef CLI_CREW_CREW_H
#define CLI_CREW_CREW_H

#include "progress.h"
#include "report.h"

/* What a worker has to do its task with. */
typedef struct crew_desk {
    size_t task;
    uint32_t threads;
    progress_listener listener;
    int socket;
} crew_desk;

/* Leaves word of how the task stands, in case it is never finished. */
void crew_leave_note(const crew_desk *desk, const json_t *note);

typedef struct crew_loss {
    const char *cause;
    double seconds;
} crew_loss;

typedef struct crew_orders {
    size_t task_count;
    uint32_t cores;
    double time_limit; /* Seconds for a task; 0 stops only one that has long made no progress. */
    progress_bar *bar;
    const size_t *skipped; /* For the bar. */
    void *context;

    /* In a worker. Returns the result, or null if memory ran out. */
    json_t *(*perform)(void *context, const crew_desk *desk);

    /* The rest run in the caller's process, and false stops the crew. */

    /* Roughly the bytes of memory that a task takes. */
    uint64_t (*weigh)(void *context, size_t task);
    /* May be null. */
    bool (*take_note)(void *context, const json_t *note, report *out);
    bool (*take_result)(void *context, size_t task, json_t *result, report *out);
    /* For a task whose worker is gone. `note` may be null, and `loss` is on an interrupt. */
    bool (*take_loss)(void *context, size_t task, json_t *note, const crew_loss *loss, report *out);
} crew_orders;

/* What --threads comes to; 0 on failure. */
uint32_t crew_count_cores(uint32_t threads, report *out);

/* For `weigh`: loading a file, and drawing a picture. */
uint64_t weigh_input(const char *path);
uint64_t weigh_picture(const chiral_settings *settings);

/* No worker is left when it returns. `signal` gets the number of one that interrupted it. */
bool crew_run(const crew_orders *orders, int *signal, report *out);

#endif
