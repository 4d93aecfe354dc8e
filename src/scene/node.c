/* Adding nodes to the hierarchy, and moving them. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/scene.h"

static bool check_transform(const chiral_transform *transform, chiral_error *error)
{
    return transform_is_finite(transform) ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "a node's transform is not finite");
}

static bool check_light(const chiral_light *light, chiral_error *error)
{
    const char *fault = nullptr;
    if ((unsigned)light->type > CHIRAL_LIGHT_SPOT)
        fault = "type must be directional, point or spot";
    else if (!(light->color.r >= 0 && light->color.g >= 0 && light->color.b >= 0 &&
               light->intensity >= 0 && light->range >= 0))
        fault = "colour, intensity and range must be 0 or more";
    else if (!isfinite(light->inner_degrees) || !isfinite(light->outer_degrees))
        fault = "cone must have finite angles";
    return !fault || fail(error, CHIRAL_ERROR_ARGUMENT, "a light's %s", fault);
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
        (node->light && !check_light(node->light, error)) ||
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
    scene_forget_outline(scene);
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

static bool have_same_axes(const chiral_transform *a, const chiral_transform *b)
{
    bool same = true;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            same = same && a->m[row][column] == b->m[row][column];
    return same;
}

/* An animation replaces some of a node's factors and keeps the others, so those must follow its
 * matrix. A matrix does not say which axes carry a negative scale, so a mere shift keeps them. */
static bool update_factors(chiral_scene *scene, scene_node *node, const chiral_transform *transform)
{
    chiral_trs *factors = node->owns_trs
                              ? (chiral_trs *)node->trs
                              : arena_copy(&scene->memory, node->trs, 1, sizeof *factors);
    if (!factors)
        return false;
    node->trs = factors;
    node->owns_trs = true;
    const fenv_t callers = float_mode_enter();
    if (have_same_axes(transform, &node->parent_from_local))
        factors->translation = transform_column(transform, 3);
    else
        chiral_transform_decompose(transform, factors);
    float_mode_leave(&callers);
    return true;
}

bool chiral_scene_set_transform(chiral_scene *scene, chiral_id node,
                                const chiral_transform *parent_from_local, chiral_error *error)
{
    if (node < 0 || (size_t)node >= scene->nodes.count)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "node %d does not exist", node);
    if (!check_transform(parent_from_local, error))
        return false;
    scene_node *moved = &scene->nodes.items[node];
    if (moved->trs && !update_factors(scene, moved, parent_from_local))
        return fail_memory(error);
    moved->parent_from_local = *parent_from_local;
    return true;
}
