/* Reading a scene file: its top level, and the walk over its nodes. */
#include "formats/scene_file/scene_file.h"

#include <stdlib.h>
#include <string.h>

enum { NEWEST_VERSION = 1 };

/* A list of nodes that is partly read. */
typedef struct sibling_list {
    json_cursor at;
    size_t next, count;
    chiral_id parent;
    json_cursor use; /* The "part" key that it comes from, or absent. */
} sibling_list;

static bool check_node(json_cursor at)
{
    return json_check_keys(at, WORDS("name", "comment", "translation", "rotation", "scale",
                                     "matrix", "look_at", "up", "orbit", "camera", "light", "shape",
                                     "mesh", "model", "basis", "variant", "material", "part",
                                     "with", "animate", "children")) &&
           check_needs(at, "with", WORDS("part"), "a \"part\"") &&
           check_apart(at, "shape", WORDS("mesh", "model")) &&
           check_apart(at, "mesh", WORDS("model")) &&
           check_needs(at, "basis", WORDS("model"), "a \"model\"") &&
           check_needs(at, "variant", WORDS("model"), "a \"model\"") &&
           check_needs(at, "material", WORDS("shape", "mesh", "model"),
                       "a \"shape\", \"mesh\" or \"model\"");
}

/* The scene would aim a camera or a light by its own basis, which need not be this file's. */
static bool add_node(const scene_file *file, json_cursor at, const chiral_node *node, chiral_id *id)
{
    const reader *source = file->source;
    chiral_scene *scene = source->scene;
    chiral_error why;
    *id = chiral_scene_add_node(scene, node, &why);
    if (*id == CHIRAL_NONE)
        return fail_at(at, &why);
    const node_aim aim = {*id, chiral_axis_vector(source->basis.forward),
                          chiral_axis_vector(source->basis.up)};
    if (node->light)
        scene->lights.items[scene->lights.count - 1].aim = aim;
    if (node->camera) {
        scene->cameras.items[scene->cameras.count - 1].aim = aim;
        if (!source->outer && scene->default_camera == CHIRAL_NONE)
            scene->default_camera = (chiral_id)scene->cameras.count - 1;
    }
    return true;
}

static bool read_node(scene_file *file, json_cursor at, const sibling_list *list, chiral_id *id)
{
    const json_cursor camera_at = json_member(at, "camera"), light_at = json_member(at, "light");
    chiral_lens lens;
    chiral_light light;
    chiral_id material;
    chiral_node node = chiral_node_default();
    node.parent = list->parent;
    node.camera = camera_at.value ? &lens : nullptr;
    node.light = light_at.value ? &light : nullptr;
    return check_node(at) && check_room(at, 1, 0) &&
           json_get_text(json_member(at, "name"), &node.name) &&
           read_placement(at, file->source->basis, &node.parent_from_local) &&
           read_lens(camera_at, &lens) && read_light(light_at, &light) &&
           choose_material(file, json_member(at, "material"), &material) &&
           (list->use.value ? read_part_mesh : read_mesh)(file, json_member(at, "mesh"), material,
                                                          &node.mesh) &&
           add_node(file, at, &node, id) && read_keyframes(file, at, *id) &&
           note_shape(file, json_member(at, "shape"), *id, material) &&
           note_model(file, at, *id, material);
}

typedef ARRAY(sibling_list) sibling_stack;

static bool push_list(sibling_stack *stack, json_cursor at, chiral_id parent, json_cursor use)
{
    sibling_list list = {.at = at, .parent = parent, .use = use};
    return json_get_array(at, &list.count) &&
           (ARRAY_PUSH(*stack, list) || reader_fail_memory(at.document->source));
}

