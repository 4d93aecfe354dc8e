/* Writing a scene file's materials, lenses, lights and settings. Defaults are left out. */
#include "formats/scene_file/material.h"
#include "formats/write/scene_json.h"

#include <stdlib.h>

static bool same_color(chiral_color a, chiral_color b)
{
    return a.r == b.r && a.g == b.g && a.b == b.b;
}

static void emit_color(output *file, const char *key, chiral_color color, double most)
{
    const float channels[] = {(float)math_clamp(color.r, 0, most),
                              (float)math_clamp(color.g, 0, most),
                              (float)math_clamp(color.b, 0, most)};
    emit_floats(file, key, channels, 3);
}

static void emit_switch(output *file, const char *key, bool value, bool usual)
{
    if (value != usual)
        emit_raw(file, key, value ? "true" : "false");
}

static void emit_unusual(output *file, const char *key, double value, double usual)
{
    if (value != usual && !isnan(value))
        emit_double(file, key, value);
}

static void emit_sampling(output *file, const chiral_map *map)
{
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    static const char *const filters[] = {nullptr, "nearest", "none"};
    if (map->wrap_u != CHIRAL_WRAP_REPEAT || map->wrap_v != CHIRAL_WRAP_REPEAT) {
        emit_raw(file, "wrap", "[");
        emit_text(file, nullptr, wraps[map->wrap_u]);
        emit_text(file, nullptr, wraps[map->wrap_v]);
        put_text(file, "]");
    }
    emit_text(file, "magnify", filters[map->magnify]);
    emit_text(file, "minify", filters[map->minify]);
    emit_text(file, "mipmaps", filters[map->mipmaps]);
}

/* Without an alpha map, a reader takes the colour map's alpha, so that must not be there. */
static bool emit_map(writer *out, output *file, const chiral_material *material,
                     const scene_material_field *field)
{
    const chiral_map *map = &material->maps[field->map];
    picture_recipe recipe = recipe_of_image(map->image);
    if (field->map == CHIRAL_MAP_COLOR && material->alpha_mode != CHIRAL_ALPHA_OPAQUE &&
        material->maps[CHIRAL_MAP_ALPHA].image == CHIRAL_NONE)
        recipe.channels[3].image = CHIRAL_NONE;
    const char *name;
    if (!writer_add_picture_file(out, &recipe, &name))
        return false;
    if (!name)
        return true;
    emit_raw(file, field->map_key, "{");
    emit_text(file, "image", name);
    emit_unusual(file, "uv_set", map->uv_set, 0);
    emit_sampling(file, map);
    if (map_is_moved(map)) {
        const uv_placement place = writer_place_map(out, map);
        emit_floats(file, "scale", place.scale, 2);
        emit_unusual(file, "degrees", place.degrees, 0);
        emit_floats(file, "offset", place.offset, 2);
    }
    put_text(file, "}");
    return true;
}

/* A map changes its factor's default, and the glossiness selects a workflow, so those are stated.
 */
static bool emit_field(writer *out, output *file, const chiral_material *material,
                       const chiral_material *usual, const scene_material_field *field)
{
    const bool is_glossy = material->shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS;
    const bool is_glossiness = field->map == CHIRAL_MAP_GLOSSINESS;
    if (is_glossy ? field->map == CHIRAL_MAP_METALLIC || field->map == CHIRAL_MAP_ROUGHNESS
                  : is_glossiness)
        return true;
    const bool has_map = field->map_key && material->maps[field->map].image != CHIRAL_NONE;
    const void *value = (const char *)material + field->offset;
    const size_t size = field->is_color ? sizeof(chiral_color) : sizeof(float);
    if (!has_map && !is_glossiness && !memcmp(value, (const char *)usual + field->offset, size))
        return true;
    float numbers[3];
    memcpy(numbers, value, size);
    for (size_t i = 0; i < size / sizeof *numbers; i++)
        numbers[i] = writer_limit_factor(
            out, numbers[i], (float)math_clamp(numbers[i], field->range.low, field->range.high));
    if (field->is_color)
        emit_floats(file, field->key, numbers, 3);
    else
        emit_float(file, field->key, numbers[0]);
    return !has_map || emit_map(out, file, material, field);
}

