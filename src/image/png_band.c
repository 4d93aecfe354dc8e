/* A private copy of stb_image_write makes the band a small PNG, whose data we compress for it. */
#include "image/png_band.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum { FILTER_UP = 2 };

typedef struct packing {
    png_band *band;
    size_t skipped;  /* The bytes of the row above. */
    uint8_t *packed; /* stb forgets to free this if its next allocation fails. */
} packing;

/* stb passes no context. */
static thread_local packing *current;

/* zlib spends up to a fifth of its time on sliding its window, which it does not for this much. */
enum { LONGEST_STRETCH = 65000 };

/* Stretches of one size, each of which ends on a byte and leaves the stream open. */
static bool deflate_stretches(z_stream *stream, size_t size)
{
    for (size_t left = (size - 1) / LONGEST_STRETCH + 1; left > 0; left--) {
        stream->avail_in = (uInt)(size / left);
        size -= stream->avail_in;
        if (deflate(stream, Z_SYNC_FLUSH) != Z_OK || stream->avail_out == 0 ||
            (left > 1 && deflateReset(stream) != Z_OK))
            return false;
    }
    return true;
}

/* zlib, because libdeflate cannot leave a stream open and ISA-L's bytes depend on the CPU. What the
 * filter leaves is runs of zeros between small numbers, so searching further back gains nothing. */
static unsigned char *compress_band(const unsigned char *bytes, int size, int *packed_size, int)
{
    enum { MEMORY_LEVEL = 8, FLUSH_BYTES = 32 };
    static const uint8_t zlib_header[] = {0x78, 0x01};
    packing *job = current;
    png_band *band = job->band;
    band->plain_size = size - job->skipped;
    band->adler = libdeflate_adler32(1, bytes + job->skipped, band->plain_size);

    z_stream stream = {.next_in = bytes + job->skipped};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_RLE) != Z_OK)
        return nullptr;
    stream.avail_out = (uInt)(deflateBound(&stream, band->plain_size) +
                              (band->plain_size / LONGEST_STRETCH + 1) * FLUSH_BYTES);
    job->packed = malloc(sizeof zlib_header + stream.avail_out);
    if (job->packed) /* Only the first band opens with the header. */
        stream.next_out = mempcpy(job->packed, zlib_header, job->skipped ? 0 : sizeof zlib_header);
    const bool done = job->packed && deflate_stretches(&stream, band->plain_size);
    *packed_size = done ? (int)(stream.next_out - job->packed) : 0;
    deflateEnd(&stream);
    return done ? job->packed : nullptr;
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

bool png_band_encode(png_band *band, const uint8_t *pixels, size_t width, size_t rows, int channels,
                     bool is_first)
{
    static pthread_once_t configured = PTHREAD_ONCE_INIT;
    pthread_once(&configured, configure);
    packing job = {.band = band, .skipped = is_first ? 0 : 1 + width * channels};
    int size;
    current = &job;
    band->block = stbi_write_png_to_mem(pixels, 0, (int)width, (int)rows, channels, &size);
    current = nullptr;
    if (!band->block) {
        free(job.packed);
        return false;
    }
    band->chunk =
        (byte_span){band->block + PNG_OPENING, (size_t)size - PNG_OPENING - PNG_CHUNK_FRAME};
    return true;
}
