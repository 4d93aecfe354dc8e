/* The keys. One table drives both what they do and the help. */
#include "controls.h"

#include "export.h"
#include "loading.h"

#include <stdlib.h>
#include <string.h>

static void face(session *s, int which)
{
    /* Front, right, top, and along the diagonal of a cube. */
    static const chiral_spherical directions[] = {
        {90, -90, 0}, {90, 0, 0}, {0, -90, 0}, {54.735610317245346, -45, 0}};
    session_face(s, directions[which]);
    session_change(s);
}

static void toggle_parallel(session *s)
{
    const view *shot = &s->file->shot;
    const bool is_parallel = shot->camera.lens.projection == CHIRAL_PARALLEL;
    s->is_flying = false;
    /* A camera that fits the scene goes on fitting it. */
    if (!s->holds_camera && session_camera_may_be_fitted(s) &&
        !choices_get(&s->chosen, OPTION_FOV)) {
        choices_set(&s->chosen, OPTION_ORTHO, is_parallel ? nullptr : "on");
    } else {
        session_hold_camera(s)->is_parallel = !is_parallel;
        rig_choose(&s->camera, &s->chosen);
    }
    session_change(s);
}

static void reset_camera(session *s)
{
    choices_take(&s->chosen, &s->file->chosen, GROUP_CAMERA);
    s->holds_camera = s->is_flying = false;
    session_change(s);
}

static void toggle_flying(session *s)
{
    if (s->file->shot.camera.lens.projection == CHIRAL_PARALLEL)
        toggle_parallel(s);
    s->is_flying = !s->is_flying;
    s->fly_keys = 0;
    session_notify(
        s, "%s", s->is_flying ? "W A S D move, Q and E sink and rise, a drag looks; F lands" : "");
}

/* An option that switches one of the settings. */
static void toggle(session *s, int id)
{
    const request now = {.settings = s->file->shot.settings};
    const bool *is_on = (const bool *)((const char *)&now + options[id].field);
    choices_set(&s->chosen, id, *is_on ? "off" : "on");
    session_notify(s, "%s %s", options[id].name, choices_get(&s->chosen, id));
    session_change(s);
}

static void toggle_antialiasing(session *s)
{
    const view *shot = &s->file->shot;
    const char *typed = choices_get(&s->typed, OPTION_SAMPLES);
    const bool had_eight = typed ? *typed == '8' : chiral_scene_settings(shot->scene).samples == 8;
    const char *samples = shot->settings.samples > 1 ? "1" : had_eight ? "8" : "4";
    choices_set(&s->chosen, OPTION_SAMPLES, samples);
    session_notify(s, "--samples %s", samples);
    session_change(s);
}

static void step_pass(session *s, int step)
{
    do
        s->shown = (s->shown + PASS_COUNT + step) % PASS_COUNT;
    while (s->shown == PASS_DEPTH16); /* It would look as the depth does. */
    s->needs_picture = true;
}

/* The next or the previous of a kind, which it names; CHIRAL_NONE if there are none. */
static chiral_id step_through(session *s, chiral_kind kind, const char *noun, chiral_id from,
                              int step)
{
    const chiral_scene *scene = s->file->shot.scene;
    const chiral_id count = chiral_scene_count(scene, kind);
    if (count == 0) {
        session_notify(s, "The file has no %s.", noun);
        return CHIRAL_NONE;
    }
    const chiral_id id = from != CHIRAL_NONE ? (from + count + step) % count
                         : step > 0          ? 0
                                             : count - 1;
    const char *name = chiral_scene_name(scene, kind, id);
    session_notify(s, "%s %d %s", noun, id, name ? name : "");
    return id;
}

static void step_camera(session *s, int step)
{
    const double index = step_through(s, CHIRAL_KIND_CAMERA, "camera", s->file->shot.follows, step);
    if (index == CHIRAL_NONE)
        return;
    choices_take(&s->chosen, nullptr, GROUP_CAMERA);
    choices_set_numbers(&s->chosen, OPTION_CAMERA, &index, 1);
    s->holds_camera = s->is_flying = false;
    session_change(s);
}

/* A fitted camera would move with every pose. */
static void steady_camera(session *s)
{
    if (session_camera_may_be_fitted(s))
        session_hold_camera(s);
}

static void step_animation(session *s, int step)
{
    const double index = step_through(s, CHIRAL_KIND_ANIMATION, "animation",
                                      s->file->shot.moments[0].animation, step);
    if (index == CHIRAL_NONE)
        return;
    steady_camera(s);
    choices_set(&s->chosen, OPTION_TIME, nullptr);
    choices_set_numbers(&s->chosen, OPTION_ANIMATION, &index, 1);
    session_change(s);
}

static void toggle_playing(session *s)
{
    if (s->file->shot.moments[0].animation == CHIRAL_NONE)
        step_animation(s, 1);
    s->is_playing = !s->is_playing && s->file->shot.moments[0].animation != CHIRAL_NONE;
    if (s->is_playing)
        steady_camera(s);
}

static void read_as_other_hand(session *s)
{
    chiral_basis basis = loading_basis(s);
    basis.forward = -basis.forward;
    loading_again(s, &basis);
}

