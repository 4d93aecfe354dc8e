/* Running the chiral program in a scratch folder, and reading its report. */
#ifndef TESTS_CLI_PROGRAM_H
#define TESTS_CLI_PROGRAM_H

#include "cli/files.h"
#include "cli/inputs.h"
#include "support/check.h"

#include <chiral/chiral.h>

#include <jansson.h>

/* As by printf. It lasts until eight more have been made. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A shell command that must succeed, in which $chiral is the program. Returns its output, which is
 * valid until the next. */
const char *shell(const char *command);

/* Valid until the next run. */
typedef struct outcome {
    int status;
    const char *output, *messages;
    const json_t *json; /* The output, if it is JSON. */
} outcome;

/* The arguments go through the shell, so they may redirect. */
outcome run_chiral(const char *arguments);
void forget_last_run(void);

/* These run it, and check its status alone, for silent success, or for one line with `message`. */
outcome expect_status(const char *arguments, int status);
outcome expect_success(const char *arguments);
outcome expect_failure(const char *arguments, int status, const char *message);

/* The report of `render ARGUMENTS --size 16x16 --json`, which must give the status. */
const json_t *render_small(const char *arguments, int status);

/* The value at a path such as "camera.eye.2", which must exist. */
const json_t *json_at(const json_t *root, const char *path);
double number_at(const json_t *root, const char *path);
const char *text_at(const json_t *root, const char *path);

#endif
