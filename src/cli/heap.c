#include "heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, KEPT_BYTES = 4 * HUGE_PAGE };

/* A run that needs no more than this would lose by clearing a huge page. */
enum { SMALL_RUN_BYTES = 3 << 19 };

void *grow_by_one(void *items, size_t count, size_t size)
{
    const bool is_full = (count & (count - 1)) == 0;
    return is_full ? reallocarray(items, count ? 2 * count : 1, size) : items;
}

void heap_prefer_huge_pages(void *block, size_t size)
{
    const size_t skipped = -(uintptr_t)block % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

/* glibc maps the first block apart, and learns from its release to take that much from the heap and
 * to keep it there. So the second leaves the heap with the advice. Nothing is touched, and unlike
 * mallopt this lets malloc go on adapting. */
void heap_prepare(void)
{
    for (int i = 0; i < 2; i++) {
        char *block = malloc(KEPT_BYTES);
        if (block)
            heap_prefer_huge_pages(block + SMALL_RUN_BYTES, KEPT_BYTES - SMALL_RUN_BYTES);
        free(block);
    }
}

void heap_trim(void)
{
    malloc_trim(0);
}
