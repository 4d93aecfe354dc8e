/* Stage 7: perspective-correct barycentric coordinates, and the attributes that they weigh.
 *
 * A pixel sees the point a + β·(b - a) + γ·(c - a) whose x/h and y/h are the pixel's own. That is
 * two linear equations in β and γ. Solving them in view space is perspective-correct as it stands,
 * and holds for triangles that reach behind the eye.
 */
#include "pipeline/project.h"
#include "pipeline/shader.h"

static uint32_t material_features(const material *surface)
{
    const chiral_material *values = surface->values;
    uint32_t features = 0;
    for (uint32_t i = 0; i < surface->textures->layer_count; i++)
        features |= FEATURE_UV_0 << surface->textures->layers[i].layout.uv_set;
    if (surface->unlit)
        return features;

    const chiral_color sheen = values->sheen_color;
    const uint32_t normal_maps = 1U << CHIRAL_MAP_NORMAL | 1U << CHIRAL_MAP_CLEARCOAT_NORMAL;
    features |= FEATURE_LIT | FEATURE_NORMALS;
    features |= values->clearcoat > 0 ? FEATURE_COAT : 0;
    features |= sheen.r > 0 || sheen.g > 0 || sheen.b > 0 ? FEATURE_SHEEN : 0;
    features |= values->iridescence > 0 ? FEATURE_FILM : 0;
    features |= values->anisotropy > 0 ? FEATURE_GRAIN : 0;
    features |= values->transmission > 0 ? FEATURE_GLASS : 0;
    if ((features & FEATURE_GRAIN) || (surface->textures->kinds & normal_maps))
        features |= FEATURE_TANGENTS | FEATURE_UV_0 << values->maps[CHIRAL_MAP_NORMAL].uv_set;
    return features;
}

shader *start_shader(const tile *area, shader_needs needs)
{
    workspace *work = area->work;
    const size_t count = work->fragments.count;
    if (count == 0 || !WORKSPACE_RESERVE(work, shader, sizeof(shader))) {
        discard_fragments(work);
        return nullptr;
    }

    /* Idle lanes repeat the last fragment, without its samples. */
    const int32_t last = (int32_t)work->fragments.items[count - 1];
    int_store(work->fragments.items + count, int_splat(last & PIXEL_MASK));
    int_store(work->fragment_slots.items + count, int_splat((int32_t)work->slot_draws.count - 1));

    shader *state = (shader *)work->shader.items;
    state->area = area;
    state->material = area->job->draws[work->slot_draws.items[0]].material;
    state->values = state->material->values;
    uint32_t features = material_features(state->material);
    features |= state->material->vertex_colors ? FEATURE_VERTEX_COLORS : 0;
    features |= area->job->has_shadows && !state->material->unlit ? FEATURE_SHADOWS : 0;
    features |= area->job->settings->wireframe ? FEATURE_EDGES : 0;
    state->features = (features & needs.wanted) | needs.forced;
    state->kinds = state->material->textures->kinds & needs.kinds;
    state->incident = nullptr;
    state->frame.source = nullptr;
    state->first = state->count = 0;
    state->window_first = state->window_end = 0;
    return state;
}

/* The mean of the covered samples, which unlike the centre is always inside the triangle. For a
 * whole pixel the two are the same. */
LANE_INLINE void find_centroid(vint covered, vfloat *x, vfloat *y, uint32_t samples)
{
    vint sums = int_splat(0);
#pragma GCC unroll 8
    for (uint32_t sample = 0; sample < samples; sample++) {
        const int32_t fields =
            1 << 24 | sample_offset(samples, sample, 1) << 12 | sample_offset(samples, sample, 0);
        sums += int_select(int_less(int_splat(0), covered & 1 << sample), int_splat(fields),
                           int_splat(0));
    }
    const vfloat scale = 1 / at_least(to_float(sums >> 24) * (float)SUBPIXELS, 1);
    *x = to_float(sums & 0xfff) * scale;
    *y = to_float(sums >> 12 & 0xfff) * scale;
}

/* Where a vector of fragments starts to read the planes. That is twice as fast from the start of a
 * vector, if the last fragment's slot is then still in reach. */
LANE_INLINE uint32_t choose_first_slot(const shader *state, const uint32_t slots[LANES])
{
    const uint32_t aligned = slots[0] - (slots[0] - state->window_first) % LANES;
    return slots[LANES - 1] - aligned < LANES ? aligned : slots[0];
}

