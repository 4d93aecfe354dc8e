#include "formats/side_file.h"

#include "formats/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

typedef enum search_result { FOUND, MISSING, OUTSIDE, FORBIDDEN, OUT_OF_MEMORY } search_result;

static const char separators[] = "/\\";

static bool is_below(const char *root, const char *path)
{
    const size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(root, path, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* Sets `path` to the real path of `name` in `folder`. */
static bool resolve(const char *folder, const char *name, char path[PATH_MAX])
{
    char joined[PATH_MAX];
    errno = ENAMETOOLONG;
    return snprintf(joined, sizeof joined, "%s/%s", folder, name) < PATH_MAX &&
           realpath(joined, path);
}

/* In the thread's locale. Names that are not valid there may still be the same in ASCII. */
static bool same_but_for_case(const char *a, const char *b)
{
    wchar_t wide_a[NAME_MAX + 1], wide_b[NAME_MAX + 1];
    return text_same_letters(a, b, strlen(b) + 1) ||
           (mbstowcs(wide_a, a, COUNT_OF(wide_a)) < COUNT_OF(wide_a) &&
            mbstowcs(wide_b, b, COUNT_OF(wide_b)) < COUNT_OF(wide_b) &&
            wcscasecmp(wide_a, wide_b) == 0);
}

/* Succeeds if exactly one entry matches, so the order of the listing cannot matter. */
static bool resolve_in_any_case(const char *folder, const char *name, char path[PATH_MAX])
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    DIR *listing = utf8 || errno != ENOMEM ? opendir(folder) : nullptr;
    size_t matches = 0;
    if (listing) {
        locale_t callers = uselocale(utf8); /* Null changes nothing. */
        for (const struct dirent *entry; (entry = readdir(listing));)
            matches +=
                same_but_for_case(entry->d_name, name) && resolve(folder, entry->d_name, path);
        uselocale(callers);
        closedir(listing);
        errno = ENOENT;
    }
    if (utf8)
        freelocale(utf8);
    return matches == 1;
}

/* Follows `route` from `start` one name at a time. Whether something exists outside the root never
 * shows in the result. */
static search_result walk(const char *root, const char *start, const char *route, side_file *file)
{
    snprintf(file->path, sizeof file->path, "%s", start);
    while (*(route += strspn(route, separators))) {
        const size_t length = strcspn(route, separators);
        char name[NAME_MAX + 1];
        if (length > NAME_MAX)
            return MISSING;
        snprintf(name, sizeof name, "%.*s", (int)length, route);
        route += length;

        memcpy(file->folder, file->path, strlen(file->path) + 1);
        if (resolve(file->folder, name, file->path))
            continue;
        if (!is_below(root, file->folder))
            return OUTSIDE;
        if (errno != ENOENT || !resolve_in_any_case(file->folder, name, file->path))
            return errno == ENOMEM ? OUT_OF_MEMORY : errno == EACCES ? FORBIDDEN : MISSING;
    }
    return is_below(root, file->path) ? FOUND : OUTSIDE;
}

static search_result search_route(const reader *source, const char *route, side_file *file)
{
    const bool has_drive = route[0] && route[1] == ':' && strspn(route + 2, separators) > 0;
    const bool is_absolute = strspn(route, separators) > 0;
    const search_result result =
        walk(source->root, is_absolute ? "/" : source->folder, route, file);
    if (result == FOUND || result == OUT_OF_MEMORY || !(has_drive || is_absolute))
        return result;

    /* The folders of the machine that wrote the model may end like those that came with it. */
    for (const char *tail = route; (tail = strpbrk(tail, separators));) {
        tail += strspn(tail, separators);
        const search_result nearby =
            *tail ? walk(source->root, source->folder, tail, file) : MISSING;
        if (nearby == FOUND || nearby == OUT_OF_MEMORY)
            return nearby;
    }
    return result;
}

/* Failing that, the name may be escaped as in a URI, or the file be where Blender unpacks images.
 */
static search_result search(const reader *source, const char *route, side_file *file)
{
    const search_result result = search_route(source, route, file);
    if (result == FOUND || result == OUT_OF_MEMORY)
        return result;
    char decoded[PATH_MAX], unpacked[PATH_MAX];
    search_result other = MISSING;
    if (text_decode_percents(route, decoded) < strlen(route))
        other = search_route(source, decoded, file);
    const char *name = decoded + strlen(decoded);
    while (name > decoded && !strchr(separators, name[-1]))
        name--;
    /* A route that climbs out may well lead to a file, which one of the same name cannot replace.
     */
    if (other != FOUND && other != OUT_OF_MEMORY && *name && !strstr(decoded, "..") &&
        snprintf(unpacked, sizeof unpacked, "textures/%s", name) < PATH_MAX)
        other = walk(source->root, source->folder, unpacked, file);
    return other == FOUND || other == OUT_OF_MEMORY ? other : result;
}

/* The reference without its quotes or "file://". */
static bool route_from_reference(const char *reference, char route[PATH_MAX])
{
    size_t length = strlen(reference);
    if (length >= 2 && (*reference == '"' || *reference == '\'') &&
        reference[length - 1] == *reference) {
        reference++;
        length -= 2;
    }
    static const char scheme[] = "file://";
    if (strncmp(reference, scheme, strlen(scheme)) == 0) {
        reference += strlen(scheme);
        length -= strlen(scheme);
    }
    return length < PATH_MAX && snprintf(route, PATH_MAX, "%.*s", (int)length, reference) > 0;
}

static bool is_network_uri(const char *route)
{
    const size_t scheme = strcspn(route, ":/\\");
    return scheme > 1 && strncmp(route + scheme, "://", 3) == 0;
}

static bool refuse(chiral_error *why, const char *reference, const char *cause)
{
    return fail(why, CHIRAL_ERROR_INPUT, "%.300s %s", reference, cause);
}

bool side_file_find(const reader *source, const char *reference, side_file *file, chiral_error *why)
{
    char route[PATH_MAX];
    file->reference = reference;
    if (!route_from_reference(reference, route))
        return refuse(why, *reference ? reference : "\"\"", "is not a file name");
    if (is_network_uri(route))
        return refuse(why, reference,
                      "is on a network, and network URIs are not loaded; save it beside the model "
                      "and refer to it by name");
    if (!source->folder)
        return refuse(why, reference,
                      "cannot be looked for, as the input is in no folder; name one with "
                      "--asset-root");

    struct stat status;
    switch (search(source, route, file)) {
    case FOUND:
        return (stat(file->path, &status) == 0 && S_ISREG(status.st_mode)) ||
               refuse(why, reference, "is not a regular file");
    case MISSING:
        return refuse(why, reference, "is not found");
    case FORBIDDEN:
        return refuse(why, reference, "cannot be read: permission denied");
    case OUTSIDE:
        return refuse(why, reference,
                      source->options->asset_root
                          ? "is outside the folder given as --asset-root"
                          : "leaves the model's folder; to allow that, name a folder that holds "
                            "both with --asset-root");
    default:
        return fail_memory(why);
    }
}

/* Naming one file many times is a way to expand, too. */
static bool count_bytes(const reader *source, const side_file *file, size_t size, chiral_error *why)
{
    reader_budget *budget = source->budget;
    const size_t length = strlen(file->path);
    if (name_table_find(&budget->files, file->path, length, &(chiral_id){}))
        return reader_charge(source, size, 1, why) ||
               fail(why, why->status, "%s is read so often that %s", file->reference, why->message);
    budget->file_bytes += size;
    return name_table_set(&budget->files, file->path, length, 0) || fail_memory(why);
}

bool side_file_read(const reader *source, const side_file *file, blob *contents, chiral_error *why)
{
    const char *path = arena_copy_text(&source->scene->memory, file->path, strlen(file->path));
    if (!path || !ARRAY_PUSH(source->scene->side_files, path))
        return fail_memory(why);

    /* The flags guard against a link or a pipe that has taken the file's place since. */
    const int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return fail(why, CHIRAL_ERROR_INPUT, "%s cannot be read: %s", file->reference,
                    strerror(errno));
    const bool done =
        file_read_descriptor(descriptor, file->reference, source->options->limits.unpacked_bytes,
                             source->pool, contents, why);
    close(descriptor);
    if (!done || count_bytes(source, file, contents->size, why))
        return done;
    free(contents->bytes);
    *contents = (blob){};
    return false;
}

reader side_file_reader(const reader *source, const side_file *file)
{
    reader inner = *source;
    inner.outer = source;
    inner.name = file->reference;
    inner.path = file->path;
    inner.folder = file->folder;
    inner.nesting++;
    inner.file = (blob){};
    inner.unread_bytes = 0;
    inner.file_is_kept = false;
    return inner;
}
