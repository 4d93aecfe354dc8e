/* The state of one GLB file being written, and the steps that share it. */
#ifndef FORMATS_WRITE_GLB_H
#define FORMATS_WRITE_GLB_H

#include "formats/write/writer.h"

typedef enum glb_list {
    GLB_NODES,
    GLB_MESHES,
    GLB_SKINS,
    GLB_ANIMATIONS,
    GLB_CAMERAS,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_EXTENSIONS,
    GLB_LIGHTS, /* The one that is not at the top level. */
    GLB_LIST_COUNT
} glb_list;

typedef struct glb_accessor {
    size_t start;   /* In the binary chunk. */
    bool is_mended; /* Its numbers differ from the scene's. */
} glb_accessor;

/* What the skins need of a node of the scene. */
typedef struct glb_node {
    chiral_id skin; /* In the file. */
    chiral_id root;
    chiral_id listed_by; /* The latest skin that has it for a joint. */
    chiral_id stand_in;  /* Its first. */
} glb_node;

typedef struct glb_skinning {
    glb_node *nodes;
    /* A skin may list a node only once, so leaves stand in for it after that. They are the first
     * nodes after the scene's. Each entry is the next stand-in of the same node. */
    ARRAY(chiral_id) stand_ins;
    bool needs_common_root;
    const float *stated_weights, *merged_weights; /* The latest, which parts often share. */
    uint32_t *slots;                              /* Where a vertex may have each joint. */
} glb_skinning;

typedef struct glb_writer {
    writer *out;
    output *binary;
    output lists[GLB_LIST_COUNT];
    chiral_id counts[GLB_LIST_COUNT];
    name_table known[GLB_LIST_COUNT]; /* What each entry was made from. */
    ARRAY(glb_accessor) accessors;
    glb_skinning skinning;
    output roots;
    bool is_out_of_memory;
} glb_writer;

/* Opens the list's next object, and returns its index. */
chiral_id glb_begin(glb_writer *glb, glb_list list);

/* False if no entry was made from `key`, whose bytes must all be set. The next to begin then is.
 * Either way `index` gets the entry's. */
bool glb_find(glb_writer *glb, glb_list list, const void *key, size_t size, chiral_id *index);

/* Opens an extension's object within an open "extensions". */
void glb_begin_extension(glb_writer *glb, output *file, const char *name);

/* OpenGL's names for what a view is bound to. */
typedef enum glb_target { FOR_DATA = 0, FOR_VERTICES = 34962, FOR_INDICES = 34963 } glb_target;

/* A view of all that the binary chunk has gained since `start`. */
chiral_id glb_add_view(glb_writer *glb, size_t start, glb_target target);

typedef enum glb_component {
    OF_FLOATS,
    OF_POSITIONS,
    OF_TIMES,
    OF_COLORS,
    OF_DIRECTIONS, /* Normals, or tangents with their signs. */
    OF_ROTATIONS,
    OF_CUBIC_ROTATIONS,
    OF_SHORTS,
    OF_INTEGERS
} glb_component;

/* `count` items of `width` components, which lie `stride` components apart. */
typedef struct glb_array {
    const void *values; /* Null for zeros. */
    size_t count, width, stride;
    glb_component component;
    glb_target target;
} glb_array;

/* Arrays at one address share their accessor, so they must outlast the writer. */
chiral_id glb_add_accessor(glb_writer *glb, glb_array array);

/* An array of the writer's, which is null if memory is out. */
void *glb_allocate(glb_writer *glb, size_t count, size_t size);

/* glb_values.c */

/* Makes a copy of the array's floats what glTF demands of their kind. False if they were that. */
bool glb_mend_floats(writer *out, const glb_array *array, float *values);

/* Gives unit length, unless it is that to within rounding. Zeros get a 1 in their last place. */
bool glb_make_unit(double *numbers, size_t count);

/* What the mended directions of a part still need, once it is known which of them are in use. */
void glb_fill_normals(writer *out, const mesh_part *part, float *normals);
void glb_check_lengths(writer *out, const mesh_part *part, const float *directions, size_t width);

/* glb_skins.c: the skins come before the nodes, and the influences with a skinned node's mesh. */

bool glb_add_skins(glb_writer *glb);
void glb_emit_influences(glb_writer *glb, const mesh_part *part, const scene_skin *skin);

bool glb_add_material(glb_writer *glb, size_t look, const chiral_mesh *geometry, chiral_id *index);
bool glb_add_mesh(glb_writer *glb, const scene_node *node, chiral_id *index);
bool glb_add_nodes(glb_writer *glb);
void glb_add_animations(glb_writer *glb);

#endif
