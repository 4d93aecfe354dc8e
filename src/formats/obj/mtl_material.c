/* Translating one MTL definition into a metallic-roughness material. docs/formats.md has the
 * rules; most follow what writers mean rather than the 1995 lighting model. */
#include "formats/format.h"
#include "formats/obj/mtl.h"

typedef enum mtl_key {
    KEY_DIFFUSE,
    KEY_AMBIENT,
    KEY_SPECULAR,
    KEY_EMISSIVE,
    KEY_FILTER,
    KEY_EXPONENT,
    KEY_IOR,
    KEY_DISSOLVE,
    KEY_TRANSPARENCY,
    KEY_ILLUMINATION,
    KEY_ROUGHNESS,
    KEY_METALLIC,
    KEY_SHEEN,
    KEY_CLEARCOAT,
    KEY_CLEARCOAT_ROUGHNESS,
    KEY_ANISOTROPY,
    KEY_ANISOTROPY_TURNS,
    KEY_FIRST_MAP,
    KEY_DIFFUSE_MAP = KEY_FIRST_MAP,
    KEY_SPECULAR_MAP,
    KEY_EMISSIVE_MAP,
    KEY_EXPONENT_MAP,
    KEY_REFLECTION_MAP,
    KEY_DISSOLVE_MAP,
    KEY_ROUGHNESS_MAP,
    KEY_METALLIC_MAP,
    KEY_SHEEN_MAP,
    KEY_OCCLUSION_MAP,
    KEY_NORMAL_MAP,
    KEY_BUMP_MAP,
    KEY_COUNT
} mtl_key;

static const char *const spellings[KEY_COUNT] = {
    [KEY_DIFFUSE] = "Kd ",
    [KEY_AMBIENT] = "Ka ",
    [KEY_SPECULAR] = "Ks ",
    [KEY_EMISSIVE] = "Ke ",
    [KEY_FILTER] = "Tf ",
    [KEY_EXPONENT] = "Ns ",
    [KEY_IOR] = "Ni ",
    [KEY_DISSOLVE] = "d ",
    [KEY_TRANSPARENCY] = "Tr ",
    [KEY_ILLUMINATION] = "illum ",
    [KEY_ROUGHNESS] = "Pr ",
    [KEY_METALLIC] = "Pm ",
    [KEY_SHEEN] = "Ps ",
    [KEY_CLEARCOAT] = "Pc ",
    [KEY_CLEARCOAT_ROUGHNESS] = "Pcr ",
    [KEY_ANISOTROPY] = "aniso ",
    [KEY_ANISOTROPY_TURNS] = "anisor ",
    [KEY_DIFFUSE_MAP] = "map_Kd ",
    [KEY_SPECULAR_MAP] = "map_Ks ",
    [KEY_EMISSIVE_MAP] = "map_Ke ",
    [KEY_EXPONENT_MAP] = "map_Ns ",
    [KEY_REFLECTION_MAP] = "map_refl refl ",
    [KEY_DISSOLVE_MAP] = "map_d map_opacity ",
    [KEY_ROUGHNESS_MAP] = "map_Pr map_roughness ",
    [KEY_METALLIC_MAP] = "map_Pm map_metallic ",
    [KEY_SHEEN_MAP] = "map_Ps ",
    [KEY_OCCLUSION_MAP] = "map_ao ",
    [KEY_NORMAL_MAP] = "norm map_norm map_Kn map_normal map_tangentSpaceNormal ",
    [KEY_BUMP_MAP] = "bump map_bump ",
};

typedef struct mtl_statements {
    mtl_library *library;
    const reader *source;
    bool is_from_blender;        /* 2.80 or later, which stores physical values in the old keys. */
    double smoothest_exponent;   /* Blender's Ns for a roughness of 0. */
    const char *text[KEY_COUNT]; /* What follows each key, or null. */
    chiral_color values[KEY_FIRST_MAP];
    chiral_material material;
} mtl_statements;

/* Reads up to three finite numbers that are whole words, and returns how many. */
static size_t read_numbers(const char **at, size_t most, double numbers[3])
{
    size_t count = 0;
    for (double number; count < most; count++) {
        const char *end = text_read_number(*at, &number);
        if (!end || !(text_ends_word(*end) || *end == '#') || !isfinite((float)number))
            break;
        numbers[count] = number;
        *at = text_skip_blanks(end);
    }
    return count;
}

