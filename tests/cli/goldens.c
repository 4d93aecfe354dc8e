#include "cli/goldens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

outcome expect_status(const char *arguments, int status)
{
    const outcome result = run_chiral(arguments);
    if (result.status != status)
        fail_msg("chiral %s\ngave %d and not %d: %s%s", arguments, result.status, status,
                 result.output, result.messages);
    return result;
}

void edit_text(const char *path, const char *old, const char *new)
{
    char *text = read_whole(path, NULL), *edited;
    const char *found = strstr(text, old);
    if (!found ||
        asprintf(&edited, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) < 0)
        fail_msg("%s has no %s", path, old);
    write_text(path, edited);
    free(edited);
    free(text);
}

void write_room(const char *path)
{
    write_text(path, "{\"settings\": {\"size\": [96, 64], \"shadows\": false}, \"nodes\": [\n"
                     " {\"camera\": {\"fov\": 30}, \"translation\": [0, 0, 6]},\n"
                     " {\"name\": \"wall\", \"shape\": \"rectangle\", \"scale\": 9, "
                     "\"translation\": [0, 0, -2]},\n"
                     " {\"name\": \"ball\", \"shape\": \"sphere\", \"translation\": [-0.5, 0, 0],\n"
                     "  \"material\": {\"color\": \"#206080\"}},\n"
                     " {\"name\": \"arrow\", \"translation\": [0.4, 0, -1], \"scale\": [1, 1, 1],\n"
                     "  \"material\": {\"color\": \"#c04020\", \"unlit\": true},\n"
                     "  \"mesh\": {\"positions\": [[-1, -1, 0], [1, 0, 0], [-1, 1, 0]],\n"
                     "           \"normals\": [[0, 0, 1], [0, 0, 1], [0, 0, 1]], \"triangles\": "
                     "[[0, 1, 2]]}}]}\n");
}
