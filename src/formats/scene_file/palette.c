/* The materials of a file: named, inline and default, each added to the scene once. */
#include "formats/scene_file/scene_file.h"

#include <stdlib.h>
#include <string.h>

/* `at` is absent for a default material. */
static bool add_material(scene_file *file, json_cursor at, const chiral_material *values,
                         chiral_id *material)
{
    const chiral_id id = chiral_scene_add_material(file->source->scene, values, nullptr);
    const file_material added = {
        .variants = {{id, CHIRAL_NONE}, {CHIRAL_NONE, CHIRAL_NONE}},
        .states_sides = json_member(at, "double_sided").value != nullptr,
        .states_alpha_mode =
            json_member(at, "alpha_mode").value || values->alpha_mode != CHIRAL_ALPHA_OPAQUE,
    };
    *material = (chiral_id)file->materials.count;
    return (id != CHIRAL_NONE && ARRAY_PUSH(file->materials, added)) ||
           reader_fail_memory(file->source);
}

/* Reads a material, and files it in `table` under `key`. */
static bool define_material(scene_file *file, json_cursor at, const char *name, name_table *table,
                            const char *key, chiral_id *material)
{
    chiral_material values;
    if (!read_material(at, &values))
        return false;
    values.name = name;
    return add_material(file, at, &values, material) &&
           (name_table_set(table, key, strlen(key), *material) || reader_fail_memory(file->source));
}

bool read_named_materials(scene_file *file, json_cursor at)
{
    if (at.value && !json_is_object(at.value))
        return json_fail_mismatch(at, "an object such as {\"brass\": {\"metallic\": 1}}");
    for (json_cursor member = {}; json_next_member(at, &member);) {
        chiral_id material;
        if (!json_require(member) || !define_material(file, member, member.key,
                                                      &file->material_names, member.key, &material))
            return false;
    }
    return true;
}

static bool fail_unknown_name(scene_file *file, json_cursor at)
{
    const json_cursor named = json_member(json_root(&file->document), "materials");
    const size_t count = json_object_size(named.value);
    if (count == 0 || json_string_value(at.value)[0] == '#')
        return json_fail_mismatch(at, "a name from the file's \"materials\", or an object such as "
                                      "{\"color\": \"#c04020\"}");
    json_set_unknown_member(at, "value", json_string_value(at.value), named);
    return false;
}

bool choose_material(scene_file *file, json_cursor at, chiral_id *material)
{
    *material = CHIRAL_NONE;
    if (json_is_string(at.value))
        return name_table_find(&file->material_names, json_string_value(at.value),
                               json_string_length(at.value), material) ||
               fail_unknown_name(file, at);
    if (!json_is_object(at.value))
        return !at.value || json_fail_mismatch(at, "a material's name, or an object");

    char *key = json_dumps(at.value, JSON_COMPACT);
    if (!key)
        return reader_fail_memory(file->source);
    const bool done = name_table_find(&file->inline_materials, key, strlen(key), material) ||
                      define_material(file, at, nullptr, &file->inline_materials, key, material);
    free(key);
    return done;
}

bool choose_default_material(scene_file *file, bool has_vertex_colors, chiral_id *material)
{
    if (*material != CHIRAL_NONE)
        return true;
    chiral_id *known = &file->default_materials[has_vertex_colors];
    if (*known == CHIRAL_NONE) {
        chiral_material values = material_fallback(has_vertex_colors);
        values.double_sided = false;
        if (!add_material(file, (json_cursor){}, &values, known))
            return false;
    }
    *material = *known;
    return true;
}

static bool check_uvs(json_cursor at, const chiral_material *material, surface_traits traits)
{
    for (int kind = 0; kind < CHIRAL_MAP_COUNT; kind++) {
        const chiral_map *map = &material->maps[kind];
        if (map->image != CHIRAL_NONE && traits.lacks_uvs[map->uv_set])
            return json_warn(at, "the material has a map, but a mesh has no %suvs to place it by",
                             map->uv_set ? "second " : "");
    }
    return true;
}

bool resolve_material(scene_file *file, json_cursor at, chiral_id material, surface_traits traits,
                      chiral_id *resolved)
{
    chiral_scene *scene = file->source->scene;
    file_material *entry = &file->materials.items[material];
    const bool double_sided = traits.double_sided && !entry->states_sides,
               translucent = traits.translucent && !entry->states_alpha_mode;
    chiral_id *variant = &entry->variants[double_sided][translucent];
    if (*variant == CHIRAL_NONE) {
        chiral_material values = scene->materials.items[entry->variants[0][0]].values;
        if (double_sided)
            values.double_sided = true;
        if (translucent)
            values.alpha_mode = CHIRAL_ALPHA_BLEND;
        *variant = chiral_scene_add_material(scene, &values, nullptr);
    }
    *resolved = *variant;
    return *resolved != CHIRAL_NONE
               ? check_uvs(at, &scene->materials.items[*resolved].values, traits)
               : reader_fail_memory(file->source);
}
