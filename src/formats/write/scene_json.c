/* Writing a scene file that stands alone: the hierarchy, with its meshes written out. A mesh that
 * several nodes show is a part, and one that is skinned or morphed is written as it is posed. */
#include "formats/write/scene_json.h"

#include "formats/write/bake.h"

#include <stdlib.h>

enum { HEAD, PARTS, FIRST_NODES, NODES };

/* JSON readers stop at 2048 levels, and a generation takes two. */
enum { MOST_GENERATIONS = 1000 };

typedef struct json_writer {
    writer *out;
    baked_part baked;
    track_index tracks;

    output materials;
    const char **look_names; /* Null until a look is defined. */
    name_table material_names;

    uint32_t *mesh_uses;
    name_table parts; /* By mesh and material. */
    size_t next_placement;

    chiral_id camera_count;
    chiral_id default_camera; /* By its number in the file. */
} json_writer;

/* In a part, text that starts with "=" would be a formula. */
static bool emit_look(json_writer *json, output *file, size_t look)
{
    writer *out = json->out;
    const char **name = &json->look_names[look];
    if (!*name) {
        const chiral_material *material = writer_look(out, look);
        const char *own = material->name ? material->name + strspn(material->name, "=") : nullptr;
        if (!(*name = writer_unique_name(out, &json->material_names, own, "material")))
            return fail_memory(out->error);
        emit_line(&json->materials, 2);
        emit_text(&json->materials, nullptr, *name);
        put_text(&json->materials, ": ");
        if (!scene_json_emit_material(out, &json->materials, material))
            return false;
    }
    emit_text(file, "material", *name);
    return true;
}

/* The "material" and "mesh" of a node. A skin's own space has no use for the mesh's origin. */
static bool emit_geometry(json_writer *json, output *file, const placement *placed,
                          const mesh_part *part, size_t depth)
{
    writer *out = json->out;
    const scene_node *node = &out->scene->nodes.items[placed->node];
    const chiral_transform identity = chiral_transform_identity();
    const chiral_transform shift = transform_with_origin(
        &identity,
        node->skin == CHIRAL_NONE ? out->scene->meshes.items[node->mesh].origin : (vec3){});
    if (!bake_part(&json->baked, part, &shift, FACETS_AS_GIVEN))
        return fail_memory(out->error);
    if (!emit_look(json, file, writer_look_of(out, node->material, part)))
        return false;
    emit_raw(file, "mesh", "{");
    scene_json_emit_arrays(out, file, &json->baked, depth + 1);
    put_text(file, "}");
    return true;
}

static const scene_mesh *mesh_of(const json_writer *json, const placement *placed)
{
    const chiral_scene *scene = json->out->scene;
    return &scene->meshes.items[scene->nodes.items[placed->node].mesh];
}

/* A node has one material, so each part takes a node. */
static bool emit_geometry_nodes(json_writer *json, output *file, const placement *placed,
                                size_t depth)
{
    for (uint32_t i = 0; i < mesh_of(json, placed)->part_count; i++) {
        if (part_element_count(&placed->parts[i]) == 0)
            continue;
        emit_line(file, depth);
        put_text(file, "{");
        if (!emit_geometry(json, file, placed, &placed->parts[i], depth))
            return false;
        put_text(file, "}");
    }
    return true;
}

static bool emit_shared_mesh(json_writer *json, output *file, const placement *placed)
{
    writer *out = json->out;
    const scene_node *node = &out->scene->nodes.items[placed->node];
    const chiral_id key[] = {node->mesh, node->material};
    chiral_id number = (chiral_id)json->parts.count;
    if (!name_table_find(&json->parts, (const char *)key, sizeof key, &number)) {
        output *parts = &out->sections[PARTS];
        if (!name_table_set(&json->parts, (const char *)key, sizeof key, number))
            return fail_memory(out->error);
        emit_line(parts, 2);
        put_format(parts, "\"mesh %d\": {\"nodes\": [", number);
        if (!emit_geometry_nodes(json, parts, placed, 3))
            return false;
        put_text(parts, "]}");
    }
    emit_raw(file, "part", "");
    put_format(file, "\"mesh %d\"", number);
    return true;
}

static void emit_matrix(output *file, const chiral_transform *transform)
{
    emit_raw(file, "matrix", "[");
    for (int row = 0; row < 3; row++)
        emit_doubles(file, nullptr, transform->m[row], 4);
    emit_raw(file, nullptr, "[0, 0, 0, 1]]");
}

