/* Sparing a short run its page faults, which can take a fifth of its time. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

#include <stddef.h>

/* Makes malloc keep some freed memory for reuse, in huge pages. Call it before starting threads. */
void heap_prepare(void);

/* For a block that will be written whole. */
void heap_prefer_huge_pages(void *block, size_t size);

#endif
