/* The pipeline's view of a mesh: its elements in spatial order, in clusters that are culled whole.
 */
#ifndef PIPELINE_GEOMETRY_H
#define PIPELINE_GEOMETRY_H

#include <chiral/scene.h>

enum { CLUSTER_SIZE = 64, MAX_LANES = 16 };

/* A triangle (a, b, c), a line (a, b, a) or a point (a, a, a). */
typedef struct element {
    uint32_t corners[3];
    uint32_t number; /* Its place in the file's order within the mesh. */
} element;

/* A box around a cluster, and a cone around its triangles' front normals. */
typedef enum cluster_field {
    CLUSTER_CENTER = 0,    /* x, y, z */
    CLUSTER_HALF_SIZE = 3, /* x, y, z */
    CLUSTER_CONE_AXIS = 6, /* x, y, z */
    CLUSTER_CONE_SINE = 9, /* Of the half angle; 2 if that is 90° or more. */
    CLUSTER_FIELDS
} cluster_field;

typedef struct cluster_set {
    uint32_t element_count, cluster_count;
    element *elements; /* The last is repeated up to a multiple of MAX_LANES. */
    float *fields;     /* [field][cluster] */
    float reach;       /* No coordinate is larger. */
} cluster_set;

/* Cubic cells, up to 1024 each way. */
typedef struct morton_grid {
    float low[3], cells_per_unit, last_cell;
} morton_grid;

typedef struct element_run {
    const element *first;
    uint32_t count;
} element_run;

static inline element_run cluster_elements(const cluster_set *set, uint32_t cluster)
{
    const uint32_t left = set->element_count - cluster * CLUSTER_SIZE;
    return (element_run){set->elements + (size_t)cluster * CLUSTER_SIZE,
                         left < CLUSTER_SIZE ? left : CLUSTER_SIZE};
}

/* A bit for each of a cluster's elements. */
static inline uint64_t cluster_bits(const cluster_set *set, uint32_t cluster)
{
    return UINT64_MAX >> (CLUSTER_SIZE - cluster_elements(set, cluster).count);
}

#endif
