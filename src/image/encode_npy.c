/* NumPy's .npy format, version 1.0: a magic string, the length of a Python dictionary, that
 * dictionary padded to a multiple of 64 bytes, and the values. */
#include "base/error.h"
#include "base/file.h"

#include <chiral/array.h>

#include <stdio.h>
#include <string.h>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are written as they are");

bool chiral_array_save_npy(const chiral_array *array, const char *path, chiral_error *error)
{
    if (!array->values || !array->width || !array->height || !array->channels)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "%s: the array is empty", path);
    char channels[16] = "";
    if (array->channels > 1)
        snprintf(channels, sizeof channels, ", %u", array->channels);

    enum { HEADER_SIZE = 128, PREFIX_SIZE = 10, TEXT_SIZE = HEADER_SIZE - PREFIX_SIZE };
    const uint8_t prefix[PREFIX_SIZE] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, TEXT_SIZE, 0};
    char text[TEXT_SIZE];
    const int length = snprintf(
        text, sizeof text, "{'descr': '<%c4', 'fortran_order': False, 'shape': (%u, %u%s)}",
        array->type == CHIRAL_INT32 ? 'i' : 'f', array->height, array->width, channels);
    memset(text + length, ' ', sizeof text - length);
    text[TEXT_SIZE - 1] = '\n';

    const size_t size = (size_t)array->width * array->height * array->channels * sizeof(int32_t);
    const byte_span pieces[] = {
        {prefix, sizeof prefix}, {text, sizeof text}, {array->values, size}};
    return file_replace(path, pieces, 3, error);
}
