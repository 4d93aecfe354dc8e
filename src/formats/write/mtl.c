/* A material as MTL, with the common physical extensions: the reverse of obj/mtl_material.c.
 * Readers let a map replace its factor, so factors are multiplied into the pictures. */
#include "formats/write/mtl.h"

enum { RED, GREEN, BLUE, ALPHA };

static void put_values(output *file, const char *key, const float *values, size_t count)
{
    put_text(file, key);
    for (size_t i = 0; i < count; i++) {
        put_text(file, " ");
        put_float(file, values[i]);
    }
}

static void put_number(output *file, const char *key, double number)
{
    put_values(file, key, &(float){(float)number}, 1);
    put_text(file, "\n");
}

static void put_color(output *file, const char *key, chiral_color color)
{
    put_values(file, key, (float[]){color.r, color.g, color.b}, 3);
    put_text(file, "\n");
}

static bool has_map(const chiral_material *material, chiral_map_kind kind)
{
    return material->maps[kind].image != CHIRAL_NONE;
}

static bool is_black(chiral_color color)
{
    return color.r <= 0 && color.g <= 0 && color.b <= 0;
}

static picture_recipe grey_recipe(channel_recipe from)
{
    return (picture_recipe){{from, from, from, {CHIRAL_NONE, ALPHA, 1, false}}};
}

static picture_recipe tinted_recipe(chiral_id image, chiral_color tint)
{
    picture_recipe recipe = recipe_of_image(image);
    const float factors[] = {tint.r, tint.g, tint.b};
    for (uint32_t i = 0; i < 3; i++)
        recipe.channels[i] = (channel_recipe){image, i, factors[i], true};
    return recipe;
}

/* A coloured Kd tints its map, but a grey one is taken for a leftover. */
static bool tints_map(chiral_color color)
{
    return color.r != color.g || color.g != color.b;
}

/* The key that holds a kind of map, or null. */
static const char *plan_map(const chiral_material *material, chiral_map_kind kind,
                            picture_recipe *recipe)
{
    const chiral_id image = material->maps[kind].image;
    *recipe = recipe_of_image(image);
    switch (kind) {
    case CHIRAL_MAP_COLOR:
        *recipe = tints_map(material->color) ? *recipe : tinted_recipe(image, material->color);
        return "map_Kd";
    case CHIRAL_MAP_ALPHA:
        *recipe = grey_recipe(recipe_of_alpha(material));
        return "map_d";
    case CHIRAL_MAP_ROUGHNESS:
        *recipe = grey_recipe((channel_recipe){image, GREEN, material->roughness, false});
        return "map_Pr";
    case CHIRAL_MAP_METALLIC:
        *recipe = grey_recipe((channel_recipe){image, BLUE, material->metallic, false});
        return "map_Pm";
    case CHIRAL_MAP_OCCLUSION:
        *recipe = grey_recipe((channel_recipe){image, RED, 1, false});
        return "map_ao";
    case CHIRAL_MAP_SHEEN_COLOR:
        *recipe = tinted_recipe(image, material->sheen_color);
        return "map_Ps";
    case CHIRAL_MAP_SPECULAR_COLOR:
        return "map_Ks";
    case CHIRAL_MAP_EMISSIVE:
        return "map_Ke";
    case CHIRAL_MAP_NORMAL:
        return "norm";
    default:
        return nullptr;
    }
}

/* The options act on the file's v, which is 1 minus ours. */
static void put_map_options(writer *out, output *file, const chiral_map *map)
{
    const float (*m)[3] = map->uv_transform;
    if (map->wrap_u == CHIRAL_WRAP_CLAMP)
        put_text(file, " -clamp on");
    if (map_is_moved(map)) {
        put_values(file, " -s", (float[]){m[0][0], m[1][1], 1}, 3);
        put_values(file, " -o", (float[]){m[0][2], 1 - m[1][1] - m[1][2], 0}, 3);
    }
    if (m[0][1] != 0 || m[1][0] != 0)
        writer_lose(out, "the turn of a map");
    if (map->wrap_u != map->wrap_v || map->wrap_u == CHIRAL_WRAP_MIRROR)
        writer_lose(out, "mirrored or mixed wrapping");
    if (map->magnify != CHIRAL_FILTER_LINEAR || map->minify != CHIRAL_FILTER_LINEAR ||
        map->mipmaps != CHIRAL_MIPMAPS_LINEAR)
        writer_lose(out, "texture filters");
}

