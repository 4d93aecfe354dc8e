/* The inputs of a run, from its arguments, folders and list, and the name that each goes by. */
#ifndef CLI_RENDER_CATALOG_H
#define CLI_RENDER_CATALOG_H

#include "options.h"

typedef struct catalog_entry {
    char *path;
    char *name; /* For {name}: no two are alike, even without letter case. */
    bool keeps_ending;
} catalog_entry;

typedef struct catalog {
    catalog_entry *entries;
    size_t count;
    size_t passed_over; /* JSON files in folders that are not scenes. */
    json_t *unread;     /* How many files in folders have each ending that chiral has no use for. */
} catalog;

/* Whether the request may come to more than one input. */
bool has_many_inputs(const request *asked);

/* Starts from all zeros. Release it even if this fails. */
bool catalog_gather(catalog *inputs, const request *asked, report *out);
void catalog_release(catalog *inputs);

/* So that models in other formats are not left out in silence. */
void catalog_warn_of_unread(const catalog *inputs, report *out);

/* Given each entry's path below the root as its name, drops repeated entries and makes the names
 * final. */
bool catalog_settle_names(catalog *inputs, report *out);

#endif
