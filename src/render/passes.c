#include "render/passes.h"

#include "math/basis.h"
#include "render/draws.h"

#include <string.h>

enum { DRAWS_PER_TASK = 512, CLUSTERS_PER_TASK = 128 };

typedef struct pass_job {
    const frame *frame;
    const view *from;
    const pass *pass;
    bool is_from_lamp; /* A shadow map of a point or spot light. */
    bin_grid grid;
} pass_job;

/* Enough for the points of a scanned surface to close up, within what still reads as points. */
static double automatic_point_size(const frame *f)
{
    const double side = math_min(f->settings->width, f->settings->height);
    const double spacing = side / sqrt((double)f->point_count + 1);
    return math_max(math_min(1.5 * spacing, side / 128), 1.5);
}

pass pass_create(const frame *f, const view *from)
{
    const chiral_settings *settings = f->settings;
    const double automatic_line_width =
        math_max(math_min(settings->width, settings->height) / 640, 1);
    pass job = {
        .width = from->width,
        .height = from->height,
        .samples = 1,
        .lens = from->lens,
        .draws = f->renderer->draws.items,
        .point_radius = (float)(0.5 * (settings->point_size > 0 ? settings->point_size
                                                                : automatic_point_size(f))),
        .line_radius =
            (float)(0.5 * (settings->line_width > 0 ? settings->line_width : automatic_line_width)),
        .view_unit = (float)from->unit,
        .depth_origin = (float)from->depth_origin,
        .settings = settings,
        .exposure = (float)math_exp2(settings->exposure_stops),
    };
    const chiral_transform viewer_from_world = chiral_basis_change(f->scene->basis, basis_viewer());
    const chiral_transform viewer_from_view =
        chiral_transform_multiply(&viewer_from_world, &from->axes);
    vec3_to_floats(transform_column(&from->world_from_view, 3), job.view_origin);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            job.world_from_view[row][column] = (float)from->axes.m[row][column];
            job.viewer_from_view[row][column] = (float)viewer_from_view.m[row][column];
        }
    }
    return job;
}

/* Modellers put a light inside a glowing mesh, and do not mean that to block it. */
static bool is_bulb(const draw *source, const chiral_transform *world_from_mesh, vec3 lamp)
{
    const chiral_color glow = source->material->values->emissive;
    if (math_max(glow.r, math_max(glow.g, glow.b)) < 0.5 ||
        (source->material->textures->kinds >> CHIRAL_MAP_EMISSIVE & 1))
        return false;
    const chiral_bounds box = transform_bounds(world_from_mesh, &part_of(source)->bounds);
    return bounds_hold(&box, lamp);
}

/* The hierarchy and the camera are composed in double, so a scene far from the origin loses nothing
 * when the product is narrowed. */
static void aim_draws(void *context, size_t first, size_t end)
{
    const pass_job *job = context;
    const chiral_renderer *renderer = job->frame->renderer;
    const bool view_mirrors = chiral_transform_determinant(&job->from->axes) < 0;
    for (draw *next = renderer->draws.items + first; next < renderer->draws.items + end; next++) {
        const chiral_transform *world_from_mesh =
            renderer->pose.placements.items[next->instance - 1].world_from_mesh;
        const chiral_transform view_from_mesh =
            chiral_transform_multiply(&job->from->view_from_world, world_from_mesh);
        transform_to_floats(&view_from_mesh, next->view_from_mesh);
        next->mirrored = (chiral_transform_determinant(world_from_mesh) < 0) != view_mirrors;
        next->hidden = next->material->hidden ||
                       (job->is_from_lamp &&
                        is_bulb(next, world_from_mesh, transform_column(&job->from->axes, 3)));
    }
}

