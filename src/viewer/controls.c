/* The mouse, and flying. */
#include "controls.h"

#include <math.h>
#include <string.h>

static constexpr double CLICK_SLACK = 3.0; /* Pixels that a hand may slip in a click. */
static constexpr double NOTCH_FACTOR = 1.2;
static constexpr double DRAG_NOTCHES = 12.0;  /* For a drag from top to bottom. */
static constexpr double SIZES_A_SECOND = 0.1; /* Of the scene, in flight. */
static constexpr double HURRY = 4.0;          /* With Shift. */
static constexpr double LONGEST_STRIDE =
    0.25; /* Seconds: a stalled frame does not throw the camera far. */

/* The places of the bits of `fly_keys`: right, left, up, down, forward and back. */
static const char fly_places[] = "daeqws";

void mouse_press(session *s, int button)
{
    mouse_state *mouse = &s->mouse;
    if (mouse->button != 0)
        return;
    mouse->button = button;
    mouse->pans = button == BUTTON_MIDDLE || s->holds_shift;
    mouse->has_moved = false;
    mouse->from_x = mouse->x;
    mouse->from_y = mouse->y;
}

void mouse_move(session *s, double x, double y)
{
    mouse_state *mouse = &s->mouse;
    mouse->x = x;
    mouse->y = y;
    const double slack = mouse->has_moved ? 0 : CLICK_SLACK * s->scale;
    if (mouse->button == 0 || !s->file || hypot(x - mouse->from_x, y - mouse->from_y) <= slack)
        return;
    const double right = (x - mouse->from_x) / s->height, up = (mouse->from_y - y) / s->height;
    mouse->has_moved = true;
    mouse->from_x = x;
    mouse->from_y = y;
    rig *camera = session_hold_camera(s);
    if (mouse->pans)
        rig_pan(camera, right, up);
    else if (s->is_flying)
        rig_look(camera, right, up);
    else if (mouse->button == BUTTON_RIGHT)
        rig_zoom(camera, pow(NOTCH_FACTOR, -up * DRAG_NOTCHES), 0, 0);
    else
        rig_orbit(camera, right, up);
    session_move_camera(s);
}

static void click(session *s, double x, double y, bool centres)
{
    document *file = s->file;
    const chiral_settings *settings = &file->shot.settings;
    if (!(x >= 0 && x < settings->width && y >= 0 && y < settings->height))
        return;
    s->needs_overlay = true;
    if (!pick_at(&file->shot, (uint32_t)x, (uint32_t)y, &s->picked, &file->log)) {
        s->picked.node = CHIRAL_NONE;
        session_complain(s, &file->log.error);
    } else if (centres && s->picked.node != CHIRAL_NONE) {
        rig_centre(session_hold_camera(s), s->picked.position);
        session_move_camera(s);
    }
}

void mouse_release(session *s, int button, int clicks)
{
    if (button != s->mouse.button)
        return;
    const bool is_double = clicks > 1 && s->mouse.has_clicked;
    s->mouse.button = 0;
    s->mouse.has_clicked = !s->mouse.has_moved;
    if (s->file && !s->mouse.has_moved && button != BUTTON_RIGHT)
        click(s, s->mouse.from_x, s->mouse.from_y, is_double || button == BUTTON_MIDDLE);
}

void mouse_scroll(session *s, double notches)
{
    if (!s->file || notches == 0)
        return;
    if (s->is_flying) {
        s->fly_speed = fmin(fmax(s->fly_speed * pow(NOTCH_FACTOR, notches), 1e-4), 100);
        session_notify(s, "Speed %.3g", s->fly_speed);
        return;
    }
    const double right = (s->mouse.x - s->width / 2.0) / s->height;
    const double up = (s->height / 2.0 - s->mouse.y) / s->height;
    rig_zoom(session_hold_camera(s), pow(NOTCH_FACTOR, -notches), right, up);
    session_move_camera(s);
}

bool flight_key(session *s, int place, bool is_down)
{
    const char *found = place >= 'a' && place <= 'z' ? strchr(fly_places, place) : nullptr;
    if (!found)
        return false;
    const unsigned bit = 1U << (found - fly_places);
    s->fly_keys = is_down && s->is_flying ? s->fly_keys | bit : s->fly_keys & ~bit;
    return s->is_flying;
}

static int pushed(unsigned keys, int axis)
{
    return (int)(keys >> 2 * axis & 1) - (int)(keys >> (2 * axis + 1) & 1);
}

void controls_advance(session *s, double now)
{
    const double seconds = now - s->now;
    session_advance(s, now);
    const unsigned keys = s->fly_keys;
    if (!s->file || !s->is_flying || !keys)
        return;
    const double stride = fmin(seconds, LONGEST_STRIDE) * SIZES_A_SECOND * s->fly_speed *
                          (s->holds_shift ? HURRY : 1);
    rig_fly(session_hold_camera(s),
            (chiral_vec3){pushed(keys, 0) * stride, pushed(keys, 1) * stride,
                          pushed(keys, 2) * stride});
    session_move_camera(s);
}
