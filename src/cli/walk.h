/* The files below a folder, and folders for new files. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "report.h"

/* `relative` is the end of `path`, from below the folder. False ends the walk. */
typedef bool file_visitor(void *context, const char *path, const char *relative, report *out);

/* Visits files at any depth, in the order of their names' bytes. It follows links, and passes over
 * names that start with a dot. */
bool walk_folder(const char *folder, file_visitor *visit, void *context, report *out);

/* The same, but a folder that cannot be read goes to `unreadable`. */
bool walk_past_errors(const char *folder, file_visitor *visit, file_visitor *unreadable,
                      void *context, report *out);

bool is_folder(const char *path);
bool is_same_file(const char *first, const char *second);

/* Whether a path is a folder's own, or below it. Both are absolute, without "." or "..". */
bool path_is_within(const char *path, const char *folder);

/* Whether a model beside the file has the same name but for its ending. */
bool has_namesake(const char *path);

/* Such as package.json. A file that is not JSON at all may be a broken scene. */
bool is_other_json(const char *path);

/* Makes each missing folder on the way to a file. */
bool make_folders_for(const char *path, report *out);

#endif
