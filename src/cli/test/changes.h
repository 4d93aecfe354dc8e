/* What differs between a view and its golden, and which parts are the cause. */
#ifndef CLI_TEST_CHANGES_H
#define CLI_TEST_CHANGES_H

#include "parts.h"
#include "survey.h"

typedef enum change_kind {
    CHANGE_SIZE = 1 << 0,
    CHANGE_CAMERA = 1 << 1,
    CHANGE_BOUNDS = 1 << 2,
    CHANGE_TRIANGLES = 1 << 3,
    CHANGE_SILHOUETTE = 1 << 4,
    CHANGE_DEPTH = 1 << 5,
    CHANGE_NORMALS = 1 << 6,
    CHANGE_COLOR = 1 << 7,
    CHANGE_ALPHA = 1 << 8,

    CHANGES_OF_LOOK = CHANGE_COLOR | CHANGE_ALPHA
} change_kind;

/* A golden and a new view of the same size. The target's `instance` holds parts. */
typedef struct view_pair {
    const uint8_t *expected_color;
    const survey *expected;
    const chiral_target *actual;
    uint32_t color_tolerance;
} view_pair;

/* Counts the pixels that changed in any way, and if there are more than `allowed` puts them down to
 * parts. A patch whose depth or normal changed counts whole. */
bool changes_find(const view_pair *pair, uint64_t allowed, parts *all, uint64_t *changed_pixels,
                  report *out);

/* A set's names as an array, and as a phrase such as "depth and normals" or "only colour". Colour
 * follows from any other change, and is then left out. Null if memory is out. */
json_t *json_from_changes(uint32_t changes);
json_t *json_phrase_from_changes(uint32_t changes);

#endif
