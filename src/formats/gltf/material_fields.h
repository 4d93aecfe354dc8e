/* How the members of glTF's material objects match a chiral_material, for reading and writing. */
#ifndef FORMATS_GLTF_MATERIAL_FIELDS_H
#define FORMATS_GLTF_MATERIAL_FIELDS_H

#include <chiral/material.h>

typedef enum field_type {
    FIELD_END,
    FIELD_AMOUNT,        /* Not below 0. */
    FIELD_FRACTION,      /* From 0 to 1. */
    FIELD_INDEX,         /* Of refraction: not below 1. */
    FIELD_INDEX_OR_ZERO, /* Zero stands for infinity. */
    FIELD_RADIANS,
    FIELD_COLOR,        /* Three fractions. */
    FIELD_BRIGHT_COLOR, /* Three amounts. */
    FIELD_COLOR_AND_ALPHA,
    FIELD_MAP
} field_type;

static inline bool field_is_color(field_type type)
{
    return type == FIELD_COLOR || type == FIELD_BRIGHT_COLOR || type == FIELD_COLOR_AND_ALPHA;
}

/* The nearest number that glTF allows in such a field, or in one channel of it. */
float field_clamp(field_type type, double number);

/* A member of one of a material's JSON objects, and where it goes in a chiral_material. */
typedef struct material_field {
    const char *key;
    field_type type;
    size_t offset;
} material_field;

/* Each ends in FIELD_END. */
extern const material_field GLTF_METALLIC_ROUGHNESS[], GLTF_SPECULAR_GLOSSINESS[], GLTF_UNLIT[],
    GLTF_LIT[];

/* The extensions of the metallic-roughness model. */
typedef struct gltf_layer {
    const char *name;
    material_field fields[7];
} gltf_layer;

extern const gltf_layer GLTF_LAYERS[8];

/* OpenGL's names for a sampler's settings. */
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    LINEAR_MIPMAP_LINEAR = 9987,
    REPEAT = 10497,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

#endif
