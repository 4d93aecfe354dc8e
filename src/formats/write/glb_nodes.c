/* Writing GLB's nodes, cameras and lights. The scene's nodes keep their numbers. Others follow them
 * for what one glTF node cannot state: leaves for a mesh's origin and for an aim other than -z with
 * +y up, and a parent for shear. */
#include "formats/write/glb.h"

#include <stdlib.h>

typedef struct node_writer {
    glb_writer *glb;
    output extras, children;
    size_t extra_count;
} node_writer;

static void emit_matrix(output *file, const chiral_transform *transform)
{
    emit_raw(file, "matrix", "[");
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            emit_double(file, nullptr, row < 3 ? transform->m[row][column] : column == 3);
    put_text(file, "]");
}

/* Opens one more node, and lists it. */
static output *begin_extra(node_writer *nodes, output *list)
{
    emit_integer(list, nullptr, nodes->glb->out->scene->nodes.count + nodes->extra_count++);
    emit_raw(&nodes->extras, nullptr, "{");
    return &nodes->extras;
}

static void emit_unit_factors(output *file, chiral_trs factors)
{
    const chiral_quat stated = factors.rotation;
    double q[4] = {stated.x, stated.y, stated.z, stated.w};
    glb_make_unit(q, 4);
    factors.rotation = (chiral_quat){q[0], q[1], q[2], q[3]};
    emit_factors(file, &factors);
}

/* A matrix keeps the scene's numbers, but glTF allows one only where factors could replace it.
 * Readers cannot find those of a flat one. */
typedef struct written_transform {
    enum { AS_MATRIX, AS_FACTORS, UNDER_A_PARENT } form;
    chiral_trs own, parent;
} written_transform;

static written_transform plan_transform(writer *out, chiral_id id)
{
    const chiral_transform *matrix = &out->scene->nodes.items[id].parent_from_local;
    written_transform plan = {.form = AS_FACTORS};
    chiral_trs room;
    const chiral_trs *factors = writer_node_factors(out, id, &room);
    if (factors) {
        plan.own = *factors;
    } else if (!chiral_transform_decompose(matrix, &plan.own)) {
        plan.form = UNDER_A_PARENT;
        shear_split(matrix, &plan.parent, &plan.own);
    } else if (chiral_transform_determinant(matrix) != 0) {
        plan.form = AS_MATRIX;
    }
    return plan;
}

static void list_siblings(node_writer *nodes, output *list, chiral_id first)
{
    writer *out = nodes->glb->out;
    for (chiral_id id = first; id != CHIRAL_NONE; id = out->scene->nodes.items[id].next_sibling) {
        const written_transform plan = plan_transform(out, id);
        if (plan.form != UNDER_A_PARENT) {
            emit_integer(list, nullptr, id);
            continue;
        }
        output *parent = begin_extra(nodes, list);
        emit_unit_factors(parent, plan.parent);
        emit_raw(parent, "children", "[");
        emit_integer(parent, nullptr, id);
        put_text(parent, "]}");
    }
}

static void emit_children(output *file, const output *children)
{
    if (children->bytes.count == 0)
        return;
    emit_raw(file, "children", "[");
    put_bytes(file, children->bytes.items, children->bytes.count);
    put_text(file, "]");
}

/* The open object that takes something with this transform: the node's own, or a new leaf's. */
static output *begin_holder(node_writer *nodes, const scene_node *node,
                            const chiral_transform *transform)
{
    if (transform_is_identity(transform))
        return &nodes->glb->lists[GLB_NODES];
    output *leaf = begin_extra(nodes, &nodes->children);
    emit_text(leaf, "name", node->name);
    emit_matrix(leaf, transform);
    return leaf;
}

static void end_holder(const node_writer *nodes, output *holder)
{
    put_text(holder, holder == &nodes->extras ? "}" : "");
}

