/* Reading glTF 2.0, as JSON or GLB, from start to finish. */
#include "formats/gltf/gltf.h"

#include <stdlib.h>
#include <string.h>

static bool check_version(json_cursor root)
{
    const json_cursor asset = json_member(root, "asset");
    const json_cursor stated = json_member(asset, "version");
    const char *version = "", *least = "2.0";
    if (!json_require(asset) || !json_get_object(asset) || !json_require(stated) ||
        !json_get_text(stated, &version) ||
        !json_get_text(json_member(asset, "minVersion"), &least))
        return false;
    /* Later minor versions can be read as 2.0, unless they say otherwise. */
    const bool is_2 = version[0] == '2' && (version[1] == '.' || version[1] == '\0');
    if (is_2 && strcmp(least, "2.0") == 0)
        return true;
    return json_fail(asset, "glTF version %s is not read; export the model as glTF 2.0",
                     is_2 ? least : version);
}

static bool choose_variant(gltf_file *file)
{
    const char *choice = file->source->options->variant;
    return !choice || gltf_choose(file, GLTF_VARIANT, choice, &file->variant);
}

static void note_unread(const gltf_file *file)
{
    const json_cursor asset = json_member(file->root, "asset");
    gltf_note_extras(file, file->root);
    gltf_note_extras(file, asset);
    file->source->scene->unread |= (file->lists[GLTF_SCENE].count > 1 ? UNREAD_SCENES : 0) |
                                   (file->lists[GLTF_VARIANT].count > 0 ? UNREAD_VARIANTS : 0) |
                                   (json_member(asset, "copyright").value ? UNREAD_COPYRIGHT : 0);
}

/* The scene points into the binary chunk. Where that is the smaller part of the file, a copy of it
 * lets the rest go. */
static bool keep_binary_chunk(gltf_file *file, reader *source)
{
    byte_span *chunk = &file->binary_chunk;
    if (chunk->size > source->file.size / 2)
        return reader_keep_file(source);
    if (chunk->bytes && !(chunk->bytes = arena_copy(file->memory, chunk->bytes, chunk->size, 1)))
        return reader_fail_memory(source);
    reader_release_file(source);
    return true;
}

bool gltf_read(reader *source)
{
    gltf_file file = {.source = source, .memory = &source->scene->memory, .variant = CHIRAL_NONE};
    byte_span json;
    if (!gltf_split_container(source, &json, &file.binary_chunk))
        return false;

    json_document document;
    bool done = json_open_but(&document, source, json, "nodes");
    file.root = json_root(&document);
    done = done && check_version(file.root) && gltf_check_extensions(&file) &&
           gltf_find_lists(&file) && gltf_list_nodes(&file) && keep_binary_chunk(&file, source) &&
           choose_variant(&file) && gltf_read_nodes(&file) && gltf_read_attachments(&file) &&
           gltf_read_animations(&file);
    note_unread(&file);
    json_close(&document);
    free(file.nodes);
    free(file.matrices.items);
    arena_release(&file.scratch);
    return done;
}
