/* Stage 8: texture coordinates, wrapping, the mip level and trilinear filtering. */
#include "pipeline/shader.h"
#include "pipeline/texel.h"

/* A texture coordinate and its slopes. */
typedef struct coordinate {
    vfloat value;
    slope per_pixel;
} coordinate;

LANE_INLINE coordinate interpolate_coordinate(slot_window window, const fragments *f, size_t plane)
{
    const vfloat to_b = fetch_plane(window, plane + 1), to_c = fetch_plane(window, plane + 2);
    const slope per_pixel = {f->beta_slope.x * to_b + f->gamma_slope.x * to_c,
                             f->beta_slope.y * to_b + f->gamma_slope.y * to_c};
    return (coordinate){interpolate(window, f, plane), per_pixel};
}

LANE_INLINE coordinate transform_coordinate(const float row[3], coordinate u, coordinate v)
{
    return (coordinate){u.value * row[0] + v.value * row[1] + row[2],
                        {u.per_pixel.x * row[0] + v.per_pixel.x * row[1],
                         u.per_pixel.y * row[0] + v.per_pixel.y * row[1]}};
}

/* To the range 0 to 1, whatever comes in. */
LANE_INLINE vfloat wrap(vfloat u, chiral_wrap mode)
{
    if (mode == CHIRAL_WRAP_REPEAT)
        u -= nearest_whole(u - 0.5F);
    else if (mode == CHIRAL_WRAP_MIRROR)
        u = absolute(u - 2 * nearest_whole(u * 0.5F));
    return saturate(u);
}

/* log2 of the texels that the longer side of a pixel spans. */
LANE_INLINE vfloat level_of_detail(const texture *image, slope u, slope v)
{
    const float width = image->width[0], height = image->height[0];
    const vfloat across = square(u.x * width) + square(v.x * height);
    const vfloat down = square(u.y * width) + square(v.y * height);
    return 0.5F * rough_log2(at_least(maximum(across, down), 1));
}

LANE_INLINE void take_nearest(footprint *at, vmask lanes)
{
    at->right_share = int_select(lanes, (at->right_share >> 14) * 0x7fff, at->right_share);
    at->bottom_share = int_select(lanes, (at->bottom_share >> 14) * 0x7fff, at->bottom_share);
}

static bool is_identity(const float rows[2][3])
{
    return rows[0][0] == 1 && rows[0][1] == 0 && rows[0][2] == 0 && rows[1][0] == 0 &&
           rows[1][1] == 1 && rows[1][2] == 0;
}

/* Where in a texture a vector of fragments looks, and from how far. */
typedef struct lookup {
    vfloat u, v, detail;
} lookup;

static void find_lookups(shader *state, const material_layer *source, lookup *out)
{
    const chiral_map layout = source->layout;
    const bool transformed = !is_identity(layout.uv_transform);
    const bool is_centered = state->area->job->samples == 1 || (state->features & FEATURE_CENTERED);
    FOR_EACH_VECTOR (f, state) {
        const slot_window window = window_of(state, f);
        coordinate u = interpolate_coordinate(window, f, PLANE_UV + 6 * layout.uv_set);
        coordinate v = interpolate_coordinate(window, f, PLANE_UV + 6 * layout.uv_set + 3);
        /* Two triangles that share a pixel then read the same texels, and leave no seam. */
        if (!is_centered) {
            u.value += change_to_center(f, u.per_pixel);
            v.value += change_to_center(f, v.per_pixel);
        }
        if (transformed) {
            const coordinate new_u = transform_coordinate(layout.uv_transform[0], u, v);
            v = transform_coordinate(layout.uv_transform[1], u, v);
            u = new_u;
        }
        *out++ = (lookup){wrap(u.value, layout.wrap_u), wrap(v.value, layout.wrap_v),
                          level_of_detail(source->texture, u.per_pixel, v.per_pixel)};
    }
}

