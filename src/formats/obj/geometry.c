/* The vertices and elements of an OBJ file. */
#include "formats/obj/obj.h"

#include <inttypes.h>
#include <stdlib.h>

/* The three lists that a corner such as 4/7/2 refers to. */
typedef enum index_kind { INDEX_VERTEX, INDEX_UV, INDEX_NORMAL, INDEX_KINDS } index_kind;
static const mesh_stream lists[INDEX_KINDS] = {STREAM_POSITIONS, STREAM_UVS, STREAM_NORMALS};

enum { MOST_NUMBERS = 7 };

/* A chunk cannot know how many vertices precede it until all have been parsed. So the first round
 * only notes how far its indices reach; if one is relative or out of range, there is a second. */
typedef struct index_reach {
    uint64_t of[INDEX_KINDS];
} index_reach;

typedef struct obj_job {
    const chunk_set *set;
    index_reach *reaches; /* For each chunk. */
    bool knows_counts;
} obj_job;

typedef struct obj_cursor {
    const char *at;
    const obj_job *job;
    const file_chunk *chunk;
    chunk_writer *out;
    index_reach reach;
} obj_cursor;

/* Moves to the statement's next word, over any backslash that continues it. False at its end. */
static inline bool next_word(obj_cursor *cursor)
{
    const char *at = text_skip_blanks(cursor->at);
    while (*at == '\\' && text_ends_line(*text_skip_blanks(at + 1))) {
        at = text_skip_blanks(at + 1);
        at += *at == '\r';
        at = text_skip_blanks(at + (*at == '\n'));
    }
    cursor->at = at;
    return !text_ends_line(*at) && *at != '#';
}

static inline bool ends_value(const char *end)
{
    return end && (text_ends_word(*end) || *end == '#' || *end == '\\');
}

/* Returns how many it read, or 0 on failure. */
static inline size_t read_numbers(obj_cursor *cursor, size_t least, double numbers[MOST_NUMBERS])
{
    size_t count = 0;
    for (; count < MOST_NUMBERS && next_word(cursor); count++) {
        const char *end = text_read_number(cursor->at, &numbers[count]);
        if (!ends_value(end))
            return chunk_fail_number(cursor->out, cursor->at);
        cursor->at = end;
    }
    if (count < least)
        return chunk_fail(cursor->out, cursor->at, "expected %zu numbers but the %s ends after %zu",
                          least, *cursor->at ? "line" : "file", count);
    return count;
}

/* x y z, then a weight, which only curves use, or a colour. */
static bool read_vertex(obj_cursor *cursor)
{
    double numbers[MOST_NUMBERS];
    chunk_writer *out = cursor->out;
    const size_t count = read_numbers(cursor, 3, numbers);
    if (count >= 6) {
        const float color[4] = {(float)numbers[3], (float)numbers[4], (float)numbers[5], 1};
        if (!chunk_pad(out, STREAM_COLORS, chunk_count(out, STREAM_POSITIONS)) ||
            !chunk_push(out, STREAM_COLORS, color))
            return false;
    }
    return count >= 3 && chunk_push_position(out, numbers);
}

static bool read_normal(obj_cursor *cursor)
{
    double xyz[MOST_NUMBERS];
    return read_numbers(cursor, 3, xyz) >= 3 &&
           chunk_push(cursor->out, STREAM_NORMALS,
                      (float[3]){(float)xyz[0], (float)xyz[1], (float)xyz[2]});
}

/* OBJ's v runs up the image, and ours down. */
static bool read_uv(obj_cursor *cursor)
{
    double uv[MOST_NUMBERS] = {};
    return read_numbers(cursor, 1, uv) >= 1 &&
           chunk_push(cursor->out, STREAM_UVS, (float[2]){(float)uv[0], (float)(1 - uv[1])});
}

static bool check_index(const obj_cursor *cursor, index_kind kind, int64_t written, uint32_t *index)
{
    const mesh_stream list = lists[kind];
    const size_t so_far = cursor->chunk->before[list] + chunk_count(cursor->out, list);
    const size_t count = written < 0 ? so_far : cursor->job->set->totals[list];
    const int64_t from_zero = written < 0 ? (int64_t)so_far + written : written - 1;
    const bool in_range = from_zero >= 0 && (size_t)from_zero < count;
    *index = in_range ? (uint32_t)from_zero : NO_INDEX;
    if (in_range)
        return true;
    if (kind == INDEX_NORMAL)
        return chunk_warn(cursor->out, cursor->at,
                          "normal index %" PRId64
                          " is out of range, as there are %zu; such normals "
                          "are worked out from the faces",
                          written, count);
    if (kind == INDEX_UV)
        return chunk_warn(cursor->out, cursor->at,
                          "texture index %" PRId64 " is out of range, as there are %zu; such "
                          "corners get no texture coordinates",
                          written, count);
    if (written == 0)
        return chunk_fail(cursor->out, cursor->at,
                          "vertex index 0 does not exist: OBJ counts from 1");
    return chunk_fail(cursor->out, cursor->at,
                      "vertex index %" PRId64 " is out of range, as there are %zu", written, count);
}

