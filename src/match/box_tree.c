#include "match/box_tree.h"

#include <string.h>

enum { HALF_KEY_BITS = 30, LEAF_SIZE = 8 };

/* Moves bit i to bit 3i. */
static uint64_t spread_bits(uint64_t bits)
{
    bits = (bits | bits << 32) & UINT64_C(0x001f00000000ffff);
    bits = (bits | bits << 16) & UINT64_C(0x001f0000ff0000ff);
    bits = (bits | bits << 8) & UINT64_C(0x100f00f00f00f00f);
    bits = (bits | bits << 4) & UINT64_C(0x10c30c30c30c30c3);
    return (bits | bits << 2) & UINT64_C(0x1249249249249249);
}

uint64_t morton_key(spot at)
{
    return spread_bits(cell_along(at.xyz[0])) | spread_bits(cell_along(at.xyz[1])) << 1 |
           spread_bits(cell_along(at.xyz[2])) << 2;
}

/* The low half and then the high half, which the sort's stability puts together. */
static sort_item *sort_by_halves(const uint64_t *keys, uint32_t count, sort_item *items)
{
    for (uint32_t i = 0; i < count; i++)
        items[i] = (sort_item){(uint32_t)keys[i] & ((1U << HALF_KEY_BITS) - 1), i};
    sort_item *sorted = radix_sort(items, items + count, count, HALF_KEY_BITS, nullptr);
    if (!sorted)
        return nullptr;
    for (uint32_t i = 0; i < count; i++)
        sorted[i].key = (uint32_t)(keys[sorted[i].value] >> HALF_KEY_BITS);
    return radix_sort(sorted, sorted == items ? items + count : items, count, HALF_KEY_BITS,
                      nullptr);
}

uint32_t *morton_sort(uint64_t *keys, uint32_t count, sort_item *items)
{
    const sort_item *sorted = sort_by_halves(keys, count, items);
    uint32_t *order = sorted ? memory_allocate(count, sizeof *order) : nullptr;
    if (order) {
        for (uint32_t i = 0; i < count; i++)
            order[i] = sorted[i].value;
        const uint64_t *unsorted = memcpy(items, keys, count * sizeof *keys);
        for (uint32_t i = 0; i < count; i++)
            keys[i] = unsorted[order[i]];
    }
    return order;
}

/* How many of a run of keys go to the first child: those without the top bit that differs. */
static uint32_t split_run(const uint64_t *keys, uint32_t count)
{
    if (keys[0] == keys[count - 1])
        return count / 2;
    const uint64_t bit = UINT64_C(1) << (63 - __builtin_clzll(keys[0] ^ keys[count - 1]));
    uint32_t without = 0, with = count - 1;
    while (with - without > 1) {
        const uint32_t middle = without + (with - without) / 2;
        with = keys[middle] & bit ? middle : with;
        without = keys[middle] & bit ? without : middle;
    }
    return with;
}

static inline void include_box(tree_node *node, const float low[3], const float high[3])
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis] = low[axis] < node->low[axis] ? low[axis] : node->low[axis];
        node->high[axis] = high[axis] > node->high[axis] ? high[axis] : node->high[axis];
    }
}

/* Children come after their parent, so going backwards finds their boxes ready. */
static void measure_nodes(box_tree *tree, const spot *spots, const uint32_t *corners)
{
    const size_t per_item = corners ? 3 : 1;
    for (size_t i = tree->count; i-- > 0;) {
        tree_node node = {{1, 1, 1}, {-1, -1, -1}, tree->items[i].first, tree->items[i].count};
        for (size_t at = per_item * node.first; at < per_item * (node.first + node.count); at++) {
            const float *xyz = spots[corners ? corners[at] : at].xyz;
            include_box(&node, xyz, xyz);
        }
        for (uint32_t child = node.first; node.count == 0 && child < node.first + 2; child++)
            include_box(&node, tree->items[child].low, tree->items[child].high);
        tree->items[i] = node;
    }
}

bool box_tree_build(box_tree *tree, const uint64_t *keys, uint32_t count, const spot *spots,
                    const uint32_t *corners)
{
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(*tree, count / 2 + 1) || !ARRAY_PUSH(*tree, (tree_node){.count = count}))
        return false;
    /* Depth first, so that both this and the measuring sweep the items once. */
    uint32_t waiting[MAX_TREE_DEPTH + 1] = {};
    for (size_t waiting_count = 1; waiting_count > 0;) {
        const uint32_t i = waiting[--waiting_count];
        const tree_node run = tree->items[i];
        if (run.count <= LEAF_SIZE)
            continue;
        const uint32_t lower = split_run(keys + run.first, run.count);
        tree->items[i] = (tree_node){.first = (uint32_t)tree->count};
        waiting[waiting_count++] = (uint32_t)tree->count + 1;
        waiting[waiting_count++] = (uint32_t)tree->count;
        if (!ARRAY_PUSH(*tree, (tree_node){.first = run.first, .count = lower}) ||
            !ARRAY_PUSH(*tree, (tree_node){.first = run.first + lower, .count = run.count - lower}))
            return false;
    }
    measure_nodes(tree, spots, corners);
    return true;
}

void tree_search_start(tree_search *search, const box_tree *tree, spot at, double reach)
{
    search->nodes = tree->items;
    search->at = at;
    search->reach_squared = (float)(reach * reach);
    search->waiting_count = tree->count > 0;
    search->waiting[0].node = 0;
    search->waiting[0].distance_squared = 0;
}

static float distance_squared(const tree_node *node, spot at)
{
    float sum = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float value = at.xyz[axis];
        const float above_low = value > node->low[axis] ? value : node->low[axis];
        const float gap = value - (above_low < node->high[axis] ? above_low : node->high[axis]);
        sum += gap * gap;
    }
    return sum;
}

const tree_node *tree_search_next(tree_search *search)
{
    const spot at = search->at;
    const float reach = search->reach_squared;
    while (search->waiting_count > 0) {
        uint32_t count = search->waiting_count - 1;
        const tree_node *node = &search->nodes[search->waiting[count].node];
        float distance = search->waiting[count].distance_squared;
        while (distance <= reach && node->count == 0) {
            const tree_node *children = &search->nodes[node->first];
            const float first = distance_squared(children, at),
                        second = distance_squared(children + 1, at);
            const bool second_is_nearer = second < first;
            const float farther = second_is_nearer ? first : second;
            search->waiting[count].node = node->first + !second_is_nearer;
            search->waiting[count].distance_squared = farther;
            count += farther <= reach;
            distance = second_is_nearer ? second : first;
            node = children + second_is_nearer;
        }
        search->waiting_count = count;
        if (distance <= reach)
            return node;
    }
    return nullptr;
}
