#include "render/mipmaps.h"

enum { BAND_ROWS = 64 };

size_t texture_lay_out(texture *image, uint32_t width, uint32_t height)
{
    *image = (texture){};
    for (size_t count = 0;;
         width = width > 1 ? width / 2 : 1, height = height > 1 ? height / 2 : 1) {
        const uint32_t level = image->level_count++;
        image->first_texel[level] = (uint32_t)count;
        image->width[level] = (float)width;
        image->height[level] = (float)height;
        count += ((size_t)width / STRIP_WIDTH + 2) * STRIP_PITCH * (height + 2);
        if (width == 1 && height == 1)
            return count;
    }
}

static void copy_texel(const texture *image, uint32_t level, int32_t x, int32_t y, int32_t from_x,
                       int32_t from_y)
{
    *texture_at(image, level, x, y) = *texture_at(image, level, from_x, from_y);
    texture_repeat(image, level, x, y);
}

/* Clamping and mirroring both find the edge itself just beyond the edge. */
static void fill_border(const texture *image, uint32_t level, chiral_wrap wrap_u,
                        chiral_wrap wrap_v)
{
    const int32_t width = (int32_t)image->width[level], height = (int32_t)image->height[level];
    const int32_t before = wrap_u == CHIRAL_WRAP_REPEAT ? width - 1 : 0;
    const int32_t above = wrap_v == CHIRAL_WRAP_REPEAT ? height - 1 : 0;
    for (int32_t y = 0; y < height; y++) {
        copy_texel(image, level, -1, y, before, y);
        copy_texel(image, level, width, y, width - 1 - before, y);
    }
    for (int32_t x = -1; x <= width; x++) {
        copy_texel(image, level, x, -1, x, above);
        copy_texel(image, level, x, height, x, height - 1 - above);
    }
}

typedef struct reduction {
    const kernels *kernels;
    const texture *image;
    uint32_t level;
} reduction;

static void reduce(void *context, size_t first, size_t end)
{
    const reduction *job = context;
    job->kernels->reduce_rows(job->image, job->level, (uint32_t)first, (uint32_t)end);
}

void texture_complete(const chiral_renderer *renderer, const texture *image, chiral_wrap wrap_u,
                      chiral_wrap wrap_v)
{
    fill_border(image, 0, wrap_u, wrap_v);
    for (uint32_t level = 1; level < image->level_count; level++) {
        pool_run_ranges(renderer->pool, (size_t)image->height[level], BAND_ROWS, reduce,
                        &(reduction){renderer->kernels, image, level});
        fill_border(image, level, wrap_u, wrap_v);
    }
}

texture *texture_for_frame(frame *f, uint32_t width, uint32_t height)
{
    texture *image = frame_allocate(f, 1, sizeof *image);
    if (!image)
        return nullptr;
    const size_t count = texture_lay_out(image, width, height);
    image->texels = frame_allocate(f, count, sizeof(texel));
    return image->texels ? image : nullptr;
}
