/* Loading models that a test writes, and looking at what they became. */
#ifndef TESTS_FORMATS_MODELS_H
#define TESTS_FORMATS_MODELS_H

#include "support/vectors.h"

#include "scene/scene.h"

#include <chiral/chiral.h>

#include <stdio.h>

#define CASES_FOLDER SOURCE_FOLDER "/tests/cases"

#define assert_vector(actual, ...) assert_near_vector(actual, (vec3){__VA_ARGS__}, 1e-5)

/* A load's result, with its warnings one to a line. */
typedef struct outcome {
    chiral_scene *scene;
    chiral_error error;
    char warnings[4096];
} outcome;

/* A chiral_warnings callback whose `user` is an outcome. */
void collect_warning(void *user, const char *message);

/* `options` may be null. */
outcome try_file(const char *path, const chiral_load_options *options);
outcome try_bytes(const char *name, const void *bytes, size_t size);
outcome try_text(const char *text);

/* These fail the test on any other result. The first two return the scene. */
chiral_scene *expect_clean(outcome result);
chiral_scene *expect_warning(outcome result, const char *part);
void expect_error(outcome result, const char *part);

/* A PNG of one pixel, 0xrrggbb. */
void write_picture(const char *path, uint32_t rgb);

/* Of the `corner`th corner of the scene's `part`th part. Positions include the mesh's origin. */
vec3 corner_position(const chiral_scene *scene, size_t part, size_t corner);
vec3 corner_normal(const chiral_scene *scene, size_t part, size_t corner);
vec3 corner_color(const chiral_scene *scene, size_t part, size_t corner);
vec3 corner_uv(const chiral_scene *scene, size_t part, size_t corner);

const chiral_material *part_material(const chiral_scene *scene, size_t part);

#endif