/* The last draw that starts at or before the cluster. */
static uint32_t find_draw(const draw *draws, size_t count, uint32_t cluster)
{
    size_t low = 0;
    while (count > 1) {
        const size_t half = count / 2;
        low += draws[low + half].first_cluster <= cluster ? half : 0;
        count -= half;
    }
    return (uint32_t)low;
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Tasks are runs of clusters, so one large mesh and many small ones spread equally well. */
static void bin_task(void *context, size_t task, uint32_t thread)
{
    const pass_job *job = context;
    const chiral_renderer *renderer = job->frame->renderer;
    uint32_t cluster = (uint32_t)task * CLUSTERS_PER_TASK;
    const uint32_t end = lesser(cluster + CLUSTERS_PER_TASK, job->frame->cluster_count);
    for (uint32_t index = find_draw(renderer->draws.items, renderer->draws.count, cluster);
         cluster < end; index++) {
        const draw *source = &renderer->draws.items[index];
        const uint32_t first = cluster - source->first_cluster;
        const uint32_t count = lesser(source->clusters->cluster_count - first, end - cluster);
        if (!source->hidden)
            renderer->kernels->bin_clusters(job->pass, &job->grid, index, first, count,
                                            &renderer->workspaces[thread]);
        cluster += count;
    }
}

static void tile_task(void *context, size_t tile, uint32_t thread)
{
    const pass_job *job = context;
    const chiral_renderer *renderer = job->frame->renderer;
    renderer->kernels->draw_tile(job->pass, &job->grid, renderer->workspaces,
                                 pool_threads(renderer->pool), thread, (uint32_t)tile);
}

/* A tile's samples should stay in a core's own cache, and each thread should get several tiles. */
static void choose_tile_height(pass *job, uint32_t threads)
{
    job->tile_height = job->samples == 1 ? 128 : job->samples == 4 ? 64 : 32;
    while (job->tile_height > 16 &&
           pass_tile_columns(job) * pass_tile_rows(job) < 8 * (threads - 1))
        job->tile_height /= 2;
}

static bin_grid lay_out_bins(const pass *job)
{
    bin_grid grid = {};
    for (uint32_t columns = pass_tile_columns(job), rows = pass_tile_rows(job);;
         columns = (columns + 1) / 2, rows = (rows + 1) / 2) {
        grid.first_cell[grid.level_count] = grid.cell_count;
        grid.columns[grid.level_count++] = columns;
        grid.cell_count += columns * rows;
        if (columns <= 2 && rows <= 2)
            return grid;
    }
}

static bool empty_bins(workspace *work, size_t cell_count)
{
    memset(work->nanoseconds, 0, sizeof work->nanoseconds);
    work->sifted_entries = 0;
    work->drew_something = work->out_of_memory = false;
    if (!ARRAY_RESERVE(work->bins, cell_count))
        return false;
    while (work->bins.count < cell_count)
        work->bins.items[work->bins.count++] = (bin_list){};
    for (size_t cell = 0; cell < cell_count; cell++)
        work->bins.items[cell].count = 0;
    return true;
}

/* Of the time that the tiles took, what no thread accounts for was spent waiting. */
static void share_out_time(frame *f)
{
    chiral_renderer *renderer = f->renderer;
    const uint32_t threads = pool_threads(renderer->pool);
    frame_end_stage(f, CHIRAL_STAGE_IDLE);
    for (uint32_t i = 0; i < threads; i++) {
        for (int stage = 0; stage < CHIRAL_STAGE_COUNT; stage++) {
            const double ms = (double)renderer->workspaces[i].nanoseconds[stage] * 1e-6 / threads;
            renderer->times.ms[stage] += ms;
            renderer->times.ms[CHIRAL_STAGE_IDLE] -= ms;
        }
    }
}

bool pass_run(frame *f, const view *from, purpose use, pass *job)
{
    const chiral_renderer *renderer = f->renderer;
    const uint32_t threads = pool_threads(renderer->pool);
    materials_configure(f, use);
    choose_tile_height(job, threads);
    pass_job shared = {f, from, job, use == PURPOSE_SHADOW && from->lens.perspective,
                       lay_out_bins(job)};
    for (uint32_t i = 0; i < threads; i++)
        if (!empty_bins(&renderer->workspaces[i], shared.grid.cell_count))
            return fail_memory(f->error);

    frame_end_stage(f, CHIRAL_STAGE_EFFECTS);
    pool_run_ranges(renderer->pool, renderer->draws.count, DRAWS_PER_TASK, aim_draws, &shared);
    pool_run_shares(renderer->pool, divide_up(f->cluster_count, CLUSTERS_PER_TASK), bin_task,
                    &shared);
    frame_end_stage(f, CHIRAL_STAGE_BIN);
    pool_run(renderer->pool, (size_t)pass_tile_columns(job) * pass_tile_rows(job), tile_task,
             &shared);
    share_out_time(f);

    for (uint32_t i = 0; i < threads; i++)
        if (renderer->workspaces[i].out_of_memory)
            return fail_memory(f->error);
    return true;
}

bool pass_drew_something(const frame *f)
{
    bool drew = false;
    for (uint32_t i = 0; i < pool_threads(f->renderer->pool); i++)
        drew = drew || f->renderer->workspaces[i].drew_something;
    return drew;
}

int32_t *pass_find_keys(frame *f, const view *from)
{
    pass job = pass_create(f, from);
    job.output = OUTPUT_KEYS;
    job.keys = frame_allocate(f, (size_t)from->width * from->height, sizeof *job.keys);
    return job.keys && pass_run(f, from, PURPOSE_SHADOW, &job) ? job.keys : nullptr;
}

bool pass_find_surfaces(frame *f, const view *from, purpose use, bool with_normals, pass *job)
{
    static const float unturned[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const size_t pixels = (size_t)from->width * from->height;
    float *values = frame_allocate(f, pixels, (with_normals ? 4 : 1) * sizeof *values);
    *job = pass_create(f, from);
    job->output = OUTPUT_SURFACES;
    job->target = (chiral_target){.depth = values,
                                  .normal = values && with_normals ? values + pixels : nullptr};
    job->view_unit = 1;
    job->depth_origin = 0;
    memcpy(job->world_from_view, unturned, sizeof unturned);
    return values && pass_run(f, from, use, job);
}
