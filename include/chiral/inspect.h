/* Asking what a scene holds. Names belong to the scene, and are the file's bytes: they may hold
 * control characters and need not be UTF-8. */
#ifndef CHIRAL_INSPECT_H
#define CHIRAL_INSPECT_H

#include <chiral/scene.h>

typedef enum chiral_kind {
    CHIRAL_KIND_NODE,
    CHIRAL_KIND_MESH,
    CHIRAL_KIND_MATERIAL,
    CHIRAL_KIND_IMAGE,
    CHIRAL_KIND_CAMERA,
    CHIRAL_KIND_LIGHT,
    CHIRAL_KIND_SKIN,
    CHIRAL_KIND_ANIMATION,
    CHIRAL_KIND_SIDE_FILE /* One that the input refers to. Its name is its real path. */
} chiral_kind;

/* The ids of a kind run from 0 to below its count. */
CHIRAL_API chiral_id chiral_scene_count(const chiral_scene *scene, chiral_kind kind);

/* NULL if it has no name or does not exist. A light or an unnamed camera has its node's. */
CHIRAL_API const char *chiral_scene_name(const chiral_scene *scene, chiral_kind kind, chiral_id id);

/* Takes an index in decimal or a name; a camera also answers to its node's name. The error lists
 * what there is. */
CHIRAL_API chiral_id chiral_scene_find(const chiral_scene *scene, chiral_kind kind,
                                       const char *name_or_index, chiral_error *error);

typedef struct chiral_geometry_counts {
    uint64_t triangles, lines, points;
} chiral_geometry_counts;

typedef struct chiral_scene_info {
    const char *format;           /* Such as "glTF"; NULL for a scene built in code. */
    chiral_id first_root;         /* The other roots are its siblings. */
    chiral_id default_camera;     /* CHIRAL_NONE where the scene is framed automatically. */
    chiral_geometry_counts drawn; /* After instancing. */
} chiral_scene_info;

typedef struct chiral_node_info {
    chiral_id parent, first_child, next_sibling;
    chiral_id mesh, skin;
    chiral_transform parent_from_local; /* At rest. */
} chiral_node_info;

typedef struct chiral_camera_info {
    chiral_id node;
    chiral_lens lens;
} chiral_camera_info;

typedef struct chiral_light_info {
    chiral_id node;
    chiral_light light;
} chiral_light_info;

typedef struct chiral_animation_info {
    double start_seconds, end_seconds;
} chiral_animation_info;

/* Each id must exist. */
CHIRAL_API chiral_scene_info chiral_scene_inspect(const chiral_scene *scene);
CHIRAL_API chiral_node_info chiral_scene_inspect_node(const chiral_scene *scene, chiral_id node);
CHIRAL_API chiral_geometry_counts chiral_scene_inspect_mesh(const chiral_scene *scene,
                                                            chiral_id mesh);
CHIRAL_API chiral_camera_info chiral_scene_inspect_camera(const chiral_scene *scene,
                                                          chiral_id camera);
CHIRAL_API chiral_light_info chiral_scene_inspect_light(const chiral_scene *scene, chiral_id light);
CHIRAL_API chiral_animation_info chiral_scene_inspect_animation(const chiral_scene *scene,
                                                                chiral_id animation);

/* The smallest box in world space around every vertex that is drawn, at all of the moments. No
 * moments is the rest pose. */
CHIRAL_API bool chiral_scene_bounds(const chiral_scene *scene, const chiral_moment *moments,
                                    size_t moment_count, chiral_bounds *bounds,
                                    chiral_error *error);

#endif
