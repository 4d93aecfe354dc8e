#include "scene/deform.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* A task's vertices stay in cache through all its stages. */
enum { VERTICES_PER_TASK = 2048, ELEMENTS_PER_TASK = 16384 };

void deformer_clear(deformer *work)
{
    work->recipes.count = work->targets.count = work->matrices.count = 0;
    work->moves.count = work->measures.count = work->values_needed = 0;
}

static bool add_tasks(deform_tasks *tasks, size_t part, size_t total, size_t most)
{
    for (size_t first = 0; first < total; first += most) {
        const size_t count = total - first < most ? total - first : most;
        if (!ARRAY_PUSH(*tasks,
                        (deform_task){part, (uint32_t)first, (uint32_t)count, bounds_empty()}))
            return false;
    }
    return true;
}

/* Some exporters give all of a mesh's materials one set of vertices, which need only move once. */
static bool share_vertices(const mesh_part *a, const mesh_part *b, uint32_t target_count)
{
    return a->geometry.positions == b->geometry.positions &&
           a->geometry.vertex_count == b->geometry.vertex_count &&
           a->geometry.normals == b->geometry.normals &&
           a->geometry.tangents == b->geometry.tangents &&
           a->influences.weights == b->influences.weights &&
           a->influences.joints == b->influences.joints &&
           (a->targets && b->targets
                ? memcmp(a->targets, b->targets, target_count * sizeof *a->targets) == 0
                : a->targets == b->targets);
}

size_t deformed_floats(const mesh_part *parts, size_t index, uint32_t target_count)
{
    const chiral_mesh *mesh = &parts[index].geometry;
    if (index > 0 && share_vertices(&parts[index - 1], &parts[index], target_count))
        return 0;
    return (size_t)mesh->vertex_count * (3 + (mesh->normals ? 3 : 0) + (mesh->tangents ? 4 : 0));
}

static bool add_parts(deformer *work, const mesh_part *parts, const scene_mesh *mesh,
                      part_recipe recipe)
{
    for (const mesh_part *rest = parts; rest < parts + mesh->part_count; rest++) {
        const size_t index = work->recipes.count;
        recipe.rest = rest;
        const size_t floats = deformed_floats(parts, (size_t)(rest - parts), mesh->target_count);
        if (floats > 0) {
            recipe.first_value = work->values_needed;
            work->values_needed += floats;
            if (!add_tasks(&work->moves, index, rest->geometry.vertex_count, VERTICES_PER_TASK))
                return false;
        }
        if (!add_tasks(&work->measures, index, part_element_count(rest), ELEMENTS_PER_TASK) ||
            !ARRAY_PUSH(work->recipes, recipe))
            return false;
    }
    return true;
}

bool deformer_add(deformer *work, const chiral_scene *scene, chiral_id node, const double *weights,
                  const chiral_transform *world_from_node, chiral_transform *world_from_mesh)
{
    const scene_node *shown = &scene->nodes.items[node];
    const scene_mesh *mesh = &scene->meshes.items[shown->mesh];
    part_recipe recipe = {.first_target = work->targets.count,
                          .first_matrix = work->matrices.count};
    for (uint32_t target = 0; target < mesh->target_count; target++)
        if (weights[target] != 0 &&
            !ARRAY_PUSH(work->targets, (weighted_target){target, (float)weights[target]}))
            return false;
    recipe.target_count = work->targets.count - recipe.first_target;

    if (shown->skin != CHIRAL_NONE) {
        recipe.joint_count = scene->skins.items[shown->skin].joint_count;
        const size_t total = recipe.first_matrix + recipe.joint_count + 1;
        if (!ARRAY_RESERVE(work->matrices, total))
            return false;
        work->matrices.count = total;
        *world_from_mesh =
            skin_pose(scene, node, world_from_node, work->matrices.items + recipe.first_matrix);
    }
    return add_parts(work, scene->parts.items + mesh->first_part, mesh, recipe);
}

static deformed_arrays arrays_of(const deformer *work, const part_recipe *recipe)
{
    const chiral_mesh *rest = &recipe->rest->geometry;
    const size_t triples = 3 * (size_t)rest->vertex_count;
    float *start = work->values.items + recipe->first_value;
    return (deformed_arrays){start, rest->normals ? start + triples : nullptr,
                             rest->tangents ? start + (rest->normals ? 2 : 1) * triples : nullptr};
}

static void copy_run(float *moved, const float *rest, size_t width, const deform_task *run)
{
    if (moved)
        memcpy(moved + width * run->first, rest + width * run->first,
               width * run->count * sizeof *moved);
}

