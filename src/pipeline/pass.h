/* What the pipeline is asked to draw: plain data, the same for every instruction set.
 *
 * View space has x right, y up and z forward, whatever the scene's basis, and is scaled by a power
 * of two that brings every depth below 1. Screen space has x right and y down, in pixels from the
 * middle of the picture.
 */
#ifndef PIPELINE_PASS_H
#define PIPELINE_PASS_H

#include "image/environment.h"
#include "pipeline/geometry.h"
#include "pipeline/texture.h"

#include <chiral/render.h>

enum { TILE_WIDTH_BITS = 7, TILE_WIDTH = 1 << TILE_WIDTH_BITS, MAX_SAMPLES = 8 };

/* The nearest that a perspective near plane can be. Reversed floating-point depth is as precise
 * there as anywhere, so this is also the automatic plane. */
static constexpr float NEAREST_DEPTH = 0x1p-40F;

/* The backdrop's texels hold radiance divided by this. */
static constexpr float BACKDROP_RANGE = 4.0F;

/* screen = center + scale·view/h, where h is the view depth in perspective and otherwise 1. */
typedef struct projection {
    bool perspective;
    float scale[2], center[2];
    float near_depth, far_depth;
} projection;

/* The pixels in a unit of x/h or of y/h, whichever has fewer. */
static inline float coarser_scale(const projection *lens)
{
    return lens->scale[0] < -lens->scale[1] ? lens->scale[0] : -lens->scale[1];
}

/* How a material's surfaces hide what is behind them. */
typedef enum opacity { OPACITY_SOLID, OPACITY_CUT_OUT, OPACITY_TRANSLUCENT } opacity;

typedef struct material {
    const chiral_material *values;
    const material_textures *textures;
    uint32_t number;
    bool unlit, vertex_colors, is_glass;
    /* These depend on the pass. */
    bool hidden, two_sided;
    opacity opacity;
    float cutoff;
} material;

/* One part of one node's mesh. */
typedef struct draw {
    float view_from_mesh[3][4];
    const chiral_mesh *geometry;
    const cluster_set *clusters;
    const material *material;
    uint32_t first_cluster; /* Counted over the whole pass. */
    int32_t first_id;       /* An element's ID is this plus its number: the submission order. */
    int32_t instance;
    bool mirrored; /* view_from_mesh turns the mesh inside out. */
    bool hidden;   /* In this pass. */
} draw;

/* Depth keys, as a light sees the scene. */
typedef struct shadow_map {
    float light_from_view[3][4];
    float view_units; /* In one of the light's. */
    projection lens;
    uint32_t side;
    int32_t *keys;
} shadow_map;

enum { MAX_SHADOW_MAPS = 6 };

typedef struct light {
    chiral_light_type type;
    float position[3], direction[3];
    float intensity[3];
    float inverse_range_squared;
    float cone_scale, cone_offset; /* A spot fades as saturate(cosine·scale + offset)². */
    uint32_t shadow_map_count;     /* The first that covers a point decides. */
    shadow_map shadow_maps[MAX_SHADOW_MAPS];
} light;

/* A floor that shows only in the background. Its u and v run from 0 to 1 around the scene. */
typedef struct ground {
    float floor_from_view[3][4]; /* To u, v and the height above the floor. */
    const texture *darkness;     /* In its green. Null for no shadow. */
    float grid_cells;            /* From 0 to 1 in u or v. 0 for no grid. */
    float grid_center[2];        /* In cells from a strong line. */
} ground;

typedef enum pass_output {
    OUTPUT_COLOR,    /* target.color */
    OUTPUT_FACING,   /* target.facing */
    OUTPUT_SURFACES, /* The target's other buffers. */
    OUTPUT_KEYS,     /* keys */
    OUTPUT_BACKDROP  /* Level 0 of new_backdrop, without tone mapping. */
} pass_output;

typedef struct pass {
    uint32_t width, height, samples, tile_height;
    projection lens;
    const draw *draws;
    float point_radius, line_radius; /* Pixels. */

    /* A view depth z is depth_origin + z·view_unit in the scene's units. */
    float view_unit, depth_origin;
    float world_from_view[3][3];
    float view_origin[3];         /* In world space. */
    bool exact_depth;             /* For the caller's passes; effects make do with less. */
    float viewer_from_view[3][3]; /* To the frame that environments are laid out in. */

    const chiral_settings *settings;
    float exposure;
    const light *lights;
    size_t light_count;
    bool has_shadows;
    const float *openness;   /* For each pixel, the share of ambient light that arrives; or null. */
    const texture *backdrop; /* What transmissive surfaces let through. */
    ground ground;
    /* For each pixel, the draw of the nearest glass, or -1. OUTPUT_SURFACES fills it in if it is
     * not null, and OUTPUT_BACKDROP then draws only the glass behind that. */
    int32_t *nearest_glass;

    pass_output output;
    chiral_target target;
    int32_t *keys;
    const texture *new_backdrop;
} pass;

static inline uint32_t pass_tile_columns(const pass *job)
{
    return (job->width + TILE_WIDTH - 1) / TILE_WIDTH;
}

static inline uint32_t pass_tile_rows(const pass *job)
{
    return (job->height + job->tile_height - 1) / job->tile_height;
}

#endif
