#include "match/figure.h"

#include "base/error.h"

#include <chiral/match.h>

#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    ARRAY(vec3) points;
    ARRAY(uint32_t) corners;
    /* For each of a part's vertices, one more than its place in `points`. Places only rise, so an
     * entry from an earlier part gives itself away and nothing needs clearing. */
    uint32_t *places;
    double *mesh_steps; /* Each mesh's rounding step; negative until it is known. */
    chiral_bounds bounds;
    double step;
} gathering;

/* An exporter may drop a triangle without area, so it is no part of the shape. */
static bool has_no_area(const mesh_part *part, size_t first_corner)
{
    vec3 corners[3];
    for (size_t i = 0; i < 3; i++)
        corners[i] = vec3_from_floats(part_position(part, first_corner + i));
    const vec3 cross = vec3_triangle_cross(corners[0], corners[1], corners[2]);
    return vec3_dot(cross, cross) == 0;
}

static bool gather_part(gathering *all, const mesh_part *part, const chiral_transform *to_world)
{
    const chiral_mesh *geometry = &part->geometry;
    const size_t per_element = geometry->topology, count = part_element_count(part);
    const size_t first_point = all->points.count;
    const size_t most_points =
        per_element * count < geometry->vertex_count ? per_element * count : geometry->vertex_count;
    if (!ARRAY_RESERVE(all->points, first_point + most_points + 1) || !all->points.items ||
        !ARRAY_RESERVE(all->corners, all->corners.count + (per_element > 1 ? 3 * count : 0)))
        return false;
    const bool is_mirrored = chiral_transform_determinant(to_world) < 0;
    for (size_t first = 0; first < per_element * count; first += per_element) {
        if (per_element == 3 && has_no_area(part, first))
            continue;
        uint32_t face[3] = {};
        for (size_t i = 0; i < per_element; i++) {
            const size_t vertex = part_vertex(part, first + i);
            if (all->places[vertex] <= first_point) {
                const vec3 point = chiral_transform_point(
                    to_world, vec3_from_floats(geometry->positions + 3 * vertex));
                bounds_include(&all->bounds, point);
                all->points.items[all->points.count++] = point;
                all->places[vertex] = (uint32_t)all->points.count;
            }
            face[i] = face[2] = all->places[vertex] - 1;
        }
        for (int i = 0; per_element > 1 && i < 3; i++)
            all->corners.items[all->corners.count++] = face[is_mirrored ? 2 - i : i];
    }
    return true;
}

static bool gather_placement(gathering *all, const chiral_scene *scene, const placement *placed)
{
    const chiral_id id = scene->nodes.items[placed->node].mesh;
    const scene_mesh *mesh = &scene->meshes.items[id];
    /* One exporter wrote them all, so a few hundred meshes speak for the rest. */
    if (all->mesh_steps[id] < 0)
        all->mesh_steps[id] =
            (size_t)id % (scene->meshes.count / 256 + 1) == 0 ? mesh_rounding_step(scene, mesh) : 0;
    for (int axis = 0; axis < 3; axis++) {
        const double stretch = vec3_length(transform_column(placed->world_from_mesh, axis));
        all->step = math_max(all->step, stretch * all->mesh_steps[id]);
    }
    for (uint32_t i = 0; i < mesh->part_count; i++)
        if (!gather_part(all, &placed->parts[i], placed->world_from_mesh))
            return false;
    return true;
}

static bool gather_pose(gathering *all, const chiral_scene *scene, const scene_pose *pose)
{
    size_t most_vertices = 1;
    for (size_t i = 0; i < scene->parts.count; i++)
        if (scene->parts.items[i].geometry.vertex_count > most_vertices)
            most_vertices = scene->parts.items[i].geometry.vertex_count;
    all->places = memory_allocate_zeroed(most_vertices, sizeof *all->places);
    all->mesh_steps = memory_allocate(scene->meshes.count + 1, sizeof *all->mesh_steps);
    if (!all->places || !all->mesh_steps)
        return false;
    for (size_t i = 0; i < scene->meshes.count; i++)
        all->mesh_steps[i] = -1;
    for (size_t i = 0; i < pose->placements.count; i++)
        if (!gather_placement(all, scene, &pose->placements.items[i]))
            return false;
    return true;
}

static bool measure(figure *shape, const gathering *all, const char *name, chiral_error *error)
{
    const vec3 half = bounds_half_size(&all->bounds);
    shape->center = bounds_center(&all->bounds);
    shape->size = 2 * math_max(half.x, math_max(half.y, half.z));
    if (!(shape->size > 1e-100 && shape->size < 1e100))
        return fail(error, CHIRAL_ERROR_INPUT, "%s: it has no shape to match: %s", name,
                    shape->size > 1 ? "its coordinates or transforms make it too large"
                                    : "it is empty, or all in one point");
    shape->half_sides = spot_from_vec3(vec3_scale(half, 1 / shape->size));
    shape->rounding = all->step / shape->size;
    return true;
}

