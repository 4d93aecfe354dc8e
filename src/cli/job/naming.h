/* The kinds of file that render writes, and the pattern that the options give each one's names. */
#ifndef CLI_JOB_NAMING_H
#define CLI_JOB_NAMING_H

#include "options.h"
#include "pattern.h"

/* Below PASS_COUNT a kind is a pass, with a file for each picture. The rest have one for each
 * input. */
typedef enum output_kind {
    OUTPUT_MOVIE = PASS_COUNT,
    OUTPUT_SHEET,
    OUTPUT_CAMERAS,
    OUTPUT_LABELS,
    OUTPUT_TRANSFORMS,
    OUTPUT_KINDS
} output_kind;

typedef struct output_patterns {
    char *of[OUTPUT_KINDS]; /* Null where none is asked for. */
    const char *overview;   /* A sheet of all inputs, in place of one for each; or null. */
    bool has_folder;        /* One was given as a folder. */
    bool makes_folders;     /* Those that are missing are made, where names are not all typed. */
} output_patterns;

static inline bool output_is_pass(output_kind kind)
{
    return kind < (output_kind)PASS_COUNT;
}

/* A JSON file that describes the pictures. */
static inline bool output_is_document(output_kind kind)
{
    return kind >= OUTPUT_CAMERAS;
}

const char *output_kind_name(output_kind kind);

/* Completes the folders among the outputs, and checks that each pattern tells apart all that it
 * names. Starts from all zeros; release them even if this fails. */
bool patterns_read(output_patterns *patterns, const request *asked, bool is_for_many, report *out);
void patterns_release(output_patterns *patterns);

/* Fails if a pass's name has no {view}. For views that are counted only once the job is open. */
bool patterns_check_views(const output_patterns *patterns, report *out);

#endif
