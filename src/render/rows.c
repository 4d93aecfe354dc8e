#include "render/rows.h"

enum { PIXELS_PER_BAND = 1 << 15 };

typedef struct bands {
    row_task *task;
    const void *context;
} bands;

static void run_band(void *context, size_t begin, size_t end)
{
    const bands *job = context;
    for (size_t row = begin; row < end; row++)
        job->task(job->context, (uint32_t)row);
}

void for_each_row(thread_pool *pool, uint32_t width, uint32_t height, row_task *task,
                  const void *context)
{
    pool_run_ranges(pool, height, PIXELS_PER_BAND / width + 1, run_band, &(bands){task, context});
}
