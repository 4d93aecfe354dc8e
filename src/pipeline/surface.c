/* Stage 9: from a material's factors and maps to the parameters of its lobes. */
#include "math/elementary.h"
#include "pipeline/shader.h"
#include "pipeline/texel.h"

void find_alpha(shader *state)
{
    FOR_EACH_VECTOR (f, state) {
        const vfloat alpha = mapped(state, f, CHIRAL_MAP_ALPHA, state->values->alpha);
        f->alpha =
            saturate(state->features & FEATURE_VERTEX_COLORS ? alpha * f->vertex_alpha : alpha);
    }
}

/* The texel holds x and y of a unit vector, which give z. */
LANE_INLINE vfloat3 mapped_normal(const fragments *f, chiral_map_kind kind, float scale)
{
    const vfloat x = signed_from_channel(f->maps[kind][0]);
    const vfloat y = signed_from_channel(f->maps[kind][1]);
    const vfloat z = square_root(at_least(1 - square(x) - square(y), 1e-4F));
    return normalize3(add_scaled3(add_scaled3(scale3(f->normal, z), f->tangent, x * scale),
                                  f->bitangent, y * scale));
}

/* Near a silhouette, a smooth normal can face away from the eye. */
LANE_INLINE vfloat facing_cosine(vfloat3 normal, vfloat3 to_eye)
{
    return clamp(absolute(dot3(normal, to_eye)), 1e-4F, 1);
}

static void find_coat(shader *state)
{
    const chiral_material *values = state->values;
    FOR_EACH_VECTOR (f, state) {
        f->coat.normal =
            has_map(state, CHIRAL_MAP_CLEARCOAT_NORMAL)
                ? mapped_normal(f, CHIRAL_MAP_CLEARCOAT_NORMAL, values->clearcoat_normal_scale)
                : f->normal;
        f->coat.normal_dot_eye = facing_cosine(f->coat.normal, f->to_eye);
        f->coat.share = saturate(mapped(state, f, CHIRAL_MAP_CLEARCOAT, values->clearcoat));
        f->coat.roughness =
            saturate(mapped(state, f, CHIRAL_MAP_CLEARCOAT_ROUGHNESS, values->clearcoat_roughness));
    }
}

static void map_normals(shader *state)
{
    FOR_EACH_VECTOR (f, state)
        f->normal = mapped_normal(f, CHIRAL_MAP_NORMAL, state->values->normal_scale);
}

typedef struct dielectric {
    vfloat3 f0;
    vfloat f90;
} dielectric;

LANE_INLINE dielectric find_dielectric(const shader *state, const fragments *f)
{
    const chiral_material *values = state->values;
    const float ratio = (values->ior - 1) / (values->ior + 1);
    const vfloat specular = mapped(state, f, CHIRAL_MAP_SPECULAR, values->specular);
    const vfloat3 tint = mapped_color(state, f, CHIRAL_MAP_SPECULAR_COLOR, values->specular_color);
    return (dielectric){scale3(clamp3(scale3(tint, splat(ratio * ratio)), 0, 1), specular),
                        specular};
}

/* A metal is a tinted mirror; a dielectric is a faint mirror over a diffuse base. */
static void find_metallic_roughness(shader *state)
{
    const chiral_material *values = state->values;
    const bool is_mapped =
        has_map(state, CHIRAL_MAP_SPECULAR) || has_map(state, CHIRAL_MAP_SPECULAR_COLOR);
    dielectric faint = find_dielectric(state, state->batch);
    FOR_EACH_VECTOR (f, state) {
        const vfloat3 color = base_color(state, f);
        const vfloat metallic = saturate(mapped(state, f, CHIRAL_MAP_METALLIC, values->metallic));
        if (is_mapped)
            faint = find_dielectric(state, f);
        f->diffuse = scale3(color, 1 - metallic);
        f->f0 = mix3(faint.f0, color, metallic);
        f->f90 = mix(faint.f90, splat(1), metallic);
        f->dielectric_f0 = largest3(faint.f0);
        f->dielectric_f90 = faint.f90;
        f->roughness = saturate(mapped(state, f, CHIRAL_MAP_ROUGHNESS, values->roughness));
    }
}

static void find_specular_glossiness(shader *state)
{
    const chiral_material *values = state->values;
    FOR_EACH_VECTOR (f, state) {
        f->diffuse = base_color(state, f);
        f->f0 = mapped_color(state, f, CHIRAL_MAP_SPECULAR_COLOR, values->specular_color);
        f->dielectric_f0 = largest3(f->f0);
        f->f90 = f->dielectric_f90 = splat(1);
        f->roughness = saturate(1 - mapped(state, f, CHIRAL_MAP_GLOSSINESS, values->glossiness));
    }
}