/* Only meshes without joints or morph targets have an origin. */
static bool emit_mesh(node_writer *nodes, chiral_id id)
{
    const scene_node *node = &nodes->glb->out->scene->nodes.items[id];
    const scene_mesh *mesh = &nodes->glb->out->scene->meshes.items[node->mesh];
    if (mesh->element_count == 0)
        return true;
    const chiral_transform identity = chiral_transform_identity();
    const chiral_transform shift = transform_with_origin(&identity, mesh->origin);
    chiral_id index;
    if (!glb_add_mesh(nodes->glb, node, &index))
        return false;
    output *holder = begin_holder(nodes, node, &shift);
    emit_integer(holder, "mesh", index);
    if (node->skin != CHIRAL_NONE)
        emit_integer(holder, "skin", nodes->glb->skinning.nodes[id].skin);
    if (node->weights)
        emit_floats(holder, "weights", node->weights, mesh->target_count);
    end_holder(nodes, holder);
    return true;
}

static void emit_attachments(node_writer *nodes, const scene_node *node, const node_links *links)
{
    const chiral_scene *scene = nodes->glb->out->scene;
    if (links->camera != CHIRAL_NONE) {
        const chiral_transform turn =
            camera_leaf_turn(&scene->cameras.items[links->camera], chiral_basis_default());
        output *holder = begin_holder(nodes, node, &turn);
        emit_integer(holder, "camera", links->camera);
        end_holder(nodes, holder);
    }
    if (links->light != CHIRAL_NONE) {
        const chiral_transform turn =
            light_leaf_turn(&scene->lights.items[links->light], chiral_basis_default());
        output *holder = begin_holder(nodes, node, &turn);
        emit_raw(holder, "extensions", "{");
        glb_begin_extension(nodes->glb, holder, "KHR_lights_punctual");
        emit_integer(holder, "light", links->light);
        put_text(holder, "}}");
        end_holder(nodes, holder);
    }
}

static bool emit_node(node_writer *nodes, chiral_id id)
{
    writer *out = nodes->glb->out;
    const glb_skinning *skinning = &nodes->glb->skinning;
    const scene_node *node = &out->scene->nodes.items[id];
    const written_transform plan = plan_transform(out, id);
    output *file = &nodes->glb->lists[GLB_NODES];
    glb_begin(nodes->glb, GLB_NODES);
    emit_text(file, "name", node->name);
    if (plan.form == AS_MATRIX)
        emit_matrix(file, &node->parent_from_local);
    else
        emit_unit_factors(file, plan.own);

    nodes->children.bytes.count = 0;
    if (node->mesh != CHIRAL_NONE && !emit_mesh(nodes, id))
        return false;
    emit_attachments(nodes, node, &out->links[id]);
    for (chiral_id leaf = skinning->nodes ? skinning->nodes[id].stand_in : CHIRAL_NONE;
         leaf != CHIRAL_NONE; leaf = skinning->stand_ins.items[leaf])
        emit_integer(&nodes->children, nullptr, out->scene->nodes.count + leaf);
    list_siblings(nodes, &nodes->children, node->first_child);
    emit_children(file, &nodes->children);
    put_text(file, "}");
    return true;
}

static void list_roots(node_writer *nodes)
{
    glb_writer *glb = nodes->glb;
    const bool needs_root = glb->skinning.needs_common_root;
    list_siblings(nodes, needs_root ? &nodes->children : &glb->roots, glb->out->scene->first_root);
    if (needs_root) {
        output *root = begin_extra(nodes, &glb->roots);
        emit_children(root, &nodes->children);
        put_text(root, "}");
    }
}

/* Judged by the corner of the bounds that is farthest back. */
static bool has_something_behind(const writer *out, const scene_camera *camera)
{
    const chiral_transform *world = &out->pose.world_from_node.items[camera->aim.node];
    const vec3 forward = chiral_transform_direction(world, camera->aim.forward);
    const vec3 ahead = vec3_sub(bounds_center(&out->bounds), transform_column(world, 3));
    return vec3_dot(ahead, forward) <
           vec3_dot(bounds_half_size(&out->bounds),
                    (vec3){fabs(forward.x), fabs(forward.y), fabs(forward.z)});
}

