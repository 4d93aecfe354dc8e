/* What slicers keep beside the model: which volumes are solid, and the filaments' colours.
 *
 * Bambu Studio and OrcaSlicer make each volume a component. PrusaSlicer joins an object's volumes
 * into one mesh and lists their ranges of triangles. */
#include "formats/3mf/threemf.h"
#include "formats/json.h"

#define BAMBU_SETTINGS "Metadata/project_settings.config"

/* "1" is a modifier in the oldest projects. */
static void set_role(slicer_volume *volume, const char *type)
{
    if (!type)
        return;
    if (text_is_listed(type, WORDS("negative_part", "NegativeVolume")))
        volume->role = VOLUME_NEGATIVE;
    else if (text_is_listed(type,
                            WORDS("modifier_part", "ParameterModifier", "1", "support_blocker",
                                  "SupportBlocker", "support_enforcer", "SupportEnforcer")))
        volume->role = VOLUME_SETTINGS;
}

static bool read_metadata(threemf_file *file, const xml_element *element, slicer_volume *volume)
{
    const char *key = xml_text(element, "key"), *value = xml_text(element, "value");
    if (!key || !value)
        return true;
    if (strcmp(key, "name") == 0)
        return threemf_keep_text(file, value, &volume->name);
    if (strcmp(key, "extruder") == 0)
        return xml_get_whole(element, "value", &volume->filament);
    if (strcmp(key, "volume_type") == 0)
        set_role(volume, value);
    if (strcmp(key, "modifier") == 0 && strcmp(value, "1") == 0 && volume->role == VOLUME_SOLID)
        volume->role = VOLUME_SETTINGS;
    return true;
}

static bool open_object_metadata(void *user, const xml_element *element)
{
    threemf_file *file = user;
    return read_metadata(file, element, &LAST(file->slicer_objects).whole);
}

static bool open_volume_metadata(void *user, const xml_element *element)
{
    threemf_file *file = user;
    return read_metadata(file, element, &LAST(file->slicer_volumes));
}

static bool open_object(void *user, const xml_element *element)
{
    threemf_file *file = user;
    slicer_object object = {.volumes.first = (uint32_t)file->slicer_volumes.count};
    return xml_need_whole(element, "id", &object.whole.id) &&
           threemf_note(file, (threemf_key){KEY_SLICER_OBJECT, {object.whole.id}},
                        (chiral_id)file->slicer_objects.count) &&
           THREEMF_PUSH(file, slicer_objects, object);
}

static bool open_part(void *user, const xml_element *element)
{
    threemf_file *file = user;
    slicer_object *owner = &LAST(file->slicer_objects);
    slicer_volume volume = {};
    set_role(&volume, xml_text(element, "subtype"));
    owner->volumes.count++;
    return xml_need_whole(element, "id", &volume.id) &&
           threemf_note(file, (threemf_key){KEY_SLICER_VOLUME, {owner->whole.id, volume.id}},
                        (chiral_id)file->slicer_volumes.count) &&
           THREEMF_PUSH(file, slicer_volumes, volume);
}

static bool open_volume(void *user, const xml_element *element)
{
    threemf_file *file = user;
    slicer_object *owner = &LAST(file->slicer_objects);
    uint32_t first, last;
    chiral_id object;
    if (!xml_need_whole(element, "firstid", &first) || !xml_need_whole(element, "lastid", &last))
        return false;
    if (threemf_find(file, (threemf_key){KEY_OBJECT, {0, owner->whole.id}}, &object) &&
        (last < first || last >= file->objects.items[object].triangles.count))
        return xml_fail(element, "object %u has no triangles %u to %u", owner->whole.id, first,
                        last);
    owner->divides_its_mesh = true;
    owner->volumes.count++;
    return THREEMF_PUSH(file, slicer_volumes,
                        (slicer_volume){.id = NO_INDEX, .triangles = {first, last - first + 1}});
}

/* Slicers show a filament without a valid colour in one of their own; so do we. */
static bool add_filament(threemf_file *file, text_span color_text)
{
    const chiral_color slate = material_fallback(false).color;
    float color[4] = {slate.r, slate.g, slate.b, 1};
    chiral_id material;
    threemf_parse_color(color_text, color);
    return file->filaments.count == MOST_FILAMENTS ||
           (threemf_add_plastic(file, nullptr, color, &material) &&
            THREEMF_PUSH(file, filaments, material));
}

