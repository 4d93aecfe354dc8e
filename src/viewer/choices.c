#include "choices.h"

#include "draft.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

choices choices_from(const request *asked)
{
    choices chosen = {};
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (options[id].group & GROUPS_VIEW)
            chosen.typed[id] = asked->given[id];
    return chosen;
}

const char *choices_get(const choices *chosen, option_id id)
{
    return *chosen->chosen[id] ? chosen->chosen[id] : chosen->typed[id];
}

void choices_set(choices *chosen, option_id id, const char *text)
{
    chosen->typed[id] = nullptr;
    snprintf(chosen->chosen[id], sizeof chosen->chosen[id], "%s", text ? text : "");
}

void choices_set_numbers(choices *chosen, option_id id, const double *numbers, size_t count)
{
    char text[sizeof *chosen->chosen] = "";
    for (size_t i = 0; i < count; i++) {
        char *end = i > 0 ? stpcpy(strchr(text, '\0'), ",") : text;
        for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
            snprintf(end, sizeof text - (size_t)(end - text), "%.*g", digits, numbers[i] + 0.0);
            if (strtod(end, nullptr) == numbers[i])
                break;
        }
    }
    choices_set(chosen, id, text);
}

void choices_take(choices *chosen, const choices *other, unsigned groups)
{
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (options[id].group & groups) {
            choices_set(chosen, id, other ? other->chosen[id] : nullptr);
            chosen->typed[id] = other ? other->typed[id] : nullptr;
        }
}

bool choices_request(const choices *chosen, const char *input, request *asked, report *out)
{
    *asked = request_default();
    asked->input = input;
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const char *text = choices_get(chosen, id);
        if (text && !request_set(asked, &options[id], text, out))
            return false;
    }
    return true;
}

static void print_option(FILE *line, const option *row, const char *text)
{
    fprintf(line, " %s", row->name);
    if (!row->value && strcmp(text, "on") == 0)
        return;
    fputc(!row->value || *text == '-' ? '=' : ' ', line);
    print_word(line, text);
}

char *choices_command(const choices *chosen, const char *input, pass shown, const char *output,
                      report *out)
{
    draft words;
    if (!draft_start(&words, out))
        return nullptr;
    FILE *line = words.stream;
    fputs("chiral render ", line);
    print_path(line, input);
    /* The general options change no pixel. */
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (options[id].group != GROUP_GENERAL && choices_get(chosen, id))
            print_option(line, &options[id], choices_get(chosen, id));
    if (shown == PASS_COLOR)
        fputs(" -o ", line);
    else
        fprintf(line, " --pass %s=", pass_name(shown));
    print_path(line, output);
    if (draft_finish(&words, out))
        return words.text;
    free(words.text);
    return nullptr;
}
