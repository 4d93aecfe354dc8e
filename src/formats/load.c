/* Loading an input, and the files nested in it, into a scene. */
#include "base/float_mode.h"
#include "formats/format.h"
#include "formats/geometry_checks.h"
#include "formats/side_file.h"
#include "formats/stl/stl.h"

#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 1 << 10, LEAST_STREAMED_BYTES = 1 << 20 };

chiral_load_options chiral_load_options_default(void)
{
    return (chiral_load_options){.limits = chiral_limits_default()};
}

/* Reads the reader's file, and releases it. Returns the format, or null on failure. */
static const file_format *read_file(reader *source, const chiral_basis *given)
{
    const file_format *format = format_identify(source);
    bool done = format && chiral_basis_parse(format->basis, &source->basis, source->error);
    if (done) {
        source->basis_is_given = given != nullptr;
        source->basis = given ? *given : source->basis;
        const size_t first_part = source->scene->parts.count;
        done = format->read(source) && geometry_check_parts(source, first_part);
    }
    reader_release_file(source);
    return done ? format : nullptr;
}

static bool fail_with(const reader *source, const chiral_error *why)
{
    return fail(source->error, why->status, "%s: %s", source->name, why->message);
}

static bool is_being_read(const reader *source, const char *path)
{
    for (; source; source = source->outer)
        if (source->path && strcmp(source->path, path) == 0)
            return true;
    return false;
}

bool reader_read_nested(const reader *source, const char *reference, chiral_id parent,
                        const chiral_basis *given, const char *variant, chiral_basis *basis)
{
    side_file file;
    chiral_error why;
    if (!side_file_find(source, reference, &file, &why))
        return fail_with(source, &why);
    if (is_being_read(source, file.path))
        return reader_fail(source, "%s includes itself: the files form a cycle", reference);
    if (source->nesting >= source->options->limits.nesting)
        return reader_fail(source, "%s passes the limit of %u files nested in one another",
                           reference, source->options->limits.nesting);

    /* The caller's choice of scene and variant is about the input, not about what it includes. */
    chiral_load_options options = *source->options;
    options.scene = nullptr;
    options.variant = variant;
    reader inner = side_file_reader(source, &file);
    inner.options = &options;
    inner.parent = parent;
    if (!side_file_read(source, &file, &inner.file, &why))
        return fail_with(source, &why);
    const uint64_t drawn_before = source->scene->drawn_elements;
    const file_format *format = read_file(&inner, given);
    if (!format)
        return false;
    *basis = inner.basis;
    /* A scene file may be there for its cameras or lights alone. */
    return source->scene->drawn_elements > drawn_before ||
           format->recognise == scene_file_recognise || reader_warn(&inner, "there is no geometry");
}

/* The real paths that an input's reader points to. */
typedef struct input_paths {
    char path[PATH_MAX], folder[PATH_MAX], root[PATH_MAX];
} input_paths;

/* `path` is null for an input that is not a file. */
static bool locate(reader *source, const char *path, input_paths *paths)
{
    struct stat status;
    char copy[PATH_MAX];
    /* /dev/stdin may be a regular file, but /dev is not its folder. */
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        snprintf(copy, sizeof copy, "%s", path) < PATH_MAX && realpath(path, paths->path) &&
        realpath(dirname(copy), paths->folder) && strcmp(paths->folder, "/dev") != 0) {
        source->path = paths->path;
        source->folder = source->root = paths->folder;
    }
    const char *root = source->options->asset_root;
    if (!root)
        return true;
    if (!realpath(root, paths->root) || stat(paths->root, &status) != 0 || !S_ISDIR(status.st_mode))
        return fail(source->error, CHIRAL_ERROR_ARGUMENT, "--asset-root %s is not a folder", root);
    source->root = paths->root;
    source->folder = source->folder ? source->folder : paths->root;
    return true;
}

/* Standard input may be a file too. */
static bool remember_path(const reader *source, const char *path)
{
    chiral_scene *scene = source->scene;
    scene->path = source->path ? source->path : path;
    return scene_copy_name(scene, &scene->path, source->error);
}

/* Readers rely on the zeros after a blob's end. */
static bool allocate_file(reader *source, size_t size)
{
    source->file = (blob){memory_allocate(size, 1), size};
    if (!source->file.bytes)
        return reader_fail_memory(source);
    memset(source->file.bytes + size, 0, MEMORY_SLACK);
    return true;
}

/* Gives the reader its file. */
typedef bool input_source(reader *source, const void *input);

