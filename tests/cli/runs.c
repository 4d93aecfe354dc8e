#include "cli/runs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

const char *files_below(const char *folder)
{
    char command[256];
    snprintf(command, sizeof command,
             "find %s -type f -printf '%%P\\n' | LC_ALL=C sort | tr '\\n' ' '", folder);
    return shell(command);
}

const json_t *render_small(const char *arguments, int status)
{
    char line[1024];
    snprintf(line, sizeof line, "render %s --size 16x16 --json", arguments);
    const outcome result = run_chiral(line);
    if (result.status != status)
        fail_msg("chiral %s\ngave %d: %s", line, result.status, result.messages);
    return result.json;
}

json_t *read_manifest(const char *path)
{
    char *text = read_whole(path, NULL), *rest = text;
    json_t *records = json_array();
    while (rest && *rest) {
        json_t *record = json_loads(strsep(&rest, "\n"), 0, NULL);
        assert_non_null(record);
        json_array_append_new(records, record);
    }
    free(text);
    return records;
}
