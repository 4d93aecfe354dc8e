#include "formats/mesh/chunks.h"

#include "formats/mesh/streams.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1 << 10, LARGE_BLOCK = (4 << 20) - MEMORY_SLACK, WARNING_KINDS = 16 };

/* Only the chunk in hand moves to the new block. */
bool chunk_grow(chunk_writer *out, mesh_stream stream, size_t more)
{
    struct stream_store *store = &out->streams[stream];
    const size_t size = stream_item_size(stream), present = chunk_count(out, stream);
    size_t capacity = store->capacity == 0 ? FIRST_CAPACITY : 16 * store->capacity;
    capacity = capacity < LARGE_BLOCK / size ? capacity : LARGE_BLOCK / size;
    capacity = capacity > 2 * (present + more) ? capacity : 2 * (present + more);
    uint8_t *block = memory_allocate(capacity, size);
    if (!block || !arena_adopt(&store->blocks, block)) {
        out->out_of_memory = true;
        return false;
    }
    if (present > 0)
        memcpy(block, store->items + store->first * size, present * size);
    *store = (struct stream_store){block, present, capacity, 0, store->blocks};
    return true;
}

__attribute__((format(printf, 4, 0))) static bool
add_note(chunk_writer *out, const char *at, bool is_error, const char *format, va_list arguments)
{
    const struct stream_store *store = &out->streams[STREAM_NOTES];
    for (size_t i = store->first; i < store->count && !is_error; i++)
        if (((const chunk_note *)store->items)[i].format == format)
            return true;
    chunk_note note = {.at = at, .format = format, .is_error = is_error};
    vsnprintf(note.message, sizeof note.message, format, arguments);
    return chunk_push(out, STREAM_NOTES, &note);
}

void chunk_set_error(chunk_writer *out, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(out, at, true, format, arguments);
    va_end(arguments);
}

bool chunk_warn(chunk_writer *out, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool added = add_note(out, at, false, format, arguments);
    va_end(arguments);
    return added;
}

bool chunk_end_odd_face(chunk_writer *out, const char *at, size_t corner_count)
{
    const size_t corners = chunk_count(out, STREAM_TRIANGLES);
    if (corner_count < 3)
        return chunk_pad(out, STREAM_TRIANGLES, corners + 3 - corner_count) &&
               chunk_warn(out, at, "a face has fewer than three corners; such faces are dropped");
    const uint32_t triangles = (uint32_t)corner_count - 2;
    return chunk_push(out, STREAM_POLYGONS,
                      &(polygon_fan){(uint32_t)(corners / 3) - triangles, triangles});
}

bool chunks_add(chunk_set *set, const char *begin, const char *end)
{
    return ARRAY_PUSH(set->chunks, (file_chunk){.begin = begin, .end = end}) ||
           reader_fail_memory(set->source);
}

bool chunks_cut_text(chunk_set *set, const char *(*next_cut)(const char *at, const char *end))
{
    const char *end = text_end(&set->source->file);
    for (const char *at = text_start(&set->source->file), *cut; at < end; at = cut) {
        cut = end - at > TEXT_CHUNK_BYTES ? next_cut(at + TEXT_CHUNK_BYTES, end) : end;
        if (!chunks_add(set, at, cut))
            return false;
    }
    return true;
}

typedef struct parse_job {
    chunk_set *set;
    chunk_parser *parser;
    void *context;
} parse_job;

static void parse_chunk(void *context, size_t index, uint32_t thread)
{
    const parse_job *job = context;
    file_chunk *chunk = &job->set->chunks.items[index];
    chunk_writer *out = &job->set->writers[thread];
    chunk->thread = thread;
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        out->streams[stream].first = out->streams[stream].count;
    job->parser(job->context, chunk, out);
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++) {
        const struct stream_store *store = &out->streams[stream];
        chunk->count[stream] = chunk_count(out, stream);
        chunk->items[stream] = chunk->count[stream] > 0
                                   ? store->items + store->first * stream_item_size(stream)
                                   : nullptr;
    }
}

