/* Buffers and the views into them. The scene keeps their bytes, so that it can point into them. */
#include "formats/gltf/gltf.h"

static bool fetch_uri(gltf_file *file, const char *uri, byte_span *bytes, const char **path,
                      chiral_error *why)
{
    if (!gltf_resolve_uri(file, uri, bytes, path, why))
        return false;
    if (!*path)
        return true;
    blob contents;
    if (!reader_read_side_file(file->source, *path, &contents, why))
        return false;
    *bytes = (byte_span){contents.bytes, contents.size};
    return arena_adopt(file->memory, contents.bytes) || fail_memory(why);
}

static bool load_buffer(gltf_file *file, chiral_id index, json_cursor buffer)
{
    const json_cursor stated_length = json_member(buffer, "byteLength");
    const char *uri = nullptr, *path = nullptr;
    size_t length = 0;
    if (!json_require(stated_length) || !json_get_size(stated_length, &length) ||
        !json_get_text(json_member(buffer, "uri"), &uri))
        return false;

    byte_span bytes = file->binary_chunk;
    chiral_error why;
    if (!uri && (index != 0 || !bytes.bytes))
        return json_fail(buffer, "has no uri, and no binary chunk holds its data");
    if (uri && !fetch_uri(file, uri, &bytes, &path, &why))
        return why.status == CHIRAL_ERROR_MEMORY ? reader_fail_memory(file->source)
                                                 : json_fail(buffer, "%s", why.message);
    if (bytes.size < length)
        return json_fail(buffer, "%s is shorter than byteLength: it has %zu of %zu bytes",
                         path  ? path
                         : uri ? "the data URI"
                               : "the binary chunk",
                         bytes.size, length);
    file->buffers[index] = (byte_span){bytes.bytes, length};
    return true;
}

/* Reads an object with a buffer, a byteOffset and a byteLength. */
static bool read_range(gltf_file *file, json_cursor range, byte_span *bytes)
{
    const json_cursor reference = json_member(range, "buffer");
    const json_cursor stated_length = json_member(range, "byteLength");
    chiral_id index;
    json_cursor buffer;
    size_t offset = 0, length = 0;
    if (!json_require(reference) || !gltf_follow(file, reference, GLTF_BUFFER, &index, &buffer) ||
        !json_get_size(json_member(range, "byteOffset"), &offset) || !json_require(stated_length) ||
        !json_get_size(stated_length, &length) ||
        (!file->buffers[index].bytes && !load_buffer(file, index, buffer)))
        return false;
    const byte_span whole = file->buffers[index];
    if (offset + length > whole.size)
        return json_fail(range, "runs past buffer %d: it ends at byte %zu of %zu", index,
                         offset + length, whole.size);
    *bytes = (byte_span){(const uint8_t *)whole.bytes + offset, length};
    return true;
}

static bool load_view(gltf_file *file, json_cursor view, byte_span *bytes)
{
    chiral_id index;
    json_cursor buffer;
    if (!gltf_follow(file, json_member(view, "buffer"), GLTF_BUFFER, &index, &buffer))
        return false;
    /* Not every libmeshoptimizer reads all of the KHR form, so a plain copy is preferred to it. */
    json_cursor extension = gltf_extension(view, "EXT_meshopt_compression");
    const bool has_copy =
        json_member(buffer, "uri").value || (index == 0 && file->binary_chunk.bytes);
    if (!extension.value && !has_copy)
        extension = gltf_extension(view, "KHR_meshopt_compression");
    if (!extension.value)
        return read_range(file, view, bytes);
    byte_span packed;
    return read_range(file, extension, &packed) &&
           gltf_unpack_meshopt(file, extension, packed, bytes);
}

bool gltf_read_view(gltf_file *file, json_cursor reference, byte_span *bytes, uint32_t *stride)
{
    chiral_id index;
    json_cursor view;
    *stride = 0;
    if (!json_require(reference) || !gltf_follow(file, reference, GLTF_VIEW, &index, &view) ||
        !json_get_uint32(json_member(view, "byteStride"), 0, UINT16_MAX, stride) ||
        (!file->views[index].bytes && !load_view(file, view, &file->views[index])))
        return false;
    *bytes = file->views[index];
    return true;
}
