/* JPEG through libjpeg-turbo. Its accurate integer transform and its smooth upsampling give the
 * same bytes in plain C, on x86 and on ARM; its fast and floating-point transforms do not. */
#include "base/memory.h"
#include "image/codec.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

/* Real files have about ten scans. A tiny one with thousands can take minutes. */
enum { MAX_SCANS = 256 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct state;
    struct jpeg_error_mgr messages;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    arena planes;
    chiral_error *error;
} jpeg_reader;

static void give_up(j_common_ptr state)
{
    jpeg_reader *reader = state->client_data;
    if (state->err->msg_code == JERR_OUT_OF_MEMORY) {
        fail_memory(reader->error);
    } else if (state->err->msg_code == JWRN_JPEG_EOF) {
        fail_truncated(reader->error);
    } else {
        char cause[JMSG_LENGTH_MAX];
        state->err->format_message(state, cause);
        error_set(reader->error, CHIRAL_ERROR_INPUT, "is a damaged or unsupported JPEG file (%s)",
                  cause);
    }
    longjmp(reader->escape, 1);
}

/* After most warnings the library would carry on with made-up pixels. */
static void judge_message(j_common_ptr state, int level)
{
    const int code = state->err->msg_code;
    const bool harmless = level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (!harmless)
        give_up(state);
}

static void limit_scans(j_common_ptr state)
{
    jpeg_reader *reader = state->client_data;
    if (reader->state.input_scan_number <= MAX_SCANS)
        return;
    error_set(reader->error, CHIRAL_ERROR_INPUT, "has more than %d progressive scans", MAX_SCANS);
    longjmp(reader->escape, 1);
}

/* A progressive file keeps all its coefficients until the last scan. The library leaves this type
 * to the memory manager; ours gets huge pages. Rows are cleared on first use, so that a truncated
 * file touches little. */
struct jvirt_barray_control {
    size_t row_size, cleared_rows;
    JBLOCKROW rows[];
};

static jvirt_barray_ptr request_plane(j_common_ptr state, int, boolean, JDIMENSION width,
                                      JDIMENSION height, JDIMENSION)
{
    jpeg_reader *reader = state->client_data;
    jvirt_barray_ptr plane =
        arena_allocate(&reader->planes, 1, sizeof *plane + height * sizeof(JBLOCKROW));
    /* The library's vector code needs more alignment than an arena gives. */
    JBLOCKROW blocks = memory_allocate((size_t)width * height, sizeof(JBLOCK));
    if (!blocks || !arena_adopt(&reader->planes, blocks) || !plane) {
        fail_memory(reader->error);
        longjmp(reader->escape, 1);
    }
    plane->row_size = width * sizeof(JBLOCK);
    plane->cleared_rows = 0;
    for (size_t y = 0; y < height; y++)
        plane->rows[y] = blocks + y * width;
    return plane;
}

static JBLOCKARRAY access_plane(j_common_ptr, jvirt_barray_ptr plane, JDIMENSION first_row,
                                JDIMENSION count, boolean)
{
    while (plane->cleared_rows < first_row + count)
        memset(plane->rows[plane->cleared_rows++], 0, plane->row_size);
    return plane->rows + first_row;
}

/* Inks are stored inverted, as Photoshop began doing, so each is the share of light let through. */
static void rgba_from_inks(uint8_t *pixel, uint32_t count)
{
    for (; count > 0; count--, pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static void read_pixels(struct jpeg_decompress_struct *state, const canvas *out)
{
    const bool inks = state->out_color_space == JCS_CMYK;
    if (!inks)
        state->out_color_space = JCS_EXT_RGBA;
    state->dct_method = JDCT_ISLOW;
    state->do_fancy_upsampling = TRUE;
    state->do_block_smoothing = FALSE;
    jpeg_start_decompress(state);
    for (uint32_t y = 0; y < out->image.height; y++) {
        uint8_t *row = canvas_row(out, y);
        jpeg_read_scanlines(state, &row, 1);
        if (inks)
            rgba_from_inks(row, out->image.width);
        canvas_finish_row(out, y);
    }
}

/* The reader lives in the caller's frame, where longjmp cannot disturb it. */
static bool read_or_escape(jpeg_reader *reader, byte_span file, image_header *header,
                           const canvas *out)
{
    if (setjmp(reader->escape))
        return false;
    jpeg_create_decompress(&reader->state);
    reader->state.progress = &reader->progress;
    reader->state.mem->request_virt_barray = request_plane;
    reader->state.mem->access_virt_barray = access_plane;
    jpeg_mem_src(&reader->state, file.bytes, file.size);
    jpeg_read_header(&reader->state, TRUE);
    header->width = reader->state.image_width;
    header->height = reader->state.image_height;
    header->is_streamed = true;
    if (out)
        read_pixels(&reader->state, out);
    return true;
}

static bool read_file(byte_span file, image_header *header, const canvas *out, chiral_error *error)
{
    jpeg_reader reader = {.progress.progress_monitor = limit_scans, .error = error};
    reader.state.client_data = &reader;
    reader.state.err = jpeg_std_error(&reader.messages);
    reader.messages.error_exit = give_up;
    reader.messages.emit_message = judge_message;
    const bool done = read_or_escape(&reader, file, header, out);
    jpeg_destroy_decompress(&reader.state);
    arena_release(&reader.planes);
    return done;
}

bool decode_jpeg_header(byte_span file, image_header *header, chiral_error *error)
{
    return read_file(file, header, nullptr, error);
}

bool decode_jpeg(byte_span file, canvas *out, chiral_error *error)
{
    return read_file(file, &(image_header){}, out, error);
}
