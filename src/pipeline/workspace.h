/* One thread's working memory. Nothing in it outlives a pass but the allocations. */
#ifndef PIPELINE_WORKSPACE_H
#define PIPELINE_WORKSPACE_H

#include "base/memory.h"
#include "pipeline/pass.h"
#include "pipeline/pixel_box.h"

/* Elements of a cluster that may be visible. */
typedef struct bin_entry {
    uint64_t elements; /* A bit for each. */
    uint32_t draw, cluster;
    int32_t nearest_key, order_key; /* The second is only a guide to what is in front. */
    pixel_box box;
} bin_entry;

typedef ARRAY(bin_entry) bin_list;

/* Bins form a pyramid: a cell of level n is 2^n tiles each way. A cluster goes to the lowest level
 * at which it touches few cells, so that the bins' size does not depend on the picture's. */
enum { MAX_BIN_LEVELS = 12 };

typedef struct bin_grid {
    uint32_t level_count, cell_count;
    uint32_t first_cell[MAX_BIN_LEVELS], columns[MAX_BIN_LEVELS];
} bin_grid;

/* A block of pixels in which an element passed the depth test: see stages.h. */
typedef uint32_t hit;

/* One pixel in which a speck passed the depth test. */
typedef uint32_t dot;

/* The hits and dots of one cluster. */
typedef struct visit {
    uint32_t draw, cluster;
    uint32_t first_hit, hit_count, first_dot, dot_count, fragment_count;
    bool has_pieces; /* An element may have hit a block more than once. */
} visit;

/* A layer is a shaded translucent fragment, kept in two parts. */
typedef struct layer_link {
    float depth;
    int32_t id;
    uint32_t coverage; /* In the high half its samples, in the low how much background it hides. */
    uint32_t next;     /* In the same pixel. */
} layer_link;

typedef struct layer_color {
    float color[3], alpha;
} layer_color;

/* Squares of a tile, which is at most as high as it is wide. */
enum { ZONE_BITS = 5, ZONE_SIDE = 1 << ZONE_BITS, ZONE_COLUMNS = TILE_WIDTH / ZONE_SIDE };

typedef struct workspace {
    alignas(64) ARRAY(bin_list) bins; /* What this thread binned, for all threads to read. */

    /* The tile. Keys and IDs are stored by block, then sample, then lane. */
    ARRAY(int32_t) keys, ids;
    int32_t zone_keys[ZONE_COLUMNS * ZONE_COLUMNS]; /* No sample in the zone has a smaller key. */
    ARRAY(uint64_t) color_sums; /* By row; see resolve.c. All zero between tiles. */
    ARRAY(float) transmittance; /* By sample, then row: what the translucent layers let through. */

    bin_list entries, sorted_entries;
    ARRAY(hit) hits;
    ARRAY(dot) dots;
    ARRAY(int32_t) dot_ids;
    ARRAY(visit) visits, sorted_visits;
    ARRAY(int32_t) hit_keys; /* For hits not yet written: the keys of the samples that passed. */
    ARRAY(uint32_t) fragments, fragment_slots;
    ARRAY(uint32_t) slot_draws, slot_elements; /* A slot is an element that has fragments. */
    ARRAY(layer_link) layer_links;
    ARRAY(layer_color) layer_colors;
    ARRAY(uint32_t) last_layers; /* By row: where each pixel's list starts. */
    ARRAY(char) shader, ranks;   /* Their layout depends on the instruction set. */

    int64_t nanoseconds[CHIRAL_STAGE_COUNT];
    size_t sifted_entries; /* How many of its bin entries came from sift.c. */
    bool drew_something, out_of_memory;
} workspace;

/* ARRAY_RESERVE for the stages, which have no error to return: the pass fails when it ends. */
#define WORKSPACE_RESERVE(work, array, total)                                                      \
    (ARRAY_RESERVE((work)->array, total) || !((work)->out_of_memory = true))

#endif
