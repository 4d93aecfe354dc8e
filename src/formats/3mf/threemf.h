/* One 3MF file being read. Its parts are parsed into these lists first, and the scene is then built
 * from what the build's items lead to. Indices that may be absent are NO_INDEX. */
#ifndef FORMATS_3MF_THREEMF_H
#define FORMATS_3MF_THREEMF_H

#include "formats/3mf/xml.h"
#include "formats/mesh/raw_mesh.h"
#include "formats/text.h"

enum { MOST_LAYERS = 32, MOST_FILAMENTS = 255 };

typedef struct index_range {
    uint32_t first, count;
} index_range;

/* A part that holds resources. The first is the root, which also holds the build. */
typedef struct model_part {
    chiral_id part;
    double millimetres; /* In its unit. */
} model_part;

/* An item of the build, or a component of an object. */
typedef struct threemf_component {
    uint32_t model, id;
    uint32_t object; /* What those two name, once every part is read. */
    chiral_transform transform;
} threemf_component;

typedef struct threemf_triangle {
    uint32_t vertices[3], properties[3];
    const char *paint; /* A slicer's brush strokes, or null. */
} threemf_triangle;

typedef struct threemf_object {
    const char *name;
    uint32_t model, id;
    bool is_drawn;
    index_range vertices, triangles, components;
    uint32_t group, property; /* For triangles that state none. */
} threemf_object;

/* What a corner looks like. */
typedef struct threemf_property {
    float color[4];     /* Linear. The alpha counts only when properties are layered. */
    float uv[2];        /* From the top left. */
    chiral_id material; /* A base material's own; otherwise `color` tints it. */
    uint32_t texture;
    bool is_base, is_composite;
} threemf_property;

typedef struct threemf_texture {
    const char *path;
    chiral_map map;
    chiral_id material; /* CHIRAL_NONE until it is used. */
} threemf_texture;

/* What the members of the open property group share. */
typedef struct group_recipe {
    uint32_t texture;
    size_t count;
    uint32_t sources[MOST_LAYERS]; /* A composite's base materials, or a stack's groups. */
    bool multiplies[MOST_LAYERS];
} group_recipe;

/* The layers of one <multi>. A texture's colour is white, unless a texel stands in for it. */
typedef struct layer_stack {
    uint32_t count;
    uint32_t has_material; /* The first layer is one. */
    struct stack_layer {
        float color[4];
        uint32_t texture, multiplies;
    } layers[MOST_LAYERS];
} layer_stack;

/* A slicer's notes on an object, or on one of the volumes that it is made of. */
typedef struct slicer_volume {
    const char *name;
    uint32_t id;           /* The object's; in Bambu Studio and OrcaSlicer, the component's too. */
    index_range triangles; /* In PrusaSlicer. */
    uint32_t filament;     /* From 1; 0 for that of the object. */
    enum { VOLUME_SOLID, VOLUME_NEGATIVE, VOLUME_SETTINGS } role;
} slicer_volume;

typedef struct slicer_object {
    slicer_volume whole;
    index_range volumes;
    bool divides_its_mesh;
} slicer_object;

typedef struct threemf_file {
    const reader *source;
    package archive;
    arena scratch;
    name_table indices; /* See threemf_key. */

    ARRAY(model_part) models;
    uint32_t model; /* The one being parsed. */
    ARRAY(threemf_component) items, components;
    ARRAY(threemf_object) objects;
    ARRAY(vec3) vertices;
    ARRAY(threemf_triangle) triangles;

    ARRAY(index_range) groups;
    ARRAY(threemf_property) properties;
    ARRAY(threemf_texture) textures;
    group_recipe recipe;
    chiral_id plain_material, tinted_material;
    name_table flattened; /* Materials, by their layer_stack. */
    uint32_t flattened_count;
    bool has_warned_of_properties, has_warned_of_layers;

    ARRAY(slicer_object) slicer_objects;
    ARRAY(slicer_volume) slicer_volumes;
    ARRAY(chiral_id) filaments; /* Their materials. */
    bool has_prusa_paint;
} threemf_file;

/* What `indices` is searched by. Unused numbers are 0. */
typedef struct threemf_key {
    enum {
        KEY_OBJECT,        /* model, id */
        KEY_GROUP,         /* model, id */
        KEY_TEXTURE,       /* model, id */
        KEY_MODEL,         /* part */
        KEY_IMAGE,         /* part */
        KEY_SLICER_OBJECT, /* id */
        KEY_SLICER_VOLUME, /* the object's id, the component's id */
        KEY_MESH           /* object, first triangle, count, filament */
    } kind;
    uint32_t numbers[4];
} threemf_key;

