/* A batch of fragments of one material, and the stages that shade it.
 *
 * Each stage is a few short loops over the batch, whose iterations a processor can overlap. A
 * feature that a material does not use is a stage that is not called, and fields that are never
 * touched.
 */
#ifndef PIPELINE_SHADER_H
#define PIPELINE_SHADER_H

#include "pipeline/brdf.h"
#include "pipeline/project.h"
#include "pipeline/texel.h"

enum { BATCH_SIZE = LANES == 4 ? 64 : 128, WINDOW_SIZE = 256, LAYERS_AHEAD = 2 };

/* How something changes from one pixel to the next, in x and in y. */
typedef struct slope {
    vfloat x, y;
} slope;

LANE_INLINE vfloat slope_length(slope s)
{
    return square_root(square(s.x) + square(s.y));
}

/* LANES fragments. Vectors are in view space. */
typedef struct fragments {
    /* interpolate.c */
    uint32_t first_slot;
    vint pixel, samples, slot_offsets;
    vfloat ray_x, ray_y; /* x/h and y/h. */
    vfloat beta, gamma;  /* The weights of the second and third corners. */
    vfloat depth;
    vfloat3 to_eye;
    vfloat3 normal; /* The vertex normal, until surface.c applies the normal map. */
    slope beta_slope, gamma_slope;
    slope to_center; /* In pixels, from the point that is shaded. */

    /* surface.c */
    vfloat3 diffuse, f0; /* f0 and f90 are the reflectance head-on and at a grazing angle. */
    vfloat f90, dielectric_f0, dielectric_f90;
    vfloat roughness, normal_dot_eye, alpha;

    /* light.c and ambient.c */
    vfloat3 to_light, irradiance;
    angles angles;
    vfloat lobe;
    specular_albedo albedo;
    vfloat3 reflection, ambient, radiance;

    vfloat3 tangent, bitangent, vertex_color;
    vfloat vertex_alpha;
    vfloat maps[CHIRAL_MAP_COUNT][3]; /* sample.c: colours and channels from 0 to 1. */

    vfloat3 face_normal, lifted_position; /* shadow.c */
    vfloat flat_width; /* About how wide the face is; 0 if it is shaded as curved. */
    struct {
        vfloat3 normal, radiance;
        vfloat share, roughness, normal_dot_eye;
    } coat;
    struct {
        vfloat3 color, radiance;
        vfloat roughness;
    } sheen;
    struct {
        vfloat3 fresnel;
        vfloat share;
    } film;
    struct {
        vfloat3 along, across;
        vfloat strength;
    } grain;
    struct {
        vfloat3 tint;
        vfloat thickness;
        vfloat see_through; /* The share that a transparent background keeps. */
    } glass;
} fragments;

static_assert(sizeof(fragments) / sizeof(vfloat) % 2 == 1,
              "with an even size, a batch's fields compete for the same sets of the cache");

/* What is set up for each slot. An attribute takes three planes for each component: its value at
 * the first corner, and the differences to the other two. */
typedef enum slot_plane {
    PLANE_POSITION = 0,
    PLANE_NORMAL = PLANE_POSITION + 9,
    PLANE_UV = PLANE_NORMAL + 9, /* Both sets. */
    PLANE_TANGENT = PLANE_UV + 12,
    PLANE_COLOR = PLANE_TANGENT + 9,
    /* One plane each. */
    PLANE_BITANGENT_SIGN = PLANE_COLOR + 12,
    PLANE_MESH_SCALE,
    PLANE_ID,
    PLANE_FLAT_WIDTH,
    /* Three each. */
    PLANE_FACE_NORMAL,
    PLANE_OVER_NORMAL_LENGTH = PLANE_FACE_NORMAL + 3, /* At each corner. */
    PLANE_COUNT = PLANE_OVER_NORMAL_LENGTH + 3
} slot_plane;

typedef enum feature {
    FEATURE_NORMALS = 1 << 0,
    FEATURE_LIT = 1 << 1,
    FEATURE_UV_0 = 1 << 2,
    FEATURE_UV_1 = 1 << 3,
    FEATURE_TANGENTS = 1 << 4,
    FEATURE_VERTEX_COLORS = 1 << 5,
    FEATURE_SHADOWS = 1 << 6,
    FEATURE_COAT = 1 << 7,
    FEATURE_SHEEN = 1 << 8,
    FEATURE_FILM = 1 << 9,
    FEATURE_GRAIN = 1 << 10,
    FEATURE_GLASS = 1 << 11,
    /* Sample the pixel's centre, not the middle of the samples that the fragment covers. */
    FEATURE_CENTERED = 1 << 12,
    FEATURE_EDGES = 1 << 13,
    FEATURE_IDS = 1 << 14
} feature;

