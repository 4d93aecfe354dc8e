/* A hierarchy of boxes over items in Morton order (Lauterbach et al., 2009), and a search of it. */
#ifndef MATCH_BOX_TREE_H
#define MATCH_BOX_TREE_H

#include "base/memory.h"
#include "base/radix_sort.h"
#include "math/vector.h"

/* Within the cube from -0.5 to 0.5. */
typedef struct spot {
    float xyz[3];
} spot;

typedef struct tree_node {
    float low[3], high[3];
    uint32_t first; /* A leaf's first item, or the first of two children. */
    uint32_t count; /* Of a leaf's items; 0 for a branch. */
} tree_node;

typedef ARRAY(tree_node) box_tree;

enum { CELL_BITS = 20 };

/* An odd offset keeps round coordinates, and the noise around them, inside one cell. */
static inline uint64_t cell_along(float coordinate)
{
    const double last = (1 << CELL_BITS) - 1;
    return (uint32_t)math_clamp((coordinate + 0.5) * last + 0.23, 0, last);
}

/* The bits of a spot's cell along each axis, interleaved. */
uint64_t morton_key(spot at);

/* Sorts the keys, and returns where each came from; release that with free(). `items` is scratch
 * for twice `count`. Null if memory is out. */
uint32_t *morton_sort(uint64_t *keys, uint32_t count, sort_item *items);

/* An item is the three of `spots` that `corners` names or, if that is null, one spot. `keys` are
 * the items', sorted. False if memory is out. */
bool box_tree_build(box_tree *tree, const uint64_t *keys, uint32_t count, const spot *spots,
                    const uint32_t *corners);

/* Each level uses up a bit of the keys, or halves a run of equal ones. */
enum { MAX_TREE_DEPTH = 60 + 32 };

/* Visits the leaves that are within reach of a spot, the likeliest first. */
typedef struct tree_search {
    const tree_node *nodes;
    spot at;
    float reach_squared; /* The caller may lower it along the way. */
    uint32_t waiting_count;
    struct {
        uint32_t node;
        float distance_squared;
    } waiting[MAX_TREE_DEPTH + 1];
} tree_search;

void tree_search_start(tree_search *search, const box_tree *tree, spot at, double reach);

/* Null after the last. */
const tree_node *tree_search_next(tree_search *search);

#endif
