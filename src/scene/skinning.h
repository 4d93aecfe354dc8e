/* Linear blend skinning. */
#ifndef SCENE_SKINNING_H
#define SCENE_SKINNING_H

#include "scene/scene.h"

/* An affine transform: the images of the three axes, then the translation. */
typedef struct joint_matrix {
    float4 columns[4];
} joint_matrix;

/* Vertex arrays that are being changed. Normals and tangents may be null. */
typedef struct deformed_arrays {
    float *positions, *normals, *tangents;
} deformed_arrays;

/* Chooses the space that a skinned node's vertices are given in, and returns the transform from it
 * to the world. `matrices` gets the transform into that space for each of the skin's joints, and
 * then one for parts that have no influences.
 *
 * The space is that of one of the joints, so the vertices keep their precision far from the
 * origin, and a mirrored skeleton shows in the sign of the result's determinant. */
chiral_transform skin_pose(const chiral_scene *scene, chiral_id node,
                           const chiral_transform *world_from_node, joint_matrix *matrices);

/* Moves the vertices from `first` up to `end`. Directions come out at any length. */
void skin_vertices(const joint_matrix *matrices, uint32_t joint_count,
                   const vertex_influences *influences, deformed_arrays arrays, size_t first,
                   size_t end);

#endif
