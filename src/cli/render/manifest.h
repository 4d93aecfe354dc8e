/* The JSON Lines file with a record for each input. Records are appended as they come, so that a
 * killed run loses none, and only the last for each name is left when a run ends. */
#ifndef CLI_RENDER_MANIFEST_H
#define CLI_RENDER_MANIFEST_H

#include "catalog.h"
#include "job/naming.h"
#include "keys.h"

#include <glob.h>

/* Starts as all zeros, and without manifest_open it keeps nothing. */
typedef struct manifest {
    char *path;
    FILE *file;
    size_t appended; /* Bytes, by this run. */

    glob_t earlier;    /* This manifest, and those of other shards beside it. */
    key_table records; /* Where in those each name's records are. */
} manifest;

/* `whole` is the name for a job that is not split. Close the manifest even if this fails. */
bool manifest_open(manifest *book, const char *whole, const request *asked, report *out);
/* The same for manifest.jsonl in the pictures' folder. */
bool manifest_open_beside(manifest *book, const output_patterns *patterns, const request *asked,
                          report *out);
void manifest_close(manifest *book);

/* For --resume: the last record of the name in each earlier manifest. Null if memory is out. */
json_t *manifest_recall(const manifest *book, const char *name);

bool manifest_append(manifest *book, const json_t *record, report *out);

/* Deletes the file if all that it holds is this run's, and tells whether it did. */
bool manifest_withdraw(const manifest *book);

/* Leaves one record for each name: those of earlier runs, and then the catalog's in its order. */
bool manifest_compact(manifest *book, const catalog *inputs, report *out);

#endif
