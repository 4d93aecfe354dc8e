/* Long lists of numbers, or of equal rows of numbers, kept out of a document's tree, where they
 * would take ten times the room of their text. jansson still parses them, in batches on all
 * threads, and they are then read through the usual cursors. */
#ifndef FORMATS_JSON_TABLE_H
#define FORMATS_JSON_TABLE_H

#include "formats/json.h"

enum { JSON_WIDEST_ROW = 4 };

typedef struct json_batch {
    byte_span text;
    double *numbers;     /* Null if the text is anything else than rows of one width. */
    size_t count, width; /* A width of 0 is for bare numbers. */
    bool is_out_of_memory;
} json_batch;

typedef struct json_table {
    byte_span text; /* Without the brackets. */
    size_t first_batch, end_batch;
    size_t count; /* 0 if it is left in the tree. */
} json_table;

/* Starts as all zeros. */
typedef struct json_tables {
    ARRAY(json_table) tables;
    ARRAY(json_batch) batches;
    bool are_in_use;
    json_t *rows[JSON_WIDEST_ROW + 1]; /* One of each width, which is filled in for each read. */
} json_tables;

/* As json_open with unique keys, for the reader's own file, which is not needed afterwards. Arrays
 * in objects named `owner` may become tables, and must be read as lists. Call both json_close and
 * json_tables_release whether or not it succeeds. */
bool json_open_with_tables(json_document *document, json_tables *tables, const reader *source,
                           const char *owner);
void json_tables_release(json_tables *tables);

/* A walk over an array that may be a table. A copy goes on from the same place. */
typedef struct json_list {
    json_cursor array;
    size_t count, next;
    const json_tables *tables;
    const json_batch *batch; /* Null for an array in the tree. */
    size_t place;            /* In the batch. */
} json_list;

/* It is empty unless `at` is an array. */
json_list json_list_at(const json_tables *tables, json_cursor at);

/* The cursor lasts until the document's next such call. */
json_cursor json_list_next(json_list *list);

#endif
