/* --labels: what the numbers in the instance and material passes stand for. */
#include "dataset.h"
#include "json.h"

#include <stdlib.h>

static json_t *json_from_name(const chiral_scene *scene, chiral_kind kind, chiral_id id)
{
    return json_from_text(chiral_scene_name(scene, kind, id));
}

/* For each node, the nearest one above it that has a name. A parent precedes its children. */
static chiral_id *find_groups(const chiral_scene *scene)
{
    const chiral_id count = chiral_scene_count(scene, CHIRAL_KIND_NODE);
    chiral_id *groups = calloc((size_t)count + 1, sizeof *groups);
    for (chiral_id node = 0; groups && node < count; node++) {
        const chiral_id parent = chiral_scene_inspect_node(scene, node).parent;
        const bool is_group =
            parent == CHIRAL_NONE || chiral_scene_name(scene, CHIRAL_KIND_NODE, parent);
        groups[node] = is_group ? parent : groups[parent];
    }
    return groups;
}

static json_t *list_instances(const chiral_scene *scene, const chiral_pose *pose)
{
    chiral_id *groups = find_groups(scene);
    json_t *list = groups ? json_array() : nullptr;
    for (int32_t number = 1; list && number <= chiral_pose_instance_count(pose); number++) {
        const chiral_id node = chiral_pose_instance_node(pose, number);
        const chiral_id mesh = chiral_scene_inspect_node(scene, node).mesh;
        list = json_append(list, json_pack("{s:i, s:o, s:i, s:o, s:o}", "instance", number, "name",
                                           json_from_name(scene, CHIRAL_KIND_NODE, node), "node",
                                           node, "mesh",
                                           json_from_name(scene, CHIRAL_KIND_MESH, mesh), "within",
                                           json_from_name(scene, CHIRAL_KIND_NODE, groups[node])));
    }
    free(groups);
    return list;
}

/* The last stands for the meshes that have none. */
static json_t *list_materials(const chiral_scene *scene)
{
    const chiral_id count = chiral_scene_count(scene, CHIRAL_KIND_MATERIAL);
    json_t *list = json_array();
    for (chiral_id id = 0; list && id <= count; id++)
        list = json_append(list, json_pack("{s:i, s:o, s:b}", "material", id, "name",
                                           json_from_name(scene, CHIRAL_KIND_MATERIAL, id),
                                           "default", id == count));
    return list;
}

json_t *labels_document(const job *work, report *out)
{
    const chiral_scene *scene = work->shot.scene;
    chiral_pose *pose = chiral_pose_create(scene, chiral_moment_default(), &out->error);
    if (!pose)
        return nullptr;
    json_t *document = json_pack("{s:o, s:o}", "instances", list_instances(scene, pose),
                                 "materials", list_materials(scene));
    chiral_pose_destroy(pose);
    if (work->patterns->of[PASS_DEPTH16])
        document = json_merge(document, json_pack("{s:f}", "depth_scale", work->depth_scale));
    return json_or_fail(document, out);
}
