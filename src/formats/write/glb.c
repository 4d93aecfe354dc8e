/* Writing GLB: the lists of its JSON, the accessors into its binary chunk, and the container. */
#include "formats/write/glb.h"

#include "formats/gltf/container.h"
#include "formats/gltf/numbers.h"

#include <stdlib.h>

enum { HEADER, JSON, BINARY_HEADER, BINARY };

chiral_id glb_begin(glb_writer *glb, glb_list list)
{
    emit_raw(&glb->lists[list], nullptr, "{");
    return glb->counts[list]++;
}

bool glb_find(glb_writer *glb, glb_list list, const void *key, size_t size, chiral_id *index)
{
    *index = glb->counts[list];
    if (name_table_find(&glb->known[list], key, size, index))
        return true;
    glb->is_out_of_memory |= !name_table_set(&glb->known[list], key, size, *index);
    return false;
}

void glb_begin_extension(glb_writer *glb, output *file, const char *name)
{
    chiral_id index;
    if (!glb_find(glb, GLB_EXTENSIONS, name, strlen(name), &index))
        emit_text(&glb->lists[GLB_EXTENSIONS], nullptr, name);
    emit_raw(file, name, "{");
}

chiral_id glb_add_view(glb_writer *glb, size_t start, glb_target target)
{
    output *views = &glb->lists[GLB_VIEWS];
    const chiral_id index = glb_begin(glb, GLB_VIEWS);
    emit_integer(views, "buffer", 0);
    emit_integer(views, "byteOffset", start);
    emit_integer(views, "byteLength", glb->binary->bytes.count - start);
    if (target != FOR_DATA)
        emit_integer(views, "target", target);
    put_text(views, "}");
    put_padding(glb->binary, 0);
    return index;
}

static void put_elements(output *binary, const glb_array *array)
{
    const size_t size = array->component == OF_SHORTS ? sizeof(uint16_t) : sizeof(float);
    const bool is_packed = array->stride == array->width;
    for (size_t i = 0; i < (is_packed ? 1 : array->count); i++)
        put_bytes(binary, (const char *)array->values + i * array->stride * size,
                  (is_packed ? array->count : 1) * array->width * size);
}

static void emit_bounds(output *accessors, const glb_array *array, const float *values)
{
    float low[3] = {}, high[3] = {};
    for (size_t k = 0; values && k < array->width; k++) {
        low[k] = high[k] = values[k];
        for (size_t i = k; i < array->count * array->width; i += array->width) {
            low[k] = values[i] < low[k] ? values[i] : low[k];
            high[k] = values[i] > high[k] ? values[i] : high[k];
        }
    }
    emit_floats(accessors, "min", low, array->width);
    emit_floats(accessors, "max", high, array->width);
}

chiral_id glb_add_accessor(glb_writer *glb, glb_array array)
{
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    chiral_id index;
    if (glb_find(glb, GLB_ACCESSORS, &array, sizeof array, &index))
        return index;
    const gltf_component code = array.component == OF_SHORTS     ? GLTF_UNSIGNED_SHORT
                                : array.component == OF_INTEGERS ? GLTF_UNSIGNED_INT
                                                                 : GLTF_FLOAT;
    output *accessors = &glb->lists[GLB_ACCESSORS], *binary = glb->binary;
    glb_accessor added = {.start = binary->bytes.count};
    float *floats = nullptr;
    glb_begin(glb, GLB_ACCESSORS);
    if (array.values) {
        put_elements(binary, &array);
        emit_integer(accessors, "bufferView", glb_add_view(glb, added.start, array.target));
        if (code == GLTF_FLOAT && !binary->is_out_of_memory)
            floats = (void *)(binary->bytes.items + added.start);
    }
    added.is_mended = floats && glb_mend_floats(glb->out, &array, floats);
    glb->is_out_of_memory |= !ARRAY_PUSH(glb->accessors, added);
    emit_integer(accessors, "componentType", code);
    emit_integer(accessors, "count", array.count);
    emit_text(accessors, "type", types[array.width]);
    if (array.component == OF_POSITIONS || array.component == OF_TIMES)
        emit_bounds(accessors, &array, floats);
    put_text(accessors, "}");
    return index;
}

