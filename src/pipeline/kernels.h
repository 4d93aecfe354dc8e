/* The pipeline's entry points. Every file in this folder is compiled once for each instruction set.
 *
 * A pass first bins clusters (bin.c, sift.c). Then each tile is finished in cache (tile.c):
 *
 *   assemble.c     fetches a cluster's elements, one in each lane, and takes them through
 *     transform.h    mesh space to view space,
 *     clip.c         the near plane and the guard band,
 *     project.h      the divide by h,
 *     setup.h        edge functions and depth planes, and
 *     rasterize.c    coverage and the depth test, or specks.c for the smallest triangles.
 *   collect.c      lists the fragments that stayed visible, by material and triangle.
 *   shade.c        takes them in batches through
 *     interpolate.c  barycentric coordinates and attributes,
 *     sample.c       textures,
 *     surface.c      the material's parameters,
 *     ambient.c      light from all around, and
 *     light.c        punctual lights and their shadows.
 *   blend.c        orders the translucent fragments of each pixel.
 *   resolve.c      puts the background behind, and writes the pixels once.
 */
#ifndef PIPELINE_KERNELS_H
#define PIPELINE_KERNELS_H

#include "pipeline/workspace.h"

typedef struct kernels {
    /* Where each element's centre is along the curve through the grid. */
    void (*find_morton_keys)(const morton_grid *grid, const float *positions,
                             const element *elements, uint32_t count, uint32_t *keys);

    /* Fills in the fields of `count` clusters. */
    void (*measure_clusters)(const cluster_set *clusters, const float *positions, uint32_t first,
                             uint32_t count);

    /* Fill in rows of level 0 from a picture, or of another level from the one above. */
    void (*pack_rows)(const texture *image, const texture_source *source, uint32_t first,
                      uint32_t end);
    void (*reduce_rows)(const texture *image, uint32_t level, uint32_t first, uint32_t end);

    /* Fills in a row of level 0 with grey, from linear values that are MEMORY_SLACK readable. */
    void (*pack_grey_row)(const texture *image, const float *values, uint32_t row);

    /* From the depths and normals in the pass's target, a row of noisy openness; and from all of
     * that, a smooth row. */
    void (*occlude_row)(const pass *job, float *noisy, uint32_t row);
    void (*smooth_row)(const pass *job, const float *noisy, float *openness, uint32_t row);

    /* Bins `count` of a draw's clusters into the thread's own bins. */
    void (*bin_clusters)(const pass *job, const bin_grid *grid, uint32_t draw_index, uint32_t first,
                         uint32_t count, workspace *work);

    /* Draws a tile from the bins of all `threads`, in the workspace of the one that calls. */
    void (*draw_tile)(const pass *job, const bin_grid *grid, workspace *workspaces,
                      uint32_t threads, uint32_t thread, uint32_t tile_index);
} kernels;

extern const kernels kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;

#endif
