/* This instruction set's table of entry points. */
#include "pipeline/kernels.h"

#include "pipeline/stages.h"

extern const kernels kernels_of_this_target PER_TARGET(kernels);

const kernels kernels_of_this_target = {
    .find_morton_keys = find_morton_keys,
    .measure_clusters = measure_clusters,
    .pack_rows = pack_rows,
    .reduce_rows = reduce_rows,
    .pack_grey_row = pack_grey_row,
    .occlude_row = occlude_row,
    .smooth_row = smooth_row,
    .bin_clusters = bin_clusters,
    .draw_tile = draw_tile,
};
