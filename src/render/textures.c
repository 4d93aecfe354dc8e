/* Textures are built in waves. Each thread decodes one of a wave's images, and packs it band by
 * band into the textures that use it, so that no decoded picture is kept. Materials with the same
 * recipe share a texture. */
#include "render/textures.h"

#include "image/color.h"
#include "render/layers.h"
#include "render/materials.h"
#include "render/mipmaps.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WAVE_TEXTURES = 64, WAVE_IMAGES = WAVE_TEXTURES * (1 + TEXEL_CHANNELS) };
enum { MAX_TEXTURE_SIDE = 1 << (TEXTURE_MAX_LEVELS - 1) };

typedef struct cached_texture {
    derived_link link;
    texture_recipe recipe;
    texture image;
    alignas(MEMORY_SLACK) texel texels[];
} cached_texture;

/* Several images write into the same texels, so they take turns at each band. */
typedef struct texture_band {
    pthread_mutex_t lock;
    bool is_begun;
} texture_band;

typedef struct new_texture {
    cached_texture *cached;
    texture_band *bands;
} new_texture;

typedef struct wave wave;

typedef struct wave_image {
    const wave *wave;
    chiral_id id;
    const scene_image *source;
    const uint8_t *pixels; /* Of an image that needs no decoding, with rows `row_size` apart. */
    size_t row_size;
    chiral_error failure;
} wave_image;

struct wave {
    frame *frame;
    float roots[256 + 3];
    size_t texture_count, image_count, file_count;
    new_texture textures[WAVE_TEXTURES];
    wave_image images[WAVE_IMAGES];
    wave_image *files[WAVE_IMAGES]; /* The longest first, so that no thread ends on one of those. */
};

static const texture *find_texture(const chiral_scene *scene, const texture_recipe *recipe)
{
    const cached_texture *cached = scene->images.items[recipe->first_image].textures;
    while (cached && memcmp(&cached->recipe, recipe, sizeof *recipe) != 0)
        cached = (const cached_texture *)cached->link.next;
    return cached ? &cached->image : nullptr;
}

/* False if the recipe takes nothing from the image. */
static bool choose_parts(const texture_recipe *recipe, const wave_image *image,
                         texture_source *source)
{
    bool is_used = source->gives_color = recipe->color == image->id;
    for (int i = 0; i < TEXEL_CHANNELS; i++) {
        const bool is_flat =
            image->failure.status != CHIRAL_OK && recipe->from[i] >= SOURCE_NORMAL_X;
        source->from[i] = recipe->channels[i] != image->id ? SOURCE_NONE
                          : is_flat                        ? SOURCE_FLAT_NORMAL
                                                           : recipe->from[i];
        is_used = is_used || source->from[i] != SOURCE_NONE;
    }
    return is_used;
}

static void pack_band(const wave_image *image, const uint8_t *pixels, size_t row_size,
                      uint32_t first, uint32_t end)
{
    const wave *w = image->wave;
    texture_source source = {.pixels = pixels, .row_size = row_size, .roots = w->roots};
    for (const new_texture *each = w->textures; each < w->textures + w->texture_count; each++) {
        if (!choose_parts(&each->cached->recipe, image, &source))
            continue;
        texture_band *band = &each->bands[first / IMAGE_BAND_ROWS];
        pthread_mutex_lock(&band->lock);
        source.keeps_rest = band->is_begun;
        band->is_begun = true;
        w->frame->renderer->kernels->pack_rows(&each->cached->image, &source, first, end);
        pthread_mutex_unlock(&band->lock);
    }
}

static void pack_decoded(void *image, const chiral_image *band, uint32_t first)
{
    pack_band(image, band->pixels, 4 * (size_t)band->width, first, first + band->height);
}

static void pack_stored(void *context, size_t first, size_t end)
{
    const wave_image *image = context;
    pack_band(image, image->pixels + first * image->row_size, image->row_size, (uint32_t)first,
              (uint32_t)end);
}

static void pack_file(void *context, size_t index, uint32_t)
{
    wave_image *image = ((wave *)context)->files[index];
    image_decode_bands(image->source->file, &image->source->header, pack_decoded, image,
                       &image->failure);
}

/* White stands in for a broken picture, and leaves the material's factor as it is. */
static bool replace_broken(frame *f, wave_image *image)
{
    const scene_image *source = image->source;
    if (image->failure.status == CHIRAL_ERROR_MEMORY)
        return fail_memory(f->error);
    if (!warn(&f->renderer->warnings, f->error, "%s: %s %s; it is left out", scene_label(f->scene),
              source->name, image->failure.message))
        return false;
    uint8_t *row = frame_allocate(f, source->header.width, 4);
    image->pixels = row ? memset(row, 0xff, 4 * (size_t)source->header.width) : nullptr;
    image->row_size = 0;
    return row;
}

static void publish_texture(const frame *f, cached_texture *cached)
{
    scene_image *first = &f->scene->images.items[cached->recipe.first_image];
    void *head = first->textures;
    do
        cached->link.next = head;
    while (!atomic_compare_exchange_weak(&first->textures, &head, cached));
}

