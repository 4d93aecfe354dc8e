/* Bytes, text and numbers on their way to a file. Running out of memory is remembered and ends the
 * growth, so it is checked once, at the end. Nothing here depends on the locale. */
#ifndef FORMATS_WRITE_OUTPUT_H
#define FORMATS_WRITE_OUTPUT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"

#include <string.h>

/* Starts as all zeros; release it with free(out.bytes.items). */
typedef struct output {
    ARRAY(char) bytes;
    bool is_out_of_memory;
} output;

bool output_grow(output *out, size_t size);

/* Adds `size` bytes, which the caller fills in. Null if memory is out. */
static inline char *put_room(output *out, size_t size)
{
    if (out->bytes.capacity - out->bytes.count < size && !output_grow(out, size))
        return nullptr;
    out->bytes.count += size;
    return out->bytes.items + out->bytes.count - size;
}

static inline void put_bytes(output *out, const void *bytes, size_t size)
{
    char *room = size > 0 ? put_room(out, size) : nullptr;
    if (room)
        memcpy(room, bytes, size);
}

static inline void put_text(output *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

/* A space if there is none. */
static inline char last_byte(const output *out)
{
    return out->bytes.count > 0 ? out->bytes.items[out->bytes.count - 1] : ' ';
}

/* For short pieces with whole numbers and our own words. */
void put_format(output *out, const char *format, ...) PRINTF_LIKE(2);
void put_integer(output *out, uint64_t number);

/* Each writes the fewest decimals that read back as the same number, or 0 for one that is not
 * finite. The last writes base + offset for a reader that takes the base off before it narrows. */
void put_double(output *out, double number);
void put_float(output *out, float number);
void put_offset(output *out, double base, float offset);

/* Fills up to a multiple of four bytes. */
void put_padding(output *out, char filler);

/* Moves `piece` to the end of `out`. */
void put_output(output *out, output *piece);

typedef void item_writer(output *out, const void *context, size_t index);

/* The same bytes as writing the items in turn, but on all threads. An item may look at the byte
 * before it, if that is the same after every item. */
void put_items(output *out, thread_pool *pool, size_t count, item_writer *put_item,
               const void *context);

#endif
