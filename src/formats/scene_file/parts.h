/* Reusable parts: lists of nodes with parameters.
 *
 * A part never contains itself, so only one use of it is being read at any time. Entering a use
 * therefore writes each formula's value into the part's own JSON, and the rest of the reader sees
 * plain values at their true places in the file. */
#ifndef FORMATS_SCENE_FILE_PARTS_H
#define FORMATS_SCENE_FILE_PARTS_H

#include "formats/json.h"

/* What one JSON value is charged against the limit on unpacked bytes each time that it is read:
 * about what a node takes once it is posed. */
enum { BYTES_PER_VALUE = 256 };

typedef struct part_formula {
    json_cursor at;
    const char *text;
} part_formula;

typedef struct part_use {
    json_cursor at;
    chiral_id part;
} part_use;

typedef struct file_part {
    json_cursor at;
    size_t first_formula, end_formula, first_use, end_use;
    /* Its own, and once it is totalled with those of the parts that it uses. Doubles, because a
     * few lines can multiply out past any integer. */
    double nodes, bytes;
    size_t next_use; /* The first that is not in those sums. */
    bool is_open;    /* On the path that is being totalled. */
} file_part;

/* Starts as all zeros. */
typedef struct part_catalog {
    ARRAY(file_part) parts;
    ARRAY(part_formula) formulas;
    ARRAY(part_use) uses;
    name_table names;
    arena texts;
    double expanded_bytes;
} part_catalog;

/* Reads the file's "parts". Fails if one contains itself, or if the file's nodes would pass a limit
 * with all of them expanded. */
bool parts_read(part_catalog *catalog, json_cursor root);

/* Fills in the part that a node names, and gives its nodes; absent if it names none. */
bool parts_enter(const part_catalog *catalog, json_cursor node, json_cursor *nodes);

/* Counts values that the file is about to expand to, and fails if they pass the limit. */
bool parts_charge(part_catalog *catalog, json_cursor at, double bytes);

void parts_release(part_catalog *catalog);

typedef struct part_arguments {
    json_cursor given, defaults;
} part_arguments;

/* `text` starts with "=", and is padded as formats/text.h asks. Returns a new reference, or null
 * with the error set. */
json_t *formula_evaluate(json_cursor at, const char *text, const part_arguments *arguments);

/* The length of the parameter's name that `text` starts with, or 0. */
size_t formula_name_length(const char *text);

#endif
