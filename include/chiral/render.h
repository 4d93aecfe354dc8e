/* Rendering a scene into the caller's buffers. */
#ifndef CHIRAL_RENDER_H
#define CHIRAL_RENDER_H

#include <chiral/camera.h>
#include <chiral/environment.h>

typedef enum chiral_isa {
    CHIRAL_ISA_AUTO, /* The widest that the CPU has. */
    CHIRAL_ISA_SSE2,
    CHIRAL_ISA_AVX2,
    CHIRAL_ISA_AVX512,
    CHIRAL_ISA_NEON
} chiral_isa;

CHIRAL_API bool chiral_isa_is_available(chiral_isa isa);

/* Neither `threads` nor `isa` changes a pixel. */
typedef struct chiral_renderer_options {
    uint32_t threads; /* 0 for all the cores that the process may use. */
    chiral_isa isa;
    chiral_warnings warnings; /* Undecodable textures, and pictures with nothing in view. */
} chiral_renderer_options;

CHIRAL_API chiral_renderer_options chiral_renderer_options_default(void);

/* Threads and working memory for any number of scenes and frames. Use one from one thread at a
 * time. It keeps working in the child of a fork. */
typedef struct chiral_renderer chiral_renderer;

/* `options` may be NULL. */
CHIRAL_API chiral_renderer *chiral_renderer_create(const chiral_renderer_options *options,
                                                   chiral_error *error);
CHIRAL_API void chiral_renderer_destroy(chiral_renderer *renderer);

/* What the automatic choices came to. */
CHIRAL_API chiral_isa chiral_renderer_isa(const chiral_renderer *renderer);
CHIRAL_API uint32_t chiral_renderer_threads(const chiral_renderer *renderer);

typedef enum chiral_background {
    CHIRAL_BACKGROUND_COLOR,
    CHIRAL_BACKGROUND_TRANSPARENT,
    CHIRAL_BACKGROUND_ENVIRONMENT
} chiral_background;

typedef enum chiral_lighting {
    CHIRAL_LIGHTING_STUDIO,
    CHIRAL_LIGHTING_UNIFORM, /* `ambient` from every direction; black for none. */
    CHIRAL_LIGHTING_IMAGE    /* `environment`. */
} chiral_lighting;

typedef enum chiral_tonemap {
    CHIRAL_TONEMAP_NEUTRAL, /* Khronos PBR Neutral. */
    CHIRAL_TONEMAP_ACES,
    CHIRAL_TONEMAP_NONE
} chiral_tonemap;

typedef struct chiral_settings {
    uint32_t width, height;
    uint32_t samples; /* 1, 4 or 8 a pixel. */
    chiral_tonemap tonemap;
    double exposure_stops;
    double point_size, line_width; /* Pixels; 0 chooses from the picture and the data. */
    chiral_moment moment;

    chiral_background background;
    chiral_color background_color; /* Comes out as given, without tone mapping. */

    chiral_lighting lighting; /* The light from all around, which adds to the scene's lights. */
    chiral_color ambient;
    const chiral_environment *environment; /* Not copied: it must outlive the frame. */

    bool shadows;
    bool ambient_occlusion;
    bool ground_shadow; /* A soft shadow on an invisible floor below the scene. */
    bool grid;          /* On the same floor. Its cells are a power of ten of the scene's units. */
    bool wireframe;     /* The edges of the visible triangles. */
    bool axes;          /* The world's axes and the name of their hand, in a corner. */
    bool may_be_empty;  /* No warning if nothing is in view, as from behind a one-sided model. */
} chiral_settings;

CHIRAL_API chiral_settings chiral_settings_default(void);

/* The defaults, with whatever a scene file states. An environment belongs to the scene. */
CHIRAL_API chiral_settings chiral_scene_settings(const chiral_scene *scene);

/* A scene file's first camera, or else the default framing, for the size and the moment of
 * `settings`. It frames a large scene on all cores. */
CHIRAL_API bool chiral_scene_camera(const chiral_scene *scene, const chiral_settings *settings,
                                    chiral_camera *camera, chiral_error *error);

/* Buffers of width × height pixels, from the top row down, without padding. Any may be NULL.
 * All but `color` are sampled once, at the pixel's centre. */
typedef struct chiral_target {
    uint8_t *color;     /* 4 a pixel, as in chiral_image. */
    float *depth;       /* Distance along the camera's forward axis; 0 where nothing is. */
    float *normal;      /* 3 a pixel: the unit vertex normal in world space; 0. */
    float *barycentric; /* 3 a pixel: the weights of the corners, in the file's order; 0. */
    int32_t *triangle;  /* Index within the mesh, in the file's order; -1. */
    int32_t *instance;  /* One number for each drawn node, depth first from 1; 0. */
    int32_t *facing;    /* 1 for a front and -1 for a back, even one that is culled; 0. */

    float *camera_normal; /* 3 a pixel: `normal` with x right, y down and z forward; 0. */
    float *position;      /* 3 a pixel: the point in world space; 0. */
    float *albedo;        /* 3 a pixel: linear base colour, with its map and vertex colours; 0. */
    float *uv;            /* 2 a pixel: the first set, with v from the top of an image; 0. */
    int32_t *material;    /* Its id, or the scene's count of materials for the default look; -1. */
} chiral_target;

/* The first frame of a scene also decodes its textures and clusters its meshes. The scene keeps
 * the results, for every renderer. */
CHIRAL_API bool chiral_render(chiral_renderer *renderer, const chiral_scene *scene,
                              const chiral_camera *camera, const chiral_settings *settings,
                              const chiral_target *target, chiral_error *error);

typedef enum chiral_stage {
    CHIRAL_STAGE_PREPARE,   /* Clustering meshes and decoding textures, in a scene's first frame. */
    CHIRAL_STAGE_SCENE,     /* The hierarchy, animation, skinning and the list of draws. */
    CHIRAL_STAGE_BIN,       /* Culling clusters and listing them for tiles. */
    CHIRAL_STAGE_RASTERIZE, /* Transforming, clipping, coverage, and the alpha and depth tests. */
    CHIRAL_STAGE_BLEND,     /* All the work on translucent surfaces. */
    CHIRAL_STAGE_SHADE,     /* Interpolation, textures and lighting. */
    CHIRAL_STAGE_RESOLVE,   /* The background, and writing pixels. */
    CHIRAL_STAGE_EFFECTS,   /* Planning and filtering between passes. */
    CHIRAL_STAGE_IDLE,      /* Waiting for the thread that has the last tile. */
    CHIRAL_STAGE_COUNT
} chiral_stage;

/* Milliseconds that add up to a frame's time. Stages that threads take in turns are averaged over
 * them, and include the passes for shadows and other effects. */
typedef struct chiral_frame_times {
    double ms[CHIRAL_STAGE_COUNT];
} chiral_frame_times;

/* Where the time of the last chiral_render went. */
CHIRAL_API chiral_frame_times chiral_renderer_times(const chiral_renderer *renderer);

#endif
