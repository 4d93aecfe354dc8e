/* The wording that all reports share. */
#include "json.h"
#include "reports.h"

#include <string.h>

enum { MOST_NODES_SHOWN = 8, MOST_VIEWS_SHOWN = 4 };

/* The text is UTF-8. XML has no way to write most control characters, U+FFFE or U+FFFF. */
void markup_print(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            fprintf(stream, "&#%d;", *text);
        } else if (!strncmp(text, "\xef\xbf\xbe", 3) || !strncmp(text, "\xef\xbf\xbf", 3)) {
            fputc('?', stream);
            text += 2;
        } else {
            fputc((unsigned char)*text < ' ' ? '?' : *text, stream);
        }
    }
}

bool test_has_status(const json_t *test, const char *status)
{
    return strcmp(member_text(test, "status"), status) == 0;
}

/* Of items that have a "name", which may be empty, and a "summary". */
static void explain_list(FILE *stream, text_writer *write, const char *indent, const json_t *list,
                         const char *lead, const char *noun, size_t total, size_t most)
{
    for (size_t i = 0; i < json_array_size(list) && i < most; i++) {
        const json_t *item = json_array_get(list, i);
        fputs(indent, stream);
        if (*member_text(item, "name")) {
            fputs(lead, stream);
            write(stream, member_text(item, "name"));
            fputs(": ", stream);
        }
        fprintf(stream, "%s\n", member_text(item, "summary"));
    }
    if (total > most)
        fprintf(stream, "%sand %zu more of the %s\n", indent, total - most, noun);
}

void explain_test(FILE *stream, text_writer *write, const char *indent, const json_t *test)
{
    const json_t *views = json_object_get(test, "failed_views"), *note;
    size_t index;
    json_array_foreach (json_object_get(test, "notes"), index, note) {
        fputs(indent, stream);
        write(stream, json_string_value(note));
        fputc('\n', stream);
    }
    explain_list(stream, write, indent, json_object_get(test, "nodes"), "in ", "nodes",
                 (size_t)member_number(test, "changed_nodes"), MOST_NODES_SHOWN);
    explain_list(stream, write, indent, views, "from ", "views", json_array_size(views),
                 MOST_VIEWS_SHOWN);
}

void explain_counts(FILE *stream, const json_t *results)
{
    const char *status;
    const json_t *count;
    json_object_foreach (json_object_get(results, "counts"), status, count) {
        const bool is_first = strcmp(status, "passed") == 0;
        if (is_first || json_integer_value(count) > 0)
            fprintf(stream, "%s%lld %s", is_first ? "" : ", ", json_integer_value(count), status);
    }
}
