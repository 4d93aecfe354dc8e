/* Formats that we do not read, so that a message can name them and the way forward. */
#ifndef FORMATS_FOREIGN_H
#define FORMATS_FOREIGN_H

#include "formats/reader.h"

/* A description that can follow "this is", or null. */
const char *foreign_by_contents(const reader *source);
const char *foreign_by_name(const reader *source);

#define FOREIGN_UTF16 "UTF-16 text; save it as UTF-8"
bool foreign_is_utf16(const blob *file);

#endif