/* A draw's matrices for tangents and normals, scaled to keep lengths near 1. */
typedef struct surface_frame {
    const draw *source;
    float tangents[3][3], normals[3][3];
    float scale;
} surface_frame;

typedef struct shader {
    alignas(64) float planes[PLANE_COUNT][WINDOW_SIZE + LANES];
    trilinear fetches[LAYERS_AHEAD][BATCH_SIZE / LANES];
    fragments batch[BATCH_SIZE / LANES];

    const tile *area;
    const material *material;
    const chiral_material *values;
    uint32_t features;
    uint32_t kinds;        /* A bit for each chiral_map_kind that is to be sampled. */
    const light *incident; /* The light whose incidence the batch still holds, or null. */

    size_t first, count; /* The batch, within the workspace's fragments. */
    fragments *end;
    uint32_t window_first, window_end; /* The slots that are set up. */
    surface_frame frame;               /* That of the last of them. */
} shader;

#define FOR_EACH_VECTOR(f, state)                                                                  \
    for (fragments * (f) = (state)->batch, *const end_ = (state)->end; (f) < end_; (f)++)

LANE_INLINE bool has_map(const shader *state, chiral_map_kind kind)
{
    return state->material->textures->kinds >> kind & 1;
}

/* A material's factor, times its map if it has one. */
LANE_INLINE vfloat mapped(const shader *state, const fragments *f, chiral_map_kind kind,
                          float factor)
{
    return has_map(state, kind) ? f->maps[kind][0] * factor : splat(factor);
}

LANE_INLINE vfloat3 splat_color(chiral_color color)
{
    return (vfloat3){splat(color.r), splat(color.g), splat(color.b)};
}

LANE_INLINE vfloat3 mapped_color(const shader *state, const fragments *f, chiral_map_kind kind,
                                 chiral_color factor)
{
    const vfloat3 map = {f->maps[kind][0], f->maps[kind][1], f->maps[kind][2]};
    return has_map(state, kind) ? mul3(map, splat_color(factor)) : splat_color(factor);
}

LANE_INLINE vfloat3 base_color(const shader *state, const fragments *f)
{
    const vfloat3 color = mapped_color(state, f, CHIRAL_MAP_COLOR, state->values->color);
    return state->features & FEATURE_VERTEX_COLORS ? mul3(color, f->vertex_color) : color;
}

/* Limited, because a triangle that is seen edge-on has no finite slopes. */
LANE_INLINE vfloat change_to_center(const fragments *f, slope per_pixel)
{
    const vfloat change = per_pixel.x * f->to_center.x + per_pixel.y * f->to_center.y;
    return choose(less(absolute(change), splat(1e6F)), change, splat(0));
}

LANE_INLINE vfloat3 emission(const shader *state, const fragments *f)
{
    return mapped_color(state, f, CHIRAL_MAP_EMISSIVE, state->values->emissive);
}

/* A shaded fragment hides all of the background, unless it is glass. */
LANE_INLINE vfloat background_cover(const shader *state, const fragments *f)
{
    return state->features & FEATURE_GLASS
               ? maximum(1 - f->glass.see_through, largest3(f->radiance))
               : splat(1);
}

/* Glass whose index is that of air blurs nothing, however rough it is. The index 0 stands for
 * infinity. */
LANE_INLINE vfloat refracted_roughness(const shader *state, const fragments *f)
{
    const float ior = state->values->ior;
    return f->roughness * saturate(splat(ior > 0 ? 2 * ior - 2 : 1));
}

/* How light divides at the top of the base material. */
typedef struct fresnel {
    vfloat3 reflected;
    vfloat entering; /* The share that reaches the diffuse or transmissive body. */
} fresnel;

/* `grazing` is the share of the way from f0 to f90. */
LANE_INLINE fresnel find_fresnel(const shader *state, const fragments *f, vfloat grazing)
{
    const vfloat head_on = 1 - grazing;
    fresnel split = {add_scaled3(grey(f->f90 * grazing), f->f0, head_on),
                     1 - (f->dielectric_f0 * head_on + f->dielectric_f90 * grazing)};
    if (state->features & FEATURE_FILM) {
        split.reflected = mix3(split.reflected, f->film.fresnel, f->film.share);
        split.entering = mix(split.entering, 1 - largest3(f->film.fresnel), f->film.share);
    }
    return split;
}

