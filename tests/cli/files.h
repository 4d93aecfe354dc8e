/* Writing the program's inputs, and reading what it leaves. */
#ifndef TESTS_CLI_FILES_H
#define TESTS_CLI_FILES_H

#include "support/scratch.h"

#include <jansson.h>
#include <stdint.h>

void write_bytes(const char *path, const void *bytes, size_t size);

/* Replaces the first `old` in a file, which must have one. */
void edit_text(const char *path, const char *old, const char *new);

char *read_whole(const char *path, size_t *size); /* Ends in a zero; free it. */
bool files_are_equal(const char *first, const char *second);
bool exists(const char *path);

/* The files below a folder, hidden ones too, in order and each followed by a space. */
const char *files_below(const char *folder);

/* Release these. A manifest's lines become an array. */
json_t *read_json(const char *path);
json_t *read_manifest(const char *path);

/* As 0xrrggbbaa. */
uint32_t pixel_of(const char *png, uint32_t x, uint32_t y);

/* The `index`th number of a .npy file of floats or integers. */
double npy_value(const char *path, size_t index);

#endif