static void find_fetches(const material_layer *source, const lookup *lookups, size_t count,
                         trilinear *fetches)
{
    const chiral_map layout = source->layout;
    const texture *image = source->texture;
    const float last_level =
        layout.mipmaps == CHIRAL_MIPMAPS_NONE ? 0 : (float)image->level_count - 1;
    for (size_t i = 0; i < count; i++) {
        const vfloat detail = lookups[i].detail;
        const vfloat level =
            layout.mipmaps == CHIRAL_MIPMAPS_NEAREST ? nearest_whole(detail) : detail;
        fetches[i] = find_trilinear(image, at_most(level, last_level), lookups[i].u, lookups[i].v);
    }
    const vmask if_minified = first_lanes(layout.minify == CHIRAL_FILTER_NEAREST ? LANES : 0);
    const vmask if_magnified = first_lanes(layout.magnify == CHIRAL_FILTER_NEAREST ? LANES : 0);
    for (size_t i = 0; i < count && any(if_minified | if_magnified); i++) {
        const vmask minified = is_positive(lookups[i].detail);
        const vmask nearest = (minified & if_minified) | (mask_not(minified) & if_magnified);
        take_nearest(&fetches[i].fine, nearest);
        take_nearest(&fetches[i].coarse, nearest);
    }
}

/* Even one line that was not asked for stalls the filter for as long as all of them. The odd lanes
 * name their right texels, which may be in the next line. */
LANE_INLINE void prefetch_footprints(const texel *texels, const footprint *at)
{
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        const texel *top = texels + (uint32_t)at->index[lane] + (lane & 1);
        prefetch(top);
        prefetch(top + STRIP_PITCH);
    }
}

static void request_layer(shader *state, const material_layer *source, trilinear *fetches)
{
    const size_t count = (size_t)(state->end - state->batch);
    const texel *texels = source->texture->texels;
    lookup lookups[BATCH_SIZE / LANES];
    find_lookups(state, source, lookups);
    find_fetches(source, lookups, count, fetches);
    for (const trilinear *fetch = fetches; fetch < fetches + count; fetch++) {
        prefetch_footprints(texels, &fetch->fine);
        if (uses_coarse_level(fetch))
            prefetch_footprints(texels, &fetch->coarse);
    }
}

LANE_INLINE void filter(shader *state, const material_layer *source, const trilinear *fetch,
                        texel_parts parts)
{
    FOR_EACH_VECTOR (f, state) {
        const texel_sum sum = fetch_trilinear(source->texture, fetch++, parts);
        if (parts & TEXEL_COLOR) {
            const vfloat3 color = decode_color(&sum);
            f->maps[source->color][0] = color.x;
            f->maps[source->color][1] = color.y;
            f->maps[source->color][2] = color.z;
        }
#pragma GCC unroll 4
        for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
            if ((parts & TEXEL_OTHERS) && i < source->channel_count)
                f->maps[source->channels[i].kind][source->channels[i].component] =
                    decode_channel(&sum, (int)i);
    }
}

static texel_parts parts_wanted(const material_layer *source, uint32_t kinds)
{
    uint32_t parts = source->has_color && (kinds >> source->color & 1) ? TEXEL_COLOR : 0;
    for (uint32_t i = 0; i < source->channel_count; i++)
        parts |= kinds >> source->channels[i].kind & 1 ? TEXEL_OTHERS : 0;
    return (texel_parts)parts;
}

void request_maps(shader *state)
{
    const material_textures *textures = state->material->textures;
    for (uint32_t i = 0; i < textures->layer_count && i < LAYERS_AHEAD; i++)
        if (parts_wanted(&textures->layers[i], state->kinds))
            request_layer(state, &textures->layers[i], state->fetches[i]);
}

void sample_maps(shader *state)
{
    const material_textures *textures = state->material->textures;
    for (uint32_t i = 0; i < textures->layer_count; i++) {
        const material_layer *source = &textures->layers[i];
        trilinear *fetches = state->fetches[i % LAYERS_AHEAD];
        const texel_parts parts = parts_wanted(source, state->kinds);
        if (parts == TEXEL_BOTH)
            filter(state, source, fetches, TEXEL_BOTH);
        else if (parts == TEXEL_COLOR)
            filter(state, source, fetches, TEXEL_COLOR);
        else if (parts == TEXEL_OTHERS)
            filter(state, source, fetches, TEXEL_OTHERS);
        if (i + LAYERS_AHEAD < textures->layer_count &&
            parts_wanted(source + LAYERS_AHEAD, state->kinds))
            request_layer(state, source + LAYERS_AHEAD, fetches);
    }
}
