/* Naming the files beside an output, and putting them all on the disk without harm to an input.
 *
 * A picture's name ends in a checksum of its bytes, so that it never replaces a different one that
 * another file refers to. */
#include "formats/text.h"
#include "formats/write/writer.h"

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_STEM = 100 };

bool writer_has_stream(const writer *out)
{
    struct stat status;
    return strcmp(out->path, "-") == 0 || strcmp(out->path, "/dev/stdout") == 0 ||
           (stat(out->path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)));
}

/* Copies the name up to its extension, in characters that mean nothing to any format. False if
 * that changed it. */
static bool copy_stem(const char *name, char stem[LONGEST_STEM + 1])
{
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    bool is_same = length > 0 && length <= LONGEST_STEM;
    size_t i = 0;
    for (; i < length && i < LONGEST_STEM; i++) {
        const char letter = text_lower(name[i]);
        const bool is_plain = (letter >= 'a' && letter <= 'z') || text_is_digit(letter) ||
                              letter == '_' || (i > 0 && (letter == '-' || letter == '.'));
        stem[i] = is_plain ? name[i] : '_';
        is_same = is_same && is_plain;
    }
    snprintf(stem + i, LONGEST_STEM + 1 - i, "%s", length == 0 ? "_" : "");
    return is_same;
}

static bool same_bytes(byte_span a, byte_span b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

bool writer_add_side_file(writer *out, const char *extension, byte_span contents, const char **name)
{
    *name = nullptr;
    if (writer_has_stream(out)) {
        writer_lose(out, "textures or an environment on a stream");
        return true;
    }
    const char *slash = strrchr(out->path, '/');
    const int folder = slash ? (int)(slash + 1 - out->path) : 0;
    char stem[LONGEST_STEM + 1];
    const bool is_namesake = copy_stem(out->path + folder, stem) && strcmp(extension, ".mtl") == 0;
    const size_t size = folder + sizeof stem + sizeof "-ffffffff" + strlen(extension);
    char *path = arena_allocate(&out->memory, size, 1);
    if (!path)
        return fail_memory(out->error);

    *name = path + folder;
    for (uint32_t sum = libdeflate_crc32(0, contents.bytes, contents.size);; sum++) {
        if (is_namesake)
            snprintf(path, size, "%.*s%s%s", folder, out->path, stem, extension);
        else
            snprintf(path, size, "%.*s%s-%08x%s", folder, out->path, stem, sum, extension);
        chiral_id known;
        if (!name_table_find(&out->side_names, *name, strlen(*name), &known))
            break;
        if (same_bytes(out->sides.items[known].contents, contents))
            return true;
    }
    return (name_table_set(&out->side_names, *name, strlen(*name), (chiral_id)out->sides.count) &&
            ARRAY_PUSH(out->sides, (side_output){path, *name, contents, false})) ||
           fail_memory(out->error);
}

static bool is_same_file(const char *path, const struct stat *other)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == other->st_dev &&
           status.st_ino == other->st_ino;
}

static bool check_not_input(const writer *out, const char *path)
{
    const chiral_scene *scene = out->scene;
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat status;
    if (out->options->overwrite_input ||
        (is_standard ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) != 0 ||
        !S_ISREG(status.st_mode))
        return true;
    const char *victim = is_same_file(scene->path, &status) ? "the input" : nullptr;
    for (size_t i = 0; i < scene->side_files.count && !victim; i++)
        if (is_same_file(scene->side_files.items[i], &status))
            victim = "a file that the input refers to";
    return !victim || fail(out->error, CHIRAL_ERROR_ARGUMENT,
                           "%s would overwrite %s; choose another name, or allow it with --force",
                           is_standard ? out->label : path, victim);
}

/* Forgets the contents of a side file that the disk has already. */
static bool check_side(const writer *out, side_output *side)
{
    struct stat status;
    blob old;
    side->is_new = lstat(side->path, &status) != 0;
    if (!side->is_new && stat(side->path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(out->error, CHIRAL_ERROR_SYSTEM,
                    "%s: cannot be written: it is not a regular file", side->path);
    if (!side->is_new && file_read(side->path, side->contents.size, &old, nullptr)) {
        if (same_bytes((byte_span){old.bytes, old.size}, side->contents))
            side->contents.bytes = nullptr;
        free(old.bytes);
    }
    if (strcmp(side->path, out->path) == 0)
        return fail(out->error, CHIRAL_ERROR_ARGUMENT,
                    "%s is the name of its own side file; choose another", side->path);
    return !side->contents.bytes || check_not_input(out, side->path);
}

static bool write_sides(const writer *out, bool new_ones)
{
    for (size_t i = 0; i < out->sides.count; i++) {
        const side_output *side = &out->sides.items[i];
        if (side->contents.bytes && side->is_new == new_ones &&
            !file_replace(side->path, &side->contents, 1, out->error))
            return false;
    }
    return true;
}

static bool write_main(const writer *out)
{
    byte_span pieces[WRITER_SECTIONS];
    for (size_t i = 0; i < WRITER_SECTIONS; i++)
        pieces[i] = (byte_span){out->sections[i].bytes.items, out->sections[i].bytes.count};
    return file_replace(out->path, pieces, WRITER_SECTIONS, out->error);
}

/* New side files can be taken back, so they go first. An old one is replaced last, when the large
 * write that is likely to fail has not. */
bool writer_commit(writer *out)
{
    if (!check_not_input(out, out->path))
        return false;
    for (size_t i = 0; i < out->sides.count; i++)
        if (!check_side(out, &out->sides.items[i]))
            return false;
    if (!write_sides(out, true) || !write_main(out)) {
        for (size_t i = 0; i < out->sides.count; i++)
            if (out->sides.items[i].is_new)
                unlink(out->sides.items[i].path);
        return false;
    }
    if (!write_sides(out, false))
        return false;

    const chiral_save_options *options = out->options;
    for (size_t i = 0; options->written && i <= out->sides.count; i++)
        options->written(options->user,
                         i < out->sides.count ? out->sides.items[i].path : out->path);
    return true;
}
