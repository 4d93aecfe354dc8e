/* The options that describe the view. Keys and the mouse change the view only by changing these, so
 * the command that they spell cannot give another picture. */
#ifndef VIEWER_CHOICES_H
#define VIEWER_CHOICES_H

#include "options.h"

/* Plain data: a copy is independent. */
typedef struct choices {
    const char *typed[OPTION_COUNT]; /* On the command line. */
    char chosen[OPTION_COUNT][80];   /* Since, where not empty. Three numbers fit. */
} choices;

choices choices_from(const request *asked);

/* Null if the option is not given. */
const char *choices_get(const choices *chosen, option_id id);

/* Null takes the option away. */
void choices_set(choices *chosen, option_id id, const char *text);

/* With commas between them, and as few digits as read back exactly. */
void choices_set_numbers(choices *chosen, option_id id, const double *numbers, size_t count);

/* Every option of these groups becomes as in `other`, or with null is taken away. */
void choices_take(choices *chosen, const choices *other, unsigned groups);

/* The request refers to `chosen` and `input`, and needs no release. */
bool choices_request(const choices *chosen, const char *input, request *asked, report *out);

/* A `chiral render` command for a shell. Release it with free(); null on failure. */
char *choices_command(const choices *chosen, const char *input, pass shown, const char *output,
                      report *out);

#endif
