#include "formats/3mf/package.h"

#include "base/plugin.h"
#include "formats/text.h"

#include <errno.h>

enum { LONGEST_NAME = 1024 };

static bool fail_zip(const reader *source, const char *what, const zip_error_t *error)
{
    /* libzip passes on only some failed allocations as such. */
    switch (errno == ENOMEM ? ZIP_ER_MEMORY : error->zip_err) {
    case ZIP_ER_MEMORY:
        return reader_fail_memory(source);
    case ZIP_ER_NOZIP:
        return reader_fail(source, "the ZIP archive is truncated, or this is not a 3MF file");
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return reader_fail(source, "%s is encrypted; save the file without a password", what);
    case ZIP_ER_COMPNOTSUPP:
        return reader_fail(source, "%s is not compressed with Deflate, as 3MF requires", what);
    default:
        return reader_fail(source, "%s is damaged", what);
    }
}

/* The form that a name is looked up in. Returns its length, which is 0 if the name is too long. */
static size_t normalise(const char *name, char key[LONGEST_NAME])
{
    if (strlen(name) >= LONGEST_NAME)
        return 0;
    const size_t length = text_decode_percents(name + (*name == '/'), key);
    for (size_t i = 0; i < length; i++)
        key[i] = key[i] == '\\' ? '/' : text_lower(key[i]);
    return length;
}

static bool describe(const package *owner, chiral_id part, zip_stat_t *entry)
{
    return owner->zip.stat_index(owner->archive, part, ZIP_FL_ENC_RAW, entry) == 0 ||
           fail_zip(owner->source, "the ZIP archive", owner->zip.get_error(owner->archive));
}

/* libzip's own search without letter case is linear. */
static bool list_parts(package *opened)
{
    const zip_int64_t count = opened->zip.get_num_entries(opened->archive, 0);
    for (chiral_id part = 0; part < count; part++) {
        zip_stat_t entry;
        char key[LONGEST_NAME];
        if (!describe(opened, part, &entry))
            return false;
        const size_t length = normalise(entry.name, key);
        if (length > 0 && !name_table_set(&opened->parts, key, length, part))
            return reader_fail_memory(opened->source);
    }
    return true;
}

bool package_open(package *opened, const reader *source)
{
#define NAME(name) "zip_" #name,
    static const char *const names[] = {ZIP_FUNCTIONS(NAME)};
    chiral_error why;
    *opened = (package){.source = source};
    if (!plugin_load(ZIP_LIBRARY, names, COUNT_OF(names), &opened->zip, &why))
        return fail(source->error, why.status, "%s: %s", source->name, why.message);

    zip_error_t error = {};
    errno = 0;
    zip_source_t *bytes =
        opened->zip.source_buffer_create(source->file.bytes, source->file.size, 0, &error);
    opened->archive = bytes ? opened->zip.open_from_source(bytes, ZIP_RDONLY, &error) : nullptr;
    if (opened->archive)
        return list_parts(opened);
    opened->zip.source_free(bytes);
    return fail_zip(source, "the ZIP archive", &error);
}

void package_close(package *opened)
{
    if (opened->archive)
        opened->zip.discard(opened->archive);
    name_table_release(&opened->parts);
}

chiral_id package_find(const package *owner, const char *name)
{
    char key[LONGEST_NAME];
    chiral_id part = CHIRAL_NONE;
    name_table_find(&owner->parts, key, normalise(name, key), &part);
    return part;
}

const char *package_name(const package *owner, chiral_id part)
{
    zip_stat_t entry;
    return describe(owner, part, &entry) ? entry.name : "";
}

bool package_begin(const package *owner, chiral_id part, package_stream *stream)
{
    zip_stat_t entry;
    chiral_error why;
    if (!describe(owner, part, &entry))
        return false;
    if (!reader_charge(owner->source, entry.size, 1, &why))
        return reader_fail(owner->source, "%s: %s", entry.name, why.message);
    *stream = (package_stream){owner, entry.name, owner->zip.fopen_index(owner->archive, part, 0),
                               entry.size};
    return stream->file ||
           fail_zip(owner->source, entry.name, owner->zip.get_error(owner->archive));
}

void package_end(package_stream *stream)
{
    stream->owner->zip.fclose(stream->file);
}

bool package_read(package_stream *stream, void *bytes, size_t size)
{
    const package *owner = stream->owner;
    char excess;
    stream->left -= size;
    errno = 0;
    /* Nothing is unpacked beyond the size that was declared, and charged for. */
    return (owner->zip.fread(stream->file, bytes, size) == (zip_int64_t)size &&
            (stream->left > 0 || owner->zip.fread(stream->file, &excess, 1) == 0)) ||
           fail_zip(owner->source, stream->name, owner->zip.file_get_error(stream->file));
}

bool package_unpack(const package *owner, chiral_id part, arena *memory, byte_span *contents)
{
    package_stream stream;
    if (!package_begin(owner, part, &stream))
        return false;
    const size_t size = stream.left;
    char *bytes = arena_allocate(memory, size + 1, 1);
    const bool done =
        bytes ? package_read(&stream, bytes, size) : reader_fail_memory(owner->source);
    package_end(&stream);
    if (done)
        bytes[size] = '\0';
    *contents = (byte_span){bytes, size};
    return done;
}
