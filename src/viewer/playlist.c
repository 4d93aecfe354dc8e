#include "playlist.h"

#include "heap.h"
#include "paths.h"
#include "walk.h"

#include <stdlib.h>
#include <string.h>

static bool go_to(playlist *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->entries[i].path, path) == 0) {
            list->current = i;
            return true;
        }
    return false;
}

static bool append(playlist *list, const char *path, report *out)
{
    playlist_entry *entries = grow_by_one(list->entries, list->count, sizeof *entries);
    if (!entries)
        return fail_memory(out);
    list->entries = entries;
    char *copy = strdup(path);
    if (!copy)
        return fail_memory(out);
    list->entries[list->count++] = (playlist_entry){.path = copy};
    return true;
}

static bool append_if_model(void *list, const char *path, const char *, report *out)
{
    return !chiral_path_is_input(path) || is_other_json(path) || append(list, path, out);
}

bool playlist_add(playlist *list, const char *path, bool was_dropped, report *out)
{
    if (was_dropped && go_to(list, path))
        return true;
    const size_t first = list->count;
    const bool ok =
        is_folder(path) ? walk_folder(path, append_if_model, list, out) : append(list, path, out);
    for (size_t i = first; i < list->count; i++)
        list->entries[i].was_dropped = was_dropped;
    if (!ok)
        return false;
    if (list->count == first)
        return fail_input(out, "%s: the folder holds no model or scene", path);
    list->current = first;
    return true;
}

void playlist_go_back(playlist *list, const char *path)
{
    playlist_entry *entry = &list->entries[list->current];
    free(entry->path);
    memmove(entry, entry + 1, (--list->count - list->current) * sizeof *entry);
    list->current = 0;
    go_to(list, path);
}

void playlist_release(playlist *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->entries[i].path);
    free(list->entries);
}
