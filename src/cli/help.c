/* --help, from the tables of commands and options. */
#include "help.h"

#include "values.h"

#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 28 };

const help_section help_sections[] = {
    {GROUP_OUTPUT, "Output"},
    {GROUP_SETS, "Views"},
    {GROUP_BATCH, "Many inputs"},
    {GROUP_DATASET, "Datasets"},
    {GROUP_TIMING, "Timing"},
    {GROUP_LISTING, "Listing"},
    {GROUP_WINDOW, "Timing"},
    {GROUP_GOLDEN, "Goldens"},
    {GROUP_DIFF, "Output"},
    {GROUP_TOLERANCE, "Tolerance"},
    {GROUP_CONVERT, "Conversion"},
    {GROUP_MATCH, "Match"},
    {GROUP_PICTURE, "Picture"},
    {GROUP_CAMERA, "Camera"},
    {GROUP_POSE, "Pose"},
    {GROUP_INPUT, "Input"},
    {GROUP_LIMITS, "Limits"},
    {GROUP_GENERAL, "General"},
    {0, nullptr},
};

/* Fills lines between `indent` and the page's edge. The cursor is at `indent`. */
static void print_wrapped(const char *text, int indent)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

void help_describe(const option *row, char text[HELP_SIZE])
{
    char words[FORMS_SIZE];
    const int length = snprintf(text, HELP_SIZE, "%s", row->help);
    if (row->words) {
        join_words(row->words, ", ", words);
        snprintf(text + length, HELP_SIZE - length, " %s.", words);
    }
}

static void print_option(const option *row)
{
    int column = printf("  ");
    if (row->short_name)
        column += printf("%s, ", row->short_name);
    column += printf("%s", row->name);
    if (row->value)
        column += printf(" %s", row->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    char text[HELP_SIZE];
    help_describe(row, text);
    print_wrapped(text, HELP_COLUMN);
}

void help_print_command(const command *chosen)
{
    printf("Usage: %s\n\n", chosen->synopsis);
    print_wrapped(chosen->description, 0);
    for (const help_section *section = help_sections; section->title; section++) {
        if (!(section->group & chosen->groups))
            continue;
        printf("\n%s:\n", section->title);
        for (const option *row = options; row < options + OPTION_COUNT; row++)
            if (row->group == section->group)
                print_option(row);
    }
    printf("\nExamples:\n%s", chosen->examples);
}

void help_print_overview(const command *const *commands)
{
    puts("chiral draws " HELP_PURPOSE ".\n\n"
         "Usage: chiral COMMAND INPUT [OPTION...]\n"
         "       chiral COMMAND --help\n"
         "       chiral help --man|--bash|--zsh|--fish\n"
         "       chiral --version\n\n"
         "Commands:");
    for (; *commands; commands++)
        printf("  %-9s%s\n", (*commands)->name, (*commands)->summary);
    puts("\nExample:\n"
         "  chiral render model.glb -o model.png\n");
    print_wrapped("Exit status: " HELP_EXIT_STATUS, 0);
}
