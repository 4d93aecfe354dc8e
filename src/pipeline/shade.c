/* Takes collected fragments through the shading stages, to the pixels or to the translucent layers,
 * or only as far as the alpha test. */
#include "pipeline/brdf.h"
#include "pipeline/color_sums.h"
#include "pipeline/shader.h"
#include "pipeline/tonemap.h"

/* Sheen lies over the base, and the clear coat over both and over the emission. Each takes from
 * what is below it what it reflects itself. */
static void stack_lobes(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        if (state->features & FEATURE_SHEEN) {
            const vfloat taken =
                largest3(f->sheen.color) * sheen_albedo(f->sheen.roughness, f->normal_dot_eye);
            f->radiance =
                add_scaled3(mul3(f->sheen.radiance, f->sheen.color), f->radiance, 1 - taken);
        }
        f->radiance = add3(f->radiance, emission(state, f));
        if (state->features & FEATURE_COAT)
            f->radiance = mix3(f->radiance, f->coat.radiance,
                               f->coat.share * coat_fresnel(grazing_share(f->coat.normal_dot_eye)));
    }
}

static void find_radiance(shader *state)
{
    const chiral_color emissive = state->values->emissive;
    find_surface(state);
    if (!(state->features & FEATURE_LIT))
        return;
    reflect_ambient(state);
    add_lights(state);
    if (state->features & FEATURE_GLASS)
        add_transmission(state);
    if ((state->features & (FEATURE_SHEEN | FEATURE_COAT)) || emissive.r > 0 || emissive.g > 0 ||
        emissive.b > 0)
        stack_lobes(state);
}

/* How much of the pixel a line along the edge opposite a corner covers. */
LANE_INLINE vfloat edge_cover(const pass *job, const fragments *f, vfloat weight, slope per_pixel)
{
    const vfloat pixels_away =
        absolute(weight + change_to_center(f, per_pixel)) / slope_length(per_pixel);
    return saturate(job->line_radius + 0.5F - pixels_away);
}

/* Dark lines on a light surface, and light ones on a dark. */
LANE_INLINE vfloat3 draw_edges(const pass *job, const fragments *f, vfloat3 color)
{
    const slope alpha_slope = {-(f->beta_slope.x + f->gamma_slope.x),
                               -(f->beta_slope.y + f->gamma_slope.y)};
    const vfloat cover = maximum(edge_cover(job, f, 1 - (f->beta + f->gamma), alpha_slope),
                                 maximum(edge_cover(job, f, f->beta, f->beta_slope),
                                         edge_cover(job, f, f->gamma, f->gamma_slope)));
    const vfloat ink = 0.25F * saturate(1.02F - 25 * largest3(color));
    return mix3(color, grey(ink), 0.9F * cover);
}

/* Turns each radiance into the colour that is shown. */
static void develop_batch(shader *state)
{
    const developer curve = developer_of(state->area->job);
    if (state->features & FEATURE_LIT)
        FOR_EACH_VECTOR (f, state)
            f->radiance = develop(curve, f->radiance);
    else
        FOR_EACH_VECTOR (f, state)
            f->radiance = develop_as_given(curve, f->radiance);
    if (state->features & FEATURE_EDGES)
        FOR_EACH_VECTOR (f, state)
            f->radiance = draw_edges(state->area->job, f, f->radiance);
}

/* The share of its pixel that a solid fragment shows through the layers in front of it. */
LANE_INLINE vfloat visible_share(const tile *area, const fragments *f, uint32_t samples)
{
    const float *transmittance = area->work->transmittance.items;
    const size_t plane = (size_t)TILE_WIDTH * area->job->tile_height;
    vfloat sum = splat(0);
#pragma GCC unroll 8
    for (uint32_t sample = 0; sample < samples; sample++) {
        const vfloat passed =
            area->has_layers ? (vfloat)gather(transmittance + sample * plane, f->pixel) : splat(1);
        sum += choose(int_less(int_splat(0), f->samples & 1 << sample), passed, splat(0));
    }
    return sum * (1.F / (float)samples);
}