static inline bool resolve_index(obj_cursor *cursor, index_kind kind, int64_t written,
                                 uint32_t *index)
{
    if (cursor->job->knows_counts)
        return check_index(cursor, kind, written, index);
    const uint64_t reach = written > 0 ? (uint64_t)written : UINT64_MAX;
    cursor->reach.of[kind] = reach > cursor->reach.of[kind] ? reach : cursor->reach.of[kind];
    *index = (uint32_t)(written - 1);
    return true;
}

/* v, v/vt, v//vn or v/vt/vn. */
static inline bool read_corner(obj_cursor *cursor, uint32_t indices[INDEX_KINDS])
{
    const char *at = cursor->at;
    indices[INDEX_UV] = indices[INDEX_NORMAL] = NO_INDEX;
    for (index_kind kind = INDEX_VERTEX; at && kind < INDEX_KINDS; kind++) {
        if (kind != INDEX_VERTEX) {
            if (*at != '/')
                break;
            if (*++at == '/' || ends_value(at))
                continue;
        }
        int64_t written;
        at = text_read_integer(at, &written);
        if (at && !resolve_index(cursor, kind, written, &indices[kind]))
            return false;
    }
    if (!ends_value(at))
        return chunk_fail(cursor->out, cursor->at, "\"%.*s\" is not an index such as 4 or 4/7/2",
                          text_quoted_length(cursor->at), cursor->at);
    cursor->at = at;
    return true;
}

/* The stream starts with the first corner that needs it, and then keeps in step. */
static inline bool push_optional(chunk_writer *out, mesh_stream stream, size_t corner,
                                 uint32_t index)
{
    return (index == NO_INDEX && chunk_count(out, stream) == 0) ||
           (chunk_pad(out, stream, chunk_count(out, STREAM_TRIANGLES)) &&
            chunk_push_corner(out, stream, corner, &index));
}

static bool read_face(obj_cursor *cursor)
{
    chunk_writer *out = cursor->out;
    size_t corner = 0;
    for (uint32_t indices[INDEX_KINDS]; next_word(cursor); corner++)
        if (!read_corner(cursor, indices) ||
            !push_optional(out, STREAM_UV_INDICES, corner, indices[INDEX_UV]) ||
            !push_optional(out, STREAM_NORMAL_INDICES, corner, indices[INDEX_NORMAL]) ||
            !chunk_push_corner(out, STREAM_TRIANGLES, corner, &indices[INDEX_VERTEX]))
            return false;
    return corner == 3 || chunk_end_odd_face(out, cursor->at, corner);
}

/* Separate points, or a chain of lines. */
static bool read_chain(obj_cursor *cursor, mesh_stream stream)
{
    uint32_t indices[INDEX_KINDS], previous = NO_INDEX;
    size_t count = 0;
    for (; next_word(cursor); count++, previous = indices[INDEX_VERTEX]) {
        if (!read_corner(cursor, indices))
            return false;
        if (stream == STREAM_LINES && count == 0)
            continue;
        if ((stream == STREAM_LINES && !chunk_push(cursor->out, stream, &previous)) ||
            !chunk_push(cursor->out, stream, &indices[INDEX_VERTEX]))
            return false;
    }
    return stream == STREAM_POINTS || count > 1 ||
           chunk_warn(cursor->out, cursor->at, "a line has only one end; such lines are dropped");
}

