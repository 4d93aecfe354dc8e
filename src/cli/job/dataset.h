/* What turns a job's pictures into a dataset: calibrated cameras in and out, names for the numbers
 * in the passes, and the scale of 16-bit depth. None of it looks at a pixel, so it comes out the
 * same in every shard. */
#ifndef CLI_JOB_DATASET_H
#define CLI_JOB_DATASET_H

#include "job.h"

/* Fails if --camera-file could not be read once for each input. */
bool cameras_check_file(const request *asked, bool is_for_many, report *out);

/* A picture's camera, as it is exported. */
bool picture_calibration(const job *work, size_t picture, chiral_calibration *calibration,
                         report *out);

/* The camera to draw a picture with. It is made from the calibration, even where that was made from
 * a camera, so that an exported one gives the same bytes although the conversion rounds. */
bool picture_camera(const job *work, size_t picture, chiral_camera *camera, report *out);

/* Given the views: sets the depth scale, and refuses what the documents could not describe. */
bool dataset_prepare(job *work, report *out);
bool transforms_check(const job *work, report *out);

/* The documents of --camera-out, --labels and --transforms. Null, with the error set, on failure.
 */
json_t *cameras_document(const job *work, report *out);
json_t *labels_document(const job *work, report *out);
json_t *transforms_document(const job *work, report *out);

/* Writes a kind from OUTPUT_CAMERAS on. */
bool document_write(const job *work, output_kind kind, const char *path, report *out);

/* Passes a value through, and takes null to mean that memory ran out. */
json_t *json_or_fail(json_t *value, report *out);

#endif
