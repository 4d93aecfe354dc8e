/* Readers for the options' values. The program never sets a locale, so numbers read the same
 * everywhere. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "options.h"

word_list isa_name;        /* By chiral_isa. */
word_list view_set_name;   /* By chiral_views_layout, and then the file's own. */
word_list extra_pass_name; /* By pass: those that --pass takes. */

enum { FORMS_SIZE = 256 };

void join_words(word_list *words, const char *separator, char text[FORMS_SIZE]);

/* The forms of an option's value, with '|' between them. Those in lower case are literal. */
const char *option_forms(const option *row, char room[FORMS_SIZE]);

/* Each comment is the type of the field. */
value_reader as_text;                             /* const char * */
value_reader as_switch;                           /* bool */
value_reader as_number;                           /* double */
value_reader as_count, as_samples;                /* uint32_t */
value_reader as_large_count;                      /* uint64_t */
value_reader as_point, as_direction;              /* chiral_vec3 */
value_reader as_orbit;                            /* chiral_spherical */
value_reader as_views;                            /* view_choice */
value_reader as_shard;                            /* shard_choice */
value_reader as_basis;                            /* chiral_basis */
value_reader as_allowance;                        /* chiral_tolerance */
value_reader as_isa;                              /* chiral_isa */
value_reader as_mode;                             /* chiral_conversion_mode */
value_reader as_format;                           /* chiral_file_format */
value_reader as_tonemap;                          /* chiral_tonemap */
value_reader as_size, as_background, as_lighting; /* chiral_settings */
value_reader as_pass;                             /* const char *[PASS_COUNT] */

#endif
