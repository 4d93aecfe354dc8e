/* Handing text to jansson, whole or in batches, so that no failed allocation goes unseen. */
#include "formats/json.h"
#include "formats/json_advice.h"
#include "formats/json_skim.h"
#include "formats/text.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_COUNT = 5,
    BATCH_BYTES = 1 << 13,
    BATCHES_AT_ONCE = 8,
    FLAGS = JSON_DECODE_INT_AS_REAL
};

/* A text in pieces, of which the last may be empty. */
typedef struct text_feed {
    byte_span pieces[PIECE_COUNT];
    bool ran_out_of_memory;
} text_feed;

/* When an allocation fails, jansson reports bad syntax, or drops a character and goes on. Only
 * errno tells, until the next number clears it, so the text is fed a string at a time. */
static size_t feed_text(void *buffer, size_t room, void *user)
{
    text_feed *feed = user;
    feed->ran_out_of_memory |= errno == ENOMEM;
    byte_span *left = feed->pieces;
    while (left->size == 0 && left < feed->pieces + PIECE_COUNT - 1)
        left++;
    if (left->size == 0)
        return 0;
    const size_t most = left->size < room ? left->size : room;
    const char *after_quote = memccpy(buffer, left->bytes, '"', most);
    const size_t count = after_quote ? (size_t)(after_quote - (char *)buffer) : most;
    *left = (byte_span){(const char *)left->bytes + count, left->size - count};
    return count;
}

/* malloc may also set errno on its way to success, hence the second attempt. jansson finds the
 * decimal point in a buffer that threads share, so all of ours must be in one locale. */
static json_t *parse_pieces(text_feed text, size_t flags, json_error_t *error)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        text_feed feed = text;
        const locale_t callers = uselocale(LC_GLOBAL_LOCALE);
        errno = 0;
        json_t *root = json_load_callback(feed_text, &feed, flags, error);
        uselocale(callers);
        if (!feed.ran_out_of_memory && errno != ENOMEM)
            return root;
        json_decref(root);
    }
    errno = ENOMEM;
    return nullptr;
}

/* The object or array that three pieces make up. A digit that is dropped leaves no trace at all. So
 * they are read as the second item of an array whose first is a long string, after which no number
 * needs more room for its digits. */
static json_t *parse(byte_span start, byte_span middle, byte_span end, size_t flags)
{
    enum { LONGEST_NUMBER = 1000 };
    char opening[LONGEST_NUMBER + sizeof "[\"\","];
    const int length = snprintf(opening, sizeof opening, "[\"%*s\",", LONGEST_NUMBER, "");
    json_t *pair = parse_pieces(
        (text_feed){.pieces = {{opening, length}, start, middle, end, {"]", 1}}}, flags, nullptr);
    json_t *root = json_array_size(pair) == 2 ? json_array_get(pair, 1) : nullptr;
    root = json_is_object(root) || json_is_array(root) ? json_incref(root) : nullptr;
    json_decref(pair);
    return root;
}

/* Call it straight after `parse` has failed. The text alone gives a fault its true place. */
static bool fail_parsing(const json_document *document, size_t flags)
{
    const reader *source = document->source;
    if (errno == ENOMEM)
        return reader_fail_memory(source);
    json_error_t error = {};
    json_t *root = parse_pieces((text_feed){.pieces = {document->text}}, flags, &error);
    if (root) {
        json_decref(root);
        return reader_fail(source, "invalid JSON: arrays and objects are nested too deep");
    }
    if (errno == ENOMEM || json_error_code(&error) == json_error_out_of_memory)
        return reader_fail_memory(source);
    const char *advice = json_advice(document->text.bytes, document->text.size, &error);
    return reader_fail(source, "line %d, column %d: invalid JSON: %s%s%s", error.line, error.column,
                       error.text, advice ? "; " : "", advice ? advice : "");
}

static byte_span span_between(const char *start, const char *end)
{
    return (byte_span){start, (size_t)(end - start)};
}

static byte_span skip_byte_order_mark(byte_span text)
{
    const char *start = text.bytes;
    return text.size < 3 ? text : span_between(text_skip_mark(start), start + text.size);
}

