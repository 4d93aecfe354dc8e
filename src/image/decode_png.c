/* PNG's chunks and interlacing, on libdeflate: the PNG libraries are tied to zlib, and take over
 * twice as long. Gamma and colour profiles are ignored, as glTF asks. */
#include "base/memory.h"
#include "image/codec.h"
#include "image/png_rows.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, CHUNK_FRAME = 12, IHDR_SIZE = 13, ZLIB_HEADER_SIZE = 2 };

/* The bits of a colour type. */
enum { HAS_PALETTE = 1, HAS_COLOR = 2, HAS_ALPHA = 4 };

/* Some writers leave bytes after the last row, as many as a row more. */
enum { SPARE_BYTES = 1 << 17 };

typedef struct chunk {
    const uint8_t *name, *data;
    uint32_t size;
} chunk;

typedef struct png_reader {
    const uint8_t *next, *end;
    chiral_error *error;
    uint32_t width, height, color_type, palette_size;
    bool is_interlaced, has_transparency;
    png_pixel_format format;
} png_reader;

/* Which pixels the rows of one pass over the picture hold. */
typedef struct png_pass {
    uint32_t left, top, across, down;
} png_pass;

static const png_pass PLAIN[] = {{0, 0, 1, 1}, {0}};
static const png_pass ADAM7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                 {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}, {0}};

static bool fail_damaged(const png_reader *reader, const char *cause)
{
    return fail(reader->error, CHIRAL_ERROR_INPUT, "is a damaged PNG file (%s)", cause);
}

static uint32_t load_number(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static bool next_is(const png_reader *reader, const char *name)
{
    return reader->end - reader->next >= 8 && memcmp(reader->next + 4, name, 4) == 0;
}

static bool is_intact(const chunk *piece)
{
    return libdeflate_crc32(0, piece->name, 4 + (size_t)piece->size) ==
           load_number(piece->data + piece->size);
}

/* A name that starts with a capital is that of a chunk which the picture needs. */
static bool is_critical(const chunk *piece)
{
    return !(piece->name[0] & 0x20);
}

static bool take_chunk(png_reader *reader, chunk *piece)
{
    const size_t left = (size_t)(reader->end - reader->next);
    if (left < CHUNK_FRAME || load_number(reader->next) > left - CHUNK_FRAME)
        return fail_truncated(reader->error);
    *piece = (chunk){reader->next + 4, reader->next + 8, load_number(reader->next)};
    reader->next += CHUNK_FRAME + (size_t)piece->size;
    return !is_critical(piece) || is_intact(piece) || fail_damaged(reader, "wrong checksum");
}

static bool read_ihdr(png_reader *reader)
{
    /* By colour type. The depths are powers of two, so their sum is a set. */
    static const struct {
        uint32_t channels, depths;
    } types[] = {{1, 31}, {0, 0}, {3, 24}, {1, 15}, {2, 24}, {0, 0}, {4, 24}};
    const bool is_first = next_is(reader, "IHDR");
    chunk ihdr;
    if (!take_chunk(reader, &ihdr))
        return false;
    if (!is_first || ihdr.size != IHDR_SIZE)
        return fail_damaged(reader, "no header");
    const uint32_t depth = ihdr.data[8], type = ihdr.data[9];
    if (type >= COUNT_OF(types) || !(types[type].depths & depth) || (depth & (depth - 1)) ||
        ihdr.data[10] != 0 || ihdr.data[11] != 0 || ihdr.data[12] > 1)
        return fail_damaged(reader, "invalid header");
    reader->width = load_number(ihdr.data);
    reader->height = load_number(ihdr.data + 4);
    reader->color_type = type;
    reader->is_interlaced = ihdr.data[12];
    reader->format.channels = types[type].channels;
    reader->format.depth = depth;
    for (uint32_t i = 0; i < 256; i++) {
        const uint8_t grey = type & HAS_PALETTE ? 0 : (uint8_t)(i * 255 / ((1U << depth) - 1));
        memcpy(reader->format.palette[i], (uint8_t[]){grey, grey, grey, 255}, 4);
    }
    return true;
}

/* Other colour types may have a palette too, as a mere suggestion. */
static bool read_palette(png_reader *reader, const chunk *plte)
{
    if (!(reader->color_type & HAS_PALETTE))
        return true;
    if (plte->size % 3 != 0 || plte->size > 3 * 256)
        return fail_damaged(reader, "invalid palette");
    reader->palette_size = plte->size / 3;
    for (size_t i = 0; i < reader->palette_size; i++)
        memcpy(reader->format.palette[i], plte->data + 3 * i, 3);
    return true;
}

/* One that does not suit the colour type is ignored, as other readers ignore it. */
static bool read_transparency(png_reader *reader, const chunk *trns)
{
    png_pixel_format *format = &reader->format;
    if (!is_intact(trns))
        return fail_damaged(reader, "wrong checksum");
    if (reader->color_type & HAS_PALETTE) {
        for (size_t i = 0; i < trns->size && i < reader->palette_size; i++)
            format->palette[i][3] = trns->data[i];
        reader->has_transparency = true;
    } else if (!(reader->color_type & HAS_ALPHA) && trns->size == 2 * format->channels) {
        for (size_t i = 0; i < format->channels; i++)
            format->key[i] = (uint16_t)((trns->data[2 * i] << 8 | trns->data[2 * i + 1]) &
                                        ((1 << format->depth) - 1));
        format->palette[format->key[0] & 0xff][3] = 0;
        reader->has_transparency = format->has_key = true;
    }
    return true;
}

/* Reads up to the first chunk of data. */
static bool open_file(png_reader *reader, byte_span file, chiral_error *error)
{
    const uint8_t *bytes = file.bytes;
    if (file.size < SIGNATURE_SIZE)
        return fail_truncated(error);
    *reader = (png_reader){bytes + SIGNATURE_SIZE, bytes + file.size, .error = error};
    if (memcmp(bytes, "\x89PNG\r\n\x1a\n", SIGNATURE_SIZE) != 0)
        return fail_damaged(reader, "invalid signature");
    bool done = read_ihdr(reader);
    for (chunk piece; done && !next_is(reader, "IDAT");) {
        if (!take_chunk(reader, &piece))
            return false;
        if (memcmp(piece.name, "PLTE", 4) == 0)
            done = read_palette(reader, &piece);
        else if (memcmp(piece.name, "tRNS", 4) == 0)
            done = read_transparency(reader, &piece);
        else if (is_critical(&piece))
            done = fail_damaged(reader, "unexpected chunk before the pixels");
    }
    return done && (!(reader->color_type & HAS_PALETTE) || reader->palette_size > 0 ||
                    fail_damaged(reader, "no palette"));
}

bool decode_png_header(byte_span file, image_header *header, chiral_error *error)
{
    png_reader reader;
    if (!open_file(&reader, file, error))
        return false;
    header->width = reader.width;
    header->height = reader.height;
    header->has_alpha = (reader.color_type & HAS_ALPHA) || reader.has_transparency;
    header->is_streamed = !reader.is_interlaced;
    return true;
}

static size_t count_places(uint32_t side, uint32_t first, uint32_t step)
{
    return ((size_t)side + step - 1 - first) / step;
}

/* Each row starts with its filter. A pass that has no columns has no rows either. */
static size_t filtered_size(const png_reader *reader, const png_pass *passes)
{
    size_t size = 0;
    for (const png_pass *pass = passes; pass->across; pass++) {
        const size_t columns = count_places(reader->width, pass->left, pass->across);
        if (columns > 0)
            size += (1 + png_row_size(&reader->format, columns)) *
                    count_places(reader->height, pass->top, pass->down);
    }
    return size;
}

/* The chunks' CRCs cover the data, so zlib's own checksum would only cost time. */
static bool inflate_stream(const png_reader *reader, const uint8_t *stream, size_t stream_size,
                           uint8_t *rows, size_t size)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return fail_memory(reader->error);
    size_t got = 0;
    const bool is_valid = stream_size >= ZLIB_HEADER_SIZE &&
                          libdeflate_deflate_decompress(
                              inflater, stream + ZLIB_HEADER_SIZE, stream_size - ZLIB_HEADER_SIZE,
                              rows, size + SPARE_BYTES, &got) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (!is_valid && reader->end - reader->next >= CHUNK_FRAME)
        return fail_damaged(reader, "invalid compressed data");
    return (is_valid && got >= size) || fail_truncated(reader->error);
}

