/* Everything that the viewer knows, apart from its window. The window's loop tells it the time and
 * what the user did (controls.h), and asks when to wake and what to show. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include "clock.h"
#include "document.h"
#include "pick.h"
#include "picture.h"
#include "playlist.h"
#include "quality.h"
#include "rig.h"
#include "watch.h"

/* Which file is wanted, and how reading it goes: see loading.h. */
typedef struct loading {
    playlist list;
    document *job;      /* Being read, or null. */
    int job_done;       /* Becomes readable when it has been. */
    double start_at;    /* When to read the list's current file; INFINITY for never. */
    double announce_at; /* When to say that the job is under way; INFINITY once that shows. */
    bool has_basis;     /* A key has asked for the file to be read in `basis`. */
    chiral_basis basis;

    watch saves;
    chiral_error error;    /* Of the last attempt. */
    char complaints[8192]; /* That and the warnings. */
} loading;

typedef struct mouse_state {
    double x, y;
    int button; /* The one that is held, or 0. The rest is about its drag. */
    bool pans, has_moved;
    bool has_clicked;      /* The press before this one was a click, not a drag. */
    double from_x, from_y; /* How far the drag has been followed. */
} mouse_state;

/* Times are seconds on the clock of seconds_now. */
typedef struct session {
    report *out; /* Its error ends the program; its results list what was saved and printed. */
    bool prints; /* To standard output, which otherwise is kept for a JSON report. */
    bool is_over;
    double now;

    choices typed, chosen; /* At the start, and now. */
    loading files;
    document *file; /* What is shown, or null. */

    rig camera;
    mouse_state mouse;
    bool holds_camera; /* `camera` is what the camera options say. */
    bool is_flying, is_playing, holds_shift;
    unsigned fly_keys; /* Those held down: see controls.c. */
    double fly_speed;

    uint32_t width, height; /* The window's, in pixels. */
    double scale;           /* Pixels for each of an ordinary screen's. */
    picture drawn;
    pass shown;
    int drawn_level;
    double drawn_seconds;
    quality pace;
    double moved_at, next_frame_at, frame_interval;

    bool needs_picture, needs_overlay;
    bool shows_help, shows_status;
    pick picked;
    char notice[1024];
    double notice_until;
    chiral_error view_error; /* Why there is no picture of a file that did load. */
} session;

static inline double seconds_now(void)
{
    return now_ms() / 1e3;
}

/* Starts to load the first input. Close it even if this fails. */
bool session_open(session *s, const request *asked, report *out);
void session_close(session *s);

void session_resize(session *s, uint32_t width, uint32_t height);

/* Takes up finished loads and saved files, and plays the animation. */
void session_advance(session *s, double now);

/* When there is next something to do if nothing happens first; INFINITY at rest. */
double session_next_time(const session *s);

/* Renders the picture if it has changed. True if the window is to be painted again. */
bool session_draw(session *s);

/* The rest needs a file to be shown. */

/* Makes the view what `chosen` now says. A move is a change that more will follow at once. */
bool session_change(session *s);
void session_move(session *s);

/* False for one of the input's own cameras, or one from a camera file. */
bool session_camera_may_be_fitted(const session *s);

/* The rig, which takes over the camera if it has not yet. Then call session_move_camera. */
rig *session_hold_camera(session *s);
void session_move_camera(session *s);

/* Fits the scene from this direction, keeping the kind of lens. */
void session_face(session *s, chiral_spherical direction);

/* Shows a line for a few seconds. */
void session_notify(session *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a failure that the viewer outlives: shows it and prints it. */
void session_complain(session *s, const chiral_error *error);

#endif
