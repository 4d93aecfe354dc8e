/* What a filter leaves of a picture is stretches of one pixel, mostly zeros, between small numbers
 * that seldom repeat. So one pass finds the stretches and counts the other bytes, and a second
 * writes both in a Huffman code of their own. Searching further back gains little. */
#include "image/deflate.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words hold their first byte lowest");

enum { END_OF_BLOCK = 256, SYMBOLS = 286, WORD = 8, LONGEST_MATCH = 258 };

/* Four codes and the seven bits that may be waiting fit a word. */
enum { LONGEST_CODE = 14, CODES_PER_WORD = 4 };

typedef struct match {
    uint32_t start, length;
} match;

typedef struct huffman_code {
    uint32_t counts[SYMBOLS];
    uint16_t bits[SYMBOLS];
    uint8_t lengths[SYMBOLS];
} huffman_code;

static uint64_t load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Each doubling of a match's length takes four symbols, and one more extra bit. */
static uint32_t extra_bit_count(uint32_t length)
{
    return length < 11 || length == LONGEST_MATCH ? 0 : 29 - (uint32_t)__builtin_clz(length - 3);
}

static uint32_t length_symbol(uint32_t length)
{
    const uint32_t extra = extra_bit_count(length);
    return length == LONGEST_MATCH ? SYMBOLS - 1 : 257 + 4 * extra + ((length - 3) >> extra);
}

/* How many bytes equal those `distance` before them. At least a word is left before `end`. */
static uint32_t match_length(const uint8_t *bytes, const uint8_t *end, uint32_t distance)
{
    uint32_t length = 0;
    for (; length < LONGEST_MATCH && end - bytes >= length + WORD; length += WORD) {
        const uint64_t change = load_word(bytes + length) ^ load_word(bytes + length - distance);
        if (change) {
            length += (uint32_t)__builtin_ctzll(change) / 8;
            break;
        }
    }
    return length < LONGEST_MATCH ? length : LONGEST_MATCH;
}

/* Matches are a word long at least. The list ends with an empty one, at the end of the bytes. */
static void find_matches(const uint8_t *bytes, size_t size, uint32_t distance, match *matches,
                         uint32_t counts[SYMBOLS])
{
    /* With one table, a byte that repeats would wait for its own count to be stored. */
    uint32_t tallies[WORD][256] = {{0}};
    size_t at = 0;
    for (; at < distance && at < size; at++)
        counts[bytes[at]]++;
    while (at + WORD <= size) {
        const uint64_t word = load_word(bytes + at);
        if (word == load_word(bytes + at - distance)) {
            const uint32_t length = match_length(bytes + at, bytes + size, distance);
            *matches++ = (match){(uint32_t)at, length};
            counts[length_symbol(length)]++;
            at += length;
            continue;
        }
#pragma GCC unroll 8
        for (int i = 0; i < WORD; i++)
            tallies[i][word >> 8 * i & 0xff]++;
        at += WORD;
    }
    for (; at < size; at++)
        counts[bytes[at]]++;
    *matches = (match){(uint32_t)size, 0};
    for (int i = 0; i < WORD; i++)
        for (int byte = 0; byte < 256; byte++)
            counts[byte] += tallies[i][byte];
}

