/* EXT_meshopt_compression and KHR_meshopt_compression. */
#include "gltf/model.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
static void add_packed(test_model *model, const void *bytes, size_t size, const char *packing)
{
    char members[400];
    snprintf(members, sizeof members, JSON("extensions": {"EXT_meshopt_compression": {
                 "buffer": 0, "byteOffset": %zu, "byteLength": %zu, %s}}),
             model->binary_size, size, packing);
    add_view(model, bytes, size, members);
}

/* Three equal elements: the header, a byte for each channel to say that it never changes, and the
 * element at the end of a tail of 32 bytes. */
static void add_filtered(test_model *model, const char *filter, const void *element, size_t stride)
{
    uint8_t packed[64] = {0xa0};
    memcpy(packed + 1 + 32, element, stride);
    char packing[128];
    snprintf(packing, sizeof packing,
             JSON("mode": "ATTRIBUTES", "count": 3, "byteStride": %zu, "filter": "%s"),
             stride, filter);
    add_packed(model, packed, 1 + stride + 32, packing);
}

/* Four components after a filter, as a `component` type. */
static const float *filtered(test_model *model, const char *filter, int component,
                             const void *element, size_t stride)
{
    char members[256];
    snprintf(members, sizeof members,
             JSON("bufferView": %d, "componentType": %d, "type": "VEC4", "count": 3),
             model->view_count, component);
    add_accessor(model, members);
    snprintf(members, sizeof members,
             SHOWN("attributes": {"POSITION": 0, "NORMAL": 0, "TANGENT": %d}), model->view_count);
    add_filtered(model, filter, element, stride);
    return load_model(model, members)->parts.items[0].geometry.tangents + 8;
}

static void meshopt_filters_follow_the_specification(void **state)
{
    test_model *model = *state;
    assert_floats(filtered(model, "NONE", 5120, DATA(int8_t, 1, -2, 3, -4)), 1, -2, 3, -4);
    /* (3, 0, 4) / 7 on the octahedron, and (-1, 2, -2) / 5 folded to (-3, 4) / 5. */
    assert_floats(filtered(model, "OCTAHEDRAL", 5120, DATA(int8_t, 3, 0, 7, -9)), 76, 0, 102, -9);
    assert_floats(filtered(model, "OCTAHEDRAL", 5122, DATA(int16_t, -153, 204, 255, 300)),
                  -10922, 21845, -21845, 300);
    /* z is left out, so the stored three are w, x and y. The first is the square root of a half. */
    assert_floats(filtered(model, "QUATERNION", 5122, DATA(int16_t, -2047, 0, 0, 2046)),
                  0, 0, 23170, -23170);
    assert_floats(filtered(model, "EXPONENTIAL", 5126,
                           DATA(uint32_t, 0x02000003, 0xfeffffff, 0, 0x007fffff)),
                  12, -0.25F, 0, 8388607);
    /* Four bits: (11, 6, 5) of 15, with alpha 0b101 widened to 0b1011. */
    assert_floats(filtered(model, "COLOR", 5121, DATA(int8_t, 7, 3, -1, 13)), 187, 102, 85, 187);
    assert_floats(filtered(model, "COLOR", 5123, DATA(uint16_t, 40000, 0xffff, 0, 0xffff)),
                  39999, 40000, 40001, 65535);
}

static void meshopt_indices_are_unpacked(void **state)
{
    test_model *model = *state;
    add_bytes(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    /* What libmeshoptimizer's encoders make of the indices below. */
    add_packed(model, DATA(uint8_t, 0xe1, 0xf0, 0x10, 0x00, 0x76, 0x87, 0x56, 0x67, 0x78, 0xa9,
                           0x86, 0x65, 0x89, 0x68, 0x98, 0x01, 0x69, 0x00, 0x00),
               JSON("mode": "TRIANGLES", "count": 6, "byteStride": 2));
    add_packed(model, DATA(uint8_t, 0xd1, 0x0c, 0x0a, 0x08, 0x02, 0x00, 0x00, 0x00, 0x00),
               JSON("mode": "INDICES", "count": 4, "byteStride": 4));
    add_packed(model, DATA(uint8_t, 0xe1, 0xf0),
               JSON("mode": "TRIANGLES", "count": 6, "byteStride": 2));
    add_packed(model, DATA(uint8_t, 0xe1, 0xf0),
               JSON("mode": "TRIANGLES", "count": 7, "byteStride": 2));
    add_accessor(model, JSON("bufferView": 2, "componentType": 5123, "type": "SCALAR", "count": 6));
    add_accessor(model, JSON("bufferView": 3, "componentType": 5125, "type": "SCALAR", "count": 4));
    add_accessor(model, JSON("bufferView": 4, "componentType": 5123, "type": "SCALAR", "count": 6));
    add_accessor(model, JSON("bufferView": 5, "componentType": 5123, "type": "SCALAR", "count": 6));
    assert_indices(load_model(model, SHOWN("attributes": {"POSITION": 1}, "indices": 2))
                       ->parts.items[0].geometry.indices, 0, 1, 2, 2, 1, 3);
    assert_indices(load_model(model, SHOWN("attributes": {"POSITION": 1}, "indices": 3, "mode": 1))
                       ->parts.items[0].geometry.indices, 3, 0, 2, 1);
    assert_refused(model, SHOWN("attributes": {"POSITION": 1}, "indices": 4), "damaged");
    assert_refused(model, SHOWN("attributes": {"POSITION": 1}, "indices": 5), "suit its mode");

    add_packed(model, DATA(uint8_t, 0xe1, 0xf0),
               JSON("mode": "TRIANGLES", "count": 300000000, "byteStride": 4));
    add_accessor(model, JSON("bufferView": 6, "componentType": 5125, "type": "SCALAR", "count": 6));
    assert_refused(model, SHOWN("attributes": {"POSITION": 1}, "indices": 6), "max-expansion");
}

/* A view whose packed form is not valid. Buffer 0 has data, and buffer 1 has none. */
#define KHR_VIEW(...) TRIANGLE ", " JSON(                                                          \
    "buffers": [{"byteLength": 36}, {"byteLength": 36}],                                           \
    "bufferViews": [{__VA_ARGS__, "byteLength": 36, "extensions": {"KHR_meshopt_compression": {    \
        "buffer": 0, "byteLength": 36, "mode": "ATTRIBUTES", "count": 3, "byteStride": 12}}}])

static void khr_meshopt_is_unpacked_unless_there_is_a_plain_copy(void **state)
{
    load_model(*state, KHR_VIEW("buffer": 0));
    assert_refused(*state, KHR_VIEW("buffer": 1), "the compressed data is damaged");
}

/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(meshopt_filters_follow_the_specification),
        model_test(meshopt_indices_are_unpacked),
        model_test(khr_meshopt_is_unpacked_unless_there_is_a_plain_copy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
