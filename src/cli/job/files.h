/* The list of a job's files: naming them, checking them, writing them and reporting them. */
#ifndef CLI_JOB_FILES_H
#define CLI_JOB_FILES_H

#include "crew/progress.h"
#include "job.h"

typedef struct output_file {
    char *path;
    output_kind kind;
    size_t picture; /* Of a pass. */
    bool is_kept;   /* It is up to date, and is not written again. */
} output_file;

/* The passes, picture by picture, and then the files for the whole input. */
typedef struct file_list {
    output_file *items;
    size_t count;
} file_list;

/* Every `count`th picture from `index` on. The first share also has the files for the whole. */
typedef struct job_share {
    size_t index, count;
} job_share;

/* Release the list even if this fails. */
bool files_list(const job *work, job_share share, file_list *files, report *out);
void files_release(file_list *files);

/* Makes the folders, and checks that no file would replace a source or another of the files. */
bool files_prepare(const job *work, const file_list *files, report *out);

/* All that are not kept. */
bool files_write(const job *work, const file_list *files, progress_listener listener, report *out);

json_t *json_from_file(const job *work, const output_file *file);

#endif
