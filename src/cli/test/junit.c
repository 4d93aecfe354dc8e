/* JUnit XML: one suite, with a case for each input. */
#include "json.h"
#include "reports.h"

static void write_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    markup_print(stream, value);
    fputc('"', stream);
}

static void write_case(FILE *stream, const json_t *test, const char *remedy)
{
    fputs("    <testcase classname=\"chiral\"", stream);
    write_attribute(stream, "name", member_text(test, "name"));
    write_attribute(stream, "file", member_text(test, "input"));
    fprintf(stream, " time=\"%.3f\"", member_number(test, "seconds"));
    if (test_has_status(test, "passed") || test_has_status(test, "updated")) {
        fputs("/>\n", stream);
        return;
    }
    const bool is_error = test_has_status(test, "unusable");
    const char *element = is_error ? "error" : "failure";
    fprintf(stream, ">\n      <%s", element);
    write_attribute(stream, "type", member_text(test, "status"));
    write_attribute(stream, "message", member_text(test, "message"));
    fputc('>', stream);
    /* Some services show only the element's text. */
    markup_print(stream, member_text(test, "message"));
    fputc('\n', stream);
    explain_test(stream, markup_print, "", test);
    if (!is_error && remedy) {
        fputs("To accept this, run: ", stream);
        markup_print(stream, remedy);
    }
    fprintf(stream, "</%s>\n    </testcase>\n", element);
}

void junit_write(FILE *stream, const json_t *results)
{
    const json_t *tests = json_object_get(results, "tests"), *test;
    const json_t *counts = json_object_get(results, "counts");
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"chiral\" tests=\"%zu\" failures=\"%.0f\" errors=\"%.0f\" "
            "skipped=\"0\" time=\"%.3f\">\n",
            json_array_size(tests),
            member_number(counts, "failed") + member_number(counts, "missing"),
            member_number(counts, "unusable"), member_number(results, "seconds"));
    size_t index;
    json_array_foreach (tests, index, test) {
        write_case(stream, test, member_text(results, "update_command"));
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
