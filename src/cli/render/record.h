/* An input's record in the manifest, and what it proves about the files that are there now.
 *
 * A stamp stands for one version of a file. An output is up to date if a record has its stamp, the
 * same recipe and the same sources. While a job is under way its record lists the outputs still
 * "pending", each with the stamp of the file that it replaces; one whose stamp has changed is done.
 */
#ifndef CLI_RENDER_RECORD_H
#define CLI_RENDER_RECORD_H

#include "job/files.h"

enum { RECIPE_SIZE = 17 };

/* A hash of the picture version and of every option that bears on the outputs. */
void recipe_from_request(const request *asked, const output_patterns *patterns,
                         char recipe[RECIPE_SIZE]);

/* With no outputs, no sources and no outcome yet. Null if memory is out. */
json_t *record_start(const char *input, const char *name, job_share share, const char *recipe);

/* Adds the job's sources with their stamps. One that has changed since `read_at` gets a stamp that
 * will never match. */
bool record_add_sources(json_t *record, const job *work, struct timespec read_at, report *out);

/* Lists the kept files as outputs and the rest as pending. Save the record before writing them. */
bool record_begin(json_t *record, const job *work, const file_list *files, report *out);

/* Writes the pending files, and moves those that are written to the outputs. */
bool record_write_files(json_t *record, const job *work, const file_list *files,
                        progress_listener listener, report *out);

/* Ends a record with the report's warnings and error. */
bool record_conclude(json_t *record, const report *log, double seconds, report *out);

/* For a job that has stopped short: the pending files that were written become outputs. */
bool record_settle(json_t *record, report *out);

/* Removes what a killed writer left beside the "pending" files, or the "outputs". */
void record_tidy(const json_t *record, const char *list);

/* Whether an earlier record shows, without loading the input, that nothing is left to do. */
bool record_is_current(const json_t *earlier, const json_t *record);

/* Marks the files that the earlier records show to be up to date, and repeats their warnings. */
bool record_find_kept(json_t *earlier, const json_t *record, file_list *files, report *out);

#endif
