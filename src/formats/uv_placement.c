#include "formats/uv_placement.h"

#include "math/elementary.h"
#include "math/vector.h"

/* The UVs turn counter-clockwise on a picture whose v runs down, so u turns towards -v: the columns
 * are scale[0]·(cos, -sin) and scale[1]·(sin, cos). */
void map_set_placement(chiral_map *map, const uv_placement *place)
{
    const double cosine = cos_degrees(place->degrees), sine = sin_degrees(place->degrees);
    const float *scale = place->scale, *offset = place->offset;
    vec3_to_floats((vec3){cosine * scale[0], sine * scale[1], offset[0]}, map->uv_transform[0]);
    vec3_to_floats((vec3){-sine * scale[0], cosine * scale[1], offset[1]}, map->uv_transform[1]);
}

bool map_get_placement(const chiral_map *map, uv_placement *place)
{
    const float (*m)[3] = map->uv_transform;
    *place = (uv_placement){{m[0][0], m[1][1]}, {m[0][2], m[1][2]}, 0};
    if (m[0][1] == 0 && m[1][0] == 0)
        return true;
    place->degrees = m[0][0] != 0 || m[1][0] != 0 ? atan2_degrees(-m[1][0], m[0][0])
                                                  : atan2_degrees(m[0][1], m[1][1]);
    const double sine = sin_degrees(place->degrees), cosine = cos_degrees(place->degrees);
    place->scale[0] = (float)(m[0][0] * cosine - m[1][0] * sine);
    place->scale[1] = (float)(m[0][1] * sine + m[1][1] * cosine);
    return fabs(m[0][1] * cosine - m[1][1] * sine) <= 1e-5 * fabsf(place->scale[1]);
}

bool map_is_moved(const chiral_map *map)
{
    const float (*m)[3] = map->uv_transform;
    return m[0][0] != 1 || m[0][1] != 0 || m[0][2] != 0 || m[1][0] != 0 || m[1][1] != 1 ||
           m[1][2] != 0;
}
