/* Branch and bound on two levels: a box around each placement, and one around each run of its
 * corners. Neighbours in a file tend to be neighbours in space, so few boxes can beat the best
 * vertex so far and few vertices are looked at. */
#include "scene/extent.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { RUNS_PER_TASK = 128, SEED_SAMPLES = 256, SCATTER_SAMPLES = 8 };

static chiral_bounds box_of(const corner_run *run)
{
    const mesh_part *part = run->part;
    return part->run_boxes ? part->run_boxes[run->first / RUN_CORNERS]
                           : part_measure_corners(part, run->first, run->count);
}

/* The range counts from the first run that has no box. */
static void box_runs(void *context, size_t begin, size_t end)
{
    run_set *set = context;
    for (size_t i = set->boxes.count + begin; i < set->boxes.count + end; i++)
        set->boxes.items[i] = box_of(&set->runs.items[i]);
}

static bool box_new_runs(run_set *set, thread_pool *pool)
{
    if (!ARRAY_RESERVE(set->boxes, set->runs.count))
        return false;
    pool_run_ranges(pool, set->runs.count - set->boxes.count, RUNS_PER_TASK, box_runs, set);
    set->boxes.count = set->runs.count;
    return true;
}

static bool add_runs(run_set *set, const mesh_part *parts, uint32_t part_count, run_range *range)
{
    range->first = set->runs.count;
    for (const mesh_part *part = parts; part < parts + part_count; part++) {
        const size_t corners = part_corner_count(part);
        for (size_t first = 0; first < corners; first += RUN_CORNERS) {
            const size_t count = corners - first < RUN_CORNERS ? corners - first : RUN_CORNERS;
            if (!ARRAY_PUSH(
                    set->runs,
                    (corner_run){.part = part, .first = (uint32_t)first, .count = (uint32_t)count}))
                return false;
        }
    }
    range->count = set->runs.count - range->first;
    return true;
}

/* Whether a part's runs each reach across most of it, as those of shuffled triangles do. */
static bool is_scattered(const corner_run *runs, size_t count)
{
    const mesh_part *part = runs->part;
    if (count < RUNS_PER_TASK || !part->geometry.indices ||
        part->geometry.vertex_count > part->geometry.index_count)
        return false;
    for (size_t i = 0; i < SCATTER_SAMPLES; i++) {
        const chiral_bounds box = box_of(&runs[i * count / SCATTER_SAMPLES]);
        if (2 * vec3_length(bounds_half_size(&box)) < vec3_length(bounds_half_size(&part->bounds)))
            return false;
    }
    return true;
}

/* Boxes rule nothing out there, but each vertex need be looked at only once, and in order. */
static bool list_fresh_positions(corner_run *runs, size_t count, arena *memory)
{
    const chiral_mesh *mesh = &runs->part->geometry;
    float *next = arena_allocate(memory, mesh->vertex_count, sizeof(float[3]));
    bool *is_seen = memory_allocate_zeroed(mesh->vertex_count, sizeof *is_seen);
    const bool allocated = next && is_seen;
    uint32_t vertices[RUN_CORNERS] = {};
    for (corner_run *run = runs; allocated && run < runs + count; run++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < run->count; i++) {
            const uint32_t vertex = vertices[found] = mesh->indices[run->first + i];
            found += !is_seen[vertex];
            is_seen[vertex] = true;
        }
        run->fresh = next;
        run->fresh_count = found;
        for (uint32_t i = 0; i < found; i++, next += 3)
            memcpy(next, mesh->positions + 3 * (size_t)vertices[i], sizeof(float[3]));
    }
    free(is_seen);
    return allocated;
}

static bool sift_scattered_parts(run_set *set, run_range range)
{
    for (size_t i = range.first, next; i < range.first + range.count; i = next) {
        corner_run *runs = &set->runs.items[i];
        for (next = i;
             next < range.first + range.count && set->runs.items[next].part == runs->part;)
            next++;
        if (is_scattered(runs, next - i) && !list_fresh_positions(runs, next - i, &set->memory))
            return false;
    }
    return true;
}

