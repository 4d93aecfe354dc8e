/* Writing GLB's materials, textures and samplers, by the tables that the reader uses. */
#include "formats/gltf/material_fields.h"
#include "formats/write/glb.h"
#include "scene/tangents.h"

enum { RED, GREEN, BLUE, ALPHA };

static void emit_factor(glb_writer *glb, const char *key, field_type type, float number)
{
    emit_float(&glb->lists[GLB_MATERIALS], key,
               writer_limit_factor(glb->out, number, field_clamp(type, number)));
}

static chiral_id add_sampler(glb_writer *glb, const chiral_map *map)
{
    static const uint32_t wraps[] = {REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT};
    static const uint32_t filters[][2] = {
        [CHIRAL_MIPMAPS_LINEAR] = {LINEAR_MIPMAP_LINEAR, NEAREST_MIPMAP_LINEAR},
        [CHIRAL_MIPMAPS_NEAREST] = {LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_NEAREST},
        [CHIRAL_MIPMAPS_NONE] = {LINEAR, NEAREST}};
    const uint32_t codes[] = {filters[CHIRAL_MIPMAPS_NONE][map->magnify],
                              filters[map->mipmaps][map->minify], wraps[map->wrap_u],
                              wraps[map->wrap_v]};
    chiral_id index;
    if (!glb_find(glb, GLB_SAMPLERS, codes, sizeof codes, &index)) {
        glb_begin(glb, GLB_SAMPLERS);
        put_format(&glb->lists[GLB_SAMPLERS],
                   "\"magFilter\": %u, \"minFilter\": %u, \"wrapS\": %u, \"wrapT\": %u}", codes[0],
                   codes[1], codes[2], codes[3]);
    }
    return index;
}

static chiral_id add_texture(glb_writer *glb, chiral_id picture, const chiral_map *map)
{
    const chiral_id key[] = {picture, add_sampler(glb, map)};
    chiral_id index;
    if (!glb_find(glb, GLB_TEXTURES, key, sizeof key, &index)) {
        glb_begin(glb, GLB_TEXTURES);
        put_format(&glb->lists[GLB_TEXTURES], "\"source\": %d, \"sampler\": %d}", key[0], key[1]);
    }
    return index;
}

static bool lie_alike(const chiral_map *a, const chiral_map *b)
{
    const size_t start = offsetof(chiral_map, uv_set);
    return memcmp((const char *)a + start, (const char *)b + start, sizeof *a - start) == 0;
}

/* glTF keeps some maps in a spare channel of another. Returns the map that places the texture. */
static const chiral_map *plan_texture(writer *out, const chiral_material *material,
                                      chiral_map_kind kind, picture_recipe *recipe)
{
    const chiral_map *maps = material->maps, *host = &maps[kind], *guest = host;
    *recipe = recipe_of_image(host->image);
    if (kind == CHIRAL_MAP_COLOR && material->alpha_mode != CHIRAL_ALPHA_OPAQUE) {
        guest = &maps[CHIRAL_MAP_ALPHA];
        recipe->channels[ALPHA] = recipe_of_alpha(material);
    } else if (kind == CHIRAL_MAP_ROUGHNESS) {
        guest = &maps[CHIRAL_MAP_METALLIC];
        recipe->channels[BLUE].image = guest->image;
    } else if (kind == CHIRAL_MAP_SPECULAR_COLOR &&
               material->shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS) {
        guest = &maps[CHIRAL_MAP_GLOSSINESS];
        recipe->channels[ALPHA].image = guest->image;
    }
    if (host->image != CHIRAL_NONE && guest->image != CHIRAL_NONE && !lie_alike(host, guest))
        writer_lose(out, "separate placements for maps that it keeps in one texture");
    return host->image != CHIRAL_NONE ? host : guest;
}

static void emit_uv_transform(glb_writer *glb, output *file, const chiral_map *map)
{
    const uv_placement place = writer_place_map(glb->out, map);
    emit_raw(file, "extensions", "{");
    glb_begin_extension(glb, file, "KHR_texture_transform");
    emit_floats(file, "offset", place.offset, 2);
    emit_float(file, "rotation", (float)radians_from_degrees(place.degrees));
    emit_floats(file, "scale", place.scale, 2);
    put_text(file, "}}");
}

