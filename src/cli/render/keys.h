/* Finding things by a 64-bit hash, in 16 bytes each, however long their names are. */
#ifndef CLI_RENDER_KEYS_H
#define CLI_RENDER_KEYS_H

#include "report.h"

typedef struct keyed {
    uint64_t key;
    size_t value;
} keyed;

/* Starts as all zeros; release `items` with free(). */
typedef struct key_table {
    keyed *items;
    size_t count;
} key_table;

bool keys_add(key_table *table, uint64_t key, size_t value, report *out);

/* By key, and then by value. */
void keys_sort(key_table *table);

/* The run of a sorted table's items that have the key. */
key_table keys_find(const key_table *table, uint64_t key);

/* `key` is 0, or that of the bytes so far. */
uint64_t key_from_bytes(uint64_t key, const void *bytes, size_t size);

/* Equal for names that a file system which ignores letter case would take for one. */
uint64_t key_from_name(const char *name, size_t length);

#endif
