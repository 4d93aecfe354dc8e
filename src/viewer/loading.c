#include "loading.h"

#include "draft.h"
#include "paths.h"
#include "text.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr double SETTLE_SECONDS = 0.08; /* For an exporter to go on to its next file. */
static constexpr double QUIET_SECONDS =
    0.2; /* A quicker load would only flash its panel, and delay its picture. */

static const playlist_entry *wanted(const session *s)
{
    return &s->files.list.entries[s->files.list.current];
}

static bool is_shown(const session *s, const char *path)
{
    return s->file && strcmp(s->file->path, path) == 0;
}

/* Standard input and pipes give their bytes only once. */
static bool is_stream(const char *path)
{
    struct stat status;
    return is_standard_input(path) || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

/* A file is read with the camera and the pose that were typed, which Enter goes back to. */
static choices choices_for_wanted(const session *s)
{
    const playlist_entry *entry = wanted(s);
    choices chosen = s->chosen;
    choices_take(&chosen, entry->was_dropped ? nullptr : &s->typed, GROUP_CAMERA | GROUP_POSE);
    if (!is_shown(s, entry->path)) {
        choices_take(&chosen, &s->typed, GROUP_INPUT);
        static const option_id particular[] = {OPTION_BASIS, OPTION_SCENE, OPTION_VARIANT};
        for (size_t i = 0; entry->was_dropped && i < COUNT_OF(particular); i++)
            choices_set(&chosen, particular[i], nullptr);
    } else if (s->files.has_basis) {
        char axes[CHIRAL_BASIS_TEXT_SIZE];
        choices_set(&chosen, OPTION_BASIS, basis_word(s->files.basis, axes));
    }
    return chosen;
}

/* A file that only the load made known may have been saved since `read_at`, unseen. */
static void watch_file(session *s, const char *path, const struct timespec *read_at)
{
    if (!path || is_stream(path))
        return;
    const watch_outcome outcome = watch_add(&s->files.saves, path);
    if (outcome == WATCH_FAILED)
        session_notify(s, "%s cannot be watched: %s. Up reloads it.", path, strerror(errno));
    else if (outcome == WATCH_NEW && read_at && file_changed_since(path, *read_at))
        s->files.start_at = fmin(s->files.start_at, s->now + SETTLE_SECONDS);
}

/* The side files are those of the last good scene. */
static void watch_files(session *s, const struct timespec *read_at)
{
    watch_file(s, wanted(s)->path, read_at);
    const char *light = choices_get(&s->chosen, OPTION_ENV);
    watch_file(s, light && text_ends_with(light, ".hdr") ? light : nullptr, read_at);
    watch_file(s, choices_get(&s->chosen, OPTION_CAMERA_FILE), read_at);
    if (!is_shown(s, wanted(s)->path))
        return;
    const chiral_scene *scene = s->file->shot.scene;
    for (chiral_id id = 0; id < chiral_scene_count(scene, CHIRAL_KIND_SIDE_FILE); id++)
        watch_file(s, chiral_scene_name(scene, CHIRAL_KIND_SIDE_FILE, id), read_at);
}

static bool start(session *s)
{
    watch_clear(&s->files.saves);
    watch_files(s, nullptr);
    const choices chosen = choices_for_wanted(s);
    s->files.start_at = INFINITY;
    s->files.job = document_start(wanted(s)->path, &chosen, s->files.job_done, s->out);
    s->files.announce_at = s->now + QUIET_SECONDS;
    return s->files.job;
}

bool loading_open(session *s, const request *asked)
{
    loading *files = &s->files;
    files->saves = watch_open();
    files->job_done = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (files->job_done < 0)
        return fail_system(s->out, "the viewer cannot start: %s", strerror(errno));
    for (size_t i = 0; i < asked->input_count; i++)
        if (!playlist_add(&files->list, asked->inputs[i], false, s->out))
            return false;
    files->list.current = 0;
    return start(s);
}

/* Nothing can interrupt a loader, and quitting does not wait for one: it ends with the process. */
void loading_close(session *s)
{
    loading *files = &s->files;
    eventfd_t count;
    if (files->job && eventfd_read(files->job_done, &count) != 0) {
        pthread_detach(files->job->loader);
    } else if (files->job_done >= 0) {
        if (files->job)
            document_finish(files->job);
        document_close(files->job);
        close(files->job_done);
    }
    document_close(s->file);
    watch_close(&files->saves);
    playlist_release(&files->list);
}

void loading_wait(const session *s, int milliseconds)
{
    if (s->files.job)
        poll(&(struct pollfd){.fd = s->files.job_done, .events = POLLIN}, 1, milliseconds);
}

static void note_complaints(session *s)
{
    loading *files = &s->files;
    int length = snprintf(files->complaints, sizeof files->complaints, "%s", files->error.message);
    json_t *warnings = s->file ? s->file->log.warnings : nullptr;
    for (void *at = json_object_iter(warnings); at && length < (int)sizeof files->complaints;
         at = json_object_iter_next(warnings, at))
        length += snprintf(files->complaints + length, sizeof files->complaints - (size_t)length,
                           "\n%s", json_object_iter_key(at));
}

static void start_view_afresh(session *s, const document *file)
{
    choices_take(&s->chosen, &file->chosen, GROUP_CAMERA | GROUP_POSE);
    s->holds_camera = s->is_flying = s->is_playing = false;
}

/* The same file keeps its camera; in another basis, the side that it was seen from. */
static void carry_view_over(session *s, const document *file)
{
    const chiral_basis before = chiral_scene_basis(s->file->shot.scene);
    const chiral_basis after = chiral_scene_basis(file->shot.scene);
    if (memcmp(&before, &after, sizeof before) != 0) {
        if (s->holds_camera)
            session_face(s, s->camera.position);
    } else if (s->holds_camera || session_camera_may_be_fitted(s)) {
        rig_set_scene(session_hold_camera(s), &file->bounds);
    }
}

static void show(session *s, document *file)
{
    if (is_shown(s, file->path))
        carry_view_over(s, file);
    else
        start_view_afresh(s, file);
    choices_take(&s->chosen, &file->chosen, GROUP_INPUT);
    document_close(s->file);
    s->file = file;
    if (!session_change(s)) { /* The camera or the animation that a key chose is gone. */
        start_view_afresh(s, file);
        session_change(s);
    }

    json_t *warnings = file->log.warnings;
    json_object_update(s->out->warnings, warnings);
    if (json_object_size(warnings) > 0)
        session_notify(s, "warning 1 of %zu: %s", json_object_size(warnings),
                       json_object_iter_key(json_object_iter(warnings)));
}

static void take_failure(session *s, const document *file)
{
    loading *files = &s->files;
    if (!s->file && files->list.count == 1) {
        s->out->error = file->log.error;
        s->is_over = true;
    } else if (s->file && !is_shown(s, file->path) && wanted(s)->was_dropped) {
        session_complain(s, &file->log.error);
        playlist_go_back(&files->list, s->file->path);
    } else {
        files->error = file->log.error;
        report_print_error(files->error.message);
        /* Another file's picture would pass for this one's. */
        if (!is_shown(s, file->path)) {
            document_close(s->file);
            s->file = nullptr;
            s->picked.node = CHIRAL_NONE;
            s->is_flying = false;
            s->needs_picture = true;
        }
    }
}

static void finish(session *s)
{
    loading *files = &s->files;
    document *file = files->job;
    const bool loaded = document_finish(file);
    files->job = nullptr;
    s->needs_overlay = true;
    if (strcmp(file->path, wanted(s)->path) != 0) {
        document_close(file);
        return;
    }
    files->error = (chiral_error){};
    files->has_basis = files->has_basis && isfinite(files->start_at);
    if (loaded)
        show(s, file);
    else
        take_failure(s, file);
    watch_files(s, &file->started);
    note_complaints(s);
    if (!loaded)
        document_close(file);
}

void loading_advance(session *s)
{
    loading *files = &s->files;
    eventfd_t count;
    if (watch_has_news(&files->saves, files->complaints))
        files->start_at = s->now + SETTLE_SECONDS;
    if (files->job && eventfd_read(files->job_done, &count) == 0)
        finish(s);
    if (files->job && s->now >= files->announce_at) {
        files->announce_at = INFINITY;
        s->needs_overlay = true;
    }
    if (!files->job && !s->is_over && s->now >= files->start_at)
        s->is_over = !start(s);
}

static void want_another(session *s)
{
    s->files.start_at = s->now;
    s->files.has_basis = false;
}

void loading_step(session *s, int step)
{
    playlist *list = &s->files.list;
    if (list->count == 1) {
        session_notify(s, "There is only one file. Drop another on the window.");
        return;
    }
    list->current = (list->current + list->count + step) % list->count;
    want_another(s);
}

void loading_drop(session *s, const char *path)
{
    report attempt = {};
    if (playlist_add(&s->files.list, path, true, &attempt))
        want_another(s);
    else
        session_complain(s, &attempt.error);
}

void loading_again(session *s, const chiral_basis *basis)
{
    if (is_stream(wanted(s)->path)) {
        session_notify(s, "A stream cannot be read again.");
        return;
    }
    s->files.start_at = s->now;
    if (basis) {
        s->files.has_basis = true;
        s->files.basis = *basis;
    }
}

chiral_basis loading_basis(const session *s)
{
    return s->files.has_basis ? s->files.basis : chiral_scene_basis(s->file->shot.scene);
}
