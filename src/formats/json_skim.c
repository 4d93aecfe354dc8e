#include "formats/json_skim.h"

#include <string.h>

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && (unsigned char)*at <= ' ')
        at++;
    return at;
}

/* From an opening quote to the closing one, or to the last character. */
static const char *string_end(const char *at, const char *end)
{
    while (++at < end && *at != '"')
        at += *at == '\\' && at + 1 < end;
    return at < end ? at : end - 1;
}

const char *json_skim_items(const char *item, const char *end, size_t least)
{
    static const bool matters[256] = {['"'] = true, [','] = true, ['['] = true,
                                      [']'] = true, ['{'] = true, ['}'] = true};
    size_t depth = 0;
    for (const char *at = item; at < end; at++) {
        if (!matters[(unsigned char)*at])
            continue;
        if (*at == '"')
            at = string_end(at, end);
        else if (*at == '[' || *at == '{')
            depth++;
        else if (*at == ',' ? depth == 0 && (size_t)(at - item) >= least : depth-- == 0)
            return at;
    }
    return end;
}

const char *json_skim_past(const char *at, const char *end, char mark)
{
    at = skip_space(at, end);
    return at < end && *at == mark ? skip_space(at + 1, end) : nullptr;
}

const char *json_skim_key(const char *member, const char *end)
{
    return member < end && *member == '"' ? json_skim_past(string_end(member, end) + 1, end, ':')
                                          : nullptr;
}

const char *json_skim_to_member(const char *object, const char *end, const char *key)
{
    const size_t length = strlen(key);
    const char *at = skip_space(object, end);
    for (char before = '{'; at < end && *at == before; before = ',') {
        at = skip_space(at + 1, end);
        if ((size_t)(end - at) > length + 2 && at[0] == '"' && memcmp(at + 1, key, length) == 0 &&
            at[length + 1] == '"')
            return json_skim_key(at, end);
        at = json_skim_items(at, end, 0);
    }
    return nullptr;
}
