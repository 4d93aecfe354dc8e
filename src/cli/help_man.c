/* The man page, in roff. */
#include "help.h"

static void print_escaped(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '\\')
            fputs("\\e", stdout);
        else
            putchar(*text);
    }
}

/* The \& keeps a dot at the start of a line from being a request. */
static void print_in_font(char font, const char *text)
{
    printf("\\&\\f%c", font);
    print_escaped(text);
    fputs("\\fR", stdout);
}

static void print_line(const char *text)
{
    print_in_font('R', text);
    putchar('\n');
}

static void print_command(const command *chosen)
{
    printf(".SS %s\n", chosen->name);
    print_line(chosen->description);
    puts(".PP\n.EX");
    print_escaped(chosen->examples);
    puts(".EE");
}

static void print_option(const option *row)
{
    puts(".TP");
    if (row->short_name) {
        print_in_font('B', row->short_name);
        fputs(", ", stdout);
    }
    print_in_font('B', row->name);
    if (row->value) {
        putchar(' ');
        print_in_font('I', row->value);
    }
    putchar('\n');
    char text[HELP_SIZE];
    help_describe(row, text);
    print_line(text);
}

static void print_section(const help_section *section, const command *const *commands)
{
    printf(".SS \"%s ", section->title);
    for (const char *before = "("; *commands; commands++) {
        if ((*commands)->groups & section->group) {
            printf("%s%s", before, (*commands)->name);
            before = ", ";
        }
    }
    puts(")\"");
    for (const option *row = options; row < options + OPTION_COUNT; row++)
        if (row->group == section->group)
            print_option(row);
}

void help_print_man_page(const command *const *commands)
{
    printf(".nr HY 0\n.TH CHIRAL 1 \"\" \"chiral %s\" \"User Commands\"\n.ad l\n",
           chiral_version());
    puts(".SH NAME\nchiral, chiral\\-view \\- draw " HELP_PURPOSE "\n.SH SYNOPSIS");
    for (const command *const *each = commands; *each; each++) {
        print_line((*each)->synopsis);
        puts(".br");
    }
    print_line("chiral --version");

    puts(".SH DESCRIPTION");
    print_line("chiral is a software rasterizer: it needs no GPU or driver, and only chiral view, "
               "which starts the program chiral-view, needs a display. Messages go to standard "
               "error.");
    for (const command *const *each = commands; *each; each++)
        print_command(*each);

    puts(".SH OPTIONS\nEach heading names the commands that take its options.");
    for (const help_section *section = help_sections; section->title; section++)
        print_section(section, commands);

    puts(".SH EXIT STATUS\n" HELP_EXIT_STATUS "\n"
         ".SH FILES\nBelow the prefix that chiral is installed in, such as /usr:\n"
         ".TP\n.I share/doc/chiral/manual\nThe whole manual.\n"
         ".TP\n.I share/chiral/scenes\nExample scenes.\n"
         ".TP\n.I share/chiral/golden\nTheir goldens, for chiral test.\n"
         ".TP\n.I share/chiral/scene.schema.json\nThe schema of scene files.");
}
