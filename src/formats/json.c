/* Cursors, their paths, and the typed getters. */
#include "formats/json.h"
#include "formats/json_advice.h"

#include <chiral/utility.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The largest whole number up to which a double holds them all. */
static constexpr double LARGEST_WHOLE = 9007199254740992.0;

json_cursor json_member(json_cursor object, const char *key)
{
    if (!object.value)
        return object;
    json_t *value = json_object_get(object.value, key);
    return (json_cursor){object.document, json_is_null(value) ? nullptr : value, object.value, key,
                         0};
}

json_cursor json_item(json_cursor array, size_t index)
{
    if (!array.value)
        return array;
    return (json_cursor){array.document, json_array_get(array.value, index), array.value, nullptr,
                         index};
}

bool json_next_member(json_cursor object, json_cursor *member)
{
    void *next = member->key
                     ? json_object_iter_next(object.value, json_object_key_to_iter(member->key))
                     : json_object_iter(object.value);
    if (next)
        *member = json_member(object, json_object_iter_key(next));
    return next != nullptr;
}

static int compare_addresses(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)((const json_cursor *)a)->value,
                    second = (uintptr_t)((const json_cursor *)b)->value;
    return (first > second) - (first < second);
}

static bool note_container(json_cursor at)
{
    return !(json_is_object(at.value) || json_is_array(at.value)) ||
           ARRAY_PUSH(at.document->containers, at);
}

/* jansson's values do not know their parents. Listing them once keeps many warnings cheap. */
static void list_containers(json_document *document)
{
    bool listed = note_container(json_root(document));
    for (size_t i = 0; listed && i < document->containers.count; i++) {
        const json_cursor container = document->containers.items[i];
        for (json_cursor member = {}; listed && json_next_member(container, &member);)
            listed = note_container(member);
        for (size_t item = 0; listed && item < json_array_size(container.value); item++)
            listed = note_container(json_item(container, item));
    }
    if (document->containers.count > 0)
        qsort(document->containers.items, document->containers.count, sizeof(json_cursor),
              compare_addresses);
}

static const json_cursor *find_container(const json_cursor *at)
{
    json_document *document = at->document;
    if (at->container == document->row.value)
        return &document->row;
    if (document->containers.count == 0)
        list_containers(document);
    if (document->containers.count == 0)
        return nullptr;
    return bsearch(&(json_cursor){.value = at->container}, document->containers.items,
                   document->containers.count, sizeof(json_cursor), compare_addresses);
}

enum { PATH_SIZE = 400 };

/* Writes "a.b[2]: " backwards from the end of `buffer`. A very long path loses its start. */
static const char *write_path(json_cursor at, char buffer[PATH_SIZE])
{
    static const char ending[] = ": ", ellipsis[3] = {'.', '.', '.'};
    if (!at.container || at.document->is_being_sifted)
        return "";
    char *start = memcpy(buffer + PATH_SIZE - sizeof ending, ending, sizeof ending);
    const json_cursor *step = &at;
    for (; step && step->container; step = find_container(step)) {
        char text[80];
        const size_t length =
            (size_t)(step->key ? snprintf(text, sizeof text, ".%.64s", step->key)
                               : snprintf(text, sizeof text, "[%zu]", step->index));
        if ((size_t)(start - buffer) < length + sizeof ellipsis)
            break;
        start = memcpy(start - length, text, length);
    }
    start += *start == '.';
    if (!step || step->container)
        start = memcpy(start - sizeof ellipsis, ellipsis, sizeof ellipsis);
    return start;
}

__attribute__((format(printf, 2, 0))) static chiral_error
describe(json_cursor at, const char *format, va_list arguments)
{
    chiral_error text;
    char path[PATH_SIZE];
    error_set_list(&text, CHIRAL_ERROR_INPUT, format, arguments);
    error_set(&text, CHIRAL_ERROR_INPUT, "%s%s", write_path(at, path), text.message);
    return text;
}

