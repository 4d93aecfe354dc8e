/* Noticing that files were saved. It watches their folders, because an editor may save by putting
 * a new file in the old one's place. */
#ifndef VIEWER_WATCH_H
#define VIEWER_WATCH_H

#include <jansson.h>
#include <time.h>

typedef struct watch {
    int events;      /* An inotify descriptor; -1, with nothing ever noticed, if none is left. */
    json_t *folders; /* By watch number, the set of names that matter in each. */
} watch;

watch watch_open(void);
void watch_close(watch *files);
void watch_clear(watch *files);

/* The file need not exist. */
typedef enum watch_outcome { WATCH_FAILED /* See errno. */, WATCH_NEW, WATCH_KNOWN } watch_outcome;
watch_outcome watch_add(watch *files, const char *path);

/* Reads what has happened, without waiting. True if a watched file was saved, or one beside it that
 * `complaints` mentions: a side file that is missing or broken is known by nothing else. */
bool watch_has_news(watch *files, const char *complaints);

/* For the time before a file was watched. */
bool file_changed_since(const char *path, struct timespec then);

#endif
