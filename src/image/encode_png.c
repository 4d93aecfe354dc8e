/* Writes PNG through a private copy of stb_image_write, on all threads. stb makes each band of rows
 * a small PNG whose data is one piece of a deflate stream, and their data chunks are joined. The
 * bands depend on the picture alone, and so do the bytes. */
#include "image/encode_png.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "image/decode.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { FILTER_UP = 2, BAND_PIXELS = 1 << 15, FEWEST_BAND_ROWS = 16, FEWEST_BANDS_TO_SHARE = 4 };

/* A chunk is a length, a name, the data and a CRC. A file opens with a signature and IHDR. */
enum {
    CHUNK_FRAME = 12,
    HEIGHT_OFFSET = 20,
    BIT_DEPTH_OFFSET = 24,
    COLOR_TYPE_OFFSET = 25,
    IHDR_DATA = 13,
    OPENING = 8 + CHUNK_FRAME + IHDR_DATA
};

typedef struct png_band {
    uint32_t channels;
    size_t skipped;  /* The filter needs the row above, which belongs to another band. */
    uint8_t *packed; /* stb forgets to free this if its next allocation fails. */
    size_t plain_size;
    uint32_t adler;
    uint8_t *file;
    int file_size;
} png_band;

/* stb passes no context. */
static _Thread_local png_band *current_band;

/* zlib, because libdeflate cannot leave a stream open and ISA-L's bytes depend on the CPU. What the
 * filter leaves is runs of zeros between small numbers, so searching further back gains nothing. */
static unsigned char *compress_band(const unsigned char *bytes, int size, int *packed_size,
                                    int level)
{
    enum { MEMORY_LEVEL = 7, FLUSH_BYTES = 16 };
    (void)level;
    png_band *band = current_band;
    band->plain_size = size - band->skipped;
    band->adler = libdeflate_adler32(1, bytes + band->skipped, band->plain_size);

    /* Only the first band opens with a header. */
    z_stream stream = {.next_in = bytes + band->skipped, .avail_in = (uInt)band->plain_size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, band->skipped ? -MAX_WBITS : MAX_WBITS,
                     MEMORY_LEVEL, Z_RLE) != Z_OK)
        return NULL;
    stream.avail_out = (uInt)deflateBound(&stream, band->plain_size) + FLUSH_BYTES;
    stream.next_out = band->packed = malloc(stream.avail_out);
    const bool done =
        band->packed && deflate(&stream, Z_SYNC_FLUSH) == Z_OK && stream.avail_out > 0;
    *packed_size = (int)stream.total_out;
    deflateEnd(&stream);
    return done ? band->packed : NULL;
}

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_band
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, size)
#include <stb_image_write.h>

/* stb keeps its settings in variables. Ours is written once, before any use. Paeth's filter would
 * make smaller files, which take twice as long to read. */
static void configure(void)
{
    stbi_write_force_png_filter = FILTER_UP;
}

typedef struct png_job {
    const chiral_image *image;
    bool is_grey16;
    byte_span note; /* That of a grey picture. */
    uint32_t band_rows;
    atomic_bool has_alpha;
    size_t band_count;
    png_band *bands;
    uint8_t *rgb[POOL_MAX_THREADS]; /* Each thread's band without its alpha. */
    byte_span *pieces;              /* The file: `opening`, a chunk for each band, and `ending`. */
    uint8_t opening[OPENING + CHUNK_FRAME + PNG_LONGEST_NOTE], ending[2 * CHUNK_FRAME + 6];
} png_job;

static void find_alpha(void *context, size_t first_row, size_t end_row)
{
    png_job *job = context;
    if (job->has_alpha)
        return;
    const size_t row_size = 4 * (size_t)job->image->width;
    uint8_t common[4];
    uint32_t common_bits = UINT32_MAX;
    for (size_t i = first_row * row_size; i < end_row * row_size; i += 4) {
        uint32_t pixel;
        memcpy(&pixel, job->image->pixels + i, sizeof pixel);
        common_bits &= pixel;
    }
    memcpy(common, &common_bits, sizeof common);
    if (common[3] != 255)
        job->has_alpha = true;
}

/* Dropping a constant alpha saves more in compression than it costs. */
static const uint8_t *drop_alpha(const uint8_t *restrict rgba, size_t count, uint8_t *restrict rgb)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        memcpy(rgb + 3 * i, rgba + 4 * i, 4); /* The next pixel overwrites the alpha. */
    return rgb;
}

static void encode_band(void *context, size_t index, uint32_t thread)
{
    png_job *job = context;
    const size_t width = job->image->width, height = job->image->height;
    const size_t first = index * job->band_rows - (index > 0), end = (index + 1) * job->band_rows;
    const size_t rows = (end < height ? end : height) - first;
    png_band *band = current_band = &job->bands[index];
    band->channels = job->is_grey16 ? 2 : job->has_alpha ? 4 : 3;
    band->skipped = index > 0 ? 1 + width * band->channels : 0;

    const uint8_t *pixels = job->image->pixels + (job->is_grey16 ? 2 : 4) * first * width;
    if (band->channels == 3) {
        if (!job->rgb[thread] && !(job->rgb[thread] = calloc(width * (job->band_rows + 1) + 1, 3)))
            return;
        pixels = drop_alpha(pixels, width * rows, job->rgb[thread]);
    }
    band->file = stbi_write_png_to_mem(pixels, 0, (int)width, (int)rows, (int)band->channels,
                                       &band->file_size);
    if (!band->file)
        free(band->packed);
}

