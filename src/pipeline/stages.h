/* A tile as it is being drawn, and the stages that decide what is visible in it. */
#ifndef PIPELINE_STAGES_H
#define PIPELINE_STAGES_H

#include "pipeline/workspace.h"
#include "simd/maths.h"

/* A block has one pixel for each lane. */
enum {
    BLOCK_WIDTH_BITS = LANES == 4 ? 1 : 2,
    BLOCK_HEIGHT_BITS = LANES == 16 ? 2 : 1,
    BLOCK_WIDTH = 1 << BLOCK_WIDTH_BITS,
    BLOCK_HEIGHT = 1 << BLOCK_HEIGHT_BITS,
    BLOCK_COLUMNS = TILE_WIDTH / BLOCK_WIDTH
};

enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS, NO_ID = INT32_MAX };

/* A pixel is counted row by row within its tile.
 *
 * The four bytes of a hit are its block's first column, its triangle's place in the packet, its
 * block's first row, and its element's place in the cluster. A triangle's hits are consecutive.
 *
 * A dot holds where its pixel is in the keys, and in its top byte its element's place.
 *
 * A fragment is one element in one pixel: it holds the pixel, a bit for each sample that the
 * element covers, and in its top byte the element's place. */
enum {
    HIT_TRIANGLE_SHIFT = 8,
    HIT_ROW_SHIFT = 16,
    HIT_ELEMENT_SHIFT = 24,
    PIXEL_MASK = 0xffff,
    FRAGMENT_SAMPLES_SHIFT = 16
};

typedef struct tile {
    const pass *job;
    workspace *work;
    int32_t left, top, width, height; /* In the picture. */
    pixel_box active;                 /* Within the tile: nothing is drawn outside it. */
    bool has_layers;                  /* The workspace's transmittance is in use. */
} tile;

/* Columns in the low halves and rows in the high ones: of a hit's first pixel, and of all its
 * pixels. */
LANE_INLINE vhalves hit_corner(vint hits)
{
    return (vhalves)(hits & (0xff << HIT_ROW_SHIFT | 0xff));
}

LANE_INLINE vhalves hit_pixels(vint hits)
{
    return hit_corner(hits) |
           pair_halves(lane_numbers() & (BLOCK_WIDTH - 1), lane_numbers() >> BLOCK_WIDTH_BITS);
}

/* These take a pixel or a fragment. */
LANE_INLINE vint tile_column(vint pixel)
{
    return pixel & (TILE_WIDTH - 1);
}

LANE_INLINE vint tile_row(vint pixel)
{
    return (pixel & PIXEL_MASK) >> TILE_WIDTH_BITS;
}

LANE_INLINE vint picture_column(const tile *area, vint pixel)
{
    return tile_column(pixel) + area->left;
}

LANE_INLINE vint picture_row(const tile *area, vint pixel)
{
    return tile_row(pixel) + area->top;
}

/* A pixel's place in a buffer of the whole picture. Blocks can hang over its edge. */
LANE_INLINE vint picture_index(const tile *area, vint pixel)
{
    const int32_t width = (int32_t)area->job->width, height = (int32_t)area->job->height;
    return int_minimum(picture_row(area, pixel), int_splat(height - 1)) * width +
           int_minimum(picture_column(area, pixel), int_splat(width - 1));
}

/* Where a block's first sample is in the keys and the IDs. */
LANE_INLINE size_t block_offset(uint32_t block_x, uint32_t block_y, uint32_t samples)
{
    return (size_t)(block_y * BLOCK_COLUMNS + block_x) * samples * LANES;
}

LANE_INLINE size_t hit_offset(hit block, uint32_t samples)
{
    return ((size_t)(block >> HIT_ROW_SHIFT & 0xff) * TILE_WIDTH +
            (size_t)(block & 0xff) * BLOCK_HEIGHT) *
           samples;
}

/* A pixel's place in the keys has the bits of its column and row in another order. These take hits
 * that name single pixels, and dots, in a pass of one sample. */
LANE_INLINE vint dots_of_hits(vint hits)
{
    const vhalves pixels = hit_corner(hits);
    const vhalves within =
        pixels & pair_halves(int_splat(BLOCK_WIDTH - 1), int_splat(BLOCK_HEIGHT - 1));
    return dot_halves(pixels ^ within,
                      pair_halves(int_splat(BLOCK_HEIGHT), int_splat(TILE_WIDTH))) +
           dot_halves(within, pair_halves(int_splat(1), int_splat(BLOCK_WIDTH))) +
           (hits & ~((1 << HIT_ELEMENT_SHIFT) - 1));
}

LANE_INLINE vint fragments_of_dots(vint dots)
{
    const int32_t lane_row = LANES - BLOCK_WIDTH, block_column = (BLOCK_COLUMNS - 1) * LANES;
    return (dots & ~(lane_row | block_column)) | (dots & block_column) >> BLOCK_HEIGHT_BITS |
           (dots & lane_row) << (TILE_WIDTH_BITS - BLOCK_WIDTH_BITS) | 1 << FRAGMENT_SAMPLES_SHIFT;
}

/* Subpixels from the pixel's top left corner: Vulkan's standard sample locations. */
LANE_INLINE int32_t sample_offset(uint32_t samples, uint32_t sample, int axis)
{
    static const uint8_t sixteenths[][2] = {{8, 8}, {6, 2},   {14, 6}, {2, 10}, {10, 14},
                                            {9, 5}, {7, 11},  {13, 9}, {5, 3},  {3, 13},
                                            {1, 7}, {11, 15}, {15, 1}};
    const uint32_t first = samples == 1 ? 0 : samples == 4 ? 1 : 5;
    return sixteenths[first + sample][axis] * (SUBPIXELS / 16);
}

