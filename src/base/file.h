/* Reading whole files, and replacing them atomically. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/pool.h"

#include <chiral/core.h>

#include <limits.h>

/* A block from memory_allocate. The MEMORY_SLACK bytes after its end are zero. */
typedef struct blob {
    uint8_t *bytes;
    size_t size;
} blob;

/* What messages call an input: its path, or "standard input" for "-". */
const char *file_input_name(const char *path);

/* Fails with CHIRAL_ERROR_INPUT and a message that starts with that name. */
bool file_read(const char *path, uint64_t max_size, blob *contents, chiral_error *error);

/* Returns a descriptor for the caller to close, or -1. */
int file_open(const char *path, chiral_error *error);

/* As file_read, for the rest of an open file that `name` stands for. `pool` may be null. */
bool file_read_descriptor(int descriptor, const char *name, uint64_t max_size, thread_pool *pool,
                          blob *contents, chiral_error *error);

/* Reads a stretch of a regular file, on any thread. False unless all of it is there. */
bool file_read_at(int descriptor, uint64_t offset, void *bytes, size_t size);

typedef struct byte_span {
    const void *bytes;
    size_t size;
} byte_span;

/* Writes the pieces one after another. A regular file is replaced whole or not at all; "-" is
 * standard output. Fails with CHIRAL_ERROR_SYSTEM. */
bool file_replace(const char *path, const byte_span *pieces, size_t count, chiral_error *error);

/* The same for a file whose pieces are not all there at once. */
typedef struct file_writer {
    const char *path;
    int descriptor;                             /* Or -1. */
    int cause;                                  /* The errno value of the first failure, or 0. */
    char target[PATH_MAX], temporary[PATH_MAX]; /* Only a regular file has a temporary one. */
} file_writer;

/* One of the last two must follow, whatever fails. Any thread may add, but only one at a time. */
void file_writer_open(file_writer *writer, const char *path);
bool file_writer_add(file_writer *writer, const byte_span *pieces, size_t count);
bool file_writer_finish(file_writer *writer, chiral_error *error);
void file_writer_abandon(file_writer *writer);

#endif
