/* Splitting the vertices on creases, which need a copy for each normal beyond their first. Threads
 * note the copies block by block, and they are made together afterwards. */
#ifndef SCENE_SPLITS_H
#define SCENE_SPLITS_H

#include "scene/vertices.h"

typedef struct vertex_copy {
    uint32_t source;
    float normal[3];
} vertex_copy;

typedef struct corner_move {
    uint32_t corner, copy;
} corner_move;

/* What a block of places needs to be split. */
typedef struct block_splits {
    ARRAY(vertex_copy) copies;
    ARRAY(corner_move) moves;
    size_t earlier_copies; /* Those of the fans before the one in hand. */
    uint32_t first_copy;   /* Among all blocks' copies. */
} block_splits;

/* Appends the copies to `vertices`, which has normals, and points the moved corners at them. A
 * corner stays where its vertex has a normal in `given`, the file's own, which may be null. False
 * if memory is out. */
bool splits_apply(block_splits *blocks, size_t block_count, const float *given,
                  vertex_arrays *vertices, uint32_t *corners, thread_pool *pool);

#endif
