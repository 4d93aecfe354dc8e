/* Completion scripts for bash, zsh and fish. They hold only the tables' own words, and leave file
 * names to the shell, which quotes them. */
#include "help.h"
#include "values.h"

#include <string.h>

static bool takes_path(const option *row)
{
    return strstr(row->value, "FILE") || strstr(row->value, "DIR");
}

/* Each is followed by a space. */
static void print_choices(const option *row)
{
    char room[FORMS_SIZE];
    for (const char *form = option_forms(row, room); *form; form += strspn(form, "|")) {
        const size_t length = strcspn(form, "|");
        if (strspn(form, "abcdefghijklmnopqrstuvwxyz0123456789-") == length)
            printf("%.*s%s ", (int)length, form, row->read == as_pass ? "=" : "");
        form += length;
    }
}

/* The first sentence, inside single quotes and with a backslash before each of `special`. */
static void print_hint(const char *text, const char *special)
{
    for (; *text && !(text[0] == '.' && (text[1] == ' ' || !text[1])); text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

static void print_bash_command(const command *chosen)
{
    printf("    %s)\n        names='", chosen->name);
    for (const option *row = options; row < options + OPTION_COUNT; row++)
        if (row->group & chosen->groups)
            printf("%s ", row->name);
    puts("'\n        case $before in");
    for (const option *row = options; row < options + OPTION_COUNT; row++) {
        if (!(row->group & chosen->groups) || !row->value)
            continue;
        fputs("        ", stdout);
        if (row->short_name)
            printf("%s | ", row->short_name);
        printf("%s) names='' %swords='", row->name, takes_path(row) ? "" : "files='' ");
        print_choices(row);
        puts("' ;;");
    }
    puts("        esac\n        ;;");
}

void help_print_bash(const command *const *commands)
{
    puts("# Completion for bash, from chiral help --bash.\n"
         "_chiral() {\n"
         "    local word=$2 before=$3 names='' words='' files=yes\n"
         "    # bash makes three words of --name=value.\n"
         "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case ${COMP_WORDS[1]} in");
    for (const command *const *each = commands; *each; each++)
        print_bash_command(*each);
    fputs("    esac\n"
          "    if [[ $COMP_CWORD == 1 || $COMP_CWORD == 2 && $before == help ]]; then\n"
          "        names='--help --version' files='' words='",
          stdout);
    for (const command *const *each = commands; *each; each++)
        printf("%s ", (*each)->name);
    puts("help'\n"
         "    fi\n"
         "    [[ $word == -* ]] && words=$names\n"
         "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace\n"
         "    [[ -z $files ]] || compopt -o default\n"
         "}\n"
         "complete -F _chiral chiral");
}

static void print_zsh_option(const option *row, const char *name)
{
    printf("        '%s%s%s[", row->read == as_pass ? "*" : "", name,
           row->value && name == row->name ? "=" : "");
    print_hint(row->help, "[]\\");
    putchar(']');
    if (row->value) {
        printf(":%s:{_chiral_value %s ", row->value, takes_path(row) ? "_files" : "false");
        print_choices(row);
        putchar('}');
    }
    puts("' \\");
}

void help_print_zsh(const command *const *commands)
{
    puts("#compdef chiral\n"
         "# Completion for zsh, from chiral help --zsh.\n"
         "# Takes what completes any other value, and the choices.\n"
         "_chiral_value() {\n"
         "    if [[ $2 == *= ]]; then\n"
         "        compset -P 1 '*=' && _files || compadd -S '' -- ${@:2}\n"
         "    else\n"
         "        compadd -- ${@:2} || $1\n"
         "    fi\n"
         "}\n"
         "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
         "    local -a all=(");
    for (const command *const *each = commands; *each; each++) {
        printf("        '%s:", (*each)->name);
        print_hint((*each)->summary, "\\");
        puts("'");
    }
    puts("    )\n"
         "    _describe command all\n"
         "    return\n"
         "fi\n"
         "shift words\n"
         "((CURRENT--))\n"
         "case $words[1] in");
    for (; *commands; commands++) {
        printf("%s)\n    _arguments -S \\\n", (*commands)->name);
        for (const option *row = options; row < options + OPTION_COUNT; row++) {
            if (!(row->group & (*commands)->groups))
                continue;
            print_zsh_option(row, row->name);
            if (row->short_name)
                print_zsh_option(row, row->short_name);
        }
        puts("        '*:input:_files'\n    ;;");
    }
    puts("esac");
}

static void print_fish_option(const option *row, const command *const *commands)
{
    fputs("complete -c chiral -n '__chiral_runs", stdout);
    for (; *commands; commands++)
        if (row->group & (*commands)->groups)
            printf(" %s", (*commands)->name);
    printf("' -l %s", row->name + strlen("--"));
    if (row->short_name)
        printf(" -s %s", row->short_name + strlen("-"));
    if (row->value) {
        printf(" %s -a '", takes_path(row) ? "-r" : "-x");
        print_choices(row);
        putchar('\'');
    }
    fputs(" -d '", stdout);
    print_hint(row->help, "\\");
    puts("'");
}

void help_print_fish(const command *const *commands)
{
    puts("# Completion for fish, from chiral help --fish.\n"
         "function __chiral_runs\n"
         "    set -l words (commandline -opc)\n"
         "    contains -- \"$words[2]\" $argv\n"
         "end");
    for (const command *const *each = commands; *each; each++) {
        printf("complete -c chiral -n '__chiral_runs \"\" help' -f -a %s -d '", (*each)->name);
        print_hint((*each)->summary, "\\");
        puts("'");
    }
    for (const option *row = options; row < options + OPTION_COUNT; row++)
        print_fish_option(row, commands);
}