void json_set_error(json_cursor at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const chiral_error text = describe(at, format, arguments);
    va_end(arguments);
    reader_set_error(at.document->source, "%s", text.message);
}

bool json_warn(json_cursor at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const chiral_error text = describe(at, format, arguments);
    va_end(arguments);
    return reader_warn(at.document->source, "%s", text.message);
}

static bool is_quoted_literal(const char *text)
{
    json_t *literal = json_loads(text, JSON_DECODE_ANY, nullptr);
    const bool result = json_is_number(literal) || json_is_boolean(literal);
    json_decref(literal);
    return result;
}

void json_set_mismatch(json_cursor at, const char *wanted)
{
    const char *text = json_string_value(at.value);
    if (text)
        json_set_error(at, "must be %s, not the text \"%.80s\"%s", wanted, text,
                       is_quoted_literal(text) ? "; numbers, true and false take no quotes" : "");
    else if (json_is_number(at.value))
        json_set_error(at, "must be %s, not %.15g", wanted, json_number_value(at.value));
    else if (json_is_array(at.value))
        json_set_error(at, "must be %s, not an array of %zu", wanted, json_array_size(at.value));
    else
        json_set_error(at, "must be %s, not %s", wanted,
                       json_is_object(at.value)  ? "an object"
                       : json_is_true(at.value)  ? "true"
                       : json_is_false(at.value) ? "false"
                                                 : "null");
}

bool json_get_object(json_cursor at)
{
    return !at.value || json_is_object(at.value) || json_fail_mismatch(at, "an object");
}

bool json_get_array(json_cursor at, size_t *count)
{
    *count = json_array_size(at.value);
    return !at.value || json_is_array(at.value) || json_fail_mismatch(at, "an array");
}

bool json_get_bool(json_cursor at, bool *value)
{
    if (!json_is_boolean(at.value))
        return !at.value || json_fail_mismatch(at, "true or false");
    *value = json_is_true(at.value);
    return true;
}

bool json_get_text(json_cursor at, const char **text)
{
    if (!json_is_string(at.value))
        return !at.value || json_fail_mismatch(at, "text in double quotes");
    *text = json_string_value(at.value);
    return true;
}

bool json_get_name(json_cursor at, const char **name)
{
    if (!json_get_text(at, name))
        return false;
    if (!at.value)
        return true;
    const reader *source = at.document->source;
    *name = arena_copy_text(&source->scene->memory, *name, json_string_length(at.value));
    return *name || fail_memory(source->error);
}

static bool is_within(const json_t *value, json_range range)
{
    return json_is_number(value) && json_number_value(value) >= range.low &&
           json_number_value(value) <= range.high;
}

static bool fail_range(json_cursor at, const char *kind, json_range range)
{
    char wanted[128];
    if (range.high < LARGEST_WHOLE)
        snprintf(wanted, sizeof wanted, "%s from %.10g to %.10g", kind, range.low, range.high);
    else if (range.low == DBL_MIN)
        snprintf(wanted, sizeof wanted, "%s above 0", kind);
    else if (range.low > -DBL_MAX)
        snprintf(wanted, sizeof wanted, "%s of at least %.10g", kind, range.low);
    else
        return json_fail_mismatch(at, kind);
    return json_fail_mismatch(at, wanted);
}

bool json_get_double(json_cursor at, json_range range, double *value)
{
    if (!is_within(at.value, range))
        return !at.value || fail_range(at, "a number", range);
    *value = json_number_value(at.value);
    return true;
}

bool json_get_float(json_cursor at, json_range range, float *value)
{
    double wide = 0;
    if (!json_get_double(at, range, &wide))
        return false;
    if (fabs(wide) > FLT_MAX)
        return json_fail(at, "%g is too large for single precision", wide);
    if (at.value)
        *value = (float)wide;
    return true;
}

static bool is_whole_within(const json_t *value, json_range range)
{
    return is_within(value, range) && json_number_value(value) == floor(json_number_value(value));
}

