/* Writes PNG in bands of rows, on all threads. The bands depend on the picture alone, and so do the
 * bytes. A large file is written while it is being made. */
#include "image/encode_png.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "image/decode.h"
#include "image/png_band.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BAND_PIXELS = 1 << 15, FEWEST_BAND_ROWS = 16, FEWEST_BANDS_TO_SHARE = 4 };

/* A smaller file is opened only once it is whole, so an interrupted run seldom leaves a part. */
enum { MOST_HELD_BYTES = 1 << 20 };

typedef struct band_slot {
    png_band band;
    bool is_done; /* Under the job's lock. */
} band_slot;

typedef struct png_job {
    chiral_image image; /* Only the size, if there is `grey`. */
    const png_grey16 *grey;
    const char *path; /* Null to keep all the pieces. */
    atomic_bool has_alpha, lacks_memory, is_unwritable;
    uint32_t band_rows;
    size_t band_count;
    band_slot *slots;
    uint8_t *rows[POOL_MAX_THREADS]; /* Each thread's band, unless the picture holds it as it is. */
    uint8_t opening[PNG_OPENING + 2 * PNG_CHUNK_FRAME + PNG_LONGEST_NOTE],
        ending[2 * PNG_CHUNK_FRAME + 6];

    pthread_mutex_t lock;   /* For the rest. */
    byte_span *pieces;      /* The file: `opening`, a chunk for each band, and `ending`. */
    size_t joined, written; /* Of the pieces. */
    size_t held_bytes;      /* Of the bands between those. */
    uint32_t adler;
    file_writer writer; /* Open once anything is written. */
} png_job;

static void find_alpha(void *context, size_t first_row, size_t end_row)
{
    png_job *job = context;
    if (job->has_alpha)
        return;
    const size_t row_size = 4 * (size_t)job->image.width;
    uint8_t common[4];
    uint32_t common_bits = UINT32_MAX;
    for (size_t i = first_row * row_size; i < end_row * row_size; i += 4) {
        uint32_t pixel;
        memcpy(&pixel, job->image.pixels + i, sizeof pixel);
        common_bits &= pixel;
    }
    memcpy(common, &common_bits, sizeof common);
    if (common[3] != 255)
        job->has_alpha = true;
}

/* Dropping a constant alpha saves more in compression than it costs. */
static void drop_alpha(const uint8_t *restrict rgba, size_t count, uint8_t *restrict rgb)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        memcpy(rgb + 3 * i, rgba + 4 * i, 4); /* The next pixel overwrites the alpha. */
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
    memcpy(out + 8, data, size);
    return put_number(out + 8 + size, libdeflate_crc32(0, out + 4, 4 + size));
}

/* PNG filters bytes, whatever they stand for, so only this tells 16-bit grey from two channels. */
static byte_span write_opening(png_job *job)
{
    enum { GREY = 0, RGB = 2, RGBA = 6, SRGB_GAMMA = 45455 };
    uint8_t header[PNG_IHDR_DATA] = {[8] = job->grey ? 16 : 8,
                                     [9] = job->grey        ? GREY
                                           : job->has_alpha ? RGBA
                                                            : RGB};
    put_number(put_number(header, job->image.width), job->image.height);
    uint8_t *end = mempcpy(job->opening, "\x89PNG\r\n\x1a\n", PNG_SIGNATURE);
    end = put_chunk(end, "IHDR", header, sizeof header);
    if (job->grey) {
        end = put_chunk(end, "tEXt", job->grey->note.bytes, (uint32_t)job->grey->note.size);
    } else {
        uint8_t perceptual_intent = 0, gamma[4]; /* The gamma is for readers that lack sRGB. */
        put_number(gamma, SRGB_GAMMA);
        end = put_chunk(put_chunk(end, "sRGB", &perceptual_intent, 1), "gAMA", gamma, sizeof gamma);
    }
    return (byte_span){job->opening, (size_t)(end - job->opening)};
}

static byte_span write_ending(png_job *job)
{
    uint8_t final_block[6] = {3, 0}; /* Empty, and followed by the checksum. */
    put_number(final_block + 2, job->adler);
    put_chunk(put_chunk(job->ending, "IDAT", final_block, sizeof final_block), "IEND", "", 0);
    return (byte_span){job->ending, sizeof job->ending};
}

/* Writes the pieces that are joined, and frees their bands. */
static void write_joined(png_job *job)
{
    if (job->written == 0)
        file_writer_open(&job->writer, job->path);
    job->is_unwritable =
        !file_writer_add(&job->writer, job->pieces + job->written, job->joined - job->written);
    for (; job->written < job->joined; job->written++) {
        if (job->written > 0 && job->written <= job->band_count) {
            png_band *band = &job->slots[job->written - 1].band;
            free(band->block);
            band->block = nullptr;
        }
    }
    job->held_bytes = 0;
}