static bool read_value(mtl_statements *mtl, mtl_key key)
{
    const char *at = mtl->text[key];
    if (text_is_one_of(at, "-halo xyz "))
        at = text_skip_blanks(text_word_end(at));
    double numbers[3] = {};
    const size_t count = read_numbers(&at, 3, numbers);
    const bool is_grey = count < 3;
    mtl->values[key] = (chiral_color){(float)numbers[0], (float)numbers[is_grey ? 0 : 1],
                                      (float)numbers[is_grey ? 0 : 2]};
    if (count == 3 || (count == 1 && (text_ends_line(*at) || *at == '#')))
        return true;
    mtl->text[key] = nullptr;
    if (mtl->library->reported_bad_value)
        return true;
    mtl->library->reported_bad_value = true;
    const size_t line = text_line_number(&mtl->source->file, at);
    if (text_ends_line(*at))
        return reader_warn(mtl->source, "line %zu: %slacks a number, and is ignored", line,
                           spellings[key]);
    return reader_warn(mtl->source, "line %zu: %sis ignored, as \"%.*s\" %s", line, spellings[key],
                       text_quoted_length(at), at, text_number_fault(at));
}

static bool read_statements(mtl_statements *mtl, const char *at)
{
    while (*(at = text_skip_space(text_line_end(at))) &&
           !text_is_word(text_skip_mark(at), "newmtl"))
        for (mtl_key key = 0; key < KEY_COUNT; key++)
            if (text_is_one_of(at, spellings[key]))
                mtl->text[key] = text_skip_blanks(text_word_end(at));
    for (mtl_key key = 0; key < KEY_FIRST_MAP; key++)
        if (mtl->text[key] && !read_value(mtl, key))
            return false;
    return true;
}

typedef struct map_options {
    double scale[3], offset[3], bump[3];
    bool clamps, uses_brightness;
} map_options;

/* Returns where the file's name starts. */
static const char *read_map_options(const char *at, map_options *options)
{
    for (double ignored[3];;) {
        const char *option = at, *value = text_skip_blanks(text_word_end(at));
        at = value;
        if (text_is_word(option, "-s")) {
            read_numbers(&at, 3, options->scale);
        } else if (text_is_word(option, "-o")) {
            read_numbers(&at, 3, options->offset);
        } else if (text_is_word(option, "-bm")) {
            read_numbers(&at, 1, options->bump);
        } else if (text_is_one_of(option, "-t -mm ")) {
            read_numbers(&at, text_is_word(option, "-t") ? 3 : 2, ignored);
        } else if (text_is_one_of(option,
                                  "-clamp -imfchan -blendu -blendv -cc -boost -texres -type "
                                  "-colorspace ")) {
            options->clamps |= text_is_word(option, "-clamp") && text_is_word(value, "on");
            options->uses_brightness |=
                text_is_word(option, "-imfchan") && !text_is_word(value, "m");
            at = text_skip_blanks(text_word_end(value));
        } else {
            return option;
        }
    }
}

/* Options belong before the name, but some writers put them after it. */
static text_span read_map_name(const char *text, map_options *options)
{
    const text_span rest = text_rest_of_line(read_map_options(text, options));
    const char *end = rest.start + rest.length;
    for (const char *at = text_word_end(rest.start); at < end;) {
        map_options later = *options;
        const char *after = read_map_options(text_skip_blanks(at), &later);
        if (after >= end) {
            *options = later;
            return (text_span){rest.start, (size_t)(at - rest.start)};
        }
        at = text_word_end(after + 1);
    }
    return rest;
}

/* Names are relative to the library, but some writers make them relative to the OBJ file. */
static bool add_image(const mtl_statements *mtl, text_span name, chiral_id *image)
{
    const char *reference = arena_copy_text(&mtl->library->memory, name.start, name.length);
    if (!reference)
        return reader_fail_memory(mtl->source);
    side_file found;
    const reader *model = mtl->library->source;
    const bool is_by_model = !side_file_find(mtl->source, reference, &found, nullptr) &&
                             side_file_find(model, reference, &found, nullptr);
    return reader_add_image_file(is_by_model ? model : mtl->source, reference, image);
}

