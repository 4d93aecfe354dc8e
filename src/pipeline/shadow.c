/* Looks fragments up in a light's shadow maps.
 *
 * A filter that compares neighbouring texels with a fragment's own depth makes a tilted surface
 * shadow itself. There are two remedies, both measured in the map's texels at that place, so they
 * suit every scale of scene:
 *
 * - A curved or finely divided surface is moved off itself by the filter's reach.
 * - On a large flat face that would let light in at the corners of a room. Its plane is known
 *   exactly, so each texel is compared with the plane, and the blur is kept to the lit side.
 */
#include "pipeline/project.h"
#include "pipeline/shader.h"
#include "pipeline/transform.h"

/* A coarse mesh with smooth normals would shadow itself in facets where the light grazes it. Lift
 * each point to the curved surface that the normals imply (Hanika, "Hacking the shadow terminator",
 * 2021). */
void prepare_shadows(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const slot_window window = window_of(state, f);
        const vfloat3 zero = grey(splat(0));
        const vfloat3 edges[] = {zero, fetch_corner(window, PLANE_POSITION, 1),
                                 fetch_corner(window, PLANE_POSITION, 2)};
        const vfloat3 face = {fetch_plane(window, PLANE_FACE_NORMAL),
                              fetch_plane(window, PLANE_FACE_NORMAL + 1),
                              fetch_plane(window, PLANE_FACE_NORMAL + 2)};
        const vfloat facing = dot3(face, interpolate3(window, f, PLANE_NORMAL));
        f->face_normal = choose3(is_negative(facing), sub3(zero, face), face);

        const vfloat3 inward = add3(scale3(edges[1], f->beta), scale3(edges[2], f->gamma));
        const vfloat weights[] = {at_least(1 - (f->beta + f->gamma), 0), f->beta, f->gamma};
        const vfloat3 first_normal = fetch_corner(window, PLANE_NORMAL, 0);
        vfloat3 lifts[3];
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            const vfloat3 normal =
                scale3(i ? add3(first_normal, fetch_corner(window, PLANE_NORMAL, i)) : first_normal,
                       fetch_plane(window, PLANE_OVER_NORMAL_LENGTH + i));
            const vfloat below = at_least(dot3(sub3(edges[i], inward), normal), 0);
            lifts[i] = scale3(normal, below * weights[i]);
        }
        f->flat_width = fetch_plane(window, PLANE_FLAT_WIDTH);
        f->lifted_position = add3(position_of(state, f), add3(lifts[0], add3(lifts[1], lifts[2])));
    }
}

/* A fragment as a map sees it. */
typedef struct receiver {
    vint first_texel;    /* Of the 4×4 that the filter overlaps. */
    vfloat across, down; /* How far into that texel the filter starts. */
    vfloat nearness;
    slope per_texel; /* Of its nearness. */
    vfloat flatness;
    vmask is_covered;
} receiver;

LANE_INLINE void place_filter(const shadow_map *map, vfloat x, vfloat y, receiver *at)
{
    const float last = (float)map->side - 4;
    const vfloat left = clamp(x - 1.5F, 0, last), top = clamp(y - 1.5F, 0, last);
    const vint column = truncate_to_int(left), row = truncate_to_int(top);
    at->first_texel = row * (int32_t)map->side + column;
    at->across = left - to_float(column);
    at->down = top - to_float(row);
}

/* A map is larger than the caches. Neighbouring lanes share most of their rows. */
LANE_INLINE void prefetch_filter(const shadow_map *map, const receiver *at)
{
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        const int32_t *keys = map->keys + at->first_texel[lane] + (lane & 1) * 3;
        prefetch(keys + (lane & 1) * map->side);
        prefetch(keys + (2 + (lane & 1)) * map->side);
    }
}

