/* A node's material over those of its model. This follows instancing, so that every copy is made
 * from the model as it was read. */
#include "formats/scene_file/library.h"

#include "scene/tangents.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Replaces `mesh` with a twin that has tangents, if the material needs some that it lacks. */
static bool add_tangents(chiral_scene *scene, thread_pool *pool, const chiral_material *material,
                         chiral_id *mesh)
{
    const scene_mesh original = scene->meshes.items[*mesh];
    mesh_part *parts = memory_allocate(original.part_count, sizeof *parts);
    bool done = parts != nullptr, changed = false;
    for (uint32_t i = 0; done && i < original.part_count; i++) {
        const mesh_part *part = &scene->parts.items[original.first_part + i];
        memcpy(&parts[i], part, sizeof *part);
        done = part_complete_tangents(&parts[i], original.target_count, material, &scene->memory,
                                      pool, nullptr);
        changed = changed || parts[i].geometry.tangents != part->geometry.tangents;
    }
    if (done && changed)
        *mesh = scene_add_parts(pool, scene, original, parts, original.part_count, nullptr);
    free(parts);
    return done && *mesh != CHIRAL_NONE;
}

/* `twins` remembers the outcome for each mesh and set of UVs. */
static bool fit_tangents(chiral_scene *scene, thread_pool *pool, name_table *twins,
                         scene_node *node)
{
    const chiral_material *material = &scene->materials.items[node->material].values;
    const int uv_set = material_tangent_uv_set(material);
    if (uv_set < 0)
        return true;
    char key[32];
    const size_t length = (size_t)snprintf(key, sizeof key, "%d %d", node->mesh, uv_set);
    return name_table_find(twins, key, length, &node->mesh) ||
           (add_tangents(scene, pool, material, &node->mesh) &&
            name_table_set(twins, key, length, node->mesh));
}

/* A parent precedes its children, so one sweep hands the outermost material down. */
bool repaint_models(chiral_scene *scene, thread_pool *pool)
{
    chiral_id *paints = memory_allocate(scene->nodes.count, sizeof *paints);
    name_table twins = {};
    bool done = paints != nullptr;
    for (size_t i = 0; done && i < scene->nodes.count; i++) {
        scene_node *node = &scene->nodes.items[i];
        paints[i] = node->parent == CHIRAL_NONE ? CHIRAL_NONE : paints[node->parent];
        if (node->mesh == CHIRAL_NONE) {
            paints[i] = paints[i] != CHIRAL_NONE ? paints[i] : node->material;
            node->material = CHIRAL_NONE;
        } else if (paints[i] != CHIRAL_NONE) {
            node->material = paints[i];
            done = fit_tangents(scene, pool, &twins, node);
        }
    }
    name_table_release(&twins);
    free(paints);
    return done;
}
