/* Runs of chiral render over many inputs or views, and what they leave. */
#ifndef TESTS_CLI_RUNS_H
#define TESTS_CLI_RUNS_H

#include "cli/program.h"

/* A shell command that must succeed, in which $chiral is the program. Returns its output, which is
 * valid until the next. */
const char *shell(const char *command);

/* The files below a folder, hidden ones too, in order and each followed by a space. */
const char *files_below(const char *folder);

/* Runs `render ARGUMENTS --size 16x16 --json`, which must give the status, and returns the report.
 */
const json_t *render_small(const char *arguments, int status);

/* A manifest's lines as an array. Release it. */
json_t *read_manifest(const char *path);

#endif