static bool put_map(writer *out, output *file, const chiral_material *material,
                    chiral_map_kind kind)
{
    const chiral_map *map = &material->maps[kind];
    picture_recipe recipe;
    const char *key = plan_map(material, kind, &recipe), *name = nullptr;
    if ((kind == CHIRAL_MAP_ALPHA && material->alpha_mode == CHIRAL_ALPHA_OPAQUE) ||
        (kind == CHIRAL_MAP_EMISSIVE && is_black(material->emissive)))
        return true;
    if (!key || map->uv_set != 0)
        writer_lose(out, key ? "maps on second UVs" : "the maps of extended materials");
    else if (!writer_add_picture_file(out, &recipe, &name))
        return false;
    if (!name)
        return true;
    put_text(file, key);
    put_map_options(out, file, map);
    if (kind == CHIRAL_MAP_NORMAL && material->normal_scale != 1)
        put_values(file, " -bm", &material->normal_scale, 1);
    put_format(file, " %s\n", name);
    return true;
}

/* Ks and Ns are for every reader. Pr and Pm overrule them, and leave no say in the highlight. */
static void put_finish(writer *out, output *file, const chiral_material *material)
{
    const bool is_glossy = material->shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS;
    const double roughness = is_glossy ? 1 - material->glossiness : material->roughness;
    const double alpha = roughness * roughness;
    const float highlight = material->specular / 2;
    put_color(file, "Ks", (chiral_color){highlight, highlight, highlight});
    put_number(file, "Ns", math_clamp(2 / (alpha * alpha) - 2, 0, 1000));
    put_text(file, "illum 2\n");
    if (material->specular == 1 || material->metallic > 0) {
        put_number(file, "Pr", roughness);
        put_number(file, "Pm", material->metallic);
    }
    const chiral_color tint = material->specular_color;
    if ((material->specular != 1 && material->metallic > 0) || material->ior != 1.5F ||
        tint.r != 1 || tints_map(tint))
        writer_lose(out, "the strength and tint of highlights");
}

static void put_layers(writer *out, output *file, const chiral_material *material)
{
    if (!is_black(material->sheen_color)) {
        put_color(file, "Ps", material->sheen_color);
        if (material->sheen_roughness != 0.5F)
            writer_lose(out, "the roughness of sheen");
    }
    if (material->clearcoat > 0) {
        put_number(file, "Pc", material->clearcoat);
        put_number(file, "Pcr", material->clearcoat_roughness);
    }
    if (material->anisotropy > 0) {
        const double turns = material->anisotropy_degrees / 360.0;
        put_number(file, "aniso", material->anisotropy);
        put_number(file, "anisor", turns - floor(turns));
    }
}

static void note_losses(writer *out, const chiral_material *material)
{
    const struct {
        bool is_used;
        const char *what;
    } features[] = {
        {!material->double_sided, "single-sided faces"},
        {material->shading == CHIRAL_SHADING_UNLIT, "unlit materials"},
        {material->shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS, "specular-glossiness materials"},
        {material->alpha_mode == CHIRAL_ALPHA_MASK, "alpha cutoffs"},
        {material->transmission > 0, "transmission"},
        {material->iridescence > 0, "iridescence"},
        {has_map(material, CHIRAL_MAP_OCCLUSION) && material->occlusion_strength != 1,
         "the strength of occlusion"},
    };
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].is_used)
            writer_lose(out, features[i].what);
}

bool mtl_put_material(writer *out, output *file, const char *name, const chiral_material *material)
{
    const bool is_baked = has_map(material, CHIRAL_MAP_COLOR) && !tints_map(material->color);
    put_text(file, "\nnewmtl ");
    put_text(file, name);
    put_text(file, "\n");
    put_color(file, "Kd", is_baked ? (chiral_color){1, 1, 1} : material->color);
    put_finish(out, file, material);
    if (!is_black(material->emissive))
        put_color(file, "Ke", material->emissive);
    if (material->alpha_mode == CHIRAL_ALPHA_BLEND)
        put_number(file, "d", material->alpha);
    put_layers(out, file, material);
    note_losses(out, material);
    for (chiral_map_kind kind = 0; kind < CHIRAL_MAP_COUNT; kind++)
        if (has_map(material, kind) && !put_map(out, file, material, kind))
            return false;
    return true;
}
