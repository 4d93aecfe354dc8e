/* Property groups. Whatever their kind, their members come down to a colour, a place on a texture
 * and a material. */
#include "formats/3mf/threemf.h"

#include <stdlib.h>

bool threemf_parse_color(text_span text, float color[4])
{
    char digits[] = "rrggbbff";
    if ((text.length != strlen("#rrggbb") && text.length != strlen("#rrggbbaa")) ||
        *text.start != '#')
        return false;
    memcpy(digits, text.start + 1, text.length - 1);
    if (digits[strspn(digits, "0123456789abcdefABCDEF")] != '\0')
        return false;
    const uint32_t rgba = (uint32_t)strtoul(digits, nullptr, 16);
    const chiral_color linear = chiral_color_from_srgb(rgba >> 8);
    memcpy(color, (float[]){linear.r, linear.g, linear.b, (float)(rgba & 255) / 255},
           sizeof(float[4]));
    return true;
}

static bool read_color(const xml_element *element, const char *name, float color[4])
{
    if (!xml_require(element, name))
        return false;
    const char *text = text_skip_space(xml_text(element, name));
    return threemf_parse_color((text_span){text, (size_t)(text_word_end(text) - text)}, color) ||
           xml_fail(element, "%s must be #RRGGBB or #RRGGBBAA, not \"%.40s\"", name, text);
}

bool threemf_add_material(threemf_file *file, const chiral_material *material, chiral_id *id)
{
    chiral_error why;
    if (!reader_charge(file->source, 1, sizeof(scene_material), &why))
        return reader_fail(file->source, "%s", why.message);
    *id = chiral_scene_add_material(file->source->scene, material, nullptr);
    return *id != CHIRAL_NONE || reader_fail_memory(file->source);
}

bool threemf_add_plastic(threemf_file *file, const char *name, const float color[4], chiral_id *id)
{
    chiral_material material = material_fallback(false);
    material.name = name;
    material.color = (chiral_color){color[0], color[1], color[2]};
    /* Some exporters write an alpha of zero for every material. */
    material.alpha = color[3] > 0 ? color[3] : 1;
    material.alpha_mode = material.alpha < 1 ? CHIRAL_ALPHA_BLEND : CHIRAL_ALPHA_OPAQUE;
    return threemf_add_material(file, &material, id);
}

static bool go_without(threemf_file *file, const xml_element *element, const char *kind,
                       uint32_t number)
{
    const bool is_first = !file->has_warned_of_properties;
    file->has_warned_of_properties = true;
    return !is_first ||
           xml_warn(element, "%s %u does not exist; drawing without its colour", kind, number);
}

bool threemf_find_group(threemf_file *file, const xml_element *element, uint32_t id,
                        uint32_t *group)
{
    chiral_id index = CHIRAL_NONE;
    const bool found = threemf_find(file, (threemf_key){KEY_GROUP, {file->model, id}}, &index);
    *group = index;
    return found || go_without(file, element, "property group", id);
}

bool threemf_find_property(threemf_file *file, const xml_element *element, uint32_t group,
                           uint32_t member, uint32_t *property)
{
    *property = NO_INDEX;
    if (group == NO_INDEX)
        return true;
    if (member >= file->groups.items[group].count)
        return go_without(file, element, "property", member);
    *property = file->groups.items[group].first + member;
    return true;
}

bool threemf_open_group(void *user, const xml_element *element)
{
    threemf_file *file = user;
    return threemf_define(file, element, (threemf_key){.kind = KEY_GROUP}, file->groups.count) &&
           THREEMF_PUSH(file, groups, (index_range){(uint32_t)file->properties.count, 0});
}

static const threemf_property WHITE = {
    .color = {1, 1, 1, 1}, .material = CHIRAL_NONE, .texture = NO_INDEX};

bool threemf_add_member(threemf_file *file, threemf_property member)
{
    if (member.material == CHIRAL_NONE) {
        if (file->tinted_material == CHIRAL_NONE &&
            !threemf_add_plastic(file, nullptr, WHITE.color, &file->tinted_material))
            return false;
        member.material = file->tinted_material;
    }
    LAST(file->groups).count++;
    return THREEMF_PUSH(file, properties, member);
}

bool threemf_open_base(void *user, const xml_element *element)
{
    threemf_property base = {.texture = NO_INDEX, .is_base = true};
    return read_color(element, "displaycolor", base.color) &&
           threemf_add_plastic(user, xml_text(element, "name"), base.color, &base.material) &&
           threemf_add_member(user, base);
}

bool threemf_open_color(void *user, const xml_element *element)
{
    threemf_property member = WHITE;
    return read_color(element, "color", member.color) && threemf_add_member(user, member);
}

bool threemf_open_texture2dgroup(void *user, const xml_element *element)
{
    threemf_file *file = user;
    uint32_t id;
    chiral_id texture = CHIRAL_NONE;
    if (!threemf_open_group(file, element) || !xml_need_whole(element, "texid", &id))
        return false;
    const bool found = threemf_find(file, (threemf_key){KEY_TEXTURE, {file->model, id}}, &texture);
    file->recipe.texture = texture;
    return found ? threemf_use_texture(file, element, texture)
                 : go_without(file, element, "texture", id);
}

bool threemf_open_tex2coord(void *user, const xml_element *element)
{
    threemf_file *file = user;
    threemf_property member = WHITE;
    double u, v;
    if (!xml_get_numbers(element, "u", 1, &u, nullptr) ||
        !xml_get_numbers(element, "v", 1, &v, nullptr))
        return false;
    member.uv[0] = (float)u;
    member.uv[1] = (float)(1 - v);
    member.texture = file->recipe.texture;
    if (member.texture != NO_INDEX)
        member.material = file->textures.items[member.texture].material;
    return threemf_add_member(file, member);
}

bool threemf_open_compositematerials(void *user, const xml_element *element)
{
    threemf_file *file = user;
    group_recipe *recipe = &file->recipe;
    uint32_t id, bases;
    if (!xml_need_whole(element, "matid", &id) || !threemf_find_group(file, element, id, &bases) ||
        !xml_get_wholes(element, "matindices", MOST_LAYERS, recipe->sources, &recipe->count))
        return false;
    for (size_t i = 0; i < recipe->count; i++)
        if (!threemf_find_property(file, element, bases, recipe->sources[i], &recipe->sources[i]))
            return false;
    return threemf_open_group(file, element);
}

threemf_property threemf_property_or_white(const threemf_file *file, uint32_t property)
{
    return property == NO_INDEX ? WHITE : file->properties.items[property];
}

bool threemf_open_composite(void *user, const xml_element *element)
{
    threemf_file *file = user;
    const group_recipe *recipe = &file->recipe;
    double shares[MOST_LAYERS] = {}, total = 0;
    if (!xml_get_numbers(element, "values", MOST_LAYERS, shares, &(size_t){}))
        return false;
    for (size_t i = 0; i < recipe->count; i++)
        total += shares[i] = shares[i] > 0 ? math_min(shares[i], 1) : 0;
    threemf_property mixture = {
        .color[3] = 1, .material = CHIRAL_NONE, .texture = NO_INDEX, .is_composite = true};
    for (size_t i = 0; i < recipe->count; i++) {
        const threemf_property base = threemf_property_or_white(file, recipe->sources[i]);
        const double share = total > 0 ? shares[i] / total : 1 / (double)recipe->count;
        for (int channel = 0; channel < 3; channel++)
            mixture.color[channel] += (float)(share * base.color[channel]);
    }
    return threemf_add_member(file, mixture);
}