static bool has_map(const mtl_statements *mtl, chiral_map_kind kind)
{
    return mtl->material.maps[kind].image != CHIRAL_NONE;
}

/* Does nothing if the key is absent or the material has such a map already. */
static bool read_map(mtl_statements *mtl, mtl_key key, chiral_map_kind kind)
{
    if (!mtl->text[key] || has_map(mtl, kind))
        return true;
    map_options options = {.scale = {1, 1, 1}, .bump = {1}};
    const text_span name = read_map_name(mtl->text[key], &options);
    chiral_material *material = &mtl->material;
    chiral_map *map = &material->maps[kind];
    if (name.length > 0 && !add_image(mtl, name, &map->image))
        return false;

    /* The options act on the file's v, which is 1 minus ours. */
    map->uv_transform[0][0] = (float)options.scale[0];
    map->uv_transform[0][2] = (float)options.offset[0];
    map->uv_transform[1][1] = (float)options.scale[1];
    map->uv_transform[1][2] = (float)(1 - options.scale[1] - options.offset[1]);
    map->wrap_u = map->wrap_v = options.clamps ? CHIRAL_WRAP_CLAMP : CHIRAL_WRAP_REPEAT;
    if (kind == CHIRAL_MAP_NORMAL)
        material->normal_scale = (float)options.bump[0];
    if (kind == CHIRAL_MAP_ALPHA && has_map(mtl, kind))
        material->alpha_from_brightness =
            options.uses_brightness ||
            !mtl->source->scene->images.items[map->image].header.has_alpha;
    return true;
}

/* A bump map holds heights by the specification, and normals in most of today's files. */
static bool read_bump_map(mtl_statements *mtl)
{
    if (has_map(mtl, CHIRAL_MAP_NORMAL))
        return true;
    if (!read_map(mtl, KEY_BUMP_MAP, CHIRAL_MAP_NORMAL))
        return false;
    chiral_id *id = &mtl->material.maps[CHIRAL_MAP_NORMAL].image;
    const chiral_id bump = *id;
    name_table *known = &mtl->library->normal_maps;
    return bump == CHIRAL_NONE || name_table_find(known, (const char *)&bump, sizeof bump, id) ||
           (mtl_normals_from_bump(mtl->source, id) &&
            (name_table_set(known, (const char *)&bump, sizeof bump, *id) ||
             reader_fail_memory(mtl->source)));
}

