/* PNG through libspng. Gamma and colour profiles are ignored, as glTF asks, and a sample of 16
 * bits keeps its high byte. */
#include "image/codec.h"

#include <spng.h>

static bool succeeded(int result, chiral_error *error)
{
    if (result == SPNG_OK)
        return true;
    if (result == SPNG_EMEM)
        return fail_memory(error);
    if (result == SPNG_IO_EOF || result == SPNG_EIDAT_TOO_SHORT)
        return fail_truncated(error);
    if (result == SPNG_ECHUNK_LIMITS)
        return fail(error, CHIRAL_ERROR_INPUT, "has too much metadata; save it again without");
    return fail(error, CHIRAL_ERROR_INPUT, "is a damaged PNG file (%s)", spng_strerror(result));
}

/* libspng unpacks texts and profiles, though we have no use for them. */
static int attach(spng_ctx *decoder, byte_span file)
{
    enum { MOST_UNPACKED_NOTES = 32 << 20 };
    if (!decoder)
        return SPNG_EMEM;
    const size_t room = file.size + MOST_UNPACKED_NOTES;
    const int result = spng_set_chunk_limits(decoder, room < INT32_MAX ? room : INT32_MAX, room);
    return result == SPNG_OK ? spng_set_png_buffer(decoder, file.bytes, file.size) : result;
}

bool decode_png_header(byte_span file, image_header *header, chiral_error *error)
{
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr fields;
    int result = attach(decoder, file);
    if (result == SPNG_OK)
        result = spng_get_ihdr(decoder, &fields);
    if (result == SPNG_OK) {
        struct spng_trns transparent;
        header->width = fields.width;
        header->height = fields.height;
        header->is_streamed = fields.interlace_method == SPNG_INTERLACE_NONE;
        header->is_grey16 =
            fields.color_type == SPNG_COLOR_TYPE_GRAYSCALE && fields.bit_depth == 16;
        header->has_alpha = fields.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ||
                            fields.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ||
                            spng_get_trns(decoder, &transparent) == SPNG_OK;
    }
    spng_ctx_free(decoder);
    return succeeded(result, error);
}

/* An interlaced file comes back to each row, and fills in more of its pixels. */
static int read_rows(spng_ctx *decoder, const canvas *out)
{
    int result = spng_decode_image(decoder, nullptr, 0, SPNG_FMT_RGBA8,
                                   SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE);
    struct spng_row_info next;
    while (result == SPNG_OK && (result = spng_get_row_info(decoder, &next)) == SPNG_OK) {
        result =
            spng_decode_row(decoder, canvas_row(out, next.row_num), 4 * (size_t)out->image.width);
        if (result == SPNG_OK || result == SPNG_EOI)
            canvas_finish_row(out, next.row_num);
    }
    if (result != SPNG_EOI)
        return result;
    /* A chunk's CRC is checked only on the way to the next. Other faults there spoil no pixel. */
    return spng_decode_chunks(decoder) == SPNG_ECHUNK_CRC ? SPNG_ECHUNK_CRC : SPNG_OK;
}

bool decode_png(byte_span file, canvas *out, chiral_error *error)
{
    /* Each chunk's CRC already covers the data, so zlib's own checksum would only cost time. */
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int result = attach(decoder, file);
    if (result == SPNG_OK)
        result = read_rows(decoder, out);
    spng_ctx_free(decoder);
    return succeeded(result, error);
}
