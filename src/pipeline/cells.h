/* The cells of the bins' pyramid that a box of pixels touches. */
#ifndef PIPELINE_CELLS_H
#define PIPELINE_CELLS_H

#include "pipeline/workspace.h"

typedef struct cell_range {
    uint32_t level;
    int32_t left, top, right, bottom;
} cell_range;

/* At the lowest level where they are at most `side` each way. */
static inline cell_range cells_under(const pass *job, pixel_box box, int32_t side)
{
    const int row_bits = __builtin_ctz(job->tile_height);
    cell_range cells = {0, box.left >> TILE_WIDTH_BITS, box.top >> row_bits,
                        box.right >> TILE_WIDTH_BITS, box.bottom >> row_bits};
    while (cells.right - cells.left >= side || cells.bottom - cells.top >= side)
        cells = (cell_range){cells.level + 1, cells.left >> 1, cells.top >> 1, cells.right >> 1,
                             cells.bottom >> 1};
    return cells;
}

static inline pixel_box cell_box(const pass *job, uint32_t level, int32_t column, int32_t row)
{
    const int32_t width = TILE_WIDTH << level, height = (int32_t)job->tile_height << level;
    return (pixel_box){(int16_t)(column * width), (int16_t)(row * height),
                       (int16_t)(column * width + width - 1), (int16_t)(row * height + height - 1)};
}

static inline size_t cell_index(const bin_grid *grid, uint32_t level, int32_t column, int32_t row)
{
    return grid->first_cell[level] + (size_t)row * grid->columns[level] + (size_t)column;
}

static inline void add_to_cell(workspace *work, size_t cell, const bin_entry *entry)
{
    if (!ARRAY_PUSH(work->bins.items[cell], *entry))
        work->out_of_memory = true;
}

#endif
