/* What a command has to say: its results as JSON, its warnings, and the error that stopped it. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <chiral/chiral.h>

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct report {
    json_t *results;
    json_t *warnings; /* An object used as an ordered set: each is reported once. */
    chiral_error error;
    bool failed;   /* The command ran, and its comparison or test failed. */
    bool is_quiet; /* Warnings are kept, but not printed. */
} report;

/* A program's first call. */
void report_prepare_streams(void);

bool report_start(report *out);
void report_release(report *out); /* Prints nothing. */

/* Prints the error, if there is one, and the whole report if `as_json`. Releases the report and
 * returns the exit status. */
int report_finish(report *out, bool as_json);

/* For the library: prints each warning and keeps it. */
chiral_warnings report_warnings(report *out, bool strict);

/* Of something other than the input, so --strict does not apply. */
void report_warn(report *out, const char *message);

/* Warns of each text in an array, or in another report's `warnings`. */
void report_add_warnings(report *out, json_t *texts);

/* The report's "ok", "warnings" and "error". Null if memory is out. */
json_t *json_from_outcome(const report *out);

/* Takes over an object and adds its members to the results. Null means that memory ran out. */
bool report_add(report *out, json_t *members);

/* The same for any other object. */
bool json_add(json_t *object, json_t *members, report *out);

/* Takes over an item, and appends it to the array that is the object's member `list`. */
bool json_add_to_list(json_t *object, const char *list, json_t *item, report *out);

/* For an error that does not stop the command. */
void report_print_error(const char *message);

void report_set_error(report *out, chiral_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For `return fail_usage(...)`. Macros, so that static analysis sees the false. */
#define fail_usage(out, ...) (report_set_error(out, CHIRAL_ERROR_ARGUMENT, __VA_ARGS__), false)
#define fail_input(out, ...) (report_set_error(out, CHIRAL_ERROR_INPUT, __VA_ARGS__), false)
#define fail_system(out, ...) (report_set_error(out, CHIRAL_ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_memory(out) (report_set_error(out, CHIRAL_ERROR_MEMORY, "out of memory"), false)

/* `cause` is an errno. */
#define fail_reading(out, path, cause)                                                             \
    fail_input(out, "%s: cannot be read: %s", path, strerror(cause))
#define fail_writing(out, path, cause)                                                             \
    fail_system(out, "%s: cannot be written: %s", path, strerror(cause))

/* Adds "; did you mean WORD?" to the error, if one of the words is near to `typed`. */
bool report_suggest(report *out, const char *typed, const char *const *words, size_t count);

/* Adds to the end of the error's message. */
void report_append(report *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
