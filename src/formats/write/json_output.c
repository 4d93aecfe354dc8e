#include "formats/write/json_output.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

enum { DEEPEST_INDENT = 40 };

static bool needs_comma(const output *out)
{
    const char last = last_byte(out);
    return last != '{' && last != '[' && last != ' ';
}

static inline void emit_key(output *out, const char *key)
{
    if (needs_comma(out))
        put_text(out, ", ");
    if (key) {
        put_text(out, "\"");
        put_text(out, key);
        put_text(out, "\": ");
    }
}

void emit_raw(output *out, const char *key, const char *json)
{
    emit_key(out, key);
    put_text(out, json);
}

void emit_line(output *out, size_t depth)
{
    put_text(out, needs_comma(out) ? ",\n" : "\n");
    for (size_t i = 0; i < depth && i < DEEPEST_INDENT; i++)
        put_text(out, "  ");
}

void emit_integer(output *out, const char *key, uint64_t number)
{
    emit_key(out, key);
    put_integer(out, number);
}

void emit_double(output *out, const char *key, double number)
{
    emit_key(out, key);
    put_double(out, number);
}

void emit_float(output *out, const char *key, float number)
{
    emit_key(out, key);
    put_float(out, number);
}

void emit_doubles(output *out, const char *key, const double *numbers, size_t count)
{
    emit_raw(out, key, "[");
    for (size_t i = 0; i < count; i++)
        emit_double(out, nullptr, numbers[i]);
    put_text(out, "]");
}

void emit_floats(output *out, const char *key, const float *numbers, size_t count)
{
    emit_raw(out, key, "[");
    for (size_t i = 0; i < count; i++)
        emit_float(out, nullptr, numbers[i]);
    put_text(out, "]");
}

void emit_vec3(output *out, const char *key, vec3 vector)
{
    emit_doubles(out, key, (double[]){vector.x, vector.y, vector.z}, 3);
}

void emit_factors(output *out, const chiral_trs *factors)
{
    const vec3 translation = factors->translation, scale = factors->scale;
    const chiral_quat q = factors->rotation;
    if (translation.x != 0 || translation.y != 0 || translation.z != 0)
        emit_vec3(out, "translation", translation);
    if (q.x != 0 || q.y != 0 || q.z != 0)
        emit_doubles(out, "rotation", (double[]){q.x, q.y, q.z, q.w}, 4);
    if (scale.x != 1 || scale.y != 1 || scale.z != 1)
        emit_vec3(out, "scale", scale);
}

static json_t *string_from_latin_1(const char *text)
{
    output utf8 = {};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < 0x80)
            put_bytes(&utf8, at, 1);
        else
            put_bytes(&utf8, (uint8_t[]){0xc0 | *at >> 6, 0x80 | (*at & 0x3f)}, 2);
    }
    json_t *string =
        utf8.is_out_of_memory ? nullptr : json_stringn(utf8.bytes.items, utf8.bytes.count);
    free(utf8.bytes.items);
    return string;
}

void emit_text(output *out, const char *key, const char *text)
{
    if (!text)
        return;
    errno = 0;
    json_t *string = json_string(text);
    if (!string && errno != ENOMEM)
        string = string_from_latin_1(text);
    char *json = string ? json_dumps(string, JSON_ENCODE_ANY) : nullptr;
    out->is_out_of_memory |= !json;
    emit_raw(out, key, json ? json : "");
    free(json);
    json_decref(string);
}
