#include "gltf/model.h"
#include "support/vectors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(char *list, size_t room, const char *item)
{
    const size_t used = strlen(list);
    assert_true(snprintf(list + used, room - used, "%s%s", used ? ", " : "", item) <
                (int)(room - used));
}

static void note_warning(void *user, const char *message)
{
    test_model *model = user;
    append(model->warnings, sizeof model->warnings, message);
}

int model_create(void **state)
{
    test_model *model = *state = calloc(1, sizeof *model);
    if (!model)
        return -1;
    model->options = chiral_load_options_default();
    model->options.threads = 1;
    model->options.warnings = (chiral_warnings){note_warning, model, false};
    add_floats(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    return 0;
}

int model_destroy(void **state)
{
    test_model *model = *state;
    chiral_scene_destroy(model->scene);
    free(model);
    return 0;
}

void add_view(test_model *model, const void *bytes, size_t size, const char *members)
{
    char view[512];
    snprintf(view, sizeof view, "{\"buffer\": 0, \"byteOffset\": %zu, \"byteLength\": %zu%s%s}",
             model->binary_size, size, *members ? ", " : "", members);
    append(model->views, sizeof model->views, view);
    assert_true(size <= sizeof model->binary - model->binary_size);
    memcpy(model->binary + model->binary_size, bytes, size);
    model->binary_size += (size + 3) / 4 * 4;
    model->view_count++;
}

void add_accessor(test_model *model, const char *members)
{
    char accessor[512];
    snprintf(accessor, sizeof accessor, "{%s}", members);
    append(model->accessors, sizeof model->accessors, accessor);
}

void add_array(test_model *model, int component, const char *type, const void *bytes, size_t size,
               bool normalized)
{
    const size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    const size_t component_size = component < 5122 ? 1 : component < 5125 ? 2 : 4;
    char members[256];
    snprintf(members, sizeof members,
             "\"bufferView\": %d, \"componentType\": %d, \"type\": \"%s\", \"count\": %zu, "
             "\"normalized\": %s",
             model->view_count, component, type, size / width / component_size,
             normalized ? "true" : "false");
    add_view(model, bytes, size, "");
    add_accessor(model, members);
}

blob write_model(const test_model *model, const char *members)
{
    char json[16384];
    const int length =
        snprintf(json, sizeof json,
                 "{\"asset\": {\"version\": \"2.0\"}, \"buffers\": [{\"byteLength\": %zu}], "
                 "\"bufferViews\": [%s], \"accessors\": [%s], %s}   ",
                 model->binary_size, model->views, model->accessors, members);
    assert_true(length < (int)sizeof json);
    const uint32_t json_size = (uint32_t)length / 4 * 4, binary_size = (uint32_t)model->binary_size;
    const uint32_t start[] = {0x46546c67, 2, 28 + json_size + binary_size, json_size, 0x4e4f534a};
    const uint32_t middle[] = {binary_size, 0x004e4942};
    const blob file = {malloc(start[2]), start[2]};
    if (!file.bytes)
        fail_msg("out of memory");
    uint8_t *end = mempcpy(mempcpy(file.bytes, start, sizeof start), json, json_size);
    memcpy(mempcpy(end, middle, sizeof middle), model->binary, binary_size);
    return file;
}

const chiral_scene *try_bytes(test_model *model, const void *bytes, size_t size)
{
    chiral_scene_destroy(model->scene);
    model->warnings[0] = '\0';
    model->scene =
        chiral_scene_load_memory(bytes, size, "test.glb", &model->options, &model->error);
    return model->scene;
}

const chiral_scene *try_model(test_model *model, const char *members)
{
    const blob file = write_model(model, members);
    try_bytes(model, file.bytes, file.size);
    free(file.bytes);
    return model->scene;
}

const chiral_scene *load_warned(test_model *model, const char *members, const char *warning)
{
    if (!try_model(model, members))
        fail_msg("%s", model->error.message);
    assert_contains(model->warnings, warning);
    return model->scene;
}

const chiral_scene *load_model(test_model *model, const char *members)
{
    load_warned(model, members, "");
    assert_string_equal(model->warnings, "");
    return model->scene;
}

void assert_refused(test_model *model, const char *members, const char *error)
{
    if (try_model(model, members))
        fail_msg("accepted: %s", members);
    assert_contains(model->error.message, error);
}

void assert_tip(const chiral_scene *scene, chiral_moment moment, size_t index, vec3 expected)
{
    scene_pose pose = {};
    assert_true(pose_evaluate(&pose, scene, moment, nullptr, nullptr));
    assert_true(index < pose.placements.count);
    const placement *placed = &pose.placements.items[index];
    const vec3 tip = chiral_transform_point(
        placed->world_from_mesh, vec3_from_floats(placed->parts->geometry.positions + 6));
    assert_near_vector(tip, expected, 1e-6);
    pose_release(&pose);
}

void check_floats(const float *actual, const float *expected, size_t size, const char *file,
                  int line)
{
    for (size_t i = 0; i < size / sizeof *expected; i++)
        check_near(actual[i], expected[i], 1e-6, "an element", file, line);
}
