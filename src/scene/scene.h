/* What a scene holds. Everything refers to everything else by index, and every array and name
 * lives in the scene's arena. */
#ifndef SCENE_SCENE_H
#define SCENE_SCENE_H

#include "base/memory.h"
#include "base/pool.h"
#include "image/decode.h"
#include "math/transform.h"
#include "scene/animation.h"

#include <chiral/render.h>

#include <stdatomic.h>

/* What the first renderer to need it derives from the nodes, a part or a material, in one block
 * that the scene frees. It is published by compare-and-swap, so renderers share a scene without a
 * lock. */
typedef _Atomic(void *) derived_block;

/* Of two renderers that derive the same thing at once, the second drops its own. */
void derived_publish(const derived_block *place, void *block);

/* The head of a block in a chain of them. */
typedef struct derived_link {
    struct derived_link *next;
} derived_link;

typedef struct scene_image {
    const char *name; /* For messages. */
    image_header header;
    byte_span file;         /* Decoded when first drawn. Empty if the pixels were given. */
    const uint8_t *pixels;  /* As in chiral_image, or null. */
    derived_block textures; /* A chain: the textures that this is the first picture of. */
} scene_image;

typedef struct scene_material {
    chiral_material values;
    derived_block textures;
} scene_material;

enum { RUN_CORNERS = 384 };

/* A mesh's geometry of one material. Parts may share vertex arrays. Every index is in range, and
 * every vertex that an index names is finite. */
typedef struct mesh_part {
    chiral_mesh geometry;
    /* Each element's place in the file's order within the mesh. Null counts up from
     * `first_number`, which follows on from the parts before. */
    const uint32_t *numbers;
    uint32_t first_number;
    chiral_bounds bounds;     /* Of the vertices in use, at rest. */
    chiral_bounds *run_boxes; /* The same for each RUN_CORNERS corners; null in a deformed copy. */
    bool has_made_up_normals; /* Its file stated none. */
    vertex_influences influences;
    const morph_target *targets; /* The mesh's `target_count` of them, or null. */
    derived_block clusters;
} mesh_part;

typedef struct scene_mesh {
    const char *name;
    /* Added to every position. Readers keep large offsets here, where they do not cost the floats
     * their precision. */
    vec3 origin;
    uint32_t first_part, part_count;
    uint32_t element_count;
    uint32_t target_count;
} scene_mesh;

typedef struct scene_node {
    chiral_transform parent_from_local;
    chiral_id parent, first_child, last_child, next_sibling; /* A parent precedes its children. */
    chiral_id mesh, material, skin;
    bool owns_trs; /* No other node shares `trs`, which may then be written to. */
    const char *name;
    const chiral_trs *trs; /* The factors of the transform, for a node that may be animated. */
    const float *weights;  /* Of the mesh's morph targets at rest; null for zeros. */
} scene_node;

/* Where a camera or light points in its node's space: the basis's axes, but -z and +y in glTF. */
typedef struct node_aim {
    chiral_id node;
    vec3 forward, up;
} node_aim;

typedef struct scene_camera {
    const char *name;
    node_aim aim;
    chiral_lens lens;
} scene_camera;

typedef struct scene_light {
    node_aim aim;
    chiral_light values;
} scene_light;

/* What a file may hold that its scene does not, and that saving therefore drops. */
typedef enum unread_content {
    UNREAD_SCENES = 1 << 0,
    UNREAD_VARIANTS = 1 << 1,
    UNREAD_EXTRAS = 1 << 2,
    UNREAD_COPYRIGHT = 1 << 3
} unread_content;

struct chiral_scene {
    arena memory;
    chiral_basis basis;
    const char *name;         /* The file, for messages; null for a scene built in code. */
    const char *path;         /* What leads to that file, which saving must not replace; or null. */
    const char *format;       /* Such as "glTF"; null for a scene built in code. */
    unsigned unread;          /* A set of unread_content. */
    chiral_id default_camera; /* CHIRAL_NONE where the scene is framed automatically. */
    chiral_settings settings;
    chiral_environment *environment; /* The one in `settings`, if the scene owns it. */
    byte_span environment_file;      /* What that was decoded from. */

