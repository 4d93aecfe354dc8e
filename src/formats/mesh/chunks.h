/* Parsing the chunks of a mesh file in parallel. Each appends to streams of items, which are then
 * joined in the file's order, so nothing depends on which thread took which chunk. */
#ifndef FORMATS_MESH_CHUNKS_H
#define FORMATS_MESH_CHUNKS_H

#include "formats/mesh/raw_mesh.h"
#include "formats/text.h"

enum { TEXT_CHUNK_BYTES = 1 << 18 };

typedef enum mesh_stream {
    STREAM_POSITIONS, /* vec3 */
    STREAM_NORMALS,   /* These three are laid out as vertex attributes. */
    STREAM_UVS,
    STREAM_COLORS,
    STREAM_POLYPAINT, /* Colours of vertices, where they are listed apart. */
    STREAM_POINTS,    /* A vertex index for each corner. */
    STREAM_LINES,
    STREAM_TRIANGLES,
    STREAM_POLYGONS,       /* polygon_fan */
    STREAM_NORMAL_INDICES, /* For each corner of a triangle, */
    STREAM_UV_INDICES,
    STREAM_TEXTURE_INDICES,
    STREAM_CORNER_UVS,
    STREAM_CORNER_COLORS,
    STREAM_LINE_COLORS, /* and of a line. */
    STREAM_MARKS,       /* chunk_mark */
    STREAM_NOTES,       /* chunk_note */
    STREAM_COUNT
} mesh_stream;

/* A place in the file that has to be read in order, and the number of elements before it. */
typedef struct chunk_mark {
    const char *at;
    element_counts before;
} chunk_mark;

typedef struct chunk_note {
    const char *at;
    const char *format; /* Warnings with the same one are reported once. */
    bool is_error;
    char message[200];
} chunk_note;

static inline size_t stream_item_size(mesh_stream stream)
{
    switch (stream) {
    case STREAM_POSITIONS:
        return sizeof(vec3);
    case STREAM_NORMALS:
        return 3 * sizeof(float);
    case STREAM_UVS:
    case STREAM_CORNER_UVS:
        return 2 * sizeof(float);
    case STREAM_COLORS:
    case STREAM_POLYPAINT:
    case STREAM_CORNER_COLORS:
    case STREAM_LINE_COLORS:
        return 4 * sizeof(float);
    case STREAM_POLYGONS:
        return sizeof(polygon_fan);
    case STREAM_MARKS:
        return sizeof(chunk_mark);
    case STREAM_NOTES:
        return sizeof(chunk_note);
    default:
        return sizeof(uint32_t);
    }
}

/* One thread's output, for all the chunks that it takes: a few large blocks are far cheaper to
 * touch than many small ones. */
typedef struct chunk_writer {
    alignas(MEMORY_SLACK) struct stream_store {
        uint8_t *items; /* The latest block. */
        size_t count, capacity;
        size_t first; /* Of the chunk in hand. */
        arena blocks;
    } streams[STREAM_COUNT];
    bool out_of_memory;
} chunk_writer;

typedef struct file_chunk {
    const char *begin, *end;
    uint32_t thread;
    const void *items[STREAM_COUNT]; /* In that thread's streams. */
    size_t count[STREAM_COUNT];
    size_t before[STREAM_COUNT]; /* Items in all earlier chunks. */
} file_chunk;

/* Starts as all zeros but for the first four. */
typedef struct chunk_set {
    const reader *source;
    bool is_text;           /* Messages give a line, not a byte offset. */
    bool has_local_indices; /* Triangles count vertices from the start of their own chunk. */
    bool is_read_once;      /* Nothing looks at a chunk's bytes after it has been parsed. */
    ARRAY(file_chunk) chunks;
    chunk_writer *writers;
    size_t totals[STREAM_COUNT];
    bool has_error;
} chunk_set;

/* It stops at its first error. */
typedef void chunk_parser(void *context, const file_chunk *chunk, chunk_writer *out);

bool chunks_add(chunk_set *set, const char *begin, const char *end);

