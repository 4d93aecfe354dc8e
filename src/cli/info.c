/* chiral info: what an input holds. */
#include "info.h"

#include "input.h"
#include "json.h"
#include "view.h"

#include <stdlib.h>

enum { LISTED_FOR_PEOPLE = 100, LISTED_AS_JSON = 10000 };

static json_t *describe_geometry(chiral_geometry_counts counts)
{
    return json_pack("{s:I, s:I, s:I}", "triangles", (json_int_t)counts.triangles, "lines",
                     (json_int_t)counts.lines, "points", (json_int_t)counts.points);
}

static json_t *describe_counts(const chiral_scene *scene, chiral_geometry_counts drawn)
{
    static const char *const keys[] = {
        [CHIRAL_KIND_NODE] = "nodes",         [CHIRAL_KIND_MESH] = "meshes",
        [CHIRAL_KIND_MATERIAL] = "materials", [CHIRAL_KIND_IMAGE] = "images",
        [CHIRAL_KIND_CAMERA] = "cameras",     [CHIRAL_KIND_LIGHT] = "lights",
        [CHIRAL_KIND_SKIN] = "skins",         [CHIRAL_KIND_ANIMATION] = "animations"};
    json_t *counts = describe_geometry(drawn);
    for (chiral_kind kind = 0; kind < COUNT_OF(keys); kind++)
        counts =
            json_merge(counts, json_pack("{s:i}", keys[kind], chiral_scene_count(scene, kind)));
    return counts;
}

static json_t *describe_bounds(const chiral_bounds *bounds)
{
    if (bounds->min.x > bounds->max.x)
        return json_null();
    return json_pack("{s:o, s:o}", "min", json_from_vector(bounds->min), "max",
                     json_from_vector(bounds->max));
}

static json_t *describe_details(const chiral_scene *scene, chiral_kind kind, chiral_id id)
{
    switch (kind) {
    case CHIRAL_KIND_NODE: {
        const chiral_node_info node = chiral_scene_inspect_node(scene, id);
        json_t *links = json_pack("{s:o, s:o, s:o, s:o}", "parent", json_from_id(node.parent),
                                  "matrix", json_from_transform(&node.parent_from_local), "mesh",
                                  json_from_id(node.mesh), "skin", json_from_id(node.skin));
        return node.mesh == CHIRAL_NONE
                   ? links
                   : json_merge(links,
                                describe_geometry(chiral_scene_inspect_mesh(scene, node.mesh)));
    }
    case CHIRAL_KIND_CAMERA: {
        const chiral_camera_info camera = chiral_scene_inspect_camera(scene, id);
        return json_pack("{s:i, s:o}", "node", camera.node, "lens", json_from_lens(&camera.lens));
    }
    case CHIRAL_KIND_LIGHT: {
        static const char *const types[] = {"directional", "point", "spot"};
        const chiral_light_info light = chiral_scene_inspect_light(scene, id);
        return json_pack("{s:i, s:s, s:o}", "node", light.node, "type", types[light.light.type],
                         "intensity", json_from_number(light.light.intensity));
    }
    default: {
        const chiral_animation_info span = chiral_scene_inspect_animation(scene, id);
        return json_pack("{s:o, s:o}", "start", json_from_number(span.start_seconds), "end",
                         json_from_number(span.end_seconds));
    }
    }
}

static json_t *describe(const chiral_scene *scene, chiral_kind kind, chiral_id id)
{
    return json_merge(json_pack("{s:i, s:o}", "index", id, "name",
                                json_from_text(chiral_scene_name(scene, kind, id))),
                      describe_details(scene, kind, id));
}

static json_t *list_kind(const chiral_scene *scene, chiral_kind kind, chiral_id most)
{
    json_t *list = json_array();
    for (chiral_id id = 0; id < chiral_scene_count(scene, kind) && id < most; id++)
        list = json_append(list, describe(scene, kind, id));
    return list;
}

/* What takes a pass over the whole scene to learn, whichever nodes are listed. */
typedef struct findings {
    chiral_pose *pose;
    chiral_answer *inside_out; /* For each mesh. */
    int mirrored_nodes, inside_out_meshes;
} findings;

static bool is_mirrored(const findings *found, chiral_id node)
{
    const chiral_transform world = chiral_pose_world_from_local(found->pose, node);
    return chiral_transform_determinant(&world) < 0;
}

