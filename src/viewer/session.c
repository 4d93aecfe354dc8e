#include "session.h"

#include "loading.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

static constexpr double REST_SECONDS =
    0.15; /* This long after a move, the picture is drawn in full. */
static constexpr double NOTICE_SECONDS = 4.0;

bool session_open(session *s, const request *asked, report *out)
{
    *s = (session){.out = out,
                   .prints = !asked->json,
                   .now = seconds_now(),
                   .typed = choices_from(asked),
                   .chosen = choices_from(asked),
                   .shown = PASS_COLOR,
                   .fly_speed = 1,
                   .scale = 1,
                   .pace = quality_default(),
                   .moved_at = -INFINITY,
                   .frame_interval = 1.0 / 60,
                   .shows_status = true,
                   .picked.node = CHIRAL_NONE};
    return loading_open(s, asked);
}

void session_close(session *s)
{
    loading_close(s);
    picture_release(&s->drawn);
}

void session_notify(session *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->notice, sizeof s->notice, format, arguments);
    va_end(arguments);
    s->notice_until = s->now + NOTICE_SECONDS;
    s->needs_overlay = true;
}

void session_complain(session *s, const chiral_error *error)
{
    report_print_error(error->message);
    session_notify(s, "%s", error->message);
}

/* It is printed once, however many frames meet it. */
static void keep_view_error(session *s, const chiral_error *error)
{
    if (strcmp(error->message, s->view_error.message) != 0)
        report_print_error(error->message);
    s->view_error = *error;
    s->needs_overlay = true;
}

bool session_change(session *s)
{
    document *file = s->file;
    request asked;
    s->picked.node = CHIRAL_NONE;
    s->needs_picture = choices_request(&s->chosen, file->path, &asked, &file->log) &&
                       view_update(&file->shot, &asked, &file->log);
    /* Whoever has turned away from the scene needs no warning of it. */
    file->shot.settings.may_be_empty |= s->holds_camera;
    if (!s->needs_picture)
        keep_view_error(s, &file->log.error);
    return s->needs_picture;
}

void session_move(session *s)
{
    s->moved_at = s->now;
    session_change(s);
}

void session_resize(session *s, uint32_t width, uint32_t height)
{
    if (width == s->width && height == s->height)
        return;
    s->width = width;
    s->height = height;
    s->needs_overlay = true;
    char size[32];
    snprintf(size, sizeof size, "%ux%u", width, height);
    choices_set(&s->chosen, OPTION_SIZE, size);
    if (s->file && s->drawn.image.pixels)
        session_move(s);
    else if (s->file)
        session_change(s);
}

bool session_camera_may_be_fitted(const session *s)
{
    return s->file->shot.follows == CHIRAL_NONE && !choices_get(&s->chosen, OPTION_CAMERA_FILE);
}

rig *session_hold_camera(session *s)
{
    document *file = s->file;
    request asked;
    if (!s->holds_camera) {
        /* The view was made from these same options, so they can be read. */
        choices_request(&s->chosen, file->path, &asked, &file->log);
        s->camera = rig_from_camera(&file->shot.camera, &asked,
                                    chiral_scene_basis(file->shot.scene), &file->bounds);
        rig_choose(&s->camera, &s->chosen);
        s->holds_camera = true;
    }
    return &s->camera;
}

void session_move_camera(session *s)
{
    rig_choose(&s->camera, &s->chosen);
    session_move(s);
}

void session_face(session *s, chiral_spherical direction)
{
    const chiral_lens *lens = &s->file->shot.camera.lens;
    choices_take(&s->chosen, nullptr, GROUP_CAMERA);
    choices_set_numbers(&s->chosen, OPTION_ORBIT,
                        (double[]){direction.theta_degrees, direction.phi_degrees}, 2);
    if (lens->projection == CHIRAL_PARALLEL)
        choices_set(&s->chosen, OPTION_ORTHO, "on");
    else if (lens->fov_degrees != chiral_lens_default().fov_degrees)
        choices_set_numbers(&s->chosen, OPTION_FOV, &lens->fov_degrees, 1);
    s->holds_camera = s->is_flying = false;
}

static void play(session *s, double seconds)
{
    const view *shot = &s->file->shot;
    const chiral_moment at = shot->moments[0];
    const chiral_animation_info span = chiral_scene_inspect_animation(shot->scene, at.animation);
    const double length = span.end_seconds - span.start_seconds;
    const double time =
        span.start_seconds +
        (length > 0 ? fmod(fmax(at.seconds - span.start_seconds, 0) + seconds, length) : 0);
    choices_set_numbers(&s->chosen, OPTION_TIME, &time, 1);
    session_move(s);
}

void session_advance(session *s, double now)
{
    const double seconds = now - s->now;
    s->now = now;
    loading_advance(s);
    s->is_playing = s->is_playing && s->file && s->file->shot.moments[0].animation != CHIRAL_NONE;
    if (s->is_playing)
        play(s, seconds);
    if (*s->notice && now >= s->notice_until) {
        *s->notice = '\0';
        s->needs_overlay = true;
    }
    if (s->drawn_level > 0 && now >= s->moved_at + REST_SECONDS)
        s->needs_picture = true;
}

double session_next_time(const session *s)
{
    double time = s->files.job ? s->files.announce_at : s->files.start_at;
    if (s->needs_picture || s->needs_overlay || s->is_playing || (s->is_flying && s->fly_keys))
        time = fmin(time, s->next_frame_at);
    else if (s->drawn_level > 0)
        time = fmin(time, s->moved_at + REST_SECONDS);
    return *s->notice ? fmin(time, s->notice_until) : time;
}

static bool draw_at(session *s, int level)
{
    document *file = s->file;
    const double start = seconds_now();
    if (!picture_draw(&s->drawn, &file->shot, s->shown, level, &file->log)) {
        keep_view_error(s, &file->log.error);
        return false;
    }
    s->view_error = (chiral_error){};
    s->drawn_level = level;
    s->drawn_seconds = seconds_now() - start;
    return true;
}

static void draw_picture(session *s)
{
    if (s->now < s->moved_at + REST_SECONDS) {
        while (draw_at(s, s->pace.level) && !quality_learn(&s->pace, s->drawn_seconds))
            continue;
    } else if (draw_at(s, 0)) {
        quality_restart(&s->pace, s->drawn_seconds);
    }
}

bool session_draw(session *s)
{
    if (!(s->needs_picture || s->needs_overlay) || s->now < s->next_frame_at)
        return false;
    /* Counting from when this frame was due keeps the rate, however late it woke. */
    s->next_frame_at = fmax(s->next_frame_at + s->frame_interval, s->now);
    if (s->needs_picture) {
        s->drawn_level = 0;
        if (s->file)
            draw_picture(s);
        else
            picture_release(&s->drawn);
    }
    s->needs_picture = s->needs_overlay = false;
    return true;
}
