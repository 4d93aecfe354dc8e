/* TGA and BMP through a private copy of stb_image. It makes up the bytes that a short file lacks,
 * so it reads through callbacks that notice. */
#include "base/memory.h"
#include "image/codec.h"

#include <stdlib.h>
#include <string.h>

/* For the sake of huge pages. Without the attributes, stb's loops would reload at every byte. */
static __attribute__((malloc, noinline)) void *allocate_for_stb(size_t size)
{
    return memory_allocate(size, 1);
}

#ifndef __clang_analyzer__ /* It would report on stb's code. */
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
#define STBI_NO_SIMD
#define STBI_NO_STDIO
#define STBI_ASSERT(condition) ((void)0) /* Some of its assertions are about the input. */
#define STBI_MALLOC allocate_for_stb
#define STBI_REALLOC realloc
#define STBI_FREE free
#include <stb_image.h>

enum { TGA_FLAGS = 17, TGA_RIGHT_TO_LEFT = 0x10 };

typedef struct source {
    byte_span file;
    size_t position;
    const char *read_ahead; /* stb's buffer, which the first read fills. It may be left short. */
    bool ran_out;
} source;

static int source_read(void *user, char *destination, int wanted)
{
    source *from = user;
    if (!from->read_ahead)
        from->read_ahead = destination;
    const size_t left = from->file.size - from->position;
    const size_t count = left < (size_t)wanted ? left : (size_t)wanted;
    from->ran_out |= count < (destination == from->read_ahead ? 1 : (size_t)wanted);
    memcpy(destination, (const char *)from->file.bytes + from->position, count);
    from->position += count;
    return (int)count;
}

static void source_skip(void *user, int count)
{
    source *from = user;
    const size_t left = from->file.size - from->position;
    from->position += left < (size_t)count ? left : (size_t)count;
}

static int source_ended(void *user)
{
    const source *from = user;
    return from->position == from->file.size;
}

static const stbi_io_callbacks callbacks = {source_read, source_skip, source_ended};

bool decode_bitmap_header(byte_span file, image_header *header, chiral_error *error)
{
    source from = {.file = file};
    int width, height, channels;
    const bool known = stbi_info_from_callbacks(&callbacks, &from, &width, &height, &channels);
    if (known ? from.ran_out || file.size <= TGA_FLAGS
              : from.ran_out && header->format == IMAGE_BMP)
        return fail_truncated(error);
    if (!known)
        return fail(error, CHIRAL_ERROR_INPUT,
                    header->format == IMAGE_BMP
                        ? "is a damaged, compressed or OS/2 BMP file; save it as PNG"
                        : "is not a PNG, JPEG, WebP, TGA or BMP picture");
    /* stb would mirror it. */
    if (header->format == IMAGE_TGA && ((const uint8_t *)file.bytes)[TGA_FLAGS] & TGA_RIGHT_TO_LEFT)
        return fail(error, CHIRAL_ERROR_INPUT, "is a right-to-left TGA file; save it as PNG");
    header->width = width;
    header->height = height < 0 ? -(uint32_t)height : (uint32_t)height; /* Top row first. */
    header->has_alpha = channels == 2 || channels == 4;
    return true;
}

/* Programs that have no use for the fourth byte leave it zero. */
static void ignore_blank_alpha(const chiral_image *image)
{
    for (size_t i = 3; i < image_size(image); i += 4) {
        if (image->pixels[i] != 0)
            return;
    }
    for (size_t i = 3; i < image_size(image); i += 4)
        image->pixels[i] = 255;
}

static uint32_t load_number(const uint8_t *bytes, size_t size)
{
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

/* stb would take a colour that a BMP's palette lacks from uninitialised memory. It also misses the
 * last four colours of a palette that follows the old header, which is OS/2's. */
static bool check_palette(byte_span file, const chiral_image *image, chiral_error *error)
{
    enum { PIXELS_OFFSET = 10, FILE_HEADER = 14, OLD_HEADER = 12, DEPTH = 28, OLD_DEPTH = 24 };
    const uint8_t *bytes = file.bytes;
    if (file.size < DEPTH + 2 || memcmp(bytes, "BM", 2) != 0)
        return true;
    const int64_t start = load_number(bytes + PIXELS_OFFSET, 4);
    const int64_t header = load_number(bytes + FILE_HEADER, 4);
    const bool is_old = header == OLD_HEADER;
    const size_t depth = load_number(bytes + (is_old ? OLD_DEPTH : DEPTH), 2);
    if (depth != 1 && depth != 4 && depth != 8)
        return true;
    /* As many as stb reads. */
    const int64_t colors = (start - FILE_HEADER - (is_old ? 2 : 1) * header) / (is_old ? 3 : 4);
    if (colors >= 1 << depth)
        return true;
    const size_t row_bits = (image->width * depth + 31) / 32 * 32;
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            const size_t bit = 8 * start + y * row_bits + x * depth;
            if (bit / 8 >= file.size)
                return true; /* Decoding finds it truncated. */
            if ((uint8_t)(bytes[bit / 8] << bit % 8) >> (8 - depth) >= colors)
                return fail(error, CHIRAL_ERROR_INPUT, "%s",
                            is_old ? "is an OS/2 BMP file with a palette; save it as PNG"
                                   : "is a damaged BMP file: its palette lacks a colour");
        }
    }
    return true;
}

bool decode_bitmap(byte_span file, canvas *out, chiral_error *error)
{
    chiral_image *image = &out->image;
    /* Nothing packs better than TGA's runs: 128 pixels in two bytes. */
    if (image_size(image) / 4 / 64 > file.size)
        return fail_truncated(error);
    if (!check_palette(file, image, error))
        return false;

    source from = {.file = file};
    int width, height;
    free(image->pixels);
    image->pixels = stbi_load_from_callbacks(&callbacks, &from, &width, &height, nullptr, 4);
    if (from.ran_out)
        return fail_truncated(error);
    if (!image->pixels || (uint32_t)width != image->width || (uint32_t)height != image->height)
        return fail(error, CHIRAL_ERROR_INPUT, "is a damaged TGA or BMP file");
    ignore_blank_alpha(image);
    return true;
}
