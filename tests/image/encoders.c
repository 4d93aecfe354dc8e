#include "image/encoders.h"

#include "support/check.h"

#include <stdio.h>

#include <jpeglib.h>

blob make_png(struct spng_ihdr header, byte_span rows, struct spng_plte *palette,
              struct spng_trns *transparent)
{
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    assert_int_equal(spng_set_ihdr(encoder, &header), SPNG_OK);
    assert_true(!palette || spng_set_plte(encoder, palette) == SPNG_OK);
    assert_true(!transparent || spng_set_trns(encoder, transparent) == SPNG_OK);
    int result =
        spng_encode_image(encoder, rows.bytes, rows.size, SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE);
    assert_int_equal(result, SPNG_OK);
    blob file;
    file.bytes = spng_get_png_buffer(encoder, &file.size, &result);
    spng_ctx_free(encoder);
    return file;
}

blob make_jpeg(const uint8_t *pixels, uint32_t width, uint32_t height, jpeg_kind kind)
{
    static const J_COLOR_SPACE spaces[] = {[1] = JCS_GRAYSCALE, [3] = JCS_RGB, [4] = JCS_CMYK};
    struct jpeg_error_mgr messages;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&messages)};
    uint8_t *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, &size);
    encoder.image_width = width;
    encoder.image_height = height;
    encoder.input_components = kind.channels;
    encoder.in_color_space = spaces[kind.channels];
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 95, TRUE);
    encoder.comp_info[0].h_samp_factor = kind.wide;
    encoder.comp_info[0].v_samp_factor = kind.tall;
    if (kind.progressive)
        jpeg_simple_progression(&encoder);
    jpeg_start_compress(&encoder, TRUE);
    for (uint32_t y = 0; y < height; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){(JSAMPROW)pixels + y * width * kind.channels},
                             1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    return (blob){bytes, size};
}

/* Every eight pixels become a run if they are alike, and literal bytes if not. */
static void pack_plane(FILE *stream, const uint8_t *plane, uint32_t width)
{
    for (uint32_t start = 0; start < width; start += 8) {
        const uint32_t count = width - start < 8 ? width - start : 8;
        bool alike = true;
        for (uint32_t i = 0; i < count; i++)
            alike = alike && plane[4 * (start + i)] == plane[4 * start];
        fputc((int)(alike ? 128 + count : count), stream);
        for (uint32_t i = 0; i < (alike ? 1 : count); i++)
            fputc(plane[4 * (start + i)], stream);
    }
}

blob make_radiance(const char *header, const uint8_t *pixels, uint32_t width, uint32_t height,
                   bool packed)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    fputs(header, stream);
    for (const uint8_t *row = pixels; row < pixels + 4 * width * height; row += 4 * width) {
        if (!packed) {
            fwrite(row, 4, width, stream);
            continue;
        }
        fwrite((uint8_t[]){2, 2, (uint8_t)(width >> 8), (uint8_t)width}, 1, 4, stream);
        for (int channel = 0; channel < 4; channel++)
            pack_plane(stream, row + channel, width);
    }
    fclose(stream);
    return (blob){(uint8_t *)bytes, size};
}