static void find_sheen(shader *state)
{
    const chiral_material *values = state->values;
    FOR_EACH_VECTOR (f, state) {
        f->sheen.color = mapped_color(state, f, CHIRAL_MAP_SHEEN_COLOR, values->sheen_color);
        f->sheen.roughness =
            saturate(mapped(state, f, CHIRAL_MAP_SHEEN_ROUGHNESS, values->sheen_roughness));
    }
}

static void find_grain(shader *state)
{
    const float cosine = (float)cos_degrees(state->values->anisotropy_degrees);
    const float sine = (float)sin_degrees(state->values->anisotropy_degrees);
    const bool has_own_map = has_map(state, CHIRAL_MAP_ANISOTROPY);
    FOR_EACH_VECTOR (f, state) {
        const vfloat *map = f->maps[CHIRAL_MAP_ANISOTROPY];
        const vfloat x = has_own_map ? 2 * map[0] - 1 : splat(1);
        const vfloat y = has_own_map ? 2 * map[1] - 1 : splat(0);
        const vfloat3 direction = add_scaled3(scale3(f->tangent, x * cosine - y * sine),
                                              f->bitangent, x * sine + y * cosine);
        f->grain.across = normalize3(cross3(f->normal, direction));
        f->grain.along = cross3(f->grain.across, f->normal);
        /* Without tangents there is no grain to follow. */
        const vfloat strength = (has_own_map ? map[2] : splat(1)) * state->values->anisotropy;
        f->grain.strength = saturate(strength * dot3(f->grain.across, f->grain.across));
    }
}

/* Transmission takes its share of the diffuse light. Beer's law dims it by the attenuation colour
 * for each attenuation distance that it travels. */
static void find_glass(shader *state)
{
    const chiral_material *values = state->values;
    const float channels[] = {values->attenuation_color.r, values->attenuation_color.g,
                              values->attenuation_color.b};
    float stops_per_unit[3] = {};
    for (int i = 0; i < 3 && values->attenuation_distance > 0; i++)
        stops_per_unit[i] = (float)(math_log2(math_max(channels[i], 1e-6)) *
                                    state->area->job->view_unit / values->attenuation_distance);
    FOR_EACH_VECTOR (f, state) {
        const vfloat share =
            saturate(mapped(state, f, CHIRAL_MAP_TRANSMISSION, values->transmission));
        f->glass.thickness = mapped(state, f, CHIRAL_MAP_THICKNESS, values->thickness) *
                             fetch_plane(window_of(state, f), PLANE_MESH_SCALE);
        const vfloat3 stops = scale3(splat3(stops_per_unit), f->glass.thickness);
        const vfloat3 left = {power_of_two(stops.x), power_of_two(stops.y), power_of_two(stops.z)};
        f->glass.tint = mul3(scale3(f->diffuse, share), left);
        f->diffuse = scale3(f->diffuse, 1 - share);
    }
}

void find_surface(shader *state)
{
    const uint32_t features = state->features;
    if (!(features & FEATURE_LIT)) {
        /* A point or line without normals also shows its emission; an unlit material has none. */
        const bool emits = state->values->shading != CHIRAL_SHADING_UNLIT;
        FOR_EACH_VECTOR (f, state)
            f->radiance = add3(base_color(state, f), emits ? emission(state, f) : grey(splat(0)));
        return;
    }
    if (features & FEATURE_COAT)
        find_coat(state);
    if (has_map(state, CHIRAL_MAP_NORMAL))
        map_normals(state);
    FOR_EACH_VECTOR (f, state)
        f->normal_dot_eye = facing_cosine(f->normal, f->to_eye);
    /* A plain material's base is as the batch before left it. */
    if (state->first == 0 || state->kinds || (features & (FEATURE_VERTEX_COLORS | FEATURE_GLASS))) {
        if (state->values->shading == CHIRAL_SHADING_SPECULAR_GLOSSINESS)
            find_specular_glossiness(state);
        else
            find_metallic_roughness(state);
    }
    if (features & FEATURE_SHEEN)
        find_sheen(state);
    if (features & FEATURE_FILM)
        find_film(state);
    if (features & FEATURE_GRAIN)
        find_grain(state);
    if (features & FEATURE_GLASS)
        find_glass(state);
}
