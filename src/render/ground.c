/* The scene is drawn from below. What hangs at some height hides the sky from a patch of floor
 * about that wide, so the shadow is a sum of silhouettes, each cut at a greater height than the
 * last and blurred more. */
#include "render/ground.h"

#include "render/mipmaps.h"
#include "render/passes.h"

#include <chiral/inspect.h>

enum { SIDE = 384 };

/* Heights and radii are shares of the map's side, of which the scene's footprint takes a half. */
static const struct slice {
    double height, radius;
    float darkness;
} SLICES[] = {
    {0.006, 0.003, 0.30F}, {0.03, 0.011, 0.26F}, {0.12, 0.032, 0.22F}, {0.6, 0.075, 0.17F}};

typedef struct floor_job {
    const float *depths; /* In the view from below, as are the next two. */
    double floor_depth, map_size;
    float *pictures; /* Two for each slice. */
} floor_job;

/* A box filter along the rows that also transposes. */
static void blur_rows(const float *in, float *out, int radius)
{
    const double scale = 1.0 / (2 * radius + 1);
    for (int y = 0; y < SIDE; y++, in += SIDE) {
        double sum = 0;
        for (int x = -radius; x < SIDE; x++) {
            sum += x + radius < SIDE ? in[x + radius] : 0;
            sum -= x - radius > 0 ? in[x - radius - 1] : 0;
            if (x >= 0)
                out[x * SIDE + y] = (float)(sum * scale);
        }
    }
}

/* Three box filters each way are close to a Gaussian. */
static void blur_slice(void *context, size_t index, uint32_t)
{
    const floor_job *job = context;
    float *picture = job->pictures + 2 * index * SIDE * SIDE, *scratch = picture + SIDE * SIDE;
    const double ceiling = job->floor_depth + SLICES[index].height * job->map_size;
    for (int i = 0; i < SIDE * SIDE; i++)
        picture[i] = job->depths[i] > 0 && job->depths[i] < ceiling ? SLICES[index].darkness : 0;
    for (int round = 0; round < 3; round++) {
        blur_rows(picture, scratch, (int)(SLICES[index].radius * SIDE));
        blur_rows(scratch, picture, (int)(SLICES[index].radius * SIDE));
    }
}

static const texture *find_darkness(frame *f, const chiral_transform *axes, double map_size)
{
    const chiral_lens lens = {.projection = CHIRAL_PARALLEL,
                              .height = map_size,
                              .near_plane = -INFINITY,
                              .far_plane = NAN,
                              .pixel_aspect = 1};
    const view below = view_create(f, axes, &lens, SIDE, SIDE);
    pass surfaces;
    texture *darkness = texture_for_frame(f, SIDE, SIDE);
    float *pictures = frame_allocate(f, 2 * COUNT_OF(SLICES), SIDE * SIDE * sizeof *pictures);
    if (!darkness || !pictures ||
        !pass_find_surfaces(f, &below, PURPOSE_ANYTHING, false, &surfaces))
        return nullptr;
    floor_job job = {surfaces.target.depth, -below.depth_origin / below.unit, map_size / below.unit,
                     pictures};
    pool_run(f->renderer->pool, COUNT_OF(SLICES), blur_slice, &job);
    for (size_t slice = 1; slice < COUNT_OF(SLICES); slice++)
        for (int i = 0; i < SIDE * SIDE; i++)
            pictures[i] += pictures[2 * slice * SIDE * SIDE + i];
    for (uint32_t row = 0; row < SIDE; row++)
        f->renderer->kernels->pack_grey_row(darkness, pictures, row);
    texture_complete(f->renderer, darkness, CHIRAL_WRAP_CLAMP, CHIRAL_WRAP_CLAMP);
    return darkness;
}

/* Cells are a power of ten of the scene's units, with strong lines through the world's origin. */
static void lay_out_grid(const chiral_transform *axes, double map_size, ground *floor)
{
    double cell = 1;
    while (cell > map_size / 12)
        cell /= 10;
    while (cell * 10 <= map_size / 12)
        cell *= 10;
    floor->grid_cells = (float)(map_size / cell);
    for (int axis = 0; axis < 2; axis++) {
        const double center = vec3_dot(transform_column(axes, 3), transform_column(axes, axis));
        floor->grid_center[axis] = (float)fmod((axis == 0 ? center : -center) / cell, 10);
    }
}

bool ground_prepare(frame *f, const view *camera, pass *job)
{
    chiral_bounds bounds;
    if (!chiral_scene_bounds(f->scene, &f->settings->moment, 1, &bounds, f->error))
        return false;
    const vec3 up = chiral_axis_vector(f->scene->basis.up), half = bounds_half_size(&bounds);
    if (bounds_is_empty(&bounds) || !(vec3_length(half) > 0))
        return true;

    const double half_height = fabs(vec3_dot(half, up));
    const chiral_transform axes =
        view_axes_along(f, vec3_sub(bounds_center(&bounds), vec3_scale(up, half_height)), up);
    const double half_width = math_max(fabs(vec3_dot(half, transform_column(&axes, 0))),
                                       fabs(vec3_dot(half, transform_column(&axes, 1))));
    const double map_size = 4 * math_max(half_width, half_height / 2);
    const chiral_transform floor_from_world = view_invert_axes(&axes);
    const chiral_transform map_from_floor = {
        {{1 / map_size, 0, 0, 0.5}, {0, -1 / map_size, 0, 0.5}, {0, 0, 1 / map_size, 0}}};
    const chiral_transform floor_from_view =
        chiral_transform_multiply(&floor_from_world, &camera->world_from_view);
    const chiral_transform map_from_view =
        chiral_transform_multiply(&map_from_floor, &floor_from_view);
    transform_to_floats(&map_from_view, job->ground.floor_from_view);

    if (f->settings->grid)
        lay_out_grid(&axes, map_size, &job->ground);
    if (!f->settings->ground_shadow)
        return true;
    job->ground.darkness = find_darkness(f, &axes, map_size);
    return job->ground.darkness;
}
