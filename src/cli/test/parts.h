/* The nodes that goldens speak of, which are known by name because numbers shift when a scene is
 * edited. Parts are numbered from 1 in the order that they are met; 0 is the background. */
#ifndef CLI_TEST_PARTS_H
#define CLI_TEST_PARTS_H

#include "report.h"

typedef struct part {
    uint32_t changes; /* A set of change_kind. */
    uint32_t proven;  /* Those that no other part can be the cause of. */
    uint64_t pixels;  /* How many of the changed pixels are put down to it. */
} part;

typedef struct parts {
    json_t *list;    /* Of {"name", "triangles"}, for part 1 onwards: the record's "nodes". */
    json_t *numbers; /* Each listed name's part. */
    json_t *drawn;   /* The triangles under each name that the scene has now. */
    part *items;

    const char **instance_names; /* Keys of `drawn`, by the instance pass's numbers. */
    int32_t *instance_parts;     /* 0 until it is met. */
} parts;

/* Starts from all zeros, and with the parts in `recorded` unless that is null. Release it even if
 * this fails. */
bool parts_open(parts *all, const chiral_scene *scene, const json_t *recorded, report *out);
void parts_close(parts *all);

/* Turns the numbers of an instance pass into parts. */
bool parts_renumber(parts *all, int32_t *instances, size_t count, report *out);

size_t parts_count(const parts *all); /* With the background. */
const char *parts_name(const parts *all, size_t number);

/* Whether the scene has fewer triangles under this part's name than the record had. */
bool parts_lost_triangles(const parts *all, size_t number);

#endif
