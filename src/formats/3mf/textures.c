/* Textures, which are parts of the package. */
#include "formats/3mf/threemf.h"
#include "image/color.h"

enum { MOST_FLATTENED = 64 };

static bool read_wrap(const xml_element *element, const char *name, chiral_wrap *wrap)
{
    static const char *const styles[] = {"wrap", "mirror", "clamp", "none", nullptr};
    static const chiral_wrap wraps[] = {CHIRAL_WRAP_REPEAT, CHIRAL_WRAP_MIRROR, CHIRAL_WRAP_CLAMP,
                                        CHIRAL_WRAP_CLAMP};
    int style = 0;
    const bool is_known = xml_get_choice(element, name, styles, &style);
    *wrap = wraps[style];
    return is_known;
}

bool threemf_open_texture2d(void *user, const xml_element *element)
{
    static const char *const filters[] = {"nearest", "linear", "auto", nullptr};
    threemf_file *file = user;
    threemf_texture texture = {.map = chiral_material_default().maps[CHIRAL_MAP_COLOR],
                               .material = CHIRAL_NONE};
    int filter = 1;
    if (!threemf_define(file, element, (threemf_key){.kind = KEY_TEXTURE}, file->textures.count) ||
        !xml_require(element, "path") ||
        !threemf_keep_text(file, xml_text(element, "path"), &texture.path) ||
        !read_wrap(element, "tilestyleu", &texture.map.wrap_u) ||
        !read_wrap(element, "tilestylev", &texture.map.wrap_v) ||
        !xml_get_choice(element, "filter", filters, &filter))
        return false;
    texture.map.magnify = filter == 0 ? CHIRAL_FILTER_NEAREST : CHIRAL_FILTER_LINEAR;
    return THREEMF_PUSH(file, textures, texture);
}

static bool load_image(threemf_file *file, const xml_element *element, const char *path,
                       chiral_id *image)
{
    const chiral_id part = package_find(&file->archive, path);
    if (part == CHIRAL_NONE)
        return xml_warn(element, "%s is not in the archive; drawing without that texture", path);
    const threemf_key key = {KEY_IMAGE, {part}};
    byte_span contents;
    return threemf_find(file, key, image) ||
           (package_unpack(&file->archive, part, &file->source->scene->memory, &contents) &&
            reader_add_image(file->source, path, contents, image) &&
            threemf_note(file, key, *image));
}

static bool add_textured_material(threemf_file *file, chiral_map map, chiral_id *id)
{
    chiral_material material = material_fallback(true);
    material.maps[CHIRAL_MAP_COLOR] = map;
    return threemf_add_material(file, &material, id);
}

bool threemf_use_texture(threemf_file *file, const xml_element *element, uint32_t texture)
{
    threemf_texture *used = &file->textures.items[texture];
    return used->material != CHIRAL_NONE ||
           (load_image(file, element, used->path, &used->map.image) &&
            add_textured_material(file, used->map, &used->material));
}

static uint8_t encode(double linear)
{
    return (uint8_t)(255 * srgb_from_linear(linear) + 0.5);
}

/* Neighbours are often equal, which saves most of the work. */
static void blend_texels(const chiral_image *image, const layer_stack *stack)
{
    float linear[256];
    srgb_fill_table(linear);
    uint8_t last[4] = {}, result[4] = {};
    const uint8_t *end = image->pixels + 4 * (size_t)image->width * image->height;
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4) {
        if (pixel == image->pixels || memcmp(pixel, last, sizeof last) != 0) {
            const float texel[4] = {linear[pixel[0]], linear[pixel[1]], linear[pixel[2]],
                                    (float)pixel[3] / 255};
            const vec3 color = threemf_blend(stack, texel);
            const double channels[3] = {color.x, color.y, color.z};
            for (int i = 0; i < 3; i++)
                result[i] = channels[i] == texel[i] ? pixel[i] : encode(channels[i]);
            result[3] = 255;
            memcpy(last, pixel, sizeof last);
        }
        memcpy(pixel, result, sizeof result);
    }
}

/* A picture that cannot be decoded stays as it is, for the renderer to warn of. */
static bool flatten_image(const reader *source, const layer_stack *stack, chiral_id *id)
{
    const scene_image *original = &source->scene->images.items[*id];
    const uint64_t pixels = (uint64_t)original->header.width * original->header.height;
    chiral_image image;
    chiral_error why;
    if (!reader_charge(source, pixels, 4, &why))
        return reader_fail(source, "%s: %s", original->name, why.message);
    if (!image_decode(original->file, &original->header, &image, &why))
        return why.status != CHIRAL_ERROR_MEMORY || reader_fail_memory(source);
    blend_texels(&image, stack);
    *id = chiral_scene_add_image(source->scene, &image, source->error);
    chiral_image_free(&image);
    return *id != CHIRAL_NONE;
}

bool threemf_flatten_texture(threemf_file *file, const layer_stack *stack, uint32_t texture,
                             chiral_id *material)
{
    const char *key = (const char *)stack;
    const size_t size = (size_t)((const char *)(stack->layers + stack->count) - key);
    *material = CHIRAL_NONE;
    if (name_table_find(&file->flattened, key, size, material) ||
        file->flattened_count == MOST_FLATTENED)
        return true;
    file->flattened_count++;
    chiral_map map = file->textures.items[texture].map;
    return flatten_image(file->source, stack, &map.image) &&
           add_textured_material(file, map, material) &&
           (name_table_set(&file->flattened, key, size, *material) ||
            reader_fail_memory(file->source));
}
