/* Reading an XML part element by element, with messages that name the part and the line.
 *
 * Elements are known by their parent, their name and their namespace. One in no namespace, as
 * scripts write them, is taken at its word. A getter leaves its result alone where the attribute is
 * absent. */
#ifndef FORMATS_3MF_XML_H
#define FORMATS_3MF_XML_H

#include "formats/3mf/package.h"

typedef struct xml_element xml_element;

typedef struct xml_rule {
    const char *parent;        /* "" for the root. */
    const char *const *spaces; /* They end with null. Null in a part that has no namespaces. */
    const char *name;          /* Null ends a list of rules. */
    bool (*open)(void *user, const xml_element *element); /* May be null. */
} xml_rule;

/* An element that no rule names is skipped with all that it holds. */
bool xml_read(const package *owner, chiral_id part, const xml_rule *rules, void *user);

/* Both put "FILE: PART, line N: <element>: " before the message. */
void xml_set_error(const xml_element *element, const char *format, ...) PRINTF_LIKE(2);
#define xml_fail(...) (xml_set_error(__VA_ARGS__), false)
bool xml_warn(const xml_element *element, const char *format, ...) PRINTF_LIKE(2)
    __attribute__((warn_unused_result));

/* These give null if it is absent. Only an attribute with a prefix is in a namespace. */
const char *xml_text_in(const xml_element *element, const char *space, const char *name);

static inline const char *xml_text(const xml_element *element, const char *name)
{
    return xml_text_in(element, "", name);
}

/* What the element itself declares a prefix to stand for. */
const char *xml_namespace(const xml_element *element, const char *prefix);

bool xml_require(const xml_element *element, const char *name);

/* The position of the value among `words`, which end with null. */
bool xml_get_choice(const xml_element *element, const char *name, const char *const *words,
                    int *choice);

/* A list of up to `most` numbers. `count` gets how many there are; if it is null, the attribute is
 * required and must have them all. Whole numbers run from 0 to 2^31 - 1. */
bool xml_get_numbers(const xml_element *element, const char *name, size_t most, double *values,
                     size_t *count);
bool xml_get_wholes(const xml_element *element, const char *name, size_t most, uint32_t *values,
                    size_t *count);

static inline bool xml_get_whole(const xml_element *element, const char *name, uint32_t *value)
{
    return xml_get_wholes(element, name, 1, value, &(size_t){});
}

static inline bool xml_need_whole(const xml_element *element, const char *name, uint32_t *value)
{
    return xml_get_wholes(element, name, 1, value, nullptr);
}

#endif