static bool inflate_chunks(png_reader *reader, uint8_t *rows, size_t size)
{
    uint8_t *stream = memory_allocate((size_t)(reader->end - reader->next), 1), *end = stream;
    bool done = stream || fail_memory(reader->error);
    for (chunk piece; done && next_is(reader, "IDAT");)
        if ((done = take_chunk(reader, &piece)))
            end = mempcpy(end, piece.data, piece.size);
    done = done && inflate_stream(reader, stream, (size_t)(end - stream), rows, size);
    free(stream);
    return done;
}

static bool read_passes(const png_reader *reader, const png_pass *passes, const uint8_t *zeros,
                        uint8_t *next, const canvas *out)
{
    const png_pixel_format *format = &reader->format;
    for (const png_pass *pass = passes; pass->across; pass++) {
        const size_t columns = count_places(reader->width, pass->left, pass->across);
        const uint8_t *above = zeros;
        for (uint32_t y = pass->top; columns > 0 && y < reader->height; y += pass->down) {
            if (!png_unfilter(format, next[0], next + 1, above, columns))
                return fail_damaged(reader, "invalid filter");
            above = next + 1;
            png_expand(format, above, columns, canvas_row(out, y) + 4 * (size_t)pass->left,
                       pass->across);
            canvas_finish_row(out, y);
            next += 1 + png_row_size(format, columns);
        }
    }
    return true;
}

bool decode_png(byte_span file, const canvas *out, chiral_error *error)
{
    png_reader reader;
    if (!open_file(&reader, file, error))
        return false;
    if (reader.width != out->image.width || reader.height != out->image.height)
        return fail(error, CHIRAL_ERROR_INPUT, "changed while it was being read");
    const png_pass *passes = reader.is_interlaced ? ADAM7 : PLAIN;
    const size_t size = filtered_size(&reader, passes);
    const size_t row_size = png_row_size(&reader.format, reader.width);
    uint8_t *zeros = memory_allocate(row_size + size + SPARE_BYTES, 1);
    if (!zeros)
        return fail_memory(error);
    memset(zeros, 0, row_size);
    const bool done = inflate_chunks(&reader, zeros + row_size, size) &&
                      read_passes(&reader, passes, zeros, zeros + row_size, out);
    free(zeros);
    return done;
}