/* Leaves the object open. */
static void start_leaf(output *file, const char *name, const chiral_transform *transform,
                       size_t depth)
{
    emit_line(file, depth);
    put_text(file, "{");
    emit_text(file, "name", name);
    if (!transform_is_identity(transform))
        emit_matrix(file, transform);
}

static void emit_camera(json_writer *json, output *file, chiral_id camera)
{
    const chiral_scene *scene = json->out->scene;
    scene_json_emit_lens(file, &scene->cameras.items[camera].lens);
    if (camera == scene->default_camera)
        json->default_camera = json->camera_count;
    if (camera != json->camera_count++)
        writer_lose(json->out, "the cameras' numbers (they follow the nodes' order)");
}

/* What a node has that must go on children of its own. */
typedef struct node_leaves {
    const placement *geometry;
    bool has_camera, has_light;
    chiral_transform camera_turn, light_turn;
} node_leaves;

/* A camera goes by the name of its node. */
static void emit_attachments(json_writer *json, output *file, chiral_id id, node_leaves *leaves)
{
    const chiral_scene *scene = json->out->scene;
    const node_links *links = &json->out->links[id];
    if (links->camera != CHIRAL_NONE) {
        const scene_camera *camera = &scene->cameras.items[links->camera];
        const char *name = scene->nodes.items[id].name;
        leaves->camera_turn = camera_leaf_turn(camera, scene->basis);
        leaves->has_camera = !transform_is_identity(&leaves->camera_turn) ||
                             (camera->name && (!name || strcmp(camera->name, name) != 0));
        if (!leaves->has_camera)
            emit_camera(json, file, links->camera);
    }
    if (links->light != CHIRAL_NONE) {
        const scene_light *light = &scene->lights.items[links->light];
        leaves->light_turn = light_leaf_turn(light, scene->basis);
        leaves->has_light = !transform_is_identity(&leaves->light_turn);
        if (!leaves->has_light)
            scene_json_emit_light(file, &light->values);
    }
}

static bool emit_leaves(json_writer *json, output *file, chiral_id id, const node_leaves *leaves,
                        size_t depth)
{
    const chiral_scene *scene = json->out->scene;
    const node_links *links = &json->out->links[id];
    if (leaves->has_camera) {
        start_leaf(file, scene->cameras.items[links->camera].name, &leaves->camera_turn, depth);
        emit_camera(json, file, links->camera);
        put_text(file, "}");
    }
    if (leaves->has_light) {
        start_leaf(file, scene->nodes.items[id].name, &leaves->light_turn, depth);
        scene_json_emit_light(file, &scene->lights.items[links->light].values);
        put_text(file, "}");
    }
    return !leaves->geometry || emit_geometry_nodes(json, file, leaves->geometry, depth);
}

/* Placements are in the order of this walk. */
static bool emit_own_mesh(json_writer *json, output *file, const scene_node *node,
                          node_leaves *leaves, size_t depth)
{
    if (node->mesh == CHIRAL_NONE)
        return true;
    const placement *placed = &json->out->pose.placements.items[json->next_placement++];
    if (node->skin != CHIRAL_NONE)
        return true;
    if (json->mesh_uses[node->mesh] > 1 && !placed->deformed)
        return emit_shared_mesh(json, file, placed);
    if (mesh_of(json, placed)->part_count == 1 && part_element_count(placed->parts) > 0)
        return emit_geometry(json, file, placed, placed->parts, depth);
    leaves->geometry = placed;
    return true;
}

/* Leaves the node's list of children open if the scene has more for it. */
static bool emit_node(json_writer *json, output *file, chiral_id id, size_t depth)
{
    writer *out = json->out;
    const scene_node *node = &out->scene->nodes.items[id];
    chiral_trs room;
    const chiral_trs *factors = writer_node_factors(out, id, &room);
    emit_line(file, depth);
    put_text(file, "{");
    emit_text(file, "name", node->name);
    if (factors)
        emit_factors(file, factors);
    else
        emit_matrix(file, &node->parent_from_local);

    node_leaves leaves = {};
    emit_attachments(json, file, id, &leaves);
    if (!emit_own_mesh(json, file, node, &leaves, depth))
        return false;
    tracks_emit(out, file, &json->tracks, id, depth);
    const bool has_leaves = leaves.geometry || leaves.has_camera || leaves.has_light;
    if (has_leaves || node->first_child != CHIRAL_NONE)
        emit_raw(file, "children", "[");
    if (!emit_leaves(json, file, id, &leaves, depth + 1))
        return false;
    if (node->first_child == CHIRAL_NONE)
        put_text(file, has_leaves ? "]}" : "}");
    return true;
}

