/* What the tests of compare and test share. */
#ifndef TESTS_CLI_GOLDENS_H
#define TESTS_CLI_GOLDENS_H

#include "cli/runs.h"

/* Runs chiral, and checks its exit status alone. */
outcome expect_status(const char *arguments, int status);

/* Replaces the first `old` in a file, which must have one. */
void edit_text(const char *path, const char *old, const char *new);

/* A lit scene with one camera: a "wall" that fills the picture, and before it a "ball" and, partly
 * behind that, an "arrow" that points right. */
void write_room(const char *path);

#endif
