/* Binning: which clusters can touch which tiles.
 *
 * Only clusters are binned, never triangles. A tile transforms its clusters' vertices itself, which
 * repeats a little work at tile borders and saves writing every triangle to memory and back.
 */
#include "pipeline/buckets.h"
#include "pipeline/cells.h"
#include "pipeline/project.h"
#include "pipeline/transform.h"

#include <math.h>

/* For each thread. Past it, clusters are binned whole, which takes at most four entries each. */
enum { SIFTED_ENTRY_BUDGET = 1 << 19 };

LANE_INLINE vfloat load_field(const cluster_set *clusters, size_t field, uint32_t first)
{
    return load(clusters->fields + field * clusters->cluster_count + first);
}

LANE_INLINE vfloat3 load_field3(const cluster_set *clusters, size_t field, uint32_t first)
{
    return (vfloat3){load_field(clusters, field, first), load_field(clusters, field + 1, first),
                     load_field(clusters, field + 2, first)};
}

/* Half the size of a box along one view axis. The slack exceeds the rounding error of transforming
 * any vertex, so that culling never changes a pixel. */
LANE_INLINE vfloat view_half_size(const float row[4], vfloat3 half_size, float reach)
{
    const float sizes[] = {fabsf(row[0]), fabsf(row[1]), fabsf(row[2])};
    const float slack = ((sizes[0] + sizes[1] + sizes[2]) * reach + fabsf(row[3])) * 0x1p-20F;
    return dot3(splat3(sizes), half_size) + slack;
}

/* The eye in mesh space as (x, y, z, h), up to a positive factor. It is the one point that the
 * projection's rows x, y and h all take to zero; a parallel camera's is a direction, with h = 0. */
static void find_eye(const draw *source, bool perspective, float eye[4])
{
    const float (*m)[4] = source->view_from_mesh;
    double minors[4], largest = 0;
    for (int skipped = 0; skipped < 4; skipped++) {
        const int a = skipped == 0, b = 1 + (skipped <= 1), c = 2 + (skipped <= 2);
        const double h[] = {perspective ? m[2][a] : 0, perspective ? m[2][b] : 0,
                            perspective ? m[2][c] : c == 3};
        const double minor = h[0] * ((double)m[0][b] * m[1][c] - (double)m[0][c] * m[1][b]) -
                             h[1] * ((double)m[0][a] * m[1][c] - (double)m[0][c] * m[1][a]) +
                             h[2] * ((double)m[0][a] * m[1][b] - (double)m[0][b] * m[1][a]);
        minors[skipped] = (skipped & 1) == source->mirrored ? -minor : minor;
        largest = fabs(minor) > largest ? fabs(minor) : largest;
    }
    for (int i = 0; i < 4; i++)
        eye[i] = largest > 0 ? (float)(minors[i] / largest) : 0;
}

/* Whether the eye is behind every plane whose normal is in the cone and which cuts the box. */
LANE_INLINE vmask faces_away(const cluster_set *clusters, uint32_t first, const float eye[4])
{
    const vfloat h = splat(eye[3]);
    const vfloat3 sight =
        sub3(scale3(load_field3(clusters, CLUSTER_CENTER, first), h), splat3(eye));
    const vfloat3 half_size = scale3(load_field3(clusters, CLUSTER_HALF_SIZE, first), h);
    const vfloat needed =
        load_field(clusters, CLUSTER_CONE_SINE, first) * square_root(dot3(sight, sight)) +
        square_root(dot3(half_size, half_size)) + 1e-15F;
    return less(needed, dot3(sight, load_field3(clusters, CLUSTER_CONE_AXIS, first)));
}

typedef struct pixel_range {
    vint first, last;
} pixel_range;

/* The pixels along one axis that x/h can reach, for x in a range and 1/h in another. */
LANE_INLINE pixel_range project_range(const pass *job, int axis, vfloat center, vfloat half_size,
                                      const vfloat over_h[2], float margin)
{
    const float size = (float)(axis == 0 ? job->width : job->height);
    const float middle = 0.5F * size + job->lens.center[axis], scale = job->lens.scale[axis];
    const vfloat low = center * scale - half_size * fabsf(scale);
    const vfloat high = center * scale + half_size * fabsf(scale);
    const vfloat first = minimum(low * over_h[0], low * over_h[1]) + (middle - margin);
    const vfloat last = maximum(high * over_h[0], high * over_h[1]) + (middle + margin);
    return (pixel_range){truncate_to_int(clamp(first, 0, size)),
                         truncate_to_int(clamp(last + 1, 0, size)) - 1};
}

/* Sifting costs about as much as one visit by a tile, so it pays from four tiles on, unless the
 * cluster is so small that it can only just reach them. */
static bool is_wide(cell_range cells, pixel_box box)
{
    return cells.level > 0 || (cells.right > cells.left && cells.bottom > cells.top &&
                               box.right - box.left > TILE_WIDTH / 2);
}