static spot normalise(const figure *shape, vec3 point)
{
    return spot_from_vec3(vec3_scale(vec3_sub(point, shape->center), 1 / shape->size));
}

/* Also renumbers the gathered corners. */
static bool sort_vertices(figure *shape, gathering *all, uint64_t *keys, sort_item *items)
{
    const uint32_t count = (uint32_t)all->points.count;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = morton_key(normalise(shape, all->points.items[i]));
    uint32_t *order = morton_sort(keys, count, items);
    uint32_t *numbers = memory_allocate(count, sizeof *numbers);
    shape->vertices = memory_allocate(count, sizeof *shape->vertices);
    const bool has_memory = order && numbers && shape->vertices;
    for (uint32_t i = 0; has_memory && i < count; i++) {
        if (i == 0 || keys[i] != keys[shape->vertex_count - 1]) {
            keys[shape->vertex_count] = keys[i];
            shape->vertices[shape->vertex_count++] = normalise(shape, all->points.items[order[i]]);
        }
        numbers[order[i]] = shape->vertex_count - 1;
    }
    for (size_t i = 0; has_memory && i < all->corners.count; i++)
        all->corners.items[i] = numbers[all->corners.items[i]];
    free(order);
    free(numbers);
    return has_memory &&
           box_tree_build(&shape->vertex_tree, keys, shape->vertex_count, shape->vertices, nullptr);
}

static int measure_bulge(const figure *shape)
{
    double volume = 0, area = 0;
    for (uint32_t i = 0; i < shape->face_count; i++) {
        const vec3 cross = figure_cross(shape, i);
        volume += vec3_dot(figure_corner(shape, i, 0), cross);
        area += vec3_length(cross);
    }
    return fabs(volume) <= (1e-3 + shape->rounding) * area ? 0 : volume > 0 ? 1 : -1;
}

/* The middle one in Morton order is the least likely to be the hub of a large fan. */
static uint32_t middle_corner(const uint32_t corners[3])
{
    const uint32_t low = corners[0] < corners[1] ? corners[0] : corners[1];
    const uint32_t high = corners[0] ^ corners[1] ^ low;
    return corners[2] < low ? low : corners[2] > high ? high : corners[2];
}

/* A face takes the place and the key of one of its vertices. `items` has room for two each. */
static bool sort_faces(figure *shape, const uint32_t *corners, const uint64_t *vertex_keys,
                       sort_item *items)
{
    const uint32_t count = shape->face_count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (sort_item){middle_corner(corners + 3 * (size_t)i), i};
    const int bits = 32 - __builtin_clz(shape->vertex_count);
    const sort_item *sorted = radix_sort(items, items + count, count, bits, nullptr);
    shape->corners = memory_allocate(count, 3 * sizeof *shape->corners);
    if (!sorted || !shape->corners)
        return false;
    uint64_t *keys = (void *)(sorted == items ? items + count : items);
    for (size_t i = 0; i < count; i++) {
        memcpy(keys + i, vertex_keys + sorted[i].key, sizeof *keys);
        memcpy(shape->corners + 3 * i, corners + 3 * (size_t)sorted[i].value, 3 * sizeof *corners);
    }
    shape->bulge = measure_bulge(shape);
    return box_tree_build(&shape->face_tree, keys, count, shape->vertices, shape->corners);
}

static bool arrange(figure *shape, gathering *all)
{
    shape->face_count = (uint32_t)(all->corners.count / 3);
    const size_t most =
        shape->face_count > all->points.count ? shape->face_count : all->points.count;
    uint64_t *keys = memory_allocate(all->points.count, sizeof *keys);
    sort_item *items = memory_allocate(most, 2 * sizeof *items);
    const bool done =
        keys && items && sort_vertices(shape, all, keys, items) &&
        (shape->face_count == 0 || sort_faces(shape, all->corners.items, keys, items));
    free(keys);
    free(items);
    return done;
}

bool figure_build(figure *shape, const chiral_scene *scene, chiral_moment moment,
                  chiral_error *error)
{
    if (scene->drawn_elements > CHIRAL_MAX_MATCHED_ELEMENTS)
        return fail(error, CHIRAL_ERROR_INPUT,
                    "%s: a match takes at most %d triangles, lines and points after instancing",
                    scene_label(scene), CHIRAL_MAX_MATCHED_ELEMENTS);
    scene_pose pose = {};
    gathering all = {.bounds = bounds_empty()};
    const bool done = pose_evaluate(&pose, scene, moment, nullptr, error) &&
                      (gather_pose(&all, scene, &pose) || fail_memory(error)) &&
                      measure(shape, &all, scene_label(scene), error) &&
                      (arrange(shape, &all) || fail_memory(error));
    pose_release(&pose);
    free(all.points.items);
    free(all.corners.items);
    free(all.places);
    free(all.mesh_steps);
    return done;
}

void figure_release(figure *shape)
{
    free(shape->vertices);
    free(shape->corners);
    free(shape->vertex_tree.items);
    free(shape->face_tree.items);
}
