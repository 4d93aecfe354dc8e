/* What STL, OBJ, PLY and 3MF meshes come down to, and the steps from there to meshes in a scene. */
#ifndef FORMATS_MESH_RAW_MESH_H
#define FORMATS_MESH_RAW_MESH_H

#include "formats/reader.h"
#include "scene/vertices.h"

/* Arrays with an entry for each topology are indexed by its value. */
enum { TOPOLOGY_SLOTS = CHIRAL_TRIANGLES + 1 };

typedef struct element_counts {
    uint32_t of[TOPOLOGY_SLOTS];
} element_counts;

/* Consecutive triangles that are one polygon's fan. */
typedef struct polygon_fan {
    uint32_t first, count;
} polygon_fan;

/* It becomes a node. */
typedef struct mesh_group {
    const char *name; /* In the scene's arena, or null. */
    chiral_id parent; /* An earlier group, or CHIRAL_NONE. */
} mesh_group;

/* The elements from the end of the run before. */
typedef struct element_run {
    element_counts end;
    chiral_id group, material;
} element_run;

/* Starts as all zeros, and owns its blocks. */
typedef struct raw_mesh {
    vec3 origin;
    vertex_arrays vertices;
    element_counts counts; /* With no elements at all, the vertices are a point cloud. */
    uint32_t *corners[TOPOLOGY_SLOTS]; /* In range, or NO_INDEX in an element that is dropped. */
    polygon_fan *polygons;
    size_t polygon_count;
    uint32_t *smoothing_groups; /* Of each triangle, or null. */
    bool is_faceted; /* No triangle is smooth with another, which takes no normals to draw. */

    ARRAY(mesh_group) groups; /* With none, there is one without a name. */
    ARRAY(element_run) runs;  /* With none, all is in group 0 and has no material. */

    uint8_t *dropped[TOPOLOGY_SLOTS]; /* From raw_mesh_repair: a flag for each element, or null. */
    bool has_made_up_normals;         /* Also from that. */
} raw_mesh;

/* Gives each corner of one topology its own value of an attribute, splitting vertices where their
 * corners disagree. Corner i takes value indices[i], or value i if `indices` is null; NO_INDEX
 * stands for none. */
bool raw_mesh_attach(const reader *source, raw_mesh *mesh, chiral_topology topology,
                     vertex_attribute attribute, const float *values, const uint32_t *indices);

/* Turns `count` sRGB colours whose channels run to `white` into opaque linear ones, in place. With
 * a `white` of 0 it is 1, or 255 if the values need that. NaN stands for white. */
void raw_mesh_decode_colors(const reader *source, float *colors, size_t count, float white);

/* Whether there is a point, a line, or a triangle with any area. */
bool raw_mesh_has_extent(const raw_mesh *mesh);

/* Drops the elements that cannot be drawn, triangulates polygons and completes the normals. */
bool raw_mesh_repair(const reader *source, raw_mesh *mesh);

/* Repairs the mesh and adds a node for each group. It may take over the mesh's blocks. */
bool raw_mesh_add_to_scene(const reader *source, raw_mesh *mesh);

/* The same for a repaired mesh with runs and no groups, which gets no node. */
bool raw_mesh_add_unplaced(const reader *source, raw_mesh *mesh, const char *name, chiral_id *id);

void raw_mesh_release(raw_mesh *mesh);

#endif
