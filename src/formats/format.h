/* Telling which format a file is in. */
#ifndef FORMATS_FORMAT_H
#define FORMATS_FORMAT_H

#include "formats/reader.h"

typedef struct file_format {
    const char *name;
    const char *basis;      /* The preset that its numbers are in by default. */
    const char *extensions; /* In lower case, each followed by a space: ".gltf .glb ". */
    bool (*recognise)(const reader *source);
    bool (*read)(reader *source);
} file_format;

/* By the contents if they tell, else by the name. Null, with an error that says what the file is
 * instead, if we have no reader for it. */
const file_format *format_identify(const reader *source);

/* Whether the contents start so, after any byte order mark and white space. */
bool format_starts_with(const reader *source, const char *text);

#endif
