/* Loading scene files that are written in a test. Their side files are in files/. */
#ifndef TESTS_SCENE_FILE_LOADING_H
#define TESTS_SCENE_FILE_LOADING_H

#include "support/check.h"
#include "support/vectors.h"

#include "scene/scene.h"

#include <chiral/chiral.h>

#define JSON(...) #__VA_ARGS__
#define NODES(...) "{\"nodes\": [" #__VA_ARGS__ "]}"

#define assert_vec3(actual, ...) assert_near_vector(actual, (vec3){__VA_ARGS__}, 1e-6)

/* Warnings are errors. */
chiral_load_options strict_options(void);

/* The file is called "test.json". */
chiral_scene *try_text(const char *text, const chiral_load_options *options, chiral_error *error);

/* These fail the test if the text is refused, and if it is accepted or the message lacks `part`. */
chiral_scene *load_text(const char *text);
void assert_refused(const char *text, const char *part);

chiral_id node_named(const chiral_scene *scene, const char *name);
chiral_transform world_from_node(const chiral_scene *scene, chiral_id node);

/* The first node that has a mesh, going down from the one with that name by first children. */
const scene_node *drawn_node(const chiral_scene *scene, const char *name);
const mesh_part *drawn_part(const chiral_scene *scene, const char *name);
const chiral_material *drawn_material(const chiral_scene *scene, const char *name);

#endif
