#include "formats/name_table.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_entry {
    const char *name; /* Null in a free slot. */
    size_t length;
    chiral_id id;
} name_entry;

/* The name's slot, or the free one where it belongs: FNV-1a, then linear probing. */
static name_entry *slot_for(const name_table *table, const char *name, size_t length)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)name[i]) * UINT64_C(0x100000001b3);
    for (size_t slot = hash ^ hash >> 32;; slot++) {
        name_entry *entry = &table->entries[slot & (table->capacity - 1)];
        if (!entry->name || (entry->length == length && memcmp(entry->name, name, length) == 0))
            return entry;
    }
}

static bool grow(name_table *table)
{
    name_table grown = *table;
    grown.capacity = table->capacity ? 2 * table->capacity : 16;
    grown.entries = memory_allocate_zeroed(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        const name_entry *entry = &table->entries[i];
        if (entry->name)
            *slot_for(&grown, entry->name, entry->length) = *entry;
    }
    free(table->entries);
    *table = grown;
    return true;
}

bool name_table_find(const name_table *table, const char *name, size_t length, chiral_id *id)
{
    const name_entry *entry = table->count > 0 ? slot_for(table, name, length) : nullptr;
    if (!entry || !entry->name)
        return false;
    *id = entry->id;
    return true;
}

bool name_table_set(name_table *table, const char *name, size_t length, chiral_id id)
{
    if (2 * table->count >= table->capacity && !grow(table))
        return false;
    name_entry *entry = slot_for(table, name, length);
    if (!entry->name) {
        entry->name = arena_copy_text(&table->names, name, length);
        if (!entry->name)
            return false;
        entry->length = length;
        table->count++;
    }
    entry->id = id;
    return true;
}

void name_table_release(name_table *table)
{
    free(table->entries);
    arena_release(&table->names);
    *table = (name_table){};
}
