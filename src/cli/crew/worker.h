/* One worker process, and the messages that pass to and from it. */
#ifndef CLI_CREW_WORKER_H
#define CLI_CREW_WORKER_H

#include "crew.h"

#include <stdatomic.h>
#include <sys/types.h>

/* In memory that the worker shares. */
typedef struct worker_gauge {
    atomic_size_t done, total;
} worker_gauge;

typedef struct worker {
    pid_t process; /* 0 where none is running. */
    int socket;
    worker_gauge *gauge;
} worker;

/* Starts the process if it is not running. */
bool worker_assign(worker *hand, const crew_orders *orders, size_t task, uint32_t threads,
                   report *out);

/* The next note or result, or null if the worker has gone. */
json_t *worker_receive(const worker *hand, bool *is_result);

/* Kills the process, and returns its status from waitpid. */
int worker_stop(worker *hand);

/* Lets an idle one end by itself. False if it then reports a fault, as a sanitizer makes it. */
bool worker_dismiss(worker *hand);

#endif
