/* Blocks, growing arrays and arenas. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/pool.h"

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Blocks are aligned to this, and every block and arena allocation can be read this far past its
 * end, so that a vector load of its last element is safe. */
enum { MEMORY_SLACK = 64 };

/* Uninitialised; null if the product overflows or memory is out. Release it with free(). */
void *memory_allocate(size_t count, size_t size);
void *memory_allocate_zeroed(size_t count, size_t size);

/* The same for a block that the pool's threads are about to fill. Those that touch a huge page
 * first at the same time would each clear one, so the pages are shared out and touched now. */
void *memory_allocate_on(thread_pool *pool, size_t count, size_t size);

/* Gives the system the whole huge pages within a stretch of a block that will not be read again. */
void memory_discard(const void *start, size_t size);

/* A growing array. It starts as all zeros; release it with free(array.items). */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `total` items in all. False, with the array unchanged, if memory is out. */
#define ARRAY_RESERVE(array, total)                                                                \
    ((total) <= (array).capacity ||                                                                \
     ((array).items = memory_grow((array).items, (array).count, &(array).capacity, (total),        \
                                  sizeof *(array).items),                                          \
      (total) <= (array).capacity))

#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array).count + 1) &&                                                    \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

/* For ARRAY_RESERVE. On failure it returns `items` and leaves `capacity` alone. */
void *memory_grow(void *items, size_t count, size_t *capacity, size_t needed, size_t size);

/* Allocations that are released together. It starts as all zeros, and is not thread-safe. */
typedef struct arena {
    ARRAY(void *) blocks;
    char *next;
    size_t left;
} arena;

/* Uninitialised and aligned to 16 bytes. These return null only if memory is out. */
void *arena_allocate(arena *owner, size_t count, size_t size);
void *arena_copy(arena *owner, const void *items, size_t count, size_t size);
char *arena_copy_text(arena *owner, const char *text, size_t length);

/* Takes over a block or an array's items. On failure it frees them. */
bool arena_adopt(arena *owner, void *block);

/* Leaves the arena empty and usable. */
void arena_release(arena *owner);

#endif
