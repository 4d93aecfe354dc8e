/* Reading the records of one block of a PLY body. */
#include "formats/ply/ply.h"

#include <float.h>

typedef struct ply_cursor {
    const char *at;
    const char *record;
    ply_encoding encoding;
    bool is_by_line;
    double vertex_count;
    const ply_element *element;
    chunk_writer *out;

    double *values;      /* The record's scalars, by role. */
    size_t first_corner; /* Of the record's triangles, within the chunk. */
    size_t corner_count, uv_count;
} ply_cursor;

/* A packed colour that was printed as a float. It may have lost its last bits, or as NaN all. */
static bool take_bits(const ply_cursor *cursor, const char *at, double *value)
{
    if (!(fabs(*value) <= FLT_MAX))
        return chunk_warn(cursor->out, at,
                          "a packed colour was printed as \"%.*s\", which loses it; such colours "
                          "are white, so save the file as binary",
                          text_quoted_length(at), at);
    uint32_t bits;
    memcpy(&bits, &(float){(float)*value}, sizeof bits);
    *value = bits;
    return true;
}

static bool read_word(ply_cursor *cursor, ply_type type, double *value)
{
    const char *at =
        cursor->is_by_line ? text_skip_blanks(cursor->at) : text_skip_space(cursor->at);
    int64_t whole;
    const char *end = type < PLY_FLOAT32 ? text_read_integer(at, &whole) : nullptr;
    const bool is_whole = end && text_ends_word(*end);
    if (is_whole)
        *value = (double)whole;
    else /* Not every writer keeps to the types that it declares. */
        end = text_read_number(at, value);
    cursor->at = end;
    if (end && text_ends_word(*end))
        return is_whole || type != PLY_FLOAT_BITS || take_bits(cursor, at, value);
    if (!*text_skip_space(at))
        return chunk_fail(cursor->out, at, "the file ends inside the last record");
    if (text_ends_line(*at))
        return chunk_fail(cursor->out, at, "this %.*s has fewer values than the header declares",
                          text_quoted_length(cursor->element->name), cursor->element->name);
    return chunk_fail_number(cursor->out, at);
}

/* Binary records are known to lie within the file. */
static inline bool read_value(ply_cursor *cursor, ply_type type, double *value)
{
    if (cursor->encoding == PLY_ASCII)
        return read_word(cursor, type, value);
    *value = ply_decode(cursor->at, type, cursor->encoding == PLY_BIG_ENDIAN);
    cursor->at += ply_type_size(type);
    return true;
}

static inline bool to_index(const ply_cursor *cursor, double value, uint32_t *index)
{
    if (!(value >= 0 && value < cursor->vertex_count))
        return chunk_fail(cursor->out, cursor->record,
                          "vertex index %.0f is out of range, as there are %.0f", value,
                          cursor->vertex_count);
    *index = (uint32_t)value;
    return true;
}

static inline bool read_index(ply_cursor *cursor, ply_type type, uint32_t *index)
{
    double value;
    return read_value(cursor, type, &value) && to_index(cursor, value, index);
}

static inline bool read_face(ply_cursor *cursor, ply_type type, size_t length)
{
    size_t corner = 0;
    if (length >= 3) {
        uint32_t *triangle = chunk_extend(cursor->out, STREAM_TRIANGLES, corner = 3);
        if (!triangle || !read_index(cursor, type, &triangle[0]) ||
            !read_index(cursor, type, &triangle[1]) || !read_index(cursor, type, &triangle[2]))
            return false;
    }
    for (uint32_t index; corner < length; corner++)
        if (!read_index(cursor, type, &index) ||
            !chunk_push_corner(cursor->out, STREAM_TRIANGLES, corner, &index))
            return false;
    cursor->corner_count = length;
    return length == 3 || chunk_end_odd_face(cursor->out, cursor->record, length);
}

