/* The results on a terminal. */
#include "json.h"
#include "paths.h"
#include "reports.h"
#include "suite.h"
#include "text.h"

enum { MOST_FILES_SHOWN = 20 };

void print_test(const json_t *test)
{
    if (test_has_status(test, "passed"))
        return;
    printf("%-9s", member_text(test, "status"));
    text_print(stdout, member_text(test, "input"));
    if (!test_has_status(test, "unusable")) { /* Then it has gone to standard error. */
        fputs(": ", stdout);
        text_print(stdout, member_text(test, "message"));
    }
    putchar('\n');
    explain_test(stdout, text_print, "           ", test);
    fflush(stdout);
}

/* Whether a file is one of the views of a record, as part.stl@top.png is of part.stl.golden. */
static bool is_view_of(const char *record, const char *path)
{
    const size_t stem = length_without_ending(record);
    return text_ends_with(record, RECORD_ENDING) && strncmp(record, path, stem) == 0 &&
           path[stem] == '@' && text_ends_with(path, PICTURE_ENDING);
}

/* A record and the views that follow it share a line. */
static void print_files(const json_t *results, const char *list, const char *label,
                        const char *meaning)
{
    const json_t *paths = json_object_get(results, list);
    const size_t count = json_array_size(paths);
    size_t next = 0;
    for (int line = 0; next < count && line < MOST_FILES_SHOWN; line++) {
        const char *path = json_string_value(json_array_get(paths, next++));
        size_t views = 0;
        for (; next < count && is_view_of(path, json_string_value(json_array_get(paths, next)));
             next++)
            views++;
        printf("%-9s", label);
        text_print(stdout, path);
        if (views > 0)
            printf(" with %zu picture%s", views, views == 1 ? "" : "s");
        printf("%s\n", meaning);
    }
    if (next < count)
        printf("%-9sand %zu more, which --json lists\n", label, count - next);
}

void print_summary(const json_t *results)
{
    const size_t passed_over = json_array_size(json_object_get(results, "passed_over"));
    if (passed_over > 0)
        printf("%-9s%zu of the files, as parts of scenes or other JSON; --json lists them\n",
               "skipped", passed_over);
    print_files(results, "pruned", "deleted", "");
    print_files(results, "stale", "stale", ": belongs to no input of this run");
    explain_counts(stdout, results);
    putchar('\n');
    fflush(stdout);
}
