/* What shows through glass: the backdrop, a picture of the scene without its transmissive surfaces,
 * looked up where the refracted line of sight leaves the volume. */
#include "pipeline/brdf.h"
#include "pipeline/project.h"
#include "pipeline/shader.h"
#include "pipeline/texel.h"

/* Snell's law. The index 0 stands for infinity. */
LANE_INLINE vfloat3 refract(const fragments *f, float ior)
{
    const float ratio = ior >= 1 ? 1 / ior : 0;
    const vfloat cosine = dot3(f->normal, f->to_eye);
    const vfloat inside = square_root(at_least(1 - ratio * ratio * (1 - square(cosine)), 0));
    return add_scaled3(scale3(f->to_eye, splat(-ratio)), f->normal, ratio * cosine - inside);
}

typedef struct backdrop_sample {
    vfloat3 radiance;
    vfloat alpha;
} backdrop_sample;

LANE_INLINE trilinear aim_at_backdrop(const texture *backdrop, vfloat x, vfloat y, vfloat level)
{
    return find_trilinear(backdrop, level, saturate(0.5F + x / backdrop->width[0]),
                          saturate(0.5F + y / backdrop->height[0]));
}

LANE_INLINE backdrop_sample halfway(backdrop_sample a, backdrop_sample b)
{
    return (backdrop_sample){scale3(add3(a.radiance, b.radiance), splat(0.5F)),
                             0.5F * (a.alpha + b.alpha)};
}

/* Four fetches around the point round off the blocks of a coarse level. For clear glass they would
 * all be the same. */
LANE_INLINE backdrop_sample fetch_backdrop(const texture *backdrop, vfloat3 screen, vfloat level)
{
    const vfloat reach = 0.5F * (power_of_two(level) - 1);
    const int count = any(is_positive(level)) ? 4 : 1;
    trilinear fetches[4];
    for (int corner = 0; corner < count; corner++)
        fetches[corner] = aim_at_backdrop(backdrop, screen.x + (corner & 1 ? reach : -reach),
                                          screen.y + (corner & 2 ? reach : -reach), level);
    backdrop_sample seen[4];
    for (int corner = 0; corner < count; corner++) {
        const texel_sum sum = fetch_trilinear(backdrop, &fetches[corner], TEXEL_BOTH);
        seen[corner] = (backdrop_sample){scale3(decode_color(&sum), splat(BACKDROP_RANGE)),
                                         decode_channel(&sum, 0)};
    }
    return count == 1 ? seen[0] : halfway(halfway(seen[0], seen[1]), halfway(seen[2], seen[3]));
}

void add_transmission(shader *state)
{
    const pass *job = state->area->job;
    const float last_level = (float)job->backdrop->level_count - 1;
    FOR_EACH_VECTOR (f, state) {
        vfloat3 exit =
            add_scaled3(position_of(state, f), refract(f, state->values->ior), f->glass.thickness);
        exit.z = at_least(exit.z, job->lens.near_depth);
        const vfloat level =
            rough_log2(splat(job->backdrop->width[0])) * refracted_roughness(state, f);
        const backdrop_sample behind =
            fetch_backdrop(job->backdrop, project(&job->lens, exit), clamp(level, 0, last_level));

        const vfloat3 passed =
            scale3(f->glass.tint, find_fresnel(state, f, f->albedo.grazing).entering);
        f->radiance =
            add_scaled3(f->radiance, mul3(passed, behind.radiance), splat(1 / job->exposure));
        f->glass.see_through = saturate(smallest3(passed)) * (1 - behind.alpha);
        if (job->settings->background == CHIRAL_BACKGROUND_TRANSPARENT) {
            /* Alpha cannot tint, so what is coloured about the glass is shown as over white. */
            const vfloat3 tinted = sub3(passed, grey(saturate(smallest3(passed))));
            f->radiance = add_scaled3(f->radiance, tinted, (1 - behind.alpha) / job->exposure);
        }
    }
}