/* The hand stays, and x points right wherever it can. */
static void step_up_axis(session *s, int step)
{
    static const chiral_axis ups[] = {CHIRAL_PLUS_Y,  CHIRAL_PLUS_Z,  CHIRAL_PLUS_X,
                                      CHIRAL_MINUS_Y, CHIRAL_MINUS_Z, CHIRAL_MINUS_X};
    const chiral_basis before = loading_basis(s);
    size_t at = 0;
    while (ups[at] != before.up)
        at++;
    chiral_basis basis = {.up = ups[(at + COUNT_OF(ups) + step) % COUNT_OF(ups)]};
    basis.right = abs(basis.up) == CHIRAL_PLUS_X ? CHIRAL_PLUS_Y : CHIRAL_PLUS_X;
    basis.forward = abs(basis.up) == CHIRAL_PLUS_Z ? CHIRAL_PLUS_Y : CHIRAL_PLUS_Z;
    if (chiral_basis_is_left_handed(basis) != chiral_basis_is_left_handed(before))
        basis.forward = -basis.forward;
    loading_again(s, &basis);
}

static void reload(session *s)
{
    loading_again(s, nullptr);
}

static void toggle_status(session *s)
{
    s->shows_status = !s->shows_status;
}

static void toggle_help(session *s)
{
    s->shows_help = !s->shows_help;
}

static void quit(session *s)
{
    s->is_over = true;
}

enum { NEEDS_FILE = 1, REVERSES = 2 /* With Shift. */, STEPS = NEEDS_FILE | REVERSES };

static const struct binding {
    int key;
    unsigned traits;
    const char *label, *help; /* Null where the row above covers it. */
    void (*act)(session *s);  /* Or else the next, with `value`. */
    void (*act_with)(session *s, int value);
    int value;
} bindings[] = {
    {'1', NEEDS_FILE, "1 3 7 9", "front, right, top, isometric", .act_with = face, 0},
    {'3', NEEDS_FILE, .act_with = face, 1},
    {'7', NEEDS_FILE, .act_with = face, 2},
    {'9', NEEDS_FILE, .act_with = face, 3},
    {'5', NEEDS_FILE, "5", "parallel or perspective", .act = toggle_parallel},
    {KEY_ENTER, NEEDS_FILE, "Enter", "reset the camera", .act = reset_camera},
    {'f', NEEDS_FILE, "F", "fly, with W A S D Q E", .act = toggle_flying},
    {'e', NEEDS_FILE, "E G X", "edges, grid, axes", .act_with = toggle, OPTION_WIREFRAME},
    {'g', NEEDS_FILE, .act_with = toggle, OPTION_GRID},
    {'x', NEEDS_FILE, .act_with = toggle, OPTION_AXES},
    {'a', NEEDS_FILE, "A S Q", "anti-aliasing, shadows, occlusion", .act = toggle_antialiasing},
    {'s', NEEDS_FILE, .act_with = toggle, OPTION_SHADOWS},
    {'q', NEEDS_FILE, .act_with = toggle, OPTION_AO},
    {'p', STEPS, "P C W", "next pass, camera, animation", .act_with = step_pass, 1},
    {'c', STEPS, .act_with = step_camera, 1},
    {'w', STEPS, .act_with = step_animation, 1},
    {' ', NEEDS_FILE, "Space", "play or pause", .act = toggle_playing},
    {'m', NEEDS_FILE, "M", "read as the other hand", .act = read_as_other_hand},
    {'u', STEPS, "U", "read with the next up axis", .act_with = step_up_axis, 1},
    {KEY_LEFT, 0, "Left Right Up", "previous file, next file, reload", .act_with = loading_step,
     -1},
    {KEY_RIGHT, 0, .act_with = loading_step, 1},
    {KEY_UP, 0, .act = reload},
    {'r', NEEDS_FILE, "R", "print the chiral render command", .act = export_command},
    {KEY_F12, NEEDS_FILE, "F12", "save a PNG", .act = export_picture},
    {'z', 0, "Z H", "the status, this help", .act = toggle_status},
    {'h', 0, .act = toggle_help},
    {KEY_ESCAPE, 0, "Escape", "quit", .act = quit},
};

void key_press(session *s, int key)
{
    for (const struct binding *row = bindings; row < bindings + COUNT_OF(bindings); row++) {
        if (row->key != key || (!s->file && (row->traits & NEEDS_FILE)))
            continue;
        if (row->act)
            row->act(s);
        else
            row->act_with(s, s->holds_shift && (row->traits & REVERSES) ? -row->value : row->value);
        s->needs_overlay = true;
    }
}

void controls_describe(char *text, size_t size)
{
    snprintf(text, size, "%s",
             "Drag           orbit\n"
             "Shift+drag     pan, as does the middle button\n"
             "Wheel          zoom towards the pointer\n"
             "Click          inspect the surface\n"
             "Double click   centre on the surface");
    for (const struct binding *row = bindings; row < bindings + COUNT_OF(bindings); row++) {
        const size_t length = strlen(text);
        if (row->label)
            snprintf(text + length, size - length, "\n%-15s%s", row->label, row->help);
    }
}
