/* A deflate compressor (RFC 1951) for filtered pictures, whose pieces can be made apart and joined.
 * libdeflate cannot leave a stream open, zlib is slow, and ISA-L's bytes depend on the CPU. */
#ifndef IMAGE_DEFLATE_H
#define IMAGE_DEFLATE_H

#include <stddef.h>
#include <stdint.h>

/* The room that a piece of `size` bytes needs. */
size_t deflate_bound(size_t size);

/* Writes whole blocks that refer to nothing before them and end on a byte, none of them final.
 * The only repeats that it finds are those of the pixel before, which is from 1 to 4 bytes.
 * `size` is not 0. Returns the size of the result, or 0 if memory is out. */
size_t deflate_piece(const uint8_t *bytes, size_t size, uint32_t pixel_size, uint8_t *packed);

#endif
