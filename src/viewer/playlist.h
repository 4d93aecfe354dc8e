/* The files that the arrow keys go through. */
#ifndef VIEWER_PLAYLIST_H
#define VIEWER_PLAYLIST_H

#include "report.h"

typedef struct playlist_entry {
    char *path;
    bool was_dropped; /* So options that name parts of a file were not meant for it. */
} playlist_entry;

/* Starts as all zeros. */
typedef struct playlist {
    playlist_entry *entries;
    size_t count, current;
} playlist;

/* Adds a file, or the models and scenes below a folder, and goes to the first of them. A dropped
 * file that is there already is not added again. */
bool playlist_add(playlist *list, const char *path, bool was_dropped, report *out);

/* Takes out the current file, and goes to the one at `path`. */
void playlist_go_back(playlist *list, const char *path);

void playlist_release(playlist *list);

#endif
