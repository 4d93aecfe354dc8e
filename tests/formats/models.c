#include "models.h"

#include <string.h>

void collect_warning(void *user, const char *message)
{
    outcome *result = user;
    const size_t used = strlen(result->warnings);
    snprintf(result->warnings + used, sizeof result->warnings - used, "%s\n", message);
}

static chiral_load_options collecting(const chiral_load_options *given, outcome *result)
{
    chiral_load_options options = given ? *given : chiral_load_options_default();
    options.warnings.report = collect_warning;
    options.warnings.user = result;
    return options;
}

outcome try_file(const char *path, const chiral_load_options *options)
{
    outcome result = {};
    const chiral_load_options chosen = collecting(options, &result);
    result.scene = chiral_scene_load(path, &chosen, &result.error);
    return result;
}

outcome try_bytes(const char *name, const void *bytes, size_t size)
{
    outcome result = {};
    const chiral_load_options options = collecting(nullptr, &result);
    result.scene = chiral_scene_load_memory(bytes, size, name, &options, &result.error);
    return result;
}

outcome try_text(const char *text)
{
    return try_bytes("text", text, strlen(text));
}

static chiral_scene *expect_scene(const outcome *result)
{
    if (!result->scene)
        fail_msg("refused: %s", result->error.message);
    return result->scene;
}

chiral_scene *expect_clean(outcome result)
{
    assert_string_equal(result.warnings, "");
    return expect_scene(&result);
}

chiral_scene *expect_warning(outcome result, const char *part)
{
    chiral_scene *scene = expect_scene(&result);
    assert_contains(result.warnings, part);
    return scene;
}

void expect_error(outcome result, const char *part)
{
    if (result.scene)
        fail_msg("accepted, instead of: %s", part);
    assert_int_equal(result.error.status, CHIRAL_ERROR_INPUT);
    assert_contains(result.error.message, part);
}

void write_picture(const char *path, uint32_t rgb)
{
    uint8_t pixel[4] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
    assert_true(chiral_image_save_png(&(chiral_image){1, 1, pixel}, path, 0, nullptr));
}

static vec3 corner_value(const mesh_part *part, const float *values, size_t width, size_t corner)
{
    if (!values)
        fail_msg("the part lacks an attribute");
    const float *value = values + width * part_vertex(part, corner);
    return (vec3){value[0], value[1], width > 2 ? value[2] : 0};
}

vec3 corner_position(const chiral_scene *scene, size_t part, size_t corner)
{
    const mesh_part *found = &scene->parts.items[part];
    return vec3_add(scene->meshes.items[0].origin,
                    corner_value(found, found->geometry.positions, 3, corner));
}

vec3 corner_normal(const chiral_scene *scene, size_t part, size_t corner)
{
    const mesh_part *found = &scene->parts.items[part];
    return corner_value(found, found->geometry.normals, 3, corner);
}

vec3 corner_color(const chiral_scene *scene, size_t part, size_t corner)
{
    const mesh_part *found = &scene->parts.items[part];
    return corner_value(found, found->geometry.colors, 4, corner);
}

vec3 corner_uv(const chiral_scene *scene, size_t part, size_t corner)
{
    const mesh_part *found = &scene->parts.items[part];
    return corner_value(found, found->geometry.uvs[0], 2, corner);
}

const chiral_material *part_material(const chiral_scene *scene, size_t part)
{
    const chiral_id material = scene->parts.items[part].geometry.material;
    assert_int_not_equal(material, CHIRAL_NONE);
    return &scene->materials.items[material].values;
}
