/* Writing a GLB file in a test, and loading it. */
#ifndef TESTS_GLTF_MODEL_H
#define TESTS_GLTF_MODEL_H

#include "support/check.h"

#include "scene/pose.h"

#include <chiral/load.h>

#define JSON(...) #__VA_ARGS__

/* The members for one node that shows one primitive. Accessor 0 is its positions. */
#define SHOWN(...)                                                                                 \
    "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{" #__VA_ARGS__ "}]}]"
#define TRIANGLE SHOWN("attributes" : {"POSITION" : 0})

/* An array and its size. */
#define DATA(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__})

#define assert_floats(actual, ...)                                                                 \
    check_floats(actual, DATA(float, __VA_ARGS__), __FILE__, __LINE__)
#define assert_indices(actual, ...)                                                                \
    assert_memory_equal(actual, ((const uint32_t[]){__VA_ARGS__}),                                 \
                        sizeof((const uint32_t[]){__VA_ARGS__}))

typedef struct test_model {
    uint8_t binary[2048];
    size_t binary_size;
    char views[4096], accessors[4096];
    int view_count;

    chiral_load_options options;
    char warnings[2048];
    chiral_error error;
    chiral_scene *scene;
} test_model;

/* A test whose state is a model that has a triangle's positions as view 0 and accessor 0. */
#define model_test(test) cmocka_unit_test_setup_teardown(test, model_create, model_destroy)
int model_create(void **state);
int model_destroy(void **state);

/* Each appends one object. `members` are those that are not worked out. */
void add_view(test_model *model, const void *bytes, size_t size, const char *members);
void add_accessor(test_model *model, const char *members);

/* A view and its accessor. `component` is such as 5126, and `type` such as "VEC3". */
void add_array(test_model *model, int component, const char *type, const void *bytes, size_t size,
               bool normalized);
#define add_floats(model, type, ...) add_array(model, 5126, type, DATA(float, __VA_ARGS__), false)
#define add_bytes(model, type, ...) add_array(model, 5121, type, DATA(uint8_t, __VA_ARGS__), false)

/* The file, with `members` beside its asset, buffers, views and accessors; they may replace those.
 * Release it with free(). */
blob write_model(const test_model *model, const char *members);

/* The model keeps the scene until the next load. */
const chiral_scene *try_bytes(test_model *model, const void *bytes, size_t size);
const chiral_scene *try_model(test_model *model, const char *members);

/* These fail the test unless loading gives no message, that warning, and that error. */
const chiral_scene *load_model(test_model *model, const char *members);
const chiral_scene *load_warned(test_model *model, const char *members, const char *warning);
void assert_refused(test_model *model, const char *members, const char *error);

/* Checks where the third vertex of a placement is at one moment. */
void assert_tip(const chiral_scene *scene, chiral_moment moment, size_t index, vec3 expected);
#define REST chiral_moment_default()

void check_floats(const float *actual, const float *expected, size_t size, const char *file,
                  int line);

#endif