static bool read_maps(mtl_statements *mtl)
{
    static const struct {
        mtl_key key;
        chiral_map_kind kind;
        bool is_blender_only;
    } uses[] = {
        {KEY_DIFFUSE_MAP, CHIRAL_MAP_COLOR, false},
        {KEY_SPECULAR_MAP, CHIRAL_MAP_SPECULAR_COLOR, false},
        {KEY_EMISSIVE_MAP, CHIRAL_MAP_EMISSIVE, false},
        {KEY_DISSOLVE_MAP, CHIRAL_MAP_ALPHA, false},
        {KEY_ROUGHNESS_MAP, CHIRAL_MAP_ROUGHNESS, false},
        {KEY_EXPONENT_MAP, CHIRAL_MAP_ROUGHNESS, true},
        {KEY_METALLIC_MAP, CHIRAL_MAP_METALLIC, false},
        {KEY_REFLECTION_MAP, CHIRAL_MAP_METALLIC, true},
        {KEY_SHEEN_MAP, CHIRAL_MAP_SHEEN_COLOR, false},
        {KEY_OCCLUSION_MAP, CHIRAL_MAP_OCCLUSION, false},
        {KEY_NORMAL_MAP, CHIRAL_MAP_NORMAL, false},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if ((mtl->is_from_blender || !uses[i].is_blender_only) &&
            !read_map(mtl, uses[i].key, uses[i].kind))
            return false;
    return read_bump_map(mtl);
}

static float unit(double value)
{
    return (float)math_clamp(value, 0, 1);
}

static float brightest(chiral_color color)
{
    return (float)math_max(color.r, math_max(color.g, color.b));
}

static float fraction_or(const mtl_statements *mtl, mtl_key key, float otherwise)
{
    return mtl->text[key] ? unit(brightest(mtl->values[key])) : otherwise;
}

/* A few writers give bytes. */
static chiral_color reflectance(chiral_color color)
{
    const double white = brightest(color) >= 2 ? 255 : 1;
    return (chiral_color){unit(color.r / white), unit(color.g / white), unit(color.b / white)};
}

static void set_colors(mtl_statements *mtl)
{
    const chiral_color white = {1, 1, 1}, diffuse = reflectance(mtl->values[KEY_DIFFUSE]);
    const chiral_color glow = mtl->values[KEY_EMISSIVE];
    chiral_material *material = &mtl->material;
    /* Beside a texture, a grey or black Kd is what the program showed before it had one. In
     * Blender a texture replaces any value. */
    const bool is_grey = diffuse.r == diffuse.g && diffuse.g == diffuse.b;
    if (has_map(mtl, CHIRAL_MAP_COLOR))
        material->color = is_grey || mtl->is_from_blender ? white : diffuse;
    else if (mtl->text[KEY_DIFFUSE] && !(mtl->text[KEY_DIFFUSE_MAP] && brightest(diffuse) == 0))
        material->color = diffuse;
    else
        material->color = (chiral_color){0.8F, 0.8F, 0.8F};

    if (mtl->is_from_blender && has_map(mtl, CHIRAL_MAP_EMISSIVE)) {
        const float strength = (float)math_max(brightest(glow), 1);
        material->emissive = (chiral_color){strength, strength, strength};
    } else if (brightest(glow) > 0) {
        material->emissive = (chiral_color){(float)math_max(glow.r, 0), (float)math_max(glow.g, 0),
                                            (float)math_max(glow.b, 0)};
    } else if (has_map(mtl, CHIRAL_MAP_EMISSIVE)) {
        material->emissive = white;
    }
    material->sheen_color =
        has_map(mtl, CHIRAL_MAP_SHEEN_COLOR) ? white : reflectance(mtl->values[KEY_SHEEN]);
    material->sheen_roughness = 0.5F;
}

static float roughness_from_exponent(const mtl_statements *mtl)
{
    const double exponent = math_clamp(mtl->values[KEY_EXPONENT].r, 0, 1000);
    /* Otherwise α² = 2 / (exponent + 2) (Walter et al., 2007), and α is roughness squared. */
    return unit(mtl->is_from_blender ? 1 - sqrt(exponent / mtl->smoothest_exponent)
                                     : sqrt(sqrt(2 / (exponent + 2))));
}

static void set_finish(mtl_statements *mtl)
{
    chiral_material *material = &mtl->material;
    const float model = mtl->text[KEY_ILLUMINATION] ? mtl->values[KEY_ILLUMINATION].r : 2;
    const bool is_physical = mtl->text[KEY_ROUGHNESS] || mtl->text[KEY_METALLIC];
    if (mtl->text[KEY_EXPONENT])
        material->roughness = roughness_from_exponent(mtl);
    /* Ks 0.5 is the usual default, and stands for ordinary plastic. */
    if ((!is_physical || mtl->is_from_blender) && !has_map(mtl, CHIRAL_MAP_SPECULAR_COLOR))
        material->specular = model < 2 ? 0 : unit(2 * fraction_or(mtl, KEY_SPECULAR, 0.5F));

    /* Blender's Ka is 1 for no metal. It says illum 1 for no highlight, whatever the metal. */
    const bool is_metal =
        model == 3 || model == 6 || (model == 1 && mtl->values[KEY_AMBIENT].r < 1);
    if (mtl->is_from_blender && is_metal && !is_physical) {
        material->metallic = fraction_or(mtl, KEY_AMBIENT, 0);
    } else if (!is_physical && model >= 3 && brightest(material->color) < 0.02F &&
               brightest(mtl->values[KEY_SPECULAR]) > 0.5F) {
        material->metallic = 1; /* A mirror: all its colour is in Ks. */
        material->color = reflectance(mtl->values[KEY_SPECULAR]);
    }
    material->roughness = has_map(mtl, CHIRAL_MAP_ROUGHNESS)
                              ? 1
                              : fraction_or(mtl, KEY_ROUGHNESS, material->roughness);
    material->metallic =
        has_map(mtl, CHIRAL_MAP_METALLIC) ? 1 : fraction_or(mtl, KEY_METALLIC, material->metallic);
    material->clearcoat = fraction_or(mtl, KEY_CLEARCOAT, 0);
    material->clearcoat_roughness = fraction_or(mtl, KEY_CLEARCOAT_ROUGHNESS, 0);
    material->anisotropy = fraction_or(mtl, KEY_ANISOTROPY, 0);
    material->anisotropy_degrees = 360 * fraction_or(mtl, KEY_ANISOTROPY_TURNS, 0);
    /* Others write Tf 1 1 1 and any Ni for opaque materials. */
    if (mtl->is_from_blender)
        material->transmission = fraction_or(mtl, KEY_FILTER, 0);
    if (material->transmission > 0 && mtl->values[KEY_IOR].r >= 1)
        material->ior = mtl->values[KEY_IOR].r;
}

static bool set_alpha(mtl_statements *mtl)
{
    chiral_material *material = &mtl->material;
    chiral_map *map = &material->maps[CHIRAL_MAP_ALPHA];
    /* Writers repeat the colour map for the sake of its alpha channel, even if it has none. */
    if (material->alpha_from_brightness && map->image == material->maps[CHIRAL_MAP_COLOR].image)
        map->image = CHIRAL_NONE;
    /* Some take Tr to mean the same as d, so Tr 1 is opaque: nobody exports the invisible. */
    const float transparency = fraction_or(mtl, KEY_TRANSPARENCY, 0);
    material->alpha = fraction_or(mtl, KEY_DISSOLVE, transparency < 1 ? 1 - transparency : 1);
    if ((material->alpha == 0 || mtl->is_from_blender) && has_map(mtl, CHIRAL_MAP_ALPHA))
        material->alpha = 1;
    if (material->alpha < 1 || has_map(mtl, CHIRAL_MAP_ALPHA))
        material->alpha_mode = CHIRAL_ALPHA_BLEND;
    return material->alpha > 0 ||
           reader_warn(mtl->source, "material \"%s\" has d 0, so it is invisible", material->name);
}

/* Such as 293, or 0 for another program. Older libraries leave the version to the OBJ file. */
static int64_t blender_version(const reader *library, const reader *model)
{
    static const char label[] = "# Blender v";
    enum { RECENT = 400 };
    if (!format_starts_with(library, "# Blender"))
        return 0;
    const char *at = text_start(&model->file);
    int64_t major, minor;
    return strncmp(at, label, strlen(label)) == 0 &&
                   (at = text_read_integer(at + strlen(label), &major)) && *at == '.' &&
                   text_read_integer(at + 1, &minor) && major > 0 && major < 100
               ? 100 * major + minor
               : RECENT;
}

bool mtl_read_material(mtl_library *library, mtl_definition *definition)
{
    const reader *source = &definition->file->source;
    const text_span name = text_rest_of_line(text_word_end(definition->at));
    const int64_t blender = blender_version(source, library->source);
    mtl_statements mtl = {.library = library,
                          .source = source,
                          .is_from_blender = blender >= 280,
                          .smoothest_exponent = blender < 301 ? 900 : 1000,
                          .material = chiral_material_default()};
    mtl.material.double_sided = true;
    mtl.material.name = arena_copy_text(&library->memory, name.start, name.length);
    if (!mtl.material.name)
        return reader_fail_memory(source);
    if (!read_statements(&mtl, definition->at) || !read_maps(&mtl) || !set_alpha(&mtl))
        return false;
    set_colors(&mtl);
    set_finish(&mtl);
    chiral_error why;
    definition->material = chiral_scene_add_material(source->scene, &mtl.material, &why);
    return definition->material != CHIRAL_NONE ||
           (why.status == CHIRAL_ERROR_MEMORY ? reader_fail_memory(source)
                                              : reader_fail(source, "%s", why.message));
}