/* -1 starts a new strip. Every other triangle is turned over, to wind like the first. */
static bool read_strips(ply_cursor *cursor, ply_type type, size_t length)
{
    uint32_t last[3] = {};
    for (size_t i = 0, run = 0; i < length; i++) {
        double value;
        if (!read_value(cursor, type, &value))
            return false;
        if (value == -1 || value == UINT32_MAX) {
            run = 0;
            continue;
        }
        last[0] = last[1];
        last[1] = last[2];
        if (!to_index(cursor, value, &last[2]))
            return false;
        if (++run < 3)
            continue;
        uint32_t *triangle = chunk_extend(cursor->out, STREAM_TRIANGLES, 3);
        if (!triangle)
            return false;
        triangle[0] = last[run % 2 == 0];
        triangle[1] = last[run % 2 != 0];
        triangle[2] = last[2];
    }
    return true;
}

/* PLY's v runs up the image, and ours down. */
static bool read_corner_uvs(ply_cursor *cursor, ply_type type, size_t length)
{
    if (!chunk_pad(cursor->out, STREAM_CORNER_UVS, cursor->first_corner))
        return false;
    double uv[2] = {};
    for (size_t i = 0; i < length; i++)
        if (!read_value(cursor, type, &uv[i % 2]) ||
            (i % 2 == 1 && !chunk_push_corner(cursor->out, STREAM_CORNER_UVS, i / 2,
                                              (float[2]){(float)uv[0], (float)(1 - uv[1])})))
            return false;
    cursor->uv_count = length / 2;
    return true;
}

static inline bool read_list(ply_cursor *cursor, const ply_property *property)
{
    double length;
    if (!read_value(cursor, property->count_type, &length))
        return false;
    if (!(length >= 0 && length <= UINT32_MAX))
        return chunk_fail(cursor->out, cursor->record, "%.0f is not the length of a list", length);
    const size_t count = (uint32_t)length;
    if (property->role == PLY_CORNERS)
        return cursor->element->kind == PLY_FACES ? read_face(cursor, property->type, count)
                                                  : read_strips(cursor, property->type, count);
    if (property->role == PLY_CORNER_UVS)
        return read_corner_uvs(cursor, property->type, count);
    for (size_t i = 0; i < count; i++)
        if (!read_value(cursor, property->type, &cursor->values[PLY_UNUSED]))
            return false;
    return true;
}

/* Pushes the record's colour until the chunk has `count`. */
static bool push_color(const ply_cursor *cursor, mesh_stream stream, size_t count)
{
    const ply_element *element = cursor->element;
    const double *values = cursor->values;
    float color[4] = {[3] = 1};
    for (int i = 0; i < 3; i++) {
        double channel = values[PLY_RED + i];
        if (!ply_has(element, PLY_RED, PLY_BLUE))
            channel = fabs(values[PLY_PACKED_COLOR]) <= UINT32_MAX
                          ? (uint8_t)((uint32_t)(int64_t)values[PLY_PACKED_COLOR] >> (16 - 8 * i))
                          : NAN;
        else if (element->color_type == PLY_INT8 && channel < 0) /* A byte, declared wrongly. */
            channel += 256;
        color[i] = (float)channel;
    }
    while (chunk_count(cursor->out, stream) < count)
        if (!chunk_push(cursor->out, stream, color))
            return false;
    return true;
}

static inline bool has_color(const ply_cursor *cursor)
{
    return ply_has(cursor->element, PLY_RED, PLY_BLUE) ||
           ply_has(cursor->element, PLY_PACKED_COLOR, PLY_PACKED_COLOR);
}

static inline bool end_vertex(const ply_cursor *cursor)
{
    const double *values = cursor->values;
    chunk_writer *out = cursor->out;
    return chunk_push_position(out, &values[PLY_X]) &&
           (!ply_has(cursor->element, PLY_NX, PLY_NZ) ||
            chunk_push(
                out, STREAM_NORMALS,
                (float[3]){(float)values[PLY_NX], (float)values[PLY_NY], (float)values[PLY_NZ]})) &&
           (!ply_has(cursor->element, PLY_U, PLY_V) ||
            chunk_push(out, STREAM_UVS,
                       (float[2]){(float)values[PLY_U], (float)(1 - values[PLY_V])})) &&
           (!has_color(cursor) ||
            push_color(cursor, STREAM_COLORS, chunk_count(out, STREAM_POSITIONS)));
}