static uint8_t *put_number(uint8_t *out, uint32_t number)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        *out++ = (uint8_t)(number >> shift);
    return out;
}

static uint8_t *put_chunk(uint8_t *out, const char name[4], const void *data, uint32_t size)
{
    memcpy(put_number(out, size), name, 4);
    memmove(out + 8, data, size);
    return put_number(out + 8 + size, libdeflate_crc32(0, out + 4, 4 + size));
}

/* stb writes only 8 bits a sample. But PNG filters bytes, whatever they stand for, so a file of
 * grey and alpha differs from one of 16-bit grey in its header alone. */
static byte_span write_opening(png_job *job)
{
    static const uint8_t perceptual_intent = 0, grey = 0;
    memcpy(job->opening, job->bands[0].file, OPENING);
    put_number(job->opening + HEIGHT_OFFSET, job->image->height);
    if (job->is_grey16) {
        job->opening[BIT_DEPTH_OFFSET] = 16;
        job->opening[COLOR_TYPE_OFFSET] = grey;
    }
    uint8_t *end = put_chunk(job->opening + 8, "IHDR", job->opening + 16, IHDR_DATA);
    end = job->is_grey16 ? put_chunk(end, "tEXt", job->note.bytes, (uint32_t)job->note.size)
                         : put_chunk(end, "sRGB", &perceptual_intent, 1);
    return (byte_span){job->opening, (size_t)(end - job->opening)};
}

static bool join_bands(png_job *job)
{
    uint32_t adler = 1;
    for (size_t i = 0; i < job->band_count; i++) {
        const png_band *band = &job->bands[i];
        if (!band->file)
            return false;
        job->pieces[1 + i] =
            (byte_span){band->file + OPENING, (size_t)band->file_size - OPENING - CHUNK_FRAME};
        adler = (uint32_t)adler32_combine(adler, band->adler, (z_off_t)band->plain_size);
    }
    job->pieces[0] = write_opening(job);

    uint8_t final_block[6] = {3, 0}; /* Empty, and followed by the checksum. */
    put_number(final_block + 2, adler);
    put_chunk(put_chunk(job->ending, "IDAT", final_block, sizeof final_block), "IEND", "", 0);
    job->pieces[1 + job->band_count] = (byte_span){job->ending, sizeof job->ending};
    return true;
}

static bool check_image(const chiral_image *image, chiral_error *error)
{
    if (!image->pixels)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the picture has no pixels");
    chiral_error cause;
    return image_check_sides(image->width, image->height, CHIRAL_MAX_PICTURE_SIDE, &cause) ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "the picture %s", cause.message);
}

/* Release the job whether or not this succeeds. */
static bool encode(png_job *job, uint32_t threads, chiral_error *error)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure);
    const chiral_image *image = job->image;
    if (!check_image(image, error))
        return false;
    const uint32_t rows = BAND_PIXELS / image->width;
    job->band_rows = rows > FEWEST_BAND_ROWS ? rows : FEWEST_BAND_ROWS;
    job->band_count = (image->height - 1) / job->band_rows + 1;
    job->bands = calloc(job->band_count, sizeof *job->bands);
    job->pieces = calloc(job->band_count + 2, sizeof *job->pieces);
    if (!job->bands || !job->pieces)
        return fail_memory(error);

    /* Without a pool, the caller does it all. */
    thread_pool *pool = job->band_count >= FEWEST_BANDS_TO_SHARE ? pool_create(threads) : NULL;
    if (!job->is_grey16)
        pool_run_ranges(pool, image->height, job->band_rows, find_alpha, job);
    pool_run(pool, job->band_count, encode_band, job);
    pool_destroy(pool);
    return join_bands(job) || fail_memory(error);
}

static void release(png_job *job)
{
    for (size_t i = 0; job->bands && i < job->band_count; i++)
        free(job->bands[i].file);
    for (size_t i = 0; i < COUNT_OF(job->rgb); i++)
        free(job->rgb[i]);
    free(job->bands);
    free(job->pieces);
}

static uint8_t *concatenate(const byte_span *pieces, size_t count, size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < count; i++)
        *size += pieces[i].size;
    uint8_t *whole = memory_allocate(*size, 1), *next = whole;
    for (size_t i = 0; whole && i < count; i++)
        next = mempcpy(next, pieces[i].bytes, pieces[i].size);
    return whole;
}

uint8_t *chiral_image_encode_png(const chiral_image *image, uint32_t threads, size_t *size,
                                 chiral_error *error)
{
    png_job job = {.image = image};
    uint8_t *png = NULL;
    if (encode(&job, threads, error) && !(png = concatenate(job.pieces, job.band_count + 2, size)))
        fail_memory(error);
    release(&job);
    return png;
}

static bool save(png_job *job, uint32_t threads, const char *path, chiral_error *error)
{
    chiral_error cause;
    const bool done = encode(job, threads, &cause)
                          ? file_replace(path, job->pieces, job->band_count + 2, error)
                          : fail(error, cause.status, "%s: %s", path, cause.message);
    release(job);
    return done;
}

bool chiral_image_save_png(const chiral_image *image, const char *path, uint32_t threads,
                           chiral_error *error)
{
    return save(&(png_job){.image = image}, threads, path, error);
}

bool png_save_grey16(const chiral_image *samples, const char *path, byte_span note,
                     uint32_t threads, chiral_error *error)
{
    return save(&(png_job){.image = samples, .is_grey16 = true, .note = note}, threads, path,
                error);
}
