#include "formats/3mf/xml.h"

#include "formats/3mf/xml_scan.h"
#include "formats/text.h"

#include <math.h>

enum { DEEPEST_RULE = 8 };

struct xml_element {
    const reader *source;
    const char *part;
    const xml_rule *rules;
    void *user;

    const char *path[DEEPEST_RULE + 1]; /* "", then the open elements that have rules. */
    size_t depth;
    uint64_t line;
    const char *texts;
    const xml_attribute *attributes, *end;
};

static void describe(const xml_element *element, chiral_error *message, const char *format,
                     va_list arguments) __attribute__((format(printf, 3, 0)));

static void describe(const xml_element *element, chiral_error *message, const char *format,
                     va_list arguments)
{
    error_set_list(message, CHIRAL_ERROR_INPUT, format, arguments);
    error_set(message, CHIRAL_ERROR_INPUT, "%s: %s, line %llu: <%s>: %s", element->source->name,
              element->part, (unsigned long long)element->line, element->path[element->depth],
              message->message);
}

void xml_set_error(const xml_element *element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    describe(element, element->source->error, format, arguments);
    va_end(arguments);
}

bool xml_warn(const xml_element *element, const char *format, ...)
{
    chiral_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(element, &warning, format, arguments);
    va_end(arguments);
    return warn(&element->source->options->warnings, element->source->error, "%s", warning.message);
}

static const xml_rule *find_rule(const xml_element *element, xml_name name)
{
    const char *space = element->texts + name.space;
    for (const xml_rule *rule = element->rules; rule->name; rule++)
        if (strcmp(rule->name, element->texts + name.local) == 0 &&
            strcmp(rule->parent, element->path[element->depth]) == 0)
            return !*space || text_is_listed(space, rule->spaces) ? rule : nullptr;
    return nullptr;
}

static bool visit_tags(void *user, const xml_batch *batch)
{
    xml_element *element = user;
    const xml_record *record = batch->record;
    const xml_rule *rule = nullptr;
    element->texts = record->texts.items;
    for (size_t i = 0; i < record->tags.count; i++) {
        const xml_tag *tag = &record->tags.items[i];
        const size_t depth = batch->depth + tag->depth;
        element->line = batch->line + tag->line;
        if (depth >= XML_DEEPEST)
            return xml_fail(element, "elements are nested too deep; the limit is %d levels",
                            XML_DEEPEST);
        if (depth > element->depth || depth == DEEPEST_RULE)
            continue;
        element->depth = depth;
        if (i == 0 || tag->depth != tag[-1].depth || tag->name.local != tag[-1].name.local)
            rule = find_rule(element, tag->name);
        if (!rule && depth == 0 && tag->name.space > 0)
            return reader_fail(element->source, "%s is not 3MF: its root is <%.40s> of %s",
                               element->part, element->texts + tag->name.local,
                               element->texts + tag->name.space);
        if (!rule)
            continue;
        element->path[++element->depth] = rule->name;
        element->attributes =
            tag->end > 0 ? record->attributes.items + (i > 0 ? tag[-1].end : 0) : nullptr;
        element->end = tag->end > 0 ? record->attributes.items + tag->end : nullptr;
        if (rule->open && !rule->open(element->user, element))
            return false;
    }
    return true;
}

bool xml_read(const package *owner, chiral_id part, const xml_rule *rules, void *user)
{
    package_stream stream;
    if (!package_begin(owner, part, &stream))
        return false;
    xml_element element = {owner->source, stream.name, rules, user, .path = {""}};
    const bool done = xml_scan(&stream, rules->spaces != nullptr, visit_tags, &element);
    package_end(&stream);
    return done;
}

/* Names are short, and mostly differ at once. */
static inline bool is_same_name(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static inline const xml_attribute *find_attribute(const xml_element *element, const char *space,
                                                  const char *name)
{
    for (const xml_attribute *at = element->attributes; at != element->end; at++)
        if (is_same_name(element->texts + at->name.local, name) &&
            is_same_name(element->texts + at->name.space, space))
            return at;
    return nullptr;
}

const char *xml_text_in(const xml_element *element, const char *space, const char *name)
{
    const xml_attribute *found = find_attribute(element, space, name);
    return found ? element->texts + found->text : nullptr;
}

const char *xml_namespace(const xml_element *element, const char *prefix)
{
    return xml_text_in(element, XML_DECLARATIONS, prefix);
}

bool xml_require(const xml_element *element, const char *name)
{
    return xml_text(element, name) || xml_fail(element, "%s is missing", name);
}

bool xml_get_choice(const xml_element *element, const char *name, const char *const *words,
                    int *choice)
{
    const char *text = xml_text(element, name);
    for (int i = 0; text && words[i]; i++) {
        if (text_same_letters(text, words[i], strlen(words[i]) + 1)) {
            *choice = i;
            return true;
        }
    }
    return !text || xml_fail(element, "%s=\"%.40s\" is not known", name, text);
}

static bool store_number(const xml_element *element, const char *name, double value, size_t place,
                         double *reals, uint32_t *wholes)
{
    if (wholes && !(value >= 0 && value <= INT32_MAX && value == (uint32_t)value))
        return xml_fail(element, "%s: %g is not a whole number from 0 to %d", name, value,
                        INT32_MAX);
    if (wholes)
        wholes[place] = (uint32_t)value;
    if (reals)
        reals[place] = value;
    return true;
}

/* Into whichever of `reals` and `wholes` is not null. */
static inline bool get_list(const xml_element *element, const char *name, size_t most,
                            double *reals, uint32_t *wholes, size_t *count)
{
    const xml_attribute *stated = find_attribute(element, "", name);
    size_t found = stated && !isnan(stated->number);
    if (found > 0 && !store_number(element, name, stated->number, 0, reals, wholes))
        return false;
    const char *at = stated && found == 0 ? text_skip_space(element->texts + stated->text) : "";
    for (; *at && found < most; found++) {
        double value;
        const char *end = text_read_number(at, &value);
        if (end != text_word_end(at))
            return xml_fail(element, "%s: '%.*s' %s", name, text_quoted_length(at), at,
                            text_number_fault(at));
        if (!store_number(element, name, value, found, reals, wholes))
            return false;
        at = text_skip_space(end);
    }
    if (count)
        *count = found;
    if (!*at && (count || found == most))
        return true;
    return xml_require(element, name) &&
           xml_fail(element, "%s must have %s%zu number%s", name, count ? "at most " : "", most,
                    most > 1 ? "s" : "");
}

bool xml_get_numbers(const xml_element *element, const char *name, size_t most, double *values,
                     size_t *count)
{
    return get_list(element, name, most, values, nullptr, count);
}

bool xml_get_wholes(const xml_element *element, const char *name, size_t most, uint32_t *values,
                    size_t *count)
{
    return get_list(element, name, most, nullptr, values, count);
}
