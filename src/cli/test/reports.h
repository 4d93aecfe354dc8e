/* The results of chiral test for a terminal, a CI service and a browser. */
#ifndef CLI_TEST_REPORTS_H
#define CLI_TEST_REPORTS_H

#include "report.h"

/* How a report writes text that came from files and arguments. */
typedef void text_writer(FILE *stream, const char *text);

/* For XML and HTML, within an element or a quoted attribute. */
text_writer markup_print;

bool test_has_status(const json_t *test, const char *status);

/* The lines that explain one test's message, each after `indent`. */
void explain_test(FILE *stream, text_writer *write, const char *indent, const json_t *test);

/* Such as "3 passed, 1 failed". */
void explain_counts(FILE *stream, const json_t *results);

/* The pictures of failed views, as PNG in base64, up to a size that browsers take. */
typedef struct gallery {
    json_t *pictures; /* {"expected", "actual", "diff"} by the golden's path. */
    size_t size;
    uint32_t threads; /* For encoding them. */
} gallery;

bool gallery_add(gallery *shown, const json_t *view, const chiral_image *expected,
                 const chiral_image *actual, const chiral_tolerance *tolerance, report *out);

/* Adds another gallery's `pictures`, for as long as there is room. */
bool gallery_merge(gallery *shown, json_t *pictures, report *out);

/* To standard output. A test that passed gets no line. */
void print_test(const json_t *test);
void print_summary(const json_t *results);

void junit_write(FILE *stream, const json_t *results);
void html_write(FILE *stream, const json_t *results, const gallery *shown);

#endif