LANE_INLINE void sum_batch(const shader *state, uint32_t samples)
{
    const tile area = *state->area;
    alignas(vint) uint64_t terms[BATCH_SIZE];
    const size_t count = (size_t)(state->end - state->batch);
    for (size_t i = 0; i < count; i++) {
        const fragments *f = &state->batch[i];
        const vfloat share = visible_share(&area, f, samples);
        store_sums(terms + i * LANES, scale3(f->radiance, share),
                   background_cover(state, f) * share);
    }
    uint64_t *sums = area.work->color_sums.items;
    for (size_t i = 0; i < count; i++)
        add_to_pixels(sums, &state->batch[i].pixel, terms + i * LANES);
}

void shade_solid(const tile *area)
{
    const shader_needs needs = {.wanted = UINT32_MAX, .kinds = UINT32_MAX};
    for (shader *state = start_shader(area, needs); state && next_batch(state);) {
        area->work->drew_something = true;
        find_radiance(state);
        develop_batch(state);
        WITH_SAMPLES(area->job->samples, sum_batch, state);
    }
}

void shade_translucent(const tile *area)
{
    const shader_needs needs = {.wanted = UINT32_MAX, .forced = FEATURE_IDS, .kinds = UINT32_MAX};
    for (shader *state = start_shader(area, needs); state && next_batch(state);) {
        find_radiance(state);
        develop_batch(state);
        find_alpha(state);
        append_layers(state);
    }
}

/* A cut-out is of one cluster, so all its fragments are of one draw. */
LANE_INLINE vmask is_cut_away(const shader *state, const fragments *f, uint32_t draw_index)
{
    const pass *job = state->area->job;
    const vmask too_faint = less(f->alpha, splat(state->material->cutoff));
    if (!state->material->is_glass || job->output != OUTPUT_BACKDROP)
        return too_faint;
    const vint nearest = gather(job->nearest_glass, picture_index(state->area, f->pixel));
    return too_faint | int_equal(nearest, int_splat((int32_t)draw_index)) |
           int_less(nearest, int_splat(0));
}

/* The test is at the pixel's centre: which samples a fragment has so far depends on the order of
 * drawing, and its alpha must not. */
void cut_out(const tile *area, const visit *hits)
{
    workspace *work = area->work;
    const shader_needs needs = {.wanted = FEATURE_UV_0 | FEATURE_UV_1 | FEATURE_VERTEX_COLORS,
                                .forced = FEATURE_CENTERED,
                                .kinds = 1U << CHIRAL_MAP_ALPHA};
    shader *state = start_shader(area, needs);
    if (!state)
        return;

    /* Each fragment's word is replaced by its verdict once it has been read. */
    uint32_t *is_cut = work->fragments.items;
    while (next_batch(state)) {
        find_alpha(state);
        FOR_EACH_VECTOR (f, state)
            int_store(is_cut + state->first + (f - state->batch) * LANES,
                      int_select(is_cut_away(state, f, hits->draw), int_splat(1), int_splat(0)));
    }

    const uint32_t samples = area->job->samples;
    for (size_t i = 0; i < hits->hit_count; i++) {
        int32_t *keys = work->hit_keys.items + i * samples * LANES;
        vint present = int_splat(0);
        for (size_t sample = 0; sample < samples; sample++)
            present |= int_load(keys + sample * LANES);
        uint32_t cut_lanes = 0;
        FOR_EACH_BIT (lane, mask_bits(int_less(int_splat(0), present)))
            cut_lanes |= *is_cut++ << lane;
        for (size_t sample = 0; sample < samples; sample++)
            int_store(keys + sample * LANES, int_select(mask_from_bits(cut_lanes), int_splat(0),
                                                        int_load(keys + sample * LANES)));
    }
}
