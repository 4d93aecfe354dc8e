#include "parts.h"

#include "json.h"

#include <stdlib.h>
#include <string.h>

/* These keep a name short, and quick to find in a hierarchy of any depth. */
enum { MOST_STEPS = 4, MOST_ANCESTORS = 64, LONGEST_STEP = 100 };

/* A path of the nearest names above and at the node, such as "car/wheel". The node's index ends it
 * if the node has no name, or if `is_ambiguous`. */
static json_t *name_node(const chiral_scene *scene, chiral_id node, bool is_ambiguous)
{
    const char *steps[MOST_STEPS];
    int count = 0;
    chiral_id above = node;
    for (int i = 0; i < MOST_ANCESTORS && count < MOST_STEPS && above != CHIRAL_NONE; i++) {
        const char *name = chiral_scene_name(scene, CHIRAL_KIND_NODE, above);
        if (name && *name)
            steps[count++] = name;
        else if (above == node)
            is_ambiguous = true;
        above = chiral_scene_inspect_node(scene, above).parent;
    }
    char path[MOST_STEPS * (LONGEST_STEP + 1) + sizeof " (node 2147483647)"];
    int length = 0;
    while (count-- > 0)
        length += sprintf(path + length, "%.*s%s", LONGEST_STEP, steps[count], count ? "/" : "");
    if (is_ambiguous)
        sprintf(path + length, length ? " (node %d)" : "node %d", node);
    return json_from_text(path);
}

static bool name_instance(parts *all, const chiral_scene *scene, chiral_id node, int32_t instance)
{
    json_t *name = name_node(scene, node, false);
    if (name && json_object_get(all->drawn, json_string_value(name))) {
        json_decref(name);
        name = name_node(scene, node, true);
    }
    const char *key = json_string_value(name);
    const uint64_t triangles =
        chiral_scene_inspect_mesh(scene, chiral_scene_inspect_node(scene, node).mesh).triangles;
    const bool ok =
        key && json_object_set_new(all->drawn, key, json_integer((json_int_t)triangles)) == 0;
    if (ok)
        all->instance_names[instance] = json_object_iter_key(json_object_iter_at(all->drawn, key));
    json_decref(name);
    return ok;
}

/* Takes over the entry. */
static bool add_part(parts *all, json_t *entry)
{
    return json_array_append_new(all->list, entry) == 0 &&
           json_object_set_new(all->numbers, member_text(entry, "name"),
                               json_integer((json_int_t)json_array_size(all->list))) == 0;
}

bool parts_open(parts *all, const chiral_scene *scene, const json_t *recorded, report *out)
{
    chiral_pose *pose = chiral_pose_create(scene, chiral_moment_default(), &out->error);
    if (!pose)
        return false;
    const size_t instances = 1 + (size_t)chiral_pose_instance_count(pose);
    *all = (parts){.list = json_array(),
                   .numbers = json_object(),
                   .drawn = json_object(),
                   .items = calloc(instances + json_array_size(recorded), sizeof(part)),
                   .instance_names = calloc(instances, sizeof(char *)),
                   .instance_parts = calloc(instances, sizeof(int32_t))};
    bool ok = all->list && all->numbers && all->drawn && all->items && all->instance_names &&
              all->instance_parts;
    for (int32_t i = 1; ok && (size_t)i < instances; i++)
        ok = name_instance(all, scene, chiral_pose_instance_node(pose, i), i);
    for (size_t i = 0; ok && i < json_array_size(recorded); i++)
        ok = add_part(all, json_incref(json_array_get(recorded, i)));
    chiral_pose_destroy(pose);
    return ok || fail_memory(out);
}

void parts_close(parts *all)
{
    json_decref(all->list);
    json_decref(all->numbers);
    json_decref(all->drawn);
    free(all->items);
    free(all->instance_names);
    free(all->instance_parts);
}

static bool meet_instance(parts *all, int32_t instance)
{
    const char *name = all->instance_names[instance];
    if (!json_object_get(all->numbers, name) &&
        !add_part(all, json_pack("{s:s, s:O}", "name", name, "triangles",
                                 json_object_get(all->drawn, name))))
        return false;
    all->instance_parts[instance] = (int32_t)member_number(all->numbers, name);
    return true;
}

bool parts_renumber(parts *all, int32_t *instances, size_t count, report *out)
{
    for (size_t i = 0; i < count; i++) {
        const int32_t instance = instances[i];
        if (instance != 0 && all->instance_parts[instance] == 0 && !meet_instance(all, instance))
            return fail_memory(out);
        instances[i] = all->instance_parts[instance];
    }
    return true;
}

size_t parts_count(const parts *all)
{
    return 1 + json_array_size(all->list);
}

const char *parts_name(const parts *all, size_t number)
{
    return number == 0 ? "the background"
                       : member_text(json_array_get(all->list, number - 1), "name");
}

bool parts_lost_triangles(const parts *all, size_t number)
{
    return number > 0 && member_number(all->drawn, parts_name(all, number)) <
                             member_number(json_array_get(all->list, number - 1), "triangles");
}
