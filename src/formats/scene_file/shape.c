/* Built-in shapes. Nodes that ask for the same one share its mesh. */
#include "formats/scene_file/scene_file.h"

#include <stdio.h>

static const char *const type_names[] = {"rectangle", "circle", "box",   "sphere",
                                         "cylinder",  "cone",   "torus", nullptr};

static const char *const type_keys[][5] = {
    [CHIRAL_SHAPE_RECTANGLE] = {"type", "width", "height", "faces_up"},
    [CHIRAL_SHAPE_CIRCLE] = {"type", "radius", "segments", "faces_up"},
    [CHIRAL_SHAPE_BOX] = {"type", "width", "height", "depth"},
    [CHIRAL_SHAPE_SPHERE] = {"type", "radius", "segments"},
    [CHIRAL_SHAPE_CYLINDER] = {"type", "radius", "height", "segments"},
    [CHIRAL_SHAPE_CONE] = {"type", "radius", "height", "segments"},
    [CHIRAL_SHAPE_TORUS] = {"type", "radius", "tube_radius", "segments"},
};

static bool read_parameters(json_cursor at, chiral_shape *shape)
{
    const double tube_share = shape->tube_radius / shape->radius;
    if (!json_check_keys(at, type_keys[shape->type]) ||
        !json_get_double(json_member(at, "radius"), JSON_POSITIVE, &shape->radius))
        return false;
    shape->tube_radius = tube_share * shape->radius;
    return json_get_double(json_member(at, "tube_radius"), JSON_POSITIVE, &shape->tube_radius) &&
           json_get_double(json_member(at, "width"), JSON_POSITIVE, &shape->width) &&
           json_get_double(json_member(at, "height"), JSON_POSITIVE, &shape->height) &&
           json_get_double(json_member(at, "depth"), JSON_POSITIVE, &shape->depth) &&
           json_get_uint32(json_member(at, "segments"), CHIRAL_MIN_SEGMENTS, CHIRAL_MAX_SEGMENTS,
                           &shape->segments) &&
           json_get_bool(json_member(at, "faces_up"), &shape->faces_up);
}

static bool read_shape(json_cursor at, chiral_shape *shape)
{
    const bool is_object = json_is_object(at.value);
    if (!is_object && !json_is_string(at.value))
        return json_fail_mismatch(at, "a name such as \"sphere\", or an object with a \"type\"");
    const json_cursor type = is_object ? json_member(at, "type") : at;
    int choice = 0;
    if (!json_require(type) || !json_get_choice(type, type_names, &choice))
        return false;
    *shape = chiral_shape_default((chiral_shape_type)choice);
    return !is_object || read_parameters(at, shape);
}

static bool find_or_add(scene_file *file, const chiral_shape *shape, chiral_id *index)
{
    char key[192];
    const size_t length = (size_t)snprintf(
        key, sizeof key, "%d %a %a %a %a %a %u %d", (int)shape->type, shape->width, shape->height,
        shape->depth, shape->radius, shape->tube_radius, shape->segments, shape->faces_up);
    *index = (chiral_id)file->shapes.count;
    return name_table_find(&file->shape_keys, key, length, index) ||
           (ARRAY_PUSH(file->shapes, (file_shape){*shape, CHIRAL_NONE}) &&
            name_table_set(&file->shape_keys, key, length, *index));
}

bool note_shape(scene_file *file, json_cursor at, chiral_id node, chiral_id material)
{
    if (!at.value)
        return true;
    chiral_shape shape;
    shape_use use = {.node = node, .at = at};
    if (!read_shape(at, &shape) || !choose_default_material(file, false, &material) ||
        !resolve_material(file, at, material, (surface_traits){.lacks_uvs = {false, true}},
                          &file->source->scene->nodes.items[node].material))
        return false;
    file->source->library->pending.elements += shape_triangle_count(&shape);
    return check_room(at, 0, 0) &&
           ((find_or_add(file, &shape, &use.shape) && ARRAY_PUSH(file->shape_uses, use)) ||
            reader_fail_memory(file->source));
}

static bool charge_for_shapes(const scene_file *file)
{
    /* Far less than a triangle takes, since thousands of different spheres are an honest scene. */
    enum { BYTES_EACH = 4 };
    uint64_t triangles = 0;
    for (size_t i = 0; i < file->shapes.count; i++)
        triangles += shape_triangle_count(&file->shapes.items[i].values);
    chiral_error why;
    return reader_charge(file->source, triangles, BYTES_EACH, &why) ||
           reader_fail(file->source, "with its shapes %s", why.message);
}

bool make_shapes(scene_file *file)
{
    chiral_scene *scene = file->source->scene;
    if (!charge_for_shapes(file))
        return false;
    for (size_t i = 0; i < file->shape_uses.count; i++) {
        const shape_use *use = &file->shape_uses.items[i];
        file_shape *shape = &file->shapes.items[use->shape];
        chiral_error why;
        if (shape->mesh == CHIRAL_NONE) {
            shape->mesh = scene_add_shape(scene, &shape->values, file->source->basis, &why);
            if (shape->mesh == CHIRAL_NONE)
                return fail_at(use->at, &why);
            scene->meshes.items[shape->mesh].name = type_names[shape->values.type];
        }
        const uint32_t triangles = scene->meshes.items[shape->mesh].element_count;
        scene->nodes.items[use->node].mesh = shape->mesh;
        scene_forget_outline(scene);
        scene->drawn_elements += triangles;
        file->source->library->pending.elements -= triangles;
    }
    return true;
}
