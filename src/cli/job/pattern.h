/* A file's name in which {name}, {view} and {frame} stand for the input, the camera and the moment.
 */
#ifndef CLI_JOB_PATTERN_H
#define CLI_JOB_PATTERN_H

#include "report.h"

#include <limits.h>

typedef enum field { FIELD_NAME, FIELD_VIEW, FIELD_FRAME, FIELD_NONE } field;

/* What the placeholders stand for. */
typedef struct output_place {
    const char *name;
    const char *view_word; /* For a {view} without padding; null for the number. */
    size_t view, frame;
} output_place;

bool pattern_has(const char *pattern, field wanted);
bool pattern_has_any(const char *pattern);

bool pattern_expand(const char *pattern, const output_place *place, char path[PATH_MAX],
                    report *out);

/* The folder that all of a pattern's files are below, with its slash; it may be empty. */
void pattern_folder(const char *pattern, char folder[PATH_MAX]);

/* These fail on braces around anything else, and on placeholders that run together. */
bool pattern_check_spelling(const char *pattern, report *out);
bool pattern_check_neighbours(const char *pattern, bool is_for_many, report *out);

#endif
