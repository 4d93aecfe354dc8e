/* Reading and writing the octahedral maps of environment.h while they are being made. */
#ifndef IMAGE_FILTER_OCTAHEDRAL_H
#define IMAGE_FILTER_OCTAHEDRAL_H

#include "image/environment.h"
#include "simd/maths.h"

typedef struct octahedral_map {
    environment_texel *texels; /* The border's first. */
    int side;
} octahedral_map;

/* The border is at -1 and at `side`. */
static inline environment_texel *octahedral_texel(octahedral_map map, int column, int row)
{
    return map.texels + (row + 1) * (map.side + 2) + column + 1;
}

/* `size` is not negative. */
LANE_INLINE vfloat with_sign_of(vfloat size, vfloat sign)
{
    return (vfloat)((vint)size | ((vint)sign & INT32_MIN));
}

LANE_INLINE vfloat3 divide3(vfloat3 v, vfloat divisor)
{
    return (vfloat3){v.x / divisor, v.y / divisor, v.z / divisor};
}

/* The points of |x| + |y| + |z| = 1 at places on the map, which are measured in texels. */
LANE_INLINE vfloat3 octahedral_point(int side, vfloat column, vfloat row)
{
    const vfloat x = 2 * column / (float)side - 1, z = 2 * row / (float)side - 1;
    const vfloat y = 1 - absolute(x) - absolute(z);
    const vfloat3 below = {with_sign_of(1 - absolute(z), x), y, with_sign_of(1 - absolute(x), z)};
    return choose3(is_negative(y), below, (vfloat3){x, y, z});
}

LANE_INLINE vfloat3 octahedral_center(int side, vint column, vint row)
{
    return octahedral_point(side, to_float(column) + 0.5f, to_float(row) + 0.5f);
}

/* LANES texels in a row. */
LANE_INLINE void store_texels(environment_texel *texels, vfloat3 color)
{
    const vint red = ((vint)color.x + 0x8000) >> 16, green = ((vint)color.y + 0x8000) >> 16;
    store_pairs(texels, (vint)pair_halves(red, green), ((vint)color.z + 0x8000) >> 16);
}

LANE_INLINE vfloat3 gather_texels(const environment_texel *texels, vint index)
{
    const vquad words = gather_quads(texels, index, sizeof *texels);
    const vuint red_green = (vuint)words.word[0], blue = (vuint)words.word[1];
    return (vfloat3){(vfloat)(red_green << 16), (vfloat)(red_green & 0xffff0000),
                     (vfloat)(blue << 16)};
}

#endif
