/* Adding meshes to a scene. */
#include "base/error.h"
#include "scene/scene.h"

#include <string.h>

enum { CORNERS_PER_TASK = 128 * RUN_CORNERS };

typedef struct float_box {
    float low[3], high[3];
} float_box;

static inline void box_include(float_box *box, const float *position)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = box->low[axis] < position[axis] ? box->low[axis] : position[axis];
        box->high[axis] = box->high[axis] > position[axis] ? box->high[axis] : position[axis];
    }
}

chiral_bounds part_measure_corners(const mesh_part *part, size_t first, size_t count)
{
    float_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t corner = first; corner < first + count; corner++)
        box_include(&box, part_position(part, corner));
    return (chiral_bounds){vec3_from_floats(box.low), vec3_from_floats(box.high)};
}

static void measure_runs(void *context, size_t begin, size_t end)
{
    const mesh_part *part = context;
    for (size_t first = begin; first < end; first += RUN_CORNERS)
        part->run_boxes[first / RUN_CORNERS] = part_measure_corners(
            part, first, end - first < RUN_CORNERS ? end - first : RUN_CORNERS);
}

static size_t run_count(const mesh_part *part)
{
    return (part_corner_count(part) + RUN_CORNERS - 1) / RUN_CORNERS;
}

void part_measure(mesh_part *part, thread_pool *pool)
{
    pool_run_ranges(pool, part_corner_count(part), CORNERS_PER_TASK, measure_runs, part);
    part->bounds = bounds_empty();
    for (size_t run = 0; run < run_count(part); run++)
        bounds_merge(&part->bounds, &part->run_boxes[run]);
}

vec3 mesh_choose_origin(const chiral_bounds *bounds)
{
    const vec3 center = bounds_center(bounds);
    const bool is_far = vec3_length(center) > 8 * vec3_length(bounds_half_size(bounds));
    return is_far ? center : (vec3){};
}

chiral_id scene_add_parts(thread_pool *pool, chiral_scene *scene, scene_mesh mesh,
                          const mesh_part *parts, size_t part_count, chiral_error *error)
{
    size_t runs = 0;
    for (size_t i = 0; i < part_count; i++)
        runs += run_count(&parts[i]);
    chiral_bounds *boxes = arena_allocate(&scene->memory, runs, sizeof *boxes);
    if (!boxes || !ARRAY_RESERVE(scene->parts, scene->parts.count + part_count) ||
        !ARRAY_RESERVE(scene->meshes, scene->meshes.count + 1)) {
        fail_memory(error);
        return CHIRAL_NONE;
    }
    mesh.first_part = (uint32_t)scene->parts.count;
    mesh.part_count = (uint32_t)part_count;
    mesh.element_count = 0;
    for (size_t i = 0; i < part_count; i++) {
        mesh_part *part = &scene->parts.items[scene->parts.count++];
        memcpy(part, &parts[i], sizeof *part);
        atomic_init(&part->clusters, nullptr);
        part->first_number = mesh.element_count;
        part->run_boxes = boxes;
        boxes += run_count(part);
        part_measure(part, pool);
        mesh.element_count += part_element_count(part);
    }
    scene->meshes.items[scene->meshes.count] = mesh;
    return (chiral_id)scene->meshes.count++;
}

static bool check_mesh(const chiral_scene *scene, const chiral_mesh *mesh, chiral_error *error)
{
    if (mesh->topology < CHIRAL_POINTS || mesh->topology > CHIRAL_TRIANGLES)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a mesh holds points, lines or triangles");
    const uint32_t corners = mesh->indices ? mesh->index_count : mesh->vertex_count;
    if (!mesh->positions || corners == 0)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a mesh needs positions, and a count of %s",
                    mesh->indices ? "indices" : "vertices");
    if (corners % mesh->topology != 0)
        return fail(error, CHIRAL_ERROR_ARGUMENT, "a mesh's %u corners are not a multiple of %d",
                    corners, (int)mesh->topology);
    for (uint32_t i = 0; mesh->indices && i < corners; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return fail(error, CHIRAL_ERROR_ARGUMENT,
                        "indices[%u] is %u, but there are %u vertices", i, mesh->indices[i],
                        mesh->vertex_count);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++)
        if (!isfinite(mesh->positions[i]))
            return fail(error, CHIRAL_ERROR_ARGUMENT, "vertex %zu is not finite", i / 3);
    return scene_check_id(mesh->material, scene->materials.count, "material", error);
}

static bool copy_attribute(arena *memory, const float **values, size_t count, size_t width)
{
    if (!*values)
        return true;
    *values = arena_copy(memory, *values, count, width * sizeof(float));
    return *values != nullptr;
}

static bool copy_arrays(arena *memory, chiral_mesh *mesh, chiral_error *error)
{
    const size_t count = mesh->vertex_count;
    if (mesh->indices) {
        mesh->indices = arena_copy(memory, mesh->indices, mesh->index_count, sizeof(uint32_t));
        if (!mesh->indices)
            return fail_memory(error);
    }
    return (copy_attribute(memory, &mesh->positions, count, 3) &&
            copy_attribute(memory, &mesh->normals, count, 3) &&
            copy_attribute(memory, &mesh->tangents, count, 4) &&
            copy_attribute(memory, &mesh->uvs[0], count, 2) &&
            copy_attribute(memory, &mesh->uvs[1], count, 2) &&
            copy_attribute(memory, &mesh->colors, count, 4)) ||
           fail_memory(error);
}

chiral_id chiral_scene_add_mesh(chiral_scene *scene, const chiral_mesh *mesh, chiral_error *error)
{
    mesh_part part = {.geometry = *mesh};
    if (!check_mesh(scene, mesh, error) || !copy_arrays(&scene->memory, &part.geometry, error))
        return CHIRAL_NONE;
    return scene_add_parts(nullptr, scene, (scene_mesh){}, &part, 1, error);
}