static void find_rays(shader *state)
{
    const tile area = *state->area;
    const pass *job = area.job;
    const uint32_t *words = area.work->fragments.items + state->first;
    const uint32_t *slots = area.work->fragment_slots.items + state->first;
    const uint32_t samples = state->features & FEATURE_CENTERED ? 1 : job->samples;
    const unprojection columns = unprojection_of(job, 0), rows = unprojection_of(job, 1);
    FOR_EACH_VECTOR (f, state) {
        f->pixel = int_load(words) & PIXEL_MASK;
        f->samples = int_load(words) >> FRAGMENT_SAMPLES_SHIFT & 0xff;
        f->first_slot = choose_first_slot(state, slots);
        f->slot_offsets = int_load(slots) - (int32_t)f->first_slot;
        words += LANES;
        slots += LANES;
        vfloat x = splat(0.5F), y = splat(0.5F);
        if (samples > 1)
            WITH_SAMPLES(samples, find_centroid, f->samples, &x, &y);
        f->to_center = (slope){0.5F - x, 0.5F - y};
        f->ray_x = unproject_by(columns, to_float(picture_column(&area, f->pixel)) + x);
        f->ray_y = unproject_by(rows, to_float(picture_row(&area, f->pixel)) + y);
    }
}

static void find_eyes(shader *state)
{
    const vfloat shear = splat(state->area->job->lens.perspective ? 1 : 0);
    FOR_EACH_VECTOR (f, state) {
        const vfloat x = f->ray_x * shear, y = f->ray_y * shear;
        const vfloat back = -1 / square_root(x * x + y * y + 1);
        f->to_eye = (vfloat3){x * back, y * back, back};
    }
}

static void find_barycentrics(shader *state)
{
    const projection lens = state->area->job->lens;
    const bool wants_slopes = state->features & (FEATURE_UV_0 | FEATURE_UV_1 | FEATURE_EDGES);
    const float column_size = 1 / lens.scale[0], row_size = 1 / lens.scale[1];
    FOR_EACH_VECTOR (f, state) {
        const slot_window window = window_of(state, f);
        vfloat3 a = fetch_corner(window, PLANE_POSITION, 0);
        vfloat3 ab = fetch_corner(window, PLANE_POSITION, 1);
        vfloat3 ac = fetch_corner(window, PLANE_POSITION, 2);

        /* Shear and shift space until the pixel's line of sight is the z axis. */
        const vfloat ray_x = f->ray_x, ray_y = f->ray_y, a_h = homogeneous_h(&lens, a.z);
        a.x -= ray_x * a_h;
        a.y -= ray_y * a_h;
        if (lens.perspective) {
            ab.x -= ray_x * ab.z;
            ab.y -= ray_y * ab.z;
            ac.x -= ray_x * ac.z;
            ac.y -= ray_y * ac.z;
        }
        /* Coverage comes from snapped corners, so a covered pixel can lie a hair outside. */
        const vfloat over_area = 1 / (ab.x * ac.y - ac.x * ab.y);
        f->beta = saturate((ac.x * a.y - a.x * ac.y) * over_area);
        f->gamma = saturate((a.x * ab.y - ab.x * a.y) * over_area);
        f->depth = a.z + (f->beta * ab.z + f->gamma * ac.z);
        if (wants_slopes) {
            const vfloat h = homogeneous_h(&lens, f->depth);
            const vfloat per_column = h * (over_area * column_size),
                         per_row = h * (over_area * row_size);
            f->beta_slope = (slope){ac.y * per_column, -ac.x * per_row};
            f->gamma_slope = (slope){-ab.y * per_column, ab.x * per_row};
        }
    }
}

static void interpolate_colors(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const slot_window window = window_of(state, f);
        f->vertex_color = interpolate3(window, f, PLANE_COLOR);
        f->vertex_alpha = interpolate(window, f, PLANE_COLOR + 9);
    }
}

static void interpolate_normals(shader *state)
{
    FOR_EACH_VECTOR (f, state)
        f->normal = interpolate3(window_of(state, f), f, PLANE_NORMAL);
    FOR_EACH_VECTOR (f, state)
        f->normal = normalize3(f->normal);
}

static void interpolate_tangents(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const vfloat3 tangent = interpolate3(window_of(state, f), f, PLANE_TANGENT);
        f->tangent = add_scaled3(tangent, f->normal, -dot3(tangent, f->normal));
    }
    FOR_EACH_VECTOR (f, state) {
        f->tangent = normalize3(f->tangent);
        f->bitangent = scale3(cross3(f->normal, f->tangent),
                              fetch_plane(window_of(state, f), PLANE_BITANGENT_SIGN));
    }
}

bool next_batch(shader *state)
{
    workspace *work = state->area->work;
    state->first += state->count;
    const size_t left = work->fragments.count - state->first;
    if (left == 0) {
        discard_fragments(work);
        return false;
    }
    state->count = left < BATCH_SIZE ? left : BATCH_SIZE;
    state->end = state->batch + (state->count + LANES - 1) / LANES;
    const uint32_t *slots = work->fragment_slots.items + state->first;
    set_up_slots(state, slots[0], slots[state->count - 1]);

    find_rays(state);
    find_barycentrics(state);
    if (state->kinds)
        request_maps(state);
    if (state->features & FEATURE_LIT)
        find_eyes(state);
    if (state->features & FEATURE_VERTEX_COLORS)
        interpolate_colors(state);
    if (state->features & FEATURE_NORMALS)
        interpolate_normals(state);
    if (state->features & FEATURE_TANGENTS)
        interpolate_tangents(state);
    if (state->kinds)
        sample_maps(state);
    return true;
}
