/* The files below a folder. */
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

#endif
