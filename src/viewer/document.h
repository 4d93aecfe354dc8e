/* One input, read and made ready to draw on a thread of its own. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "choices.h"
#include "view.h"

#include <pthread.h>
#include <time.h>

typedef struct document {
    char *path;
    choices chosen; /* What it is read with. */
    struct timespec started;
    pthread_t loader;
    int done; /* An eventfd that the loader counts up as its last act. */

    /* The loader's until document_finish. */
    report log;
    view shot;
    chiral_bounds bounds;
} document;

/* Null on failure. */
document *document_start(const char *path, const choices *chosen, int done, report *out);

/* Waits for the loader. If it failed, the error is in the log. */
bool document_finish(document *file);

/* Only after document_finish. Takes null too. */
void document_close(document *file);

#endif
