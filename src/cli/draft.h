/* Composing text, such as a command for the user to run. */
#ifndef CLI_DRAFT_H
#define CLI_DRAFT_H

#include "report.h"

/* Text that is written to a stream and then used whole. */
typedef struct draft {
    FILE *stream;
    char *text;
    size_t size;
} draft;

bool draft_start(draft *made, report *out);

/* Release the text with free(), even if this fails. */
bool draft_finish(draft *made, report *out);

/* So that a shell takes it as one word, whatever it holds. */
void print_word(FILE *stream, const char *word);

/* The same, and so that no command takes it for an option. */
void print_path(FILE *stream, const char *path);

/* The word for --basis: the preset's name, or else the axes, for which there is room in `axes`. */
const char *basis_word(chiral_basis basis, char axes[CHIRAL_BASIS_TEXT_SIZE]);

#endif
