/* One glTF file being read. Reading starts at the chosen scene and follows references, so faults
 * in what nothing uses do not count, and what many things use is read once.
 */
#ifndef FORMATS_GLTF_GLTF_H
#define FORMATS_GLTF_GLTF_H

#include "formats/gltf/numbers.h"
#include "formats/json.h"

/* The file's arrays of objects. */
typedef enum gltf_kind {
    GLTF_ACCESSOR,
    GLTF_ANIMATION,
    GLTF_BUFFER,
    GLTF_CAMERA,
    GLTF_IMAGE,
    GLTF_LIGHT,
    GLTF_MATERIAL,
    GLTF_MESH,
    GLTF_NODE,
    GLTF_SAMPLER,
    GLTF_SCENE,
    GLTF_SKIN,
    GLTF_TEXTURE,
    GLTF_VARIANT,
    GLTF_VIEW,
    GLTF_KIND_COUNT
} gltf_kind;

typedef struct gltf_list {
    json_cursor array;
    size_t count;
} gltf_list;

/* An accessor's elements as packed arrays in the scene's arena. Each is made when first wanted. */
typedef struct gltf_accessor {
    uint32_t count, width;
    const float *floats;
    bool is_finite; /* Of the floats. */
    const uint32_t *integers;
    uint32_t largest; /* Of the integers. */

    const float *repaired; /* The floats, with 0 for those that are not finite. */
    const float *colors;
    const uint8_t *decompressed; /* Stands in for the buffer view, if it is not null. */
} gltf_accessor;

/* What an image, a material, a mesh or a skin became in the scene. */
typedef struct gltf_result {
    bool is_read;
    chiral_id id; /* CHIRAL_NONE if it could not be used. */
} gltf_result;

typedef struct gltf_material {
    gltf_result result;
    uint32_t texcoords[2]; /* The n of the TEXCOORD_n that fills each of a part's UV sets. */
    bool uses_set[2];
} gltf_material;

typedef struct gltf_mesh {
    gltf_result result;
    uint32_t joints_needed;  /* 0 if no part is skinned. */
    uint64_t deformed_bytes; /* What posing takes for each node that shows it. */
} gltf_mesh;

typedef struct gltf_node {
    /* What is taken out of its JSON. The name and the factors are in the scene's arena. */
    bool is_taken;
    chiral_id stated_mesh;
    const char *name;
    const chiral_trs *trs; /* Null if it has a matrix, */
    size_t matrix;         /* which is this one of the file's `matrices`. */

    chiral_id parent;      /* In the file's numbering. */
    chiral_id id;          /* CHIRAL_NONE outside the chosen scene. */
    const gltf_mesh *mesh; /* Null if it draws nothing. */
    /* The nodes that show its mesh: itself, or its instances. */
    chiral_id first_drawn;
    uint32_t drawn_count;
} gltf_node;

typedef struct gltf_file {
    const reader *source;
    arena *memory; /* The scene's. */
    arena scratch; /* Released after reading. */
    byte_span binary_chunk;
    json_cursor root;
    gltf_list lists[GLTF_KIND_COUNT];
    chiral_id variant;

    /* One for each object of the file. They start as all zeros. */
    byte_span *buffers, *views;
    gltf_accessor *accessors;
    gltf_result *images, *skins;
    gltf_material *materials; /* And then the default material. */
    gltf_mesh *meshes;
    gltf_node *nodes;

    /* One block, so that the system gets it back; an arena's small ones would stay in the heap. */
    ARRAY(chiral_transform) matrices;
} gltf_file;

/* document.c */

bool gltf_find_lists(gltf_file *file);

/* Follows an index to its object. An absent index gives CHIRAL_NONE and an absent cursor. */
bool gltf_follow(const gltf_file *file, json_cursor reference, gltf_kind kind, chiral_id *index,
                 json_cursor *object);

/* Notes for the writers that an object has `extras`, which are not read. */
void gltf_note_extras(const gltf_file *file, json_cursor object);

/* Finds the object whose name or index a caller gave. */
bool gltf_choose(const gltf_file *file, gltf_kind kind, const char *choice, chiral_id *index);

static inline json_cursor gltf_extension(json_cursor owner, const char *name)
{
    return json_member(json_member(owner, "extensions"), name);
}

/* Both count what `at` expands to against the limit. The second takes it from the scene's arena. */
bool gltf_charge(gltf_file *file, json_cursor at, size_t count, size_t size);
void *gltf_allocate(gltf_file *file, json_cursor at, size_t count, size_t size);

/* container.c */

bool gltf_split_container(const reader *source, byte_span *json, byte_span *binary_chunk);

