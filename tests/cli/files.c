#include "cli/files.h"

#include "cli/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        fail_msg("cannot write %s", path);
}

void edit_text(const char *path, const char *old, const char *new)
{
    char *text = read_whole(path, nullptr), *edited;
    const char *found = strstr(text, old);
    if (!found ||
        asprintf(&edited, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) < 0)
        fail_msg("%s has no %s", path, old);
    write_text(path, edited);
    free(edited);
    free(text);
}

char *read_whole(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    struct stat status = {};
    if (!file || fstat(fileno(file), &status) != 0)
        fail_msg("cannot read %s", path);
    const size_t length = (size_t)status.st_size;
    char *bytes = calloc(length + 1, 1);
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

bool files_are_equal(const char *first, const char *second)
{
    size_t first_size, second_size;
    char *a = read_whole(first, &first_size), *b = read_whole(second, &second_size);
    const bool equal = first_size == second_size && memcmp(a, b, first_size) == 0;
    free(a);
    free(b);
    return equal;
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

const char *files_below(const char *folder)
{
    return shell(
        formatted("find %s -type f -printf '%%P\\n' | LC_ALL=C sort | tr '\\n' ' '", folder));
}

json_t *read_json(const char *path)
{
    json_t *document = json_load_file(path, 0, nullptr);
    assert_non_null(document);
    return document;
}

json_t *read_manifest(const char *path)
{
    char *text = read_whole(path, nullptr), *rest = text;
    json_t *records = json_array();
    while (rest && *rest) {
        json_t *record = json_loads(strsep(&rest, "\n"), 0, nullptr);
        assert_non_null(record);
        json_array_append_new(records, record);
    }
    free(text);
    return records;
}

uint32_t pixel_of(const char *png, uint32_t x, uint32_t y)
{
    chiral_image image;
    chiral_error error;
    if (!chiral_image_load(png, &image, &error))
        fail_msg("%s", error.message);
    assert_true(x < image.width && y < image.height);
    const uint8_t *pixel = image.pixels + 4 * ((size_t)y * image.width + x);
    const uint32_t rgba = (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
    chiral_image_free(&image);
    return rgba;
}

double npy_value(const char *path, size_t index)
{
    size_t size;
    char *bytes = read_whole(path, &size);
    assert_memory_equal(bytes, "\x93NUMPY\x01\x00", 8);
    const size_t start = 10 + (uint8_t)bytes[8] + 256 * (uint8_t)bytes[9];
    assert_true(start % 64 == 0 && bytes[start - 1] == '\n' && start + 4 * index + 4 <= size);
    union {
        float real;
        int32_t whole;
    } number;
    memcpy(&number, bytes + start + 4 * index, sizeof number);
    const bool is_whole = strstr(bytes + 10, "'<i4'");
    free(bytes);
    return is_whole ? (double)number.whole : number.real;
}
