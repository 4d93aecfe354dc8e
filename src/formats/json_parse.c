/* Parsing JSON, and explaining the slips that people make when they type it. */
#include "formats/json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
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
               : NULL;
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
    return is_word_character(last) ? explain_word(text, end) : NULL;
}

static const char *explain(const char *text, size_t size, const json_error_t *error)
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
                   : NULL;
    default:
        return NULL;
    }
}

/* A text in three pieces. */
typedef struct text_feed {
    byte_span pieces[3];
    bool ran_out_of_memory;
} text_feed;

/* When an allocation fails, jansson reports bad syntax, or drops a character and goes on. Only
 * errno tells, until the next number clears it, so the text is fed a string at a time. */
static size_t feed_text(void *buffer, size_t room, void *user)
{
    text_feed *feed = user;
    feed->ran_out_of_memory |= errno == ENOMEM;
    byte_span *left = feed->pieces;
    while (left->size == 0 && left < feed->pieces + 2)
        left++;
    const size_t most = left->size < room ? left->size : room;
    const char *after_quote = memccpy(buffer, left->bytes, '"', most);
    const size_t count = after_quote ? (size_t)(after_quote - (char *)buffer) : most;
    *left = (byte_span){(const char *)left->bytes + count, left->size - count};
    return count;
}

/* malloc may also set errno on its way to success, hence the second attempt. */
static json_t *parse_pieces(text_feed text, size_t flags, json_error_t *error)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        text_feed feed = text;
        errno = 0;
        json_t *root = json_load_callback(feed_text, &feed, flags, error);
        if (!feed.ran_out_of_memory && errno != ENOMEM)
            return root;
        json_decref(root);
    }
    errno = ENOMEM;
    return NULL;
}

/* A digit that is dropped leaves no trace at all. So the text is read as the second item of an
 * array whose first is a long string, after which no number needs more room for its digits. */
static json_t *parse(const char *text, size_t size, size_t flags, json_error_t *error)
{
    enum { LONGEST_NUMBER = 1000 };
    char opening[LONGEST_NUMBER + sizeof "[\"\","];
    const int length = snprintf(opening, sizeof opening, "[\"%*s\",", LONGEST_NUMBER, "");
    json_t *pair = parse_pieces((text_feed){.pieces = {{opening, length}, {text, size}, {"]", 1}}},
                                flags, error);
    if (!pair && errno == ENOMEM)
        return NULL;
    json_t *root = json_array_size(pair) == 2 ? json_array_get(pair, 1) : NULL;
    root = json_is_object(root) || json_is_array(root) ? json_incref(root) : NULL;
    json_decref(pair);
    /* The text alone gives a fault its true place. */
    return root ? root
                : parse_pieces((text_feed){.pieces = {{"", 0}, {text, size}, {"", 0}}}, flags,
                               error);
}

bool json_open_any(json_document *document, const reader *source, byte_span text,
                   json_duplicates duplicates)
{
    static const char byte_order_mark[3] = {'\xef', '\xbb', '\xbf'};
    const char *start = text.bytes;
    size_t size = text.size;
    if (size >= sizeof byte_order_mark && !memcmp(start, byte_order_mark, sizeof byte_order_mark)) {
        start += sizeof byte_order_mark;
        size -= sizeof byte_order_mark;
    }

    const size_t flags =
        JSON_DECODE_INT_AS_REAL | (duplicates == JSON_UNIQUE_KEYS ? JSON_REJECT_DUPLICATES : 0);
    json_error_t error = {0};
    *document = (json_document){.source = source, .root = parse(start, size, flags, &error)};
    if (document->root)
        return true;
    if (errno == ENOMEM || json_error_code(&error) == json_error_out_of_memory)
        return fail_memory(source->error);
    const char *hint = explain(start, size, &error);
    return reader_fail(source, "line %d, column %d: invalid JSON: %s%s%s", error.line, error.column,
                       error.text, hint ? "; " : "", hint ? hint : "");
}

bool json_open(json_document *document, const reader *source, byte_span text,
               json_duplicates duplicates)
{
    return json_open_any(document, source, text, duplicates) &&
           json_get_object(json_root(document));
}

void json_close(json_document *document)
{
    json_decref(document->root);
    free(document->containers.items);
    *document = (json_document){0};
}
