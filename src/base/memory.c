#include "base/memory.h"

#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, ARENA_BLOCK = 64 << 10, ARENA_ALIGNMENT = 16 };

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

static bool total_size(size_t count, size_t size, size_t *total)
{
    return !ckd_mul(total, count, size) && *total <= PTRDIFF_MAX / 2;
}

void *memory_allocate(size_t count, size_t size)
{
    size_t total;
    if (!total_size(count, size, &total))
        return nullptr;
    total += MEMORY_SLACK;
    if (total < HUGE_PAGE / 2)
        return aligned_alloc(MEMORY_SLACK, round_up(total, MEMORY_SLACK));

    /* Touching memory for the first time costs a twentieth as much in huge pages. */
    total = round_up(total, HUGE_PAGE);
    void *block = aligned_alloc(HUGE_PAGE, total);
    if (block)
        madvise(block, total, MADV_HUGEPAGE);
    return block;
}

void *memory_allocate_zeroed(size_t count, size_t size)
{
    void *block = memory_allocate(count, size);
    return block ? memset(block, 0, count * size) : nullptr;
}

static void touch_page(void *block, size_t begin, size_t)
{
    ((char *)block)[begin] = 0;
}

void *memory_allocate_on(thread_pool *pool, size_t count, size_t size)
{
    void *block = memory_allocate(count, size);
    if (block)
        pool_run_ranges(pool, count * size, HUGE_PAGE, touch_page, block);
    return block;
}

void memory_discard(const void *start, size_t size)
{
    const size_t skipped = -(uintptr_t)start % HUGE_PAGE;
    if (size >= skipped + HUGE_PAGE)
        madvise((char *)start + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_DONTNEED);
}

void *memory_grow(void *items, size_t count, size_t *capacity, size_t needed, size_t size)
{
    const size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
    const size_t granted = needed > doubled ? needed : doubled;
    void *grown = memory_allocate(granted, size);
    if (!grown)
        return items;
    if (count > 0)
        memcpy(grown, items, count * size);
    free(items);
    *capacity = granted;
    return grown;
}

bool arena_adopt(arena *owner, void *block)
{
    if (ARRAY_PUSH(owner->blocks, block))
        return true;
    free(block);
    return false;
}

static void *add_block(arena *owner, size_t size)
{
    void *block = memory_allocate(size, 1);
    return block && arena_adopt(owner, block) ? block : nullptr;
}

void *arena_allocate(arena *owner, size_t count, size_t size)
{
    size_t total;
    if (!total_size(count, size, &total))
        return nullptr;
    if (total > ARENA_BLOCK / 4)
        return add_block(owner, total);

    total = round_up(total, ARENA_ALIGNMENT);
    if (total > owner->left || !owner->next) {
        char *block = add_block(owner, ARENA_BLOCK);
        if (!block)
            return nullptr;
        owner->next = block;
        owner->left = ARENA_BLOCK;
    }
    void *allocation = owner->next;
    owner->next += total;
    owner->left -= total;
    return allocation;
}

void *arena_copy(arena *owner, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(owner, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *arena_copy_text(arena *owner, const char *text, size_t length)
{
    char *copy = arena_allocate(owner, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

void arena_release(arena *owner)
{
    for (size_t i = 0; i < owner->blocks.count; i++)
        free(owner->blocks.items[i]);
    free(owner->blocks.items);
    *owner = (arena){};
}
