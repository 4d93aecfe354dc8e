/* Materials, with their extensions and variants. */
#include "formats/gltf/gltf.h"
#include "formats/gltf/material_fields.h"

/* Exporters overshoot the ranges, by rounding or with a slider, so numbers are clamped to them. */
static bool read_number(json_cursor at, field_type type, float *value)
{
    if (!json_get_float(at, JSON_ANY, value))
        return false;
    *value = field_clamp(type, type == FIELD_RADIANS ? degrees_from_radians(*value) : *value);
    return true;
}

/* `alpha` is null for a colour that has none. */
static bool read_color(json_cursor at, chiral_color *color, float *alpha)
{
    float stated[4];
    if (!json_get_floats(at, JSON_ANY, alpha ? 4 : 3, stated))
        return false;
    *color = (chiral_color){(float)math_max(stated[0], 0), (float)math_max(stated[1], 0),
                            (float)math_max(stated[2], 0)};
    if (alpha)
        *alpha = (float)math_clamp(stated[3], 0, 1);
    return true;
}

static bool read_fields(gltf_file *file, json_cursor owner, const material_field *fields,
                        chiral_material *material)
{
    bool valid = json_get_object(owner);
    for (const material_field *field = fields; valid && field->type != FIELD_END; field++) {
        const json_cursor at = json_member(owner, field->key);
        void *value = (char *)material + field->offset;
        if (!at.value)
            continue;
        if (field->type == FIELD_MAP)
            valid = gltf_read_map(file, at, value);
        else if (field_is_color(field->type))
            valid = read_color(at, value,
                               field->type == FIELD_COLOR_AND_ALPHA ? &material->alpha : nullptr);
        else
            valid = read_number(at, field->type, value);
    }
    return valid;
}

/* The factors that are not beside the others of their kind. */
static bool read_strengths(json_cursor object, chiral_material *material)
{
    const json_cursor coat_normal =
        json_member(gltf_extension(object, "KHR_materials_clearcoat"), "clearcoatNormalTexture");
    const json_cursor glow = gltf_extension(object, "KHR_materials_emissive_strength");
    float strength = 1;
    if (!json_get_float(json_member(json_member(object, "normalTexture"), "scale"), JSON_ANY,
                        &material->normal_scale) ||
        !json_get_float(json_member(coat_normal, "scale"), JSON_ANY,
                        &material->clearcoat_normal_scale) ||
        !read_number(json_member(json_member(object, "occlusionTexture"), "strength"),
                     FIELD_FRACTION, &material->occlusion_strength) ||
        !read_number(json_member(glow, "emissiveStrength"), FIELD_AMOUNT, &strength))
        return false;
    float *channels[] = {&material->emissive.r, &material->emissive.g, &material->emissive.b};
    for (size_t i = 0; i < COUNT_OF(channels); i++)
        *channels[i] = (float)math_min((double)*channels[i] * strength, FLT_MAX);
    return true;
}

static bool read_shading(gltf_file *file, json_cursor object, chiral_material *material)
{
    const json_cursor core = json_member(object, "pbrMetallicRoughness");
    const json_cursor glossy = gltf_extension(object, "KHR_materials_pbrSpecularGlossiness");
    if (gltf_extension(object, "KHR_materials_unlit").value) {
        material->shading = CHIRAL_SHADING_UNLIT;
        return read_fields(file, core, GLTF_UNLIT, material);
    }
    if (!read_fields(file, object, GLTF_LIT, material) || !read_strengths(object, material))
        return false;
    if (glossy.value) {
        material->shading = CHIRAL_SHADING_SPECULAR_GLOSSINESS;
        material->metallic = 0;
        const bool valid = read_fields(file, glossy, GLTF_SPECULAR_GLOSSINESS, material);
        material->maps[CHIRAL_MAP_GLOSSINESS] = material->maps[CHIRAL_MAP_SPECULAR_COLOR];
        return valid;
    }
    bool valid = read_fields(file, core, GLTF_METALLIC_ROUGHNESS, material);
    material->maps[CHIRAL_MAP_METALLIC] = material->maps[CHIRAL_MAP_ROUGHNESS];
    for (size_t i = 0; valid && i < COUNT_OF(GLTF_LAYERS); i++)
        valid = read_fields(file, gltf_extension(object, GLTF_LAYERS[i].name),
                            GLTF_LAYERS[i].fields, material);
    return valid;
}