/* Cuts up the whole text. `next_cut` gives the first place at or after `at` where a chunk may
 * start, or the end of the text. */
bool chunks_cut_text(chunk_set *set, const char *(*next_cut)(const char *at, const char *end));

/* Fails only if memory is out. It may be run again, when `before` and `totals` still hold what the
 * previous run found. */
bool chunks_parse(chunk_set *set, chunk_parser *parser, void *context);

/* Fails if a mesh cannot have this many vertices or corners. */
bool chunks_check_total(const chunk_set *set, size_t total);

/* Fails with the first error or at a limit, or else gives the warnings. */
bool chunks_check(const chunk_set *set);

/* Moves the positions and elements of checked chunks to `mesh`. It does not need the file. */
bool chunks_take_geometry(const chunk_set *set, raw_mesh *mesh);

/* A block with the stream's items, or null if there are none. It has one for each of `leader`'s
 * items; those that a chunk did not write have all their bits set, which is NO_INDEX or NaN.
 * The stream is used up. */
bool chunks_join(const chunk_set *set, mesh_stream stream, mesh_stream leader, void **items);
void chunks_release(chunk_set *set);

/* What parsers call. A false or null result means that they should stop. */

void chunk_set_error(chunk_writer *out, const char *at, const char *format, ...) PRINTF_LIKE(3);
#define chunk_fail(...) (chunk_set_error(__VA_ARGS__), false)
bool chunk_warn(chunk_writer *out, const char *at, const char *format, ...) PRINTF_LIKE(3);

static inline bool chunk_fail_number(chunk_writer *out, const char *word)
{
    return chunk_fail(out, word, "\"%.*s\" %s", text_quoted_length(word), word,
                      text_number_fault(word));
}

bool chunk_grow(chunk_writer *out, mesh_stream stream, size_t more);

static inline size_t chunk_count(const chunk_writer *out, mesh_stream stream)
{
    return out->streams[stream].count - out->streams[stream].first;
}

/* Room for `count` more items, at least one. */
static inline void *chunk_extend(chunk_writer *out, mesh_stream stream, size_t count)
{
    struct stream_store *store = &out->streams[stream];
    if (count > store->capacity - store->count && !chunk_grow(out, stream, count))
        return nullptr;
    store->count += count;
    return store->items + (store->count - count) * stream_item_size(stream);
}

static inline bool chunk_push(chunk_writer *out, mesh_stream stream, const void *item)
{
    void *room = chunk_extend(out, stream, 1);
    return room && memcpy(room, item, stream_item_size(stream));
}

/* One by one: a wider copy would wait for the stores that have just written them. */
static inline bool chunk_push_position(chunk_writer *out, const double xyz[3])
{
    vec3 *room = chunk_extend(out, STREAM_POSITIONS, 1);
    if (room)
        *room = (vec3){xyz[0], xyz[1], xyz[2]};
    return room != nullptr;
}

/* Adds items with all their bits set until the chunk has `count`. */
static inline bool chunk_pad(chunk_writer *out, mesh_stream stream, size_t count)
{
    const size_t present = chunk_count(out, stream);
    if (present >= count)
        return true;
    void *room = chunk_extend(out, stream, count - present);
    return room && memset(room, 0xff, (count - present) * stream_item_size(stream));
}

/* Adds a face's next corner to a fan of triangles. `corner` counts from 0. */
static inline bool chunk_push_corner(chunk_writer *out, mesh_stream stream, size_t corner,
                                     const void *item)
{
    if (corner < 3)
        return chunk_push(out, stream, item);
    const size_t size = stream_item_size(stream);
    uint8_t *room = chunk_extend(out, stream, 3);
    if (!room)
        return false;
    memcpy(room, room - 3 * size, size);
    memcpy(room + size, room - size, size);
    memcpy(room + 2 * size, item, size);
    return true;
}

/* For a face that is not a triangle, once its corners are pushed: records a polygon, or drops
 * what has too few. */
bool chunk_end_odd_face(chunk_writer *out, const char *at, size_t corner_count);

#endif