    chiral_id first_root, last_root;
    ARRAY(scene_node) nodes;
    derived_block outline; /* Of the nodes' links and of which have meshes. */
    ARRAY(scene_mesh) meshes;
    ARRAY(mesh_part) parts;
    ARRAY(scene_material) materials;
    ARRAY(scene_image) images;
    ARRAY(scene_camera) cameras;
    ARRAY(scene_light) lights;
    ARRAY(scene_skin) skins;
    ARRAY(scene_animation) animations;
    ARRAY(const char *) side_files; /* The real path of each that was read. */
    uint64_t drawn_elements;        /* After instancing. */
};

/* Appends a mesh whose parts' arrays already belong to the scene's arena. It trusts their indices,
 * and works out the parts' `first_number` and boxes and the mesh's ranges and counts.
 * `pool` may be null. */
chiral_id scene_add_parts(thread_pool *pool, chiral_scene *scene, scene_mesh mesh,
                          const mesh_part *parts, size_t part_count, chiral_error *error);

/* For whatever changes the nodes' links or meshes, other than chiral_scene_add_node. */
void scene_forget_outline(chiral_scene *scene);

/* A mesh's `origin` for positions within `bounds`: their centre if they are far from the origin for
 * their size, and otherwise zero, which leaves the file's numbers as they are. */
vec3 mesh_choose_origin(const chiral_bounds *bounds);

/* Sets the boxes of a part that is in a scene. `pool` may be null. */
void part_measure(mesh_part *part, thread_pool *pool);
chiral_bounds part_measure_corners(const mesh_part *part, size_t first, size_t count);

/* Checks of a caller's arguments. An id may be CHIRAL_NONE. */
bool scene_check_id(chiral_id id, size_t count, const char *kind, chiral_error *error);
bool lens_check(const chiral_lens *lens, chiral_error *error);

/* Checks the camera. The columns are its unit right, up and forward, and its eye. */
bool camera_axes(chiral_basis basis, const chiral_camera *camera, chiral_transform *world_from_view,
                 chiral_error *error);

/* Replaces a name, unless it is null, with the scene's own copy. */
bool scene_copy_name(chiral_scene *scene, const char **name, chiral_error *error);

/* How a mesh without a material looks. It is white where vertex colours will tint it. */
chiral_material material_fallback(bool has_vertex_colors);

/* What messages call the scene. */
static inline const char *scene_label(const chiral_scene *scene)
{
    return scene->name ? scene->name : "scene";
}

static inline uint32_t part_element_count(const mesh_part *part)
{
    const chiral_mesh *geometry = &part->geometry;
    return (geometry->indices ? geometry->index_count : geometry->vertex_count) /
           geometry->topology;
}

static inline size_t part_corner_count(const mesh_part *part)
{
    return (size_t)part_element_count(part) * part->geometry.topology;
}

/* The vertex at the part's `corner`th corner, counted over all its elements. */
static inline uint32_t part_vertex(const mesh_part *part, size_t corner)
{
    return part->geometry.indices ? part->geometry.indices[corner] : (uint32_t)corner;
}

static inline const float *part_position(const mesh_part *part, size_t corner)
{
    return part->geometry.positions + 3 * (size_t)part_vertex(part, corner);
}

static inline chiral_bounds parts_bounds(const mesh_part *parts, size_t count)
{
    chiral_bounds bounds = bounds_empty();
    for (size_t i = 0; i < count; i++)
        bounds_merge(&bounds, &parts[i].bounds);
    return bounds;
}

/* The node after `node` in depth-first order, or CHIRAL_NONE. Start at `first_root`. The links
 * replace a stack, so depth costs nothing. */
static inline chiral_id scene_next_node(const chiral_scene *scene, chiral_id node)
{
    const scene_node *nodes = scene->nodes.items;
    if (nodes[node].first_child != CHIRAL_NONE)
        return nodes[node].first_child;
    while (node != CHIRAL_NONE && nodes[node].next_sibling == CHIRAL_NONE)
        node = nodes[node].parent;
    return node == CHIRAL_NONE ? CHIRAL_NONE : nodes[node].next_sibling;
}

#endif
