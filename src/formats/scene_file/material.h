/* The numbers, colours and maps of a scene file's material, for reading and writing. */
#ifndef FORMATS_SCENE_FILE_MATERIAL_H
#define FORMATS_SCENE_FILE_MATERIAL_H

#include "formats/json.h"

typedef struct scene_material_field {
    const char *key;
    json_range range;
    uint32_t offset;
    bool is_color;
    const char *map_key; /* The map that multiplies it, if any. */
    chiral_map_kind map;
} scene_material_field;

extern const scene_material_field SCENE_MATERIAL_FIELDS[27];

#endif
