/* Tells picture formats apart by their first bytes, and applies the size limit to all of them. */
#include "image/decode.h"

#include "base/memory.h"
#include "image/codec.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    header_reader *read_header;
    pixel_reader *read_pixels;
} codecs[] = {
    [IMAGE_PNG] = {decode_png_header, decode_png},
    [IMAGE_JPEG] = {decode_jpeg_header, decode_jpeg},
    [IMAGE_WEBP] = {decode_webp_header, decode_webp},
    [IMAGE_TGA] = {decode_bitmap_header, decode_bitmap},
    [IMAGE_BMP] = {decode_bitmap_header, decode_bitmap},
};

static const char png_signature[] = "\x89PNG", jpeg_signature[] = "\xff\xd8",
                  webp_signature[] = "RIFF....WEBP";

/* In a signature, a dot stands for any byte. */
static bool has_signature(byte_span file, const char *signature)
{
    const char *bytes = file.bytes;
    for (size_t i = 0; signature[i]; i++) {
        if (i == file.size || (signature[i] != '.' && signature[i] != bytes[i]))
            return false;
    }
    return true;
}

static image_format format_of(byte_span file)
{
    if (has_signature(file, png_signature))
        return IMAGE_PNG;
    if (has_signature(file, jpeg_signature))
        return IMAGE_JPEG;
    if (has_signature(file, webp_signature))
        return IMAGE_WEBP;
    return has_signature(file, "BM") ? IMAGE_BMP : IMAGE_TGA; /* TGA has no signature. */
}

const char *image_describe(byte_span file)
{
    static const struct {
        const char *signature, *description;
    } kinds[] = {
        {png_signature, "a PNG picture"},
        {jpeg_signature, "a JPEG picture"},
        {webp_signature, "a WebP picture"},
        {"GIF8", "a GIF picture"},
        {"II*", "a TIFF picture"},
        {"MM.*", "a TIFF picture"},
        {"DDS ", "a DDS texture"},
        {"\xabKTX", "a KTX texture"},
        {"....ftyp", "an AVIF or HEIF picture"},
        {"8BPS", "a Photoshop document"},
        {"v/1\x01", "an OpenEXR picture"},
        {"#?", "a Radiance picture"},
        {"version https://git-lfs", "a Git LFS pointer (run git lfs pull)"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (has_signature(file, kinds[i].signature))
            return kinds[i].description;
    }
    return nullptr;
}

bool image_check_sides(uint32_t width, uint32_t height, uint32_t max_side, chiral_error *error)
{
    if (width == 0 || height == 0)
        return fail(error, CHIRAL_ERROR_INPUT, "has no pixels");
    if (width > max_side || height > max_side)
        return fail(error, CHIRAL_ERROR_INPUT, "is too large (%ux%u); the limit is %u a side",
                    width, height, max_side);
    return true;
}

bool image_read_header(byte_span file, uint32_t max_side, image_header *header, chiral_error *error)
{
    if (file.size == 0)
        return fail(error, CHIRAL_ERROR_INPUT, "is empty");
    *header = (image_header){.format = format_of(file)};
    const char *other = header->format == IMAGE_TGA ? image_describe(file) : nullptr;
    if (other)
        return fail(error, CHIRAL_ERROR_INPUT, "is %s, not PNG, JPEG, WebP, TGA or BMP", other);
    return codecs[header->format].read_header(file, header, error) &&
           image_check_sides(header->width, header->height, max_side, error);
}

/* A band starts one pixel in, because libjpeg-turbo writes aligned rows past the cache. */
uint8_t *canvas_row(const canvas *out, uint32_t y)
{
    const size_t width = out->image.width;
    return out->image.pixels + 4 * (out->read_band ? 1 + y % IMAGE_BAND_ROWS * width : y * width);
}

static void pass_on_band(const canvas *from, uint32_t first_row, band_reader *read_band,
                         void *context)
{
    const uint32_t left = from->image.height - first_row;
    const chiral_image band = {from->image.width, left < IMAGE_BAND_ROWS ? left : IMAGE_BAND_ROWS,
                               canvas_row(from, first_row)};
    read_band(context, &band, first_row);
}

void canvas_finish_row(const canvas *out, uint32_t y)
{
    if (out->read_band && ((y + 1) % IMAGE_BAND_ROWS == 0 || y + 1 == out->image.height))
        pass_on_band(out, y - y % IMAGE_BAND_ROWS, out->read_band, out->context);
}

static bool fill_canvas(byte_span file, const image_header *header, canvas *out,
                        chiral_error *error)
{
    const size_t rows = out->read_band ? IMAGE_BAND_ROWS + 1 : header->height;
    out->image =
        (chiral_image){header->width, header->height, memory_allocate(header->width * rows, 4)};
    const bool has_room = out->image.pixels;
    errno = 0;
    if (has_room && codecs[header->format].read_pixels(file, out, error))
        return true;
    /* The libraries take some failed allocations for damage. */
    if (!has_room || errno == ENOMEM)
        fail_memory(error);
    chiral_image_free(&out->image);
    return false;
}

bool image_decode(byte_span file, const image_header *header, chiral_image *image,
                  chiral_error *error)
{
    canvas whole = {};
    const bool done = fill_canvas(file, header, &whole, error);
    *image = whole.image;
    return done;
}

bool image_decode_bands(byte_span file, const image_header *header, band_reader *read_band,
                        void *context, chiral_error *error)
{
    canvas out = {.read_band = header->is_streamed ? read_band : nullptr, .context = context};
    const bool done = fill_canvas(file, header, &out, error);
    for (uint32_t y = 0; done && !header->is_streamed && y < header->height; y += IMAGE_BAND_ROWS)
        pass_on_band(&out, y, read_band, context);
    chiral_image_free(&out.image);
    return done;
}

/* Two depth maps would pass for equal if they differed by less than 256 steps. */
static bool check_is_picture(const image_header *header, chiral_error *error)
{
    return !header->is_grey16 ||
           fail(error, CHIRAL_ERROR_INPUT,
                "holds 16-bit values, such as depths, that 8 bits would round; read it with a "
                "library that keeps them, or save it with 8");
}

/* Only the header, if `image` is null. */
static bool load(const char *path, image_header *header, chiral_image *image, chiral_error *error)
{
    const chiral_limits limits = chiral_limits_default();
    blob contents;
    if (!file_read(path, limits.unpacked_bytes, &contents, error))
        return false;

    const byte_span file = {contents.bytes, contents.size};
    chiral_error cause;
    const bool done =
        image_read_header(file, limits.texture_side, header, &cause) &&
        (!image || (check_is_picture(header, &cause) && image_decode(file, header, image, &cause)));
    free(contents.bytes);
    return done || fail(error, cause.status, "%s: %s", file_input_name(path), cause.message);
}

bool chiral_image_load(const char *path, chiral_image *image, chiral_error *error)
{
    *image = (chiral_image){};
    return load(path, &(image_header){}, image, error);
}

bool chiral_image_load_size(const char *path, chiral_image *image, chiral_error *error)
{
    image_header header;
    const bool done = load(path, &header, nullptr, error);
    *image = done ? (chiral_image){header.width, header.height, nullptr} : (chiral_image){};
    return done;
}

void chiral_image_free(chiral_image *image)
{
    if (!image)
        return;
    free(image->pixels);
    *image = (chiral_image){};
}
