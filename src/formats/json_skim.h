/* Finding places in JSON text without parsing it. Only brackets, commas and strings matter here, so
 * what is found in invalid text means nothing, but lies within it. */
#ifndef FORMATS_JSON_SKIM_H
#define FORMATS_JSON_SKIM_H

#include <stddef.h>

/* What follows `mark` and the white space around it, or null if it is not next. */
const char *json_skim_past(const char *at, const char *end, char mark);

/* From the start of a member to that of its value, or null. */
const char *json_skim_key(const char *member, const char *end);

/* Where the value of an object's first member named `key` starts, or null. `object` is at or before
 * its opening brace. */
const char *json_skim_to_member(const char *object, const char *end, const char *key);

/* From the start of an item or a member: the first comma of the same container that is `least`
 * bytes on, or else its closing bracket, or else `end`. */
const char *json_skim_items(const char *item, const char *end, size_t least);

#endif
