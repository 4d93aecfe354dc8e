#include "export.h"

#include "json.h"
#include "paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_STEM = 200 };

static void choose_name(const char *input, char name[NAME_MAX])
{
    const char *stem = is_standard_input(input) ? "view" : basename(input);
    const size_t length = length_without_ending(stem);
    struct stat status;
    unsigned number = 0;
    do
        snprintf(name, NAME_MAX, "%.*s-%03u.png",
                 length < LONGEST_STEM ? (int)length : LONGEST_STEM, stem, ++number);
    while (lstat(name, &status) == 0);
}

/* Making the file first keeps another viewer from taking the same name. */
static bool claim_name(const char *input, char name[NAME_MAX], report *out)
{
    int file;
    do {
        choose_name(input, name);
        file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST);
    if (file < 0)
        return fail_writing(out, name, errno);
    close(file);
    return true;
}

void export_picture(session *s)
{
    document *file = s->file;
    char name[NAME_MAX];
    picture full = {};
    const bool claimed = picture_draw(&full, &file->shot, s->shown, 0, &file->log) &&
                         claim_name(file->path, name, &file->log);
    if (claimed &&
        chiral_image_save_png(&full.image, name, chiral_renderer_threads(file->shot.renderer),
                              &file->log.error)) {
        json_add_to_list(s->out->results, "pictures", json_from_text(name), s->out);
        session_notify(s, "Saved %s", name);
    } else {
        if (claimed)
            unlink(name);
        session_complain(s, &file->log.error);
    }
    picture_release(&full);
}

/* To render, a camera file means all of its cameras, each at its own size. */
static bool is_beyond_camera_file(const session *s)
{
    const view *shot = &s->file->shot;
    return choices_get(&s->chosen, OPTION_CAMERA_FILE) &&
           (shot->calibration_count != 1 || shot->calibrations[0].width != s->width ||
            shot->calibrations[0].height != s->height);
}

void export_command(session *s)
{
    if (is_beyond_camera_file(s)) {
        session_hold_camera(s);
        session_change(s);
    }
    char name[NAME_MAX];
    choose_name(s->file->path, name);
    char *line = choices_command(&s->chosen, s->file->path, s->shown, name, &s->file->log);
    if (!line) {
        session_complain(s, &s->file->log.error);
        return;
    }
    if (s->prints) {
        puts(line);
        fflush(stdout);
    }
    json_add_to_list(s->out->results, "commands", json_from_text(line), s->out);
    session_notify(s, "%s", line);
    free(line);
}
