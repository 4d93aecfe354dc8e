/* A frame's temporary memory. The next frame mostly asks for the same blocks in the same order, so
 * they are kept: touching a new shadow map takes longer than drawing it. */
#include "render/frame.h"

#include <stdckdint.h>
#include <stdlib.h>

void *frame_allocate(frame *f, size_t count, size_t size)
{
    chiral_renderer *renderer = f->renderer;
    if (f->blocks_used == renderer->blocks.count &&
        !ARRAY_PUSH(renderer->blocks, (scratch_block){})) {
        fail_memory(f->error);
        return nullptr;
    }
    scratch_block *block = &renderer->blocks.items[f->blocks_used++];
    size_t total;
    if (ckd_mul(&total, count, size) || !block->bytes || total > block->size ||
        total < block->size / 4) {
        free(block->bytes);
        *block = (scratch_block){memory_allocate(count, size), total};
    }
    if (!block->bytes)
        fail_memory(f->error);
    return block->bytes;
}

void renderer_keep_blocks(chiral_renderer *renderer, size_t count)
{
    while (renderer->blocks.count > count)
        free(renderer->blocks.items[--renderer->blocks.count].bytes);
}
