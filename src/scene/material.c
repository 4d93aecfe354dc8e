/* Adding materials, and the images of their maps, to a scene. */
#include "base/error.h"
#include "scene/scene.h"

static bool add_image(chiral_scene *scene, const chiral_image *image, chiral_error *error)
{
    const uint32_t max_side = chiral_limits_default().texture_side;
    if (!image->pixels || image->width - 1 >= max_side || image->height - 1 >= max_side)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "an image needs pixels, and sides from 1 to %u",
                    max_side);
    const scene_image added = {
        .name = "image",
        .header = {.width = image->width, .height = image->height, .has_alpha = true},
        .pixels = arena_copy(&scene->memory, image->pixels, image->height, 4 * image->width),
    };
    return (added.pixels && ARRAY_PUSH(scene->images, added)) || fail_memory(error);
}

chiral_id chiral_scene_add_image(chiral_scene *scene, const chiral_image *image,
                                 chiral_error *error)
{
    return add_image(scene, image, error) ? (chiral_id)scene->images.count - 1 : CHIRAL_NONE;
}

static bool check_map(const chiral_scene *scene, const chiral_map *map, chiral_error *error)
{
    const char *fault = nullptr;
    if (map->uv_set > 1)
        fault = "uv_set must be 0 or 1";
    else if ((unsigned)map->wrap_u > CHIRAL_WRAP_MIRROR ||
             (unsigned)map->wrap_v > CHIRAL_WRAP_MIRROR ||
             (unsigned)map->magnify > CHIRAL_FILTER_NEAREST ||
             (unsigned)map->minify > CHIRAL_FILTER_NEAREST ||
             (unsigned)map->mipmaps > CHIRAL_MIPMAPS_NONE)
        fault = "wrap, filter or mipmaps is not one of its type's values";
    return fault ? fail(error, CHIRAL_ERROR_ARGUMENT, "a map's %s", fault)
                 : scene_check_id(map->image, scene->images.count, "image", error);
}

static bool color_has_nan(chiral_color color)
{
    return isnan(color.r) || isnan(color.g) || isnan(color.b);
}

/* The name of a field that holds a NaN, or null. */
static const char *find_nan(const chiral_material *material)
{
#define NUMBER(field) #field, isnan(material->field)
#define COLOR(field) #field, color_has_nan(material->field)
    const struct {
        const char *name;
        bool is_nan;
    } fields[] = {
        {COLOR(color)},
        {NUMBER(alpha)},
        {NUMBER(alpha_cutoff)},
        {NUMBER(metallic)},
        {NUMBER(roughness)},
        {NUMBER(glossiness)},
        {NUMBER(normal_scale)},
        {NUMBER(occlusion_strength)},
        {COLOR(emissive)},
        {NUMBER(ior)},
        {NUMBER(specular)},
        {COLOR(specular_color)},
        {NUMBER(clearcoat)},
        {NUMBER(clearcoat_roughness)},
        {NUMBER(clearcoat_normal_scale)},
        {COLOR(sheen_color)},
        {NUMBER(sheen_roughness)},
        {NUMBER(transmission)},
        {NUMBER(thickness)},
        {NUMBER(attenuation_distance)},
        {COLOR(attenuation_color)},
        {NUMBER(iridescence)},
        {NUMBER(iridescence_ior)},
        {NUMBER(iridescence_min_nm)},
        {NUMBER(iridescence_max_nm)},
        {NUMBER(anisotropy)},
        {NUMBER(anisotropy_degrees)},
    };
#undef NUMBER
#undef COLOR
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].is_nan)
            return fields[i].name;
    return nullptr;
}

static bool add_material(chiral_scene *scene, chiral_material material, chiral_error *error)
{
    if ((unsigned)material.shading > CHIRAL_SHADING_UNLIT ||
        (unsigned)material.alpha_mode > CHIRAL_ALPHA_BLEND)
        return fail(error, CHIRAL_ERROR_ARGUMENT,
                    "a material's shading or alpha_mode is not one of its type's values");
    const char *field = find_nan(&material);
    if (field)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a material's %s is not a number", field);
    for (int kind = 0; kind < CHIRAL_MAP_COUNT; kind++)
        if (!check_map(scene, &material.maps[kind], error))
            return false;
    return scene_copy_name(scene, &material.name, error) &&
           (ARRAY_PUSH(scene->materials, (scene_material){.values = material}) ||
            fail_memory(error));
}

chiral_id chiral_scene_add_material(chiral_scene *scene, const chiral_material *material,
                                    chiral_error *error)
{
    return add_material(scene, *material, error) ? (chiral_id)scene->materials.count - 1
                                                 : CHIRAL_NONE;
}