bool json_open_any(json_document *document, const reader *source, byte_span text,
                   json_duplicates duplicates)
{
    const size_t flags = FLAGS | (duplicates == JSON_UNIQUE_KEYS ? JSON_REJECT_DUPLICATES : 0);
    *document = (json_document){.source = source, .text = skip_byte_order_mark(text)};
    document->root = parse(document->text, (byte_span){}, (byte_span){}, flags);
    return document->root || fail_parsing(document, flags);
}

bool json_open(json_document *document, const reader *source, byte_span text,
               json_duplicates duplicates)
{
    return json_open_any(document, source, text, duplicates) &&
           json_get_object(json_root(document));
}

bool json_open_but(json_document *document, const reader *source, byte_span text, const char *key)
{
    const byte_span all = skip_byte_order_mark(text);
    const char *start = all.bytes, *end = start + all.size;
    const char *opening = json_skim_to_member(start, end, key);
    if (!opening || opening == end || *opening != '[')
        return json_open(document, source, text, JSON_LAST_KEY_WINS);

    const char *closing = json_skim_items(opening + 1, end, SIZE_MAX);
    *document = (json_document){
        .source = source, .text = all, .unread = span_between(opening + 1, closing)};
    document->root = parse(span_between(start, opening + 1), span_between(closing, end),
                           (byte_span){}, FLAGS | JSON_REJECT_DUPLICATES);
    /* The key may have come again, and then the array that it replaces must still be valid. */
    if (!document->root)
        return errno == ENOMEM ? reader_fail_memory(source)
                               : json_open(document, source, text, JSON_LAST_KEY_WINS);
    document->postponed = json_object_get(document->root, key);
    return true;
}

/* jansson reads an integer in half the time of a real. */
json_t *json_parse_items(byte_span items)
{
    return parse((byte_span){"[", 1}, items, (byte_span){"]", 1}, 0);
}

typedef struct item_batch {
    byte_span text;
    json_t *items;
    int cause; /* What parsing left in errno. */
} item_batch;

static void parse_batch(void *batches, size_t index, uint32_t)
{
    item_batch *batch = (item_batch *)batches + index;
    batch->items = parse((byte_span){"[", 1}, batch->text, (byte_span){"]", 1}, FLAGS);
    batch->cause = errno;
}

/* A comma at a cut needs an item on each side. */
static bool append_batch(const json_document *document, json_t *array, const item_batch *batch,
                         bool is_last)
{
    errno = batch->cause;
    if (!batch->items ||
        (json_array_size(batch->items) == 0 && (!is_last || json_array_size(array) > 0)))
        return fail_parsing(document, FLAGS);
    return json_array_extend(array, batch->items) == 0 || reader_fail_memory(document->source);
}

static bool parse_more(json_document *document)
{
    const char *start = document->unread.bytes, *end = start + document->unread.size;
    json_t *array = document->postponed;
    item_batch batches[BATCHES_AT_ONCE];
    size_t count = 0;
    while (count < BATCHES_AT_ONCE && document->postponed) {
        const char *cut = json_skim_items(start, end, BATCH_BYTES);
        batches[count++].text = span_between(start, cut);
        if (cut == end)
            document->postponed = nullptr;
        else
            document->unread = span_between(start = cut + 1, end);
    }
    pool_run(document->source->pool, count, parse_batch, batches);
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        done = done &&
               append_batch(document, array, &batches[i], !document->postponed && i + 1 == count);
        json_decref(batches[i].items);
    }
    return done;
}

bool json_sift(json_cursor array, json_sifter *sift, void *context)
{
    json_document *document = array.document;
    json_t *empty = json_object();
    document->containers.count = 0; /* Any that a warning has listed go out of date. */
    document->is_being_sifted = true;

    bool done = empty || reader_fail_memory(document->source);
    for (size_t i = 0; done && array.value; i++) {
        if (i == json_array_size(array.value) && array.value == document->postponed)
            done = parse_more(document);
        const json_cursor item = json_item(array, i);
        if (!done || !item.value)
            break;
        done = sift(context, item) || reader_fail_memory(document->source);
        if (json_is_object(item.value) && json_object_size(item.value) == 0)
            json_array_set(array.value, i, empty);
    }
    document->is_being_sifted = false;
    json_decref(empty);
    return done;
}

void json_close(json_document *document)
{
    json_decref(document->root);
    free(document->containers.items);
    *document = (json_document){};
}
