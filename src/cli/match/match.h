/* The parts of chiral match: the command, the advice on mending, and the layout for people. */
#ifndef CLI_MATCH_MATCH_H
#define CLI_MATCH_MATCH_H

#include "options.h"

#include <chiral/match.h>

/* Index 0 is A and 1 is B. */
typedef struct matched_pair {
    request sides[2]; /* As if each were the only input. */
    chiral_scene *scenes[2];
    chiral_match_options options;
    chiral_match result;
} matched_pair;

static inline bool mend_flips_faces(const chiral_match *match)
{
    return match->reversed_share >= 0.9;
}

/* Adds the command that makes B like A. */
bool mend_add_command(const matched_pair *pair, report *out);

void match_print(const report *out);

#endif