static void add_entry(const pass *job, const bin_grid *grid, const bin_entry *entry,
                      workspace *work)
{
    const cell_range cells = cells_under(job, entry->box, 2);
    if (is_wide(cells, entry->box) &&
        job->draws[entry->draw].geometry->topology == CHIRAL_TRIANGLES &&
        work->sifted_entries < SIFTED_ENTRY_BUDGET) {
        sift_cluster(job, grid, entry, work);
        return;
    }
    for (int32_t row = cells.top; row <= cells.bottom; row++)
        for (int32_t column = cells.left; column <= cells.right; column++)
            add_to_cell(work, cell_index(grid, cells.level, column, row), entry);
}

void bin_clusters(const pass *job, const bin_grid *grid, uint32_t draw_index, uint32_t first,
                  uint32_t count, workspace *work)
{
    const draw *source = &job->draws[draw_index];
    const cluster_set *clusters = source->clusters;
    const projection *lens = &job->lens;
    const float (*m)[4] = source->view_from_mesh;
    /* A widened point or line reaches up to √2 radii from its ends. */
    const float radius = stroke_radius(job, source), margin = 0.02F + 1.5F * radius;
    const bool cull_backs = !source->material->two_sided && clusters->cluster_count > 1;
    float eye[4];
    if (cull_backs)
        find_eye(source, lens->perspective, eye);

    for (const uint32_t end = first + count; first < end; first += LANES) {
        const vfloat3 center = transform_point(m, load_field3(clusters, CLUSTER_CENTER, first));
        const vfloat3 half_size = load_field3(clusters, CLUSTER_HALF_SIZE, first);
        const vfloat half_depth = view_half_size(m[2], half_size, clusters->reach);
        const vfloat nearest = at_least(center.z - half_depth, lens->near_depth);
        const vfloat farthest = at_most(center.z + half_depth, lens->far_depth);
        const vfloat over_h[] = {inverse_h(lens, nearest), inverse_h(lens, farthest)};
        const pixel_range x = project_range(
            job, 0, center.x, view_half_size(m[0], half_size, clusters->reach), over_h, margin);
        const pixel_range y = project_range(
            job, 1, center.y, view_half_size(m[1], half_size, clusters->reach), over_h, margin);

        vmask culled =
            less(farthest, nearest) | int_less(x.last, x.first) | int_less(y.last, y.first);
        if (cull_backs)
            culled |= faces_away(clusters, first, eye);
        const vint keys = key_at_depth(lens, nearest, radius);
        FOR_EACH_BIT (lane, mask_bits(first_lanes(end - first) & mask_not(culled))) {
            const pixel_box box = {(int16_t)x.first[lane], (int16_t)y.first[lane],
                                   (int16_t)x.last[lane], (int16_t)y.last[lane]};
            const bin_entry entry = {cluster_bits(clusters, first + lane),
                                     draw_index,
                                     first + lane,
                                     keys[lane],
                                     keys[lane],
                                     box};
            add_entry(job, grid, &entry, work);
        }
    }
}

static void take_entries(tile *area, const bin_list *cell)
{
    workspace *work = area->work;
    if (!WORKSPACE_RESERVE(work, entries, work->entries.count + cell->count))
        return;
    const pixel_box whole = {0, 0, (int16_t)(area->width - 1), (int16_t)(area->height - 1)};
    for (size_t i = 0; i < cell->count; i++) {
        bin_entry entry = cell->items[i];
        entry.box = box_overlap(box_shift(entry.box, -area->left, -area->top), whole);
        work->entries.items[work->entries.count] = entry;
        work->entries.count += !box_is_empty(entry.box);
    }
}

/* The order only decides how much is culled, so one pass of a bucket sort is exact enough. */
static void sort_entries(tile *area)
{
    workspace *work = area->work;
    const bin_entry *entries = work->entries.items;
    const size_t count = work->entries.count;
    if (!WORKSPACE_RESERVE(work, sorted_entries, count))
        return;

    int32_t nearest = 0, farthest = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        nearest = entries[i].order_key > nearest ? entries[i].order_key : nearest;
        farthest = entries[i].order_key < farthest ? entries[i].order_key : farthest;
        area->active = box_around(area->active, entries[i].box);
    }
    /* Whatever is 1,000 times nearer than the farthest shares the first bucket. */
    const int32_t span = nearest - farthest < 10 << 24 ? nearest - farthest : 10 << 24;
    const int32_t step = span / BUCKET_COUNT + 1;
    const int shift = 32 - __builtin_clz((uint32_t)step);
#define DEPTH_BUCKET(entry)                                                                        \
    ((entry).order_key - farthest < span ? (span - ((entry).order_key - farthest)) >> shift : 0)
    BUCKET_SORT(work->sorted_entries.items, entries, count, DEPTH_BUCKET);
    work->sorted_entries.count = count;
}

void find_clusters(tile *area, const bin_grid *grid, const workspace *workspaces, uint32_t threads)
{
    const int32_t column = area->left / TILE_WIDTH,
                  row = area->top / (int32_t)area->job->tile_height;
    area->work->entries.count = area->work->sorted_entries.count = 0;
    area->active = box_empty();
    for (uint32_t level = 0; level < grid->level_count; level++) {
        const size_t cell = cell_index(grid, level, column >> level, row >> level);
        for (uint32_t thread = 0; thread < threads; thread++)
            take_entries(area, &workspaces[thread].bins.items[cell]);
    }
    if (area->work->entries.count > 0)
        sort_entries(area);
}
