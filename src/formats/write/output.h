/* Bytes, text and JSON on their way to a file. Running out of memory is remembered and ends the
 * growth, so it is checked once, at the end. Nothing here depends on the locale. */
#ifndef FORMATS_WRITE_OUTPUT_H
#define FORMATS_WRITE_OUTPUT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "math/vector.h"

#include <string.h>

/* Starts as all zeros; release it with free(out.bytes.items). */
typedef struct output {
    ARRAY(char) bytes;
    bool is_out_of_memory;
} output;

bool output_grow(output *out, size_t size);

/* Adds `size` bytes, which the caller fills in. NULL if memory is out. */
static inline char *put_room(output *out, size_t size)
{
    if (out->bytes.capacity - out->bytes.count < size && !output_grow(out, size))
        return NULL;
    out->bytes.count += size;
    return out->bytes.items + out->bytes.count - size;
}

static inline void put_bytes(output *out, const void *bytes, size_t size)
{
    char *room = size > 0 ? put_room(out, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

static inline void put_text(output *out, const char *text)
{
    put_bytes(out, text, strlen(text));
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

/* JSON is streamed: a tree of it would take some fifty bytes for each number of a mesh. Each of
 * these writes any comma that is due, then the key unless it is NULL, then the value. */
void emit_raw(output *out, const char *key, const char *json);
void emit_integer(output *out, const char *key, uint64_t number);
void emit_double(output *out, const char *key, double number);
void emit_float(output *out, const char *key, float number);
void emit_doubles(output *out, const char *key, const double *numbers, size_t count);
void emit_floats(output *out, const char *key, const float *numbers, size_t count);
void emit_vec3(output *out, const char *key, vec3 vector);

/* Those of the factors that change anything, by the keys that glTF and scene files share. */
void emit_factors(output *out, const chiral_trs *factors);

/* Nothing for NULL. Text that is not UTF-8 is read as Latin-1, so that none is lost. */
void emit_text(output *out, const char *key, const char *text);

/* Any comma that is due, and a new line. */
void emit_line(output *out, size_t depth);

#endif
