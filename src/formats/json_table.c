/* In the text that makes the tree, [null, n] stands in for table n. Whatever is not plainly a table
 * stays in that text, so its faults get their usual messages. */
#include "formats/json_table.h"

#include "formats/json_skim.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHORTEST_TABLE = 1 << 12, BATCH_BYTES = 1 << 16 };

/* A batch that is cut in a wrong place does not parse. */
static bool add_table(json_tables *tables, const char *start, const char *end)
{
    const char ending = json_skim_past(start, end, '[') ? ']' : ',';
    json_table table = {{start, (size_t)(end - start)}, .first_batch = tables->batches.count};
    for (const char *cut = start; cut < end; start = cut + 1) {
        const char *least = end - start > BATCH_BYTES ? start + BATCH_BYTES : end;
        cut = memchr(least, ending, (size_t)(end - least));
        cut = cut ? memchr(cut, ',', (size_t)(end - cut)) : nullptr;
        cut = cut ? cut : end;
        if (!ARRAY_PUSH(tables->batches, (json_batch){.text = {start, (size_t)(cut - start)}}))
            return false;
    }
    table.end_batch = tables->batches.count;
    return ARRAY_PUSH(tables->tables, table);
}

/* The last bracket before anything that an array of numbers cannot hold. */
static const char *find_closing(const char *opening)
{
    const size_t length = strcspn(opening, "\"{}");
    const char *closing = memrchr(opening, ']', length);
    return closing && closing - opening > SHORTEST_TABLE ? closing : nullptr;
}

/* Moves `at` from an object's first member to its end, or to its first fault. */
static bool list_members(json_tables *tables, const char **at, const char *end)
{
    for (const char *value; (value = json_skim_key(*at, end));) {
        const char *closing = *value == '[' ? find_closing(value) : nullptr;
        if (closing && !add_table(tables, value + 1, closing))
            return false;
        *at = closing ? closing + 1 : json_skim_items(value, end, 0);
        const char *next = json_skim_past(*at, end, ',');
        if (!next)
            break;
        *at = next;
    }
    return true;
}

static bool list_tables(json_tables *tables, const blob *file, const char *owner)
{
    char quoted[32];
    snprintf(quoted, sizeof quoted, "\"%s\"", owner);
    const char *end = text_end(file);
    for (const char *at = text_start(file); (at = strstr(at, quoted));) {
        const char *value = json_skim_key(at, end);
        const char *member = value ? json_skim_past(value, end, '{') : nullptr;
        at = member ? member : at + 1;
        if (member && !list_members(tables, &at, end))
            return false;
    }
    return true;
}

static bool copy_rows(const json_t *rows, size_t width, double *numbers)
{
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (json_array_size(row) != width)
            return false;
        for (size_t k = 0; k < width || k == 0; k++) {
            const json_t *number = width > 0 ? json_array_get(row, k) : row;
            if (!json_is_number(number))
                return false;
            *numbers++ = json_number_value(number);
        }
    }
    return true;
}

static void parse_batch(void *context, size_t index, uint32_t)
{
    json_batch *batch = &((json_tables *)context)->batches.items[index];
    json_t *rows = json_parse_items(batch->text);
    batch->is_out_of_memory = !rows && errno == ENOMEM;
    batch->count = json_array_size(rows);
    batch->width = json_array_size(json_array_get(rows, 0));
    if (batch->count > 0 && batch->width <= JSON_WIDEST_ROW) {
        double *numbers =
            memory_allocate(batch->count, (batch->width + (batch->width == 0)) * sizeof *numbers);
        batch->is_out_of_memory = !numbers;
        if (numbers && copy_rows(rows, batch->width, numbers))
            batch->numbers = numbers;
        else
            free(numbers);
    }
    json_decref(rows);
}

static bool parse_tables(json_tables *tables, thread_pool *pool)
{
    pool_run(pool, tables->batches.count, parse_batch, tables);
    for (size_t i = 0; i < tables->tables.count; i++) {
        json_table *table = &tables->tables.items[i];
        bool is_whole = true;
        for (size_t k = table->first_batch; k < table->end_batch; k++) {
            const json_batch *batch = &tables->batches.items[k];
            if (batch->is_out_of_memory)
                return false;
            is_whole = is_whole && batch->numbers;
            table->count = is_whole ? table->count + batch->count : 0;
        }
    }
    return true;
}

