/* The pictures that a file needs. Formats pack their maps into channels in different ways, so each
 * is asked for by a recipe, and is put together and encoded only where no image is that already. */
#include "formats/write/writer.h"
#include "image/color.h"

#include <stdlib.h>

enum { GREEN = 1, ALPHA = 3 };

picture_recipe recipe_of_image(chiral_id image)
{
    picture_recipe recipe;
    for (uint32_t channel = 0; channel < 4; channel++)
        recipe.channels[channel] = (channel_recipe){image, channel, 1, false};
    return recipe;
}

channel_recipe recipe_of_alpha(const chiral_material *material)
{
    return (channel_recipe){material->maps[CHIRAL_MAP_ALPHA].image,
                            material->alpha_from_brightness ? GREEN : ALPHA, 1, false};
}

/* The image whose own file will do, or null. */
static const scene_image *find_ready_image(const writer *out, const picture_recipe *recipe)
{
    const chiral_id id = recipe->channels[0].image;
    const scene_image *image = id == CHIRAL_NONE ? nullptr : &out->scene->images.items[id];
    if (!image || image->pixels ||
        (image->header.format != IMAGE_PNG && image->header.format != IMAGE_JPEG))
        return nullptr;
    for (uint32_t i = 0; i < 4; i++) {
        const channel_recipe *from = &recipe->channels[i];
        const bool is_opaque = i == ALPHA && from->image == CHIRAL_NONE && !image->header.has_alpha;
        if (!is_opaque && (from->image != id || from->channel != i || from->factor != 1))
            return nullptr;
    }
    return image;
}

/* The two texels of a row or column that the centre of one of `count` lies between. */
typedef struct texel_pair {
    size_t low, high;
    double share;
} texel_pair;

static texel_pair find_texels(uint32_t index, uint32_t count, uint32_t source_count)
{
    const double at = math_clamp((index + 0.5) * source_count / count - 0.5, 0, source_count - 1);
    const size_t low = (size_t)at;
    return (texel_pair){low, low + (low + 1 < source_count), at - (double)low};
}

static uint8_t sample(const uint8_t *values, const image_header *size, texel_pair x, texel_pair y)
{
    double rows[2];
    for (int i = 0; i < 2; i++) {
        const uint8_t *row = values + 4 * (i ? y.high : y.low) * size->width;
        rows[i] = row[4 * x.low] + x.share * (row[4 * x.high] - row[4 * x.low]);
    }
    return (uint8_t)(rows[0] + y.share * (rows[1] - rows[0]) + 0.5);
}

/* A smaller image is stretched to fit. */
static void fill_channel(const chiral_image *picture, size_t channel, const channel_recipe *from,
                         const uint8_t *pixels, const image_header *size)
{
    uint8_t scaled[256];
    for (int level = 0; level < 256; level++) {
        const double value = level / 255.0;
        const double product = from->is_srgb
                                   ? srgb_from_linear(linear_from_srgb(value) * from->factor)
                                   : value * from->factor;
        scaled[level] = (uint8_t)(255 * math_clamp(product, 0, 1) + 0.5);
    }
    const uint8_t *values = pixels + from->channel;
    uint8_t *next = picture->pixels + channel;
    if (size->width == picture->width && size->height == picture->height) {
        for (size_t at = 0, end = 4 * (size_t)size->width * size->height; at < end; at += 4)
            next[at] = scaled[values[at]];
        return;
    }
    for (uint32_t y = 0; y < picture->height; y++) {
        const texel_pair rows = find_texels(y, picture->height, size->height);
        for (uint32_t x = 0; x < picture->width; x++, next += 4)
            *next = scaled[sample(values, size, find_texels(x, picture->width, size->width), rows)];
    }
}

