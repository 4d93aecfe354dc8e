/* Least significant digit first. In each pass every thread counts the digits in its share, and then
 * moves its items to the places that the counts reserve for them. */
#include "base/radix_sort.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DIGIT_BITS = 10 };

typedef struct sort_pass {
    const sort_item *from;
    sort_item *to;
    size_t count, shares;
    int shift, digit_bits;
    uint32_t *places; /* [share][digit] */
} sort_pass;

static void count_digits(void *context, size_t share, uint32_t)
{
    const sort_pass pass = *(const sort_pass *)context;
    const uint32_t mask = (1U << pass.digit_bits) - 1;
    uint32_t *counts = pass.places + (share << pass.digit_bits);
    memset(counts, 0, sizeof *counts << pass.digit_bits);
    const size_t end = pass.count * (share + 1) / pass.shares;
    for (size_t i = pass.count * share / pass.shares; i < end; i++)
        counts[pass.from[i].key >> pass.shift & mask]++;
}

static void move_items(void *context, size_t share, uint32_t)
{
    const sort_pass pass = *(const sort_pass *)context;
    const uint32_t mask = (1U << pass.digit_bits) - 1;
    uint32_t *places = pass.places + (share << pass.digit_bits);
    const size_t end = pass.count * (share + 1) / pass.shares;
    for (size_t i = pass.count * share / pass.shares; i < end; i++)
        pass.to[places[pass.from[i].key >> pass.shift & mask]++] = pass.from[i];
}

void radix_counts_to_places(uint32_t *counts, size_t shares, int digit_bits)
{
    uint32_t next = 0;
    for (size_t digit = 0; digit < (size_t)1 << digit_bits; digit++) {
        for (size_t share = 0; share < shares; share++) {
            uint32_t *entry = &counts[(share << digit_bits) + digit];
            const uint32_t count = *entry;
            *entry = next;
            next += count;
        }
    }
}

sort_item *radix_sort(sort_item *items, sort_item *scratch, uint32_t count, int bits,
                      thread_pool *pool)
{
    const int passes = (bits - 1) / MAX_DIGIT_BITS + 1;
    sort_pass pass = {
        .count = count, .shares = pool_threads(pool), .digit_bits = (bits + passes - 1) / passes};
    pass.places = memory_allocate(pass.shares << pass.digit_bits, sizeof *pass.places);
    if (!pass.places)
        return nullptr;
    for (; pass.shift < bits; pass.shift += pass.digit_bits) {
        pass.from = items;
        pass.to = scratch;
        pool_run(pool, pass.shares, count_digits, &pass);
        radix_counts_to_places(pass.places, pass.shares, pass.digit_bits);
        pool_run(pool, pass.shares, move_items, &pass);
        scratch = items;
        items = pass.to;
    }
    free(pass.places);
    return items;
}
