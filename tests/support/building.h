/* Building small scenes through the public API. Whatever the library refuses fails the test. */
#ifndef TESTS_SUPPORT_BUILDING_H
#define TESTS_SUPPORT_BUILDING_H

#include "support/check.h"

#include <chiral/chiral.h>

/* Both are double-sided. */
chiral_material unlit(float red, float green, float blue);
chiral_material translucent(float red, float green, float blue, float alpha);

chiral_scene *new_scene(chiral_basis basis);
chiral_id add_material(chiral_scene *scene, chiral_material material);
chiral_id add_image(chiral_scene *scene, uint32_t width, uint32_t height, uint8_t *pixels);
chiral_id add_mesh(chiral_scene *scene, const chiral_mesh *mesh);
chiral_id add_shape(chiral_scene *scene, const chiral_shape *shape);
chiral_id add_node(chiral_scene *scene, const chiral_node *node);

/* Each adds a mesh on a root of its own, and returns the node. */
chiral_id show_shape(chiral_scene *scene, chiral_shape shape, chiral_material material);
chiral_id show_mesh(chiral_scene *scene, chiral_mesh mesh, chiral_material material);
chiral_id show_triangles(chiral_scene *scene, const float *positions, uint32_t count,
                         chiral_material material);

/* A light at `position` that shines towards `target`. */
void add_light(chiral_scene *scene, const chiral_light *light, chiral_vec3 position,
               chiral_vec3 target);

#endif
