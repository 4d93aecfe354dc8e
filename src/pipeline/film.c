/* Iridescence: the Fresnel term of a thin film over the surface, as KHR_materials_iridescence gives
 * it after Belcour and Barla, "A practical extension to microfacet theory for the modeling of
 * varying iridescence", 2017.
 *
 * Light that bounces m times inside the film lags by m optical path differences. Each order's
 * interference is weighed by the Fourier transform of the eye's sensitivity, which is fitted by
 * Gaussians.
 */
#include "pipeline/brdf.h"
#include "pipeline/shader.h"
#include "pipeline/transform.h"

/* One Gaussian of the fit, in cycles per nanometre. The weights are those of a white of 1. */
typedef struct sensitivity {
    int channel; /* X, Y or Z. */
    float weight, frequency, variance;
} sensitivity;

LANE_INLINE vfloat3 interference(vfloat path_nm, vfloat3 phase_turns)
{
    static const sensitivity lobes[] = {{0, 0.84659F, 1.6810e-3F, 4.3278e-9F},
                                        {0, 0.15387F, 2.2399e-3F, 4.5282e-9F},
                                        {1, 1.00022F, 1.7953e-3F, 9.3046e-9F},
                                        {2, 1.00112F, 2.2084e-3F, 6.6121e-9F}};
    static const float rgb_from_xyz[3][3] = {{3.2404542F, -1.5371385F, -0.4985314F},
                                             {-0.9692660F, 1.8760108F, 0.0415560F},
                                             {0.0556434F, -0.2040259F, 1.0572252F}};
    const float stops = -4 * 3.14159265F * 3.14159265F * 1.44269504F;
    const vfloat phases[] = {phase_turns.x, phase_turns.y, phase_turns.z};
    vfloat xyz[3] = {};
    for (const sensitivity *lobe = lobes; lobe < lobes + COUNT_OF(lobes); lobe++)
        xyz[lobe->channel] += lobe->weight *
                              cos_turns(path_nm * lobe->frequency + phases[lobe->channel]) *
                              power_of_two(square(path_nm) * (lobe->variance * stops));
    return transform_linear(rgb_from_xyz, (vfloat3){xyz[0], xyz[1], xyz[2]});
}

LANE_INLINE vfloat reflectance(vfloat ior_behind, vfloat ior_before, vfloat cosine)
{
    const vfloat f0 = square((ior_behind - ior_before) / (ior_behind + ior_before));
    return mix(f0, splat(1), grazing_share(cosine));
}

/* One colour channel's series of bounces. */
typedef struct bounces {
    vfloat mean, amplitude, decay, phase_turns;
} bounces;

LANE_INLINE bounces find_bounces(vfloat base_f0, vfloat film_ior, vfloat top, vfloat cosine_inside)
{
    const vfloat root = square_root(clamp(base_f0, 0, 0.9999F)), base_ior = (1 + root) / (1 - root);
    const vfloat bottom = reflectance(base_ior, film_ior, cosine_inside), through = 1 - top;
    const vfloat round_trip = clamp(top * bottom, 1e-5F, 0.9999F);
    const vfloat returned = square(through) * bottom / (1 - round_trip);
    /* Reflection from a denser medium turns the wave over. */
    const vfloat phase = choose(less(film_ior, splat(1)), splat(0), splat(0.5F)) +
                         choose(less(base_ior, film_ior), splat(0.5F), splat(0));
    return (bounces){top + returned, returned - through, square_root(round_trip), phase};
}

LANE_INLINE vfloat3 film_fresnel(float ior, vfloat thickness_nm, vfloat3 base_f0, vfloat cosine)
{
    /* A vanishing film becomes air. */
    const vfloat film_ior = mix(splat(1), splat(ior), ease(thickness_nm * (1 / 0.03F)));
    const vfloat inside = square_root(at_least(1 - (1 - square(cosine)) / square(film_ior), 0));
    const vfloat top = reflectance(film_ior, splat(1), cosine);
    const bounces r = find_bounces(base_f0.x, film_ior, top, inside),
                  g = find_bounces(base_f0.y, film_ior, top, inside),
                  b = find_bounces(base_f0.z, film_ior, top, inside);
    const vfloat path_nm = 2 * film_ior * thickness_nm * inside;
    const vfloat3 phase = {r.phase_turns, g.phase_turns, b.phase_turns};
    vfloat3 sum = {r.mean, g.mean, b.mean};
    vfloat3 amplitude = {2 * r.amplitude, 2 * g.amplitude, 2 * b.amplitude};
    for (int order = 1; order <= 2; order++) {
        amplitude = mul3(amplitude, (vfloat3){r.decay, g.decay, b.decay});
        sum = add3(sum, mul3(amplitude, interference(path_nm * (float)order,
                                                     scale3(phase, splat((float)order)))));
    }
    return clamp3(sum, 0, 1);
}

void find_film(shader *state)
{
    const chiral_material *values = state->values;
    FOR_EACH_VECTOR (f, state) {
        const vfloat thickness_nm =
            clamp(mix(splat(values->iridescence_min_nm), splat(values->iridescence_max_nm),
                      mapped(state, f, CHIRAL_MAP_IRIDESCENCE_THICKNESS, 1)),
                  0, 1e6F);
        const vfloat share =
            saturate(mapped(state, f, CHIRAL_MAP_IRIDESCENCE, values->iridescence));
        f->film.share = choose(is_positive(thickness_nm), share, splat(0));
        f->film.fresnel =
            film_fresnel(values->iridescence_ior, thickness_nm, f->f0, f->normal_dot_eye);
    }
}
