/* A contact sheet: pictures in a grid, each over a caption. */
#ifndef CLI_JOB_SHEET_H
#define CLI_JOB_SHEET_H

#include "report.h"

typedef struct sheet {
    chiral_image image;                        /* Release its pixels with free(). */
    uint32_t columns, cell_width, cell_height; /* A cell holds a picture, a caption and a gap. */
} sheet;

/* Lays out `count` pictures of at most this size, and fails if a side would pass `limit`. No
 * `columns` makes the grid about square. */
bool sheet_plan(sheet *grid, size_t count, size_t columns, uint32_t width, uint32_t height,
                uint32_t limit, report *out);

/* Gives a planned sheet its pixels. */
bool sheet_start(sheet *grid, report *out);

/* A picture of no size is marked as failed. */
void sheet_paste(sheet *grid, size_t index, const chiral_image *picture, const char *caption);

/* The characters that fit in a caption. */
size_t sheet_caption_room(const sheet *grid);

#endif
