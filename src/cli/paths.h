/* Questions about files and their names, and folders for new files. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "report.h"

#include <limits.h>

enum { FULL_PATH_SIZE = 2 * PATH_MAX, WAY_SIZE = 4 * FULL_PATH_SIZE };

/* The length of a path without its last name's ending. */
size_t length_without_ending(const char *path);

bool is_standard_input(const char *path);
bool is_folder(const char *path);
bool is_same_file(const char *first, const char *second);

/* Whether a path is a folder's own, or below it. Both are absolute, without "." or "..". */
bool path_is_within(const char *path, const char *folder);

/* A file's absolute name, with the links among its folders followed. Folders that do not exist yet,
 * such as another shard's, stay as they are typed. */
bool find_full_name(const char *path, char full[FULL_PATH_SIZE], report *out);

/* From the folder of one full name to another, such as "../pictures/a.png". */
void find_way(const char *from, const char *to, char way[WAY_SIZE]);

/* Whether a model beside the file has the same name but for its ending. */
bool has_namesake(const char *path);

/* Such as package.json. A file that is not JSON at all may be a broken scene. */
bool is_other_json(const char *path);

/* Makes each missing folder on the way to a file. */
bool make_folders_for(const char *path, report *out);

#endif
