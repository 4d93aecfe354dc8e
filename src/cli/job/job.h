/* All that render makes of one input: a picture for each view and frame, and the files that hold
 * or describe them. */
#ifndef CLI_JOB_JOB_H
#define CLI_JOB_JOB_H

#include "naming.h"
#include "view.h"

typedef struct viewpoint {
    chiral_camera camera; /* In the first frame. */
    chiral_id follows;    /* The scene's camera that it moves with, or CHIRAL_NONE. */
    uint32_t width, height;
    const char *label; /* A side's or a camera's name, for reports; may be null. */
} viewpoint;

/* Pictures are numbered view by view, and within a view frame by frame. */
typedef struct job {
    const request *asked; /* Its `input` is this one. */
    const output_patterns *patterns;
    const char *name; /* What {name} stands for. */

    view shot; /* The scene, the settings and the moments. */
    viewpoint *views;
    size_t view_count;
    double depth_scale; /* That of depth16. */
} job;

/* Loads the input and places the cameras, given the first three members and zeros. `environment` is
 * that of --env if it is loaded already, or null. Close the job even if this fails. */
bool job_open(job *work, const chiral_environment *environment, report *out);
void job_close(job *work);

size_t job_picture_count(const job *work);
void job_largest_size(const job *work, uint32_t *width, uint32_t *height);
output_place job_place(const job *work, size_t picture);

/* The name of a file of a kind that is asked for. One for the whole input ignores `picture`. */
bool job_path(const job *work, output_kind kind, size_t picture, char path[PATH_MAX], report *out);

/* The scene as one picture sees it, in a single frame. It shares all that it points to. */
bool job_view(const job *work, size_t picture, view *seen, report *out);

/* Whether the options ask for a set of views, so that names need {view}. */
bool has_view_set(const request *asked);

/* Sets `views` and `view_count`, given the shot. */
bool job_place_views(job *work, report *out);

/* Adds the light of --light-below to the scene, if the options call for it. */
bool job_light_below(job *work, report *out);

/* The word that {view} stands for, or null where it is the number. */
const char *view_word(const request *asked, size_t index);

#endif
