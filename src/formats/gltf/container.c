/* Finding the JSON and the binary chunk of a GLB file. */
#include "formats/gltf/container.h"
#include "formats/gltf/gltf.h"

#include <string.h>

/* Takes the next chunk off the front of `rest`. */
static bool take_chunk(const reader *source, byte_span *rest, uint32_t *type, byte_span *contents)
{
    chunk_header header;
    if (rest->size < sizeof header)
        return reader_fail(source, "the file ends inside a chunk's header; it is truncated");
    memcpy(&header, rest->bytes, sizeof header);
    const size_t present = rest->size - sizeof header;
    if (header.length > present)
        return reader_fail(source,
                           "the file ends inside %s chunk, after %zu of its %u bytes; it is "
                           "truncated",
                           header.type == CHUNK_JSON     ? "the JSON"
                           : header.type == CHUNK_BINARY ? "the binary"
                                                         : "an extra",
                           present, header.length);
    const uint8_t *start = (const uint8_t *)rest->bytes + sizeof header;
    *type = header.type;
    *contents = (byte_span){start, header.length};
    *rest = (byte_span){start + header.length, present - header.length};
    return true;
}

bool gltf_split_container(const reader *source, byte_span *json, byte_span *binary_chunk)
{
    const blob *file = &source->file;
    glb_header header = {};
    memcpy(&header, file->bytes, file->size < sizeof header ? file->size : sizeof header);
    *json = (byte_span){file->bytes, file->size};
    if (header.magic != GLB_MAGIC)
        return true;
    if (file->size < sizeof header)
        return reader_fail(source, "the file ends inside the header; it is truncated");
    if (header.version != 2)
        return reader_fail(source, "GLB version %u is not read; export the model as glTF 2.0",
                           header.version);

    byte_span rest = {file->bytes + sizeof header, file->size - sizeof header};
    uint32_t type;
    if (!take_chunk(source, &rest, &type, json))
        return false;
    if (type != CHUNK_JSON)
        return reader_fail(source, "the first chunk is not JSON");
    /* Some exporters pad with zeros instead of spaces. */
    while (json->size > 0 && ((const char *)json->bytes)[json->size - 1] == '\0')
        json->size--;

    while (file->size - rest.size < header.length) {
        byte_span contents;
        if (rest.size == 0)
            return reader_fail(source, "the file ends after %zu of its %u bytes; it is truncated",
                               file->size, header.length);
        if (!take_chunk(source, &rest, &type, &contents))
            return false;
        if (type == CHUNK_BINARY && !binary_chunk->bytes)
            *binary_chunk = contents;
    }
    return true;
}
