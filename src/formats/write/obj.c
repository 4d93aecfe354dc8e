/* Writing OBJ: each drawn node is an object, in the world. OBJ indexes its attributes one by one,
 * so vertices that were split at creases and seams are joined again. */
#include "formats/text.h"
#include "formats/write/bake.h"
#include "formats/write/mtl.h"
#include "image/color.h"
#include "scene/weld.h"

#include <stdlib.h>

enum { HEADER, BODY };

/* The 1-based number in the file of each of a part's vertices, for one attribute. */
typedef struct obj_list {
    ARRAY(uint32_t) numbers;
    uint32_t count; /* In the file so far. */
} obj_list;

typedef struct obj_writer {
    writer *out;
    output *body;
    baked_part baked;
    obj_list positions, normals;
    ARRAY(uint32_t) listed; /* The vertices whose values the list being written needs. */
    uint64_t uv_count;

    output library;
    const char **look_names; /* Null until a look is defined; all null without a library. */
    name_table materials, objects;
    chiral_id object; /* The node of the last "o". */
} obj_writer;

/* A name is the rest of its line, so nothing in it may end the line, start a comment or join the
 * next. Null if memory is out. */
static const char *plain_name(writer *out, name_table *taken, const char *name, const char *kind)
{
    name = text_skip_space(name ? name : "");
    size_t length = strlen(name);
    while (length > 0 && text_ends_word(name[length - 1]))
        length--;
    char *plain = arena_copy_text(&out->memory, name, length);
    for (size_t i = 0; plain && i < length; i++)
        if ((unsigned char)plain[i] < ' ' || plain[i] == '\\' || plain[i] == '"' ||
            (plain[i] == '#' && (i == 0 || plain[i - 1] == ' ')))
            plain[i] = '_';
    return plain ? writer_unique_name(out, taken, plain, kind) : nullptr;
}

static bool put_statement(output *file, const char *keyword, const char *name)
{
    put_text(file, keyword);
    put_text(file, name ? name : "");
    put_text(file, "\n");
    return name;
}

/* A named root that only holds meshes is an object, and they are its groups. */
static bool start_object(obj_writer *obj, chiral_id id)
{
    const chiral_scene *scene = obj->out->scene;
    const scene_node *node = &scene->nodes.items[id];
    const scene_node *parent =
        node->parent == CHIRAL_NONE ? nullptr : &scene->nodes.items[node->parent];
    const bool is_group = parent && parent->name && parent->parent == CHIRAL_NONE && node->name;
    const chiral_id object = is_group ? node->parent : id;
    const char *name = scene->nodes.items[object].name;
    name = name ? name : scene->meshes.items[node->mesh].name;
    if (object != obj->object && (name || (obj->out->features & HAS_OBJECTS)) &&
        !put_statement(obj->body, "o ", plain_name(obj->out, &obj->objects, name, "object")))
        return false;
    obj->object = object;
    return !is_group ||
           put_statement(obj->body, "g ", plain_name(obj->out, &obj->objects, node->name, "group"));
}

static bool use_look(obj_writer *obj, size_t look)
{
    writer *out = obj->out;
    const char **name = &obj->look_names[look];
    if (!*name) {
        const chiral_material *material = writer_look(out, look);
        if (!(*name = plain_name(out, &obj->materials, material->name, "material")))
            return fail_memory(out->error);
        if (!mtl_put_material(out, &obj->library, *name, material))
            return false;
    }
    return put_statement(obj->body, "usemtl ", *name);
}

static void put_position(output *body, const void *context, size_t index)
{
    const obj_writer *obj = context;
    const size_t vertex = obj->listed.items[index];
    const baked_part *baked = &obj->baked;
    const double origin[3] = {baked->origin.x, baked->origin.y, baked->origin.z};
    put_text(body, "v");
    for (size_t i = 0; i < 3; i++) {
        put_text(body, " ");
        put_offset(body, origin[i], baked->mesh.positions[3 * vertex + i]);
    }
    for (size_t i = 0; i < 3 && (obj->out->features & HAS_COLORS); i++) {
        const double linear = baked->mesh.colors ? baked->mesh.colors[4 * vertex + i] : 1;
        put_text(body, " ");
        put_double(body, rint(1e6 * srgb_from_linear(math_clamp(linear, 0, 1))) / 1e6);
    }
    put_text(body, "\n");
}

static void put_normal(output *body, const void *context, size_t index)
{
    const obj_writer *obj = context;
    const size_t vertex = obj->listed.items[index];
    put_text(body, "vn");
    for (size_t i = 0; i < 3; i++) {
        put_text(body, " ");
        put_float(body, obj->baked.mesh.normals[3 * vertex + i]);
    }
    put_text(body, "\n");
}

/* Lists equal values once, unless they differ in `colors`. Points and lines are tied to their
 * normals by order alone, so theirs are never joined. */
static bool put_list(obj_writer *obj, obj_list *list, const float *values, const float *colors,
                     item_writer *put)
{
    const chiral_mesh *mesh = &obj->baked.mesh;
    const bool joins = mesh->topology == CHIRAL_TRIANGLES;
    obj->listed.count = 0;
    if (!ARRAY_RESERVE(list->numbers, mesh->vertex_count) ||
        !ARRAY_RESERVE(obj->listed, mesh->vertex_count) ||
        (joins && !weld_positions(values, mesh->vertex_count, obj->out->pool, list->numbers.items)))
        return fail_memory(obj->out->error);
    if (mesh->vertex_count > INT32_MAX - list->count)
        return fail(obj->out->error, CHIRAL_ERROR_INPUT,
                    "%s has more vertices than OBJ's readers can count",
                    scene_label(obj->out->scene));
    uint32_t *numbers = list->numbers.items;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        const size_t first = joins ? numbers[vertex] : vertex;
        bool is_new = first == vertex;
        for (size_t i = 0; colors && i < 3; i++)
            is_new = is_new || colors[4 * first + i] != colors[4 * vertex + i];
        if (is_new)
            obj->listed.items[obj->listed.count++] = (uint32_t)vertex;
        numbers[vertex] = is_new ? ++list->count : numbers[first];
    }
    put_items(obj->body, obj->out->pool, obj->listed.count, put, obj);
    return true;
}