static bool take_bytes(reader *source, const void *input)
{
    const byte_span *given = input;
    const uint64_t limit = source->options->limits.unpacked_bytes;
    if (given->size > limit)
        return reader_fail(source, "its size passes the limit of %" PRIu64 " bytes", limit);
    return allocate_file(source, given->size) &&
           memcpy(source->file.bytes, given->bytes, given->size);
}

static bool take_descriptor(reader *source, const void *input)
{
    const uint64_t limit = source->options->limits.unpacked_bytes;
    struct stat status;
    source->descriptor = *(const int *)input;
    if (source->descriptor != STDIN_FILENO && fstat(source->descriptor, &status) == 0 &&
        status.st_size >= LEAST_STREAMED_BYTES && (uint64_t)status.st_size <= limit) {
        if (!allocate_file(source, HEAD_BYTES))
            return false;
        source->unread_bytes = status.st_size - HEAD_BYTES;
        if (file_read_at(source->descriptor, 0, source->file.bytes, HEAD_BYTES) &&
            stl_has_exact_size(source))
            return true;
        source->unread_bytes = 0;
        reader_release_file(source);
    }
    return file_read_descriptor(source->descriptor, source->name, limit, source->pool,
                                &source->file, source->error);
}

static bool fill_scene(reader *source, input_source *take, const void *input, const char *path)
{
    chiral_scene *scene = source->scene;
    input_paths paths;
    if (scene)
        scene->name = arena_copy_text(&scene->memory, source->name, strlen(source->name));
    const bool allocated = scene && scene->name && source->pool;
    if (!(allocated || reader_fail_memory(source)) || !take(source, input) ||
        !locate(source, path, &paths) || !remember_path(source, path)) {
        reader_release_file(source);
        return false;
    }
    source->budget->file_bytes = source->file.size + source->unread_bytes;
    const file_format *format = read_file(source, source->options->basis);
    source->path = source->folder = source->root = nullptr;
    if (!format)
        return false;
    scene->basis = source->basis;
    scene->format = format->name;
    return geometry_check_visible(source);
}

static chiral_scene *load(input_source *take, const void *input, const char *name, const char *path,
                          const chiral_load_options *options, chiral_error *error)
{
    const fenv_t callers_mode = float_mode_enter();
    chiral_error outcome = {};
    name_table image_files = {};
    reader_budget budget = {};
    reader source = {
        .scene =
            chiral_scene_create(options->basis ? *options->basis : chiral_basis_default(), nullptr),
        .options = options,
        .pool = pool_create(options->threads),
        .error = &outcome,
        .image_files = &image_files,
        .budget = &budget,
        .name = name,
        .parent = CHIRAL_NONE,
    };
    if (!fill_scene(&source, take, input, path)) {
        chiral_scene_destroy(source.scene);
        source.scene = nullptr;
        if (error)
            *error = outcome;
    }
    name_table_release(&image_files);
    name_table_release(&budget.files);
    pool_destroy(source.pool);
    float_mode_leave(&callers_mode);
    return source.scene;
}

static bool check_arguments(const void *input, const chiral_load_options *options,
                            chiral_error *error)
{
    if (!input)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the input is NULL");
    if (options->basis && !chiral_basis_is_valid(*options->basis))
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the basis must name each of x, y and z once");
    return true;
}

chiral_scene *chiral_scene_load(const char *path, const chiral_load_options *options,
                                chiral_error *error)
{
    const chiral_load_options chosen = options ? *options : chiral_load_options_default();
    if (!check_arguments(path, &chosen, error))
        return nullptr;
    if (strcmp(path, "-") == 0)
        return load(take_descriptor, &(int){STDIN_FILENO}, "standard input", "/dev/stdin", &chosen,
                    error);
    const int descriptor = file_open(path, error);
    if (descriptor < 0)
        return nullptr;
    chiral_scene *scene = load(take_descriptor, &descriptor, path, path, &chosen, error);
    close(descriptor);
    return scene;
}

chiral_scene *chiral_scene_load_memory(const void *bytes, size_t size, const char *name,
                                       const chiral_load_options *options, chiral_error *error)
{
    const chiral_load_options chosen = options ? *options : chiral_load_options_default();
    const byte_span given = {size > 0 ? bytes : "", size};
    if (!check_arguments(given.bytes, &chosen, error))
        return nullptr;
    return load(take_bytes, &given, name ? name : "data in memory", nullptr, &chosen, error);
}
