/* EXT_meshopt_compression and KHR_meshopt_compression.
 *
 * libmeshoptimizer unpacks the bytes. The filters are ours: the specification lets them be off by
 * one unit, and the library has a version for each CPU. */
#include "base/plugin.h"
#include "formats/gltf/gltf.h"

#include <string.h>

typedef enum packing_mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } packing_mode;

typedef enum packing_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
} packing_filter;

typedef struct view_packing {
    int mode, filter;
    uint32_t count, stride;
} view_packing;

/* All three of the library's decoders. They return 0 on success. */
typedef int decoder(void *unpacked, size_t count, size_t stride, const unsigned char *packed,
                    size_t size);

/* The library asserts these. */
static bool is_valid(const view_packing *packing)
{
    const uint32_t stride = packing->stride;
    if (packing->mode != MODE_ATTRIBUTES)
        return packing->filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (packing->mode == MODE_INDICES || packing->count % 3 == 0);
    if (packing->filter == FILTER_NONE || packing->filter == FILTER_EXPONENTIAL)
        return stride % 4 == 0;
    return stride == 8 || (stride == 4 && packing->filter != FILTER_QUATERNION);
}

static bool read_packing(json_cursor extension, view_packing *packing)
{
    const json_cursor mode = json_member(extension, "mode");
    const json_cursor count = json_member(extension, "count");
    const json_cursor stride = json_member(extension, "byteStride");
    return json_require(mode) && json_require(count) && json_require(stride) &&
           json_get_choice(mode, WORDS("ATTRIBUTES", "TRIANGLES", "INDICES"), &packing->mode) &&
           json_get_choice(json_member(extension, "filter"),
                           WORDS("NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"),
                           &packing->filter) &&
           json_get_uint32(count, 0, UINT32_MAX, &packing->count) &&
           json_get_uint32(stride, 2, 256, &packing->stride) &&
           (is_valid(packing) ||
            json_fail(extension, "its byteStride and count do not suit its mode and filter"));
}

static bool find_decoder(gltf_file *file, json_cursor extension, int mode, decoder **decode)
{
    static const char *const names[] = {"meshopt_decodeVertexBuffer", "meshopt_decodeIndexBuffer",
                                        "meshopt_decodeIndexSequence"};
    chiral_error why;
    if (plugin_load(MESHOPT_LIBRARY, &names[mode], 1, decode, &why))
        return true;
    return why.status == CHIRAL_ERROR_MEMORY ? reader_fail_memory(file->source)
                                             : json_fail(extension, "%s", why.message);
}

/* Halves go away from zero. */
static int32_t nearest(double value, double low, double high)
{
    const double clamped = math_clamp(value, low, high);
    return (int32_t)(clamped + (clamped < 0 ? -0.5 : 0.5));
}

/* The filters of four components take them as signed numbers of at most `largest`. */

static void unfilter_octahedral(int32_t values[4], int32_t largest)
{
    const vec3 unit =
        gltf_unfold_octahedron((double)values[0] / values[2], (double)values[1] / values[2]);
    values[0] = nearest(unit.x * largest, -largest, largest);
    values[1] = nearest(unit.y * largest, -largest, largest);
    values[2] = nearest(unit.z * largest, -largest, largest);
}

static void unfilter_quaternion(int32_t values[4], int32_t largest)
{
    const int32_t left_out = values[3] & 3;
    const vec3 rest =
        vec3_scale((vec3){values[0], values[1], values[2]}, sqrt(0.5) / (values[3] | 3));
    const double rotated[4] = {sqrt(math_max(1 - vec3_dot(rest, rest), 0)), rest.x, rest.y, rest.z};
    for (int i = 0; i < 4; i++)
        values[(left_out + i) % 4] = nearest(rotated[i] * largest, -largest, largest);
}

static void unfilter_color(int32_t values[4], int32_t largest)
{
    const int32_t full = 2 * largest + 1;
    const int32_t luma = values[0] & full, orange = values[1], green = values[2];
    /* The alpha's highest bit marks how many bits the components have. */
    int32_t one = 1;
    while (one < (values[3] & full))
        one = 2 * one + 1;
    const int32_t alpha = values[3] & one >> 1;
    const int32_t rgba[4] = {luma + orange - green, luma + green, luma - orange - green,
                             2 * alpha + (alpha & 1)};
    for (int i = 0; i < 4; i++)
        values[i] = nearest((double)rgba[i] * full / one, 0, full);
}

static void unfilter_element(packing_filter filter, uint8_t *element, size_t stride)
{
    const size_t size = stride / 4;
    const int32_t largest = size == 1 ? INT8_MAX : INT16_MAX;
    int32_t values[4];
    for (size_t i = 0; i < 4; i++)
        values[i] =
            (int32_t)gltf_load_integer(element + i * size, size == 1 ? GLTF_BYTE : GLTF_SHORT);
    if (filter == FILTER_OCTAHEDRAL)
        unfilter_octahedral(values, largest);
    else if (filter == FILTER_QUATERNION)
        unfilter_quaternion(values, largest);
    else
        unfilter_color(values, largest);
    for (size_t i = 0; i < 4; i++) {
        element[i * size] = (uint8_t)values[i];
        element[i * size + size - 1] = (uint8_t)((uint32_t)values[i] >> 8 * (size - 1));
    }
}

/* A signed 24-bit mantissa, then a signed exponent. */
static void unfilter_exponential(uint8_t bytes[4])
{
    const int32_t mantissa = (int8_t)bytes[2] * 65536 + bytes[1] * 256 + bytes[0];
    const float value = ldexpf((float)mantissa, (int8_t)bytes[3]); /* Exact. */
    memcpy(bytes, &value, sizeof value);
}

static void unfilter(const view_packing *packing, uint8_t *bytes, size_t size)
{
    if (packing->filter == FILTER_EXPONENTIAL)
        for (size_t at = 0; at < size; at += 4)
            unfilter_exponential(bytes + at);
    else if (packing->filter != FILTER_NONE)
        for (size_t at = 0; at < size; at += packing->stride)
            unfilter_element((packing_filter)packing->filter, bytes + at, packing->stride);
}

bool gltf_unpack_meshopt(gltf_file *file, json_cursor extension, byte_span packed, byte_span *bytes)
{
    enum { ATTRIBUTES_VERSION_1 = 0xa1, UNKNOWN_HEADER = -1 };
    view_packing packing = {};
    decoder *decode;
    if (!read_packing(extension, &packing) || !find_decoder(file, extension, packing.mode, &decode))
        return false;
    uint8_t *unpacked = gltf_allocate(file, extension, packing.count, packing.stride);
    if (!unpacked)
        return false;

    const uint8_t *start = packed.bytes;
    const int fault = decode(unpacked, packing.count, packing.stride, start, packed.size);
    if (fault == UNKNOWN_HEADER && start[0] == ATTRIBUTES_VERSION_1)
        return json_fail(extension, "uses version 1 of the vertex format, which " MESHOPT_LIBRARY
                                    " is too old to read; compress with EXT_meshopt_compression");
    if (fault)
        return json_fail(extension, "the compressed data is damaged");
    *bytes = (byte_span){unpacked, (size_t)packing.count * packing.stride};
    unfilter(&packing, unpacked, bytes->size);
    return true;
}
