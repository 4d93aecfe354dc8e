/* A bar on the terminal, with the time left. */
#ifndef CLI_CREW_PROGRESS_H
#define CLI_CREW_PROGRESS_H

#include <stddef.h>

/* Hears of each finished picture, from one thread at a time. */
typedef struct progress_listener {
    void (*tell)(void *context, size_t done, size_t total);
    void *context;
} progress_listener;

typedef struct progress_bar {
    const char *unit;
    bool has_terminal, is_showing;
    double start_ms, shown_ms;
} progress_bar;

progress_bar progress_start(const char *unit);

/* `done` may have a fraction. `skipped` of it took no time, and says nothing of the rest. A short
 * run shows nothing, and a finished one wipes its bar. */
void progress_show(progress_bar *bar, double done, size_t skipped, size_t total);

/* Makes way for a message. */
void progress_wipe(progress_bar *bar);

#endif
