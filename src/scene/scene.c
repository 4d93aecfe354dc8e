/* A scene's lifetime, and what all additions to it share. */
#include "scene/scene.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

chiral_scene *chiral_scene_create(chiral_basis basis, chiral_error *error)
{
    if (!chiral_basis_is_valid(basis)) {
        error_set(error, CHIRAL_ERROR_ARGUMENT, "a basis needs three different axes");
        return nullptr;
    }
    chiral_scene *scene = malloc(sizeof *scene);
    if (!scene) {
        fail_memory(error);
        return nullptr;
    }
    *scene = (chiral_scene){.basis = basis,
                            .default_camera = CHIRAL_NONE,
                            .settings = chiral_settings_default(),
                            .first_root = CHIRAL_NONE,
                            .last_root = CHIRAL_NONE};
    return scene;
}

void derived_publish(const derived_block *place, void *block)
{
    void *none = nullptr;
    if (!atomic_compare_exchange_strong((derived_block *)place, &none, block))
        free(block);
}

void scene_forget_outline(chiral_scene *scene)
{
    if (scene->outline)
        free(atomic_exchange(&scene->outline, nullptr));
}

static void free_chain(derived_link *link)
{
    while (link) {
        derived_link *next = link->next;
        free(link);
        link = next;
    }
}

void chiral_scene_destroy(chiral_scene *scene)
{
    if (!scene)
        return;
    for (size_t i = 0; i < scene->parts.count; i++)
        free(scene->parts.items[i].clusters);
    for (size_t i = 0; i < scene->materials.count; i++)
        free(scene->materials.items[i].textures);
    for (size_t i = 0; i < scene->images.count; i++)
        free_chain(scene->images.items[i].textures);
    free(scene->outline);
    free(scene->nodes.items);
    free(scene->meshes.items);
    free(scene->parts.items);
    free(scene->materials.items);
    free(scene->images.items);
    free(scene->cameras.items);
    free(scene->lights.items);
    free(scene->skins.items);
    free(scene->animations.items);
    free(scene->side_files.items);
    chiral_environment_destroy(scene->environment);
    arena_release(&scene->memory);
    free(scene);
}

chiral_basis chiral_scene_basis(const chiral_scene *scene)
{
    return scene->basis;
}

chiral_settings chiral_scene_settings(const chiral_scene *scene)
{
    return scene->settings;
}

bool scene_check_id(chiral_id id, size_t count, const char *kind, chiral_error *error)
{
    return id == CHIRAL_NONE || (id >= 0 && (size_t)id < count) ||
           fail(error, CHIRAL_ERROR_ARGUMENT, "%s %d does not exist", kind, id);
}

bool scene_copy_name(chiral_scene *scene, const char **name, chiral_error *error)
{
    if (!*name)
        return true;
    *name = arena_copy_text(&scene->memory, *name, strlen(*name));
    return *name || fail_memory(error);
}