static bool emit_hierarchy(json_writer *json, output *file)
{
    const chiral_scene *scene = json->out->scene;
    const scene_node *nodes = scene->nodes.items;
    size_t generation = 0;
    for (chiral_id id = scene->first_root; id != CHIRAL_NONE; id = scene_next_node(scene, id)) {
        if (generation == MOST_GENERATIONS)
            return fail(json->out->error, CHIRAL_ERROR_INPUT,
                        "%s: a scene file cannot nest nodes more than %d deep; write GLB",
                        scene_label(scene), MOST_GENERATIONS);
        if (!emit_node(json, file, id, 2 + generation))
            return false;
        if (nodes[id].first_child != CHIRAL_NONE) {
            generation++;
            continue;
        }
        for (chiral_id last = id; generation > 0 && nodes[last].next_sibling == CHIRAL_NONE;
             last = nodes[last].parent, generation--)
            put_text(file, "]}");
    }
    return true;
}

/* A skinned mesh is where its joints put it, whatever its node does, so it becomes a root. */
static bool emit_skinned(json_writer *json, output *file)
{
    const writer *out = json->out;
    for (size_t i = 0; i < out->pose.placements.count; i++) {
        const placement *placed = &out->pose.placements.items[i];
        const scene_node *node = &out->scene->nodes.items[placed->node];
        if (node->skin == CHIRAL_NONE)
            continue;
        start_leaf(file, node->name, placed->world_from_mesh, 2);
        emit_raw(file, "children", "[");
        if (!emit_geometry_nodes(json, file, placed, 3))
            return false;
        put_text(file, "]}");
    }
    return true;
}

static void emit_object(output *file, const char *key, output *members)
{
    const bool has_members = members->bytes.count > 0;
    if (has_members) {
        emit_line(file, 1);
        emit_raw(file, key, "{");
    }
    put_output(file, members);
    put_text(file, has_members ? "}" : "");
}

/* What comes before the nodes is known only after them. */
static bool emit_head(json_writer *json)
{
    writer *out = json->out;
    output *file = &out->sections[HEAD], settings = {};
    char axes[CHIRAL_BASIS_TEXT_SIZE];
    const char *preset = chiral_basis_name(out->scene->basis);
    chiral_basis_format(out->scene->basis, axes);
    put_text(file, "{\n  \"version\": 1,\n  ");
    emit_text(file, "basis", preset ? preset : axes);

    const bool done = scene_json_emit_settings(out, &settings);
    if (json->default_camera > 0)
        emit_integer(&settings, "camera", json->default_camera);
    else if (json->default_camera == CHIRAL_NONE && json->camera_count > 0)
        emit_raw(&settings, "camera", "false");
    emit_object(file, "settings", &settings);
    emit_object(file, "materials", &json->materials);
    if (json->parts.count > 0)
        put_text(file, ",\n  \"parts\": {");
    put_format(&out->sections[FIRST_NODES], "%s,\n  \"nodes\": [", json->parts.count ? "}" : "");
    tracks_emit_outline(out, &out->sections[FIRST_NODES], &json->tracks);
    return done;
}

bool scene_json_write(writer *out)
{
    const chiral_scene *scene = out->scene;
    output *nodes = &out->sections[NODES];
    json_writer json = {
        .out = out,
        .look_names = memory_allocate_zeroed(writer_look_count(out), sizeof *json.look_names),
        .mesh_uses = memory_allocate_zeroed(scene->meshes.count, sizeof *json.mesh_uses),
        .default_camera = CHIRAL_NONE};
    bool done = (json.look_names && json.mesh_uses) || fail_memory(out->error);
    for (size_t i = 0; done && i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh != CHIRAL_NONE)
            json.mesh_uses[scene->nodes.items[i].mesh]++;
    done = done && tracks_index(out, &json.tracks) && emit_hierarchy(&json, nodes) &&
           emit_skinned(&json, nodes) && emit_head(&json);
    put_text(nodes, "\n  ]\n}\n");

    baked_release(&json.baked);
    free(json.materials.bytes.items);
    free(json.look_names);
    free(json.mesh_uses);
    name_table_release(&json.material_names);
    name_table_release(&json.parts);
    return done;
}
