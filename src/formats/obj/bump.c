/* Making normal maps of height maps. */
#include "formats/obj/mtl.h"

#include <stdlib.h>

/* MTL gives heights no unit. This is white's height over black, in widths of the picture. */
static constexpr double RELIEF = 0.005;

/* Normal maps are mostly blue, and height maps grey. */
static bool holds_normals(const chiral_image *image)
{
    int64_t blueness = 0;
    const size_t count = (size_t)image->width * image->height;
    for (const uint8_t *pixel = image->pixels; pixel < image->pixels + 4 * count; pixel += 4)
        blueness += 2 * pixel[2] - pixel[0] - pixel[1];
    return blueness > 64 * (int64_t)count;
}

typedef struct slope_job {
    chiral_image heights, normals;
} slope_job;

static int height_at(const chiral_image *image, size_t x, size_t y)
{
    const uint8_t *pixel = image->pixels + 4 * (y * image->width + x);
    return pixel[0] + pixel[1] + pixel[2];
}

/* By central differences, around the edges as the picture repeats. Green points up it. */
static void find_slopes(void *context, size_t begin, size_t end)
{
    const slope_job *job = context;
    const chiral_image *heights = &job->heights;
    const size_t width = heights->width, height = heights->height;
    const double scale = RELIEF * (double)width / (2 * 3 * 255);
    for (size_t y = begin; y < end; y++) {
        const size_t above = (y + height - 1) % height, below = (y + 1) % height;
        for (size_t x = 0; x < width; x++) {
            const size_t left = x > 0 ? x - 1 : width - 1, right = x + 1 < width ? x + 1 : 0;
            const vec3 normal = vec3_normalize(
                (vec3){scale * (height_at(heights, left, y) - height_at(heights, right, y)),
                       scale * (height_at(heights, x, below) - height_at(heights, x, above)), 1});
            uint8_t *pixel = job->normals.pixels + 4 * (y * width + x);
            pixel[0] = (uint8_t)(128 + 127.49 * normal.x);
            pixel[1] = (uint8_t)(128 + 127.49 * normal.y);
            pixel[2] = (uint8_t)(128 + 127.49 * normal.z);
            pixel[3] = 255;
        }
    }
}

static bool add_normals(const reader *source, const chiral_image *heights, chiral_id *image)
{
    enum { ROWS_AT_ONCE = 32 };
    slope_job job = {*heights, *heights};
    job.normals.pixels = memory_allocate(heights->height, 4 * (size_t)heights->width);
    if (!job.normals.pixels)
        return reader_fail_memory(source);
    pool_run_ranges(source->pool, heights->height, ROWS_AT_ONCE, find_slopes, &job);
    *image = chiral_scene_add_image(source->scene, &job.normals, source->error);
    free(job.normals.pixels);
    return *image != CHIRAL_NONE;
}

bool mtl_normals_from_bump(const reader *source, chiral_id *image)
{
    const scene_image *bump = &source->scene->images.items[*image];
    chiral_image decoded;
    chiral_error why;
    /* The renderer warns of a picture that cannot be decoded. */
    if (!image_decode(bump->file, &bump->header, &decoded, &why))
        return why.status != CHIRAL_ERROR_MEMORY || reader_fail_memory(source);
    const bool done = holds_normals(&decoded) || add_normals(source, &decoded, image);
    chiral_image_free(&decoded);
    return done;
}
