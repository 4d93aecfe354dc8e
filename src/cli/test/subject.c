#include "subject.h"

#include "json.h"
#include "record.h"

#include <ctype.h>
#include <string.h>

/* The faces of a cube and its corners. Every direction is within 37 degrees of one of them. */
static constexpr double CORNER = 54.7356103172453;
static const struct {
    const char *name;
    chiral_spherical direction;
} sides[] = {
    {"front", {90, -90, 1}},
    {"back", {90, 90, 1}},
    {"left", {90, 180, 1}},
    {"right", {90, 0, 1}},
    {"top", {0, -90, 1}},
    {"bottom", {180, -90, 1}},
    {"top-front-left", {CORNER, -135, 1}},
    {"top-front-right", {CORNER, -45, 1}},
    {"top-back-left", {CORNER, 135, 1}},
    {"top-back-right", {CORNER, 45, 1}},
    {"bottom-front-left", {180 - CORNER, -135, 1}},
    {"bottom-front-right", {180 - CORNER, -45, 1}},
    {"bottom-back-left", {180 - CORNER, 135, 1}},
    {"bottom-back-right", {180 - CORNER, 45, 1}},
};

enum { SIDE_PIXELS = 256, LONGEST_VIEW_NAME = 60 };

/* Small pictures, since there are many, whose alpha shows. Whatever was chosen stays. */
static void suit_settings_to_sides(chiral_settings *settings, const request *asked)
{
    const chiral_settings usual = chiral_settings_default();
    if (!asked->given[OPTION_SIZE] && settings->width == usual.width &&
        settings->height == usual.height)
        settings->width = settings->height = SIDE_PIXELS;
    const chiral_color color = settings->background_color, usual_color = usual.background_color;
    if (!asked->given[OPTION_BACKGROUND] && settings->background == usual.background &&
        color.r == usual_color.r && color.g == usual_color.g && color.b == usual_color.b)
        settings->background = CHIRAL_BACKGROUND_TRANSPARENT;
    settings->may_be_empty = true;
}

/* Under a name that any file system takes, and that no other view has. */
static bool add_camera(subject *tested, chiral_id camera)
{
    const char *own = chiral_scene_name(tested->shot.scene, CHIRAL_KIND_CAMERA, camera);
    char name[LONGEST_VIEW_NAME + sizeof "+2147483647"];
    const size_t length = sprintf(name, "%.*s", LONGEST_VIEW_NAME, own && *own ? own : "camera");
    for (char *letter = name; *letter; letter++)
        if (isascii(*letter) && !isalnum(*letter) && !strchr("-.", *letter))
            *letter = '_';
    json_t *text = json_from_text(name);
    if (text && json_object_get(tested->views, json_string_value(text))) {
        json_decref(text);
        sprintf(name + length, "+%d", camera);
        text = json_from_text(name);
    }
    const bool ok =
        json_object_set_new(tested->views, json_string_value(text), json_integer(camera)) == 0;
    json_decref(text);
    return ok;
}

static bool list_views(subject *tested)
{
    const chiral_id cameras = chiral_scene_count(tested->shot.scene, CHIRAL_KIND_CAMERA);
    const bool has_one_view = !tested->is_bare && cameras == 1;
    tested->views = has_one_view ? json_pack("{s:i}", "", 0) : json_object();
    bool ok = tested->views;
    for (int i = 0; ok && tested->is_bare && i < (int)COUNT_OF(sides); i++)
        ok = json_object_set_new(tested->views, sides[i].name, json_integer(-1 - i)) == 0;
    for (chiral_id camera = 0; ok && !has_one_view && camera < cameras; camera++)
        ok = add_camera(tested, camera);
    return ok;
}

bool subject_open(subject *tested, const suite *tests, const char *name, uint32_t threads,
                  report *out)
{
    *tested = (subject){.tests = tests, .name = name, .asked = *tests->asked};
    tested->asked.input = member_text(tests->inputs, name);
    tested->asked.threads = threads;
    if (!suite_path(tests, name, "", RECORD_ENDING, tested->record_path, out) ||
        !view_open(&tested->shot, &tested->asked, out))
        return false;
    tested->is_bare = chiral_scene_inspect(tested->shot.scene).default_camera == CHIRAL_NONE;
    if (tested->is_bare)
        suit_settings_to_sides(&tested->shot.settings, &tested->asked);

    static const pass needed[] = {PASS_COLOR, PASS_DEPTH, PASS_NORMAL, PASS_INSTANCE};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!buffers_add(&tested->buffers, needed[i], &tested->shot.settings, out))
            return false;
    return list_views(tested) || fail_memory(out);
}

void subject_close(subject *tested)
{
    view_close(&tested->shot);
    buffers_release(&tested->buffers);
    parts_close(&tested->nodes);
    json_decref(tested->views);
    json_decref(tested->record);
}

bool subject_aim(subject *tested, const char *view_name, const json_t *recorded, report *out)
{
    view *shot = &tested->shot;
    const int source = (int)member_number(tested->views, view_name);
    if (source >= 0)
        return chiral_camera_from_scene(shot->scene, source, shot->moments[0], &shot->camera,
                                        &out->error);
    if (recorded)
        return record_read_camera(recorded, &shot->camera) ||
               record_fail(tested->record_path, "a side's camera is incomplete", out);
    chiral_framing framing = chiral_framing_default();
    framing.aspect = (double)shot->settings.width / shot->settings.height;
    framing.moments = shot->moments;
    framing.moment_count = 1;
    framing.direction = &sides[-1 - source].direction;
    framing.threads = tested->asked.threads;
    return chiral_camera_frame(shot->scene, &framing, &shot->camera, &out->error);
}

bool subject_draw(subject *tested, report *out)
{
    const chiral_target target = buffers_target(&tested->buffers);
    const chiral_image picture = subject_picture(tested);
    return view_draw(&tested->shot, 0, &target, out) &&
           parts_renumber(&tested->nodes, target.instance, (size_t)picture.width * picture.height,
                          out);
}

chiral_image subject_picture(const subject *tested)
{
    const chiral_array *color = &tested->buffers.arrays[PASS_COLOR];
    return (chiral_image){color->width, color->height, color->values};
}

json_t *subject_measure(const subject *tested, report *out)
{
    const chiral_scene *scene = tested->shot.scene;
    chiral_bounds box;
    if (!chiral_scene_bounds(scene, tested->shot.moments, 1, &box, &out->error))
        return nullptr;
    json_t *measures = json_pack("{s:I, s:[oo]}", "triangles",
                                 (json_int_t)chiral_scene_inspect(scene).drawn.triangles, "bounds",
                                 json_from_vector(box.min), json_from_vector(box.max));
    if (!measures)
        (void)fail_memory(out);
    return measures;
}