/* extensions.c */

bool gltf_check_extensions(const gltf_file *file);

/* uri.c */

/* Gives either the bytes of a data URI, in the scene's arena, or a path. `why` gets the cause. */
bool gltf_resolve_uri(gltf_file *file, const char *uri, byte_span *data, const char **path,
                      chiral_error *why);

/* buffers.c */

/* The bytes of the buffer view that `reference` names. `stride` gets 0 unless it states one. */
bool gltf_read_view(gltf_file *file, json_cursor reference, byte_span *bytes, uint32_t *stride);

/* meshopt.c */

/* Unpacks `packed` as the buffer view's `extension` says. */
bool gltf_unpack_meshopt(gltf_file *file, json_cursor extension, byte_span packed,
                         byte_span *bytes);

/* accessors.c */

/* Sets of the element widths that a use allows. */
enum {
    GLTF_SCALAR = 1 << 1,
    GLTF_VEC2 = 1 << 2,
    GLTF_VEC3 = 1 << 3,
    GLTF_VEC4 = 1 << 4,
    GLTF_MAT4 = 1 << 16
};

typedef struct gltf_layout {
    chiral_id index;
    json_cursor object;
    gltf_component component;
    bool normalized;
    uint32_t count, width;
    size_t element_size;
} gltf_layout;

/* What the accessor that `reference` names says of itself. It must be there. */
bool gltf_read_layout(const gltf_file *file, json_cursor reference, uint32_t widths,
                      gltf_layout *layout);

/* These give an accessor with its floats or its integers, or null for an absent reference. */
bool gltf_read_floats(gltf_file *file, json_cursor reference, uint32_t widths,
                      gltf_accessor **accessor);
bool gltf_read_integers(gltf_file *file, json_cursor reference, uint32_t widths,
                        gltf_accessor **accessor);

/* draco.c */

/* If the primitive needs it, decompresses its data into its accessors, as plain triangles. */
bool gltf_unpack_draco(gltf_file *file, json_cursor primitive, bool *is_unpacked);

/* textures.c */

/* Reads a textureInfo, which may be absent. `uv_set` gets the file's own number. */
bool gltf_read_map(gltf_file *file, json_cursor info, chiral_map *map);

/* materials.c */

/* The primitive's material in the chosen variant. */
bool gltf_read_material(gltf_file *file, json_cursor primitive, const gltf_material **material);

/* elements.c */

/* How many elements a mesh's primitives so far have in the file, and how many were kept. */
typedef struct gltf_numbering {
    uint32_t listed, kept;
} gltf_numbering;

/* Gives the part a plain list of the primitive's usable points, lines or triangles. */
bool gltf_read_elements(gltf_file *file, json_cursor primitive, bool ignore_mode,
                        const gltf_accessor *positions, gltf_numbering *numbering, mesh_part *part);

/* vertices.c */

/* Gives a part that has its positions the rest of its attributes and `target_count` targets. */
bool gltf_read_vertices(gltf_file *file, json_cursor primitive, const gltf_material *material,
                        uint32_t target_count, mesh_part *part);

/* Fails unless the accessor, if there is one, has an element for each of the part's vertices. */
bool gltf_check_vertex_count(json_cursor reference, const gltf_accessor *accessor,
                             const mesh_part *part);

/* meshes.c */

/* `mesh` gets null for CHIRAL_NONE or a mesh with nothing to draw. */
bool gltf_read_mesh(gltf_file *file, chiral_id index, const gltf_mesh **mesh);

/* skins.c */

/* `joints_needed` rises to one more than the largest joint that has any weight. */
bool gltf_read_influences(gltf_file *file, json_cursor attributes, mesh_part *part,
                          uint32_t *joints_needed);

/* Gives a node that is in the scene its skin, once its joints are there too. */
bool gltf_bind_skin(gltf_file *file, json_cursor node, const gltf_node *added);

/* attachments.c */

/* Adds the cameras and lights of the nodes that are in the scene. */
bool gltf_read_attachments(gltf_file *file);

/* node_list.c */

/* Fills in `nodes`, and the count of their list. The file's text is not needed after this. */
bool gltf_list_nodes(gltf_file *file);

bool gltf_take_node(gltf_file *file, json_cursor object, gltf_node *node);

#define GLTF_AT_REST ((chiral_trs){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

/* hierarchy.c */

/* The nodes of the chosen scene, parents first, as indices in scratch memory. */
bool gltf_order_nodes(gltf_file *file, chiral_id **order, size_t *count);

/* nodes.c */

bool gltf_read_nodes(gltf_file *file);

/* animations.c */

bool gltf_read_animations(gltf_file *file);

#endif
