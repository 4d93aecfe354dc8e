/* A renderer, and one frame on its way from a scene to the caller's buffers. */
#ifndef RENDER_FRAME_H
#define RENDER_FRAME_H

#include "base/clock.h"
#include "base/error.h"
#include "pipeline/kernels.h"
#include "scene/pose.h"

typedef struct scratch_block {
    void *bytes;
    size_t size;
} scratch_block;

struct chiral_renderer {
    chiral_isa isa;
    const kernels *kernels;
    chiral_warnings warnings;
    thread_pool *pool;
    workspace *workspaces; /* One for each thread. */

    /* Only their allocations last from one frame to the next. */
    scene_pose pose;
    ARRAY(draw) draws;
    ARRAY(material) materials;
    ARRAY(scratch_block) blocks;

    chiral_frame_times times; /* Of the last frame. */
};

typedef struct frame {
    chiral_renderer *renderer;
    const chiral_scene *scene;
    const chiral_settings *settings;
    chiral_error *error;
    size_t blocks_used;
    int64_t mark; /* When the last stage ended. */

    chiral_material fallbacks[2]; /* Without and with vertex colours. */
    chiral_bounds bounds;         /* In world space, around all draws. */
    uint32_t cluster_count;
    uint64_t point_count;
    uint32_t glass_draws;
} frame;

/* A block that lasts until the frame ends. Null, with the error set, if memory is out. */
void *frame_allocate(frame *f, size_t count, size_t size);

/* Frees all but the first `count` of the blocks that are kept for the next frame. */
void renderer_keep_blocks(chiral_renderer *renderer, size_t count);

/* Counts the time since the last call, or the frame's start, towards a stage. */
static inline void frame_end_stage(frame *f, chiral_stage stage)
{
    f->renderer->times.ms[stage] += (double)clock_lap(&f->mark) * 1e-6;
}

static inline size_t divide_up(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

#endif
