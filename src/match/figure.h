/* A scene's bare shape: its posed geometry in world space, centred and scaled to a longest side of
 * 1. Neither the centre nor the side changes under a signed permutation or another triangulation,
 * so two figures of one shape differ by the permutation alone. */
#ifndef MATCH_FIGURE_H
#define MATCH_FIGURE_H

#include "match/box_tree.h"
#include "scene/pose.h"
#include "scene/vertices.h"

typedef struct figure {
    vec3 center; /* In world space. */
    double size;
    spot half_sides;

    /* How coarse the file's numbers look, as a share of the size. 0 if they look exact. */
    double rounding;
    /* Its fronts face mostly away from the centre (1), or towards it (-1), or neither (0). */
    int bulge;

    /* Both are in Morton order, a face by one corner. Vertices that share a key are one. */
    spot *vertices;
    uint32_t vertex_count;
    uint32_t *corners; /* Three for each face, wound as in the world. A line repeats its end. */
    uint32_t face_count;
    box_tree vertex_tree, face_tree;
} figure;

/* `shape` starts as all zeros. Release it even if this fails. */
bool figure_build(figure *shape, const chiral_scene *scene, chiral_moment moment,
                  chiral_error *error);
void figure_release(figure *shape);

static inline vec3 figure_corner(const figure *shape, uint32_t face, int corner)
{
    return vec3_from_floats(shape->vertices[shape->corners[3 * (size_t)face + corner]].xyz);
}

/* Twice the face's area, pointing to its front. */
static inline vec3 figure_cross(const figure *shape, uint32_t face)
{
    return vec3_triangle_cross(figure_corner(shape, face, 0), figure_corner(shape, face, 1),
                               figure_corner(shape, face, 2));
}

static inline spot spot_from_vec3(vec3 v)
{
    return (spot){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline vec3 figure_centroid(const figure *shape, uint32_t face)
{
    const vec3 two = vec3_add(figure_corner(shape, face, 0), figure_corner(shape, face, 1));
    return vec3_scale(vec3_add(two, figure_corner(shape, face, 2)), 1.0 / 3);
}

/* nearest.c: NO_INDEX if none is within reach. */
uint32_t figure_nearest_vertex(const figure *shape, spot at, double reach, float *distance);

/* The same for the faces, whose distance is INFINITY if none is within reach. */
double figure_face_distance(const figure *shape, spot at, double reach);

typedef enum face_sides {
    SIDE_SAME = 1,
    SIDE_OPPOSITE = 2,
    SIDE_PRESENT = 4 /* Something is there, whichever way it faces. */
} face_sides;

/* Which ways the faces within reach of a spot look, against `front`. */
unsigned figure_sides_at(const figure *shape, spot at, double reach, vec3 front);

/* rounding.c: the spacing of the numbers that a mesh's positions seem to have been rounded to, in
 * its own units, or 0. */
double mesh_rounding_step(const chiral_scene *scene, const scene_mesh *mesh);

/* enclosure.c: a number for the edge between two names, which the reverse edge negates. Over a set
 * of triangles the inner edges cancel, and the sum names its outline. */
uint64_t edge_signature(uint64_t from, uint64_t to);

#endif