/* The share of the 3×3 texels around the receiver that are no nearer to the light than it. */
LANE_INLINE vfloat filter_shadow(const shadow_map *map, const receiver *at)
{
    const vfloat across = at->across, down = at->down;
    const vfloat column_weights[] = {1 - across, splat(1), splat(1), across};
    const vfloat row_weights[] = {1 - down, splat(1), splat(1), down};
    const vint *index = &at->first_texel;
    vfloat lit = splat(0);
#pragma GCC unroll 4
    for (int y = 0; y < 4; y++) {
        READ_AGAIN(index);
        const vquad keys = gather_quads_at(map->keys + y * map->side, index, sizeof *map->keys);
        const vfloat row_rise = ((float)y - 1 - down) * at->per_texel.y;
        vfloat lit_in_row = splat(0);
#pragma GCC unroll 4
        for (int x = 0; x < 4; x++) {
            const vfloat own =
                at->nearness + (row_rise + ((float)x - 1 - across) * at->per_texel.x);
            lit_in_row += choose(less(at_least(own, 0), (vfloat)(keys.word[x] >> 1)), splat(0),
                                 column_weights[x]);
        }
        lit += row_weights[y] * lit_in_row;
    }
    return lit * (1.F / 9);
}

/* For the open lanes. Where the map covers none of them, only `is_covered` is set. */
LANE_INLINE void find_receiver(const shadow_map *map, const fragments *f, vmask open, receiver *at)
{
    const projection *lens = &map->lens;
    const vfloat3 point = transform_point(map->light_from_view, f->lifted_position);
    const vfloat3 normal =
        scale3(transform_direction(map->light_from_view, f->face_normal), splat(map->view_units));
    const vfloat texel_size = homogeneous_h(lens, point.z) * (1 / lens->scale[0]);
    const vfloat cosine = dot3(f->face_normal, f->to_light);
    const vfloat flatness = saturate(f->flat_width / (texel_size * (6 * map->view_units)) - 0.5F) *
                            saturate(50 * cosine - 0.5F);

    /* Across the filter, a face rises towards the light by the reach times the tangent of its tilt.
     * Moving along its normal clears that with the sine. */
    const vfloat clearance =
        0.25F + (1 - flatness) * (0.5F + 2.6F * square_root(at_least(1 - square(cosine), 0)));
    const vfloat3 moved = add_scaled3(point, normal, texel_size * clearance);
    const vfloat3 screen = project(lens, moved);
    const float middle = 0.5F * (float)map->side;
    at->is_covered = open & less(splat(lens->near_depth), moved.z) &
                     less(maximum(absolute(screen.x), absolute(screen.y)), splat(middle - 2));
    if (!any(at->is_covered))
        return;

    /* On the plane normal·p = d, 1/z is normal·(x/z, y/z, 1) / d. */
    const vfloat tilt = lens->perspective ? NEAREST_DEPTH / dot3(normal, moved) : 1 / normal.z;
    const vfloat rise = choose(is_positive(flatness), tilt * flatness, splat(0));
    at->nearness = screen.z * (1 + 0x1p-21F);
    at->per_texel =
        (slope){normal.x * rise * (1 / lens->scale[0]), normal.y * rise * (1 / lens->scale[1])};
    at->flatness = flatness;
    place_filter(map, screen.x + middle, screen.y + middle, at);
}

LANE_INLINE vfloat lit_share(const shadow_map *map, const receiver *at)
{
    const vfloat dark_share = 0.56F * at->flatness;
    return choose(at->is_covered,
                  saturate((filter_shadow(map, at) - dark_share) / (1 - dark_share)), splat(1));
}

/* The first map that covers a fragment decides. */
void cast_shadows(shader *state, const light *source)
{
    const size_t count = (size_t)(state->end - state->batch);
    vmask open[BATCH_SIZE / LANES];
    for (size_t i = 0; i < count; i++)
        open[i] = first_lanes(LANES);
    for (const shadow_map *map = source->shadow_maps;
         map < source->shadow_maps + source->shadow_map_count; map++) {
        receiver receivers[BATCH_SIZE / LANES];
        uint32_t covered_vectors = 0;
        for (size_t i = 0; i < count; i++) {
            if (!any(open[i]))
                continue;
            find_receiver(map, &state->batch[i], open[i], &receivers[i]);
            open[i] &= mask_not(receivers[i].is_covered);
            covered_vectors |= (uint32_t)any(receivers[i].is_covered) << i;
        }
        FOR_EACH_BIT (i, covered_vectors)
            prefetch_filter(map, &receivers[i]);
        FOR_EACH_BIT (i, covered_vectors)
            state->batch[i].irradiance =
                scale3(state->batch[i].irradiance, lit_share(map, &receivers[i]));
    }
}