/* An error is the last thing that a chunk notes. */
static const chunk_note *first_error(const chunk_set *set)
{
    for (size_t i = 0; i < set->chunks.count; i++) {
        const file_chunk *chunk = &set->chunks.items[i];
        const size_t count = chunk->count[STREAM_NOTES];
        const chunk_note *notes = chunk->items[STREAM_NOTES];
        if (notes && notes[count - 1].is_error)
            return &notes[count - 1];
    }
    return nullptr;
}

bool chunks_parse(chunk_set *set, chunk_parser *parser, void *context)
{
    const uint32_t threads = pool_threads(set->source->pool);
    if (!set->writers && !(set->writers = memory_allocate_zeroed(threads, sizeof(chunk_writer))))
        return reader_fail_memory(set->source);
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        release_stream(set, stream);
    const file_chunk *all = set->chunks.items;
    for (wave chunks = {parse_chunk, &(parse_job){set, parser, context}, 0, 0};
         run_next_wave(set, &chunks);)
        if (set->is_read_once)
            memory_discard(all[chunks.begin].begin,
                           (size_t)(all[chunks.end].begin - all[chunks.begin].begin));
    for (uint32_t thread = 0; thread < threads; thread++)
        if (set->writers[thread].out_of_memory)
            return reader_fail_memory(set->source);

    memset(set->totals, 0, sizeof set->totals);
    for (size_t i = 0; i < set->chunks.count; i++) {
        memcpy(set->chunks.items[i].before, set->totals, sizeof set->totals);
        for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
            set->totals[stream] += set->chunks.items[i].count[stream];
    }
    set->has_error = first_error(set) != nullptr;
    return true;
}

static bool report(const chunk_set *set, const chunk_note *note)
{
    const reader *source = set->source;
    const char *unit = set->is_text ? "line" : "byte";
    const size_t place = set->is_text ? text_line_number(&source->file, note->at)
                                      : (size_t)(note->at - (const char *)source->file.bytes);
    return note->is_error ? reader_fail(source, "%s %zu: %s", unit, place, note->message)
                          : reader_warn(source, "%s %zu: %s", unit, place, note->message);
}

static bool report_warnings(const chunk_set *set)
{
    const char *reported[WARNING_KINDS];
    size_t kinds = 0;
    for (size_t i = 0; i < set->chunks.count; i++) {
        const file_chunk *chunk = &set->chunks.items[i];
        for (size_t k = 0; k < chunk->count[STREAM_NOTES] && kinds < WARNING_KINDS; k++) {
            const chunk_note *note = (const chunk_note *)chunk->items[STREAM_NOTES] + k;
            size_t kind = 0;
            while (kind < kinds && reported[kind] != note->format)
                kind++;
            if (kind < kinds)
                continue;
            reported[kinds++] = note->format;
            if (!report(set, note))
                return false;
        }
    }
    return true;
}

bool chunks_check_total(const chunk_set *set, size_t total)
{
    return total <= INT32_MAX ||
           reader_fail(set->source, "the mesh has more than %d vertices or corners", INT32_MAX);
}

bool chunks_check(const chunk_set *set)
{
    if (set->has_error)
        return report(set, first_error(set));
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        if (!chunks_check_total(set, set->totals[stream]))
            return false;
    const element_counts counts = elements_in(set->totals);
    return reader_check_room(set->source, 1,
                             counts.of[CHIRAL_POINTS] + counts.of[CHIRAL_LINES] +
                                 counts.of[CHIRAL_TRIANGLES]) &&
           report_warnings(set);
}

void chunks_release(chunk_set *set)
{
    for (mesh_stream stream = 0; stream < STREAM_COUNT; stream++)
        release_stream(set, stream);
    free(set->writers);
    free(set->chunks.items);
}
