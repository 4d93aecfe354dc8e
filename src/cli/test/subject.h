/* One input under test: its views, its record, and the view that was drawn last. */
#ifndef CLI_TEST_SUBJECT_H
#define CLI_TEST_SUBJECT_H

#include "parts.h"
#include "suite.h"
#include "survey.h"
#include "view.h"

typedef struct subject {
    const suite *tests;
    const char *name;
    request asked; /* With this input, and its share of the threads. */

    view shot;
    frame_buffers buffers;
    bool is_bare;  /* It has no default camera, so it is seen from all sides. */
    json_t *views; /* Each view's name, with the index of its camera or, below 0, its side. */
    parts nodes;

    char record_path[PATH_MAX];
    json_t *record; /* Null if there is none. */
} subject;

/* Loads the input and lists its views. Close it even if this fails. */
bool subject_open(subject *tested, const suite *tests, const char *name, uint32_t threads,
                  report *out);
void subject_close(subject *tested);

/* Sets `shot.camera`. A side keeps the camera in `recorded`; without one it is fitted. */
bool subject_aim(subject *tested, const char *view_name, const json_t *recorded, report *out);

/* Fills the buffers, with parts for instances. `nodes` must be open. */
bool subject_draw(subject *tested, report *out);
chiral_image subject_picture(const subject *tested);

/* {"triangles", "bounds"} as they are now. Null on failure. */
json_t *subject_measure(const subject *tested, report *out);

/* These add "status" and their findings to `result`. A failure adds its pictures to the gallery,
 * unless that is null. */
typedef struct gallery gallery;
bool subject_check(subject *tested, json_t *result, gallery *pictures, report *out);
bool subject_update(subject *tested, json_t *result, report *out);

#endif