static bool make_rows(json_tables *tables)
{
    bool done = (tables->rows[0] = json_real(0));
    for (size_t width = 1; done && width <= JSON_WIDEST_ROW; width++) {
        done = (tables->rows[width] = json_array());
        for (size_t k = 0; done && k < width; k++)
            done = json_array_append_new(tables->rows[width], json_real(0)) == 0;
    }
    return done;
}

/* Whether the file's own text could be taken for a stand-in. */
static bool has_leading_null(const char *start, const char *end)
{
    while ((start = memchr(start, '[', (size_t)(end - start)))) {
        start = json_skim_past(start, end, '[');
        if (start < end && *start == 'n')
            return true;
    }
    return false;
}

typedef ARRAY(char) text_copy;

static bool append(text_copy *copy, const char *start, const char *end)
{
    const size_t size = (size_t)(end - start);
    if (!ARRAY_RESERVE(*copy, copy->count + size + 1) || !copy->items)
        return false;
    memcpy(copy->items + copy->count, start, size);
    copy->count += size;
    return true;
}

static bool leave_out_tables(json_tables *tables, const blob *file, text_copy *rest)
{
    const char *at = text_start(file);
    bool is_clear = true;
    for (size_t i = 0; i < tables->tables.count; i++) {
        const json_table *table = &tables->tables.items[i];
        if (table->count == 0)
            continue;
        char stand_in[32];
        const int length = snprintf(stand_in, sizeof stand_in, "null,%zu", i);
        if (!append(rest, at, table->text.bytes) || !append(rest, stand_in, stand_in + length))
            return false;
        is_clear = is_clear && !has_leading_null(at, table->text.bytes);
        at = (const char *)table->text.bytes + table->text.size;
    }
    tables->are_in_use = rest->count > 0 && is_clear && !has_leading_null(at, text_end(file));
    return !tables->are_in_use || (append(rest, at, text_end(file)) && make_rows(tables));
}

bool json_open_with_tables(json_document *document, json_tables *tables, const reader *source,
                           const char *owner)
{
    const blob *file = &source->file;
    text_copy rest = {};
    *document = (json_document){};
    const bool has_memory = list_tables(tables, file, owner) &&
                            parse_tables(tables, source->pool) &&
                            leave_out_tables(tables, file, &rest);
    const bool is_open =
        has_memory && tables->are_in_use &&
        json_open(document, source, (byte_span){rest.items, rest.count}, JSON_UNIQUE_KEYS);
    free(rest.items);
    if (is_open)
        return true;
    if (!has_memory || (tables->are_in_use && source->error->status == CHIRAL_ERROR_MEMORY))
        return reader_fail_memory(source);
    /* Only the whole text gives a fault its true line. */
    tables->are_in_use = false;
    json_close(document);
    return json_open(document, source, (byte_span){file->bytes, file->size}, JSON_UNIQUE_KEYS);
}

void json_tables_release(json_tables *tables)
{
    for (size_t i = 0; i < tables->batches.count; i++)
        free(tables->batches.items[i].numbers);
    for (size_t width = 0; width <= JSON_WIDEST_ROW; width++)
        json_decref(tables->rows[width]);
    free(tables->batches.items);
    free(tables->tables.items);
}

json_list json_list_at(const json_tables *tables, json_cursor at)
{
    json_list list = {.array = at, .count = json_array_size(at.value), .tables = tables};
    if (tables->are_in_use && json_is_null(json_array_get(at.value, 0))) {
        const json_table *table =
            &tables->tables.items[(size_t)json_number_value(json_array_get(at.value, 1))];
        list.count = table->count;
        list.batch = &tables->batches.items[table->first_batch];
    }
    return list;
}

json_cursor json_list_next(json_list *list)
{
    if (!list->batch)
        return json_item(list->array, list->next++);
    if (list->place == list->batch->count) {
        list->batch++;
        list->place = 0;
    }
    const size_t width = list->batch->width;
    json_t *row = list->tables->rows[width];
    if (width == 0)
        json_real_set(row, list->batch->numbers[list->place]);
    for (size_t k = 0; k < width; k++)
        json_real_set(json_array_get(row, k), list->batch->numbers[list->place * width + k]);
    list->place++;
    json_document *document = list->array.document;
    return document->row = (json_cursor){document, row, list->array.value, nullptr, list->next++};
}
