/* The services that readers share: messages, limits, side files and images. */
#include "formats/reader.h"

#include "formats/side_file.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

void reader_set_error(const reader *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error_set_list(source->error, CHIRAL_ERROR_INPUT, format, arguments);
    va_end(arguments);
    error_set(source->error, CHIRAL_ERROR_INPUT, "%s: %s", source->name, source->error->message);
}

bool reader_warn(const reader *source, const char *format, ...)
{
    chiral_error cause;
    va_list arguments;
    va_start(arguments, format);
    error_set_list(&cause, CHIRAL_ERROR_INPUT, format, arguments);
    va_end(arguments);
    return warn(&source->options->warnings, source->error, "%s: %s", source->name, cause.message);
}

bool reader_keep_file(reader *source)
{
    if (source->file_is_kept)
        return true;
    source->file_is_kept = true; /* Even on failure, when the arena frees it at once. */
    return arena_adopt(&source->scene->memory, source->file.bytes) || reader_fail_memory(source);
}

void reader_release_file(reader *source)
{
    if (!source->file_is_kept)
        free(source->file.bytes);
    source->file = (blob){};
}

static bool exceeds(uint64_t present, uint64_t more, uint64_t limit)
{
    return more > limit || present > limit - more;
}

bool reader_check_room(const reader *source, uint64_t nodes, uint64_t elements)
{
    const chiral_limits *limits = &source->options->limits;
    if (exceeds(source->scene->nodes.count, nodes, limits->nodes))
        return reader_fail(source,
                           "the scene would pass the limit of %" PRIu64 " nodes (--max-nodes)",
                           limits->nodes);
    if (exceeds(source->scene->drawn_elements, elements, limits->triangles))
        return reader_fail(
            source, "the scene would pass the limit of %" PRIu64 " triangles (--max-triangles)",
            limits->triangles);
    return true;
}

/* A plain picture packs far better than other data, so a texel counts as one byte for the ratio. */
static bool check_budget(const reader *source, chiral_error *why)
{
    const double free_bytes = 128 << 20;
    const chiral_limits *limits = &source->options->limits;
    const reader_budget *budget = source->budget;
    if (exceeds(budget->unpacked_bytes, 4 * budget->texels, limits->unpacked_bytes))
        return fail(why, CHIRAL_ERROR_INPUT,
                    "the data expands past the limit of %" PRIu64 " bytes (--max-bytes)",
                    limits->unpacked_bytes);
    return (double)(budget->unpacked_bytes + budget->texels) <=
               free_bytes + (double)budget->file_bytes * limits->expansion ||
           fail(why, CHIRAL_ERROR_INPUT,
                "the data expands past the limit of %u times its size (--max-expansion)",
                limits->expansion);
}

bool reader_charge(const reader *source, uint64_t count, uint64_t size, chiral_error *why)
{
    uint64_t bytes, *total = &source->budget->unpacked_bytes;
    if (ckd_mul(&bytes, count, size) || ckd_add(total, *total, bytes))
        *total = UINT64_MAX / 2;
    return check_budget(source, why);
}

bool reader_read_side_file(const reader *source, const char *reference, blob *contents,
                           chiral_error *why)
{
    side_file file;
    return side_file_find(source, reference, &file, why) &&
           side_file_read(source, &file, contents, why);
}

static bool go_without_image(const reader *source, const chiral_error *why)
{
    if (why->status == CHIRAL_ERROR_MEMORY)
        return reader_fail_memory(source);
    return reader_warn(source, "%s; drawing without that texture", why->message);
}

bool reader_add_image(const reader *source, const char *name, byte_span file, chiral_id *image)
{
    chiral_scene *scene = source->scene;
    scene_image added = {.file = file};
    chiral_error why;
    *image = CHIRAL_NONE;
    if (!image_read_header(file, source->options->limits.texture_side, &added.header, &why)) {
        error_set(&why, why.status, "%s %s", name, why.message);
        return go_without_image(source, &why);
    }
    source->budget->texels += (uint64_t)added.header.width * added.header.height;
    if (!check_budget(source, &why))
        return reader_fail(source, "%s: with this texture %s", name, why.message);
    added.name = arena_copy_text(&scene->memory, name, strlen(name));
    if (!added.name || !ARRAY_PUSH(scene->images, added))
        return reader_fail_memory(source);
    *image = (chiral_id)scene->images.count - 1;
    return true;
}

static bool add_new_image_file(const reader *source, const side_file *file, chiral_id *image)
{
    blob contents;
    chiral_error why;
    if (!side_file_read(source, file, &contents, &why))
        return go_without_image(source, &why);
    if (!arena_adopt(&source->scene->memory, contents.bytes))
        return reader_fail_memory(source);
    return reader_add_image(source, file->reference, (byte_span){contents.bytes, contents.size},
                            image);
}

bool reader_add_image_file(const reader *source, const char *reference, chiral_id *image)
{
    side_file file;
    chiral_error why;
    const bool found = side_file_find(source, reference, &file, &why);

    /* Failures are remembered too, by their message, so that each is reported once. */
    const char *key = found ? file.path : why.message;
    *image = CHIRAL_NONE;
    if (name_table_find(source->image_files, key, strlen(key), image))
        return true;
    if (!(found ? add_new_image_file(source, &file, image) : go_without_image(source, &why)))
        return false;
    return name_table_set(source->image_files, key, strlen(key), *image) ||
           reader_fail_memory(source);
}
