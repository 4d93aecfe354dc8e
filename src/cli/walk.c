#include "walk.h"

#include "text.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool fail_reading(const char *path, int cause, report *out)
{
    report_set_error(out, CHIRAL_ERROR_INPUT, "%s: cannot be read: %s", path, strerror(cause));
    return false;
}

bool walk_folder(const char *folder, file_visitor *visit, void *context, report *out)
{
    return walk_past_errors(folder, visit, NULL, context, out);
}

bool walk_past_errors(const char *folder, file_visitor *visit, file_visitor *unreadable,
                      void *context, report *out)
{
    /* A logical walk still tells files from folders, and each entry is half the size. */
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOSTAT, by_name);
    if (!tree)
        return fail_reading(folder, errno, out);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(tree));) {
        const int kind = entry->fts_info;
        const char *below = entry->fts_path + strnlen(entry->fts_path, strlen(folder));
        below += strspn(below, "/");
        if (entry->fts_level > 0 && entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR) {
            ok = unreadable ? unreadable(context, entry->fts_path, below, out)
                            : fail_reading(entry->fts_path, entry->fts_errno, out);
        } else if (kind == FTS_F || kind == FTS_SLNONE || kind == FTS_NS) {
            /* A broken link is visited too, so that reading it fails instead of nothing. */
            ok = visit(context, entry->fts_path, below, out);
        }
    }
    fts_close(tree);
    return ok;
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *first, const char *second)
{
    char a[PATH_MAX], b[PATH_MAX];
    return realpath(first, a) && realpath(second, b) && strcmp(a, b) == 0;
}

bool path_is_within(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

bool has_namesake(const char *path)
{
    static const char *const endings[] = {".gltf", ".glb", ".obj", ".ply", ".stl", ".3mf"};
    const char *dot = strrchr(basename(path), '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++) {
        char other[PATH_MAX];
        snprintf(other, sizeof other, "%.*s%s", (int)(dot - path), path, endings[i]);
        if (!text_ends_with(path, endings[i]) && access(other, F_OK) == 0)
            return true;
    }
    return false;
}

bool is_other_json(const char *path)
{
    json_t *root = text_ends_with(path, ".json") ? json_load_file(path, 0, NULL) : NULL;
    const bool is_other = root && !json_object_get(root, "nodes");
    json_decref(root);
    return is_other;
}

bool make_folders_for(const char *path, report *out)
{
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (!is_folder(folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fail_system(out, "%s: the folder cannot be made: %s", folder, strerror(errno));
    }
    return true;
}
