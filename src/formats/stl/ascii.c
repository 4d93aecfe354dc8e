/* ASCII STL. It is read word by word, since writers disagree about lines. */
#include "formats/stl/stl.h"

typedef struct stl_cursor {
    const char *at;
    const char *file_end;
    chunk_writer *out;
} stl_cursor;

/* Takes the next word if it is this one. */
static inline bool accept(stl_cursor *cursor, const char *word)
{
    if (!text_is_word(cursor->at, word))
        return false;
    cursor->at = text_skip_space(cursor->at + strlen(word));
    return true;
}

static bool is_last_word(const stl_cursor *cursor)
{
    return text_skip_space(text_word_end(cursor->at)) == cursor->file_end;
}

static bool fail_expecting(const stl_cursor *cursor, const char *expected)
{
    const char *at = cursor->at;
    if (is_last_word(cursor))
        return chunk_fail(cursor->out, at, "the file ends inside a facet");
    if (!*at)
        return chunk_fail(cursor->out, at, "there is a zero byte in the text");
    if (!expected)
        return chunk_fail_number(cursor->out, at);
    return chunk_fail(cursor->out, at, "expected %s, not \"%.*s\"", expected,
                      text_quoted_length(at), at);
}

static bool read_vertex(stl_cursor *cursor, size_t corner)
{
    double xyz[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *end = text_read_number(cursor->at, &xyz[axis]);
        /* Fixed-width columns may leave no space before a minus sign. */
        if (!end || !(text_ends_word(*end) || *end == '-'))
            return fail_expecting(cursor, nullptr);
        cursor->at = text_skip_space(end);
    }
    const uint32_t index = (uint32_t)chunk_count(cursor->out, STREAM_POSITIONS);
    return chunk_push_position(cursor->out, xyz) &&
           chunk_push_corner(cursor->out, STREAM_TRIANGLES, corner, &index);
}

static bool read_facet(stl_cursor *cursor)
{
    const char *start = cursor->at;
    if (accept(cursor, "normal"))
        for (int i = 0; i < 3 && !text_same_letters(cursor->at, "outer", strlen("outer")); i++)
            cursor->at = text_skip_space(text_word_end(cursor->at));
    if (!(accept(cursor, "outer") && accept(cursor, "loop")) && !accept(cursor, "outerloop"))
        return fail_expecting(cursor, "\"outer loop\"");
    size_t corners = 0;
    while (accept(cursor, "vertex"))
        if (!read_vertex(cursor, corners++))
            return false;
    if (!accept(cursor, "endloop") && !(accept(cursor, "end") && accept(cursor, "loop")))
        return fail_expecting(cursor, "\"vertex\" or \"endloop\"");
    if (!accept(cursor, "endfacet") && !(accept(cursor, "end") && accept(cursor, "facet")))
        return fail_expecting(cursor, "\"endfacet\"");
    return corners == 3 || chunk_end_odd_face(cursor->out, start, corners);
}

static bool starts_facet(const char *at)
{
    return text_is_word(at, "facet") && text_is_word(text_skip_space(text_word_end(at)), "normal");
}

/* A solid's name runs to the end of the line, unless the whole file is on one. Some programs pad it
 * with zeros. */
static const char *skip_name(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r' && !starts_facet(at))
        at = text_skip_blanks(text_word_end(at + 1));
    return text_skip_space(at);
}

/* Lines that hold no geometry. */
static bool starts_aside(const char *at)
{
    at = text_skip_mark(at);
    return text_same_letters(at, "solid", strlen("solid")) ||
           text_same_letters(at, "endsolid", strlen("endsolid")) ||
           text_is_one_of(at, "end color ");
}

static void parse_text(void *context, const file_chunk *chunk, chunk_writer *out)
{
    stl_cursor cursor = {text_skip_space(chunk->begin), text_end(context), out};
    for (bool going = true; going && cursor.at < chunk->end;) {
        if (accept(&cursor, "facet"))
            going = read_facet(&cursor);
        else if (*cursor.at == '#')
            cursor.at = text_skip_space(text_line_end(cursor.at));
        else if (starts_aside(cursor.at))
            cursor.at = skip_name(cursor.at, cursor.file_end);
        else if (is_last_word(&cursor) &&
                 text_same_letters(cursor.at, "endsolid", (size_t)text_quoted_length(cursor.at)))
            return;
        else
            going = fail_expecting(&cursor, "\"facet\" or \"endsolid\"");
    }
}

static const char *after_next_facet(const char *at, const char *end)
{
    for (; at < end; at++)
        if (text_ends_word(at[-1]) && text_is_word(at, "endfacet"))
            return text_word_end(at);
    return end;
}

bool stl_parse_ascii(chunk_set *set)
{
    blob file = set->source->file;
    return chunks_cut_text(set, after_next_facet) && chunks_parse(set, parse_text, &file);
}
