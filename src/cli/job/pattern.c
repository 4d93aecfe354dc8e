#include "pattern.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const field_names[] = {"name", "view", "frame"};

/* One placeholder, or one character of plain text. */
typedef struct token {
    field stands_for;
    int digits; /* 0 without padding. */
    size_t length;
} token;

/* "{{" is one brace. */
static token next_token(const char *text)
{
    for (field each = 0; *text == '{' && each < FIELD_NONE; each++) {
        const size_t length = strlen(field_names[each]);
        if (strncmp(text + 1, field_names[each], length) != 0)
            continue;
        const char *end = text + 1 + length;
        const size_t figures =
            *end == ':' && each != FIELD_NAME ? strspn(end + 1, "0123456789") : 0;
        const int digits = figures == 1 || figures == 2 ? (int)strtol(end + 1, nullptr, 10) : 0;
        end += digits ? 1 + figures : 0;
        end += digits && *end == 'd'; /* As Python spells it. */
        if (*end == '}')
            return (token){each, digits, (size_t)(end + 1 - text)};
    }
    return (token){FIELD_NONE, 0, text[0] == '{' && text[1] == '{' ? 2 : 1};
}

bool pattern_has(const char *pattern, field wanted)
{
    for (const char *at = pattern; *at; at += next_token(at).length)
        if (next_token(at).stands_for == wanted)
            return true;
    return false;
}

bool pattern_has_any(const char *pattern)
{
    return pattern_has(pattern, FIELD_NAME) || pattern_has(pattern, FIELD_VIEW) ||
           pattern_has(pattern, FIELD_FRAME);
}

bool pattern_expand(const char *pattern, const output_place *place, char path[PATH_MAX],
                    report *out)
{
    size_t length = 0;
    for (const char *at = pattern; *at && length < PATH_MAX;) {
        const token found = next_token(at);
        const bool is_view = found.stands_for == FIELD_VIEW;
        const char *word = found.stands_for == FIELD_NAME ? place->name
                           : is_view && !found.digits     ? place->view_word
                                                          : nullptr;
        if (found.stands_for == FIELD_NONE)
            path[length++] = *at;
        else if (word)
            length += snprintf(path + length, PATH_MAX - length, "%s", word);
        else
            length += snprintf(path + length, PATH_MAX - length, "%0*zu", found.digits,
                               is_view ? place->view : place->frame);
        at += found.length;
    }
    if (length >= PATH_MAX)
        return fail_system(out, "%.100s...: the name is too long", pattern);
    path[length] = '\0';
    return true;
}

void pattern_folder(const char *pattern, char folder[PATH_MAX])
{
    size_t length = 0, kept = 0;
    for (const char *at = pattern; *at && length < PATH_MAX - 1; at += next_token(at).length) {
        if (next_token(at).stands_for != FIELD_NONE)
            break;
        folder[length++] = *at;
        kept = *at == '/' ? length : kept;
    }
    folder[kept] = '\0';
}

bool pattern_check_spelling(const char *pattern, report *out)
{
    for (const char *at = pattern; *at; at += next_token(at).length) {
        const token found = next_token(at);
        const size_t length = strcspn(at, "}/");
        if (*at == '{' && found.length == 1 && at[length] == '}')
            return fail_usage(out,
                              "%s: %.*s is not {name}, {view} or {frame}, or a padded one such as "
                              "{frame:04}; write {{ for a brace",
                              pattern, (int)length + 1, at);
    }
    return true;
}

/* With only digits between them, view 1 at frame 11 would be view 11 at frame 1. */
bool pattern_check_neighbours(const char *pattern, bool is_for_many, report *out)
{
    bool is_open = false;
    for (const char *at = pattern; *at; at += next_token(at).length) {
        const token found = next_token(at);
        const bool varies = found.stands_for == FIELD_NAME
                                ? is_for_many
                                : found.stands_for != FIELD_NONE && !found.digits;
        if (varies && is_open)
            return fail_usage(out,
                              "%s: two placeholders run together, so two pictures could get one "
                              "name; put - or / between them",
                              pattern);
        is_open = varies || (is_open && (found.stands_for != FIELD_NONE || isdigit((uint8_t)*at)));
    }
    return true;
}
