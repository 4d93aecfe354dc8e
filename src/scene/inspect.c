/* Answers about a scene's contents. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/extent.h"

#include <chiral/inspect.h>
#include <chiral/utility.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

chiral_id chiral_scene_count(const chiral_scene *scene, chiral_kind kind)
{
    const size_t counts[] = {
        [CHIRAL_KIND_NODE] = scene->nodes.count,
        [CHIRAL_KIND_MESH] = scene->meshes.count,
        [CHIRAL_KIND_MATERIAL] = scene->materials.count,
        [CHIRAL_KIND_IMAGE] = scene->images.count,
        [CHIRAL_KIND_CAMERA] = scene->cameras.count,
        [CHIRAL_KIND_LIGHT] = scene->lights.count,
        [CHIRAL_KIND_SKIN] = scene->skins.count,
        [CHIRAL_KIND_ANIMATION] = scene->animations.count,
        [CHIRAL_KIND_SIDE_FILE] = scene->side_files.count,
    };
    return (size_t)kind < COUNT_OF(counts) ? (chiral_id)counts[kind] : 0;
}

static const char *camera_node_name(const chiral_scene *scene, chiral_id camera)
{
    return scene->nodes.items[scene->cameras.items[camera].aim.node].name;
}

const char *chiral_scene_name(const chiral_scene *scene, chiral_kind kind, chiral_id id)
{
    if (id < 0 || id >= chiral_scene_count(scene, kind))
        return nullptr;
    switch (kind) {
    case CHIRAL_KIND_NODE:
        return scene->nodes.items[id].name;
    case CHIRAL_KIND_MESH:
        return scene->meshes.items[id].name;
    case CHIRAL_KIND_MATERIAL:
        return scene->materials.items[id].values.name;
    case CHIRAL_KIND_IMAGE:
        return scene->images.items[id].name;
    case CHIRAL_KIND_CAMERA:
        return scene->cameras.items[id].name ? scene->cameras.items[id].name
                                             : camera_node_name(scene, id);
    case CHIRAL_KIND_LIGHT:
        return scene->nodes.items[scene->lights.items[id].aim.node].name;
    case CHIRAL_KIND_ANIMATION:
        return scene->animations.items[id].name;
    case CHIRAL_KIND_SIDE_FILE:
        return scene->side_files.items[id];
    default:
        return nullptr;
    }
}

static const char *kind_word(chiral_kind kind)
{
    static const char *const words[] = {
        [CHIRAL_KIND_NODE] = "node",           [CHIRAL_KIND_MESH] = "mesh",
        [CHIRAL_KIND_MATERIAL] = "material",   [CHIRAL_KIND_IMAGE] = "image",
        [CHIRAL_KIND_CAMERA] = "camera",       [CHIRAL_KIND_LIGHT] = "light",
        [CHIRAL_KIND_SKIN] = "skin",           [CHIRAL_KIND_ANIMATION] = "animation",
        [CHIRAL_KIND_SIDE_FILE] = "side file",
    };
    return (size_t)kind < COUNT_OF(words) ? words[kind] : "such part";
}

static void explain_absence(const chiral_scene *scene, chiral_kind kind, const char *wanted,
                            chiral_error *error)
{
    enum { LISTED = 8, CONSIDERED = 256, NAME_ROOM = 60 };
    const chiral_id count = chiral_scene_count(scene, kind);
    const char *names[CONSIDERED] = {};
    size_t name_count = 0, length = 0;
    char list[LISTED * (NAME_ROOM + 16)] = "none";
    for (chiral_id id = 0; id < count && id < CONSIDERED; id++) {
        const char *name = chiral_scene_name(scene, kind, id);
        if (name)
            names[name_count++] = name;
        if (id < LISTED)
            length +=
                snprintf(list + length, sizeof list - length, "%s%d%s%.*s%s", id ? ", " : "", id,
                         name ? " \"" : "", NAME_ROOM, name ? name : "", name ? "\"" : "");
    }
    if (count > LISTED)
        snprintf(list + length, sizeof list - length, " and %d more", count - LISTED);
    const char *near = chiral_word_suggest(wanted, names, name_count);
    error_set(error, CHIRAL_ERROR_ARGUMENT, "%s: there is no %s \"%s\"; it has %s%s%s%s",
              scene_label(scene), kind_word(kind), wanted, list, near ? "; did you mean \"" : "",
              near ? near : "", near ? "\"?" : "");
}

static bool is_called(const char *name, const char *wanted)
{
    return name && strcmp(name, wanted) == 0;
}

/* An index comes first, so that a part named "1" cannot put the second one out of reach. */
chiral_id chiral_scene_find(const chiral_scene *scene, chiral_kind kind, const char *name_or_index,
                            chiral_error *error)
{
    const chiral_id count = chiral_scene_count(scene, kind);
    char *end;
    const long index = strtol(name_or_index, &end, 10);
    if (end != name_or_index && !*end && index >= 0 && index < count)
        return (chiral_id)index;
    for (chiral_id id = 0; id < count; id++)
        if (is_called(chiral_scene_name(scene, kind, id), name_or_index))
            return id;
    for (chiral_id id = 0; kind == CHIRAL_KIND_CAMERA && id < count; id++)
        if (is_called(camera_node_name(scene, id), name_or_index))
            return id;
    explain_absence(scene, kind, name_or_index, error);
    return CHIRAL_NONE;
}