static inline bool threemf_find(const threemf_file *file, threemf_key key, chiral_id *index)
{
    return name_table_find(&file->indices, (const char *)&key, sizeof key, index);
}

static inline bool threemf_note(threemf_file *file, threemf_key key, chiral_id index)
{
    return name_table_set(&file->indices, (const char *)&key, sizeof key, index) ||
           reader_fail_memory(file->source);
}

#define THREEMF_PUSH(file, list, ...)                                                              \
    (ARRAY_PUSH((file)->list, __VA_ARGS__) || reader_fail_memory((file)->source))
#define LAST(array) ((array).items[(array).count - 1])

/* model.c */

/* Parses the root part and those that it refers to. */
bool threemf_read_models(threemf_file *file, chiral_id root);

/* Notes the element's id as that of resource `index` of its kind. */
bool threemf_define(threemf_file *file, const xml_element *element, threemf_key kind, size_t index);

/* A copy in scratch memory. Null stays null. */
bool threemf_keep_text(threemf_file *file, const char *text, const char **copy);

/* properties.c: rules for the elements of these names. */

bool threemf_open_group(void *user, const xml_element *element);
bool threemf_open_base(void *user, const xml_element *element);
bool threemf_open_color(void *user, const xml_element *element);
bool threemf_open_texture2dgroup(void *user, const xml_element *element);
bool threemf_open_tex2coord(void *user, const xml_element *element);
bool threemf_open_compositematerials(void *user, const xml_element *element);
bool threemf_open_composite(void *user, const xml_element *element);

/* A missing group or member is a warning, and gives NO_INDEX. */
bool threemf_find_group(threemf_file *file, const xml_element *element, uint32_t id,
                        uint32_t *group);
bool threemf_find_property(threemf_file *file, const xml_element *element, uint32_t group,
                           uint32_t member, uint32_t *property);

/* White for NO_INDEX. */
threemf_property threemf_property_or_white(const threemf_file *file, uint32_t property);

/* Adds to the open group. One without a material gets the white one that vertex colours tint. */
bool threemf_add_member(threemf_file *file, threemf_property member);

/* Reads #RRGGBB or #RRGGBBAA. */
bool threemf_parse_color(text_span text, float color[4]);

bool threemf_add_material(threemf_file *file, const chiral_material *material, chiral_id *id);
bool threemf_add_plastic(threemf_file *file, const char *name, const float color[4], chiral_id *id);

/* layers.c */

/* The linear colour where the stack's texture has `texel`. */
vec3 threemf_blend(const layer_stack *stack, const float texel[4]);

bool threemf_open_multiproperties(void *user, const xml_element *element);
bool threemf_open_multi(void *user, const xml_element *element);

/* A triangle has one material, so it is a warning if its corners need different pictures. */
bool threemf_check_gradient(threemf_file *file, const xml_element *element,
                            const uint32_t properties[3]);

/* textures.c */

bool threemf_open_texture2d(void *user, const xml_element *element);

/* Gives the texture its image and its material, unless it has them. */
bool threemf_use_texture(threemf_file *file, const xml_element *element, uint32_t texture);

/* The material of the stack's texture with all its layers worked in, or CHIRAL_NONE if there are
 * too many such. */
bool threemf_flatten_texture(threemf_file *file, const layer_stack *stack, uint32_t texture,
                             chiral_id *material);

/* slicer.c */

/* Reads what Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model. */
bool threemf_read_slicer_notes(threemf_file *file);

/* Both may give null. `position` is the component's within its object. */
const slicer_object *threemf_slicer_object(const threemf_file *file, const threemf_object *object);
const slicer_volume *threemf_slicer_volume(const threemf_file *file, const slicer_object *owner,
                                           uint32_t position, uint32_t id);

/* The material of a filament, counted from 1. */
static inline chiral_id threemf_filament(const threemf_file *file, uint32_t filament,
                                         chiral_id otherwise)
{
    return filament - 1 < file->filaments.count ? file->filaments.items[filament - 1] : otherwise;
}

/* paint.c */

/* Divides the repaired mesh's triangles, which are `triangles`, as their brush strokes say. */
bool threemf_apply_paint(threemf_file *file, const threemf_triangle *triangles, raw_mesh *mesh);

/* mesh.c */

/* Gives the mesh's next triangle its material. False if memory is out. */
bool threemf_extend_runs(raw_mesh *mesh, chiral_id material);

/* The scene's mesh for some of an object's triangles; CHIRAL_NONE if they show nothing. */
bool threemf_get_mesh(threemf_file *file, uint32_t object, index_range triangles, uint32_t filament,
                      chiral_id *mesh);

/* build.c */

bool threemf_build(threemf_file *file);

#endif
