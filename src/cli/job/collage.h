/* The files that are put together from all of a job's pictures: the movie and the contact sheet. */
#ifndef CLI_JOB_COLLAGE_H
#define CLI_JOB_COLLAGE_H

#include "job.h"
#include "sheet.h"

typedef struct collage {
    const char *movie_path, *sheet_path; /* Null for one that is not wanted. */

    chiral_movie *movie;
    double frame_seconds;

    sheet grid;
    uint32_t threads; /* For encoding it. */
} collage;

static inline bool collage_is_wanted(const collage *whole)
{
    return whole->movie_path || whole->sheet_path;
}

/* Given the paths and zeros. Close it even if this fails. */
bool collage_open(collage *whole, const job *work, report *out);
void collage_close(collage *whole);

/* Takes every picture, in order. */
bool collage_add(collage *whole, const job *work, size_t picture, const chiral_image *pixels,
                 report *out);
bool collage_save(collage *whole, report *out);

#endif
