#include "document.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

static void *load(void *argument)
{
    document *file = argument;
    view *shot = &file->shot;
    report *log = &file->log;
    request asked;
    if (report_start(log) && choices_request(&file->chosen, file->path, &asked, log) &&
        view_open(shot, &asked, log) &&
        chiral_scene_bounds(shot->scene, shot->moments, 1, &file->bounds, &log->error))
        view_warm_up(shot, log);
    eventfd_write(file->done, 1);
    return nullptr;
}

document *document_start(const char *path, const choices *chosen, int done, report *out)
{
    document *file = malloc(sizeof *file);
    if (!file) {
        (void)fail_memory(out);
        return nullptr;
    }
    *file = (document){.path = strdup(path), .chosen = *chosen, .done = done};
    clock_gettime(CLOCK_REALTIME_COARSE, &file->started); /* The clock that stamps files. */
    if (file->path && pthread_create(&file->loader, nullptr, load, file) == 0)
        return file;
    (void)fail_system(out, "%s: cannot be loaded: out of memory or threads", path);
    document_close(file);
    return nullptr;
}

bool document_finish(document *file)
{
    pthread_join(file->loader, nullptr);
    return file->log.error.status == CHIRAL_OK;
}

void document_close(document *file)
{
    if (!file)
        return;
    view_close(&file->shot);
    report_release(&file->log);
    free(file->path);
    free(file);
}