static inline void displace_run(float *moved, size_t width, const float *displacements,
                                float weight, const deform_task *run)
{
    const size_t end = moved && displacements ? (size_t)run->first + run->count : 0;
    for (size_t vertex = run->first; vertex < end; vertex++)
#pragma GCC unroll 3
        for (size_t axis = 0; axis < 3; axis++)
            moved[width * vertex + axis] += weight * displacements[3 * vertex + axis];
}

/* A direction that has shrunk to nothing or overflowed becomes zero. */
static inline void normalize_run(float *directions, size_t width, const deform_task *run)
{
    const size_t end = directions ? (size_t)run->first + run->count : 0;
    for (size_t vertex = run->first; vertex < end; vertex++) {
        const vec3 direction = vec3_from_floats(directions + width * vertex);
        const double length = vec3_length(direction);
        vec3_to_floats(length > 0 && length <= DBL_MAX ? vec3_scale(direction, 1 / length)
                                                       : (vec3){},
                       directions + width * vertex);
    }
}

/* Finite weights and joints can still overflow, and a part's vertices must be finite. */
static void keep_finite(float *positions, const deform_task *run)
{
    for (size_t i = 3 * (size_t)run->first; i < 3 * ((size_t)run->first + run->count); i++)
        if (!isfinite(positions[i]))
            positions[i] = 0;
}

static void move_vertices(void *context, size_t index, uint32_t)
{
    const deformer *work = context;
    const deform_task *run = &work->moves.items[index];
    const part_recipe *recipe = &work->recipes.items[run->part];
    const mesh_part *rest = recipe->rest;
    const deformed_arrays moved = arrays_of(work, recipe);
    copy_run(moved.positions, rest->geometry.positions, 3, run);
    copy_run(moved.normals, rest->geometry.normals, 3, run);
    copy_run(moved.tangents, rest->geometry.tangents, 4, run);

    for (size_t i = 0; rest->targets && i < recipe->target_count; i++) {
        const weighted_target active = work->targets.items[recipe->first_target + i];
        const morph_target *target = &rest->targets[active.target];
        displace_run(moved.positions, 3, target->positions, active.weight, run);
        displace_run(moved.normals, 3, target->normals, active.weight, run);
        displace_run(moved.tangents, 4, target->tangents, active.weight, run);
    }
    if (recipe->joint_count > 0)
        skin_vertices(work->matrices.items + recipe->first_matrix, recipe->joint_count,
                      &rest->influences, moved, run->first, (size_t)run->first + run->count);

    keep_finite(moved.positions, run);
    normalize_run(moved.normals, 3, run);
    normalize_run(moved.tangents, 4, run);
}

static void measure_elements(void *context, size_t index, uint32_t)
{
    const deformer *work = context;
    deform_task *run = &work->measures.items[index];
    const mesh_part *part = &work->parts.items[run->part];
    const size_t corners = part->geometry.topology;
    run->bounds = part_measure_corners(part, run->first * corners, run->count * corners);
}

/* Field by field, because another renderer may be publishing the original's clusters. */
static void start_part(const deformer *work, const part_recipe *recipe, mesh_part *part)
{
    const deformed_arrays moved = arrays_of(work, recipe);
    *part = (mesh_part){.geometry = recipe->rest->geometry,
                        .numbers = recipe->rest->numbers,
                        .first_number = recipe->rest->first_number,
                        .bounds = bounds_empty()};
    part->geometry.positions = moved.positions;
    part->geometry.normals = moved.normals;
    part->geometry.tangents = moved.tangents;
}

bool deformer_run(deformer *work, thread_pool *pool)
{
    if (!ARRAY_RESERVE(work->parts, work->recipes.count) ||
        !ARRAY_RESERVE(work->values, work->values_needed))
        return false;
    for (size_t i = 0; i < work->recipes.count; i++)
        start_part(work, &work->recipes.items[i], &work->parts.items[i]);
    pool_run(pool, work->moves.count, move_vertices, work);
    pool_run(pool, work->measures.count, measure_elements, work);
    for (size_t i = 0; i < work->measures.count; i++) {
        const deform_task *run = &work->measures.items[i];
        bounds_merge(&work->parts.items[run->part].bounds, &run->bounds);
    }
    return true;
}

void deformer_release(deformer *work)
{
    free(work->parts.items);
    free(work->recipes.items);
    free(work->targets.items);
    free(work->matrices.items);
    free(work->values.items);
    free(work->moves.items);
    free(work->measures.items);
    *work = (deformer){};
}
