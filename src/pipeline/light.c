/* Stage 11: directional, point and spot lights. */
#include "pipeline/brdf.h"
#include "pipeline/shader.h"

/* Finds where the light comes from and how strongly. False if it reaches no fragment. */
static bool find_incidence(shader *state, const light *source)
{
    const vfloat3 axis = splat3(source->direction), intensity = splat3(source->intensity);
    const bool is_known = state->incident == source;
    const bool is_directional = source->type == CHIRAL_LIGHT_DIRECTIONAL;
    state->incident = is_directional && source->shadow_map_count == 0 ? source : nullptr;
    if (is_known)
        return true;
    if (is_directional) {
        FOR_EACH_VECTOR (f, state) {
            f->to_light = scale3(axis, splat(-1));
            f->irradiance = intensity;
        }
        return true;
    }
    vmask reached = first_lanes(0);
    FOR_EACH_VECTOR (f, state) {
        const vfloat3 offset = sub3(splat3(source->position), position_of(state, f));
        const vfloat distance_2 = dot3(offset, offset), over_distance = inverse_root(distance_2);
        f->to_light = scale3(offset, over_distance);
        const vfloat in_range = saturate(1 - square(distance_2 * source->inverse_range_squared));
        const vfloat in_cone =
            saturate(source->cone_offset - dot3(f->to_light, axis) * source->cone_scale);
        const vfloat strength = in_range * square(in_cone * over_distance);
        f->irradiance = clamp3(scale3(intensity, strength), 0, 1e20F);
        reached |= is_positive(strength);
    }
    return any(reached);
}

LANE_INLINE vfloat incidence_cosine(vfloat3 normal, vfloat3 to_light)
{
    return saturate(dot3(normal, to_light));
}

/* A light behind a surface adds exactly nothing to it, so skipping that changes no lane. */
static bool faces_light(shader *state)
{
    vfloat most = splat(0);
    FOR_EACH_VECTOR (f, state) {
        f->angles.n_l = incidence_cosine(f->normal, f->to_light);
        most = maximum(most, f->angles.n_l);
    }
    return any(is_positive(most));
}

LANE_INLINE angles find_angles(vfloat3 normal, vfloat3 to_eye, vfloat3 to_light)
{
    /* The half vector is v + l over its length, and that length is twice its cosine with either. */
    const vfloat3 sum = add3(to_eye, to_light);
    const vfloat length_2 = at_least(dot3(sum, sum), 1e-12F);
    return (angles){.n_l = incidence_cosine(normal, to_light),
                    .n_h_2 = at_most(square(at_least(dot3(normal, sum), 0)) / length_2, 1),
                    .v_h = at_most(0.5F * square_root(length_2), 1)};
}

static void stretch_lobes(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const vfloat3 along = f->grain.along, across = f->grain.across;
        const vfloat3 half = normalize3(add3(f->to_eye, f->to_light));
        const vfloat alpha = alpha_for_lights(f->roughness);
        const vfloat lobe = anisotropic_lobe(
            mix(alpha, splat(1), square(f->grain.strength)), alpha,
            (vfloat3){dot3(along, f->to_eye), dot3(across, f->to_eye), f->normal_dot_eye},
            (vfloat3){dot3(along, f->to_light), dot3(across, f->to_light), f->angles.n_l},
            (vfloat3){dot3(along, half), dot3(across, half), dot3(f->normal, half)});
        f->lobe = choose(is_positive(f->grain.strength), lobe, f->lobe);
    }
}

static void light_base(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const angles at = find_angles(f->normal, f->to_eye, f->to_light);
        f->angles.n_h_2 = at.n_h_2;
        f->angles.v_h = at.v_h;
    }
    FOR_EACH_VECTOR (f, state)
        f->lobe = specular_lobe(alpha_for_lights(f->roughness), f->normal_dot_eye, f->angles);
    if (state->features & FEATURE_GRAIN)
        stretch_lobes(state);
    FOR_EACH_VECTOR (f, state) {
        const vfloat n_l = f->angles.n_l;
        const fresnel split = find_fresnel(state, f, grazing_share(f->angles.v_h));
        const vfloat3 brdf = add3(scale3(f->diffuse, split.entering * (INVERSE_PI * n_l)),
                                  scale3(split.reflected, f->lobe * n_l));
        f->radiance = add3(f->radiance, mul3(brdf, f->irradiance));
    }
}

/* Through a thin wall, a light behind looks like its mirror image reflected. */
static void light_glass(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const vfloat3 mirrored =
            add_scaled3(f->to_light, f->normal, -2 * dot3(f->to_light, f->normal));
        const angles at = find_angles(f->normal, f->to_eye, mirrored);
        const vfloat alpha = alpha_for_lights(refracted_roughness(state, f));
        const vfloat lobe = specular_lobe(alpha, f->normal_dot_eye, at) * at.n_l *
                            find_fresnel(state, f, grazing_share(at.v_h)).entering;
        f->radiance = add_scaled3(f->radiance, mul3(f->glass.tint, f->irradiance), lobe);
    }
}

static void light_sheen(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const angles at = find_angles(f->normal, f->to_eye, f->to_light);
        const vfloat lobe = sheen_lobe(f->sheen.roughness, f->normal_dot_eye, at);
        f->sheen.radiance = add_scaled3(f->sheen.radiance, f->irradiance, lobe * at.n_l);
    }
}

static void light_coat(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const angles at = find_angles(f->coat.normal, f->to_eye, f->to_light);
        const vfloat lobe =
            specular_lobe(alpha_for_lights(f->coat.roughness), f->coat.normal_dot_eye, at);
        f->coat.radiance = add_scaled3(f->coat.radiance, f->irradiance, lobe * at.n_l);
    }
}

void add_lights(shader *state)
{
    const pass *job = state->area->job;
    bool is_prepared = false;
    for (size_t i = 0; i < job->light_count; i++) {
        const light *source = &job->lights[i];
        if (!find_incidence(state, source) ||
            (!faces_light(state) && !(state->features & (FEATURE_GLASS | FEATURE_COAT))))
            continue;
        if (source->shadow_map_count > 0) {
            if (!is_prepared)
                prepare_shadows(state);
            is_prepared = true;
            cast_shadows(state, source);
        }
        light_base(state);
        if (state->features & FEATURE_GLASS)
            light_glass(state);
        if (state->features & FEATURE_SHEEN)
            light_sheen(state);
        if (state->features & FEATURE_COAT)
            light_coat(state);
    }
}