static bool flush_wave(wave *w)
{
    const chiral_renderer *renderer = w->frame->renderer;
    pool_run(renderer->pool, w->file_count, pack_file, w);
    for (wave_image *image = w->images; image < w->images + w->image_count; image++) {
        if (image->failure.status != CHIRAL_OK && !replace_broken(w->frame, image))
            return false;
        if (image->pixels)
            pool_run_ranges(renderer->pool, image->source->header.height, IMAGE_BAND_ROWS,
                            pack_stored, image);
    }
    for (size_t i = 0; i < w->texture_count; i++) {
        cached_texture *cached = w->textures[i].cached;
        texture_complete(renderer, &cached->image, cached->recipe.wrap_u, cached->recipe.wrap_v);
        publish_texture(w->frame, cached);
    }
    w->texture_count = w->image_count = w->file_count = 0;
    return true;
}

static void request_image(wave *w, chiral_id id)
{
    if (id == CHIRAL_NONE)
        return;
    for (size_t i = 0; i < w->image_count; i++)
        if (w->images[i].id == id)
            return;
    const scene_image *source = &w->frame->scene->images.items[id];
    wave_image *image = &w->images[w->image_count++];
    *image = (wave_image){.wave = w,
                          .id = id,
                          .source = source,
                          .pixels = source->pixels,
                          .row_size = 4 * (size_t)source->header.width};
    if (image->pixels)
        return;
    size_t place = w->file_count++;
    for (; place > 0 && w->files[place - 1]->source->file.size < source->file.size; place--)
        w->files[place] = w->files[place - 1];
    w->files[place] = image;
}

static bool add_texture(wave *w, const texture_recipe *recipe, const image_header *size)
{
    const size_t band_count = (size->height - 1) / IMAGE_BAND_ROWS + 1;
    texture_band *bands = frame_allocate(w->frame, band_count, sizeof *bands);
    if (!bands)
        return false;
    for (size_t i = 0; i < band_count; i++)
        bands[i] = (texture_band){.lock = PTHREAD_MUTEX_INITIALIZER};

    texture image;
    const size_t count = texture_lay_out(&image, size->width, size->height);
    cached_texture *cached = memory_allocate(1, sizeof *cached + count * sizeof(texel));
    if (!cached)
        return fail_memory(w->frame->error);
    image.texels = cached->texels;
    cached->recipe = *recipe;
    cached->image = image;
    w->textures[w->texture_count++] = (new_texture){cached, bands};
    return true;
}

static bool request_texture(wave *w, const texture_recipe *recipe)
{
    const frame *f = w->frame;
    const scene_image *first = &f->scene->images.items[recipe->first_image];
    if (first->header.width > MAX_TEXTURE_SIDE || first->header.height > MAX_TEXTURE_SIDE)
        return fail(f->error, CHIRAL_ERROR_INPUT, "%s: %s is too large: no side can exceed %d",
                    scene_label(f->scene), first->name, MAX_TEXTURE_SIDE);
    bool is_known = find_texture(f->scene, recipe);
    for (size_t i = 0; i < w->texture_count; i++)
        is_known = is_known || memcmp(&w->textures[i].cached->recipe, recipe, sizeof *recipe) == 0;
    if (is_known)
        return true;

    if (!add_texture(w, recipe, &first->header))
        return false;
    request_image(w, recipe->color);
    for (int i = 0; i < TEXEL_CHANNELS; i++)
        request_image(w, recipe->channels[i]);
    return w->texture_count < WAVE_TEXTURES || flush_wave(w);
}

static wave *start_wave(frame *f)
{
    wave *w = frame_allocate(f, 1, sizeof *w);
    if (!w)
        return nullptr;
    w->frame = f;
    w->texture_count = w->image_count = w->file_count = 0;
    memset(w->roots, 0, sizeof w->roots);
    srgb_fill_table(w->roots);
    for (int byte = 0; byte < 256; byte++)
        w->roots[byte] = sqrtf(w->roots[byte]);
    return w;
}

static bool build_missing(frame *f)
{
    wave *w = nullptr;
    bool built = true;
    for (size_t i = 0; built && i < f->renderer->materials.count; i++) {
        const scene_material *source = material_source(f, &f->renderer->materials.items[i]);
        if (!source || source->textures)
            continue;
        layer_plan plan;
        plan_layers(f->scene, &source->values, &plan);
        if (plan.count > 0 && !w)
            w = start_wave(f);
        for (uint32_t k = 0; built && k < plan.count; k++)
            built = w && request_texture(w, &plan.recipes[k]);
    }
    built = built && (!w || flush_wave(w));
    for (size_t i = 0; w && i < w->texture_count; i++)
        free(w->textures[i].cached);
    return built;
}

static bool publish_layers(const frame *f, const scene_material *source)
{
    layer_plan plan;
    plan_layers(f->scene, &source->values, &plan);
    material_textures *textures = malloc(sizeof *textures + plan.count * sizeof(material_layer));
    if (!textures)
        return fail_memory(f->error);
    textures->kinds = plan.kinds;
    textures->layer_count = plan.count;
    for (uint32_t i = 0; i < plan.count; i++) {
        textures->layers[i] = plan.layers[i];
        textures->layers[i].texture = find_texture(f->scene, &plan.recipes[i]);
    }
    derived_publish(&source->textures, textures);
    return true;
}

bool textures_prepare(frame *f)
{
    static const material_textures none = {};
    if (!build_missing(f))
        return false;
    for (size_t i = 0; i < f->renderer->materials.count; i++) {
        material *used = &f->renderer->materials.items[i];
        const scene_material *source = material_source(f, used);
        if (source && !source->textures && !publish_layers(f, source))
            return false;
        used->textures = source ? source->textures : &none;
    }
    return true;
}
