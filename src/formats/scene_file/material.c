/* One material. Its keys are the names of chiral_material's fields. */
#include "formats/scene_file/material.h"
#include "formats/scene_file/scene_file.h"

#define FIELD(name, ...) #name, {__VA_ARGS__}, offsetof(chiral_material, name)
#define NUMBER(name, low, high) FIELD(name, low, high), false
#define COLOR(name, high) FIELD(name, 0, high), true
#define UNMAPPED nullptr, CHIRAL_MAP_COUNT

const scene_material_field SCENE_MATERIAL_FIELDS[] = {
    {COLOR(color, 1), "color_map", CHIRAL_MAP_COLOR},
    {NUMBER(alpha, 0, 1), "alpha_map", CHIRAL_MAP_ALPHA},
    {NUMBER(alpha_cutoff, 0, 1), UNMAPPED},
    {NUMBER(metallic, 0, 1), "metallic_map", CHIRAL_MAP_METALLIC},
    {NUMBER(roughness, 0, 1), "roughness_map", CHIRAL_MAP_ROUGHNESS},
    {NUMBER(glossiness, 0, 1), "glossiness_map", CHIRAL_MAP_GLOSSINESS},
    {NUMBER(normal_scale, -DBL_MAX, DBL_MAX), "normal_map", CHIRAL_MAP_NORMAL},
    {NUMBER(occlusion_strength, 0, 1), "occlusion_map", CHIRAL_MAP_OCCLUSION},
    {COLOR(emissive, DBL_MAX), "emissive_map", CHIRAL_MAP_EMISSIVE},
    {NUMBER(ior, 1, DBL_MAX), UNMAPPED},
    {NUMBER(specular, 0, 1), "specular_map", CHIRAL_MAP_SPECULAR},
    {COLOR(specular_color, DBL_MAX), "specular_color_map", CHIRAL_MAP_SPECULAR_COLOR},
    {NUMBER(clearcoat, 0, 1), "clearcoat_map", CHIRAL_MAP_CLEARCOAT},
    {NUMBER(clearcoat_roughness, 0, 1), "clearcoat_roughness_map", CHIRAL_MAP_CLEARCOAT_ROUGHNESS},
    {NUMBER(clearcoat_normal_scale, -DBL_MAX, DBL_MAX), "clearcoat_normal_map",
     CHIRAL_MAP_CLEARCOAT_NORMAL},
    {COLOR(sheen_color, 1), "sheen_color_map", CHIRAL_MAP_SHEEN_COLOR},
    {NUMBER(sheen_roughness, 0, 1), "sheen_roughness_map", CHIRAL_MAP_SHEEN_ROUGHNESS},
    {NUMBER(transmission, 0, 1), "transmission_map", CHIRAL_MAP_TRANSMISSION},
    {NUMBER(thickness, 0, DBL_MAX), "thickness_map", CHIRAL_MAP_THICKNESS},
    {NUMBER(attenuation_distance, DBL_MIN, DBL_MAX), UNMAPPED},
    {COLOR(attenuation_color, 1), UNMAPPED},
    {NUMBER(iridescence, 0, 1), "iridescence_map", CHIRAL_MAP_IRIDESCENCE},
    {NUMBER(iridescence_ior, 1, DBL_MAX), UNMAPPED},
    {NUMBER(iridescence_min_nm, 0, DBL_MAX), UNMAPPED},
    {NUMBER(iridescence_max_nm, 0, DBL_MAX), "iridescence_thickness_map",
     CHIRAL_MAP_IRIDESCENCE_THICKNESS},
    {NUMBER(anisotropy, 0, 1), "anisotropy_map", CHIRAL_MAP_ANISOTROPY},
    {NUMBER(anisotropy_degrees, -DBL_MAX, DBL_MAX), UNMAPPED},
};

static bool check_material_keys(json_cursor at)
{
    enum { OTHER_KEYS = 5 };
    const char *keys[OTHER_KEYS + 2 * COUNT_OF(SCENE_MATERIAL_FIELDS) + 1] = {
        "unlit", "double_sided", "alpha_mode", "alpha_from_brightness", "emissive_strength"};
    size_t count = OTHER_KEYS;
    for (size_t i = 0; i < COUNT_OF(SCENE_MATERIAL_FIELDS); i++) {
        keys[count++] = SCENE_MATERIAL_FIELDS[i].key;
        if (SCENE_MATERIAL_FIELDS[i].map_key)
            keys[count++] = SCENE_MATERIAL_FIELDS[i].map_key;
    }
    return json_check_keys(at, keys);
}