static bool read_bambu_filaments(threemf_file *file, byte_span settings)
{
    chiral_error name;
    error_set(&name, CHIRAL_OK, "%s: " BAMBU_SETTINGS, file->source->name);
    reader part = *file->source;
    part.name = name.message;
    json_document document;
    bool done = json_open(&document, &part, settings, JSON_LAST_KEY_WINS);
    const json_t *colors = json_object_get(document.root, "filament_colour");
    for (size_t i = 0; done && i < json_array_size(colors); i++) {
        const json_t *color = json_array_get(colors, i);
        done = add_filament(file, (text_span){json_string_value(color), json_string_length(color)});
    }
    json_close(&document);
    return done;
}

/* Takes one from a list such as `"#FF8000";"";#0080FF`. */
static text_span next_value(const char **list)
{
    const char *start = *list + (**list == '"'), *end = start + strcspn(start, ";\r\n");
    *list = end + (*end == ';');
    return (text_span){start, strcspn(start, "\";\r\n")};
}

static const char *find_setting(const char *settings, const char *key)
{
    /* Custom G-code may quote a setting in the middle of its own line. */
    const char *line = strstr(settings, key);
    while (line && line > settings && line[-1] != '\n')
        line = strstr(line + 1, key);
    return line ? line + strlen(key) : "";
}

/* An extruder's colour, if it has one, stands for its filament's. */
static bool read_prusa_filaments(threemf_file *file, byte_span settings)
{
    const char *extruders = find_setting(settings.bytes, "; extruder_colour = ");
    const char *filaments = find_setting(settings.bytes, "; filament_colour = ");
    while (!text_ends_line(*extruders) || !text_ends_line(*filaments)) {
        const text_span extruder = next_value(&extruders), filament = next_value(&filaments);
        if (!add_filament(file, extruder.length > 0 ? extruder : filament))
            return false;
    }
    return true;
}

bool threemf_read_slicer_notes(threemf_file *file)
{
    /* These files use prefixes that they never declare. */
    static const xml_rule rules[] = {{"", nullptr, "config", nullptr},
                                     {"config", nullptr, "object", open_object},
                                     {"object", nullptr, "metadata", open_object_metadata},
                                     {"object", nullptr, "part", open_part},
                                     {"part", nullptr, "metadata", open_volume_metadata},
                                     {"object", nullptr, "volume", open_volume},
                                     {"volume", nullptr, "metadata", open_volume_metadata},
                                     {0}};
    static const struct {
        const char *volumes, *settings;
        bool (*read_filaments)(threemf_file *file, byte_span settings);
    } slicers[] = {
        {"Metadata/model_settings.config", BAMBU_SETTINGS, read_bambu_filaments},
        {"Metadata/Slic3r_PE_model.config", "Metadata/Slic3r_PE.config", read_prusa_filaments},
    };
    for (size_t i = 0; i < COUNT_OF(slicers); i++) {
        const chiral_id volumes = package_find(&file->archive, slicers[i].volumes);
        const chiral_id settings = package_find(&file->archive, slicers[i].settings);
        byte_span text;
        if (volumes != CHIRAL_NONE && !xml_read(&file->archive, volumes, rules, file))
            return false;
        if (settings != CHIRAL_NONE && file->filaments.count == 0 &&
            !(package_unpack(&file->archive, settings, &file->scratch, &text) &&
              (text.size == 0 || slicers[i].read_filaments(file, text))))
            return false;
    }
    return true;
}

const slicer_object *threemf_slicer_object(const threemf_file *file, const threemf_object *object)
{
    chiral_id index;
    const threemf_key key = {KEY_SLICER_OBJECT, {object->id}};
    return object->model == 0 && threemf_find(file, key, &index)
               ? &file->slicer_objects.items[index]
               : nullptr;
}

const slicer_volume *threemf_slicer_volume(const threemf_file *file, const slicer_object *owner,
                                           uint32_t position, uint32_t id)
{
    if (!owner)
        return nullptr;
    /* Volumes that share a mesh share its id, and are told apart by their order. */
    const slicer_volume *volumes = file->slicer_volumes.items;
    if (position < owner->volumes.count && volumes[owner->volumes.first + position].id == id)
        return &volumes[owner->volumes.first + position];
    chiral_id index;
    const threemf_key key = {KEY_SLICER_VOLUME, {owner->whole.id, id}};
    return threemf_find(file, key, &index) ? &volumes[index] : nullptr;
}
