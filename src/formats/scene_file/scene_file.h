/* The state of one scene file being read, and the steps that share it. */
#ifndef FORMATS_SCENE_FILE_H
#define FORMATS_SCENE_FILE_H

#include "formats/json_table.h"
#include "formats/scene_file/library.h"
#include "formats/scene_file/parts.h"
#include "scene/shapes.h"

typedef struct file_material {
    /* In the scene: as written, and made double-sided (the first index) or blended (the second). */
    chiral_id variants[2][2];
    bool states_sides, states_alpha_mode;
} file_material;

typedef struct file_shape {
    chiral_shape values;
    chiral_id mesh; /* CHIRAL_NONE until it is built. */
} file_shape;

typedef struct shape_use {
    chiral_id node, shape;
    json_cursor at;
} shape_use;

typedef struct file_animation {
    const char *name;
    ARRAY(animation_channel) channels;
} file_animation;

/* A `material` below is an index into `materials`, not into the scene's. */
typedef struct scene_file {
    reader *source;
    json_document document;
    json_tables tables; /* The long arrays of meshes. */

    ARRAY(file_material) materials;
    name_table material_names;
    name_table inline_materials;    /* By their JSON, so that equal ones share their textures. */
    chiral_id default_materials[2]; /* Without and with vertex colours; made on first use. */

    ARRAY(file_shape) shapes;
    name_table shape_keys;
    ARRAY(shape_use) shape_uses;

    name_table model_references;

    part_catalog parts;
    name_table part_meshes; /* By where they are written, and their material. */

    ARRAY(file_animation) animations;
    name_table animation_names;
} scene_file;

/* values.c */
bool read_color(json_cursor at, json_range range, chiral_color *color);
bool read_basis(json_cursor at, chiral_basis *basis);
bool read_direction(json_cursor at, vec3 *direction); /* Of unit length. */

/* Fails if the object has `key` and one of `others`. */
bool check_apart(json_cursor object, const char *key, const char *const *others);

/* Fails if the object has `key` and none of `others`, which messages call `needed`. */
bool check_needs(json_cursor object, const char *key, const char *const *others,
                 const char *needed);

/* Puts the file and the place before the cause that a function of the scene or the reader gave. */
bool fail_at(json_cursor at, const chiral_error *why);

/* Fails unless the limits allow this much on top of what is pending. */
bool check_room(json_cursor at, uint64_t nodes, uint64_t elements);

/* placement.c, aimed.c */
bool read_placement(json_cursor node, chiral_basis basis, chiral_transform *parent_from_local);
bool read_placement_factors(json_cursor node, chiral_basis basis, chiral_trs *factors);
bool read_rotation(json_cursor at, chiral_transform *rotation); /* It starts as the identity. */
/* Of a rotation that has been read. One that was written as a quaternion keeps its numbers. */
chiral_quat rotation_as_quaternion(json_cursor at, const chiral_transform *rotation);
bool read_scale(json_cursor at, vec3 *scale);
size_t count_turns(json_cursor rotation); /* 0 for a quaternion. */
json_cursor turn_at(json_cursor rotation, size_t index);
bool read_turn(json_cursor at, vec3 *axis, double *degrees);
bool read_lens(json_cursor at, chiral_lens *lens);
bool read_light(json_cursor at, chiral_light *light);

/* material.c, map.c */
bool read_material(json_cursor at, chiral_material *material);
bool read_map(json_cursor at, chiral_map *map);

/* palette.c */
bool read_named_materials(scene_file *file, json_cursor at);

/* A name or an inline material; CHIRAL_NONE where it is absent. */
bool choose_material(scene_file *file, json_cursor at, chiral_id *material);

/* Makes CHIRAL_NONE the default look. */
bool choose_default_material(scene_file *file, bool has_vertex_colors, chiral_id *material);

/* The scene's material for the surfaces at `at`. Their traits settle what it leaves open. */
bool resolve_material(scene_file *file, json_cursor at, chiral_id material, surface_traits traits,
                      chiral_id *resolved);

/* mesh.c */
bool read_mesh(scene_file *file, json_cursor at, chiral_id material, chiral_id *mesh);

/* The same for a mesh in a part, whose uses share it. */
bool read_part_mesh(scene_file *file, json_cursor at, chiral_id material, chiral_id *mesh);

/* shape.c: shapes are built after the walk, once their total is known to fit the limits. */
bool note_shape(scene_file *file, json_cursor at, chiral_id node, chiral_id material);
bool make_shapes(scene_file *file);

/* model.c */
bool note_model(scene_file *file, json_cursor node_at, chiral_id node, chiral_id material);

/* keyframes.c */
bool read_keyframes(scene_file *file, json_cursor node_at, chiral_id node);
bool add_animations(scene_file *file);

/* settings.c */
bool read_settings(json_cursor at);

#endif
