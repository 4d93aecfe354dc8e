/* Finding places in JSON text without parsing it. Only brackets, commas and strings matter here, so
 * what is found in invalid text means nothing, but lies within it. */
#ifndef FORMATS_JSON_SKIM_H
#define FORMATS_JSON_SKIM_H

#include <stddef.h>

/* Where the value of an object's first member named `key` starts, or NULL. `object` is at or before
 * its opening brace. */
const char *json_skim_to_member(const char *object, const char *end, const char *key);

/* From the start of an item or a member: the first comma of the same container that is `least`
 * bytes on, or else its closing bracket, or else `end`. */
const char *json_skim_items(const char *item, const char *end, size_t least);

#endif
