/* Small values and checks that several parts of a scene file share. */
#include "formats/scene_file/scene_file.h"

#include <inttypes.h>
#include <string.h>

bool read_color(json_cursor at, json_range range, chiral_color *color)
{
    const char *text = json_string_value(at.value);
    if (!at.value || (text && text[0] == '#' && chiral_color_parse(text, color, nullptr)))
        return true;
    if (json_array_size(at.value) != 3)
        return json_fail_mismatch(at, "a colour: \"#rrggbb\" in sRGB, or three linear numbers");
    float rgb[3];
    if (!json_get_floats(at, JSON_NOT_NEGATIVE, 3, rgb))
        return false;
    if (rgb[0] > range.high || rgb[1] > range.high || rgb[2] > range.high)
        return json_fail(at, "a colour's numbers are linear and run from 0 to 1; write bytes from "
                             "0 to 255 as \"#rrggbb\"");
    *color = (chiral_color){rgb[0], rgb[1], rgb[2]};
    return true;
}

bool read_basis(json_cursor at, chiral_basis *basis)
{
    const char *text = nullptr;
    chiral_error why;
    return json_get_text(at, &text) &&
           (!text || chiral_basis_parse(text, basis, &why) || fail_at(at, &why));
}

bool read_direction(json_cursor at, vec3 *direction)
{
    if (!json_get_vec3(at, direction))
        return false;
    *direction = vec3_normalize(*direction);
    return !at.value || vec3_length(*direction) > 0.5 ||
           json_fail(at, "has no direction: its length is 0 or out of range");
}

static const char *first_present(json_cursor object, const char *const *keys)
{
    while (*keys && !json_member(object, *keys).value)
        keys++;
    return *keys;
}

bool check_apart(json_cursor object, const char *key, const char *const *others)
{
    const char *other = json_member(object, key).value ? first_present(object, others) : nullptr;
    return !other ||
           json_fail(object, "\"%s\" and \"%s\" contradict each other; keep one", key, other);
}

bool check_needs(json_cursor object, const char *key, const char *const *others, const char *needed)
{
    const json_cursor at = json_member(object, key);
    return !at.value || first_present(object, others) ||
           json_fail(at, "has no effect without %s beside it", needed);
}

bool fail_at(json_cursor at, const chiral_error *why)
{
    const reader *source = at.document->source;
    if (why->status == CHIRAL_ERROR_MEMORY)
        return reader_fail_memory(source);
    const size_t length = strlen(source->name);
    const bool is_named = strncmp(why->message, source->name, length) == 0 &&
                          strncmp(why->message + length, ": ", 2) == 0;
    return json_fail(at, "%s", why->message + (is_named ? length + 2 : 0));
}

bool check_room(json_cursor at, uint64_t nodes, uint64_t elements)
{
    const reader *source = at.document->source;
    const scene_cost pending = source->library->pending;
    const uint64_t max_bytes = source->options->limits.unpacked_bytes;
    if (pending.rig_bytes > max_bytes)
        return json_fail(
            at, "the copies' skins and animations would pass the limit of %" PRIu64 " bytes",
            max_bytes);
    return reader_check_room(source, pending.nodes + nodes, pending.elements + elements) ||
           fail_at(at, source->error);
}
