/* Materials and lights. Their fields mean what they do in glTF 2.0 and its KHR extensions. */
#ifndef CHIRAL_MATERIAL_H
#define CHIRAL_MATERIAL_H

#include <chiral/color.h>

typedef enum chiral_wrap { CHIRAL_WRAP_REPEAT, CHIRAL_WRAP_CLAMP, CHIRAL_WRAP_MIRROR } chiral_wrap;
typedef enum chiral_filter { CHIRAL_FILTER_LINEAR, CHIRAL_FILTER_NEAREST } chiral_filter;

typedef enum chiral_mipmaps {
    CHIRAL_MIPMAPS_LINEAR,
    CHIRAL_MIPMAPS_NEAREST,
    CHIRAL_MIPMAPS_NONE
} chiral_mipmaps;

/* How an image lies on a surface. (0, 0) is its top left corner and (1, 1) its bottom right. */
typedef struct chiral_map {
    chiral_id image;          /* CHIRAL_NONE for no map. */
    uint32_t uv_set;          /* 0 or 1. */
    float uv_transform[2][3]; /* Rows that act on (u, v, 1). */
    chiral_wrap wrap_u, wrap_v;
    chiral_filter magnify, minify;
    chiral_mipmaps mipmaps;
} chiral_map;

/* Each map multiplies the factor of its name. The comments give the channels that are read. */
typedef enum chiral_map_kind {
    CHIRAL_MAP_COLOR,                 /* sRGB colour */
    CHIRAL_MAP_NORMAL,                /* red, green, blue, in tangent space */
    CHIRAL_MAP_ROUGHNESS,             /* green */
    CHIRAL_MAP_METALLIC,              /* blue */
    CHIRAL_MAP_ALPHA,                 /* alpha; usually the same image as the colour */
    CHIRAL_MAP_EMISSIVE,              /* sRGB colour */
    CHIRAL_MAP_OCCLUSION,             /* red */
    CHIRAL_MAP_SPECULAR,              /* alpha */
    CHIRAL_MAP_SPECULAR_COLOR,        /* sRGB colour */
    CHIRAL_MAP_GLOSSINESS,            /* alpha */
    CHIRAL_MAP_CLEARCOAT,             /* red */
    CHIRAL_MAP_CLEARCOAT_ROUGHNESS,   /* green */
    CHIRAL_MAP_CLEARCOAT_NORMAL,      /* as CHIRAL_MAP_NORMAL */
    CHIRAL_MAP_SHEEN_COLOR,           /* sRGB colour */
    CHIRAL_MAP_SHEEN_ROUGHNESS,       /* alpha */
    CHIRAL_MAP_TRANSMISSION,          /* red */
    CHIRAL_MAP_THICKNESS,             /* green */
    CHIRAL_MAP_IRIDESCENCE,           /* red */
    CHIRAL_MAP_IRIDESCENCE_THICKNESS, /* green */
    CHIRAL_MAP_ANISOTROPY,            /* direction in red and green, strength in blue */
    CHIRAL_MAP_COUNT
} chiral_map_kind;

typedef enum chiral_shading {
    CHIRAL_SHADING_METALLIC_ROUGHNESS,
    /* `color` is the diffuse colour, `specular_color` the reflectance, and `glossiness` replaces
     * `roughness`. */
    CHIRAL_SHADING_SPECULAR_GLOSSINESS,
    CHIRAL_SHADING_UNLIT
} chiral_shading;

typedef enum chiral_alpha_mode {
    CHIRAL_ALPHA_OPAQUE,
    CHIRAL_ALPHA_MASK,
    CHIRAL_ALPHA_BLEND
} chiral_alpha_mode;

typedef struct chiral_material {
    const char *name; /* May be NULL. */
    chiral_shading shading;

    chiral_color color;
    chiral_alpha_mode alpha_mode;
    float alpha, alpha_cutoff;
    bool alpha_from_brightness; /* The alpha map is a grey picture, as in MTL's map_d. */
    bool double_sided;

    float metallic, roughness, glossiness;
    float normal_scale, occlusion_strength;
    chiral_color emissive; /* May exceed 1. */

    float ior, specular;
    chiral_color specular_color;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    chiral_color sheen_color;
    float sheen_roughness;
    float transmission;
    float thickness;            /* In the mesh's units; 0 for a thin wall. */
    float attenuation_distance; /* In the scene's units; 0 for no attenuation. */
    chiral_color attenuation_color;
    float iridescence, iridescence_ior, iridescence_min_nm, iridescence_max_nm;
    float anisotropy, anisotropy_degrees;

    chiral_map maps[CHIRAL_MAP_COUNT];
} chiral_material;

/* Opaque, single-sided, white plastic with no maps. Every other field has glTF's default. */
CHIRAL_API chiral_material chiral_material_default(void);

typedef enum chiral_light_type {
    CHIRAL_LIGHT_DIRECTIONAL,
    CHIRAL_LIGHT_POINT,
    CHIRAL_LIGHT_SPOT
} chiral_light_type;

/* A directional or spot light shines along its node's forward axis. */
typedef struct chiral_light {
    chiral_light_type type;
    chiral_color color;
    double intensity; /* Lux if directional, else candela. π lux makes white paper white. */
    double range;     /* Where a point or spot light has faded to nothing; 0 for never. */
    double inner_degrees, outer_degrees; /* A spot's cone, from its axis. */
} chiral_light;

CHIRAL_API chiral_light chiral_light_default(void);

#endif