static bool read_field(json_cursor object, const scene_material_field *field,
                       chiral_material *material)
{
    void *place = (char *)material + field->offset;
    bool shows_map = false;
    if (field->map_key) {
        chiral_map *map = &material->maps[field->map];
        if (!read_map(json_member(object, field->map_key), map))
            return false;
        shows_map = map->image != CHIRAL_NONE && field->map != CHIRAL_MAP_IRIDESCENCE_THICKNESS;
    }

    /* A map's factor defaults to 1: the usual 0 of `emissive` or `metallic` would hide it. */
    if (shows_map && field->is_color)
        *(chiral_color *)place = (chiral_color){1, 1, 1};
    else if (shows_map)
        *(float *)place = 1;
    const json_cursor at = json_member(object, field->key);
    return field->is_color ? read_color(at, field->range, place)
                           : json_get_float(at, field->range, place);
}

static bool read_shading(json_cursor at, chiral_material *material)
{
    const char *const *metal_keys = WORDS("metallic", "metallic_map", "roughness", "roughness_map");
    bool unlit = false;
    if (!json_get_bool(json_member(at, "unlit"), &unlit) ||
        !check_apart(at, "glossiness", metal_keys) ||
        !check_apart(at, "glossiness_map", metal_keys))
        return false;
    if (unlit)
        material->shading = CHIRAL_SHADING_UNLIT;
    else if (json_member(at, "glossiness").value || json_member(at, "glossiness_map").value)
        material->shading = CHIRAL_SHADING_SPECULAR_GLOSSINESS;
    return true;
}

static bool read_transparency(json_cursor at, chiral_material *material)
{
    chiral_map *alpha_map = &material->maps[CHIRAL_MAP_ALPHA];
    const bool has_alpha_map = alpha_map->image != CHIRAL_NONE;
    int mode = json_member(at, "alpha_cutoff").value  ? CHIRAL_ALPHA_MASK
               : material->alpha < 1 || has_alpha_map ? CHIRAL_ALPHA_BLEND
                                                      : CHIRAL_ALPHA_OPAQUE;
    if (!json_get_choice(json_member(at, "alpha_mode"), WORDS("opaque", "mask", "blend"), &mode))
        return false;
    material->alpha_mode = (chiral_alpha_mode)mode;

    const chiral_scene *scene = at.document->source->scene;
    if (has_alpha_map)
        material->alpha_from_brightness = !scene->images.items[alpha_map->image].header.has_alpha;
    else if (mode != CHIRAL_ALPHA_OPAQUE)
        *alpha_map = material->maps[CHIRAL_MAP_COLOR];
    return json_get_bool(json_member(at, "alpha_from_brightness"),
                         &material->alpha_from_brightness);
}

static bool read_emissive_strength(json_cursor at, chiral_color *emissive)
{
    const json_cursor strength_at = json_member(at, "emissive_strength");
    float strength = 1;
    if (!check_needs(at, strength_at.key, WORDS("emissive", "emissive_map"), "\"emissive\"") ||
        !json_get_float(strength_at, JSON_NOT_NEGATIVE, &strength))
        return false;
    *emissive =
        (chiral_color){emissive->r * strength, emissive->g * strength, emissive->b * strength};
    return isfinite(emissive->r + emissive->g + emissive->b) ||
           json_fail(at, "the emissive colour is too bright for single precision");
}

bool read_material(json_cursor at, chiral_material *material)
{
    *material = chiral_material_default();
    if (!check_material_keys(at))
        return false;
    for (size_t i = 0; i < COUNT_OF(SCENE_MATERIAL_FIELDS); i++)
        if (!read_field(at, &SCENE_MATERIAL_FIELDS[i], material))
            return false;
    return json_get_bool(json_member(at, "double_sided"), &material->double_sided) &&
           read_shading(at, material) && read_transparency(at, material) &&
           read_emissive_strength(at, &material->emissive);
}
