/* Disjoint sets, as a forest in which each item names its parent and a root names itself. */
#ifndef BASE_UNION_FIND_H
#define BASE_UNION_FIND_H

#include <stdint.h>

/* It halves the path on the way, which keeps later searches short. */
static inline uint32_t union_find_root(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

#endif
