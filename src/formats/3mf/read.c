/* Reading 3MF from start to finish: the core specification, with its materials and production
 * extensions. */
#include "formats/3mf/threemf.h"
#include "formats/text.h"

#include <stdlib.h>

typedef struct root_search {
    const package *archive;
    chiral_id root;
} root_search;

/* Other formats are ZIP archives too, so its own name or one within must tell. */
bool threemf_recognise(const reader *source)
{
    const blob *file = &source->file;
    return memcmp(file->bytes, "PK\3\4", 4) == 0 &&
           (text_has_extension(source->name, ".3mf ") ||
            memmem(file->bytes, file->size, ".model", strlen(".model")));
}

static bool open_relationship(void *user, const xml_element *element)
{
    root_search *search = user;
    const char *type = xml_text(element, "Type"), *target = xml_text(element, "Target");
    if (!type || !target || search->root != CHIRAL_NONE ||
        strcmp(type, "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel") != 0)
        return true;
    search->root = package_find(search->archive, target);
    return search->root != CHIRAL_NONE || xml_fail(element, "%s is not in the archive", target);
}

static bool find_root(const threemf_file *file, chiral_id *root)
{
    static const char *const spaces[] = {
        "http://schemas.openxmlformats.org/package/2006/relationships", nullptr};
    static const xml_rule rules[] = {{"", spaces, "Relationships", nullptr},
                                     {"Relationships", spaces, "Relationship", open_relationship},
                                     {0}};
    root_search search = {&file->archive, CHIRAL_NONE};
    const chiral_id relationships = package_find(&file->archive, "_rels/.rels");
    if (relationships != CHIRAL_NONE && !xml_read(&file->archive, relationships, rules, &search))
        return false;
    *root =
        search.root != CHIRAL_NONE ? search.root : package_find(&file->archive, "3D/3dmodel.model");
    return *root != CHIRAL_NONE ||
           reader_fail(file->source, "this ZIP archive holds no 3MF model; unpack it first");
}

static void release(threemf_file *file)
{
    void *const lists[] = {
        file->models.items,         file->items.items,          file->components.items,
        file->objects.items,        file->vertices.items,       file->triangles.items,
        file->groups.items,         file->properties.items,     file->textures.items,
        file->slicer_objects.items, file->slicer_volumes.items, file->filaments.items};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]);
    name_table_release(&file->indices);
    name_table_release(&file->flattened);
    arena_release(&file->scratch);
    package_close(&file->archive);
}

bool threemf_read(reader *source)
{
    threemf_file file = {
        .source = source, .plain_material = CHIRAL_NONE, .tinted_material = CHIRAL_NONE};
    chiral_id root;
    const bool done = package_open(&file.archive, source) && find_root(&file, &root) &&
                      threemf_read_models(&file, root) && threemf_read_slicer_notes(&file) &&
                      threemf_build(&file);
    release(&file);
    return done;
}
