/* Parsing model parts: their objects, and the build. */
#include "formats/3mf/threemf.h"

#include <stdio.h>

#define SCHEMAS "http://schemas.microsoft.com/3dmanufacturing/"
#define PRODUCTION SCHEMAS "production/2015/06"
#define SLIC3R "http://schemas.slic3r.org/3mf/2017/06"

/* The core's second is that of the drafts before version 1.0. */
static const char *const CORE[] = {SCHEMAS "core/2015/02", SCHEMAS "2013/01", nullptr};
static const char *const MATERIALS[] = {SCHEMAS "material/2015/02", nullptr};
static const char *const BEAMS[] = {SCHEMAS "beamlattice/2017/02", nullptr};

bool threemf_keep_text(threemf_file *file, const char *text, const char **copy)
{
    *copy = text ? arena_copy_text(&file->scratch, text, strlen(text)) : nullptr;
    return *copy || !text || reader_fail_memory(file->source);
}

bool threemf_define(threemf_file *file, const xml_element *element, threemf_key kind, size_t index)
{
    threemf_key key = {kind.kind, {file->model}};
    if (!xml_need_whole(element, "id", &key.numbers[1]))
        return false;
    if (threemf_find(file, key, &(chiral_id){}))
        return xml_fail(element, "id %u is used twice", key.numbers[1]);
    return threemf_note(file, key, (chiral_id)index);
}

/* The production extension's alternatives, and triangle sets, change nothing that is drawn. */
static bool is_known_extension(const char *uri)
{
    static const char *const known[] = {SCHEMAS "core/", SCHEMAS "material/", SCHEMAS "production/",
                                        SCHEMAS "trianglesets/"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strncmp(uri, known[i], strlen(known[i])) == 0)
            return true;
    return false;
}

static bool check_extensions(const xml_element *element)
{
    enum { MOST_EXTENSIONS = 32 };
    const char *at = xml_text(element, "requiredextensions");
    for (int count = 0; at && *(at = text_skip_space(at)); count++) {
        if (count == MOST_EXTENSIONS)
            return xml_fail(element, "over %d extensions are required", MOST_EXTENSIONS);
        char prefix[80];
        snprintf(prefix, sizeof prefix, "%.*s", text_quoted_length(at), at);
        const char *uri = xml_namespace(element, prefix);
        if (uri && !is_known_extension(uri))
            return xml_fail(
                element, "the required extension %s is not read; export the model as a mesh", uri);
        at = text_word_end(at);
    }
    return true;
}

static bool open_model(void *user, const xml_element *element)
{
    static const char *const units[] = {"millimeter", "micron", "centimeter", "inch",
                                        "foot",       "meter",  nullptr};
    static const double millimetres[] = {1, 0.001, 10, 25.4, 304.8, 1000};
    threemf_file *file = user;
    int unit = 0;
    if (!xml_get_choice(element, "unit", units, &unit))
        return false;
    file->models.items[file->model].millimetres = millimetres[unit];
    return check_extensions(element);
}

static bool open_object(void *user, const xml_element *element)
{
    static const char *const types[] = {"model",        "surface", "support",
                                        "solidsupport", "other",   nullptr};
    enum { FIRST_HIDDEN_TYPE = 2 };
    threemf_file *file = user;
    threemf_object object = {.model = file->model,
                             .vertices.first = (uint32_t)file->vertices.count,
                             .triangles.first = (uint32_t)file->triangles.count,
                             .components.first = (uint32_t)file->components.count,
                             .group = NO_INDEX};
    uint32_t group_id = NO_INDEX, member = 0;
    int type = 0;
    if (!threemf_define(file, element, (threemf_key){.kind = KEY_OBJECT}, file->objects.count) ||
        !xml_need_whole(element, "id", &object.id) || !xml_get_whole(element, "pid", &group_id) ||
        !xml_get_whole(element, "pindex", &member) ||
        !xml_get_choice(element, "type", types, &type) ||
        !threemf_keep_text(file, xml_text(element, "name"), &object.name) ||
        (group_id != NO_INDEX && !threemf_find_group(file, element, group_id, &object.group)) ||
        !threemf_find_property(file, element, object.group, member, &object.property))
        return false;
    object.is_drawn = type < FIRST_HIDDEN_TYPE;
    return THREEMF_PUSH(file, objects, object);
}

static bool open_vertex(void *user, const xml_element *element)
{
    threemf_file *file = user;
    vec3 position;
    LAST(file->objects).vertices.count++;
    return xml_get_numbers(element, "x", 1, &position.x, nullptr) &&
           xml_get_numbers(element, "y", 1, &position.y, nullptr) &&
           xml_get_numbers(element, "z", 1, &position.z, nullptr) &&
           THREEMF_PUSH(file, vertices, position);
}

static bool read_properties(threemf_file *file, const xml_element *element, uint32_t properties[3])
{
    const threemf_object *object = &LAST(file->objects);
    uint32_t id = NO_INDEX, first = NO_INDEX, group = object->group;
    properties[0] = properties[1] = properties[2] = object->property;
    if (!xml_get_whole(element, "p1", &first))
        return false;
    if (first == NO_INDEX)
        return true;
    uint32_t members[3] = {first, NO_INDEX, NO_INDEX};
    if (!xml_get_whole(element, "p2", &members[1]) || !xml_get_whole(element, "p3", &members[2]) ||
        !xml_get_whole(element, "pid", &id) ||
        (id != NO_INDEX && !threemf_find_group(file, element, id, &group)))
        return false;
    /* A gradient needs all three. */
    if (members[1] == NO_INDEX || members[2] == NO_INDEX)
        members[1] = members[2] = first;
    for (int i = 0; i < 3; i++)
        if (!threemf_find_property(file, element, group, members[i], &properties[i]))
            return false;
    return threemf_check_gradient(file, element, properties);
}