static bool emit_texture(glb_writer *glb, const char *key, const chiral_material *material,
                         chiral_map_kind kind)
{
    output *file = &glb->lists[GLB_MATERIALS];
    picture_recipe recipe;
    const chiral_map *map = plan_texture(glb->out, material, kind, &recipe);
    chiral_id picture = CHIRAL_NONE;
    if (map->image != CHIRAL_NONE && !writer_add_picture(glb->out, &recipe, &picture))
        return false;
    if (picture == CHIRAL_NONE)
        return true;
    emit_raw(file, key, "{");
    emit_integer(file, "index", add_texture(glb, picture, map));
    emit_integer(file, "texCoord", map->uv_set);
    if (kind == CHIRAL_MAP_NORMAL)
        emit_float(file, "scale", material->normal_scale);
    else if (kind == CHIRAL_MAP_CLEARCOAT_NORMAL)
        emit_float(file, "scale", material->clearcoat_normal_scale);
    else if (kind == CHIRAL_MAP_OCCLUSION)
        emit_factor(glb, "strength", FIELD_FRACTION, material->occlusion_strength);
    if (map_is_moved(map))
        emit_uv_transform(glb, file, map);
    put_text(file, "}");
    return true;
}

static chiral_map_kind kind_of(const material_field *field)
{
    return (chiral_map_kind)((field->offset - offsetof(chiral_material, maps)) /
                             sizeof(chiral_map));
}

static bool emit_fields(glb_writer *glb, const material_field *fields,
                        const chiral_material *material)
{
    output *file = &glb->lists[GLB_MATERIALS];
    for (const material_field *field = fields; field->type != FIELD_END; field++) {
        const void *value = (const char *)material + field->offset;
        const chiral_color *color = value;
        const float *number = value;
        if (field->type == FIELD_MAP) {
            if (!emit_texture(glb, field->key, material, kind_of(field)))
                return false;
        } else if (field_is_color(field->type)) {
            const float channels[] = {color->r, color->g, color->b, material->alpha};
            emit_raw(file, field->key, "[");
            for (int i = 0; i < (field->type == FIELD_COLOR_AND_ALPHA ? 4 : 3); i++)
                emit_factor(glb, nullptr, field->type, channels[i]);
            put_text(file, "]");
        } else if (field->type == FIELD_RADIANS) {
            emit_float(file, field->key, (float)radians_from_degrees(*number));
        } else if (*number > 0 || number != &material->attenuation_distance) {
            emit_factor(glb, field->key, field->type, *number);
        }
    }
    return true;
}

static bool is_used(const gltf_layer *layer, const chiral_material *material)
{
    const chiral_material usual = chiral_material_default();
    for (const material_field *field = layer->fields; field->type != FIELD_END; field++) {
        /* A map starts with its image. */
        const size_t size = field_is_color(field->type) ? sizeof(chiral_color) : sizeof(float);
        if (memcmp((const char *)material + field->offset, (const char *)&usual + field->offset,
                   size) != 0)
            return true;
    }
    return false;
}

/* Opens the material's "extensions" before the first. */
static void begin_extension(glb_writer *glb, const char *name, bool *has_extensions)
{
    output *file = &glb->lists[GLB_MATERIALS];
    if (!*has_extensions)
        emit_raw(file, "extensions", "{");
    *has_extensions = true;
    glb_begin_extension(glb, file, name);
}

static bool emit_layer(glb_writer *glb, const char *name, const material_field *fields,
                       const chiral_material *material, bool *has_extensions)
{
    begin_extension(glb, name, has_extensions);
    const bool done = !fields || emit_fields(glb, fields, material);
    put_text(&glb->lists[GLB_MATERIALS], "}");
    return done;
}

static bool emit_extensions(glb_writer *glb, const chiral_material *material, float glow)
{
    output *file = &glb->lists[GLB_MATERIALS];
    const chiral_shading shading = material->shading;
    bool done = true, has_extensions = false;
    if (shading == CHIRAL_SHADING_UNLIT)
        done = emit_layer(glb, "KHR_materials_unlit", nullptr, material, &has_extensions);
    else if (shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS)
        done = emit_layer(glb, "KHR_materials_pbrSpecularGlossiness", GLTF_SPECULAR_GLOSSINESS,
                          material, &has_extensions);

    chiral_material layers = *material; /* The reflectance is not a layer over itself. */
    if (shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS) {
        layers.specular_color = chiral_material_default().specular_color;
        layers.maps[CHIRAL_MAP_SPECULAR_COLOR].image = CHIRAL_NONE;
    }
    if (material_tangent_uv_set(material) < 0) /* The layer would need a tangent space. */
        layers.anisotropy = layers.anisotropy_degrees = 0;
    for (size_t i = 0; done && shading != CHIRAL_SHADING_UNLIT && i < COUNT_OF(GLTF_LAYERS); i++) {
        const gltf_layer *layer = &GLTF_LAYERS[i];
        if (is_used(layer, &layers) && shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS)
            writer_lose(glb->out, "layers over a specular-glossiness material");
        else if (is_used(layer, &layers))
            done = emit_layer(glb, layer->name, layer->fields, material, &has_extensions);
    }
    if (glow > 1 && shading != CHIRAL_SHADING_UNLIT) {
        begin_extension(glb, "KHR_materials_emissive_strength", &has_extensions);
        emit_float(file, "emissiveStrength", glow);
        put_text(file, "}");
    }
    put_text(file, has_extensions ? "}" : "");
    return done;
}

