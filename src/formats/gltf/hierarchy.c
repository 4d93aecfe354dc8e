/* Checking that the nodes form trees, and listing those of the chosen scene. */
#include "formats/gltf/gltf.h"

typedef enum node_mark { UNSEEN, ON_PATH, HAS_ROOT, LISTED } node_mark;

typedef struct node_walk {
    gltf_file *file;
    uint8_t *marks;
    chiral_id *stack, *order;
    size_t listed;
} node_walk;

static json_cursor children_of(const gltf_file *file, size_t node)
{
    return json_member(json_item(file->lists[GLTF_NODE].array, node), "children");
}

/* Makes `parent` the parent of the node that `reference` names. */
static bool adopt(gltf_file *file, chiral_id parent, json_cursor reference)
{
    chiral_id child;
    json_cursor object;
    if (!gltf_follow(file, reference, GLTF_NODE, &child, &object))
        return false;
    if (child == parent)
        return json_fail(reference, "node %d is its own child", child);
    gltf_node *node = &file->nodes[child];
    if (node->parent != CHIRAL_NONE)
        return json_fail(reference,
                         "node %d is already a child of node %d, and can have one parent", child,
                         node->parent);
    node->parent = parent;
    return true;
}

static bool find_parents(gltf_file *file)
{
    const size_t node_count = file->lists[GLTF_NODE].count;
    for (size_t node = 0; node < node_count; node++) {
        const json_cursor children = children_of(file, node);
        size_t count;
        if (!json_get_array(children, &count))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!adopt(file, (chiral_id)node, json_item(children, i)))
                return false;
    }
    return true;
}

/* Climbs from each node until it meets a root, an earlier climb or itself. */
static bool check_for_cycles(const node_walk *walk)
{
    const gltf_list *list = &walk->file->lists[GLTF_NODE];
    const gltf_node *nodes = walk->file->nodes;
    for (chiral_id start = 0; (size_t)start < list->count; start++) {
        chiral_id at = start;
        for (; at != CHIRAL_NONE && walk->marks[at] == UNSEEN; at = nodes[at].parent)
            walk->marks[at] = ON_PATH;
        if (at != CHIRAL_NONE && walk->marks[at] == ON_PATH)
            return json_fail(json_item(list->array, at),
                             "the nodes form a cycle: node %d is its own ancestor", at);
        for (at = start; at != CHIRAL_NONE && walk->marks[at] == ON_PATH; at = nodes[at].parent)
            walk->marks[at] = HAS_ROOT;
    }
    return true;
}

static void list_tree(node_walk *walk, chiral_id root)
{
    if (walk->file->nodes[root].parent != CHIRAL_NONE || walk->marks[root] == LISTED)
        return;
    walk->stack[0] = root;
    for (size_t depth = 1; depth > 0;) {
        const chiral_id node = walk->order[walk->listed++] = walk->stack[--depth];
        walk->marks[node] = LISTED;
        const json_t *children = children_of(walk->file, node).value;
        for (size_t i = json_array_size(children); i-- > 0;)
            walk->stack[depth++] = (chiral_id)json_number_value(json_array_get(children, i));
    }
}

/* Some exporters list every node in the scene. That is harmless where its root is listed too. */
static bool list_scene(node_walk *walk, json_cursor scene)
{
    const json_cursor roots = json_member(scene, "nodes");
    size_t count;
    if (!json_get_array(roots, &count))
        return false;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            chiral_id node;
            json_cursor object;
            if (!gltf_follow(walk->file, json_item(roots, i), GLTF_NODE, &node, &object))
                return false;
            if (pass == 0)
                list_tree(walk, node);
            else if (walk->marks[node] != LISTED)
                return json_fail(json_item(roots, i), "node %d is not a root: its parent is %d",
                                 node, walk->file->nodes[node].parent);
        }
    }
    return true;
}

/* Gives an absent cursor if the file has no scenes. */
static bool choose_scene(const gltf_file *file, json_cursor *scene)
{
    const char *choice = file->source->options->scene;
    chiral_id index;
    if (choice ? !gltf_choose(file, GLTF_SCENE, choice, &index)
               : !gltf_follow(file, json_member(file->root, "scene"), GLTF_SCENE, &index, scene))
        return false;
    *scene = json_item(file->lists[GLTF_SCENE].array, index == CHIRAL_NONE ? 0 : index);
    return true;
}

bool gltf_order_nodes(gltf_file *file, chiral_id **order, size_t *count)
{
    const size_t node_count = file->lists[GLTF_NODE].count;
    node_walk walk = {.file = file,
                      .marks = arena_allocate(&file->scratch, node_count, sizeof *walk.marks),
                      .stack = arena_allocate(&file->scratch, node_count, sizeof *walk.stack),
                      .order = arena_allocate(&file->scratch, node_count, sizeof *walk.order)};
    if (!walk.marks || !walk.stack || !walk.order)
        return reader_fail_memory(file->source);
    memset(walk.marks, UNSEEN, node_count);

    json_cursor scene;
    if (!find_parents(file) || !check_for_cycles(&walk) || !choose_scene(file, &scene) ||
        !list_scene(&walk, scene))
        return false;
    for (size_t node = 0; !scene.value && node < node_count; node++)
        list_tree(&walk, (chiral_id)node);
    *order = walk.order;
    *count = walk.listed;
    return true;
}