/* Bands finish in any order, and join the file in their own. */
static void join_band(png_job *job, size_t index)
{
    pthread_mutex_lock(&job->lock);
    job->slots[index].is_done = true;
    for (size_t i = job->joined - 1; i < job->band_count && job->slots[i].is_done; i++) {
        const png_band *band = &job->slots[i].band;
        job->pieces[job->joined++] = band->chunk;
        job->held_bytes += band->chunk.size;
        job->adler = (uint32_t)adler32_combine(job->adler, band->adler, (z_off_t)band->plain_size);
    }
    if (job->path && job->held_bytes > MOST_HELD_BYTES)
        write_joined(job);
    pthread_mutex_unlock(&job->lock);
}

/* The pixels as the file holds them, or null if memory is out. */
static const uint8_t *fetch_pixels(png_job *job, size_t first, size_t count, uint32_t thread)
{
    if (job->has_alpha)
        return job->image.pixels + 4 * first;
    if (!job->rows[thread] &&
        !(job->rows[thread] = calloc((size_t)job->image.width * (job->band_rows + 1) + 1, 3)))
        return nullptr;
    if (job->grey)
        job->grey->fetch(job->grey->context, first, count, job->rows[thread]);
    else
        drop_alpha(job->image.pixels + 4 * first, count, job->rows[thread]);
    return job->rows[thread];
}

static void encode_band(void *context, size_t index, uint32_t thread)
{
    png_job *job = context;
    if (job->lacks_memory || job->is_unwritable)
        return;
    const size_t width = job->image.width, height = job->image.height;
    const size_t first = index * job->band_rows - (index > 0), end = (index + 1) * job->band_rows;
    const size_t rows = (end < height ? end : height) - first;
    const int channels = job->grey ? 2 : job->has_alpha ? 4 : 3;
    const uint8_t *pixels = fetch_pixels(job, first * width, rows * width, thread);
    if (pixels &&
        png_band_encode(&job->slots[index].band, pixels, width, rows, channels, index == 0))
        join_band(job, index);
    else
        job->lacks_memory = true;
}

static bool check_size(const png_job *job, chiral_error *error)
{
    if (!job->image.pixels && !job->grey)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "the picture has no pixels");
    chiral_error cause;
    return image_check_sides(job->image.width, job->image.height, CHIRAL_MAX_PICTURE_SIDE,
                             &cause) ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "the picture %s", cause.message);
}

/* Release the job whether or not this succeeds. A failure to write is left in the writer. */
static bool encode(png_job *job, uint32_t threads, chiral_error *error)
{
    if (!check_size(job, error))
        return false;
    const uint32_t rows = BAND_PIXELS / job->image.width;
    job->band_rows = rows > FEWEST_BAND_ROWS ? rows : FEWEST_BAND_ROWS;
    job->band_count = (job->image.height - 1) / job->band_rows + 1;
    job->slots = calloc(job->band_count, sizeof *job->slots);
    job->pieces = calloc(job->band_count + 2, sizeof *job->pieces);
    if (!job->slots || !job->pieces)
        return fail_memory(error);
    job->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    job->adler = 1;

    /* Without a pool, the caller does it all. */
    thread_pool *pool = job->band_count >= FEWEST_BANDS_TO_SHARE ? pool_create(threads) : nullptr;
    if (!job->grey)
        pool_run_ranges(pool, job->image.height, job->band_rows, find_alpha, job);
    job->pieces[job->joined++] = write_opening(job);
    pool_run(pool, job->band_count, encode_band, job);
    pool_destroy(pool);
    job->pieces[job->joined++] = write_ending(job);
    return !job->lacks_memory || fail_memory(error);
}

static void release(png_job *job)
{
    for (size_t i = 0; job->slots && i < job->band_count; i++)
        free(job->slots[i].band.block);
    for (size_t i = 0; i < COUNT_OF(job->rows); i++)
        free(job->rows[i]);
    free(job->slots);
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
    png_job job = {.image = *image};
    uint8_t *png = nullptr;
    if (encode(&job, threads, error) && !(png = concatenate(job.pieces, job.joined, size)))
        fail_memory(error);
    release(&job);
    return png;
}

static bool save(png_job *job, uint32_t threads, chiral_error *error)
{
    chiral_error cause;
    const bool is_encoded = encode(job, threads, &cause);
    if (is_encoded)
        write_joined(job);
    else if (job->written > 0)
        file_writer_abandon(&job->writer);
    release(job);
    return is_encoded ? file_writer_finish(&job->writer, error)
                      : fail(error, cause.status, "%s: %s", job->path, cause.message);
}

bool chiral_image_save_png(const chiral_image *image, const char *path, uint32_t threads,
                           chiral_error *error)
{
    return save(&(png_job){.image = *image, .path = path}, threads, error);
}

bool png_save_grey16(const png_grey16 *grey, const char *path, uint32_t threads,
                     chiral_error *error)
{
    return save(
        &(png_job){.image = {grey->width, grey->height, nullptr}, .grey = grey, .path = path},
        threads, error);
}