static inline bool end_face(ply_cursor *cursor)
{
    chunk_writer *out = cursor->out;
    const size_t corners = chunk_count(out, STREAM_TRIANGLES);
    if (cursor->uv_count > 0 && cursor->uv_count != cursor->corner_count) {
        struct stream_store *uvs = &out->streams[STREAM_CORNER_UVS];
        uvs->count = uvs->first + cursor->first_corner;
        if (!chunk_warn(
                out, cursor->record,
                "a face's texcoord list does not match its corners; such lists are ignored"))
            return false;
    }
    cursor->uv_count = 0;
    cursor->first_corner = corners;
    if (ply_has(cursor->element, PLY_TEXTURE, PLY_TEXTURE)) {
        const double number = cursor->values[PLY_TEXTURE];
        const uint32_t texture = number >= 0 && number < INT32_MAX ? (uint32_t)number : NO_INDEX;
        while (chunk_count(out, STREAM_TEXTURE_INDICES) < corners)
            if (!chunk_push(out, STREAM_TEXTURE_INDICES, &texture))
                return false;
    }
    return !has_color(cursor) || push_color(cursor, STREAM_CORNER_COLORS, corners);
}

static bool end_edge(const ply_cursor *cursor)
{
    for (ply_role role = PLY_EDGE_START; role <= PLY_EDGE_END; role++) {
        uint32_t index;
        if (!to_index(cursor, cursor->values[role], &index) ||
            !chunk_push(cursor->out, STREAM_LINES, &index))
            return false;
    }
    return !has_color(cursor) ||
           push_color(cursor, STREAM_LINE_COLORS, chunk_count(cursor->out, STREAM_LINES));
}

static inline bool end_line(ply_cursor *cursor)
{
    const char *rest = text_skip_blanks(cursor->at);
    cursor->at = text_line_end(rest);
    return rest == cursor->at ||
           chunk_warn(cursor->out, rest,
                      "this %.*s has more values than the header declares; the rest are ignored",
                      text_quoted_length(cursor->element->name), cursor->element->name);
}

static inline bool read_record(ply_cursor *cursor, const ply_property *properties)
{
    if (cursor->encoding == PLY_ASCII)
        cursor->at = text_skip_space(cursor->at);
    cursor->record = cursor->at;
    const ply_property *end = properties + cursor->element->property_count;
    for (const ply_property *property = properties; property < end; property++)
        if (!(property->is_list
                  ? read_list(cursor, property)
                  : read_value(cursor, property->type, &cursor->values[property->role])))
            return false;
    if (cursor->is_by_line && !end_line(cursor))
        return false;
    const ply_kind kind = cursor->element->kind;
    return kind == PLY_VERTICES ? end_vertex(cursor)
           : kind == PLY_EDGES  ? end_edge(cursor)
                                : end_face(cursor);
}

static inline void read_block(const ply_body *body, const file_chunk *chunk, ply_encoding encoding,
                              chunk_writer *out)
{
    const ply_header *header = body->header;
    const ply_block *block = &body->blocks.items[chunk - body->set.chunks.items];
    const ply_property *properties = header->properties.items + block->element->first_property;
    double values[PLY_CORNERS] = {};
    ply_cursor cursor = {.at = chunk->begin,
                         .encoding = encoding,
                         .is_by_line = encoding == PLY_ASCII && body->is_by_line,
                         .vertex_count = math_min((double)header->vertex_count, INT32_MAX),
                         .element = block->element,
                         .out = out,
                         .values = values};
    for (size_t i = 0; i < block->count; i++)
        if (!read_record(&cursor, properties))
            return;
}

/* Inlining it all, with the usual encoding as a constant, keeps the cursor in registers. */
__attribute__((flatten)) static void parse_block(void *context, const file_chunk *chunk,
                                                 chunk_writer *out)
{
    const ply_body *body = context;
    if (body->header->encoding == PLY_LITTLE_ENDIAN)
        read_block(body, chunk, PLY_LITTLE_ENDIAN, out);
    else
        read_block(body, chunk, body->header->encoding, out);
}

bool ply_parse_blocks(ply_body *body)
{
    return chunks_parse(&body->set, parse_block, body);
}
