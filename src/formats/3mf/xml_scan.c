/* A mesh is long runs of empty elements, so the text is cut into pieces after "/>". Each is parsed
 * on trial, as if it came straight after the root's start tag. The part's own parser skips a piece
 * if that went well and it has itself come to rest just before; it parses all the others. */
#include "formats/3mf/xml_scan.h"

#include <stdlib.h>
#include <string.h>

/* Expat scans an unfinished token again each time that it is fed, so rounds grow large. */
enum { FIRST_ROUND = 1 << 16, LARGEST_ROUND = 4 << 20, PIECE_BYTES = 1 << 17 };
enum { MOST_PIECES = LARGEST_ROUND / PIECE_BYTES + 1 };

typedef struct trial {
    byte_span text;
    xml_record record;
    bool is_whole; /* It is well formed, and closes just what it opens. */
} trial;

typedef struct text_round {
    ARRAY(char) text;
    size_t cut; /* What is after this goes to the next round. */
} text_round;

typedef struct scanner {
    package_stream *stream;
    bool has_namespaces;
    xml_visitor *visit;
    void *user;

    xml_recorder own;
    xml_record record;
    uint64_t line;
    ARRAY(char) opening; /* The text up to the end of the root's start tag, if it is short. */

    text_round now, next;
    bool has_read_next;
    trial trials[MOST_PIECES];
    size_t trial_count;
} scanner;

static size_t find_cut(const char *text, size_t from, size_t end)
{
    const char *found = from < end ? memmem(text + from, end - from, "/>", 2) : nullptr;
    return found ? (size_t)(found - text) + 2 : end;
}

static bool read_next_round(scanner *scan)
{
    enum { LONGEST_TAIL = 4096 };
    const size_t tail = scan->now.text.count - scan->now.cut;
    const size_t grown = 4 * scan->now.text.count + FIRST_ROUND;
    const size_t most = (grown < LARGEST_ROUND ? grown : LARGEST_ROUND) - tail;
    const size_t fresh = scan->stream->left < most ? scan->stream->left : most;
    text_round *next = &scan->next;
    next->text.count = 0;
    if (!ARRAY_RESERVE(next->text, tail + fresh + 1))
        return reader_fail_memory(scan->stream->owner->source);
    if (tail > 0)
        memcpy(next->text.items, scan->now.text.items + scan->now.cut, tail);
    if (!package_read(scan->stream, next->text.items + tail, fresh))
        return false;
    next->cut = next->text.count = tail + fresh;
    if (scan->stream->left > 0)
        next->cut = find_cut(next->text.items, next->cut - LONGEST_TAIL, next->cut);
    return true;
}

/* The opening is parsed first for its encoding and its namespaces. */
static void try_piece(const scanner *scan, trial *piece)
{
    /* A copy, because the trials share cache lines. */
    xml_record record = piece->record;
    xml_recorder recorder;
    const byte_span opening = {scan->opening.items, scan->opening.count};
    piece->is_whole = xml_recorder_open(&recorder, scan->has_namespaces) &&
                      xml_recorder_feed(&recorder, opening, false, &record) &&
                      xml_recorder_feed(&recorder, piece->text, false, &record) &&
                      xml_recorder_is_at_rest(&recorder) && recorder.depth == 1;
    XML_ParserFree(recorder.parser);
    piece->record = record;
}

static void work_on_round(void *context, size_t index, uint32_t)
{
    scanner *scan = context;
    if (index == 0)
        scan->has_read_next = scan->stream->left == 0 || read_next_round(scan);
    else
        try_piece(scan, &scan->trials[index - 1]);
}

static bool pass_on(scanner *scan, const xml_record *record, uint32_t depth)
{
    const xml_batch batch = {record, depth, scan->line};
    scan->line += record->lines;
    return scan->visit(scan->user, &batch);
}

static bool parse_in_turn(scanner *scan, byte_span text, bool is_last)
{
    const reader *source = scan->stream->owner->source;
    const bool is_parsed = xml_recorder_feed(&scan->own, text, is_last, &scan->record);
    if (scan->own.is_out_of_memory)
        return reader_fail_memory(source);
    if (!pass_on(scan, &scan->record, 0))
        return false;
    if (is_parsed)
        return true;
    if (scan->own.refusal)
        return reader_fail(source, "%s has %s", scan->stream->name, scan->own.refusal);
    const enum XML_Error code = XML_GetErrorCode(scan->own.parser);
    const bool is_cut = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    return reader_fail(source, "%s, line %llu: invalid XML: %s%s", scan->stream->name,
                       (unsigned long long)scan->line,
                       is_cut ? "it ends early" : XML_ErrorString(code),
                       code == XML_ERROR_UNBOUND_PREFIX ? "; declare it with xmlns" : "");
}

static void list_trials(scanner *scan)
{
    const char *text = scan->now.text.items;
    scan->trial_count = 0;
    for (size_t start = 0, end; scan->opening.count > 0 && start < scan->now.cut; start = end) {
        end = find_cut(text, start + PIECE_BYTES, scan->now.cut);
        scan->trials[scan->trial_count++].text = (byte_span){text + start, end - start};
    }
}

static bool scan_round(scanner *scan, bool is_last)
{
    list_trials(scan);
    pool_run(scan->stream->owner->source->pool, 1 + scan->trial_count, work_on_round, scan);
    if (!scan->has_read_next)
        return false;
    size_t done = 0;
    for (size_t i = 0; i < scan->trial_count && xml_recorder_is_at_rest(&scan->own); i++) {
        const trial *piece = &scan->trials[i];
        if (!(piece->is_whole ? pass_on(scan, &piece->record, scan->own.depth - 1)
                              : parse_in_turn(scan, piece->text, false)))
            return false;
        done += piece->text.size;
    }
    return parse_in_turn(scan, (byte_span){scan->now.text.items + done, scan->now.cut - done},
                         is_last);
}

static bool keep_opening(scanner *scan)
{
    const size_t size = (size_t)scan->own.root_end;
    if (!ARRAY_RESERVE(scan->opening, size + 1))
        return reader_fail_memory(scan->stream->owner->source);
    memcpy(scan->opening.items, scan->now.text.items, scan->opening.count = size);
    return true;
}

static bool scan_all(scanner *scan)
{
    if (!read_next_round(scan))
        return false;
    for (bool is_first = true, is_last = false; !is_last; is_first = false) {
        const text_round spent = scan->now;
        scan->now = scan->next;
        scan->next = spent;
        is_last = scan->stream->left == 0;
        if (!scan_round(scan, is_last) || (is_first && !is_last && !keep_opening(scan)))
            return false;
    }
    return true;
}

bool xml_scan(package_stream *stream, bool has_namespaces, xml_visitor *visit, void *user)
{
    scanner scan = {stream, has_namespaces, visit, user, .line = 1};
    const bool done = xml_recorder_open(&scan.own, has_namespaces)
                          ? scan_all(&scan)
                          : reader_fail_memory(stream->owner->source);
    XML_ParserFree(scan.own.parser);
    xml_record_release(&scan.record);
    for (size_t i = 0; i < MOST_PIECES; i++)
        xml_record_release(&scan.trials[i].record);
    free(scan.opening.items);
    free(scan.now.text.items);
    free(scan.next.text.items);
    return done;
}
