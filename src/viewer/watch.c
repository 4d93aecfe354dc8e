#include "watch.h"

#include "clock.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDER_GONE = IN_DELETE_SELF | IN_MOVE_SELF, FILE_SAVED = IN_CLOSE_WRITE | IN_MOVED_TO };

typedef struct watch_key {
    char text[sizeof "-2147483648"];
} watch_key;

static watch_key key_of(int number)
{
    watch_key key;
    snprintf(key.text, sizeof key.text, "%d", number);
    return key;
}

watch watch_open(void)
{
    return (watch){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), json_object()};
}

void watch_close(watch *files)
{
    if (files->events >= 0)
        close(files->events);
    json_decref(files->folders);
}

/* The folders stay watched, so that nothing is missed before their files are added again. */
void watch_clear(watch *files)
{
    json_object_clear(files->folders);
}

static watch_outcome remember(watch *files, int number, const char *name)
{
    const watch_key key = key_of(number);
    if (!json_object_get(files->folders, key.text))
        json_object_set_new(files->folders, key.text, json_object());
    json_t *names = json_object_get(files->folders, key.text);
    if (json_object_get(names, name))
        return WATCH_KNOWN;
    return json_object_set_new_nocheck(names, name, json_true()) == 0 ? WATCH_NEW : WATCH_FAILED;
}

/* Where the folder does not exist, it waits in the nearest one that does. */
static watch_outcome add_name(watch *files, const char *path)
{
    char rest[PATH_MAX], copy[PATH_MAX];
    snprintf(rest, sizeof rest, "%s", path);
    for (;;) {
        const char *name = basename(memcpy(copy, rest, sizeof copy));
        const char *folder = dirname(rest);
        const int number =
            inotify_add_watch(files->events, folder, FILE_SAVED | FOLDER_GONE | IN_CREATE);
        if (number >= 0)
            return remember(files, number, name);
        if (errno != ENOENT || strcmp(folder, ".") == 0)
            return WATCH_FAILED;
        memmove(rest, folder, strlen(folder) + 1);
    }
}

watch_outcome watch_add(watch *files, const char *path)
{
    if (files->events < 0) {
        errno = EMFILE;
        return WATCH_FAILED;
    }
    char real[PATH_MAX]; /* A link may be replaced, and so may what it leads to. */
    const watch_outcome outcome = add_name(files, path);
    return realpath(path, real) && add_name(files, real) == WATCH_FAILED ? WATCH_FAILED : outcome;
}

static bool is_news(const watch *files, const struct inotify_event *event, const char *complaints)
{
    const json_t *names = json_object_get(files->folders, key_of(event->wd).text);
    if (!names) {
        inotify_rm_watch(files->events, event->wd);
        return event->mask & IN_Q_OVERFLOW;
    }
    /* A file that has only been created has yet to be written. */
    if (!(event->mask & (FILE_SAVED | IN_ISDIR)) || event->len == 0)
        return event->mask & FOLDER_GONE;
    return json_object_get(names, event->name) || strstr(complaints, event->name);
}

bool watch_has_news(watch *files, const char *complaints)
{
    bool has_news = false;
    alignas(struct inotify_event) char bytes[4096];
    for (ssize_t size; (size = read(files->events, bytes, sizeof bytes)) > 0;)
        for (const char *at = bytes; at < bytes + size;) {
            const struct inotify_event *event = (const void *)at;
            has_news |= is_news(files, event, complaints);
            at += sizeof *event + event->len;
        }
    return has_news;
}

/* A stamp in the future, from a file server's clock, would count as a change for ever. */
bool file_changed_since(const char *path, struct timespec then)
{
    struct stat status;
    struct timespec now;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           clock_gettime(CLOCK_REALTIME, &now) == 0 && !is_before(status.st_ctim, then) &&
           !is_before(now, status.st_ctim);
}
