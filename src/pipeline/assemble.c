/* Takes a cluster's elements, one in each lane, from mesh space to the rasterizer. */
#include "pipeline/project.h"
#include "pipeline/transform.h"
#include "pipeline/widen.h"

/* A vector of elements. */
typedef struct element_lanes {
    vint places, ids;
    vmask lanes;
} element_lanes;

/* Projects the next vector of a packet, and returns whether any of it had to be clipped. */
LANE_INLINE bool submit(const tile *area, packet *triangles, const vfloat3 view[3],
                        element_lanes from)
{
    triangles->ids.vectors[triangles->vector_count] = from.ids;
    struct packet_vector *next = &triangles->vectors[triangles->vector_count++];
    const vmask whole = project_corners(&area->job->lens, view, next->corners);
    next->places = from.places;
    next->lanes = from.lanes & whole;
    if (!any(from.lanes & mask_not(whole)))
        return false;
    clip_triangles(area, triangles, (const vfloat3[]){view[0], view[1], view[2]},
                   from.lanes & mask_not(whole));
    return true;
}

/* Moves an end that is behind the near plane along the line, onto the plane. */
LANE_INLINE vfloat3 bring_in_front(vfloat3 end, vfloat3 other, float near_depth)
{
    vfloat3 cut = mix3(other, end, (other.z - near_depth) / (other.z - end.z));
    cut.z = splat(near_depth);
    return choose3(less(end.z, cut.z) & less(cut.z, other.z), cut, end);
}

/* A line becomes a rectangle of constant width on the screen, and a point is a line of no length.
 */
static void draw_widened(const tile *area, packet *triangles, vfloat3 start, vfloat3 end,
                         element_lanes from)
{
    const pass *job = area->job;
    const float radius = stroke_radius(job, triangles->source);
    line_axes axes = axes_at_angle(&job->lens, splat(1), splat(0));
    if (triangles->source->geometry->topology == CHIRAL_LINES) {
        axes = find_line_axes(&job->lens, start, end);
        start = bring_in_front(start, end, job->lens.near_depth);
        end = bring_in_front(end, start, job->lens.near_depth);
    }
    const vfloat at_start = homogeneous_h(&job->lens, start.z) * radius;
    const vfloat at_end = homogeneous_h(&job->lens, end.z) * radius;
    const vfloat3 tail = add_scaled3(start, axes.along, -at_start);
    const vfloat3 head = add_scaled3(end, axes.along, at_end);
    const vfloat3 strip[] = {
        add_scaled3(tail, axes.across, at_start), add_scaled3(tail, axes.across, -at_start),
        add_scaled3(head, axes.across, at_end), add_scaled3(head, axes.across, -at_end)};
    for (int half = 0; half < 2; half++)
        submit(area, triangles, strip + half, from);
    if (triangles->vector_count == COUNT_OF(triangles->vectors)) {
        draw_triangles(area, triangles);
        triangles->vector_count = 0;
    }
}

/* Some of a cluster's elements in a row, the last repeated up to a whole vector. */
typedef struct selection {
    element copies[CLUSTER_SIZE];
    uint32_t places[CLUSTER_SIZE + LANES];
    const element *first;
    uint32_t count;
} selection;

LANE_INLINE void select_elements(const element *all, uint64_t chosen, selection *out)
{
    uint32_t count = 0;
#pragma GCC unroll 4
    for (int32_t first = 0; first < CLUSTER_SIZE; first += LANES)
        count +=
            compress(out->places + count, mask_from_bits(chosen >> first & ((1U << LANES) - 1)),
                     lane_numbers() + first);
    out->count = count;
    out->first = all;
    if ((chosen & (chosen + 1)) == 0)
        return;
    const uint64_t last = (uint64_t)1 << (63 - __builtin_clzll(chosen));
    for (uint32_t first = 0; first < count; first += LANES) {
#pragma GCC unroll 16
        for (uint32_t lane = 0; lane < LANES; lane++, chosen &= chosen - 1)
            out->copies[first + lane] = all[__builtin_ctzll(chosen | last)];
    }
    out->first = out->copies;
}

bool assemble_cluster(const tile *area, const bin_entry *entry)
{
    const draw *source = &area->job->draws[entry->draw];
    packet triangles;
    triangles.source = source;
    triangles.may_overlap = source->geometry->topology == CHIRAL_LINES;
    triangles.vector_count = 0;

    selection chosen;
    select_elements(cluster_elements(source->clusters, entry->cluster).first, entry->elements,
                    &chosen);
    vfloat3 corners[CLUSTER_SIZE / LANES][3];
    for (uint32_t first = 0; first < chosen.count; first += LANES)
        transform_corners(source, chosen.first + first, corners[first / LANES]);

    bool has_pieces = source->geometry->topology != CHIRAL_TRIANGLES;
    for (uint32_t first = 0; first < chosen.count; first += LANES) {
        const vfloat3 *view = corners[first / LANES];
        const element_lanes from = {int_load(chosen.places + first),
                                    element_numbers(chosen.first + first) + source->first_id,
                                    first_lanes(chosen.count - first)};
        if (source->geometry->topology == CHIRAL_TRIANGLES)
            has_pieces |= submit(area, &triangles, view, from);
        else
            draw_widened(area, &triangles, view[0], view[1], from);
    }
    draw_triangles(area, &triangles);
    return has_pieces;
}
