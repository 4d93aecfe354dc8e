/* The light from all around, in a given direction: uniform, the studio, or an environment map. */
#include "pipeline/shader.h"
#include "pipeline/studio.h"
#include "pipeline/texel.h"
#include "pipeline/transform.h"

typedef struct map_point {
    vfloat u, v;
} map_point;

LANE_INLINE vfloat with_sign_of(vfloat size, vfloat sign)
{
    return choose(is_negative(sign), -size, size);
}

/* See environment_level. */
LANE_INLINE map_point fold_direction(vfloat3 direction)
{
    const vfloat scale =
        1 / (absolute(direction.x) + absolute(direction.y) + absolute(direction.z));
    const vfloat x = direction.x * scale, z = direction.z * scale;
    const vmask below = is_negative(direction.y);
    return (map_point){saturate(0.5F + 0.5F * choose(below, with_sign_of(1 - absolute(z), x), x)),
                       saturate(0.5F + 0.5F * choose(below, with_sign_of(1 - absolute(x), z), z))};
}

LANE_INLINE vfloat3 decode_radiance(vint red_green, vint blue)
{
    return (vfloat3){(vfloat)((vuint)red_green << 16), (vfloat)(red_green & ~0xffff),
                     (vfloat)((vuint)blue << 16)};
}

LANE_INLINE vfloat3 fetch_row(const chiral_environment *map, vint index, vfloat right_share)
{
    const vquad pair = gather_quads(map->texels, index, sizeof(environment_texel));
    return mix3(decode_radiance(pair.word[0], pair.word[1]),
                decode_radiance(pair.word[2], pair.word[3]), right_share);
}

LANE_INLINE vfloat3 fetch_level(const chiral_environment *map, vint first_texel, vint side,
                                map_point point)
{
    const texel_place x = find_place(point.u, to_float(side)),
                      y = find_place(point.v, to_float(side));
    const vint pitch = side + 2, index = first_texel + (y.before + 1) * pitch + x.before + 1;
    const vfloat right_share = to_float(x.next_share) * 0x1p-15F;
    return mix3(fetch_row(map, index, right_share), fetch_row(map, index + pitch, right_share),
                to_float(y.next_share) * 0x1p-15F);
}

LANE_INLINE vfloat3 map_radiance(const chiral_environment *map, vfloat3 direction, vfloat roughness)
{
    static_assert(sizeof map->levels == 16 * sizeof(uint32_t), "the levels are one table");
    const map_point point = fold_direction(direction);
    const vfloat level = square_root(saturate(roughness)) * (ENVIRONMENT_LEVELS - 1);
    const vint sharp = truncate_to_int(at_most(level, ENVIRONMENT_LEVELS - 2));
    vfloat3 radiance[2];
    for (int i = 0; i < 2; i++)
        radiance[i] = fetch_level(map, look_up(map->levels, 2 * (sharp + i)),
                                  look_up(map->levels, 2 * (sharp + i) + 1), point);
    return mix3(radiance[0], radiance[1], level - to_float(sharp));
}

void surrounding_radiance(const pass *job, const vfloat3 *direction, const vfloat *roughness,
                          vfloat3 *radiance)
{
    const chiral_settings *settings = job->settings;
    const vfloat3 seen = transform_linear(job->viewer_from_view, *direction);
    *radiance = settings->lighting == CHIRAL_LIGHTING_UNIFORM ? splat_color(settings->ambient)
                : settings->lighting == CHIRAL_LIGHTING_STUDIO
                    ? studio_radiance(seen, *roughness)
                    : map_radiance(settings->environment, seen, *roughness);
}

void surrounding_irradiance(const pass *job, const vfloat3 *normal, vfloat3 *radiance)
{
    const chiral_settings *settings = job->settings;
    const chiral_environment *map = settings->environment;
    const vfloat3 seen = transform_linear(job->viewer_from_view, *normal);
    *radiance = settings->lighting == CHIRAL_LIGHTING_UNIFORM ? splat_color(settings->ambient)
                : settings->lighting == CHIRAL_LIGHTING_STUDIO
                    ? studio_irradiance(seen)
                    : fetch_level(map, int_splat((int32_t)map->irradiance.first_texel),
                                  int_splat((int32_t)map->irradiance.side), fold_direction(seen));
}
