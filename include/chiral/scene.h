/* Building a scene in code.
 *
 * Any number of threads may read and render one scene at once, while none changes it.
 */
#ifndef CHIRAL_SCENE_H
#define CHIRAL_SCENE_H

#include <chiral/image.h>
#include <chiral/material.h>
#include <chiral/math.h>

typedef struct chiral_scene chiral_scene;

/* An empty scene whose numbers are in `basis`. */
CHIRAL_API chiral_scene *chiral_scene_create(chiral_basis basis, chiral_error *error);
CHIRAL_API void chiral_scene_destroy(chiral_scene *scene);
CHIRAL_API chiral_basis chiral_scene_basis(const chiral_scene *scene);

/* Each chiral_scene_add_* function returns the id of a copy, with its arrays and its name. Any id
 * that it is given must exist already. */
CHIRAL_API chiral_id chiral_scene_add_image(chiral_scene *scene, const chiral_image *image,
                                            chiral_error *error);
CHIRAL_API chiral_id chiral_scene_add_material(chiral_scene *scene, const chiral_material *material,
                                               chiral_error *error);

/* The value is the number of corners of one element. */
typedef enum chiral_topology {
    CHIRAL_POINTS = 1,
    CHIRAL_LINES = 2,
    CHIRAL_TRIANGLES = 3
} chiral_topology;

/* Packed arrays with one entry for each vertex. All but `positions` may be NULL; without tangents,
 * each triangle takes its own from its UVs. A triangle's front is the side that cross(b - a, c - a)
 * points to. */
typedef struct chiral_mesh {
    chiral_topology topology;
    uint32_t vertex_count;
    const float *positions; /* x, y, z */
    const float *normals;   /* x, y, z; without them triangles are flat */
    const float *tangents;  /* x, y, z, sign; the bitangent is sign·cross(normal, tangent) */
    const float *uvs[2];    /* u, v */
    const float *colors;    /* linear r, g, b, and alpha; they multiply the material's */
    uint32_t index_count;
    const uint32_t *indices; /* NULL takes the vertices in order. */
    chiral_id material;      /* CHIRAL_NONE for the default look. */
} chiral_mesh;

/* Triangles, with no vertices and no material. */
CHIRAL_API chiral_mesh chiral_mesh_default(void);
CHIRAL_API chiral_id chiral_scene_add_mesh(chiral_scene *scene, const chiral_mesh *mesh,
                                           chiral_error *error);

typedef enum chiral_projection { CHIRAL_PERSPECTIVE, CHIRAL_PARALLEL } chiral_projection;

typedef struct chiral_lens {
    chiral_projection projection;
    double fov_degrees; /* Perspective: the vertical field of view. */
    double height;      /* Parallel: what the picture spans from top to bottom, in scene units. */
    /* Distances along the forward axis. NAN chooses a plane that cuts nothing off. */
    double near_plane, far_plane;
    /* The principal point, where the forward axis meets the picture: so many of the picture's
     * heights right of its middle, and below it. It may be outside the picture. */
    double shift_x, shift_y;
    double pixel_aspect; /* A pixel's width over its height, which is fy/fx. */
} chiral_lens;

/* Perspective and centred, with square pixels and automatic planes. */
CHIRAL_API chiral_lens chiral_lens_default(void);

typedef struct chiral_node {
    const char *name; /* May be NULL. */
    chiral_id parent; /* CHIRAL_NONE for a root. */
    chiral_transform parent_from_local;
    chiral_id mesh;            /* Any number of nodes may show one mesh. */
    chiral_id material;        /* Replaces the mesh's own, unless it is CHIRAL_NONE. */
    const chiral_lens *camera; /* Not NULL makes the node a camera. */
    const chiral_light *light; /* Not NULL makes the node a light. */
} chiral_node;

/* An empty root at the origin. */
CHIRAL_API chiral_node chiral_node_default(void);
CHIRAL_API chiral_id chiral_scene_add_node(chiral_scene *scene, const chiral_node *node,
                                           chiral_error *error);

/* Moves a node and everything below it. An animation still replaces the translation, rotation or
 * scale that it drives, and keeps the others. */
CHIRAL_API bool chiral_scene_set_transform(chiral_scene *scene, chiral_id node,
                                           const chiral_transform *parent_from_local,
                                           chiral_error *error);

/* A time in one animation, clamped to its ends. CHIRAL_NONE is the rest pose. */
typedef struct chiral_moment {
    chiral_id animation;
    double seconds;
} chiral_moment;

/* The rest pose. */
CHIRAL_API chiral_moment chiral_moment_default(void);

#endif
