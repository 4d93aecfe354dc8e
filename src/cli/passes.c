#include "passes.h"

#include "heap.h"
#include "text.h"

#include <stdlib.h>

static const struct {
    const char *name;
    uint32_t channels;
    chiral_number type;
} layouts[PASS_COUNT] = {
    [PASS_DEPTH] = {"depth", 1, CHIRAL_FLOAT32},
    [PASS_NORMAL] = {"normal", 3, CHIRAL_FLOAT32},
    [PASS_BARYCENTRIC] = {"barycentric", 3, CHIRAL_FLOAT32},
    [PASS_TRIANGLE] = {"triangle", 1, CHIRAL_INT32},
    [PASS_INSTANCE] = {"instance", 1, CHIRAL_INT32},
    [PASS_FACING] = {"facing", 1, CHIRAL_INT32},
    [PASS_CAMERA_NORMAL] = {"camera-normal", 3, CHIRAL_FLOAT32},
    [PASS_POSITION] = {"position", 3, CHIRAL_FLOAT32},
    [PASS_ALBEDO] = {"albedo", 3, CHIRAL_FLOAT32},
    [PASS_UV] = {"uv", 2, CHIRAL_FLOAT32},
    [PASS_MATERIAL] = {"material", 1, CHIRAL_INT32},
    [PASS_DEPTH16] = {"depth16", 1, CHIRAL_FLOAT32},
    [PASS_COLOR] = {"color", 1, CHIRAL_INT32}, /* Four bytes. */
};

const char *pass_name(pass kind)
{
    return layouts[kind].name;
}

const char *pass_ending(pass kind)
{
    return kind == PASS_COLOR || kind == PASS_DEPTH16 ? ".png" : ".npy";
}

bool buffers_add(frame_buffers *buffers, pass kind, const chiral_settings *settings, report *out)
{
    enum { CACHE_LINE = 64 };
    chiral_array *array = &buffers->arrays[kind];
    *array = (chiral_array){settings->width, settings->height, layouts[kind].channels,
                            layouts[kind].type, nullptr};
    const size_t size = (size_t)array->width * array->height * array->channels * sizeof(int32_t);
    if (posix_memalign(&array->values, CACHE_LINE, size) != 0)
        return fail_memory(out);
    heap_prefer_huge_pages(array->values, size);
    return true;
}

void buffers_release(frame_buffers *buffers)
{
    for (pass kind = 0; kind < PASS_COUNT; kind++)
        free(buffers->arrays[kind].values);
}

/* Where both files of depths are asked for, one buffer serves them. */
static const chiral_array *depths_of(const frame_buffers *buffers)
{
    return &buffers->arrays[buffers->arrays[PASS_DEPTH].values ? PASS_DEPTH : PASS_DEPTH16];
}

chiral_target buffers_target(const frame_buffers *buffers)
{
    const chiral_array *arrays = buffers->arrays;
    return (chiral_target){.color = arrays[PASS_COLOR].values,
                           .depth = depths_of(buffers)->values,
                           .normal = arrays[PASS_NORMAL].values,
                           .barycentric = arrays[PASS_BARYCENTRIC].values,
                           .triangle = arrays[PASS_TRIANGLE].values,
                           .instance = arrays[PASS_INSTANCE].values,
                           .facing = arrays[PASS_FACING].values,
                           .camera_normal = arrays[PASS_CAMERA_NORMAL].values,
                           .position = arrays[PASS_POSITION].values,
                           .albedo = arrays[PASS_ALBEDO].values,
                           .uv = arrays[PASS_UV].values,
                           .material = arrays[PASS_MATERIAL].values};
}

static bool save_painted(const chiral_array *array, pass kind, uint32_t threads, const char *path,
                         report *out)
{
    uint8_t (*pixels)[4] = calloc((size_t)array->width * array->height, sizeof *pixels);
    if (!pixels)
        return fail_memory(out);
    pass_paint(array, kind, pixels);
    const chiral_image image = {array->width, array->height, (uint8_t *)pixels};
    const bool saved = chiral_image_save_png(&image, path, threads, &out->error);
    free(pixels);
    return saved;
}

bool buffers_save(const frame_buffers *buffers, pass kind, const char *path, report *out)
{
    const chiral_array *array = &buffers->arrays[kind];
    if (kind == PASS_COLOR)
        return chiral_image_save_png(&(chiral_image){array->width, array->height, array->values},
                                     path, buffers->threads, &out->error);
    if (kind == PASS_DEPTH16)
        return chiral_array_save_depth_png(depths_of(buffers), path, buffers->depth_scale,
                                           buffers->threads, &out->error);
    return text_ends_with(path, ".png") ? save_painted(array, kind, buffers->threads, path, out)
                                        : chiral_array_save_npy(array, path, &out->error);
}
