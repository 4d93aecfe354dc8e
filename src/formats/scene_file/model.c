/* Other files within the scene. Each hangs from one node that holds the change of basis, so none of
 * its numbers is touched. */
#include "formats/scene_file/scene_file.h"

#include "formats/side_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A `model` key and what goes with it. */
typedef struct model_request {
    json_cursor at;
    const char *reference;
    const chiral_basis *basis; /* Null for the model's own. */
    char basis_text[CHIRAL_BASIS_TEXT_SIZE];
    const char *variant; /* Empty for none. */
    chiral_id root;
} model_request;

static bool read_model(const reader *source, const model_request *request, chiral_id *model)
{
    model_library *library = source->library;
    const library_mark start = library_mark_now(library, source->scene, request->root);
    chiral_basis basis;
    if (!reader_read_nested(source, request->reference, request->root, request->basis,
                            *request->variant ? request->variant : nullptr, &basis))
        return fail_at(request->at, source->error);
    *model = (chiral_id)library->models.count;
    return library_add_model(library, source->scene, &start, basis) || reader_fail_memory(source);
}

static bool use_again(const reader *source, const model_request *request, chiral_id model)
{
    return library_add_use(source->library, (model_use){request->root, model}) ||
           reader_fail_memory(source);
}

/* The library knows a model by its real path, however that is spelt and whichever file names it. */
static bool place_by_path(const reader *source, const model_request *request, chiral_id *model)
{
    side_file found;
    chiral_error why;
    char *key;
    if (!side_file_find(source, request->reference, &found, &why))
        return fail_at(request->at, &why);
    if (asprintf(&key, "%s\n%s\n%s\n%s", request->basis_text, request->variant, found.folder,
                 found.path) < 0)
        return reader_fail_memory(source);
    name_table *keys = &source->library->keys;
    const bool done =
        name_table_find(keys, key, strlen(key), model)
            ? use_again(source, request, *model)
            : read_model(source, request, model) &&
                  (name_table_set(keys, key, strlen(key), *model) || reader_fail_memory(source));
    free(key);
    return done;
}

/* A spelling that this file has used before needs no search of the disk. */
static bool place_model(scene_file *file, const model_request *request, chiral_id *model)
{
    char *key;
    if (asprintf(&key, "%s\n%s\n%s", request->basis_text, request->variant, request->reference) < 0)
        return reader_fail_memory(file->source);
    const bool done =
        name_table_find(&file->model_references, key, strlen(key), model)
            ? use_again(file->source, request, *model)
            : place_by_path(file->source, request, model) &&
                  (name_table_set(&file->model_references, key, strlen(key), *model) ||
                   reader_fail_memory(file->source));
    free(key);
    return done;
}

bool note_model(scene_file *file, json_cursor node_at, chiral_id node, chiral_id material)
{
    const json_cursor basis_at = json_member(node_at, "basis");
    model_request request = {.at = json_member(node_at, "model"), .variant = ""};
    chiral_basis basis;
    if (!request.at.value)
        return true;
    if (!json_get_text(request.at, &request.reference) || !read_basis(basis_at, &basis) ||
        !json_get_text(json_member(node_at, "variant"), &request.variant))
        return false;
    if (basis_at.value) {
        request.basis = &basis;
        chiral_basis_format(basis, request.basis_text);
    }

    const reader *source = file->source;
    chiral_node holder = chiral_node_default();
    holder.name = request.reference;
    holder.parent = node;
    request.root = chiral_scene_add_node(source->scene, &holder, nullptr);
    if (request.root == CHIRAL_NONE)
        return reader_fail_memory(source);
    chiral_id index;
    if (!place_model(file, &request, &index) || !check_room(request.at, 0, 0))
        return false;

    const library_model *model = &source->library->models.items[index];
    scene_node *root = &source->scene->nodes.items[request.root];
    root->parent_from_local = chiral_basis_change(model->basis, source->basis);
    return material == CHIRAL_NONE ||
           resolve_material(file, request.at, material, model->traits, &root->material);
}
