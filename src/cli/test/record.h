/* NAME.golden, the JSON file beside an input's pictures. docs/golden-tests.md gives its format. */
#ifndef CLI_TEST_RECORD_H
#define CLI_TEST_RECORD_H

#include "paths.h"
#include "survey.h"

enum { RECORD_FORMAT = 1 };

/* `*record` is null if there is no such file, or if it is damaged and `may_be_damaged`. */
bool record_load(const char *path, bool may_be_damaged, json_t **record, report *out);

/* Adds where the input is. */
bool record_save(json_t *record, const char *path, const char *input, report *out);

/* The full name of the input that the record at `path` was saved for, if it tells. */
bool record_find_input(const char *path, char input[FULL_PATH_SIZE]);

/* Says that the record is damaged, and returns false. */
bool record_fail(const char *path, const char *cause, report *out);

/* One of the record's "views"; null if there is no record or no such view. */
json_t *record_view(const json_t *record, const char *name);
bool record_view_fits(const json_t *entry, const chiral_image *picture);

/* The survey of a view that fits the picture. */
bool record_read_survey(const json_t *record, const json_t *entry, survey *stored, report *out);

/* A side's camera. */
bool record_read_camera(const json_t *entry, chiral_camera *camera);

#endif
