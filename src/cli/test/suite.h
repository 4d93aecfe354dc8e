/* The inputs of a run, and the files in the golden folder that belong to them.
 *
 * An input's NAME is its path below the folder that it was found in, without ".json". Its goldens
 * are NAME.golden, the record, and NAME.png or a NAME@VIEW.png for each view. */
#ifndef CLI_TEST_SUITE_H
#define CLI_TEST_SUITE_H

#include "options.h"

#include <limits.h>

#define RECORD_ENDING ".golden"
#define PICTURE_ENDING ".png"

/* The members are objects whose keys and values are bytes from the file system. */
typedef struct suite {
    const request *asked;
    json_t *inputs; /* Each name's path, in order. */
    json_t *views;  /* The names of each one's views, as keys, once it has been tested. */
} suite;

/* Starts from all zeros; release it even if this fails. It adds "passed_over" to the results: the
 * files in folders that are only parts of a scene, or are JSON of another kind. */
bool suite_find(suite *tests, const request *asked, report *out);
void suite_release(suite *tests);

/* The path of a golden file. `view` may be empty. */
bool suite_path(const suite *tests, const char *name, const char *view, const char *ending,
                char path[PATH_MAX], report *out);

/* Whether the name is that of an input, or of a record. */
bool suite_knows(const suite *tests, const char *name);

/* Fails if --prune could take a texture for a golden. */
bool suite_check_pruning(const suite *tests, report *out);

/* Adds "stale" and "pruned" to the results, once every input has been tested. */
bool suite_sweep(const suite *tests, bool may_prune, report *out);

#endif
