/* Telling inputs apart. part.stl is "part" unless another input would be too; then it keeps its
 * ending. Names that differ only in letter case are numbered, as in "Part.stl" and "part.stl~2". */
#include "catalog.h"
#include "keys.h"
#include "paths.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t name_length(const catalog_entry *entry)
{
    return entry->keeps_ending ? strlen(entry->name) : length_without_ending(entry->name);
}

static bool index_names(const catalog *inputs, key_table *table, report *out)
{
    table->count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const catalog_entry *entry = &inputs->entries[i];
        if (!keys_add(table, key_from_name(entry->name, name_length(entry)), i, out))
            return false;
    }
    keys_sort(table);
    return true;
}

/* One spelling can lead to two files, through a link and "..". */
static bool is_repeat(const catalog_entry *a, const catalog_entry *b)
{
    return strcmp(a->name, b->name) == 0 &&
           (is_same_file(a->path, b->path) || access(b->path, F_OK) != 0);
}

static bool drop_repeats(catalog *inputs, key_table *table, report *out)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const char *name = inputs->entries[i].name;
        if (!keys_add(table, key_from_bytes(0, name, strlen(name)), i, out))
            return false;
    }
    keys_sort(table);
    for (size_t i = 1, first = 0; i < table->count; i++) {
        catalog_entry *entry = &inputs->entries[table->items[i].value];
        if (table->items[i].key != table->items[first].key) {
            first = i;
        } else if (is_repeat(&inputs->entries[table->items[first].value], entry)) {
            free(entry->path);
            free(entry->name);
            *entry = (catalog_entry){};
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->entries[i].path)
            inputs->entries[kept++] = inputs->entries[i];
    inputs->count = kept;
    return true;
}

static int by_spelling(const void *first, const void *second, void *context)
{
    const catalog_entry *entries = context;
    const size_t a = ((const keyed *)first)->value, b = ((const keyed *)second)->value;
    const int order = strcmp(entries[a].name, entries[b].name);
    return order ? order : (a > b) - (a < b);
}

/* The numbers do not depend on the order in which the inputs were given. */
static bool tell_apart(catalog *inputs, key_table alike, report *out)
{
    bool had_endings = true;
    for (size_t i = 0; i < alike.count; i++) {
        had_endings &= inputs->entries[alike.items[i].value].keeps_ending;
        inputs->entries[alike.items[i].value].keeps_ending = true;
    }
    qsort_r(alike.items, alike.count, sizeof *alike.items, by_spelling, inputs->entries);
    for (size_t i = 1; had_endings && i < alike.count; i++) {
        catalog_entry *entry = &inputs->entries[alike.items[i].value];
        char *numbered;
        if (asprintf(&numbered, "%s~%zu", entry->name, i + 1) < 0)
            return fail_memory(out);
        free(entry->name);
        entry->name = numbered;
    }
    return true;
}

bool catalog_settle_names(catalog *inputs, report *out)
{
    key_table table = {};
    bool ok = drop_repeats(inputs, &table, out);
    /* A new name may be another input's, as where there is a part.stl.obj too. */
    for (bool has_changed = true; ok && has_changed;) {
        has_changed = false;
        ok = index_names(inputs, &table, out);
        for (size_t i = 0; ok && i < table.count;) {
            const key_table alike = keys_find(&table, table.items[i].key);
            has_changed |= alike.count > 1;
            ok = alike.count == 1 || tell_apart(inputs, alike, out);
            i += alike.count;
        }
    }
    free(table.items);
    for (size_t i = 0; ok && i < inputs->count; i++)
        inputs->entries[i].name[name_length(&inputs->entries[i])] = '\0';
    return ok;
}
