/* The chiral program: finds the command, runs it and reports. */
#include "heap.h"
#include "help.h"
#include "interrupts.h"

#include <string.h>

static const command *const commands[] = {&render_command,  &view_command,    &info_command,
                                          &bench_command,   &convert_command, &match_command,
                                          &compare_command, &test_command,    nullptr};

static const command *find_command(const char *word, report *out)
{
    const char *names[3 + sizeof commands / sizeof(void *)] = {"help", "--help", "--version"};
    size_t count = 3;
    for (const command *const *each = commands; *each; each++) {
        if (strcmp(word, (*each)->name) == 0)
            return *each;
        names[count++] = (*each)->name;
    }
    (void)fail_usage(out, "unknown command \"%s\"", word);
    if (!report_suggest(out, word, names, count))
        report_append(out, "; a command comes first, as in chiral render INPUT -o OUT.png; see "
                           "chiral --help");
    return nullptr;
}

typedef void help_form(const command *const *commands);

static help_form *find_form(const char *word)
{
    static const struct {
        const char *name;
        help_form *print;
    } forms[] = {{"--man", help_print_man_page},
                 {"--bash", help_print_bash},
                 {"--zsh", help_print_zsh},
                 {"--fish", help_print_fish}};
    for (size_t i = 0; word && i < COUNT_OF(forms); i++)
        if (strcmp(word, forms[i].name) == 0)
            return forms[i].print;
    return help_print_overview;
}

static void show_help(const char *topic, report *out)
{
    const command *chosen = nullptr;
    if (!topic || *topic == '-')
        find_form(topic)(commands);
    else if ((chosen = find_command(topic, out)))
        help_print_command(chosen);
}

/* Known before parsing, so that a usage error is reported in the form that was asked for. */
static bool mentions_json(char *const *words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, options[OPTION_JSON].name) == 0)
            return true;
    return false;
}

static void run_command(char *const *words, bool *as_json, report *out)
{
    const command *chosen = find_command(words[0], out);
    request asked = {};
    if (chosen && request_parse(&asked, chosen, words + 1, out)) {
        *as_json = asked.json && !asked.help;
        if (asked.help)
            help_print_command(chosen);
        else if (report_add(out, json_pack("{s:s}", "command", chosen->name)) &&
                 chosen->run(&asked, out) && !asked.json && chosen->print)
            chosen->print(out);
    }
    request_release(&asked);
}

static void run(char *const *words, bool *as_json, report *out)
{
    const char *first = words[0];
    if (!first) {
        (void)fail_usage(out, "no command; usage: chiral COMMAND INPUT [OPTION...]; see "
                              "chiral --help");
    } else if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
        *as_json = false;
        show_help(words[1], out);
    } else if (strcmp(first, "--version") != 0) {
        run_command(words, as_json, out);
    } else if (report_add(out, json_pack("{s:s, s:i}", "version", chiral_version(),
                                         "picture_version", chiral_picture_version())) &&
               !*as_json) {
        printf("chiral %s\n", chiral_version());
    }
}

int main(int count, char **arguments)
{
    heap_prepare();
    report_prepare_streams();
    interrupts_prepare();
    char *const *words = count > 0 ? arguments + 1 : arguments;
    bool as_json = mentions_json(words);
    report out;
    if (report_start(&out))
        run(words, &as_json, &out);
    return report_finish(&out, as_json);
}