/* glTF needs planes where ours are automatic, so they are put well clear of the scene. */
static void add_camera(glb_writer *glb, const scene_camera *camera)
{
    writer *out = glb->out;
    output *file = &glb->lists[GLB_CAMERAS];
    const chiral_lens *lens = &camera->lens;
    const vec3 eye = transform_column(&out->pose.world_from_node.items[camera->aim.node], 3);
    const bool is_empty = bounds_is_empty(&out->bounds);
    const double farthest = vec3_length(vec3_sub(bounds_center(&out->bounds), eye)) +
                            vec3_length(bounds_half_size(&out->bounds));
    const double reach = !is_empty && farthest > 0 ? farthest : 1;
    glb_begin(glb, GLB_CAMERAS);
    emit_text(file, "name", camera->name);
    if (lens->shift_x != 0 || lens->shift_y != 0 || lens->pixel_aspect != 1)
        writer_lose(out, "a camera's shift and pixel aspect");
    if (lens->projection == CHIRAL_PERSPECTIVE) {
        emit_raw(file, "type", "\"perspective\", \"perspective\": {");
        emit_double(file, "yfov", radians_from_degrees(lens->fov_degrees));
        emit_double(file, "znear",
                    lens->near_plane > 0 ? lens->near_plane
                                         : 1e-4 * math_min(lens->far_plane, reach));
        if (isfinite(lens->far_plane))
            emit_double(file, "zfar", lens->far_plane);
    } else {
        const double near_plane = math_max(lens->near_plane, 0);
        const bool has_far_plane = isfinite(lens->far_plane) && lens->far_plane > near_plane;
        emit_raw(file, "type", "\"orthographic\", \"orthographic\": {");
        emit_double(file, "xmag", lens->height / 2);
        emit_double(file, "ymag", lens->height / 2);
        emit_double(file, "znear", near_plane);
        emit_double(file, "zfar", has_far_plane ? lens->far_plane : 2 * near_plane + 100 * reach);
        if (!(lens->near_plane >= 0) && !is_empty && has_something_behind(out, camera))
            writer_lose(out, "the view behind a parallel camera");
    }
    put_text(file, "}}");
}

static void add_light(glb_writer *glb, chiral_light light)
{
    static const char *const types[] = {"directional", "point", "spot"};
    output *file = &glb->lists[GLB_LIGHTS];
    glb_begin(glb, GLB_LIGHTS);
    emit_text(file, "type", types[light.type]);
    emit_floats(file, "color", (float[]){light.color.r, light.color.g, light.color.b}, 3);
    emit_double(file, "intensity", light.intensity);
    if (light.range > 0)
        emit_double(file, "range", light.range);
    if (light.type == CHIRAL_LIGHT_SPOT) {
        /* The inner angle must be the smaller. */
        const double outer = radians_from_degrees(light.outer_degrees);
        emit_raw(file, "spot", "{");
        emit_double(file, "innerConeAngle",
                    math_min(radians_from_degrees(light.inner_degrees), outer * 0.999999));
        emit_double(file, "outerConeAngle", outer);
        put_text(file, "}");
    }
    put_text(file, "}");
}

bool glb_add_nodes(glb_writer *glb)
{
    const chiral_scene *scene = glb->out->scene;
    node_writer nodes = {.glb = glb, .extra_count = glb->skinning.stand_ins.count};
    for (size_t i = 0; i < nodes.extra_count; i++)
        emit_raw(&nodes.extras, nullptr, "{}");
    list_roots(&nodes);
    bool done = true;
    for (size_t id = 0; done && id < scene->nodes.count; id++)
        done = emit_node(&nodes, (chiral_id)id);
    if (nodes.extra_count > 0)
        emit_raw(&glb->lists[GLB_NODES], nullptr, "");
    put_output(&glb->lists[GLB_NODES], &nodes.extras);
    glb->is_out_of_memory |= nodes.children.is_out_of_memory;
    free(nodes.children.bytes.items);

    for (size_t i = 0; i < scene->cameras.count; i++)
        add_camera(glb, &scene->cameras.items[i]);
    for (size_t i = 0; i < scene->lights.count; i++)
        add_light(glb, light_within_range(scene->lights.items[i].values));
    return done;
}
