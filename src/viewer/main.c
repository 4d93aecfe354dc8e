/* The chiral-view program, which `chiral view` starts: the loop that joins a session to a window.
 */
#include "controls.h"
#include "help.h"
#include "hud.h"
#include "loading.h"
#include "measure.h"
#include "window.h"

#include <stdlib.h>

/* A file that loads this quickly never shows an empty window, nor any if it is broken. */
enum { PATIENCE_MS = 300 };

/* What happens between two sleeps. `times` gets the seconds of a frame, if one is shown. */
static bool run_turn(window *w, session *s, frame_times *times)
{
    controls_advance(s, seconds_now());
    window_take_events(w, s);
    if (s->is_over || !window_follow_size(w, s))
        return false;
    const bool renders = s->needs_picture;
    if (!session_draw(s))
        return true;
    hud_paint(s, &w->screen);
    const double painted = seconds_now();
    const bool shown = window_blit(w, s);
    times->render = renders ? s->drawn_seconds : 0;
    times->blit = seconds_now() - painted;
    return shown;
}

static chiral_settings stated_settings(const session *s, const request *asked)
{
    if (!s->file || asked->given[OPTION_SIZE])
        return asked->settings;
    const view *shot = &s->file->shot;
    chiral_settings stated = chiral_scene_settings(shot->scene);
    if (shot->calibrations) {
        stated.width = shot->calibrations[0].width;
        stated.height = shot->calibrations[0].height;
    }
    return stated;
}

static void run_window(window *w, session *s, const request *asked)
{
    /* A scene file that was slow to load may yet state a size. */
    bool has_size = s->file;
    for (frame_times unused; run_turn(w, s, &unused); window_wait(session_next_time(s))) {
        if (has_size || !s->file)
            continue;
        has_size = true;
        const chiral_settings stated = stated_settings(s, asked);
        if (stated.width != asked->settings.width || stated.height != asked->settings.height)
            window_resize(w, stated.width, stated.height, true);
    }
}

/* Once round the scene, by the path that a drag takes, and as fast as it will go. */
static void measure_orbit(window *w, session *s, uint32_t count)
{
    frame_times *frames = calloc(count, sizeof *frames), first;
    s->frame_interval = 0;
    bool ok = (frames || fail_memory(s->out)) && run_turn(w, s, &first);
    for (uint32_t i = 0; ok && i < count; i++) {
        const double start = s->now = seconds_now();
        mouse_move(s, 0, 0);
        mouse_press(s, BUTTON_LEFT);
        s->mouse.has_moved = true;
        mouse_move(s, 360 / RIG_ORBIT_DEGREES * s->height / count, 0);
        mouse_release(s, BUTTON_LEFT, 1);
        ok = run_turn(w, s, &frames[i]);
        frames[i].whole = seconds_now() - start;
        frames[i].level = s->drawn_level;
    }
    if (ok)
        measure_report(frames, count, s);
    free(frames);
}

static void run_session(session *s, const request *asked)
{
    loading_wait(s, asked->measured_frames ? -1 : PATIENCE_MS);
    session_advance(s, seconds_now());
    if (asked->measured_frames && !s->file && !s->is_over)
        s->out->error = s->files.error;
    if (s->out->error.status != CHIRAL_OK)
        return;
    const chiral_settings stated = stated_settings(s, asked);
    window w = {};
    if (window_open(&w, s, stated.width, stated.height, !asked->given[OPTION_SIZE]) &&
        window_follow_size(&w, s)) {
        if (asked->measured_frames)
            measure_orbit(&w, s, asked->measured_frames);
        else
            run_window(&w, s, asked);
    }
    window_close(&w);
}

/* Loading cannot start while SDL connects, as SDL changes the process's locale meanwhile. */
static void run(const request *asked, report *out)
{
    if (report_add(out, json_pack("{s:s, s:[], s:[]}", "command", view_command.name, "pictures",
                                  "commands")) &&
        display_connect(out)) {
        session s;
        if (session_open(&s, asked, out))
            run_session(&s, asked);
        session_close(&s);
    }
}

int main(int count, char **arguments)
{
    report_prepare_streams();
    report out;
    request asked = {};
    if (report_start(&out) && request_parse(&asked, &view_command, arguments + (count > 0), &out)) {
        if (asked.help)
            help_print_command(&view_command);
        else
            run(&asked, &out);
    }
    request_release(&asked);
    return report_finish(&out, asked.json && !asked.help);
}
