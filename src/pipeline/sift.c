/* Bins a cluster that spreads over many tiles, as those of a building do, by its triangles.
 *
 * Most of those tiles would find nothing to draw, and the rest only a few triangles. So the cluster
 * is projected once here, and each cell gets an entry for just the triangles that face the right
 * way and reach it, with a box and a depth that are theirs alone.
 */
#include "pipeline/cells.h"
#include "pipeline/setup.h"
#include "pipeline/transform.h"

enum { MOST_CELLS_EACH_WAY = 32 };

/* A vector of triangles. Those that need clipping keep the whole cluster's box and key. */
typedef struct outline {
    vfloat3 view[3];
    lane_box box;
    vint nearest_key;
    vfloat3 plane; /* Roughly, nearness is its dot product with (column, row, 1). */
    vmask lanes, unclipped;
} outline;

/* What some triangles span, gathered in lanes. Far ends are negated, so that all are minima. */
typedef struct span {
    vint left, top, minus_right, minus_bottom, minus_key;
} span;

LANE_INLINE span empty_span(void)
{
    const vint most = int_splat(INT16_MAX);
    return (span){most, most, most, most, int_splat(0)};
}

LANE_INLINE vint lower(vint so_far, vmask lanes, vint next)
{
    return int_select(lanes, int_minimum(so_far, next), so_far);
}

LANE_INLINE span widen_span(span s, vmask lanes, const lane_box *box, vint keys)
{
    return (span){lower(s.left, lanes, box->left), lower(s.top, lanes, box->top),
                  lower(s.minus_right, lanes, -box->right),
                  lower(s.minus_bottom, lanes, -box->bottom), lower(s.minus_key, lanes, -keys)};
}

LANE_INLINE pixel_box box_of_span(span s)
{
    return (pixel_box){(int16_t)least_lane(s.left), (int16_t)least_lane(s.top),
                       (int16_t)-least_lane(s.minus_right), (int16_t)-least_lane(s.minus_bottom)};
}

/* On the plane n·p = d, 1/z is n·(x/h, y/h, 1)/d in perspective, and otherwise z is linear. */
LANE_INLINE vfloat3 find_nearness_plane(const pass *job, const vfloat3 view[3])
{
    const vfloat3 n = cross3(sub3(view[1], view[0]), sub3(view[2], view[0]));
    const vfloat d = dot3(n, view[0]);
    const vfloat scale = job->lens.perspective ? NEAREST_DEPTH / d : 1 / n.z;
    const unprojection columns = unprojection_of(job, 0), rows = unprojection_of(job, 1);
    const vfloat per_column = n.x * scale * columns.scale, per_row = n.y * scale * rows.scale;
    const vfloat ahead = (job->lens.perspective ? n.z : n.z - d) * scale;
    return (vfloat3){per_column, per_row,
                     ahead - per_column * columns.middle - per_row * rows.middle};
}

/* For the order of drawing. A wall's nearest corner may be far from the cell in hand. */
LANE_INLINE vint key_in_middle(const outline *of, const lane_box *box)
{
    const vfloat nearness = (of->plane.x * to_float(box->left + box->right) +
                             of->plane.y * to_float(box->top + box->bottom)) *
                                0.5F +
                            of->plane.z;
    return int_minimum(depth_key(saturate(nearness), int_splat(1)), of->nearest_key);
}

LANE_INLINE void find_outline(const pass *job, const bin_entry *whole, vmask lanes, outline *out)
{
    screen_vertex projected[3], c[3];
    const vmask is_whole = project_corners(&job->lens, out->view, projected);
    move_origin(job, 0, 0, is_whole, projected, c);
    const lane_box own = WITH_SAMPLES(job->samples, find_box, c);
    const vint first = int_splat(0), last = int_splat(INT16_MAX);
    out->box =
        (lane_box){int_select(is_whole, own.left, first), int_select(is_whole, own.top, first),
                   int_select(is_whole, own.right, last), int_select(is_whole, own.bottom, last)};
    const vfloat nearest = maximum(c[0].nearness, maximum(c[1].nearness, c[2].nearness));
    out->nearest_key =
        int_select(is_whole, depth_key(nearest, int_splat(1)), int_splat(whole->nearest_key));

    out->plane = find_nearness_plane(job, out->view);

    const vmask shows = is_whole & shows_a_side(&job->draws[whole->draw], find_twice_area(c));
    out->unclipped = lanes & mask_not(is_whole);
    if (any(out->unclipped))
        out->unclipped &= mask_not(misses_box(job, whole->box, out->view));
    out->lanes = ((lanes & shows) | out->unclipped) & trim_box(&out->box, whole->box);
}

/* Narrows an entry to the triangles that reach a cell. False if none does. */
LANE_INLINE bool fit_to_cell(const pass *job, const outline *outlines, uint32_t live_vectors,
                             pixel_box cell, bin_entry *entry)
{
    span reached = empty_span();
    vint minus_order = int_splat(0);
    entry->elements = 0;
    FOR_EACH_BIT (v, live_vectors) {
        lane_box box = outlines[v].box;
        vmask lanes = outlines[v].lanes & trim_box(&box, cell);
        if (any(outlines[v].unclipped))
            lanes &= mask_not(outlines[v].unclipped & misses_box(job, cell, outlines[v].view));
        entry->elements |= (uint64_t)mask_bits(lanes) << v * LANES;
        reached = widen_span(reached, lanes, &box, outlines[v].nearest_key);
        minus_order = lower(minus_order, lanes, -key_in_middle(&outlines[v], &box));
    }
    if (entry->elements == 0)
        return false;
    entry->box = box_of_span(reached);
    entry->nearest_key = -least_lane(reached.minus_key);
    entry->order_key = -least_lane(minus_order);
    return true;
}

void sift_cluster(const pass *job, const bin_grid *grid, const bin_entry *whole, workspace *work)
{
    const draw *source = &job->draws[whole->draw];
    const element_run run = cluster_elements(source->clusters, whole->cluster);
    outline outlines[CLUSTER_SIZE / LANES];
    for (uint32_t first = 0; first < run.count; first += LANES)
        transform_corners(source, run.first + first, outlines[first / LANES].view);

    uint32_t live_vectors = 0;
    span all = empty_span();
    for (uint32_t v = 0; v * LANES < run.count; v++) {
        outline *next = &outlines[v];
        find_outline(job, whole, first_lanes(run.count - v * LANES), next);
        live_vectors |= (uint32_t)any(next->lanes) << v;
        all = widen_span(all, next->lanes, &next->box, next->nearest_key);
    }
    if (live_vectors == 0)
        return;

    const cell_range cells = cells_under(job, box_of_span(all), MOST_CELLS_EACH_WAY);
    bin_entry entry = *whole;
    for (int32_t row = cells.top; row <= cells.bottom; row++) {
        for (int32_t column = cells.left; column <= cells.right; column++) {
            if (fit_to_cell(job, outlines, live_vectors, cell_box(job, cells.level, column, row),
                            &entry)) {
                add_to_cell(work, cell_index(grid, cells.level, column, row), &entry);
                work->sifted_entries++;
            }
        }
    }
}
