/* Adding nodes to the hierarchy, and moving them. */
#include "base/error.h"
#include "scene/scene.h"

static bool check_transform(const chiral_transform *transform, chiral_error *error)
{
    return transform_is_finite(transform) ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "a node's transform is not finite");
}

bool lens_check(const chiral_lens *lens, chiral_error *error)
{
    const bool perspective = lens->projection == CHIRAL_PERSPECTIVE;
    const char *fault = NULL;
    if (perspective && !(lens->fov_degrees > 0 && lens->fov_degrees < 180))
        fault = "field of view must be between 0 and 180 degrees";
    else if (!perspective && !(lens->height > 0 && isfinite(lens->height)))
        fault = "height must be above 0";
    else if (perspective && (lens->near_plane < 0 || lens->far_plane <= 0))
        fault = "clip planes must be in front of it";
    else if (lens->far_plane <= lens->near_plane)
        fault = "far plane must be beyond its near plane";
    else if (!(fabs(lens->shift_x) <= 1000 && fabs(lens->shift_y) <= 1000))
        fault = "principal point must be within 1000 heights of the picture's middle";
    else if (!(lens->pixel_aspect >= 0.001 && lens->pixel_aspect <= 1000))
        fault = "pixel aspect must be from 0.001 to 1000";
    return !fault || fail(error, CHIRAL_ERROR_ARGUMENT, "a camera's %s", fault);
}

static void link_as_last_child(chiral_scene *scene, chiral_id id, chiral_id parent)
{
    scene_node *nodes = scene->nodes.items;
    chiral_id *first = parent == CHIRAL_NONE ? &scene->first_root : &nodes[parent].first_child;
    chiral_id *last = parent == CHIRAL_NONE ? &scene->last_root : &nodes[parent].last_child;
    *(*last == CHIRAL_NONE ? first : &nodes[*last].next_sibling) = id;
    *last = id;
}

static bool make_room(chiral_scene *scene, const chiral_node *node, chiral_error *error)
{
    return (scene->nodes.count < INT32_MAX && ARRAY_RESERVE(scene->nodes, scene->nodes.count + 1) &&
            (!node->camera || ARRAY_RESERVE(scene->cameras, scene->cameras.count + 1)) &&
            (!node->light || ARRAY_RESERVE(scene->lights, scene->lights.count + 1))) ||
           fail_memory(error);
}

chiral_id chiral_scene_add_node(chiral_scene *scene, const chiral_node *node, chiral_error *error)
{
    const char *name = node->name;
    if (!scene_check_id(node->parent, scene->nodes.count, "parent node", error) ||
        !scene_check_id(node->mesh, scene->meshes.count, "mesh", error) ||
        !scene_check_id(node->material, scene->materials.count, "material", error) ||
        !check_transform(&node->parent_from_local, error) ||
        (node->camera && !lens_check(node->camera, error)) ||
        !scene_copy_name(scene, &name, error) || !make_room(scene, node, error))
        return CHIRAL_NONE;

    const chiral_id id = (chiral_id)scene->nodes.count++;
    scene->nodes.items[id] = (scene_node){
        .parent_from_local = node->parent_from_local,
        .parent = node->parent,
        .first_child = CHIRAL_NONE,
        .last_child = CHIRAL_NONE,
        .next_sibling = CHIRAL_NONE,
        .mesh = node->mesh,
        .material = node->material,
        .skin = CHIRAL_NONE,
        .name = name,
    };
    link_as_last_child(scene, id, node->parent);
    if (node->mesh != CHIRAL_NONE)
        scene->drawn_elements += scene->meshes.items[node->mesh].element_count;

    const node_aim aim = {id, chiral_axis_vector(scene->basis.forward),
                          chiral_axis_vector(scene->basis.up)};
    if (node->camera)
        scene->cameras.items[scene->cameras.count++] = (scene_camera){name, aim, *node->camera};
    if (node->light)
        scene->lights.items[scene->lights.count++] = (scene_light){aim, *node->light};
    return id;
}

bool chiral_scene_set_transform(chiral_scene *scene, chiral_id node,
                                const chiral_transform *parent_from_local, chiral_error *error)
{
    if (node < 0 || (size_t)node >= scene->nodes.count)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "node %d does not exist", node);
    if (!check_transform(parent_from_local, error))
        return false;
    scene->nodes.items[node].parent_from_local = *parent_from_local;
    return true;
}