/* The colour may not pass 1. Taking out a power of two costs no precision. */
static float split_emission(chiral_color *emissive)
{
    const double brightest = math_max(math_max(emissive->r, emissive->g), emissive->b);
    float strength = 1;
    while (strength < brightest && strength < 0x1p127F)
        strength *= 2;
    *emissive =
        (chiral_color){emissive->r / strength, emissive->g / strength, emissive->b / strength};
    return strength;
}

/* glTF defines a tangent space only by normals with tangents, or by a normal map's UVs. */
typedef enum tangent_space { SPACE_AS_IT_IS, SPACE_BY_FLAT_MAP, SPACE_MISSING } tangent_space;

static tangent_space find_tangent_space(const chiral_material *material, const chiral_mesh *mesh)
{
    const int set = material_tangent_uv_set(material);
    if (set < 0 || mesh->tangents || material->shading == CHIRAL_SHADING_UNLIT)
        return SPACE_AS_IT_IS;
    if (!mesh->uvs[set])
        return SPACE_MISSING;
    return material->maps[CHIRAL_MAP_NORMAL].image == CHIRAL_NONE ? SPACE_BY_FLAT_MAP
                                                                  : SPACE_AS_IT_IS;
}

static bool emit_flat_map(glb_writer *glb, const chiral_material *material)
{
    picture_recipe recipe = recipe_of_image(CHIRAL_NONE);
    recipe.channels[RED].factor = recipe.channels[GREEN].factor = 0.5F;
    chiral_id picture;
    if (!writer_add_picture(glb->out, &recipe, &picture))
        return false;
    output *file = &glb->lists[GLB_MATERIALS];
    emit_raw(file, "normalTexture", "{");
    put_format(file, "\"index\": %d, \"texCoord\": %d, \"scale\": 0}",
               add_texture(glb, picture, &material->maps[CHIRAL_MAP_NORMAL]),
               material_tangent_uv_set(material));
    return true;
}

bool glb_add_material(glb_writer *glb, size_t look, const chiral_mesh *geometry, chiral_id *index)
{
    static const char *const alpha_modes[] = {nullptr, "MASK", "BLEND"};
    const tangent_space space = find_tangent_space(writer_look(glb->out, look), geometry);
    const size_t key[] = {look, space};
    if (glb_find(glb, GLB_MATERIALS, key, sizeof key, index))
        return true;
    output *file = &glb->lists[GLB_MATERIALS];
    chiral_material material = *writer_look(glb->out, look);
    if (space == SPACE_MISSING) { /* These have no effect then. */
        material.anisotropy = 0;
        material.maps[CHIRAL_MAP_ANISOTROPY].image = material.maps[CHIRAL_MAP_NORMAL].image =
            material.maps[CHIRAL_MAP_CLEARCOAT_NORMAL].image = CHIRAL_NONE;
    }
    const float glow = split_emission(&material.emissive);
    glb_begin(glb, GLB_MATERIALS);
    emit_text(file, "name", material.name);
    emit_text(file, "alphaMode", alpha_modes[material.alpha_mode]);
    if (material.alpha_mode == CHIRAL_ALPHA_MASK)
        emit_factor(glb, "alphaCutoff", FIELD_AMOUNT, material.alpha_cutoff);
    if (material.double_sided)
        emit_raw(file, "doubleSided", "true");

    /* Every material has this one, for readers that lack its extension. */
    emit_raw(file, "pbrMetallicRoughness", "{");
    if (!emit_fields(glb, GLTF_METALLIC_ROUGHNESS, &material))
        return false;
    put_text(file, "}");
    const bool done =
        (material.shading == CHIRAL_SHADING_UNLIT || emit_fields(glb, GLTF_LIT, &material)) &&
        (space != SPACE_BY_FLAT_MAP || emit_flat_map(glb, &material)) &&
        emit_extensions(glb, &material, glow);
    put_text(file, "}");
    return done;
}
