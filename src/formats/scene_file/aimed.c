/* What points along a node's forward axis: cameras and lights. */
#include "formats/scene_file/scene_file.h"

bool read_lens(json_cursor at, chiral_lens *lens)
{
    *lens = chiral_lens_default();
    const json_cursor height = json_member(at, "height");
    if (height.value)
        lens->projection = CHIRAL_PARALLEL;
    chiral_error why;
    return json_check_keys(
               at, WORDS("fov", "height", "near", "far", "shift_x", "shift_y", "pixel_aspect")) &&
           check_apart(at, "fov", WORDS("height")) &&
           json_get_double(json_member(at, "fov"), (json_range){0, 180}, &lens->fov_degrees) &&
           json_get_double(height, JSON_POSITIVE, &lens->height) &&
           json_get_double(json_member(at, "near"), JSON_ANY, &lens->near_plane) &&
           json_get_double(json_member(at, "far"), JSON_ANY, &lens->far_plane) &&
           json_get_double(json_member(at, "shift_x"), JSON_ANY, &lens->shift_x) &&
           json_get_double(json_member(at, "shift_y"), JSON_ANY, &lens->shift_y) &&
           json_get_double(json_member(at, "pixel_aspect"), JSON_ANY, &lens->pixel_aspect) &&
           (lens_check(lens, &why) || fail_at(at, &why));
}

static bool read_cone(json_cursor at, chiral_light *light)
{
    const json_range quarter_turn = {0, 90};
    return json_get_double(json_member(at, "inner_degrees"), quarter_turn, &light->inner_degrees) &&
           json_get_double(json_member(at, "outer_degrees"), quarter_turn, &light->outer_degrees) &&
           ((light->inner_degrees <= light->outer_degrees && light->outer_degrees > 0) ||
            json_fail(at, "outer_degrees is %g; it must be above 0 and at least inner_degrees",
                      light->outer_degrees));
}

static bool check_unused(json_cursor at, bool is_used, const char *types)
{
    return !at.value || is_used || json_fail(at, "is only for %s lights", types);
}

bool read_light(json_cursor at, chiral_light *light)
{
    *light = chiral_light_default();
    if (!at.value)
        return true;
    const json_cursor type = json_member(at, "type"), range = json_member(at, "range");
    int choice = 0;
    if (!json_check_keys(
            at, WORDS("type", "color", "intensity", "range", "inner_degrees", "outer_degrees")) ||
        !json_require(type) ||
        !json_get_choice(type, WORDS("directional", "point", "spot"), &choice))
        return false;
    light->type = (chiral_light_type)choice;
    const bool is_spot = light->type == CHIRAL_LIGHT_SPOT;
    return check_unused(range, light->type != CHIRAL_LIGHT_DIRECTIONAL, "point and spot") &&
           check_unused(json_member(at, "inner_degrees"), is_spot, "spot") &&
           check_unused(json_member(at, "outer_degrees"), is_spot, "spot") &&
           read_color(json_member(at, "color"), JSON_FRACTION, &light->color) &&
           json_get_double(json_member(at, "intensity"), JSON_NOT_NEGATIVE, &light->intensity) &&
           json_get_double(range, JSON_POSITIVE, &light->range) && read_cone(at, light);
}