static int compare_keys(const void *first, const void *second)
{
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* Huffman's tree over two or more rising weights. Each new node is the heaviest yet, so the
 * lightest is at the front of the leaves or of the nodes. Returns the greatest depth. */
static uint32_t find_depths(uint32_t weights[2 * SYMBOLS], uint32_t leaves,
                            uint32_t depths[2 * SYMBOLS])
{
    uint32_t parents[2 * SYMBOLS] = {0}, next_leaf = 0, next_node = leaves;
    const uint32_t root = 2 * leaves - 2;
    for (uint32_t node = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int i = 0; i < 2; i++) {
            const bool takes_leaf = next_leaf < leaves &&
                                    (next_node == node || weights[next_leaf] <= weights[next_node]);
            const uint32_t child = takes_leaf ? next_leaf++ : next_node++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    depths[root] = 0;
    for (uint32_t node = root; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    return depths[0];
}

/* A tree that is too deep is made again, with its rarest symbols taken to be commoner. */
static void choose_lengths(huffman_code *code)
{
    uint64_t keys[SYMBOLS];
    uint32_t used = 0, weights[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0}, least = 1;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
        if (code->counts[symbol] > 0)
            keys[used++] = (uint64_t)code->counts[symbol] << 16 | symbol;
    qsort(keys, used, sizeof *keys, compare_keys);
    do {
        for (uint32_t i = 0; i < used; i++)
            weights[i] = keys[i] >> 16 > least ? (uint32_t)(keys[i] >> 16) : least;
        least *= 4;
    } while (find_depths(weights, used, depths) > LONGEST_CODE);
    for (uint32_t i = 0; i < used; i++)
        code->lengths[keys[i] & 0xffff] = (uint8_t)depths[i];
}

/* Codes are sent from their highest bit, and all else from the lowest. */
static uint16_t reversed(uint32_t bits, uint32_t count)
{
    uint32_t result = 0;
    for (uint32_t i = 0; i < count; i++)
        result = result << 1 | (bits >> i & 1);
    return (uint16_t)result;
}

static void choose_bits(huffman_code *code)
{
    uint32_t next = 0;
    for (uint32_t length = 1; length <= LONGEST_CODE; length++, next *= 2)
        for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
            if (code->lengths[symbol] == length)
                code->bits[symbol] = reversed(next++, length);
}

typedef struct bit_writer {
    uint8_t *next;
    uint64_t waiting;
    uint32_t count;
} bit_writer;

static inline void add_bits(bit_writer *out, uint64_t bits, uint32_t count)
{
    out->waiting |= bits << out->count;
    out->count += count;
}

static inline void add_symbol(bit_writer *out, const huffman_code *code, uint32_t symbol)
{
    add_bits(out, code->bits[symbol], code->lengths[symbol]);
}

/* Adds the bits, and writes all whole bytes. */
static inline void put_bits(bit_writer *out, uint64_t bits, uint32_t count)
{
    add_bits(out, bits, count);
    memcpy(out->next, &out->waiting, WORD);
    out->next += out->count / 8;
    out->waiting >>= out->count & ~7U;
    out->count %= 8;
}

/* The lengths are themselves in a code, which here gives four bits to each of 0 to 15. */
static inline void put_block_header(bit_writer *out, const huffman_code *code, uint32_t distance)
{
    enum { OWN_CODES = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put_bits(out, OWN_CODES << 1, 3);
    put_bits(out, SYMBOLS - 257, 5);
    put_bits(out, distance - 1, 5);
    put_bits(out, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(out, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        put_bits(out, reversed(code->lengths[symbol], 4), 4);
    /* The only distance is a single 0 bit. */
    for (uint32_t each = 1; each <= distance; each++)
        put_bits(out, reversed(each == distance, 4), 4);
}

static inline void put_literals(bit_writer *out, const huffman_code *code, const uint8_t *next,
                                const uint8_t *end)
{
    for (; end - next >= CODES_PER_WORD; next += CODES_PER_WORD) {
        /* Gathered apart, so as not to wait for the group before. */
        bit_writer group = {0};
#pragma GCC unroll 4
        for (int i = 0; i < CODES_PER_WORD; i++)
            add_symbol(&group, code, next[i]);
        put_bits(out, group.waiting, group.count);
    }
    for (; next < end; next++)
        put_bits(out, code->bits[*next], code->lengths[*next]);
}

static size_t put_blocks(const uint8_t *bytes, const match *matches, uint32_t distance,
                         const huffman_code *code, uint8_t *packed)
{
    bit_writer out = {.next = packed};
    put_block_header(&out, code, distance);
    for (size_t at = 0;; matches++) {
        put_literals(&out, code, bytes + at, bytes + matches->start);
        if (matches->length == 0)
            break;
        const uint32_t extra = extra_bit_count(matches->length);
        add_symbol(&out, code, length_symbol(matches->length));
        put_bits(&out, (matches->length - 3) & ((1U << extra) - 1), extra + 1);
        at = matches->start + matches->length;
    }
    add_symbol(&out, code, END_OF_BLOCK);

    /* An empty stored block pads to a byte: its header, and then 0 and its complement. */
    put_bits(&out, 0, 3);
    put_bits(&out, 0, -out.count % 8);
    put_bits(&out, 0xffff0000, 32);
    return (size_t)(out.next - packed);
}

size_t deflate_bound(size_t size)
{
    enum { HEADERS_AND_SLACK = 256 };
    return size * LONGEST_CODE / 8 + HEADERS_AND_SLACK;
}

size_t deflate_piece(const uint8_t *bytes, size_t size, uint32_t pixel_size, uint8_t *packed)
{
    match *matches = malloc((size / WORD + 1) * sizeof *matches);
    if (!matches)
        return 0;
    huffman_code code = {.counts[END_OF_BLOCK] = 1};
    find_matches(bytes, size, pixel_size, matches, code.counts);
    choose_lengths(&code);
    choose_bits(&code);
    const size_t packed_size = put_blocks(bytes, matches, pixel_size, &code, packed);
    free(matches);
    return packed_size;
}