void *glb_allocate(glb_writer *glb, size_t count, size_t size)
{
    void *items = arena_allocate(&glb->out->memory, count, size);
    glb->is_out_of_memory |= !items;
    return items;
}

static void add_images(glb_writer *glb)
{
    for (size_t i = 0; i < glb->out->pictures.count; i++) {
        const written_picture *picture = &glb->out->pictures.items[i];
        output *images = &glb->lists[GLB_IMAGES];
        const size_t start = glb->binary->bytes.count;
        put_bytes(glb->binary, picture->file.bytes, picture->file.size);
        glb_begin(glb, GLB_IMAGES);
        emit_integer(images, "bufferView", glb_add_view(glb, start, FOR_DATA));
        emit_text(images, "mimeType", picture->format == IMAGE_PNG ? "image/png" : "image/jpeg");
        put_text(images, "}");
    }
}

/* glTF allows no empty list. */
static void emit_list(output *json, const char *key, output *items)
{
    const bool has_items = items->bytes.count > 0;
    if (has_items)
        emit_raw(json, key, "[");
    put_output(json, items);
    put_text(json, has_items ? "]" : "");
}

static void emit_document(glb_writer *glb, output *json)
{
    static const char *const keys[GLB_LIGHTS] = {
        "nodes",    "meshes",   "skins",  "animations", "cameras",     "materials",
        "textures", "samplers", "images", "accessors",  "bufferViews", "extensionsUsed"};
    put_text(json, "{\"asset\": {\"version\": \"2.0\", \"generator\": \"chiral\"}, \"scene\": 0, "
                   "\"scenes\": [{");
    emit_list(json, "nodes", &glb->roots);
    put_text(json, "}]");
    if (glb->counts[GLB_LIGHTS] > 0) {
        emit_raw(json, "extensions", "{");
        glb_begin_extension(glb, json, "KHR_lights_punctual");
        emit_list(json, "lights", &glb->lists[GLB_LIGHTS]);
        put_text(json, "}}");
    }
    for (glb_list list = 0; list < GLB_LIGHTS; list++)
        emit_list(json, keys[list], &glb->lists[list]);
    if (glb->binary->bytes.count > 0)
        put_format(json, ", \"buffers\": [{\"byteLength\": %zu}]", glb->binary->bytes.count);
    put_text(json, "}");
    put_padding(json, ' ');
}

static bool put_headers(writer *out)
{
    const size_t json = out->sections[JSON].bytes.count, binary = out->sections[BINARY].bytes.count;
    const size_t total =
        sizeof(glb_header) + (binary > 0 ? 2 : 1) * sizeof(chunk_header) + json + binary;
    if (total > UINT32_MAX)
        return fail(out->error, CHIRAL_ERROR_INPUT,
                    "%s would take %zu bytes, and GLB holds at most 4 GiB; write PLY or OBJ",
                    out->label, total);
    put_bytes(&out->sections[HEADER], &(glb_header){GLB_MAGIC, 2, (uint32_t)total},
              sizeof(glb_header));
    put_bytes(&out->sections[HEADER], &(chunk_header){(uint32_t)json, CHUNK_JSON},
              sizeof(chunk_header));
    if (binary > 0)
        put_bytes(&out->sections[BINARY_HEADER], &(chunk_header){(uint32_t)binary, CHUNK_BINARY},
                  sizeof(chunk_header));
    return true;
}

bool glb_write(writer *out)
{
    glb_writer glb = {.out = out, .binary = &out->sections[BINARY]};
    bool done = glb_add_skins(&glb) && glb_add_nodes(&glb);
    if (done) {
        glb_add_animations(&glb);
        add_images(&glb);
        emit_document(&glb, &out->sections[JSON]);
        done = glb.is_out_of_memory ? fail_memory(out->error) : put_headers(out);
    }
    for (glb_list list = 0; list < GLB_LIST_COUNT; list++) {
        free(glb.lists[list].bytes.items);
        name_table_release(&glb.known[list]);
    }
    free(glb.accessors.items);
    free(glb.skinning.stand_ins.items);
    free(glb.skinning.slots);
    free(glb.roots.bytes.items);
    return done;
}
