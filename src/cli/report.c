#include "report.h"

#include "json.h"
#include "text.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    int exit_status;
} outcomes[] = {
    [CHIRAL_OK] = {"none", 0},
    [CHIRAL_ERROR_ARGUMENT] = {"usage", 2},
    [CHIRAL_ERROR_INPUT] = {"input", 3},
    [CHIRAL_ERROR_MEMORY] = {"memory", 4},
    [CHIRAL_ERROR_SYSTEM] = {"system", 4},
};

void report_prepare_streams(void)
{
    /* A closed pipe or a file-size limit then fails the write, and is reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Whole lines, so that those of parallel runs do not mix. */
    setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
}

void report_release(report *out)
{
    json_decref(out->results);
    json_decref(out->warnings);
}

bool report_start(report *out)
{
    *out = (report){.results = json_object(), .warnings = json_object()};
    return (out->results && out->warnings) || fail_memory(out);
}

static void print_message(const char *kind, const char *message)
{
    fprintf(stderr, "chiral: %s: ", kind);
    text_print(stderr, message);
    fputc('\n', stderr);
}

void report_warn(report *out, const char *message)
{
    if (json_object_get(out->warnings, message))
        return;
    if (!out->is_quiet)
        print_message("warning", message);
    json_object_set_new_nocheck(out->warnings, message, json_from_text(message));
}

static void keep_warning(void *user, const char *message)
{
    report_warn(user, message);
}

chiral_warnings report_warnings(report *out, bool strict)
{
    return (chiral_warnings){keep_warning, out, strict};
}

void report_add_warnings(report *out, json_t *texts)
{
    for (size_t i = 0; i < json_array_size(texts); i++)
        report_warn(out, json_string_value(json_array_get(texts, i)));
    for (void *at = json_object_iter(texts); at; at = json_object_iter_next(texts, at))
        report_warn(out, json_object_iter_key(at));
}

bool json_add(json_t *object, json_t *members, report *out)
{
    return json_object_update_new(object, members) == 0 || fail_memory(out);
}

bool json_add_to_list(json_t *object, const char *list, json_t *item, report *out)
{
    return json_array_append_new(json_object_get(object, list), item) == 0 || fail_memory(out);
}

bool report_add(report *out, json_t *members)
{
    return json_add(out->results, members, out);
}

void report_print_error(const char *message)
{
    print_message("error", message);
}

void report_set_error(report *out, chiral_status status, const char *format, ...)
{
    chiral_error error = {.status = status}; /* The arguments may point into the old one. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    out->error = error;
}

void report_append(report *out, const char *format, ...)
{
    const size_t length = strlen(out->error.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(out->error.message + length, sizeof out->error.message - length, format, arguments);
    va_end(arguments);
}

bool report_suggest(report *out, const char *typed, const char *const *words, size_t count)
{
    const char *near = chiral_word_suggest(typed, words, count);
    if (near)
        report_append(out, "; did you mean %s?", near);
    return near;
}

json_t *json_from_outcome(const report *out)
{
    json_t *warnings = json_array();
    for (void *at = json_object_iter(out->warnings); at;
         at = json_object_iter_next(out->warnings, at))
        warnings = json_append(warnings, json_incref(json_object_iter_value(at)));
    const chiral_status status = out->error.status;
    json_t *error = status == CHIRAL_OK
                        ? json_null()
                        : json_pack("{s:s, s:i, s:o}", "kind", outcomes[status].name, "exit_status",
                                    outcomes[status].exit_status, "message",
                                    json_from_text(out->error.message));
    return json_pack("{s:b, s:o, s:o}", "ok", status == CHIRAL_OK && !out->failed, "warnings",
                     warnings, "error", error);
}

static void print_json(report *out)
{
    if (!report_add(out, json_from_outcome(out)))
        return;
    /* Escapes keep the control characters above ASCII off a terminal too. */
    if (json_dumpf(out->results, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII) == 0)
        putchar('\n');
    else if (!ferror(stdout))
        (void)fail_memory(out);
}

int report_finish(report *out, bool as_json)
{
    if (as_json)
        print_json(out);
    if ((fflush(stdout) != 0 || ferror(stdout)) && out->error.status == CHIRAL_OK)
        (void)fail_system(out, "standard output: cannot be written: %s", strerror(errno));
    if (out->error.status != CHIRAL_OK)
        report_print_error(out->error.message);
    report_release(out);
    return out->error.status == CHIRAL_OK ? out->failed : outcomes[out->error.status].exit_status;
}