static void count_mesh(const chiral_scene *scene, chiral_id id, chiral_geometry_counts *counts)
{
    const scene_mesh *mesh = &scene->meshes.items[id];
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const mesh_part *part = &scene->parts.items[mesh->first_part + i];
        uint64_t *const totals[] = {[CHIRAL_POINTS] = &counts->points,
                                    [CHIRAL_LINES] = &counts->lines,
                                    [CHIRAL_TRIANGLES] = &counts->triangles};
        *totals[part->geometry.topology] += part_element_count(part);
    }
}

chiral_scene_info chiral_scene_inspect(const chiral_scene *scene)
{
    chiral_scene_info info = {.format = scene->format,
                              .first_root = scene->first_root,
                              .default_camera = scene->default_camera};
    for (size_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].mesh != CHIRAL_NONE)
            count_mesh(scene, scene->nodes.items[i].mesh, &info.drawn);
    return info;
}

chiral_node_info chiral_scene_inspect_node(const chiral_scene *scene, chiral_id node)
{
    const scene_node *own = &scene->nodes.items[node];
    return (chiral_node_info){.parent = own->parent,
                              .first_child = own->first_child,
                              .next_sibling = own->next_sibling,
                              .mesh = own->mesh,
                              .skin = own->skin,
                              .parent_from_local = own->parent_from_local};
}

chiral_geometry_counts chiral_scene_inspect_mesh(const chiral_scene *scene, chiral_id mesh)
{
    chiral_geometry_counts counts = {};
    count_mesh(scene, mesh, &counts);
    return counts;
}

chiral_camera_info chiral_scene_inspect_camera(const chiral_scene *scene, chiral_id camera)
{
    const scene_camera *own = &scene->cameras.items[camera];
    return (chiral_camera_info){own->aim.node, own->lens};
}

chiral_light_info chiral_scene_inspect_light(const chiral_scene *scene, chiral_id light)
{
    const scene_light *own = &scene->lights.items[light];
    return (chiral_light_info){own->aim.node, own->values};
}

chiral_animation_info chiral_scene_inspect_animation(const chiral_scene *scene, chiral_id animation)
{
    const scene_animation *own = &scene->animations.items[animation];
    return (chiral_animation_info){own->start_seconds, own->end_seconds};
}

bool chiral_scene_bounds(const chiral_scene *scene, const chiral_moment *moments,
                         size_t moment_count, chiral_bounds *bounds, chiral_error *error)
{
    const fenv_t callers = float_mode_enter();
    scene_extent extent = {.scene = scene, .moments = moments, .moment_count = moment_count};
    extreme on_faces[6];
    const bool ok = extent_bounds(&extent, on_faces, bounds, error);
    extent_release(&extent);
    float_mode_leave(&callers);
    return ok;
}
