#include "paths.h"

#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

size_t length_without_ending(const char *path)
{
    const char *name = basename(path), *dot = strrchr(name, '.');
    /* What is left must not be a name like "." or "..". */
    return dot && dot > name + strspn(name, ".") ? (size_t)(dot - path) : strlen(path);
}

bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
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

bool find_full_name(const char *path, char full[FULL_PATH_SIZE], report *out)
{
    for (const char *rest = basename(path);;) {
        char folder[PATH_MAX + 1];
        snprintf(folder, sizeof folder, "%.*s.", (int)(rest - path), path);
        if (realpath(folder, full)) {
            snprintf(full + (full[1] ? strlen(full) : 0), PATH_MAX + 1, "/%s", rest);
            return true;
        }
        if (rest == path)
            return fail_system(out, "%s: its folder cannot be found", path);
        for (rest--; rest > path && rest[-1] != '/';)
            rest--;
    }
}

void find_way(const char *from, const char *to, char way[WAY_SIZE])
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    char *end = way;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        end = stpcpy(end, "../");
    stpcpy(end == way ? stpcpy(way, "./") : end, to + shared);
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
    json_t *root = text_ends_with(path, ".json") ? json_load_file(path, 0, nullptr) : nullptr;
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
