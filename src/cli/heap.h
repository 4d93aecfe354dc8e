/* How the programs allocate. Page faults can take a fifth of a short run's time. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stddef.h>

/* Makes malloc keep some freed memory for reuse, in huge pages. Call it before starting threads. */
void heap_prepare(void);

/* Gives the freed memory back to the system. */
void heap_trim(void);

/* For a block that will be written whole. */
void heap_prefer_huge_pages(void *block, size_t size);

/* Makes room for one more in an array that has never grown another way. Null, with the array as it
 * was, if memory is out. */
void *grow_by_one(void *items, size_t count, size_t size);

#endif
