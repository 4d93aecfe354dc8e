/* The pieces of a scene file that are written apart from its hierarchy. */
#ifndef FORMATS_WRITE_SCENE_JSON_H
#define FORMATS_WRITE_SCENE_JSON_H

#include "formats/write/bake.h"
#include "formats/write/writer.h"

/* One of a node's channels. */
typedef struct listed_track {
    const animation_channel *channel;
    size_t animation;
    const struct listed_track *next;
} listed_track;

typedef struct track_index {
    const listed_track **of_node; /* In the order of the animations. */
    const char **names;           /* For each animation. */
    size_t introduced;            /* How many animations the tracks so far have named, in order. */
    bool needs_outline;
} track_index;

/* scene_json_keys.c */
bool tracks_index(writer *out, track_index *tracks);
void tracks_emit(writer *out, output *file, track_index *tracks, chiral_id node, size_t depth);

/* An empty node that fixes the animations' order and lengths, if the tracks so far do not. It must
 * come before them in the file. */
void tracks_emit_outline(const writer *out, output *file, const track_index *tracks);

/* scene_json_look.c */
bool scene_json_emit_material(writer *out, output *file, const chiral_material *material);
void scene_json_emit_lens(output *file, const chiral_lens *lens);
void scene_json_emit_light(output *file, const chiral_light *light);

/* The members of "settings" that are not at their defaults. */
bool scene_json_emit_settings(writer *out, output *file);
bool scene_states_settings(const chiral_scene *scene);

/* scene_json_mesh.c: the members of a "mesh", each on a new line. */
void scene_json_emit_arrays(const writer *out, output *file, const baked_part *baked, size_t depth);

#endif