bool scene_json_emit_material(writer *out, output *file, const chiral_material *material)
{
    static const char *const alpha_modes[] = {"opaque", "mask", "blend"};
    const chiral_material usual = chiral_material_default();
    put_text(file, "{");
    for (size_t i = 0; i < COUNT_OF(SCENE_MATERIAL_FIELDS); i++)
        if (!emit_field(out, file, material, &usual, &SCENE_MATERIAL_FIELDS[i]))
            return false;
    emit_switch(file, "unlit", material->shading == CHIRAL_SHADING_UNLIT, false);
    emit_switch(file, "double_sided", material->double_sided, false);
    emit_text(file, "alpha_mode", alpha_modes[material->alpha_mode]);
    if (material->maps[CHIRAL_MAP_ALPHA].image != CHIRAL_NONE)
        emit_raw(file, "alpha_from_brightness", material->alpha_from_brightness ? "true" : "false");
    put_text(file, "}");
    return true;
}

void scene_json_emit_lens(output *file, const chiral_lens *lens)
{
    emit_raw(file, "camera", "{");
    if (lens->projection == CHIRAL_PARALLEL)
        emit_double(file, "height", lens->height);
    else
        emit_double(file, "fov", lens->fov_degrees);
    emit_unusual(file, "near", lens->near_plane, -INFINITY);
    emit_unusual(file, "far", lens->far_plane, INFINITY);
    emit_unusual(file, "shift_x", lens->shift_x, 0);
    emit_unusual(file, "shift_y", lens->shift_y, 0);
    emit_unusual(file, "pixel_aspect", lens->pixel_aspect, 1);
    put_text(file, "}");
}

void scene_json_emit_light(output *file, const chiral_light *light)
{
    static const char *const types[] = {"directional", "point", "spot"};
    const chiral_light stated = light_within_range(*light);
    emit_raw(file, "light", "{");
    emit_text(file, "type", types[stated.type]);
    emit_color(file, "color", stated.color, 1);
    emit_double(file, "intensity", stated.intensity);
    if (stated.range > 0)
        emit_double(file, "range", stated.range);
    if (stated.type == CHIRAL_LIGHT_SPOT) {
        emit_double(file, "inner_degrees", stated.inner_degrees);
        emit_double(file, "outer_degrees", stated.outer_degrees);
    }
    put_text(file, "}");
}

static void emit_surroundings(output *file, const chiral_settings *stated,
                              const chiral_settings *usual, const char *environment)
{
    static const char *const backgrounds[] = {nullptr, "transparent", "env"};
    emit_text(file, "background", backgrounds[stated->background]);
    if (stated->background == CHIRAL_BACKGROUND_COLOR &&
        !same_color(stated->background_color, usual->background_color))
        emit_color(file, "background", stated->background_color, 1);
    if (stated->lighting == CHIRAL_LIGHTING_UNIFORM)
        emit_color(file, "env", stated->ambient, FLT_MAX);
    else if (stated->lighting == CHIRAL_LIGHTING_IMAGE)
        emit_text(file, "env", environment);
}

static void emit_stated(output *file, const chiral_settings *stated, const char *environment)
{
    static const char *const tonemaps[] = {nullptr, "aces", "none"};
    const chiral_settings usual = chiral_settings_default();
    if (stated->width != usual.width || stated->height != usual.height)
        emit_doubles(file, "size", (double[]){stated->width, stated->height}, 2);
    emit_unusual(file, "samples", stated->samples, usual.samples);
    emit_surroundings(file, stated, &usual, environment);
    emit_switch(file, "shadows", stated->shadows, usual.shadows);
    emit_switch(file, "ambient_occlusion", stated->ambient_occlusion, usual.ambient_occlusion);
    emit_switch(file, "ground_shadow", stated->ground_shadow, usual.ground_shadow);
    emit_switch(file, "grid", stated->grid, usual.grid);
    emit_switch(file, "wireframe", stated->wireframe, usual.wireframe);
    emit_switch(file, "axes", stated->axes, usual.axes);
    emit_text(file, "tonemap", tonemaps[stated->tonemap]);
    emit_unusual(file, "exposure", stated->exposure_stops, usual.exposure_stops);
    emit_unusual(file, "point_size", stated->point_size, usual.point_size);
    emit_unusual(file, "line_width", stated->line_width, usual.line_width);
    if (stated->moment.animation != CHIRAL_NONE) {
        emit_integer(file, "animation", stated->moment.animation);
        emit_double(file, "time", stated->moment.seconds);
    }
}

bool scene_json_emit_settings(writer *out, output *file)
{
    const chiral_scene *scene = out->scene;
    const char *environment = nullptr;
    if (scene->environment &&
        !writer_add_side_file(out, ".hdr", scene->environment_file, &environment))
        return false;
    emit_stated(file, &scene->settings, environment);
    return true;
}

bool scene_states_settings(const chiral_scene *scene)
{
    output text = {};
    emit_stated(&text, &scene->settings, "");
    free(text.bytes.items);
    return text.bytes.count > 0 || text.is_out_of_memory;
}
