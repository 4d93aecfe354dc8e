/* Which extensions are read, and what happens to the others. */
#include "formats/gltf/gltf.h"

#include <string.h>

static const char *const SUPPORTED[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    nullptr,
};

/* Names that hold one of these change the picture. The rest carry metadata, behaviour, or another
 * encoding of something that the file also has in a core form. */
static const char *const VISIBLE[] = {
    "_animation_pointer", "_gaussian_splatting", "_lights_",     "_materials_",
    "_node_visibility",   "_primitive_",         "_techniques_",
};

static bool is_visible(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(VISIBLE); i++)
        if (strstr(name, VISIBLE[i]))
            return true;
    return false;
}

static bool check_names(const gltf_file *file, const char *key, bool required)
{
    const json_cursor names = json_member(file->root, key);
    size_t count;
    if (!json_get_array(names, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = "";
        if (!json_get_text(json_item(names, i), &name))
            return false;
        if (text_is_listed(name, SUPPORTED))
            continue;
        if (required)
            return reader_fail(
                file->source,
                "the required extension %s is not supported; export the model without it", name);
        if (is_visible(name) &&
            !reader_warn(file->source,
                         "the extension %s is not supported, so its effect is missing", name))
            return false;
    }
    return true;
}

bool gltf_check_extensions(const gltf_file *file)
{
    return check_names(file, "extensionsRequired", true) &&
           check_names(file, "extensionsUsed", false);
}
