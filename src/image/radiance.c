#include "image/radiance.h"

#include "base/memory.h"
#include "image/codec.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_SIZE = 64, RUN = 128, MOST_PIXELS_PER_BYTE = 16 };

typedef struct cursor {
    const uint8_t *next, *end;
} cursor;

static size_t bytes_left(const cursor *at)
{
    return (size_t)(at->end - at->next);
}

/* Keeps only the start of a long line. */
static bool read_line(cursor *at, char line[LINE_SIZE], chiral_error *error)
{
    const uint8_t *end = memchr(at->next, '\n', bytes_left(at));
    if (!end)
        return fail_truncated(error);
    const size_t length = end - at->next < LINE_SIZE ? (size_t)(end - at->next) : LINE_SIZE - 1;
    memcpy(line, at->next, length);
    line[length] = '\0';
    line[strcspn(line, "\r")] = '\0';
    at->next = end + 1;
    return true;
}

/* Reads "-Y 512" or the like, or gives 0. */
static uint32_t read_side(char **text, const char *axis)
{
    *text += strspn(*text, " ");
    if (strncmp(*text, axis, strlen(axis)) != 0)
        return 0;
    const unsigned long side = strtoul(*text + strlen(axis), text, 10);
    return side < UINT32_MAX ? (uint32_t)side : UINT32_MAX;
}

/* EXPOSURE lines are ignored, as they are by the glTF viewers that pictures get compared with. */
static bool read_header(cursor *at, radiance_image *image, bool *bottom_up, chiral_error *error)
{
    char line[LINE_SIZE];
    do {
        if (!read_line(at, line, error))
            return false;
        if (strncmp(line, "FORMAT=", strlen("FORMAT=")) == 0 && !strstr(line, "32-bit_rle_rgbe"))
            return fail(error, CHIRAL_ERROR_INPUT, "has %s; save it as RGBE", line);
    } while (line[0] != '\0');

    if (!read_line(at, line, error))
        return false;
    char *rest = line;
    *bottom_up = line[0] == '+';
    image->height = read_side(&rest, *bottom_up ? "+Y" : "-Y");
    image->width = read_side(&rest, "+X");
    if (image->width == 0 || image->height == 0)
        return fail(error, CHIRAL_ERROR_INPUT,
                    "has \"%s\" where a size such as \"-Y 512 +X 1024\" belongs", line);
    return true;
}

/* One of a row's four planes, as runs and stretches of literal bytes. Copies of one size are
 * the fastest, so this may write RUN bytes past the plane. */
static bool read_plane(cursor *at, uint8_t *plane, uint32_t width, chiral_error *error)
{
    for (const uint8_t *end = plane + width; plane < end;) {
        if (bytes_left(at) == 0)
            return fail_truncated(error);
        const uint32_t code = *at->next++;
        const bool is_run = code > RUN;
        const size_t count = is_run ? code - RUN : code, stored = is_run ? 1 : count;
        if (count > (size_t)(end - plane))
            return fail(error, CHIRAL_ERROR_INPUT, "is damaged: a run does not fit its row");
        if (stored > bytes_left(at))
            return fail_truncated(error);
        if (is_run)
            memset(plane, *at->next, RUN);
        else if (bytes_left(at) >= RUN)
            memcpy(plane, at->next, RUN);
        else
            memcpy(plane, at->next, count);
        plane += count;
        at->next += stored;
    }
    return true;
}

/* That `count` plain pixels follow. The old encoding puts runs among them, as 1, 1, 1, length. */
static bool check_plain(const cursor *at, size_t count, chiral_error *error)
{
    const size_t present = bytes_left(at) / 4;
    for (size_t i = 0; i < count && i < present; i++)
        if (memcmp(at->next + 4 * i, "\1\1\1", 3) == 0)
            return fail(error, CHIRAL_ERROR_INPUT,
                        "has Radiance's old run-length encoding; save it again as .hdr");
    return present >= count || fail_truncated(error);
}

static bool read_plain_row(cursor *at, rgbe_pixel *row, uint32_t width, chiral_error *error)
{
    if (!check_plain(at, width, error))
        return false;
    memcpy(row, at->next, width * sizeof *row);
    at->next += width * sizeof *row;
    return true;
}

/* A packed row opens with 2, 2 and its width. No pixel does: its largest channel is 128 or more. */
static bool is_packed(const cursor *at)
{
    return bytes_left(at) >= 4 && at->next[0] == 2 && at->next[1] == 2 && at->next[2] < 128;
}

static void interleave(const uint8_t *restrict planes, size_t width, uint8_t *restrict pixels)
{
    for (size_t x = 0; x < width; x++)
        for (size_t channel = 0; channel < 4; channel++)
            pixels[4 * x + channel] = planes[channel * width + x];
}

/* The pixels have room for another row and a run, where the planes are unpacked. */
static bool read_row(cursor *at, const radiance_image *image, size_t y, chiral_error *error)
{
    const uint32_t width = image->width;
    rgbe_pixel *row = image->pixels + y * width;
    if (!is_packed(at))
        return read_plain_row(at, row, width, error);
    if (at->next[2] * 256U + at->next[3] != width)
        return fail(error, CHIRAL_ERROR_INPUT, "is damaged: a row has the wrong length");
    at->next += 4;
    uint8_t *planes = (uint8_t *)(image->pixels + (size_t)image->height * width);
    for (size_t channel = 0; channel < 4; channel++) {
        if (!read_plane(at, planes + channel * width, width, error))
            return false;
    }
    interleave(planes, width, (uint8_t *)row);
    return true;
}

bool radiance_decode(byte_span file, uint32_t max_side, radiance_image *image, chiral_error *error)
{
    *image = (radiance_image){};
    if (file.size < 2 || memcmp(file.bytes, "#?", 2) != 0) {
        const char *other = image_describe(file);
        return fail(error, CHIRAL_ERROR_INPUT, "is %s%snot a Radiance .hdr picture",
                    other ? other : "", other ? ", " : "");
    }
    cursor at = {file.bytes, (const uint8_t *)file.bytes + file.size};
    bool bottom_up;
    if (!read_header(&at, image, &bottom_up, error) ||
        !image_check_sides(image->width, image->height, max_side, error))
        return false;
    const size_t count = (size_t)image->width * image->height;
    if (count / MOST_PIXELS_PER_BYTE > bytes_left(&at))
        return is_packed(&at) ? fail_truncated(error) : check_plain(&at, count, error);

    image->pixels = memory_allocate(count + image->width + RUN, sizeof *image->pixels);
    if (!image->pixels)
        return fail_memory(error);
    for (size_t i = 0; i < image->height; i++) {
        const size_t y = bottom_up ? image->height - 1 - i : i;
        if (!read_row(&at, image, y, error)) {
            free(image->pixels);
            *image = (radiance_image){};
            return false;
        }
    }
    return true;
}
