/* How far a scene's posed vertices reach in any direction: the support function of their convex
 * hull, which is all that bounds and framing need to know of them. */
#ifndef SCENE_EXTENT_H
#define SCENE_EXTENT_H

#include "scene/pose.h"

/* The vertex that lies farthest along a direction, in world space. */
typedef struct extreme {
    double reach; /* Its dot product with the direction; -INFINITY if there are no vertices. */
    vec3 point;
    vec3 front; /* The side that its triangle faces, of any length; zero for a point or line. */
} extreme;

/* A stretch of one part's corners. */
typedef struct corner_run {
    const mesh_part *part;
    uint32_t first, count;
    /* In a scattered part, the positions that no earlier run has used; otherwise null. */
    const float *fresh;
    uint32_t fresh_count;
} corner_run;

/* Runs, and a box around each in its mesh's space. */
typedef struct run_set {
    ARRAY(corner_run) runs;
    ARRAY(chiral_bounds) boxes;
    arena memory;
} run_set;

typedef struct run_range {
    size_t first, count;
} run_range;

typedef struct scene_extent {
    const chiral_scene *scene;
    const chiral_moment *moments; /* None is the rest pose. */
    size_t moment_count;
    thread_pool *pool; /* May be null. */

    /* The rest starts as all zeros. */
    run_set rigid;        /* Of meshes at rest: boxed once for all instances and moments. */
    run_range *mesh_runs; /* In `rigid`, for each mesh; empty until it is drawn. */

    bool is_posed;
    scene_pose pose;
    run_set deformed;
    ARRAY(run_range) placement_runs;
    ARRAY(chiral_bounds) placement_boxes; /* In world space. */
} scene_extent;

/* Finds the extreme along each direction, over all the moments. With more than one moment every
 * call poses them all again, so ask for many directions at once. */
bool extent_search(scene_extent *extent, const vec3 *directions, size_t count, extreme *extremes,
                   chiral_error *error);

/* Also gives the vertices on the box's faces: right, left, top, bottom, back and front. */
bool extent_bounds(scene_extent *extent, extreme on_faces[6], chiral_bounds *bounds,
                   chiral_error *error);

void extent_release(scene_extent *extent);

#endif
