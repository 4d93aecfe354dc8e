/* KHR_draco_mesh_compression. */
#include "gltf/model.h"

#include <string.h>

/* clang-format off */
/* The corners and normals of a tetrahedron, and what `draco_encoder -qp 12 -qn 10` makes of it. */
static const vec3 CORNERS[4][2] = {{{1, 0, 0}, {1, 0, 0}},
                                   {{0, 2, 0}, {0, 0.6, 0.8}},
                                   {{0, 0, 3}, {-0.6, 0, 0.8}},
                                   {{-1, -1, -1}, {-0.48, -0.6, -0.64}}};
/* clang-format on */
static const uint8_t TETRAHEDRON[] = {
    0x44, 0x52, 0x41, 0x43, 0x4f, 0x02, 0x02, 0x01, 0x01, 0x00, 0x00, 0x00, 0x04, 0x04, 0x01, 0x03,
    0x00, 0x00, 0x01, 0x2f, 0x01, 0x01, 0x10, 0xff, 0x02, 0x66, 0x40, 0x02, 0xff, 0x00, 0x00, 0x00,
    0x00, 0x00, 0x01, 0x00, 0x09, 0x03, 0x00, 0x00, 0x02, 0x01, 0x01, 0x09, 0x03, 0x00, 0x01, 0x03,
    0x01, 0x01, 0x01, 0x00, 0x0d, 0x03, 0x01, 0x10, 0x27, 0x01, 0x30, 0x03, 0x00, 0x50, 0x82, 0x00,
    0xc0, 0x00, 0x04, 0x40, 0x00, 0xec, 0x7f, 0x00, 0xf8, 0x7f, 0x01, 0xf4, 0x7f, 0x00, 0x00, 0x00,
    0x00, 0xff, 0x0f, 0x00, 0x00, 0x00, 0x00, 0x80, 0xbf, 0x00, 0x00, 0x80, 0xbf, 0x00, 0x00, 0x80,
    0xbf, 0x00, 0x00, 0x80, 0x40, 0x0c, 0x06, 0x03, 0x01, 0x00, 0x0b, 0x17, 0x01, 0x10, 0x01, 0x10,
    0x03, 0x01, 0x10, 0x01, 0x10, 0x03, 0x00, 0x18, 0x4c, 0xd8, 0x7f, 0x3e, 0x55, 0xcd, 0x37, 0xd8,
    0xfd, 0xff, 0x03, 0x00, 0x00, 0xff, 0x01, 0x00, 0x00, 0xff, 0x02, 0x44, 0x40, 0x0a};
/* clang-format off */

#define DRACO(...) JSON("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{           \
    "attributes": {"POSITION": 1, "NORMAL": 2}, "indices": 3,                                      \
    "extensions": {"KHR_draco_mesh_compression": {__VA_ARGS__}}}]}])
#define WHOLE DRACO("bufferView": 1, "attributes": {"POSITION": 0, "NORMAL": 1})

static void draco_is_unpacked_unless_there_is_a_plain_copy(void **state)
{
    test_model *model = *state;
    add_view(model, TETRAHEDRON, sizeof TETRAHEDRON, "");
    add_view(model, TETRAHEDRON, sizeof TETRAHEDRON / 2, "");
    add_accessor(model, JSON("componentType": 5126, "type": "VEC3", "count": 4));
    add_accessor(model, JSON("componentType": 5126, "type": "VEC3", "count": 4));
    add_accessor(model, JSON("componentType": 5121, "type": "SCALAR", "count": 12));
    load_model(model, SHOWN("attributes": {"POSITION": 0}, "extensions": {
        "KHR_draco_mesh_compression": {"bufferView": 2, "attributes": {"POSITION": 0}}}));

    const chiral_scene *scene = try_model(model, WHOLE);
    if (!scene && strstr(model->error.message, "built without Draco"))
        skip();
    scene = load_model(model, WHOLE);
    assert_int_equal(scene->drawn_elements, 4);
    const chiral_mesh *mesh = &scene->parts.items[0].geometry;
    for (size_t corner = 0; corner < COUNT_OF(CORNERS); corner++) {
        int uses = 0;
        for (size_t i = 0; i < mesh->index_count; i++) {
            const vec3 position = vec3_from_floats(mesh->positions + 3 * mesh->indices[i]);
            const vec3 normal = vec3_from_floats(mesh->normals + 3 * mesh->indices[i]);
            uses += vec3_length(vec3_sub(position, CORNERS[corner][0])) < 0.001 &&
                    vec3_length(vec3_sub(normal, CORNERS[corner][1])) < 0.004;
        }
        assert_int_equal(uses, 3);
    }
    assert_refused(model, DRACO("bufferView": 2, "attributes": {"POSITION": 0}), "damaged");
    assert_refused(model, DRACO("bufferView": 1, "attributes": {"POSITION": 7}), "no attribute 7");

    /* A view is no plain copy if the indices have none, or if the extension is required. */
    add_floats(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    add_bytes(model, "SCALAR", 0, 1, 2);
#define VIEWED(...) JSON("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{                      \
    "indices": __VA_ARGS__, "attributes": {"POSITION": 4}, "extensions": {                         \
        "KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}}}]}])
    assert_int_equal(load_model(model, VIEWED(5))->drawn_elements, 1);
    assert_near(load_model(model, VIEWED(3))->parts.items->bounds.max.z, 3, 0.001);
    assert_int_equal(load_model(model, VIEWED(5) ", " JSON(
        "extensionsRequired": ["KHR_draco_mesh_compression"]))->drawn_elements, 4);

    /* The same stream, claiming 2^27 vertices and twice as many triangles. */
    uint8_t claim[sizeof TETRAHEDRON + 7];
    memcpy(claim, TETRAHEDRON, 12);
    memcpy(claim + 12, DATA(uint8_t, 0x80, 0x80, 0x80, 0x40, 0x80, 0x80, 0x80, 0x80, 0x01));
    memcpy(claim + 21, TETRAHEDRON + 14, sizeof TETRAHEDRON - 14);
    add_view(model, claim, sizeof claim, "");
    assert_refused(model, DRACO("bufferView": 5, "attributes": {"POSITION": 0}), "max-expansion");
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        model_test(draco_is_unpacked_unless_there_is_a_plain_copy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