/* Calls an inline function with the number of samples as a constant last argument, so that its
 * loops over samples unroll. */
#define WITH_SAMPLES(samples, function, ...)                                                       \
    ((samples) == 1   ? function(__VA_ARGS__, 1)                                                   \
     : (samples) == 4 ? function(__VA_ARGS__, 4)                                                   \
                      : function(__VA_ARGS__, 8))

/* Subpixels from the middle of the picture, and nearness (see project.h). */
typedef struct screen_vertex {
    vint x, y;
    vfloat nearness;
} screen_vertex;

/* One number for each triangle of a packet. */
typedef union packet_ints {
    vint vectors[CLUSTER_SIZE / LANES];
    int32_t of[CLUSTER_SIZE];
} packet_ints;

typedef union packet_floats {
    vfloat vectors[CLUSTER_SIZE / LANES];
    float of[CLUSTER_SIZE];
} packet_floats;

/* A cluster's worth of triangles on the screen, in vectors, and the elements that they come from.
 * Each step works through all the vectors before the next begins, so that they overlap. */
typedef struct packet {
    const draw *source;
    bool may_overlap; /* Rounding may make two triangles of one element cover the same sample. */
    uint32_t vector_count;
    struct packet_vector {
        screen_vertex corners[3];
        vint places; /* Of the elements, in the cluster. */
        vmask lanes;
    } vectors[CLUSTER_SIZE / LANES];
    packet_ints ids;
} packet;

/* The entry points: see kernels.h. */
void find_morton_keys(const morton_grid *grid, const float *positions, const element *elements,
                      uint32_t count, uint32_t *keys) PER_TARGET(find_morton_keys);
void measure_clusters(const cluster_set *clusters, const float *positions, uint32_t first,
                      uint32_t count) PER_TARGET(measure_clusters);
void pack_rows(const texture *image, const texture_source *source, uint32_t first, uint32_t end)
    PER_TARGET(pack_rows);
void reduce_rows(const texture *image, uint32_t level, uint32_t first, uint32_t end)
    PER_TARGET(reduce_rows);
void pack_grey_row(const texture *image, const float *values, uint32_t row)
    PER_TARGET(pack_grey_row);
void occlude_row(const pass *job, float *noisy, uint32_t row) PER_TARGET(occlude_row);
void smooth_row(const pass *job, const float *noisy, float *openness, uint32_t row)
    PER_TARGET(smooth_row);
void bin_clusters(const pass *job, const bin_grid *grid, uint32_t draw_index, uint32_t first,
                  uint32_t count, workspace *work) PER_TARGET(bin_clusters);
void draw_tile(const pass *job, const bin_grid *grid, workspace *workspaces, uint32_t threads,
               uint32_t thread, uint32_t tile_index) PER_TARGET(draw_tile);

/* Bins a cluster of triangles by where each of them is. */
void sift_cluster(const pass *job, const bin_grid *grid, const bin_entry *whole, workspace *work)
    PER_TARGET(sift_cluster);

/* Fills the workspace's sorted_entries with the tile's clusters, roughly nearest first, with boxes
 * relative to the tile, and sets the tile's active box around them. */
void find_clusters(tile *area, const bin_grid *grid, const workspace *workspaces, uint32_t threads)
    PER_TARGET(find_clusters);

/* Appends the cluster's hits and dots. A solid draw writes its keys and IDs at once; any other
 * leaves them in hit_keys. Returns whether any element was drawn in several pieces. */
bool assemble_cluster(const tile *area, const bin_entry *entry) PER_TARGET(assemble_cluster);
/* Draws some lanes of the packet's last vector. */
void clip_triangles(const tile *area, const packet *uncut, const vfloat3 view[3], vmask lanes)
    PER_TARGET(clip_triangles);
void draw_triangles(const tile *area, const packet *triangles) PER_TARGET(draw_triangles);

/* Writes the keys and IDs that a visit left in hit_keys. */
void write_hits(const tile *area, const visit *hits) PER_TARGET(write_hits);

/* Append visits' fragments: the samples that still have their IDs, or those in hit_keys. */
void collect_visible(const tile *area, visit *visits, size_t count) PER_TARGET(collect_visible);
void collect_unwritten(const tile *area, visit *hits) PER_TARGET(collect_unwritten);

static inline void discard_fragments(workspace *work)
{
    work->fragments.count = work->fragment_slots.count = 0;
    work->slot_draws.count = work->slot_elements.count = 0;
}

/* Each of these uses up the collected fragments, which are all of one material. */
void shade_solid(const tile *area) PER_TARGET(shade_solid);
void shade_translucent(const tile *area) PER_TARGET(shade_translucent);
void cut_out(const tile *area, const visit *hits) PER_TARGET(cut_out);
void write_surfaces(const tile *area) PER_TARGET(write_surfaces);

/* Before and after shade_translucent. The first returns false if memory is out. */
bool start_layers(const tile *area) PER_TARGET(start_layers);
void blend_layers(const tile *area) PER_TARGET(blend_layers);

void clear_surfaces(const tile *area) PER_TARGET(clear_surfaces);
void resolve_color(const tile *area) PER_TARGET(resolve_color);
void resolve_facing(const tile *area) PER_TARGET(resolve_facing);
void resolve_keys(const tile *area) PER_TARGET(resolve_keys);

#endif
