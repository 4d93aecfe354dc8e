/* Finding how one scene's geometry is turned, mirrored or scaled against another's. */
#ifndef CHIRAL_MATCH_H
#define CHIRAL_MATCH_H

#include <chiral/scene.h>

typedef enum chiral_answer { CHIRAL_UNDECIDABLE = -1, CHIRAL_NO, CHIRAL_YES } chiral_answer;

enum { CHIRAL_MAX_MATCHED_ELEMENTS = 50000000 }; /* In each scene, after instancing. */

typedef struct chiral_match_options {
    chiral_moment moments[2]; /* The poses of A and B. */
    /* How far apart two surfaces may be and count as one, as a share of the longest side of the
     * bounds, up to 0.1. With 0 it is 0.00001, or what the rounding of the numbers explains. */
    double tolerance;
    uint32_t threads; /* 0 for all cores. It never changes the result. */
} chiral_match_options;

/* Both at rest, with the automatic tolerance. */
CHIRAL_API chiral_match_options chiral_match_options_default(void);

typedef struct chiral_match {
    bool found; /* False for a different shape. Of the rest, only `tolerance` is then set. */
    bool vertices_only; /* One is a point cloud, so the other's faces were left out. */

    /* From A's numbers to B's: scale·P·point + shift, for a signed permutation P. Where symmetry
     * allows several, it is the one that changes least. Scale and shift have no more digits than
     * the geometry can tell apart. */
    chiral_transform b_from_a;
    double scale;

    /* The basis to read B in for it to look like A. */
    chiral_basis basis;

    /* In appearance, with each scene in its own basis. Undecidable if the shape is its own mirror
     * image. */
    chiral_answer mirrored;
    /* Whether nine tenths of B's fronts face the other way once the matrix is allowed for, or at
     * most one tenth. Undecidable between those, without faces, or if a symmetry of the shape swaps
     * its sides, as for a flat one. */
    chiral_answer inside_out;
    double reversed_share; /* Of the area, under `b_from_a`. */

    double deviation; /* The farthest that a vertex is from the other shape, */
    double tolerance; /* and how far it might have been, as shares of the longest side. */
} chiral_match;

/* Compares the surfaces in world space: the order and sharing of vertices, the division of polygons
 * into triangles, the hierarchy and the materials do not count. `options` may be NULL. Fails if
 * either scene has no extent or too many elements. */
CHIRAL_API bool chiral_scene_match(const chiral_scene *a, const chiral_scene *b,
                                   const chiral_match_options *options, chiral_match *match,
                                   chiral_error *error);

/* Whether a mesh's fronts face into the volume that it encloses. Undecidable if it encloses none:
 * an open surface has no inside. The mesh must exist. */
CHIRAL_API chiral_answer chiral_scene_mesh_is_inside_out(const chiral_scene *scene, chiral_id mesh);

#endif
