/* KHR_draco_mesh_compression: a primitive's accessors get their bytes from the decoded mesh. */
#include "formats/gltf/draco_decoder.h"
#include "formats/gltf/gltf.h"

#define EXTENSION "KHR_draco_mesh_compression"

#ifdef HAVE_DRACO

/* The decoded count replaces the stated one, which encoders do not all bring up to date. Anything
 * read before is forgotten, since accessors that look alike are sometimes merged. */
static uint8_t *redirect(gltf_file *file, const gltf_layout *layout, uint32_t count)
{
    uint8_t *bytes = gltf_allocate(file, layout->object, count, layout->element_size);
    file->accessors[layout->index] = (gltf_accessor){.count = count, .decompressed = bytes};
    return bytes;
}

/* Writes one number, and says whether the type holds it. */
static bool store(double value, gltf_component component, uint8_t *at)
{
    if (component == GLTF_FLOAT) {
        memcpy(at, &(float){(float)value}, sizeof(float));
        return true;
    }
    const int64_t whole = (int64_t)math_clamp(value, INT32_MIN, UINT32_MAX);
    memcpy(at, &whole, gltf_component_size(component));
    return (double)gltf_load_integer(at, component) == value;
}

static bool fill_indices(gltf_file *file, const gltf_layout *layout, const draco_mesh *mesh)
{
    const uint32_t count = 3 * mesh->triangle_count;
    uint8_t *bytes = redirect(file, layout, count);
    for (size_t corner = 0; bytes && corner < count; corner++)
        if (!store(draco_corner(mesh, corner), layout->component,
                   bytes + corner * layout->element_size))
            return json_fail(layout->object, "the Draco indices do not fit its componentType");
    return bytes != nullptr;
}

static void dequantize(const draco_attribute *attribute, double values[4])
{
    const double largest = ldexp(1, attribute->bits) - 1;
    if (attribute->coding == DRACO_GRID) {
        for (uint32_t i = 0; i < attribute->width; i++)
            values[i] = attribute->low[i] + values[i] * (attribute->range / largest);
    } else if (attribute->coding == DRACO_OCTAHEDRAL) {
        /* Draco's square has +x at its centre. */
        const double half = (largest - 1) / 2;
        const vec3 unit = gltf_unfold_octahedron(values[0] / half - 1, values[1] / half - 1);
        values[0] = unit.z;
        values[1] = unit.x;
        values[2] = unit.y;
    }
}

static bool copy_values(const draco_attribute *attribute, uint32_t count, gltf_component component,
                        uint8_t *bytes)
{
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        double values[4];
        if (!draco_read_vertex(attribute, vertex, values))
            return false;
        dequantize(attribute, values);
        for (uint32_t i = 0; i < attribute->width; i++, bytes += gltf_component_size(component))
            if (!store(values[i], component, bytes))
                return false;
    }
    return true;
}

static bool fill_attribute(gltf_file *file, json_cursor reference, json_cursor stated_id,
                           const draco_mesh *mesh)
{
    gltf_layout layout;
    uint32_t id = 0;
    if (!gltf_read_layout(file, reference, UINT32_MAX, &layout) ||
        !json_get_uint32(stated_id, 0, UINT32_MAX, &id))
        return false;
    uint8_t *bytes = redirect(file, &layout, mesh->vertex_count);
    if (!bytes)
        return false;
    draco_attribute attribute;
    const chiral_status status = draco_find_attribute(mesh, id, &attribute);
    if (status == CHIRAL_ERROR_MEMORY)
        return reader_fail_memory(file->source);
    return (status == CHIRAL_OK && attribute.width == layout.width &&
            copy_values(&attribute, mesh->vertex_count, layout.component, bytes)) ||
           json_fail(stated_id, "the Draco data has no attribute %u that fits accessor %d", id,
                     layout.index);
}

static bool unpack(gltf_file *file, json_cursor primitive, json_cursor extension)
{
    gltf_layout indices;
    byte_span packed;
    uint32_t stride;
    if (!gltf_read_layout(file, json_member(primitive, "indices"), GLTF_SCALAR, &indices) ||
        !reader_check_room(file->source, 0, indices.count / 3) ||
        !gltf_read_view(file, json_member(extension, "bufferView"), &packed, &stride))
        return false;

    draco_mesh mesh;
    chiral_status status = draco_measure(packed.bytes, packed.size, &mesh);
    if (status == CHIRAL_OK) {
        if (!gltf_charge(file, extension, (size_t)mesh.vertex_count + mesh.triangle_count,
                         sizeof(uint32_t[3])))
            return false;
        status = draco_decode(packed.bytes, packed.size, &mesh);
    }
    if (status == CHIRAL_ERROR_MEMORY)
        return reader_fail_memory(file->source);
    if (status != CHIRAL_OK)
        return json_fail(extension, "the compressed data is damaged, or is not a mesh");
    bool valid = fill_indices(file, &indices, &mesh);
    const json_cursor ids = json_member(extension, "attributes");
    for (json_cursor id = {}; valid && json_next_member(ids, &id);) {
        const json_cursor reference = json_member(json_member(primitive, "attributes"), id.key);
        valid = !reference.value || fill_attribute(file, reference, id, &mesh);
    }
    draco_release(&mesh);
    return valid;
}

#else

static bool unpack(gltf_file *, json_cursor, json_cursor extension)
{
    return json_fail(extension, "this chiral was built without Draco; install libdraco-dev and "
                                "build it again, or export the model uncompressed");
}

#endif

static bool is_required(const gltf_file *file)
{
    const json_t *names = json_member(file->root, "extensionsRequired").value;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && strcmp(name, EXTENSION) == 0)
            return true;
    }
    return false;
}

/* An absent accessor lacks nothing. */
static bool note_lack(const gltf_file *file, json_cursor reference, bool *lacks_data)
{
    chiral_id index;
    json_cursor accessor;
    if (!gltf_follow(file, reference, GLTF_ACCESSOR, &index, &accessor))
        return false;
    *lacks_data |= accessor.value && !json_member(accessor, "bufferView").value;
    return true;
}

/* A whole plain copy is preferred, so that builds with and without Draco give the same picture. A
 * file that requires the extension has none, whatever views its accessors name. */
bool gltf_unpack_draco(gltf_file *file, json_cursor primitive, bool *is_unpacked)
{
    const json_cursor extension = gltf_extension(primitive, EXTENSION);
    *is_unpacked = extension.value && is_required(file);
    if (!extension.value)
        return true;
    bool valid = note_lack(file, json_member(primitive, "indices"), is_unpacked);
    const json_cursor ids = json_member(extension, "attributes");
    for (json_cursor id = {}; valid && json_next_member(ids, &id);)
        valid =
            note_lack(file, json_member(json_member(primitive, "attributes"), id.key), is_unpacked);
    return valid && (!*is_unpacked || unpack(file, primitive, extension));
}
