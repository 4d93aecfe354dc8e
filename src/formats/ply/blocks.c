/* Skimming a PLY body for the places where threads can start. Records vary in size, so this is the
 * one serial pass, and it does as little as it can. */
#include "formats/ply/ply.h"

#include <inttypes.h>

enum { BLOCK_RECORDS = 1 << 13 };

typedef struct ply_skimmer {
    const ply_header *header;
    const char *end;
    const char *bad_count; /* The length of a list, if that is what stopped the skim. */
} ply_skimmer;

/* These return the end of `count` records, or null. */
typedef const char *record_skipper(ply_skimmer *skimmer, const ply_element *element, const char *at,
                                   size_t count);

static const char *skip_lines(ply_skimmer *, const ply_element *, const char *at, size_t count)
{
    for (; count > 0; count--) {
        at = text_skip_space(at);
        if (!*at) /* The end, or a zero byte that no scan gets past. */
            return nullptr;
        at = text_line_end(at);
    }
    return at;
}

static bool is_length(ply_skimmer *skimmer, const char *at, double length)
{
    if (length >= 0 && length <= UINT32_MAX && length == (uint32_t)length)
        return true;
    skimmer->bad_count = at;
    return false;
}

static const char *skip_words(ply_skimmer *skimmer, const ply_element *element, const char *at,
                              size_t count)
{
    const ply_property *properties = skimmer->header->properties.items + element->first_property;
    for (size_t i = 0; i < count * element->property_count; i++) {
        double length = 0;
        at = text_skip_space(at);
        if (*at && properties[i % element->property_count].is_list &&
            !is_length(skimmer, at, text_read_number(at, &length) ? length : -1))
            return nullptr;
        for (size_t word = 0; word <= (size_t)length; word++) {
            at = text_skip_space(at);
            if (!*at)
                return nullptr;
            at = text_word_end(at);
        }
    }
    return at;
}

/* Where a record's lists have their lengths. While the next record has the same bytes there, it has
 * the same size, and the processor can run ahead. */
typedef struct record_shape {
    size_t size, list_count;
    struct {
        size_t offset;
        uint64_t mask, bits;
    } lists[4];
} record_shape;

static bool measure_record(ply_skimmer *skimmer, const ply_element *element, const char *at,
                           record_shape *shape)
{
    const ply_header *header = skimmer->header;
    const size_t room = (size_t)(skimmer->end - at);
    shape->size = shape->list_count = 0;
    for (size_t i = 0; i < element->property_count && shape->size <= room; i++) {
        const ply_property *property = &header->properties.items[element->first_property + i];
        double length = 1;
        if (property->is_list) {
            const char *place = at + shape->size;
            const size_t width = ply_type_size(property->count_type);
            length = ply_decode(place, property->count_type, header->encoding == PLY_BIG_ENDIAN);
            if (width > room - shape->size || !is_length(skimmer, place, length))
                return false;
            const size_t list = shape->list_count++ % COUNT_OF(shape->lists);
            shape->lists[list].offset = shape->size;
            shape->lists[list].mask = UINT64_MAX >> (64 - 8 * width);
            memcpy(&shape->lists[list].bits, place, sizeof(uint64_t));
            shape->size += width;
        }
        shape->size += (size_t)length * ply_type_size(property->type);
    }
    return shape->size <= room;
}

static bool has_shape(const char *at, const char *end, const record_shape *shape)
{
    if (shape->size > (size_t)(end - at) || shape->list_count > COUNT_OF(shape->lists))
        return false;
    for (size_t i = 0; i < shape->list_count; i++) {
        uint64_t bits;
        memcpy(&bits, at + shape->lists[i].offset, sizeof bits);
        if ((bits ^ shape->lists[i].bits) & shape->lists[i].mask)
            return false;
    }
    return true;
}

static const char *skip_bytes(ply_skimmer *skimmer, const ply_element *element, const char *at,
                              size_t count)
{
    while (count > 0) {
        record_shape shape;
        if (!measure_record(skimmer, element, at, &shape))
            return nullptr;
        do
            at += shape.size;
        while (--count > 0 && has_shape(at, skimmer->end, &shape));
    }
    return at;
}

/* `*at` moves to the end of the data; it is null if that is not there, and `*last` says where.
 * False if memory is out. */
static bool skim(ply_body *body, ply_skimmer *skimmer, record_skipper *skip, const char **at,
                 const ply_element **last)
{
    const ply_header *header = body->header;
    body->blocks.count = body->set.chunks.count = 0;
    *at = header->body;
    for (size_t i = 0; i < header->elements.count && *at; i++) {
        const ply_element *element = *last = &header->elements.items[i];
        for (uint64_t left = element->property_count > 0 ? element->count : 0; left > 0 && *at;) {
            const ply_block block = {element, left < BLOCK_RECORDS ? left : BLOCK_RECORDS};
            const char *begin = *at;
            *at = skip(skimmer, element, begin, block.count);
            left -= block.count;
            if (*at && element->kind != PLY_OTHER &&
                !(ARRAY_PUSH(body->blocks, block) && chunks_add(&body->set, begin, *at)))
                return reader_fail_memory(body->set.source);
        }
    }
    return true;
}

static bool fail_short(const reader *source, const ply_skimmer *skimmer, const ply_element *element)
{
    static const char *const names[] = {"last elements", "vertices", "faces", "strips", "edges"};
    const char *bad = skimmer->bad_count;
    if (bad && skimmer->header->encoding == PLY_ASCII)
        return reader_fail(source, "line %zu: \"%.*s\" is not the length of a list",
                           text_line_number(&source->file, bad), text_quoted_length(bad), bad);
    if (bad)
        return reader_fail(source, "byte %td: this is not the length of a list",
                           bad - (const char *)source->file.bytes);
    return reader_fail(
        source, "the file ends inside the %s: the count of %" PRIu64 " exceeds the file's size",
        names[element->kind], element->count);
}

bool ply_find_blocks(ply_body *body)
{
    const reader *source = body->set.source;
    const bool is_text = body->header->encoding == PLY_ASCII;
    ply_skimmer skimmer = {.header = body->header, .end = text_end(&source->file)};
    const ply_element *last = nullptr;
    const char *at = nullptr;

    /* Text nearly always has a line for each record, but need not. */
    if (is_text && !skim(body, &skimmer, skip_lines, &at, &last))
        return false;
    body->is_by_line = at && text_skip_space(at) >= skimmer.end;
    if (!body->is_by_line && !skim(body, &skimmer, is_text ? skip_words : skip_bytes, &at, &last))
        return false;
    if (!at)
        return last && fail_short(source, &skimmer, last);

    while (at < skimmer.end && text_ends_word(*at))
        at++;
    return at >= skimmer.end ||
           reader_warn(source,
                       "%td bytes follow the data that the header declares, and are ignored",
                       skimmer.end - at);
}
