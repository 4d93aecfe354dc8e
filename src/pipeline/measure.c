/* What clusters are made from and culled by: each element's place on a Morton curve, and each
 * cluster's box and cone of normals. None of it changes a pixel. */
#include "pipeline/stages.h"
#include "pipeline/transform.h"

#include <float.h>

LANE_INLINE void fetch_corners(const float *positions, const element *first, vfloat3 corners[3])
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        corners[i] = gather_corner3(positions, first, i);
}

/* The cell's number along one axis, with two zeros after each of its ten bits. */
LANE_INLINE vint spread_cell(const morton_grid *grid, vfloat cell)
{
    vint bits = truncate_to_int(clamp(cell, 0, grid->last_cell));
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

void find_morton_keys(const morton_grid *grid, const float *positions, const element *elements,
                      uint32_t count, uint32_t *keys)
{
    element last[LANES];
    for (uint32_t first = 0; first < count; first += LANES) {
        const uint32_t left = count - first;
        for (uint32_t lane = 0; left < LANES && lane < LANES; lane++)
            last[lane] = elements[first + (lane < left ? lane : 0)];
        vfloat3 c[3];
        fetch_corners(positions, left < LANES ? last : elements + first, c);
        const vfloat3 center = scale3(add3(c[0], add3(c[1], c[2])), splat(1 / 3.F));
        const vfloat3 cell = scale3(sub3(center, splat3(grid->low)), splat(grid->cells_per_unit));
        store_first(keys + first,
                    spread_cell(grid, cell.x) | spread_cell(grid, cell.y) << 1 |
                        spread_cell(grid, cell.z) << 2,
                    left);
    }
}

LANE_INLINE vfloat3 minimum3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}

LANE_INLINE vfloat3 maximum3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

LANE_INLINE vfloat3 swap_lanes3(vfloat3 v, int32_t distance)
{
    return (vfloat3){(vfloat)swap_lanes((vint)v.x, distance),
                     (vfloat)swap_lanes((vint)v.y, distance),
                     (vfloat)swap_lanes((vint)v.z, distance)};
}

/* The sine of the half angle of the cone around a unit axis that holds all the normals. A triangle
 * without area has no normal, and shuts the cone off. */
LANE_INLINE vfloat cone_sine(const vfloat3 *normals, size_t count, vfloat3 axis)
{
    vfloat cosine = splat(1);
    for (size_t i = 0; i < count; i++)
        cosine = minimum(dot3(normals[i], axis), cosine);
#pragma GCC unroll 4
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2)
        cosine = minimum(cosine, (vfloat)swap_lanes((vint)cosine, distance));
    return choose(less(splat(0.01F), cosine), square_root(at_least(1 - square(cosine), 0)) + 0.002F,
                  splat(2));
}

LANE_INLINE void measure_cluster(const cluster_set *clusters, const float *positions,
                                 uint32_t cluster)
{
    const element_run run = cluster_elements(clusters, cluster);
    const size_t count = (run.count + LANES - 1) / LANES;
    vfloat3 corners[CLUSTER_SIZE / LANES][3], normals[CLUSTER_SIZE / LANES];
    for (size_t i = 0; i < count; i++)
        fetch_corners(positions, run.first + i * LANES, corners[i]);

    vfloat3 low = grey(splat(FLT_MAX)), high = grey(splat(-FLT_MAX)), axis = grey(splat(0));
    for (size_t i = 0; i < count; i++) {
        const vfloat3 a = corners[i][0], b = corners[i][1], c = corners[i][2];
        low = minimum3(low, minimum3(a, minimum3(b, c)));
        high = maximum3(high, maximum3(a, maximum3(b, c)));
        normals[i] = unit_cross3(sub3(b, a), sub3(c, a));
        axis = add3(axis, normals[i]);
    }
#pragma GCC unroll 4
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2) {
        low = minimum3(low, swap_lanes3(low, distance));
        high = maximum3(high, swap_lanes3(high, distance));
        axis = add3(axis, swap_lanes3(axis, distance));
    }
    axis = normalize3(axis);

    const vfloat3 center = add3(scale3(low, splat(0.5F)), scale3(high, splat(0.5F)));
    const vfloat3 half = sub3(high, center);
    const vfloat fields[CLUSTER_FIELDS] = {
        center.x, center.y, center.z, half.x, half.y,
        half.z,   axis.x,   axis.y,   axis.z, cone_sine(normals, count, axis)};
#pragma GCC unroll 10
    for (size_t field = 0; field < CLUSTER_FIELDS; field++)
        clusters->fields[field * clusters->cluster_count + cluster] = fields[field][0];
}

void measure_clusters(const cluster_set *clusters, const float *positions, uint32_t first,
                      uint32_t count)
{
    for (uint32_t cluster = first; cluster < first + count; cluster++)
        measure_cluster(clusters, positions, cluster);
}