static void put_uv(output *body, const void *uvs, size_t vertex)
{
    const float *uv = (const float *)uvs + 2 * vertex;
    put_text(body, "vt ");
    put_float(body, uv[0]);
    put_text(body, " ");
    put_offset(body, 1, -uv[1]);
    put_text(body, "\n");
}

static void put_element(output *body, const void *context, size_t element)
{
    const obj_writer *obj = context;
    const chiral_mesh *mesh = &obj->baked.mesh;
    const bool has_faces = mesh->topology == CHIRAL_TRIANGLES;
    put_bytes(body, has_faces ? "f" : mesh->topology == CHIRAL_LINES ? "l" : "p", 1);
    for (size_t i = 0; i < mesh->topology; i++) {
        const uint32_t vertex = mesh->indices[element * mesh->topology + i];
        put_text(body, " ");
        put_integer(body, obj->positions.numbers.items[vertex]);
        if (has_faces && (mesh->uvs[0] || mesh->normals))
            put_text(body, "/");
        if (has_faces && mesh->uvs[0])
            put_integer(body, obj->uv_count + vertex + 1);
        if (has_faces && mesh->normals) {
            put_text(body, "/");
            put_integer(body, obj->normals.numbers.items[vertex]);
        }
    }
    put_text(body, "\n");
}

static bool put_part(obj_writer *obj, const drawn_part *at)
{
    writer *out = obj->out;
    chiral_mesh *mesh = &obj->baked.mesh;
    if (!bake_part(&obj->baked, at->part, at->placed->world_from_mesh, FACETS_AS_GIVEN))
        return fail_memory(out->error);
    if (mesh->topology != CHIRAL_TRIANGLES) {
        const bool ties_normals = !(out->features & HAS_TRIANGLES) && (out->common & HAS_NORMALS);
        if (mesh->uvs[0] || (mesh->normals && !ties_normals))
            writer_lose(out, "the normals and UVs of points and lines");
        mesh->normals = ties_normals ? mesh->normals : nullptr;
        mesh->uvs[0] = nullptr;
    }
    if (!put_list(obj, &obj->positions, mesh->positions, mesh->colors, put_position) ||
        (mesh->normals && !put_list(obj, &obj->normals, mesh->normals, nullptr, put_normal)))
        return false;
    if (mesh->uvs[0])
        put_items(obj->body, out->pool, mesh->vertex_count, put_uv, mesh->uvs[0]);
    if (obj->look_names && !use_look(obj, writer_look_of(out, at->node->material, at->part)))
        return false;
    if (mesh->topology == CHIRAL_TRIANGLES)
        put_text(obj->body, mesh->normals ? "s 1\n" : "s off\n");
    put_items(obj->body, out->pool, mesh->index_count / mesh->topology, put_element, obj);
    obj->uv_count += mesh->uvs[0] ? mesh->vertex_count : 0;
    return true;
}

static bool put_parts(obj_writer *obj)
{
    chiral_id last = CHIRAL_NONE;
    for (drawn_part at = {}; writer_next_part(obj->out, &at); last = at.placed->node) {
        if (at.placed->node != last && !start_object(obj, at.placed->node))
            return fail_memory(obj->out->error);
        if (!put_part(obj, &at))
            return false;
    }
    return true;
}

static bool add_library(obj_writer *obj)
{
    writer *out = obj->out;
    const size_t size = obj->library.bytes.count;
    const byte_span text = {arena_copy(&out->memory, obj->library.bytes.items, size, 1), size};
    const char *name;
    if (obj->library.is_out_of_memory || !text.bytes)
        return fail_memory(out->error);
    return writer_add_side_file(out, ".mtl", text, &name) &&
           put_statement(&out->sections[HEADER], "mtllib ", name);
}

bool obj_write(writer *out)
{
    obj_writer obj = {.out = out, .body = &out->sections[BODY], .object = CHIRAL_NONE};
    /* Where only some parts have colours, the others' white vertices need their paint back. */
    const bool is_painted =
        (out->features & HAS_MATERIALS) || ((out->features ^ out->common) & HAS_COLORS);
    const bool has_library = is_painted && !writer_has_stream(out);
    if (is_painted && !has_library)
        writer_lose(out, "materials on a stream");
    if (has_library)
        obj.look_names = memory_allocate_zeroed(writer_look_count(out), sizeof *obj.look_names);
    put_text(&out->sections[HEADER], "# Written by chiral\n");
    put_text(&obj.library, "# Written by chiral\n");
    const bool done = (!has_library || obj.look_names || fail_memory(out->error)) &&
                      put_parts(&obj) && (!has_library || add_library(&obj));
    baked_release(&obj.baked);
    free(obj.positions.numbers.items);
    free(obj.normals.numbers.items);
    free(obj.listed.items);
    free(obj.library.bytes.items);
    free(obj.look_names);
    name_table_release(&obj.materials);
    name_table_release(&obj.objects);
    return done;
}
