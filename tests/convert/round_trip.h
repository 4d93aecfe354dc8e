/* Converting, saving and loading scenes, and comparing their pictures. */
#ifndef TESTS_CONVERT_ROUND_TRIP_H
#define TESTS_CONVERT_ROUND_TRIP_H

#include "render/stage.h"
#include "scene/scene.h"

/* A small picture in the middle of the first animation, by the first camera or the default one. */
typedef enum viewpoint { BY_OWN_CAMERA, BY_FRAMING } viewpoint;
picture snapshot(chiral_renderer *renderer, const chiral_scene *scene, viewpoint view);
chiral_moment snapshot_moment(const chiral_scene *scene);

/* The share of pixels with a channel that is off by more than `steps`. */
double share_unlike(const picture *a, const picture *b, int steps);

/* At most 0.05% may be off by more than 1, or none at all. Frees `actual`. */
typedef enum likeness { ALIKE, IDENTICAL } likeness;
void check_picture(picture actual, const picture *expected, likeness wanted, const char *what);

chiral_conversion conversion_to(chiral_basis to, chiral_conversion_mode mode);
void convert(chiral_scene *scene, chiral_conversion conversion);
chiral_basis basis_named(const char *text);

/* Warnings fail the test. `basis` may be null. */
chiral_scene *load(const char *path, const chiral_basis *basis);

/* Saves the snapshot's moment. Returns the warnings, a line each, valid until the next call.
 * A GLB file must keep glTF's rules. */
const char *save(const chiral_scene *scene, const char *path);

/* Saves the scene and loads it again in its basis. */
chiral_scene *through_file(const chiral_scene *scene, const char *path);

/* Loads the text as a file in the current folder. */
chiral_scene *parse(const char *text);

/* Valid until the next call. */
const char *read_file(const char *path);

#endif
