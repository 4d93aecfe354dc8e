/* Ambient occlusion from a picture of depths and normals, both in view space.
 *
 * Each pixel looks at a spiral of others, and counts how high they stand above its tangent plane.
 * The spiral turns in a 4×4 pattern, which a blur of that size removes again.
 */
#include "pipeline/project.h"

enum { TAPS = 24, PATTERN = 4 };

/* As a share of the picture's shorter side, so that the look is the same at any scale. */
static constexpr float REACH = 0.11F;

typedef struct picture_point {
    vint index;
    vfloat3 position;
    vmask is_surface;
} picture_point;

LANE_INLINE picture_point find_point(const pass *job, vint x, vint y)
{
    const int32_t width = (int32_t)job->width, height = (int32_t)job->height;
    x = int_minimum(int_maximum(x, int_splat(0)), int_splat(width - 1));
    y = int_minimum(int_maximum(y, int_splat(0)), int_splat(height - 1));
    const vint index = y * width + x;
    const vfloat depth = (vfloat)gather(job->target.depth, index);
    const vfloat h = homogeneous_h(&job->lens, depth);
    return (picture_point){index,
                           {unproject(job, to_float(x) + 0.5F, 0) * h,
                            unproject(job, to_float(y) + 0.5F, 1) * h, depth},
                           is_positive(depth)};
}

LANE_INLINE vfloat3 facing_normal(const pass *job, const picture_point *point)
{
    const vfloat3 normal = gather3(job->target.normal, point->index);
    const vfloat away = job->lens.perspective ? dot3(normal, point->position) : normal.z;
    return scale3(normal, choose(is_positive(away), splat(-1), splat(1)));
}

LANE_INLINE vfloat pixel_size(const pass *job, const picture_point *point)
{
    return homogeneous_h(&job->lens, point->position.z) * (1 / job->lens.scale[0]);
}

void occlude_row(const pass *job, float *noisy, uint32_t row)
{
    /* Lengths are in columns, and the spiral is round even where pixels are not square. */
    const float rows_per_column = -job->lens.scale[1] / job->lens.scale[0];
    const float width = (float)job->width, height = (float)job->height / rows_per_column;
    const float reach = REACH * (width < height ? width : height);
    const vint y = int_splat((int32_t)row);
    for (uint32_t column = 0; column < job->width; column += LANES) {
        const vint x = lane_numbers() + (int32_t)column;
        const picture_point here = find_point(job, x, y);
        const vfloat3 normal = facing_normal(job, &here);
        const vfloat over_range = 1 / (2 * reach * pixel_size(job, &here));
        const vint place = (x & (PATTERN - 1)) + (y & (PATTERN - 1)) * PATTERN;
        const vfloat first_turn = to_float(place) * (1.F / (PATTERN * PATTERN));
        const vfloat first_step = (to_float(place * 7 & 15) + 0.5F) * (1.F / 16);

        vfloat blocked = splat(0);
        for (int tap = 0; tap < TAPS && any(here.is_surface); tap++) {
            const vfloat turns = first_turn + 0.381966F * (float)tap;
            const vfloat along = (first_step + (float)tap) * (1.F / TAPS);
            const vfloat distance = 1 + reach * along * square_root(along);
            const picture_point there =
                find_point(job, x + round_to_int(distance * cos_turns(turns)),
                           y + round_to_int(distance * rows_per_column * cos_turns(turns - 0.25F)));
            const vfloat3 offset = scale3(sub3(there.position, here.position), over_range);
            const vfloat distance_2 = dot3(offset, offset);
            const vfloat rise = saturate(dot3(normal, offset) * inverse_root(distance_2) - 0.12F);
            blocked += choose(there.is_surface, rise * saturate(1 - distance_2), splat(0));
        }
        const vfloat openness = square(saturate(1 - blocked * (1.45F / TAPS)));
        store_first(noisy + (size_t)row * job->width + column,
                    (vint)choose(here.is_surface, openness, splat(1)), job->width - column);
    }
}

/* Five pixels with half weight at the ends hold each phase of the pattern equally, and are centred.
 * Pixels off this one's tangent plane are another surface. A pixel whose centre shows nothing takes
 * from all, for the fragments that cover its edges. */
void smooth_row(const pass *job, const float *noisy, float *openness, uint32_t row)
{
    const vint y = int_splat((int32_t)row);
    for (uint32_t column = 0; column < job->width; column += LANES) {
        const vint x = lane_numbers() + (int32_t)column;
        const picture_point here = find_point(job, x, y);
        const vfloat3 normal = facing_normal(job, &here);
        const vfloat tolerance = 3 * pixel_size(job, &here);
        vfloat sum = splat(0), total = splat(0);
        for (int dy = -PATTERN / 2; dy <= PATTERN / 2; dy++) {
            for (int dx = -PATTERN / 2; dx <= PATTERN / 2; dx++) {
                const picture_point there = find_point(job, x + dx, y + dy);
                const vfloat off_plane =
                    absolute(dot3(normal, sub3(there.position, here.position)));
                const vmask counts =
                    there.is_surface & (less(off_plane, tolerance) | mask_not(here.is_surface));
                const float share = (dx * dx == 4 ? 0.5F : 1) * (dy * dy == 4 ? 0.5F : 1);
                const vfloat weight = choose(counts, splat(share), splat(0));
                sum += weight * (vfloat)gather(noisy, there.index);
                total += weight;
            }
        }
        store_first(openness + (size_t)row * job->width + column,
                    (vint)choose(is_positive(total), sum / total, splat(1)), job->width - column);
    }
}
