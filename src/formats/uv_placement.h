/* A map's UV transform as glTF and scene files state it: a scale, then a turn, then an offset. */
#ifndef FORMATS_UV_PLACEMENT_H
#define FORMATS_UV_PLACEMENT_H

#include <chiral/material.h>

typedef struct uv_placement {
    float scale[2], offset[2];
    double degrees;
} uv_placement;

void map_set_placement(chiral_map *map, const uv_placement *place);

/* False if the transform also has a shear, which `place` leaves out. */
bool map_get_placement(const chiral_map *map, uv_placement *place);

bool map_is_moved(const chiral_map *map);

#endif
