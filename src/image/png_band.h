/* A band of a PNG file's rows, filtered and compressed apart from the others. */
#ifndef IMAGE_PNG_BAND_H
#define IMAGE_PNG_BAND_H

#include "base/file.h"

/* A chunk is a length, a name, the data and a CRC. A file opens with a signature and IHDR. */
enum {
    PNG_CHUNK_FRAME = 12,
    PNG_SIGNATURE = 8,
    PNG_IHDR_DATA = 13,
    PNG_OPENING = PNG_SIGNATURE + PNG_CHUNK_FRAME + PNG_IHDR_DATA
};

typedef struct png_band {
    byte_span chunk;   /* An IDAT, with a piece of a zlib stream that the next band's can follow. */
    uint8_t *block;    /* Holds the chunk. Release it with free(). */
    size_t plain_size; /* What the piece unpacks to, */
    uint32_t adler;    /* and the checksum of that. */
} png_band;

/* A pixel is `channels` bytes. Unless the band is the first, its rows start with the last of the
 * band above, which only the filter reads. False if memory is out. */
bool png_band_encode(png_band *band, const uint8_t *pixels, size_t width, size_t rows, int channels,
                     bool is_first);

#endif
