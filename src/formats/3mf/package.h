/* The ZIP archive that holds a 3MF file's parts. */
#ifndef FORMATS_3MF_PACKAGE_H
#define FORMATS_3MF_PACKAGE_H

#include "formats/reader.h"

#include <zip.h>

#define ZIP_FUNCTIONS(X)                                                                           \
    X(source_buffer_create)                                                                        \
    X(source_free)                                                                                 \
    X(open_from_source)                                                                            \
    X(discard)                                                                                     \
    X(get_num_entries)                                                                             \
    X(get_error)                                                                                   \
    X(stat_index)                                                                                  \
    X(fopen_index)                                                                                 \
    X(fread)                                                                                       \
    X(fclose)                                                                                      \
    X(file_get_error)

typedef struct package {
    const reader *source;
    struct {
#define POINTER(name) typeof(zip_##name) *name; /* NOLINT(bugprone-macro-parentheses) */
        ZIP_FUNCTIONS(POINTER)
#undef POINTER
    } zip;
    zip_t *archive;
    name_table parts;
} package;

/* One part being unpacked. */
typedef struct package_stream {
    const package *owner;
    const char *name;
    zip_file_t *file;
    uint64_t left;
} package_stream;

/* Call package_close whether or not it succeeds. */
bool package_open(package *opened, const reader *source);
void package_close(package *opened);

/* Letter case, percent escapes and a leading slash make no difference. CHIRAL_NONE if absent. */
chiral_id package_find(const package *owner, const char *name);
const char *package_name(const package *owner, chiral_id part);

/* Counts the part's size against the limits. Call package_end if it succeeds. */
bool package_begin(const package *owner, chiral_id part, package_stream *stream);
void package_end(package_stream *stream);

/* `size` is at most what is left. The read that reaches the end verifies the checksum. */
bool package_read(package_stream *stream, void *bytes, size_t size);

/* The whole part, in `memory`, with a zero byte after it. */
bool package_unpack(const package *owner, chiral_id part, arena *memory, byte_span *contents);

#endif
