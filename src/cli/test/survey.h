/* What a golden keeps of a view's geometry, in a few kilobytes: the part at each pixel, and the
 * mean depth and normal of each patch, which is what one part covers of one 16×16 tile.
 *
 * Means, unlike hashes, can be compared with a margin. One pixel that sees through a hole moves its
 * patch's mean far more than the rounding of a model that was merely exported again. */
#ifndef CLI_TEST_SURVEY_H
#define CLI_TEST_SURVEY_H

#include "report.h"

typedef struct patch {
    float depth, normal[3];
} patch;

typedef struct survey {
    uint32_t width, height;
    size_t patch_count;
    int32_t *parts;   /* By pixel. `means` follows in the same block. */
    patch *means;     /* By patch. */
    int32_t *patches; /* By pixel; -1 for the background. */
} survey;

/* These two start from all zeros; release the survey even if they fail. The target's `instance`
 * holds parts. */
bool survey_take(survey *taken, const chiral_target *target, uint32_t width, uint32_t height,
                 report *out);
/* Fails with CHIRAL_ERROR_INPUT unless the text is a survey of this size and this many parts. */
bool survey_decode(survey *stored, const char *text, uint32_t width, uint32_t height,
                   size_t part_count, report *out);
void survey_release(survey *released);

/* The block, deflated, in base64. Null if memory is out. */
json_t *survey_encode(const survey *taken);

bool survey_equals(const survey *a, const survey *b);

/* The means of a target over a survey's patches, which may be another picture's. */
bool survey_measure(const survey *layout, const chiral_target *target, patch *means, report *out);

#endif
