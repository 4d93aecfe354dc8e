/* What the tables of commands and options become for people: --help, the man page and the shells'
 * completion. Each goes to standard output, and a list of commands ends with a null. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "options.h"

#define HELP_PURPOSE "3D models and scenes on the CPU, with the same pixels everywhere"
#define HELP_EXIT_STATUS                                                                           \
    "0 done, 1 a comparison or test failed, 2 wrong usage, 3 an input could not be used, 4 "       \
    "output or system failure."

typedef struct help_section {
    option_group group;
    const char *title;
} help_section;

/* In the order of reading, up to one with no title. */
extern const help_section help_sections[];

enum { HELP_SIZE = 1024 };

/* An option's help, with its words. */
void help_describe(const option *row, char text[HELP_SIZE]);

void help_print_command(const command *chosen);
void help_print_overview(const command *const *commands);
void help_print_man_page(const command *const *commands);

void help_print_bash(const command *const *commands);
void help_print_zsh(const command *const *commands);
void help_print_fish(const command *const *commands);

#endif