/* The slots of a vector of fragments, as a place in the planes and each lane's offset from it. */
typedef struct slot_window {
    const float *planes;
    vint offsets;
} slot_window;

LANE_INLINE slot_window window_of(const shader *state, const fragments *f)
{
    return (slot_window){(const float *)state->planes + (f->first_slot - state->window_first),
                         f->slot_offsets};
}

typedef struct owner {
    const draw *source;
    const element *element;
} owner;

LANE_INLINE owner owner_of(const shader *state, const fragments *f, uint32_t lane)
{
    const workspace *work = state->area->work;
    const size_t slot = f->first_slot + f->slot_offsets[lane];
    const draw *source = &state->area->job->draws[work->slot_draws.items[slot]];
    return (owner){source, &source->clusters->elements[work->slot_elements.items[slot]]};
}

LANE_INLINE vfloat3 position_of(const shader *state, const fragments *f)
{
    const vfloat h = homogeneous_h(&state->area->job->lens, f->depth);
    return (vfloat3){f->ray_x * h, f->ray_y * h, f->depth};
}

LANE_INLINE vfloat fetch_plane(slot_window window, size_t plane)
{
    return (vfloat)permute(window.planes + plane * (WINDOW_SIZE + LANES), window.offsets);
}

/* One corner's value, or difference, of an attribute with three components. */
LANE_INLINE vfloat3 fetch_corner(slot_window window, size_t attribute, size_t corner)
{
    return (vfloat3){fetch_plane(window, attribute + corner),
                     fetch_plane(window, attribute + 3 + corner),
                     fetch_plane(window, attribute + 6 + corner)};
}

/* α·a + β·b + γ·c, as a + β·(b - a) + γ·(c - a). It is the same if b and c trade places. */
LANE_INLINE vfloat interpolate(slot_window window, const fragments *f, size_t plane)
{
    return fetch_plane(window, plane) +
           (f->beta * fetch_plane(window, plane + 1) + f->gamma * fetch_plane(window, plane + 2));
}

LANE_INLINE vfloat3 interpolate3(slot_window window, const fragments *f, size_t attribute)
{
    return (vfloat3){interpolate(window, f, attribute), interpolate(window, f, attribute + 3),
                     interpolate(window, f, attribute + 6)};
}

/* What a caller needs of the fragments. */
typedef struct shader_needs {
    uint32_t wanted; /* Features that are kept if the material has them. */
    uint32_t forced; /* Features that are added. */
    uint32_t kinds;  /* Maps that are sampled if the material has them. */
} shader_needs;

/* The workspace's shader, ready for its collected fragments, or null if there are none. */
shader *start_shader(const tile *area, shader_needs needs) PER_TARGET(start_shader);

/* Interpolates the next batch and samples its maps. After the last it discards the fragments and
 * returns false. */
bool next_batch(shader *state) PER_TARGET(next_batch);

/* Makes sure that the planes hold the slots from `first` to `last`. */
void set_up_slots(shader *state, uint32_t first, uint32_t last) PER_TARGET(set_up_slots);

/* The first asks for texels, which arrive from memory while other stages run. The second filters
 * them. */
void request_maps(shader *state) PER_TARGET(request_maps);
void sample_maps(shader *state) PER_TARGET(sample_maps);

void find_alpha(shader *state) PER_TARGET(find_alpha);
void find_surface(shader *state) PER_TARGET(find_surface);
void find_film(shader *state) PER_TARGET(find_film);
void reflect_ambient(shader *state) PER_TARGET(reflect_ambient); /* Starts the radiances. */
void add_lights(shader *state) PER_TARGET(add_lights);
void prepare_shadows(shader *state) PER_TARGET(prepare_shadows);
void cast_shadows(shader *state, const light *source) PER_TARGET(cast_shadows);
void add_transmission(shader *state) PER_TARGET(add_transmission);
void append_layers(shader *state) PER_TARGET(append_layers);

/* The radiance from a direction in view space, blurred as a surface of that roughness blurs it. */
void surrounding_radiance(const pass *job, const vfloat3 *direction, const vfloat *roughness,
                          vfloat3 *radiance) PER_TARGET(surrounding_radiance);

/* The radiance of a white matte surface with that normal. */
void surrounding_irradiance(const pass *job, const vfloat3 *normal, vfloat3 *radiance)
    PER_TARGET(surrounding_irradiance);

#endif
