/* Stage 10: what the lobes reflect of the light from all around. Each integral is split into the
 * surroundings blurred by the lobe, times the lobe's albedo (Karis, "Real shading in Unreal Engine
 * 4", 2013). */
#include "pipeline/brdf.h"
#include "pipeline/shader.h"

/* The share of ambient light that arrives, by the occlusion map and the picture's own. */
LANE_INLINE vfloat find_openness(const shader *state, const fragments *f)
{
    const tile *area = state->area;
    const pass *job = area->job;
    vfloat openness = splat(1);
    if (has_map(state, CHIRAL_MAP_OCCLUSION))
        openness += (f->maps[CHIRAL_MAP_OCCLUSION][0] - 1) * state->values->occlusion_strength;
    if (job->openness)
        openness *= (vfloat)gather(job->openness, picture_index(area, f->pixel));
    return openness;
}

/* The mirror direction, drawn towards the normal as a rough lobe's peak is. */
LANE_INLINE vfloat3 lobe_direction(vfloat3 normal, vfloat3 to_eye, vfloat roughness)
{
    const vfloat3 mirror = sub3(scale3(normal, 2 * dot3(normal, to_eye)), to_eye);
    return normalize3(mix3(mirror, normal, square(square(roughness))));
}

/* A brushed surface reflects like a cylinder that lies across its grain. */
LANE_INLINE vfloat3 bend_normal(const fragments *f)
{
    const vfloat3 across = f->grain.across;
    const vfloat3 cylinder = add_scaled3(f->to_eye, across, -dot3(f->to_eye, across));
    const vfloat kept = square(square(1 - f->grain.strength * (1 - f->roughness)));
    return normalize3(mix3(cylinder, f->normal, kept));
}

static void look_around(shader *state)
{
    const pass *job = state->area->job;
    FOR_EACH_VECTOR (f, state)
        surrounding_irradiance(job, &f->normal, &f->ambient);
    FOR_EACH_VECTOR (f, state)
        f->reflection = lobe_direction(state->features & FEATURE_GRAIN ? bend_normal(f) : f->normal,
                                       f->to_eye, f->roughness);
    FOR_EACH_VECTOR (f, state)
        surrounding_radiance(job, &f->reflection, &f->roughness, &f->reflection);
}

/* Uniform light is the same for every lobe, so nothing need be looked up. */
static void reflect_base(shader *state)
{
    const chiral_settings *settings = state->area->job->settings;
    const bool is_uniform = settings->lighting == CHIRAL_LIGHTING_UNIFORM;
    const vfloat3 uniform = splat_color(settings->ambient);
    if (!is_uniform)
        look_around(state);
    FOR_EACH_VECTOR (f, state)
        f->albedo = find_specular_albedo(f->roughness, f->normal_dot_eye);
    FOR_EACH_VECTOR (f, state) {
        const fresnel split = find_fresnel(state, f, f->albedo.grazing);
        const vfloat3 reflected = {reflected_share(f->albedo, split.reflected.x, f->f0.x),
                                   reflected_share(f->albedo, split.reflected.y, f->f0.y),
                                   reflected_share(f->albedo, split.reflected.z, f->f0.z)};
        const vfloat3 diffuse = scale3(
            f->diffuse, 1 - reflected_share(f->albedo, 1 - split.entering, f->dielectric_f0));
        f->radiance = is_uniform ? mul3(uniform, add3(reflected, diffuse))
                                 : add3(mul3(f->reflection, reflected), mul3(f->ambient, diffuse));
    }
    if (has_map(state, CHIRAL_MAP_OCCLUSION) || state->area->job->openness)
        FOR_EACH_VECTOR (f, state)
            f->radiance = scale3(f->radiance, find_openness(state, f));
}

static void reflect_sheen(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        vfloat3 radiance;
        surrounding_irradiance(state->area->job, &f->normal, &radiance);
        f->sheen.radiance = scale3(radiance, sheen_albedo(f->sheen.roughness, f->normal_dot_eye) *
                                                 find_openness(state, f));
    }
}

static void reflect_coat(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        vfloat3 radiance = lobe_direction(f->coat.normal, f->to_eye, f->coat.roughness);
        surrounding_radiance(state->area->job, &radiance, &f->coat.roughness, &radiance);
        /* The coat's Fresnel term is applied later, for a smooth coat; a rough one reflects less
         * at a grazing angle. */
        const specular_albedo albedo =
            find_specular_albedo(f->coat.roughness, f->coat.normal_dot_eye);
        const vfloat share = albedo.single * coat_fresnel(albedo.grazing) /
                             coat_fresnel(grazing_share(f->coat.normal_dot_eye));
        f->coat.radiance = scale3(radiance, share * find_openness(state, f));
    }
}

void reflect_ambient(shader *state)
{
    reflect_base(state);
    if (state->features & FEATURE_SHEEN)
        reflect_sheen(state);
    if (state->features & FEATURE_COAT)
        reflect_coat(state);
}