static bool read_other(obj_cursor *cursor, const char *keyword)
{
    chunk_writer *out = cursor->out;
    if (text_is_one_of(keyword, "s g o usemtl mtllib ")) {
        const chunk_mark mark = {
            keyword,
            {{[CHIRAL_POINTS] = (uint32_t)chunk_count(out, STREAM_POINTS),
              [CHIRAL_LINES] = (uint32_t)chunk_count(out, STREAM_LINES) / 2,
              [CHIRAL_TRIANGLES] = (uint32_t)chunk_count(out, STREAM_TRIANGLES) / 3}}};
        return chunk_push(out, STREAM_MARKS, &mark);
    }
    if (!*keyword)
        return chunk_fail(out, keyword, "there is a zero byte, so this is not OBJ text");

    while (next_word(cursor))
        cursor->at = text_word_end(cursor->at + 1);
    if (text_is_one_of(keyword, "curv curv2 surf "))
        return chunk_warn(out, keyword,
                          "free-form curves and surfaces are not drawn; export them as polygons");
    return text_is_one_of(keyword,
                          "vp cstype deg bmat step parm trim hole scrv sp end con mg bevel "
                          "c_interp d_interp lod maplib usemap shadow_obj trace_obj "
                          "ctech stech ") ||
           chunk_warn(out, keyword, "\"%.*s\" is not an OBJ statement; such lines are ignored",
                      text_quoted_length(keyword), keyword);
}

/* ZBrush lists its vertices' colours in comments, as hexadecimal mask, red, green and blue. */
static bool read_polypaint(const char *comment, chunk_writer *out)
{
    static const char label[] = "#MRGB ", digits[] = "0123456789abcdefABCDEF";
    char word[sizeof "mmrrggbb"] = "";
    if (strncmp(comment, label, strlen(label)) != 0)
        return true;
    for (const char *at = comment + strlen(label);; at += sizeof word - 1) {
        if (strspn(memcpy(word, at, sizeof word - 1), digits) < sizeof word - 1)
            return true;
        const unsigned long bits = strtoul(word, nullptr, 16);
        const float color[4] = {(float)(bits >> 16 & 255), (float)(bits >> 8 & 255),
                                (float)(bits & 255), 1};
        if (!chunk_push(out, STREAM_POLYPAINT, color))
            return false;
    }
}

static bool read_statement(obj_cursor *cursor)
{
    const char *keyword = cursor->at;
    if ((unsigned char)*keyword > 127) {
        keyword = cursor->at = text_skip_blanks(text_skip_mark(keyword));
        if (text_ends_line(*keyword))
            return true;
    }
    if (*keyword == '#')
        return read_polypaint(keyword, cursor->out);
    cursor->at = text_word_end(keyword);
    if (text_is_word(keyword, "v"))
        return read_vertex(cursor);
    if (text_is_word(keyword, "f") || text_is_word(keyword, "fo"))
        return read_face(cursor);
    if (text_is_word(keyword, "vn"))
        return read_normal(cursor);
    if (text_is_word(keyword, "vt"))
        return read_uv(cursor);
    if (text_is_word(keyword, "l"))
        return read_chain(cursor, STREAM_LINES);
    if (text_is_word(keyword, "p"))
        return read_chain(cursor, STREAM_POINTS);
    return read_other(cursor, keyword);
}

static void parse_text(void *context, const file_chunk *chunk, chunk_writer *out)
{
    const obj_job *job = context;
    obj_cursor cursor = {
        .at = text_skip_space(chunk->begin), .job = job, .chunk = chunk, .out = out};
    while (cursor.at < chunk->end && read_statement(&cursor))
        cursor.at = text_skip_space(text_line_end(cursor.at));
    job->reaches[chunk - job->set->chunks.items] = cursor.reach;
}

/* The end of a line that is not continued. */
static const char *next_statement_end(const char *at, const char *end)
{
    for (char last_visible = '\\'; at < end; at++) {
        if (text_ends_line(*at) && last_visible != '\\')
            return at;
        last_visible = text_ends_word(*at) ? last_visible : *at;
    }
    return end;
}

static bool needs_second_round(const obj_job *job)
{
    for (size_t i = 0; i < job->set->chunks.count; i++)
        for (index_kind kind = INDEX_VERTEX; kind < INDEX_KINDS; kind++)
            if (job->reaches[i].of[kind] > job->set->totals[lists[kind]])
                return true;
    return false;
}

bool obj_parse_geometry(chunk_set *set)
{
    if (!chunks_cut_text(set, next_statement_end))
        return false;
    obj_job job = {.set = set, .reaches = memory_allocate(set->chunks.count, sizeof(index_reach))};
    if (!job.reaches)
        return reader_fail_memory(set->source);
    bool done = chunks_parse(set, parse_text, &job);
    if (done && !set->has_error && needs_second_round(&job)) {
        job.knows_counts = true;
        done = chunks_parse(set, parse_text, &job);
    }
    free(job.reaches);
    return done;
}
