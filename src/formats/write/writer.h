/* What every writer is given, and the services that they share. A writer makes its files in memory;
 * save.c puts them on the disk. */
#ifndef FORMATS_WRITE_WRITER_H
#define FORMATS_WRITE_WRITER_H

#include "formats/name_table.h"
#include "formats/uv_placement.h"
#include "formats/write/json_output.h"
#include "scene/pose.h"

#include <chiral/save.h>

/* Binary formats are little-endian, and are written straight from memory. */
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only little-endian CPUs are supported");

/* What a scene may have and a format may lack. */
typedef enum scene_feature {
    HAS_POINTS = 1 << 0,
    HAS_LINES = 1 << 1,
    HAS_TRIANGLES = 1 << 2,
    HAS_NORMALS = 1 << 3,
    HAS_TANGENTS = 1 << 4,
    HAS_UVS = 1 << 5,
    HAS_SECOND_UVS = 1 << 6,
    HAS_COLORS = 1 << 7,
    HAS_VERTEX_ALPHA = 1 << 8,
    HAS_MATERIALS = 1 << 9,
    HAS_TEXTURES = 1 << 10,
    HAS_OBJECTS = 1 << 11,
    HAS_HIERARCHY = 1 << 12,
    HAS_CAMERAS = 1 << 13,
    HAS_LIGHTS = 1 << 14,
    HAS_ANIMATIONS = 1 << 15,
    HAS_SKINS = 1 << 16,
    HAS_MORPHS = 1 << 17,
    HAS_SETTINGS = 1 << 18,
    HAS_DEFAULT_CAMERA = 1 << 19
} scene_feature;

typedef struct side_output {
    const char *path, *name; /* The name is the end of the path. */
    byte_span contents;
    bool is_new;
} side_output;

typedef struct written_picture {
    byte_span file;
    image_format format;
    const char *name; /* Of its side file, once it has one. */
} written_picture;

/* What refers to a node. */
typedef struct node_links {
    chiral_id camera, light;
    bool is_animated; /* Its transform is. */
} node_links;

enum { WRITER_SECTIONS = 4, MOST_LOSSES = 48 };

typedef struct writer {
    const chiral_scene *scene;
    const chiral_save_options *options;
    const char *path;
    const char *label; /* What messages call the file. */
    chiral_error *error;
    thread_pool *pool;
    arena memory;

    scene_pose pose;      /* At the options' moment. */
    chiral_bounds bounds; /* Around what is drawn then. */
    unsigned features;    /* What any drawn part or the scene has. */
    unsigned common;      /* What every drawn part has. */
    chiral_material fallbacks[2];
    node_links *links; /* For each node. */

    output sections[WRITER_SECTIONS]; /* The file, in order. */
    ARRAY(side_output) sides;
    name_table side_names;
    ARRAY(written_picture) pictures;
    name_table recipes;
    chiral_image decoded; /* The latest image, whose channels may go to several pictures. */
    chiral_id decoded_id;
    const char *losses[MOST_LOSSES];
    size_t loss_count;
} writer;

/* Poses the scene and finds its features. */
bool writer_survey(writer *out);
void writer_release(writer *out);

/* Notes what the format cannot hold, in words that outlast the writer. */
void writer_lose(writer *out, const char *what);
void writer_lose_features(writer *out, unsigned features);

/* Returns `allowed`, and notes the loss if that is visibly another number than `wanted`. */
float writer_limit_factor(writer *out, float wanted, float allowed);

/* Files need key times that start at 0 or later, and always rise. The first gives the earliest key
 * that they can hold. The second mends the times from that key on. */
uint32_t writer_first_key(writer *out, const animation_channel *channel);
void times_make_rising(float *times, size_t count);

/* A walk over the parts that are drawn. It starts as all zeros. */
typedef struct drawn_part {
    const placement *placed;
    const scene_node *node;
    const mesh_part *part;
    size_t placement_index, next_part;
} drawn_part;

bool writer_next_part(const writer *out, drawn_part *at);

/* A look is one of the scene's materials or, after them, one of the two fallbacks. */
size_t writer_look_count(const writer *out);
size_t writer_look_of(const writer *out, chiral_id node_material, const mesh_part *part);
const chiral_material *writer_look(const writer *out, size_t look);

/* A name that `taken` does not have yet, and then has: `wanted` or, without one, `kind`, with a
 * number if need be. Null if memory is out. */
const char *writer_unique_name(writer *out, name_table *taken, const char *wanted,
                               const char *kind);

/* The node's factors, or null if it must be written as a matrix to keep its numbers. They may be
 * put in `room`. */
const chiral_trs *writer_node_factors(writer *out, chiral_id node, chiral_trs *room);

/* The turn of a leaf that gives a camera or light its aim, in a format where they all point along
 * the forward axis of `basis`. The identity where none is needed. */
chiral_transform camera_leaf_turn(const scene_camera *camera, chiral_basis basis);
chiral_transform light_leaf_turn(const scene_light *light, chiral_basis basis);
/* The same light with its numbers in the ranges that files allow, and a `range` of 0 for none. */
chiral_light light_within_range(chiral_light light);

bool transform_is_identity(const chiral_transform *transform);

/* shear.c */

/* Any transform is outer·inner, where the inner is a rotation. */
void shear_split(const chiral_transform *transform, chiral_trs *outer, chiral_trs *inner);

/* side_outputs.c */

/* A device or a pipe, which has no folder for side files. */
bool writer_has_stream(const writer *out);

/* Plans a file beside the output, whose contents must outlast the writer. `name` gets what to call
 * it by, or null if the output is a stream. */
bool writer_add_side_file(writer *out, const char *extension, byte_span contents,
                          const char **name);

/* Checks that no input would be lost, then writes the side files and the output. */
bool writer_commit(writer *out);

/* pictures.c */

/* One channel of a picture: that of a scene's image times a factor, or the factor alone. */
typedef struct channel_recipe {
    chiral_id image;
    uint32_t channel;
    float factor;
    uint32_t is_srgb;
} channel_recipe;

typedef struct picture_recipe {
    channel_recipe channels[4];
} picture_recipe;

picture_recipe recipe_of_image(chiral_id image);

/* Where the material's alpha map keeps its values. */
channel_recipe recipe_of_alpha(const chiral_material *material);

/* An index into `pictures`. A file that needs no change and is a PNG or JPEG keeps its bytes. One
 * that cannot be decoded is a warning and gives CHIRAL_NONE. */
bool writer_add_picture(writer *out, const picture_recipe *recipe, chiral_id *picture);

/* The same as a side file. `name` gets null if there is none. */
bool writer_add_picture_file(writer *out, const picture_recipe *recipe, const char **name);

/* Notes any shear as lost. */
uv_placement writer_place_map(writer *out, const chiral_map *map);

/* The formats. */
bool glb_write(writer *out);
bool obj_write(writer *out);
bool ply_write(writer *out);
bool scene_json_write(writer *out);
bool stl_write(writer *out);

#endif