bool json_get_uint32(json_cursor at, uint32_t low, uint32_t high, uint32_t *value)
{
    const json_range range = {low, high};
    if (!is_whole_within(at.value, range))
        return !at.value || fail_range(at, "a whole number", range);
    *value = (uint32_t)json_number_value(at.value);
    return true;
}

bool json_get_size(json_cursor at, size_t *value)
{
    if (!is_whole_within(at.value, (json_range){0, LARGEST_WHOLE}))
        return !at.value || json_fail_mismatch(at, "a whole number from 0 to 2^53");
    *value = (size_t)json_number_value(at.value);
    return true;
}

bool json_get_index(json_cursor at, size_t count, const char *plural, chiral_id *index)
{
    if (!is_whole_within(at.value, JSON_ANY))
        return !at.value || json_fail_mismatch(at, "an index, counted from 0");
    const double value = json_number_value(at.value);
    if (value < 0 || value >= math_min((double)count, INT32_MAX))
        return json_fail(at, "index %.15g is out of range: there are %zu %s, counted from 0", value,
                         count, plural);
    *index = (chiral_id)value;
    return true;
}

static bool check_length(json_cursor at, size_t count)
{
    if (!at.value || json_array_size(at.value) == count)
        return true;
    char wanted[64];
    snprintf(wanted, sizeof wanted, "an array of %zu numbers", count);
    return json_fail_mismatch(at, wanted);
}

bool json_get_doubles(json_cursor at, json_range range, size_t count, double *values)
{
    bool valid = check_length(at, count);
    for (size_t i = 0; valid && i < count; i++)
        valid = json_get_double(json_item(at, i), range, &values[i]);
    return valid;
}

bool json_get_floats(json_cursor at, json_range range, size_t count, float *values)
{
    bool valid = check_length(at, count);
    for (size_t i = 0; valid && i < count; i++)
        valid = json_get_float(json_item(at, i), range, &values[i]);
    return valid;
}

bool json_get_vec3(json_cursor at, vec3 *value)
{
    double xyz[3];
    if (!at.value)
        return true;
    if (!json_get_doubles(at, JSON_ANY, 3, xyz))
        return false;
    *value = (vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool fail_unknown(json_cursor at, const char *kind, const char *word,
                         const char *const *words, size_t count)
{
    const char *advice = json_advice_on_word(word, words, count);
    if (advice)
        return json_fail(at, "unknown %s \"%.80s\"; %s", kind, word, advice);
    const char *suggestion = chiral_word_suggest(word, words, count);
    if (suggestion)
        return json_fail(at, "unknown %s \"%.80s\"; did you mean \"%s\"?", kind, word, suggestion);
    char list[880] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", words[i]);
    return json_fail(at, "unknown %s \"%.80s\"; the choices are: %s", kind, word,
                     count ? list : "none");
}

void json_set_unknown_member(json_cursor at, const char *kind, const char *word, json_cursor object)
{
    const char **keys = memory_allocate(json_object_size(object.value) + 1, sizeof *keys);
    size_t count = 0;
    for (json_cursor member = {}; keys && json_next_member(object, &member);)
        keys[count++] = member.key;
    if (keys)
        fail_unknown(at, kind, word, keys, count);
    else
        reader_fail_memory(at.document->source);
    free(keys);
}

bool json_get_choice(json_cursor at, const char *const *words, int *choice)
{
    const char *word = nullptr;
    if (!json_get_text(at, &word))
        return false;
    if (!word)
        return true;
    const size_t position = text_find_word(word, words);
    if (!words[position])
        return fail_unknown(at, "value", word, words, position);
    *choice = (int)position;
    return true;
}

bool json_check_keys(json_cursor at, const char *const *keys)
{
    if (!json_get_object(at))
        return false;
    for (json_cursor member = {}; json_next_member(at, &member);) {
        const size_t position = text_find_word(member.key, keys);
        if (!keys[position])
            return fail_unknown(member, "key", member.key, keys, position);
        if (!member.value)
            return json_fail(member, "is null; give it a value, or remove the key");
    }
    return true;
}
