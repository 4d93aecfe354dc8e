#include "formats/json_advice.h"

#include "base/memory.h"
#include "formats/text.h"

#include <string.h>

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The last character before `end` that is not white space, or 0. */
static char character_before(const char *text, size_t end)
{
    while (end > 0 && is_one_of(text[end - 1], " \t\r\n"))
        end--;
    return end > 0 ? text[end - 1] : '\0';
}

static const char *explain_word(const char *text, size_t end)
{
    while (end > 0 && is_word_character(text[end - 1]))
        end--;
    return is_one_of(character_before(text, end), "{,[:")
               ? "keys and text need double quotes; the only bare words are true, false and null"
               : nullptr;
}

/* jansson stops just after the token that it cannot use, which is at `end`. */
static const char *explain_syntax(const char *text, size_t end, const char *complaint)
{
    const char last = end > 0 ? text[end - 1] : '\0';
    if (strstr(complaint, "invalid escape"))
        return "write a backslash as \\\\, or use / in paths";
    if (strstr(complaint, "unexpected newline"))
        return "a closing quote is missing";
    if (is_one_of(last, "]}") && character_before(text, end - 1) == ',')
        return "remove the trailing comma before it";
    if (is_one_of(last, "/#"))
        return "JSON has no comments";
    if (last == '`')
        return "remove the Markdown fence around it";
    if (strstr(complaint, "near '\xc2\xa0'"))
        return "replace the no-break space with a plain one";
    if (strstr(complaint, "near 'NaN'") || strstr(complaint, "near 'Infinity'"))
        return "numbers must be finite";
    if (last == '\'' || strstr(complaint, "“") || strstr(complaint, "”"))
        return "use straight double quotes";
    if (is_one_of(last, ".+-") || strstr(complaint, "invalid token near '0'"))
        return "write numbers like 7, 0.5, -2 or 1e-3";
    if (strstr(complaint, "']' expected") || strncmp(complaint, "'}' expected", 12) == 0)
        return "a comma or a closing bracket is missing before it";
    return is_word_character(last) ? explain_word(text, end) : nullptr;
}

const char *json_advice(const char *text, size_t size, const json_error_t *error)
{
    switch (json_error_code(error)) {
    case json_error_stack_overflow:
        return "arrays and objects are nested too deep; the limit is 2048 levels";
    case json_error_invalid_utf8:
        return "save the file as UTF-8";
    case json_error_premature_end_of_input:
        return "the file ends early: it is truncated, or a closing bracket is missing";
    case json_error_end_of_input_expected:
        return "there is more after the brace that closes the file";
    case json_error_null_character:
        return "remove it from the text";
    case json_error_duplicate_key:
        return "give each key once";
    case json_error_invalid_syntax:
        return error->position >= 0 && (size_t)error->position <= size
                   ? explain_syntax(text, (size_t)error->position, error->text)
                   : nullptr;
    default:
        return nullptr;
    }
}

const char *json_advice_on_word(const char *word, const char *const *choices, size_t count)
{
    static const struct {
        const char *words;
        const char *sign; /* A choice that tells where in a scene file this is. */
        const char *advice;
    } habits[] = {
        {"cube ", "box", "did you mean \"box\"?"},
        {"plane quad ", "rectangle", "did you mean \"rectangle\"?"},
        {"position location ", "translation", "did you mean \"translation\"?"},
        {"color colour ", "material", "it goes in the node's \"material\""},
        {"camera cameras light lights ", "settings", "cameras and lights go on \"nodes\""},
    };
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        for (size_t k = 0; k < count && text_is_one_of(word, habits[i].words); k++)
            if (strcmp(choices[k], habits[i].sign) == 0)
                return habits[i].advice;
    return nullptr;
}
