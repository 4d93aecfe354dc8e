/* The order is that of a Morton curve. Most programs draw one frame, so it takes linear time and
 * little memory: a large part is dealt into coarse cells, straight into its place, and each cell is
 * then sorted in cache. The order never changes a pixel. */
#include "render/order.h"

#include "base/radix_sort.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { COARSE_BITS = 12, COARSE_CELLS = 1 << COARSE_BITS, MOST_IN_ONE_CELL = 1 << 14, CHUNK = 512 };

typedef struct ordering {
    const kernels *code;
    const mesh_part *part;
    element *out;
    morton_grid grid;
    int fine_bits;
    uint32_t count, shares;
    uint16_t *cells;  /* Of each element, in the part's order. */
    uint32_t *places; /* [share][cell]: first a count, then where the next element goes. */
    atomic_bool out_of_memory;
} ordering;

static inline element element_of(const mesh_part *part, uint32_t index)
{
    const chiral_topology corners = part->geometry.topology;
    const size_t first = (size_t)index * corners;
    return (element){{part_vertex(part, first), part_vertex(part, first + (corners > 1)),
                      part_vertex(part, first + (corners > 2 ? 2 : 0))},
                     part->numbers ? part->numbers[index] : part->first_number + index};
}

static void copy_elements(const mesh_part *part, uint32_t first, uint32_t count, element *out)
{
    const mesh_part local = *part;
    for (uint32_t i = 0; i < count; i++)
        out[i] = element_of(&local, first + i);
}

/* A surface crosses about 4^n of a grid's 8^n cells, and a cell should hold a few elements. */
static int choose_bits_per_axis(uint32_t element_count)
{
    const int bits = (32 - __builtin_clz(element_count)) / 2;
    return bits < 10 ? bits : 10;
}

static morton_grid lay_out_grid(const chiral_bounds *bounds, int bits_per_axis)
{
    const vec3 half = bounds_half_size(bounds);
    morton_grid grid = {.last_cell = (float)(1 << bits_per_axis) - 1};
    grid.cells_per_unit =
        (float)(grid.last_cell / (2 * math_max(half.x, math_max(half.y, half.z))));
    vec3_to_floats(bounds->min, grid.low);
    return grid;
}

/* Sorts by the keys' low `fine_bits`. */
static bool sort_in_place(const ordering *job, element *elements, uint32_t count)
{
    if (count <= MAX_LANES)
        return true;
    sort_item *items = memory_allocate(count, 2 * sizeof *items + sizeof(element));
    if (!items)
        return false;
    element *copies = memcpy(items + 2 * (size_t)count, elements, count * sizeof(element));
    uint32_t *keys = (uint32_t *)(items + count);
    job->code->find_morton_keys(&job->grid, job->part->geometry.positions, copies, count, keys);
    for (uint32_t i = 0; i < count; i++)
        items[i] = (sort_item){keys[i] & ((1U << job->fine_bits) - 1), i};
    const sort_item *sorted = radix_sort(items, items + count, count, job->fine_bits, nullptr);
    for (uint32_t i = 0; sorted && i < count; i++)
        elements[i] = copies[sorted[i].value];
    free(items);
    return sorted;
}

static uint32_t share_start(const ordering *job, size_t share)
{
    return (uint32_t)(job->count * (uint64_t)share / job->shares);
}

static void count_share(void *context, size_t share, uint32_t)
{
    const ordering *job = context;
    uint32_t *counts = job->places + share * COARSE_CELLS;
    const uint32_t end = share_start(job, share + 1);
    for (uint32_t first = share_start(job, share); first < end; first += CHUNK) {
        const uint32_t count = end - first < CHUNK ? end - first : CHUNK;
        element elements[CHUNK];
        uint32_t keys[CHUNK];
        copy_elements(job->part, first, count, elements);
        job->code->find_morton_keys(&job->grid, job->part->geometry.positions, elements, count,
                                    keys);
        for (uint32_t i = 0; i < count; i++)
            counts[job->cells[first + i] = (uint16_t)(keys[i] >> job->fine_bits)]++;
    }
}

static void deal_share(void *context, size_t share, uint32_t)
{
    const ordering *job = context;
    const mesh_part part = *job->part;
    uint32_t *places = job->places + share * COARSE_CELLS;
    for (uint32_t i = share_start(job, share), end = share_start(job, share + 1); i < end; i++)
        job->out[places[job->cells[i]]++] = element_of(&part, i);
}

/* The last share's places have come to the cells' ends. */
static void sort_cells(void *context, size_t begin, size_t end)
{
    ordering *job = context;
    const uint32_t *ends = job->places + (size_t)(job->shares - 1) * COARSE_CELLS;
    for (size_t cell = begin; cell < end; cell++) {
        const uint32_t first = cell > 0 ? ends[cell - 1] : 0;
        if (!sort_in_place(job, job->out + first, ends[cell] - first))
            job->out_of_memory = true;
    }
}

bool order_elements(const kernels *code, const mesh_part *part, thread_pool *pool, element *out)
{
    const uint32_t count = part_element_count(part);
    const int bits_per_axis = choose_bits_per_axis(count);
    ordering job = {.code = code,
                    .part = part,
                    .out = out,
                    .grid = lay_out_grid(&part->bounds, bits_per_axis),
                    .fine_bits = 3 * bits_per_axis,
                    .count = count,
                    .shares = pool_threads(pool)};
    if (count <= MOST_IN_ONE_CELL) {
        copy_elements(part, 0, count, out);
        return count <= CLUSTER_SIZE || sort_in_place(&job, out, count);
    }

    job.fine_bits -= COARSE_BITS;
    job.cells = memory_allocate(count, sizeof *job.cells);
    job.places = memory_allocate_zeroed(job.shares, COARSE_CELLS * sizeof *job.places);
    job.out_of_memory = !job.cells || !job.places;
    if (!job.out_of_memory) {
        pool_run(pool, job.shares, count_share, &job);
        radix_counts_to_places(job.places, job.shares, COARSE_BITS);
        pool_run(pool, job.shares, deal_share, &job);
        pool_run_ranges(pool, COARSE_CELLS, 8, sort_cells, &job);
    }
    free(job.cells);
    free(job.places);
    return !job.out_of_memory;
}