static bool examine(const chiral_scene *scene, chiral_moment moment, findings *found, report *out)
{
    const chiral_id meshes = chiral_scene_count(scene, CHIRAL_KIND_MESH);
    found->pose = chiral_pose_create(scene, moment, &out->error);
    if (!found->pose)
        return false;
    found->inside_out = calloc((size_t)meshes + 1, sizeof *found->inside_out);
    if (!found->inside_out)
        return fail_memory(out);
    for (chiral_id mesh = 0; mesh < meshes; mesh++) {
        found->inside_out[mesh] = chiral_scene_mesh_is_inside_out(scene, mesh);
        found->inside_out_meshes += found->inside_out[mesh] == CHIRAL_YES;
    }
    for (chiral_id node = 0; node < chiral_scene_count(scene, CHIRAL_KIND_NODE); node++)
        found->mirrored_nodes += is_mirrored(found, node);
    return true;
}

static json_t *describe_place(const findings *found, chiral_id id, chiral_id mesh, int depth)
{
    const chiral_transform world = chiral_pose_world_from_local(found->pose, id);
    return json_pack(
        "{s:i, s:o, s:b, s:o}", "depth", depth, "world", json_from_transform(&world), "mirrored",
        is_mirrored(found, id), "inside_out",
        json_from_answer(mesh == CHIRAL_NONE ? CHIRAL_UNDECIDABLE : found->inside_out[mesh]));
}

/* Depth first and flat, so that no depth is too much for whatever reads the JSON. */
static json_t *list_nodes(const chiral_scene *scene, const findings *found, chiral_id id,
                          chiral_id most)
{
    json_t *list = json_array();
    int depth = 0;
    for (chiral_id listed = 0; id != CHIRAL_NONE && listed < most; listed++) {
        chiral_node_info node = chiral_scene_inspect_node(scene, id);
        list = json_append(list, json_merge(describe(scene, CHIRAL_KIND_NODE, id),
                                            describe_place(found, id, node.mesh, depth)));
        if (node.first_child != CHIRAL_NONE) {
            id = node.first_child;
            depth++;
            continue;
        }
        for (; node.next_sibling == CHIRAL_NONE && node.parent != CHIRAL_NONE; depth--)
            node = chiral_scene_inspect_node(scene, node.parent);
        id = node.next_sibling;
    }
    return list;
}

static bool describe_scene(const chiral_scene *scene, const request *asked, findings *found,
                           report *out)
{
    chiral_moment moment;
    chiral_bounds bounds;
    if (!input_moment(asked, scene, &moment, out) ||
        !chiral_scene_bounds(scene, &moment, 1, &bounds, &out->error) ||
        !examine(scene, moment, found, out))
        return false;
    const chiral_scene_info info = chiral_scene_inspect(scene);
    const chiral_id most = asked->given[OPTION_LIST] ? (chiral_id)asked->list
                           : asked->json             ? LISTED_AS_JSON
                                                     : LISTED_FOR_PEOPLE;
    json_t *counts = json_merge(describe_counts(scene, info.drawn),
                                json_pack("{s:i, s:i}", "mirrored_nodes", found->mirrored_nodes,
                                          "inside_out_meshes", found->inside_out_meshes));
    return report_add(out, json_pack("{s:o, s:s?, s:o, s:o, s:o, s:o}", "input",
                                     json_from_text(asked->input), "format", info.format, "basis",
                                     json_from_basis(chiral_scene_basis(scene)), "counts", counts,
                                     "bounds", describe_bounds(&bounds), "default_camera",
                                     json_from_id(info.default_camera))) &&
           report_add(out, json_pack("{s:o, s:o, s:o, s:o}", "cameras",
                                     list_kind(scene, CHIRAL_KIND_CAMERA, most), "lights",
                                     list_kind(scene, CHIRAL_KIND_LIGHT, most), "animations",
                                     list_kind(scene, CHIRAL_KIND_ANIMATION, most), "nodes",
                                     list_nodes(scene, found, info.first_root, most)));
}

static bool run(const request *asked, report *out)
{
    chiral_scene *scene = input_load(asked, out);
    findings found = {};
    const bool ok = scene && describe_scene(scene, asked, &found, out);
    chiral_pose_destroy(found.pose);
    free(found.inside_out);
    chiral_scene_destroy(scene);
    return ok;
}

const command info_command = {
    .name = "info",
    .synopsis = "chiral info INPUT [OPTION...]",
    .summary = "Show hierarchy, counts, bounds, basis, cameras and problems.",
    .description = "Shows what a scene file or model holds: its basis, counts after instancing, "
                   "tight bounds in its own coordinates, cameras, lights, animations, the "
                   "hierarchy with world transforms, mirrored nodes, inside-out meshes, "
                   "and the problems met in reading it.",
    .examples = "  chiral info model.glb\n"
                "  chiral info fox.glb --animation Run --time 0.5 --json\n",
    .groups = GROUP_LISTING | GROUP_POSE | GROUPS_LOAD,
    .run = run,
    .print = info_print,
};