/* Fills the channels that come from one image. */
static bool take_image(writer *out, const picture_recipe *recipe, chiral_id id,
                       const chiral_image *picture, chiral_error *why)
{
    const scene_image *image = &out->scene->images.items[id];
    if (!image->pixels && (!out->decoded.pixels || out->decoded_id != id)) {
        chiral_image_free(&out->decoded);
        out->decoded_id = id;
        if (!image_decode(image->file, &image->header, &out->decoded, why))
            return fail(why, why->status, "%s %s", image->name, why->message);
    }
    for (size_t i = 0; i < 4; i++)
        if (recipe->channels[i].image == id)
            fill_channel(picture, i, &recipe->channels[i],
                         image->pixels ? image->pixels : out->decoded.pixels, &image->header);
    return true;
}

static bool compose(writer *out, const picture_recipe *recipe, chiral_image *picture,
                    chiral_error *why)
{
    const channel_recipe *from = recipe->channels;
    *picture = (chiral_image){1, 1, nullptr};
    for (size_t i = 0; i < 4; i++) {
        if (from[i].image == CHIRAL_NONE)
            continue;
        const image_header *size = &out->scene->images.items[from[i].image].header;
        picture->width = size->width > picture->width ? size->width : picture->width;
        picture->height = size->height > picture->height ? size->height : picture->height;
    }
    const size_t count = (size_t)picture->width * picture->height;
    if (!(picture->pixels = memory_allocate(count, 4)))
        return fail_memory(why);
    uint8_t plain[4];
    for (size_t i = 0; i < 4; i++)
        plain[i] = (uint8_t)(255 * math_clamp(from[i].factor, 0, 1) + 0.5);
    for (size_t i = 0; i < count; i++)
        memcpy(picture->pixels + 4 * i, plain, sizeof plain);
    for (size_t i = 0; i < 4; i++) {
        bool is_new = from[i].image != CHIRAL_NONE;
        for (size_t k = 0; k < i; k++)
            is_new = is_new && from[k].image != from[i].image;
        if (is_new && !take_image(out, recipe, from[i].image, picture, why))
            return false;
    }
    return true;
}

/* Leaves `file` empty after a warning. */
static bool encode(writer *out, const picture_recipe *recipe, byte_span *file)
{
    chiral_image picture;
    chiral_error why;
    uint8_t *png = compose(out, recipe, &picture, &why)
                       ? chiral_image_encode_png(&picture, out->options->threads, &file->size, &why)
                       : nullptr;
    free(picture.pixels);
    file->bytes = png;
    if (png ? !arena_adopt(&out->memory, png) : why.status == CHIRAL_ERROR_MEMORY)
        return fail_memory(out->error);
    return png || warn(&out->options->warnings, out->error, "%s: %s; that texture is left out",
                       scene_label(out->scene), why.message);
}

bool writer_add_picture(writer *out, const picture_recipe *recipe, chiral_id *picture)
{
    const scene_image *ready = find_ready_image(out, recipe);
    const picture_recipe key = ready ? recipe_of_image(recipe->channels[0].image) : *recipe;
    if (name_table_find(&out->recipes, (const char *)&key, sizeof key, picture))
        return true;
    written_picture added = {.format = IMAGE_PNG};
    if (ready)
        added = (written_picture){.file = ready->file, .format = ready->header.format};
    else if (!encode(out, recipe, &added.file))
        return false;
    *picture = added.file.bytes ? (chiral_id)out->pictures.count : CHIRAL_NONE;
    return ((!added.file.bytes || ARRAY_PUSH(out->pictures, added)) &&
            name_table_set(&out->recipes, (const char *)&key, sizeof key, *picture)) ||
           fail_memory(out->error);
}

bool writer_add_picture_file(writer *out, const picture_recipe *recipe, const char **name)
{
    chiral_id id;
    *name = nullptr;
    if (!writer_add_picture(out, recipe, &id))
        return false;
    if (id == CHIRAL_NONE)
        return true;
    written_picture *picture = &out->pictures.items[id];
    if (!picture->name && !writer_add_side_file(out, picture->format == IMAGE_PNG ? ".png" : ".jpg",
                                                picture->file, &picture->name))
        return false;
    *name = picture->name;
    return true;
}

uv_placement writer_place_map(writer *out, const chiral_map *map)
{
    uv_placement place;
    if (!map_get_placement(map, &place))
        writer_lose(out, "the shear of a map");
    return place;
}
