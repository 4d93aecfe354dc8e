/* The file's arrays of objects, and the references between them. */
#include "formats/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *noun, *key;
    const char *extension; /* That holds the array, or null for the root. */
} KINDS[GLTF_KIND_COUNT] = {
    [GLTF_ACCESSOR] = {"accessor", "accessors", nullptr},
    [GLTF_ANIMATION] = {"animation", "animations", nullptr},
    [GLTF_BUFFER] = {"buffer", "buffers", nullptr},
    [GLTF_CAMERA] = {"camera", "cameras", nullptr},
    [GLTF_IMAGE] = {"image", "images", nullptr},
    [GLTF_LIGHT] = {"light", "lights", "KHR_lights_punctual"},
    [GLTF_MATERIAL] = {"material", "materials", nullptr},
    [GLTF_MESH] = {"mesh", "meshes", nullptr},
    [GLTF_NODE] = {"node", "nodes", nullptr},
    [GLTF_SAMPLER] = {"sampler", "samplers", nullptr},
    [GLTF_SCENE] = {"scene", "scenes", nullptr},
    [GLTF_SKIN] = {"skin", "skins", nullptr},
    [GLTF_TEXTURE] = {"texture", "textures", nullptr},
    [GLTF_VARIANT] = {"variant", "variants", "KHR_materials_variants"},
    [GLTF_VIEW] = {"buffer view", "bufferViews", nullptr},
};

static void *allocate_results(gltf_file *file, gltf_kind kind, size_t size)
{
    void *results = memory_allocate_zeroed(file->lists[kind].count + 1, size);
    return results && arena_adopt(&file->scratch, results) ? results : nullptr;
}

void gltf_note_extras(const gltf_file *file, json_cursor object)
{
    const json_t *extras = json_member(object, "extras").value;
    if (extras && !(json_is_object(extras) && json_object_size(extras) == 0))
        file->source->scene->unread |= UNREAD_EXTRAS;
}

bool gltf_find_lists(gltf_file *file)
{
    for (int kind = 0; kind < GLTF_KIND_COUNT; kind++) {
        gltf_list *list = &file->lists[kind];
        const char *extension = KINDS[kind].extension;
        list->array = json_member(extension ? gltf_extension(file->root, extension) : file->root,
                                  KINDS[kind].key);
        if (!json_get_array(list->array, &list->count))
            return false;
        for (size_t i = 0; i < list->count; i++) {
            if (!json_get_object(json_item(list->array, i)))
                return false;
            gltf_note_extras(file, json_item(list->array, i));
        }
    }
    file->buffers = allocate_results(file, GLTF_BUFFER, sizeof *file->buffers);
    file->views = allocate_results(file, GLTF_VIEW, sizeof *file->views);
    file->accessors = allocate_results(file, GLTF_ACCESSOR, sizeof *file->accessors);
    file->images = allocate_results(file, GLTF_IMAGE, sizeof *file->images);
    file->skins = allocate_results(file, GLTF_SKIN, sizeof *file->skins);
    file->materials = allocate_results(file, GLTF_MATERIAL, sizeof *file->materials);
    file->meshes = allocate_results(file, GLTF_MESH, sizeof *file->meshes);

    return (file->buffers && file->views && file->accessors && file->images && file->skins &&
            file->materials && file->meshes) ||
           reader_fail_memory(file->source);
}

bool gltf_follow(const gltf_file *file, json_cursor reference, gltf_kind kind, chiral_id *index,
                 json_cursor *object)
{
    *index = CHIRAL_NONE;
    *object = reference;
    if (!reference.value)
        return true;
    const gltf_list *list = &file->lists[kind];
    uint32_t number = 0;
    if (!json_get_uint32(reference, 0, INT32_MAX, &number))
        return false;
    if (number >= list->count)
        return json_fail(reference, "%s %u does not exist; the file has %zu, counted from 0",
                         KINDS[kind].noun, number, list->count);
    *index = (chiral_id)number;
    *object = json_item(list->array, number);
    return true;
}

static const char *name_of(const gltf_list *list, size_t index)
{
    const char *name = json_string_value(json_member(json_item(list->array, index), "name").value);
    return name ? name : "";
}

bool gltf_choose(const gltf_file *file, gltf_kind kind, const char *choice, chiral_id *index)
{
    const gltf_list *list = &file->lists[kind];
    size_t found = 0;
    while (found < list->count && strcmp(name_of(list, found), choice) != 0)
        found++;
    if (found == list->count && *choice && !choice[strspn(choice, "0123456789")])
        found = strtoul(choice, nullptr, 10);
    if (found < list->count) {
        *index = (chiral_id)found;
        return true;
    }

    char choices[640] = "none";
    for (size_t i = 0, used = 0; i < list->count && used < sizeof choices; i++)
        used += (size_t)snprintf(choices + used, sizeof choices - used, "%s%zu%s%s", i ? ", " : "",
                                 i, *name_of(list, i) ? " " : "", name_of(list, i));
    return fail(file->source->error, CHIRAL_ERROR_ARGUMENT, "%s: no %s \"%s\"; the file has: %s",
                file->source->name, KINDS[kind].noun, choice, choices);
}

bool gltf_charge(gltf_file *file, json_cursor at, size_t count, size_t size)
{
    chiral_error why;
    return reader_charge(file->source, count, size, &why) || json_fail(at, "%s", why.message);
}

void *gltf_allocate(gltf_file *file, json_cursor at, size_t count, size_t size)
{
    if (!gltf_charge(file, at, count, size))
        return nullptr;
    void *block = arena_allocate(file->memory, count, size);
    if (!block)
        reader_fail_memory(file->source);
    return block;
}