/* A node's part comes before its own children, so it goes on the stack after them. */
static bool read_branch(scene_file *file, sibling_stack *stack, json_cursor at,
                        const sibling_list *list)
{
    chiral_id id;
    json_cursor part_nodes;
    return read_node(file, at, list, &id) &&
           push_list(stack, json_member(at, "children"), id, list->use) &&
           parts_enter(&file->parts, at, &part_nodes) &&
           push_list(stack, part_nodes, id, json_member(at, "part"));
}

/* The fault may lie in the arguments, so the message names the use too. */
static bool fail_in_part(json_cursor use)
{
    chiral_error *error = use.document->source->error;
    if (strstr(error->message, "number") && strstr(error->message, "not the text"))
        error_set(error, error->status, "%s; a formula starts with \"=\"", error->message);
    return fail_at(use, error);
}

/* Depth first, which is the order of the text. */
static bool read_nodes(scene_file *file, json_cursor roots)
{
    sibling_stack stack = {};
    bool valid =
        json_require(roots) && push_list(&stack, roots, file->source->parent, (json_cursor){});
    while (valid && stack.count > 0) {
        sibling_list *list = &stack.items[stack.count - 1];
        if (list->next == list->count) {
            stack.count--;
            continue;
        }
        const sibling_list now = *list;
        valid = read_branch(file, &stack, json_item(list->at, list->next++), &now) ||
                (now.use.value && fail_in_part(now.use));
    }
    free(stack.items);
    return valid;
}

static bool check_version(json_cursor at)
{
    uint32_t version = NEWEST_VERSION;
    return json_get_uint32(at, 1, UINT16_MAX, &version) &&
           (version <= NEWEST_VERSION ||
            json_fail(at, "%u is newer than the %d that chiral %s reads; update chiral", version,
                      NEWEST_VERSION, chiral_version()));
}

/* The version comes first, since a newer file is likely to have keys that are unknown here. */
static bool read_document(scene_file *file)
{
    reader *source = file->source;
    const json_cursor root = json_root(&file->document);
    chiral_basis stated = source->basis;
    if (!check_version(json_member(root, "version")) ||
        !json_check_keys(root, WORDS("version", "basis", "settings", "materials", "parts", "nodes",
                                     "comment", "$schema")) ||
        !read_basis(json_member(root, "basis"), &stated))
        return false;
    if (!source->basis_is_given)
        source->basis = stated;
    return read_named_materials(file, json_member(root, "materials")) &&
           parts_read(&file->parts, root) && read_nodes(file, json_member(root, "nodes")) &&
           make_shapes(file) && add_animations(file);
}

/* What only the outermost file does. */
static bool finish_scene(scene_file *file)
{
    const reader *source = file->source;
    if (!library_make_copies(source->library, source->scene) ||
        !repaint_models(source->scene, source->pool))
        return reader_fail_memory(source);
    return read_settings(json_member(json_root(&file->document), "settings"));
}

static void release(scene_file *file)
{
    free(file->materials.items);
    free(file->shapes.items);
    free(file->shape_uses.items);
    name_table_release(&file->material_names);
    name_table_release(&file->inline_materials);
    name_table_release(&file->shape_keys);
    name_table_release(&file->model_references);
    name_table_release(&file->part_meshes);
    parts_release(&file->parts);
    for (size_t i = 0; i < file->animations.count; i++)
        free(file->animations.items[i].channels.items);
    free(file->animations.items);
    name_table_release(&file->animation_names);
    json_close(&file->document);
    json_tables_release(&file->tables);
}

bool scene_file_read(reader *source)
{
    model_library own_library = {};
    const bool is_outermost = !source->outer;
    source->library = is_outermost ? &own_library : source->outer->library;

    scene_file file = {.source = source, .default_materials = {CHIRAL_NONE, CHIRAL_NONE}};
    const bool is_open = json_open_with_tables(&file.document, &file.tables, source, "mesh");
    reader_release_file(source);
    const bool done = is_open && read_document(&file) && (!is_outermost || finish_scene(&file));
    release(&file);
    library_release(&own_library);
    source->library = nullptr;
    return done;
}
