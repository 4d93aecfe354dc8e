#include "formats/write/output.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A whole number below this, over a power of ten up to this, is one correctly rounded division. */
static constexpr double MOST_DIGITS = 1e15;
enum { MOST_DECIMALS = 22 };

enum { LARGE_BLOCK = 4 << 20, PIECE_ITEMS = 4096, PIECES_PER_ROUND = 64 };

/* The advice covers all of the block's pages, or realloc could no longer move them as one. */
static void ask_for_huge_pages(char *block)
{
    const size_t lead = (uintptr_t)block % (size_t)getpagesize();
    madvise(block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}

/* realloc moves a large block's pages instead of copying them. */
bool output_grow(output *out, size_t size)
{
    const size_t needed = out->bytes.count + size;
    if (out->is_out_of_memory)
        return false;
    if (out->bytes.capacity < LARGE_BLOCK) {
        out->is_out_of_memory = !ARRAY_RESERVE(out->bytes, needed);
        return !out->is_out_of_memory;
    }
    const size_t capacity = needed + needed / 2;
    char *grown = realloc(out->bytes.items, capacity);
    out->is_out_of_memory = !grown;
    if (grown) {
        ask_for_huge_pages(grown);
        out->bytes.items = grown;
        out->bytes.capacity = capacity;
    }
    return grown;
}

typedef struct item_round {
    item_writer *put_item;
    const void *context;
    size_t first, count;
    char before; /* Each piece starts with this byte, which is not passed on. */
    output pieces[PIECES_PER_ROUND];
    char *places[PIECES_PER_ROUND];
} item_round;

static void write_piece(void *context, size_t begin, size_t end)
{
    item_round *round = context;
    /* A copy, because the pieces share cache lines. */
    output piece = round->pieces[begin / PIECE_ITEMS];
    piece.bytes.count = 0;
    put_bytes(&piece, &round->before, 1);
    for (size_t i = begin; i < end; i++)
        round->put_item(&piece, round->context, round->first + i);
    round->pieces[begin / PIECE_ITEMS] = piece;
}

static void place_piece(void *context, size_t index, uint32_t)
{
    const item_round *round = context;
    const output *piece = &round->pieces[index];
    memcpy(round->places[index], piece->bytes.items + 1, piece->bytes.count - 1);
}

static void put_round(output *out, thread_pool *pool, item_round *round)
{
    pool_run_ranges(pool, round->count, PIECE_ITEMS, write_piece, round);
    const size_t piece_count = (round->count - 1) / PIECE_ITEMS + 1;
    size_t size = 0;
    for (size_t i = 0; i < piece_count; i++) {
        out->is_out_of_memory |= round->pieces[i].is_out_of_memory;
        size += round->pieces[i].bytes.count - 1;
    }
    char *room = out->is_out_of_memory ? nullptr : put_room(out, size);
    if (!room)
        return;
    for (size_t i = 0; i < piece_count; room += round->pieces[i++].bytes.count - 1)
        round->places[i] = room;
    pool_run(pool, piece_count, place_piece, round);
}

void put_items(output *out, thread_pool *pool, size_t count, item_writer *put_item,
               const void *context)
{
    size_t next = 0;
    while (next < count && next < PIECE_ITEMS)
        put_item(out, context, next++);
    if (next == count)
        return;
    item_round round = {put_item, context, .before = last_byte(out)};
    for (round.first = next; round.first < count && !out->is_out_of_memory;
         round.first += round.count) {
        const size_t left = count - round.first, most = (size_t)PIECE_ITEMS * PIECES_PER_ROUND;
        round.count = left < most ? left : most;
        put_round(out, pool, &round);
    }
    for (size_t i = 0; i < PIECES_PER_ROUND; i++)
        free(round.pieces[i].bytes.items);
}

void put_format(output *out, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    put_text(out, text);
}

static inline void put_digits(output *out, bool is_negative, uint64_t digits, size_t decimals)
{
    size_t count = 1;
    for (uint64_t power = 10; count < 20 && power <= digits; power *= 10)
        count++;
    const size_t wholes = count > decimals ? count - decimals : 1;
    char *text = put_room(out, is_negative + wholes + (decimals > 0) + decimals);
    if (!text)
        return;
    *text = '-';
    text += is_negative;
    for (size_t place = decimals; place > 0; place--, digits /= 10)
        text[wholes + place] = (char)('0' + digits % 10);
    if (decimals > 0)
        text[wholes] = '.';
    for (size_t place = wholes; place-- > 0; digits /= 10)
        text[place] = (char)('0' + digits % 10);
}

void put_integer(output *out, uint64_t number)
{
    put_digits(out, false, number, 0);
}

/* The locale's decimal point may be several bytes. */
static void put_all_digits(output *out, double number)
{
    char text[64];
    snprintf(text, sizeof text, "%.17g", number);
    const size_t whole = strspn(text, "0123456789+-e");
    put_bytes(out, text, whole);
    if (text[whole]) {
        put_text(out, ".");
        put_text(out, text + whole + strcspn(text + whole, "0123456789"));
    }
}

/* printf has no shortest form. `offset` is null where all of a double's bits count. */
static void put_shortest(output *out, double number, double base, const float *offset)
{
    if (!isfinite(number)) {
        put_text(out, "0");
        return;
    }
    double power = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS && fabs(number * power) < MOST_DIGITS;
         decimals++) {
        const int64_t digits = (int64_t)(number * power + (number < 0 ? -0.5 : 0.5));
        const double read = (double)digits / power;
        if (read == number || (offset && (float)(read - base) == *offset)) {
            put_digits(out, digits < 0, (uint64_t)llabs(digits), decimals);
            return;
        }
        power *= 10;
    }
    put_all_digits(out, number);
}

void put_double(output *out, double number)
{
    put_shortest(out, number, 0, nullptr);
}

void put_offset(output *out, double base, float offset)
{
    put_shortest(out, base + offset, base, &offset);
}

void put_float(output *out, float number)
{
    put_offset(out, 0, number);
}

void put_padding(output *out, char filler)
{
    put_bytes(out, (char[3]){filler, filler, filler}, -out->bytes.count % 4);
}

void put_output(output *out, output *piece)
{
    put_bytes(out, piece->bytes.items, piece->bytes.count);
    out->is_out_of_memory |= piece->is_out_of_memory;
    free(piece->bytes.items);
    *piece = (output){};
}