static bool read_coverage(const gltf_file *file, json_cursor object, chiral_material *material)
{
    int mode = CHIRAL_ALPHA_OPAQUE;
    if (!json_get_bool(json_member(object, "doubleSided"), &material->double_sided) ||
        !json_get_choice(json_member(object, "alphaMode"), WORDS("OPAQUE", "MASK", "BLEND"),
                         &mode) ||
        !read_number(json_member(object, "alphaCutoff"), FIELD_AMOUNT, &material->alpha_cutoff))
        return false;
    material->alpha_mode = (chiral_alpha_mode)mode;
    const chiral_map *color = &material->maps[CHIRAL_MAP_COLOR];
    if (mode != CHIRAL_ALPHA_OPAQUE && color->image != CHIRAL_NONE &&
        file->source->scene->images.items[color->image].header.has_alpha)
        material->maps[CHIRAL_MAP_ALPHA] = *color;
    return true;
}

/* The set that holds TEXCOORD_n, or can be given to it; 2 if both are taken. */
static uint32_t find_uv_set(const gltf_material *result, uint32_t texcoord)
{
    for (uint32_t set = 0; set < 2; set++)
        if (result->texcoords[set] == texcoord)
            return set;
    return !result->uses_set[0] ? 0 : !result->uses_set[1] ? 1 : 2;
}

/* A part has two UV sets, and a file any number. The maps are served in the order of their kinds,
 * which puts the colour first. */
static bool assign_uv_sets(json_cursor object, chiral_material *material, gltf_material *result)
{
    result->texcoords[1] = 1;
    for (int kind = 0; kind < CHIRAL_MAP_COUNT; kind++) {
        chiral_map *map = &material->maps[kind];
        const uint32_t texcoord = map->uv_set, set = find_uv_set(result, texcoord);
        if (map->image != CHIRAL_NONE && set < 2) {
            result->texcoords[set] = texcoord;
            result->uses_set[set] = true;
            map->uv_set = set;
            continue;
        }
        if (map->image != CHIRAL_NONE &&
            !json_warn(object, "uses more than two UV sets, so a map on TEXCOORD_%u is left out",
                       texcoord))
            return false;
        map->image = CHIRAL_NONE;
        map->uv_set = 0;
    }
    return true;
}

/* An absent object gives glTF's default material. */
static bool add_material(gltf_file *file, json_cursor object, gltf_material *result)
{
    chiral_material material = chiral_material_default();
    material.metallic = material.roughness = 1;
    if (!json_get_text(json_member(object, "name"), &material.name) ||
        !read_shading(file, object, &material) || !read_coverage(file, object, &material) ||
        !assign_uv_sets(object, &material, result))
        return false;
    result->result = (gltf_result){
        true, chiral_scene_add_material(file->source->scene, &material, file->source->error)};
    return result->result.id != CHIRAL_NONE;
}

/* Changes `reference` if the primitive has a material for the chosen variant. */
static bool apply_variant(const gltf_file *file, json_cursor primitive, json_cursor *reference)
{
    const json_cursor mappings =
        json_member(gltf_extension(primitive, "KHR_materials_variants"), "mappings");
    size_t mapping_count, variant_count;
    if (!json_get_array(mappings, &mapping_count))
        return false;
    for (size_t m = 0; m < mapping_count; m++) {
        const json_cursor variants = json_member(json_item(mappings, m), "variants");
        if (!json_get_array(variants, &variant_count))
            return false;
        for (size_t v = 0; v < variant_count; v++) {
            chiral_id index;
            json_cursor variant;
            if (!gltf_follow(file, json_item(variants, v), GLTF_VARIANT, &index, &variant))
                return false;
            if (index == file->variant) {
                *reference = json_member(json_item(mappings, m), "material");
                return json_require(*reference);
            }
        }
    }
    return true;
}

bool gltf_read_material(gltf_file *file, json_cursor primitive, const gltf_material **material)
{
    json_cursor reference = json_member(primitive, "material"), object;
    chiral_id index;
    if ((file->variant != CHIRAL_NONE && !apply_variant(file, primitive, &reference)) ||
        !gltf_follow(file, reference, GLTF_MATERIAL, &index, &object))
        return false;
    gltf_material *result =
        &file->materials[object.value ? (size_t)index : file->lists[GLTF_MATERIAL].count];
    *material = result;
    return result->result.is_read || add_material(file, object, result);
}
