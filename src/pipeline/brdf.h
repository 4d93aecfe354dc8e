/* The terms of glTF's material model (the specification's appendix B and its KHR extensions).
 * `alpha` is the roughness squared, and the cosines are between the normal (n), the eye (v), the
 * light (l) and their half vector (h). */
#ifndef PIPELINE_BRDF_H
#define PIPELINE_BRDF_H

#include "simd/maths.h"

static constexpr float INVERSE_PI = 0.31830989F;

typedef struct angles {
    vfloat n_l, n_h_2, v_h; /* n_h is squared. */
} angles;

/* A punctual light has no size, so on a perfect mirror it would never be seen. */
LANE_INLINE vfloat alpha_for_lights(vfloat roughness)
{
    return square(at_least(roughness, 0.045F));
}

/* Schlick's share of the way from f0 to f90. */
LANE_INLINE vfloat grazing_share(vfloat cosine)
{
    const vfloat rest = 1 - cosine;
    return square(square(rest)) * rest;
}

/* A clear coat has the index 1.5. */
LANE_INLINE vfloat coat_fresnel(vfloat grazing)
{
    return 0.04F + 0.96F * grazing;
}

/* The GGX distribution times the height-correlated Smith visibility. */
LANE_INLINE vfloat specular_lobe(vfloat alpha, vfloat n_v, angles at)
{
    const vfloat n_l = at.n_l;
    const vfloat alpha_2 = square(alpha), rest = 1 - alpha_2;
    const vfloat spread = (1 - at.n_h_2) + at.n_h_2 * alpha_2;
    const vfloat masking = n_l * square_root(square(n_v) * rest + alpha_2) +
                           n_v * square_root(square(n_l) * rest + alpha_2);
    return alpha_2 * (0.5F * INVERSE_PI) / (square(spread) * masking);
}

/* The same with a roughness of its own along the grain. Vectors are (along, across, normal). */
LANE_INLINE vfloat anisotropic_lobe(vfloat along, vfloat across, vfloat3 v, vfloat3 l, vfloat3 h)
{
    const vfloat3 stretch = {along, across, splat(1)};
    const vfloat3 stretched_v = mul3(v, stretch), stretched_l = mul3(l, stretch);
    const vfloat3 squeezed_h = {h.x / along, h.y / across, h.z};
    const vfloat masking = l.z * square_root(dot3(stretched_v, stretched_v)) +
                           v.z * square_root(dot3(stretched_l, stretched_l));
    return 0.5F * INVERSE_PI /
           at_least(along * across * square(dot3(squeezed_h, squeezed_h)) * masking, 1e-12F);
}

/* The Charlie distribution times Ashikhmin's visibility. */
LANE_INLINE vfloat sheen_lobe(vfloat roughness, vfloat n_v, angles at)
{
    const vfloat n_l = at.n_l;
    const vfloat sharpness = 1 / square(at_least(roughness, 0.07F));
    const vfloat sine_power =
        power_of_two(0.5F * sharpness * rough_log2(at_least(1 - at.n_h_2, 1e-6F)));
    return (2 + sharpness) * sine_power * (0.125F * INVERSE_PI) / (n_l + n_v - n_l * n_v);
}

/* The rest are least-squares fits to the lobes' integrals over the hemisphere. */

LANE_INLINE vfloat sheen_albedo(vfloat roughness, vfloat n_v)
{
    const vfloat g = 1 - n_v, g_2 = square(g);
    return saturate(roughness * (0.488F * g + 0.151F * roughness) +
                    square(g_2) * g_2 * (0.792F - 0.797F * square(roughness) * g_2));
}

/* What the specular lobe reflects of uniform light. */
typedef struct specular_albedo {
    vfloat grazing; /* The mean of grazing_share over the lobe. */
    vfloat single;  /* The share that leaves after one bounce. */
} specular_albedo;

LANE_INLINE specular_albedo find_specular_albedo(vfloat r, vfloat n_v)
{
    const vfloat g = 1 - n_v, alpha = square(r);
    const vfloat trapped = r * (0.168F + r * n_v * (2.266F * r + n_v * (1.222F * alpha - 1.504F)));
    const vfloat grazing = square(square(g)) * (g * (1 - 2.95F * r) + 1.95F * r) / (1 + 4 * alpha);
    return (specular_albedo){saturate(grazing), 1 / (1 + at_least(trapped, 0))};
}

/* Light that the first bounce traps leaves later, tinted once more, so white metal loses none. */
LANE_INLINE vfloat reflected_share(specular_albedo albedo, vfloat fresnel, vfloat f0)
{
    return fresnel * (f0 * (1 - albedo.single) + albedo.single);
}

#endif
