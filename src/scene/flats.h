/* Flats are connected triangles in one plane. They tell a machined part from a scan, and the edges
 * of its design from those of its curves' facets. */
#ifndef SCENE_FLATS_H
#define SCENE_FLATS_H

#include "scene/fans.h"

typedef struct surface_kind {
    bool is_machined; /* It has flats, as CAD models do and scans and sculptures do not. */
    /* In a dense mesh, faces up to this size cover a pixel or two, so need no such care. */
    float fine_size;
    double area; /* An estimate. */
} surface_kind;

/* Judges by a sample of the fans. False if memory is out. */
bool surface_classify(const triangle_mesh *mesh, thread_pool *pool, surface_kind *kind);

typedef struct surface_flat {
    uint32_t triangle_count;
    float length; /* At least half of its longest chord. */
} surface_flat;

/* Returns a block with the flat of each face above the fine size, all of whose fans must be in the
 * set, or null if memory is out. It gives each such face the size of its flat, so that it does not
 * matter how the flat was cut up. */
surface_flat *flats_measure(const fan_set *fans, const surface_kind *kind, thread_pool *pool);

/* Whether neighbouring faces, whose normals have this cosine, belong to two faces of the design (a
 * wall and a shallow chamfer, say) and not to the facets of one curve. */
bool flats_meet_at_design_edge(const fan_set *fans, const surface_kind *kind,
                               const surface_flat *flats, uint32_t a, uint32_t b, double cosine);

#endif