static bool open_triangle(void *user, const xml_element *element)
{
    static const char *const corners[] = {"v1", "v2", "v3"};
    threemf_file *file = user;
    threemf_object *object = &LAST(file->objects);
    threemf_triangle triangle;
    for (int i = 0; i < 3; i++) {
        if (!xml_need_whole(element, corners[i], &triangle.vertices[i]))
            return false;
        if (triangle.vertices[i] >= object->vertices.count)
            return xml_fail(element, "vertex index %u is out of range: there are %u vertices",
                            triangle.vertices[i], object->vertices.count);
    }
    const char *paint = xml_text_in(element, SLIC3R, "mmu_segmentation");
    file->has_prusa_paint |= paint != nullptr;
    paint = paint ? paint : xml_text(element, "paint_color");
    object->triangles.count++;
    return read_properties(file, element, triangle.properties) &&
           threemf_keep_text(file, paint && *paint ? paint : nullptr, &triangle.paint) &&
           THREEMF_PUSH(file, triangles, triangle);
}

static bool open_beamlattice(void *, const xml_element *element)
{
    return xml_warn(element, "beams are not drawn; export the model as a mesh");
}

/* The index of the part's model, which is parsed in its turn. */
static bool queue_model(threemf_file *file, chiral_id part, uint32_t *model)
{
    const threemf_key key = {KEY_MODEL, {part}};
    chiral_id index = (chiral_id)file->models.count;
    const bool is_queued = threemf_find(file, key, &index);
    *model = index;
    return is_queued ||
           (threemf_note(file, key, index) && THREEMF_PUSH(file, models, (model_part){part, 1}));
}

static bool read_component(threemf_file *file, const xml_element *element,
                           threemf_component *component)
{
    /* 3MF multiplies row vectors, so its four rows are our columns. */
    double rows[4][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, *numbers = (double *)rows;
    const char *transform = xml_text(element, "transform");
    const char *path = xml_text_in(element, PRODUCTION, "path");
    *component = (threemf_component){.model = file->model};
    if (!xml_need_whole(element, "objectid", &component->id) ||
        (transform && *transform && !xml_get_numbers(element, "transform", 12, numbers, nullptr)))
        return false;
    for (int i = 0; i < 12; i++)
        component->transform.m[i % 3][i / 3] = numbers[i];
    if (!path || !*path)
        return true;
    const chiral_id part = package_find(&file->archive, path);
    return part == CHIRAL_NONE ? xml_fail(element, "%s is not in the archive", path)
                               : queue_model(file, part, &component->model);
}

static bool open_component(void *user, const xml_element *element)
{
    threemf_file *file = user;
    threemf_component component;
    LAST(file->objects).components.count++;
    return read_component(file, element, &component) && THREEMF_PUSH(file, components, component);
}

static bool open_item(void *user, const xml_element *element)
{
    threemf_file *file = user;
    threemf_component item;
    return file->model > 0 ||
           (read_component(file, element, &item) && THREEMF_PUSH(file, items, item));
}

/* The commonest come first. */
static const xml_rule rules[] = {
    {"triangles", CORE, "triangle", open_triangle},
    {"vertices", CORE, "vertex", open_vertex},
    {"texture2dgroup", MATERIALS, "tex2coord", threemf_open_tex2coord},
    {"colorgroup", MATERIALS, "color", threemf_open_color},
    {"multiproperties", MATERIALS, "multi", threemf_open_multi},
    {"compositematerials", MATERIALS, "composite", threemf_open_composite},
    {"basematerials", CORE, "base", threemf_open_base},
    {"", CORE, "model", open_model},
    {"model", CORE, "resources", nullptr},
    {"resources", CORE, "basematerials", threemf_open_group},
    {"resources", MATERIALS, "colorgroup", threemf_open_group},
    {"resources", MATERIALS, "texture2d", threemf_open_texture2d},
    {"resources", MATERIALS, "texture2dgroup", threemf_open_texture2dgroup},
    {"resources", MATERIALS, "compositematerials", threemf_open_compositematerials},
    {"resources", MATERIALS, "multiproperties", threemf_open_multiproperties},
    {"resources", CORE, "object", open_object},
    {"object", CORE, "mesh", nullptr},
    {"mesh", CORE, "vertices", nullptr},
    {"mesh", CORE, "triangles", nullptr},
    {"mesh", BEAMS, "beamlattice", open_beamlattice},
    {"object", CORE, "components", nullptr},
    {"components", CORE, "component", open_component},
    {"model", CORE, "build", nullptr},
    {"build", CORE, "item", open_item},
    {0},
};

bool threemf_read_models(threemf_file *file, chiral_id root)
{
    if (!queue_model(file, root, &file->model))
        return false;
    for (; file->model < file->models.count; file->model++)
        if (!xml_read(&file->archive, file->models.items[file->model].part, rules, file))
            return false;
    return true;
}
