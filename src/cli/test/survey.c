#include "survey.h"

#include "json.h"

#include <libdeflate.h>
#include <math.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 16, COMPRESSION_LEVEL = 9, NORMAL_STEPS = 1 << 15 };

static size_t pixel_count(const survey *of)
{
    return (size_t)of->width * of->height;
}

static size_t block_size(const survey *of, size_t patch_count)
{
    return pixel_count(of) * sizeof *of->parts + patch_count * sizeof *of->means;
}

/* There is room for a patch a pixel; the pages that are never touched cost nothing. */
static bool allocate(survey *made, uint32_t width, uint32_t height, report *out)
{
    *made = (survey){.width = width, .height = height};
    made->parts = calloc(1, block_size(made, pixel_count(made)));
    made->patches = malloc(pixel_count(made) * sizeof *made->patches);
    if (!made->parts || !made->patches)
        return fail_memory(out);
    made->means = (void *)(made->parts + pixel_count(made));
    return true;
}

void survey_release(survey *released)
{
    free(released->parts);
    free(released->patches);
}

static void divide_tile(survey *whole, uint32_t left, uint32_t top)
{
    int32_t met[TILE * TILE];
    size_t count = 0;
    for (size_t y = top; y < top + TILE && y < whole->height; y++)
        for (size_t x = left; x < left + TILE && x < whole->width; x++) {
            const int32_t number = whole->parts[y * whole->width + x];
            size_t index = 0;
            while (index < count && met[index] != number)
                index++;
            if (index == count && number != 0)
                met[count++] = number;
            whole->patches[y * whole->width + x] =
                number != 0 ? (int32_t)(whole->patch_count + index) : -1;
        }
    whole->patch_count += count;
}

/* Patches are numbered tile by tile, and within a tile by their first pixel. */
static void divide(survey *whole)
{
    for (uint32_t top = 0; top < whole->height; top += TILE)
        for (uint32_t left = 0; left < whole->width; left += TILE)
            divide_tile(whole, left, top);
}

bool survey_measure(const survey *layout, const chiral_target *target, patch *means, report *out)
{
    struct {
        double pixels, depth, normal[3];
    } *sums = calloc(layout->patch_count + 1, sizeof *sums);
    if (!sums)
        return fail_memory(out);
    for (size_t i = 0; i < pixel_count(layout); i++) {
        const int32_t index = layout->patches[i];
        if (index < 0)
            continue;
        sums[index].pixels++;
        sums[index].depth += target->depth[i];
        for (int axis = 0; axis < 3; axis++)
            sums[index].normal[axis] += target->normal[3 * i + axis];
    }
    for (size_t i = 0; i < layout->patch_count; i++) {
        means[i].depth = (float)(sums[i].depth / sums[i].pixels);
        /* Digits that no comparison needs would only make the record larger. */
        for (int axis = 0; axis < 3; axis++)
            means[i].normal[axis] =
                (float)floor(sums[i].normal[axis] / sums[i].pixels * NORMAL_STEPS + 0.5) /
                NORMAL_STEPS;
    }
    free(sums);
    return true;
}

bool survey_take(survey *taken, const chiral_target *target, uint32_t width, uint32_t height,
                 report *out)
{
    if (!allocate(taken, width, height, out))
        return false;
    memcpy(taken->parts, target->instance, block_size(taken, 0));
    divide(taken);
    return survey_measure(taken, target, taken->means, out);
}

bool survey_equals(const survey *a, const survey *b)
{
    return a->width == b->width && a->height == b->height && a->patch_count == b->patch_count &&
           memcmp(a->parts, b->parts, block_size(a, a->patch_count)) == 0;
}

json_t *survey_encode(const survey *taken)
{
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!packer)
        return nullptr;
    const size_t size = block_size(taken, taken->patch_count);
    const size_t room = libdeflate_zlib_compress_bound(packer, size);
    uint8_t *packed = malloc(room);
    json_t *text = packed ? json_from_bytes(packed, libdeflate_zlib_compress(packer, taken->parts,
                                                                             size, packed, room))
                          : nullptr;
    free(packed);
    libdeflate_free_compressor(packer);
    return text;
}

/* `*size` is 0 if the text is not base64 of a zlib stream that fits the block. */
static bool unpack(survey *stored, const char *text, size_t *size, report *out)
{
    const size_t room = strlen(text) + 1;
    uint8_t *packed = malloc(room);
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    const bool ok = packed && unpacker;
    const int packed_size = ok ? b64_pton(text, packed, room) : -1;
    if (packed_size < 0 || libdeflate_zlib_decompress(unpacker, packed, packed_size, stored->parts,
                                                      block_size(stored, pixel_count(stored)),
                                                      size) != LIBDEFLATE_SUCCESS)
        *size = 0;
    libdeflate_free_decompressor(unpacker);
    free(packed);
    return ok || fail_memory(out);
}

bool survey_decode(survey *stored, const char *text, uint32_t width, uint32_t height,
                   size_t part_count, report *out)
{
    size_t size;
    if (!allocate(stored, width, height, out) || !unpack(stored, text, &size, out))
        return false;
    bool is_sound = size >= block_size(stored, 0);
    for (size_t i = 0; is_sound && i < pixel_count(stored); i++)
        is_sound = (size_t)stored->parts[i] < part_count;
    if (is_sound)
        divide(stored);
    if (is_sound && size == block_size(stored, stored->patch_count))
        return true;
    return fail_input(out, "a view's \"surfaces\" cannot be unpacked");
}
