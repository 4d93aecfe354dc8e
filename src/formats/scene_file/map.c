/* A material's map: a picture file, and how it lies on the surface. */
#include "formats/scene_file/scene_file.h"
#include "formats/uv_placement.h"

static bool read_wrap(json_cursor at, chiral_map *map)
{
    const bool is_pair = json_array_size(at.value) == 2;
    const char *const *modes = WORDS("repeat", "clamp", "mirror");
    int u = CHIRAL_WRAP_REPEAT, v = CHIRAL_WRAP_REPEAT;
    if (!json_get_choice(is_pair ? json_item(at, 0) : at, modes, &u) ||
        !json_get_choice(is_pair ? json_item(at, 1) : at, modes, &v))
        return false;
    map->wrap_u = (chiral_wrap)u;
    map->wrap_v = (chiral_wrap)v;
    return true;
}

static bool read_filters(json_cursor at, chiral_map *map)
{
    const char *const *filters = WORDS("linear", "nearest");
    int magnify = CHIRAL_FILTER_LINEAR, minify = CHIRAL_FILTER_LINEAR,
        mipmaps = CHIRAL_MIPMAPS_LINEAR;
    if (!json_get_choice(json_member(at, "magnify"), filters, &magnify) ||
        !json_get_choice(json_member(at, "minify"), filters, &minify) ||
        !json_get_choice(json_member(at, "mipmaps"), WORDS("linear", "nearest", "none"), &mipmaps))
        return false;
    map->magnify = (chiral_filter)magnify;
    map->minify = (chiral_filter)minify;
    map->mipmaps = (chiral_mipmaps)mipmaps;
    return true;
}

static bool read_uv_transform(json_cursor at, chiral_map *map)
{
    const json_cursor scale = json_member(at, "scale");
    const bool is_even = json_is_number(scale.value);
    uv_placement place = {.scale = {1, 1}};
    if (!(is_even ? json_get_float(scale, JSON_ANY, place.scale)
                  : json_get_floats(scale, JSON_ANY, 2, place.scale)) ||
        !json_get_floats(json_member(at, "offset"), JSON_ANY, 2, place.offset) ||
        !json_get_double(json_member(at, "degrees"), JSON_ANY, &place.degrees))
        return false;
    if (is_even)
        place.scale[1] = place.scale[0];
    map_set_placement(map, &place);
    return true;
}

static bool read_image(json_cursor at, chiral_map *map)
{
    const reader *source = at.document->source;
    const char *reference = nullptr;
    return json_require(at) && json_get_text(at, &reference) &&
           (reader_add_image_file(source, reference, &map->image) || fail_at(at, source->error));
}

bool read_map(json_cursor at, chiral_map *map)
{
    if (!at.value)
        return true;
    if (json_is_string(at.value))
        return read_image(at, map);
    if (!json_is_object(at.value))
        return json_fail_mismatch(at, "a picture's file name, or an object with an \"image\"");
    return json_check_keys(at, WORDS("image", "uv_set", "wrap", "magnify", "minify", "mipmaps",
                                     "scale", "degrees", "offset")) &&
           json_get_uint32(json_member(at, "uv_set"), 0, 1, &map->uv_set) &&
           read_wrap(json_member(at, "wrap"), map) && read_filters(at, map) &&
           read_uv_transform(at, map) && read_image(json_member(at, "image"), map);
}