static bool index_placement(scene_extent *extent, size_t index)
{
    const placement *placed = &extent->pose.placements.items[index];
    const chiral_id mesh = extent->scene->nodes.items[placed->node].mesh;
    const uint32_t part_count = extent->scene->meshes.items[mesh].part_count;

    const chiral_bounds box = parts_bounds(placed->parts, part_count);
    extent->placement_boxes.items[index] =
        bounds_is_empty(&box) ? box : transform_bounds(placed->world_from_mesh, &box);

    run_range *range = &extent->placement_runs.items[index];
    if (placed->deformed)
        return add_runs(&extent->deformed, placed->parts, part_count, range);
    run_range *shared = &extent->mesh_runs[mesh];
    if (shared->count == 0 && !(add_runs(&extent->rigid, placed->parts, part_count, shared) &&
                                sift_scattered_parts(&extent->rigid, *shared)))
        return false;
    *range = *shared;
    return true;
}

static bool index_moment(scene_extent *extent, chiral_moment moment, chiral_error *error)
{
    extent->is_posed = false;
    if (!pose_evaluate(&extent->pose, extent->scene, moment, extent->pool, error))
        return false;
    if (!extent->mesh_runs)
        extent->mesh_runs =
            memory_allocate_zeroed(extent->scene->meshes.count, sizeof *extent->mesh_runs);
    const size_t count = extent->pose.placements.count;
    if (!extent->mesh_runs || !ARRAY_RESERVE(extent->placement_runs, count) ||
        !ARRAY_RESERVE(extent->placement_boxes, count))
        return fail_memory(error);
    extent->deformed.runs.count = extent->deformed.boxes.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!index_placement(extent, i))
            return fail_memory(error);
    extent->is_posed =
        box_new_runs(&extent->rigid, extent->pool) && box_new_runs(&extent->deformed, extent->pool);
    return extent->is_posed || fail_memory(error);
}

static double box_reach(const chiral_bounds *box, vec3 direction)
{
    const vec3 corner = {direction.x < 0 ? box->min.x : box->max.x,
                         direction.y < 0 ? box->min.y : box->max.y,
                         direction.z < 0 ? box->min.z : box->max.z};
    return vec3_dot(corner, direction);
}

/* Opening a promising box first keeps sorted data from beating its own record at every step. */
static size_t promising_box(const chiral_bounds *boxes, size_t count, vec3 direction)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i += 1 + count / SEED_SAMPLES)
        if (box_reach(&boxes[i], direction) > box_reach(&boxes[best], direction))
            best = i;
    return best;
}

static vec3 corner_front(const placement *placed, const mesh_part *part, size_t corner)
{
    if (part->geometry.topology != CHIRAL_TRIANGLES)
        return (vec3){};
    vec3 points[3];
    for (size_t i = 0; i < 3; i++)
        points[i] = chiral_transform_direction(
            placed->world_from_mesh,
            vec3_from_floats(part_position(part, corner - corner % 3 + i)));
    const vec3 front = vec3_triangle_cross(points[0], points[1], points[2]);
    return vec3_scale(front, chiral_transform_determinant(placed->world_from_mesh) < 0 ? -1 : 1);
}

/* A search of one placement. dot(d, M·p + t) is dot(Mᵀ·d, p) + dot(d, t), so the direction moves
 * into the mesh's space and the vertices stay where they are. */
typedef struct mesh_search {
    vec3 direction;
    double offset, reach;
    bool is_clockwise;     /* Seen from the front. */
    const mesh_part *part; /* Null until `reach` is beaten. */
    size_t corner;
} mesh_search;

/* The first of equal vertices wins, so a triangle's corners are visited counter-clockwise. The same
 * scene in another basis then gives the same vertex. */
static void search_run(mesh_search *search, const run_set *set, size_t index)
{
    if (!(box_reach(&set->boxes.items[index], search->direction) + search->offset > search->reach))
        return;
    const corner_run run = set->runs.items[index];
    const bool reverses = search->is_clockwise && run.part->geometry.topology == CHIRAL_TRIANGLES;
    for (size_t i = run.first; i < (size_t)run.first + run.count; i++) {
        const size_t corner = reverses ? i - i % 3 + (3 - i % 3) % 3 : i;
        const vec3 position = vec3_from_floats(part_position(run.part, corner));
        const double reach = vec3_dot(position, search->direction) + search->offset;
        if (reach > search->reach) {
            search->reach = reach;
            search->part = run.part;
            search->corner = corner;
        }
    }
}

/* For a run whose part's earlier runs have been searched. */
static bool may_beat(const mesh_search *search, const corner_run *run)
{
    for (size_t i = 0; i < run->fresh_count; i++)
        if (vec3_dot(vec3_from_floats(run->fresh + 3 * i), search->direction) + search->offset >
            search->reach)
            return true;
    return !run->fresh;
}

