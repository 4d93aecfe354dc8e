/* Drawing a job's pictures and saving them, several at a time. */
#ifndef CLI_JOB_PICTURES_H
#define CLI_JOB_PICTURES_H

#include "files.h"

/* Writes those of the passes, the movie and the sheet that are not kept. */
bool pictures_write(const job *work, const file_list *files, progress_listener listener,
                    report *out);

#endif
