/* What a URI stands for: bytes of its own, or the path of a side file. */
#include "formats/gltf/gltf.h"
#include "formats/text.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

/* `text` has room for the padding, which some exporters leave out. */
static bool decode_base64(gltf_file *file, char *text, size_t length, byte_span *data,
                          chiral_error *why)
{
    if (!strpbrk(text, "= \t\r\n"))
        for (; length % 4 != 0; length++)
            memcpy(text + length, "=", sizeof "=");
    const size_t room = length / 4 * 3 + 1;
    uint8_t *bytes = arena_allocate(file->memory, room, 1);
    if (!bytes)
        return fail_memory(why);
    const int size = b64_pton(text, bytes, room);
    if (size < 0)
        return fail(why, CHIRAL_ERROR_INPUT, "the data URI holds invalid base64");
    *data = (byte_span){bytes, (size_t)size};
    return true;
}

static bool decode_data(gltf_file *file, const char *uri, byte_span *data, chiral_error *why)
{
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1, header_length = strcspn(uri, ",");
    if (!uri[header_length] || header_length < marker_length ||
        strncasecmp(uri + header_length - marker_length, marker, marker_length) != 0)
        return fail(why, CHIRAL_ERROR_INPUT, "a data URI must be in base64");

    const char *payload = uri + header_length + 1;
    char *text = memory_allocate(strlen(payload) + sizeof "===", 1);
    if (!text)
        return fail_memory(why);
    const bool decoded = decode_base64(file, text, text_decode_percents(payload, text), data, why);
    free(text);
    return decoded;
}

bool gltf_resolve_uri(gltf_file *file, const char *uri, byte_span *data, const char **path,
                      chiral_error *why)
{
    *path = nullptr;
    if (strncasecmp(uri, "data:", strlen("data:")) == 0)
        return decode_data(file, uri, data, why);

    char *decoded = arena_allocate(&file->scratch, strlen(uri) + 1, 1);
    if (!decoded)
        return fail_memory(why);
    const size_t length = text_decode_percents(uri, decoded);
    if (length != strlen(decoded))
        return fail(why, CHIRAL_ERROR_INPUT, "%s cannot name a file: it holds %%00", uri);
    *path = decoded;
    return true;
}