static void search_placement(const scene_extent *extent, size_t index, vec3 direction,
                             extreme *best)
{
    const placement *placed = &extent->pose.placements.items[index];
    const run_set *set = placed->deformed ? &extent->deformed : &extent->rigid;
    const run_range range = extent->placement_runs.items[index];
    if (range.count == 0)
        return;
    const chiral_transform *world_from_mesh = placed->world_from_mesh;
    mesh_search search = {.direction = {vec3_dot(direction, transform_column(world_from_mesh, 0)),
                                        vec3_dot(direction, transform_column(world_from_mesh, 1)),
                                        vec3_dot(direction, transform_column(world_from_mesh, 2))},
                          .offset = vec3_dot(direction, transform_column(world_from_mesh, 3)),
                          .reach = best->reach,
                          .is_clockwise = chiral_basis_is_left_handed(extent->scene->basis) !=
                                          (chiral_transform_determinant(world_from_mesh) < 0)};
    const size_t seed =
        promising_box(set->boxes.items + range.first, range.count, search.direction);
    search_run(&search, set, range.first + seed);
    for (size_t i = 0; i < range.count; i++)
        if (i != seed && may_beat(&search, &set->runs.items[range.first + i]))
            search_run(&search, set, range.first + i);
    if (!search.part)
        return;
    const vec3 position = vec3_from_floats(part_position(search.part, search.corner));
    *best = (extreme){search.reach, chiral_transform_point(world_from_mesh, position),
                      corner_front(placed, search.part, search.corner)};
}

typedef struct search_job {
    const scene_extent *extent;
    const vec3 *directions;
    extreme *extremes;
} search_job;

static void search_direction_task(void *context, size_t index, uint32_t)
{
    const search_job *job = context;
    const chiral_bounds *boxes = job->extent->placement_boxes.items;
    const size_t count = job->extent->pose.placements.count;
    if (count == 0)
        return;
    const vec3 direction = job->directions[index];
    extreme best = job->extremes[index];
    const size_t seed = promising_box(boxes, count, direction);
    search_placement(job->extent, seed, direction, &best);
    for (size_t i = 0; i < count; i++)
        if (i != seed && box_reach(&boxes[i], direction) > best.reach)
            search_placement(job->extent, i, direction, &best);
    job->extremes[index] = best;
}

bool extent_search(scene_extent *extent, const vec3 *directions, size_t count, extreme *extremes,
                   chiral_error *error)
{
    for (size_t i = 0; i < count; i++)
        extremes[i] = (extreme){.reach = -INFINITY};
    const chiral_moment rest = chiral_moment_default();
    const chiral_moment *moments = extent->moment_count ? extent->moments : &rest;
    const size_t moment_count = extent->moment_count ? extent->moment_count : 1;
    for (size_t i = 0; i < moment_count; i++) {
        if ((moment_count > 1 || !extent->is_posed) && !index_moment(extent, moments[i], error))
            return false;
        pool_run(extent->pool, count, search_direction_task,
                 &(search_job){extent, directions, extremes});
    }
    return true;
}

bool extent_bounds(scene_extent *extent, extreme on_faces[6], chiral_bounds *bounds,
                   chiral_error *error)
{
    const chiral_basis axes = extent->scene->basis;
    const vec3 directions[6] = {
        chiral_axis_vector(axes.right),   chiral_axis_vector(-axes.right),
        chiral_axis_vector(axes.up),      chiral_axis_vector(-axes.up),
        chiral_axis_vector(axes.forward), chiral_axis_vector(-axes.forward)};
    if (!extent_search(extent, directions, 6, on_faces, error))
        return false;
    *bounds = bounds_empty();
    for (int i = 0; i < 6; i++)
        if (on_faces[i].reach > -INFINITY)
            bounds_include(bounds, on_faces[i].point);
    return true;
}

void extent_release(scene_extent *extent)
{
    free(extent->rigid.runs.items);
    free(extent->rigid.boxes.items);
    arena_release(&extent->rigid.memory);
    free(extent->deformed.runs.items);
    free(extent->deformed.boxes.items);
    free(extent->mesh_runs);
    free(extent->placement_runs.items);
    free(extent->placement_boxes.items);
    pose_release(&extent->pose);
}
