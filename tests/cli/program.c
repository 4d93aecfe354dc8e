#include "cli/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static char *last_output, *last_messages;
static json_t *last_json;

void forget_last_run(void)
{
    free(last_output);
    free(last_messages);
    json_decref(last_json);
}

const char *formatted(const char *format, ...)
{
    enum { KEPT = 8 };
    static char texts[KEPT][4096];
    static size_t count;
    char *text = texts[count++ % KEPT];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof *texts, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof *texts - 1);
    return text;
}

const char *shell(const char *command)
{
    static char output[4096];
    char line[4096];
    snprintf(line, sizeof line, "chiral='%s'; exec </dev/null; %s", CHIRAL_PROGRAM, command);
    FILE *stream = popen(line, "r");
    assert_non_null(stream);
    output[fread(output, 1, sizeof output - 1, stream)] = '\0';
    if (pclose(stream) != 0)
        fail_msg("%s\nfailed: %s", command, output);
    return output;
}

outcome run_chiral(const char *arguments)
{
    char line[4096];
    snprintf(line, sizeof line, "exec </dev/null >output 2>messages '%s' %s", CHIRAL_PROGRAM,
             arguments);
    const int status = system(line);
    forget_last_run();
    last_output = read_whole("output", nullptr);
    last_messages = read_whole("messages", nullptr);
    last_json = json_loads(last_output, 0, nullptr);
    if (!WIFEXITED(status))
        fail_msg("chiral %s\nwas ended by a signal: %s", arguments, last_messages);
    return (outcome){WEXITSTATUS(status), last_output, last_messages, last_json};
}

outcome expect_status(const char *arguments, int status)
{
    const outcome result = run_chiral(arguments);
    if (result.status != status)
        fail_msg("chiral %s\ngave %d and not %d: %s%s", arguments, result.status, status,
                 result.output, result.messages);
    return result;
}

outcome expect_success(const char *arguments)
{
    const outcome result = run_chiral(arguments);
    if (result.status != 0 || *result.messages)
        fail_msg("chiral %s\ngave %d: %s", arguments, result.status, result.messages);
    return result;
}

outcome expect_failure(const char *arguments, int status, const char *message)
{
    const outcome result = run_chiral(arguments);
    if (result.status != status || !strstr(result.messages, message) ||
        strcspn(result.messages, "\n") + 1 != strlen(result.messages))
        fail_msg("chiral %s\ngave %d: %sand not %d: %s", arguments, result.status, result.messages,
                 status, message);
    return result;
}

const json_t *render_small(const char *arguments, int status)
{
    return expect_status(formatted("render %s --size 16x16 --json", arguments), status).json;
}

const json_t *json_at(const json_t *root, const char *path)
{
    for (const char *rest = path; root && *rest; rest += *rest == '.') {
        const size_t length = strcspn(rest, ".");
        root = json_is_array(root) ? json_array_get(root, strtoul(rest, nullptr, 10))
                                   : json_object_getn(root, rest, length);
        rest += length;
    }
    if (!root)
        fail_msg("there is no %s in %s", path, last_output);
    return root;
}

double number_at(const json_t *root, const char *path)
{
    assert_true(json_is_number(json_at(root, path)));
    return json_number_value(json_at(root, path));
}

const char *text_at(const json_t *root, const char *path)
{
    assert_true(json_is_string(json_at(root, path)));
    return json_string_value(json_at(root, path));
}
