/* A material's maps: their images, samplers and UV transforms. */
#include "formats/gltf/gltf.h"
#include "formats/gltf/material_fields.h"
#include "formats/uv_placement.h"

#include <stdio.h>

static bool read_wrap(json_cursor at, chiral_wrap *wrap)
{
    uint32_t code = REPEAT;
    if (!json_get_uint32(at, 0, UINT32_MAX, &code))
        return false;
    *wrap = code == CLAMP_TO_EDGE     ? CHIRAL_WRAP_CLAMP
            : code == MIRRORED_REPEAT ? CHIRAL_WRAP_MIRROR
                                      : CHIRAL_WRAP_REPEAT;
    return code == REPEAT || *wrap != CHIRAL_WRAP_REPEAT ||
           json_warn(at, "%u is not a wrap mode, so the texture repeats", code);
}

/* Filters are only advice, so one that is not known is taken as the default. */
static bool read_sampler(const gltf_file *file, json_cursor reference, chiral_map *map)
{
    chiral_id index;
    json_cursor sampler;
    uint32_t magnify = LINEAR, minify = LINEAR_MIPMAP_LINEAR;
    if (!gltf_follow(file, reference, GLTF_SAMPLER, &index, &sampler) ||
        !json_get_uint32(json_member(sampler, "magFilter"), 0, UINT32_MAX, &magnify) ||
        !json_get_uint32(json_member(sampler, "minFilter"), 0, UINT32_MAX, &minify))
        return false;
    if (magnify == NEAREST)
        map->magnify = CHIRAL_FILTER_NEAREST;
    if (minify == NEAREST || minify == NEAREST_MIPMAP_NEAREST || minify == NEAREST_MIPMAP_LINEAR)
        map->minify = CHIRAL_FILTER_NEAREST;
    if (minify == NEAREST || minify == LINEAR)
        map->mipmaps = CHIRAL_MIPMAPS_NONE;
    if (minify == NEAREST_MIPMAP_NEAREST || minify == LINEAR_MIPMAP_NEAREST)
        map->mipmaps = CHIRAL_MIPMAPS_NEAREST;
    return read_wrap(json_member(sampler, "wrapS"), &map->wrap_u) &&
           read_wrap(json_member(sampler, "wrapT"), &map->wrap_v);
}

static bool read_uv_transform(json_cursor transform, chiral_map *map)
{
    uv_placement place = {.scale = {1, 1}};
    float radians = 0;
    if (!transform.value)
        return true;
    if (!json_get_object(transform) ||
        !json_get_floats(json_member(transform, "offset"), JSON_ANY, 2, place.offset) ||
        !json_get_floats(json_member(transform, "scale"), JSON_ANY, 2, place.scale) ||
        !json_get_float(json_member(transform, "rotation"), JSON_ANY, &radians) ||
        !json_get_uint32(json_member(transform, "texCoord"), 0, UINT16_MAX, &map->uv_set))
        return false;
    place.degrees = degrees_from_radians(radians);
    map_set_placement(map, &place);
    return true;
}

static bool add_image(gltf_file *file, json_cursor image, chiral_id *id)
{
    const char *uri = nullptr, *path = nullptr;
    byte_span bytes;
    uint32_t stride;
    chiral_error why;
    if (!json_get_text(json_member(image, "uri"), &uri) ||
        (!uri && !gltf_read_view(file, json_member(image, "bufferView"), &bytes, &stride)))
        return false;
    if (uri && !gltf_resolve_uri(file, uri, &bytes, &path, &why))
        return why.status == CHIRAL_ERROR_MEMORY
                   ? reader_fail_memory(file->source)
                   : json_warn(image, "%s, so the image is left out", why.message);
    if (path)
        return reader_add_image_file(file->source, path, id);
    char name[32];
    snprintf(name, sizeof name, "images[%zu]", image.index);
    return reader_add_image(file->source, name, bytes, id);
}

static bool read_image(gltf_file *file, json_cursor texture, chiral_id *id)
{
    json_cursor source = json_member(gltf_extension(texture, "EXT_texture_webp"), "source");
    if (!source.value)
        source = json_member(texture, "source");
    if (!source.value)
        return json_warn(texture, "has no PNG, JPEG or WebP source, so it is left out");
    chiral_id index;
    json_cursor image;
    if (!gltf_follow(file, source, GLTF_IMAGE, &index, &image))
        return false;
    gltf_result *result = &file->images[index];
    if (!result->is_read) {
        *result = (gltf_result){true, CHIRAL_NONE};
        if (!add_image(file, image, &result->id))
            return false;
    }
    *id = result->id;
    return true;
}

bool gltf_read_map(gltf_file *file, json_cursor info, chiral_map *map)
{
    if (!info.value)
        return true;
    const json_cursor reference = json_member(info, "index");
    chiral_id index;
    json_cursor texture;
    return json_get_object(info) && json_require(reference) &&
           gltf_follow(file, reference, GLTF_TEXTURE, &index, &texture) &&
           json_get_uint32(json_member(info, "texCoord"), 0, UINT16_MAX, &map->uv_set) &&
           read_uv_transform(gltf_extension(info, "KHR_texture_transform"), map) &&
           read_sampler(file, json_member(texture, "sampler"), map) &&
           read_image(file, texture, &map->image);
}
