#include "formats/scene_file/library.h"

#include <stdlib.h>

library_mark library_mark_now(const model_library *library, const chiral_scene *scene,
                              chiral_id root)
{
    return (library_mark){root, scene_mark_now(scene), library->first_animations.count,
                          library->uses.count, library->pending};
}

static void include_traits(surface_traits *traits, surface_traits other)
{
    traits->double_sided |= other.double_sided;
    traits->lacks_uvs[0] |= other.lacks_uvs[0];
    traits->lacks_uvs[1] |= other.lacks_uvs[1];
}

static bool is_double_sided(const chiral_scene *scene, chiral_id material)
{
    return material == CHIRAL_NONE || scene->materials.items[material].values.double_sided;
}

static surface_traits node_traits(const chiral_scene *scene, const scene_node *node)
{
    const bool is_painted = node->material != CHIRAL_NONE;
    surface_traits traits = {.double_sided = is_painted && is_double_sided(scene, node->material)};
    if (node->mesh == CHIRAL_NONE)
        return traits;
    const scene_mesh *mesh = &scene->meshes.items[node->mesh];
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const chiral_mesh *geometry = &scene->parts.items[mesh->first_part + i].geometry;
        include_traits(&traits,
                       (surface_traits){.double_sided = !is_painted &&
                                                        is_double_sided(scene, geometry->material),
                                        .lacks_uvs = {!geometry->uvs[0], !geometry->uvs[1]}});
    }
    return traits;
}

bool library_add_model(model_library *library, const chiral_scene *scene, const library_mark *start,
                       chiral_basis basis)
{
    const scene_subtree original = {start->root, start->scene, scene_mark_now(scene)};
    const scene_cost before = start->pending, after = library->pending;
    library_model model = {
        .original = original,
        .first_use = start->uses,
        .end_use = library->uses.count,
        .basis = basis,
        .cost = {subtree_node_count(&original) + after.nodes - before.nodes,
                 original.end.drawn_elements - original.start.drawn_elements + after.elements -
                     before.elements,
                 subtree_rig_bytes(scene, &original) + after.rig_bytes - before.rig_bytes},
    };
    for (size_t i = original.start.nodes; i < original.end.nodes; i++)
        include_traits(&model.traits, node_traits(scene, &scene->nodes.items[i]));
    for (size_t i = model.first_use; i < model.end_use; i++)
        include_traits(&model.traits, library->models.items[library->uses.items[i].model].traits);
    /* A scene file has listed its own, and those of the models within it. */
    const bool is_unlisted = original.end.animations > original.start.animations &&
                             library->first_animations.count == start->first_animations;
    return ARRAY_PUSH(library->models, model) &&
           (!is_unlisted ||
            ARRAY_PUSH(library->first_animations, (chiral_id)original.start.animations));
}

bool library_add_use(model_library *library, model_use use)
{
    library_model *model = &library->models.items[use.model];
    library->pending.nodes += model->cost.nodes;
    library->pending.elements += model->cost.elements;
    library->pending.rig_bytes += model->cost.rig_bytes;
    return ARRAY_PUSH(library->uses, use) && ARRAY_PUSH(model->copy_roots, use.root);
}

/* A copy has the original's empty nodes too, and each of those is one more use of its model. */
static bool copy_model(model_library *library, chiral_scene *scene, const library_model *model)
{
    const size_t first = scene->nodes.count, count = model->copy_roots.count;
    if (!subtree_copy(scene, &model->original, model->copy_roots.items, count, nullptr))
        return false;
    for (size_t copy = 0; copy < count; copy++) {
        const chiral_id shift = subtree_shift(&model->original, first, copy);
        for (size_t i = model->first_use; i < model->end_use; i++) {
            const model_use use = library->uses.items[i];
            if (!ARRAY_PUSH(library->models.items[use.model].copy_roots, use.root + shift))
                return false;
        }
    }
    return true;
}

/* A time alone plays a scene's first animation, which would move one model and leave the others
 * still. So where several are animated, one that plays the first of each goes in front. */
static bool join_animations(const model_library *library, chiral_scene *scene)
{
    const chiral_id *firsts = library->first_animations.items;
    scene_animation all = {.name = "all", .start_seconds = INFINITY, .end_seconds = -INFINITY};
    const size_t animated = library->first_animations.count;
    size_t total = 0;
    for (size_t i = 0; i < animated; i++)
        total += scene->animations.items[firsts[i]].channel_count;
    if (animated < 2)
        return true;
    animation_channel *channels =
        total <= UINT32_MAX ? arena_allocate(&scene->memory, total, sizeof *channels) : nullptr;
    if (!channels)
        return false;
    all.channels = channels;
    for (size_t i = 0; i < animated; i++) {
        const scene_animation *animation = &scene->animations.items[firsts[i]];
        for (uint32_t channel = 0; channel < animation->channel_count; channel++)
            channels[all.channel_count++] = animation->channels[channel];
        all.start_seconds = math_min(all.start_seconds, animation->start_seconds);
        all.end_seconds = math_max(all.end_seconds, animation->end_seconds);
    }
    if (!ARRAY_PUSH(scene->animations, all))
        return false;
    for (size_t i = scene->animations.count - 1; i > 0; i--)
        scene->animations.items[i] = scene->animations.items[i - 1];
    scene->animations.items[0] = all;
    return true;
}

bool library_make_copies(model_library *library, chiral_scene *scene)
{
    for (size_t i = library->models.count; i > 0; i--)
        if (!copy_model(library, scene, &library->models.items[i - 1]))
            return false;
    return join_animations(library, scene);
}

void library_release(model_library *library)
{
    for (size_t i = 0; i < library->models.count; i++)
        free(library->models.items[i].copy_roots.items);
    free(library->models.items);
    free(library->uses.items);
    free(library->first_animations.items);
    name_table_release(&library->keys);
}
