/* A stable sort by integer key, in linear time. */
#ifndef BASE_RADIX_SORT_H
#define BASE_RADIX_SORT_H

#include "base/pool.h"

typedef struct sort_item {
    uint32_t key, value;
} sort_item;

/* Sorts items whose keys have `bits` bits. Returns `items` or `scratch`, whichever holds the
 * result, or null if memory is out. `pool` may be null. */
sort_item *radix_sort(sort_item *items, sort_item *scratch, uint32_t count, int bits,
                      thread_pool *pool);

/* One step of it. Takes how often each digit occurs in each share of the items, as [share][digit],
 * and leaves where the first of those goes. */
void radix_counts_to_places(uint32_t *counts, size_t shares, int digit_bits);

#endif
