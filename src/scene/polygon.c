/* Ear clipping. Only a corner that is not convex can spoil an ear, and a grid finds those nearby
 * (Held, "FIST: fast industrial-strength triangulation of polygons", 2001). */
#include "scene/polygon.h"

#include <stdlib.h>
#include <string.h>

enum { STEPS_PER_CORNER = 4096 };

typedef struct polygon_corner {
    double at[2];
    uint32_t vertex;
    uint32_t before, after;
    uint32_t next_in_cell;
    bool is_clipped;
} polygon_corner;

typedef struct clipper {
    polygon_corner *ring;
    uint32_t *cells; /* Rows of lists of the corners that were not convex. */
    uint32_t side;
    double low[2], cells_per_unit[2];
    int64_t steps_left;
} clipper;

/* Positive for a left turn. */
static double turn(const polygon_corner *a, const polygon_corner *b, const polygon_corner *c)
{
    return (b->at[0] - a->at[0]) * (c->at[1] - a->at[1]) -
           (b->at[1] - a->at[1]) * (c->at[0] - a->at[0]);
}

static double turn_at(const polygon_corner *ring, uint32_t corner)
{
    return turn(&ring[ring[corner].before], &ring[corner], &ring[ring[corner].after]);
}

static bool coincide(const polygon_corner *a, const polygon_corner *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

/* Drops the normal's longest axis, which is exact, and orders the others to turn left. */
static void flatten(const vertex_arrays *vertices, const uint32_t *fan, uint32_t count, vec3 normal,
                    polygon_corner *ring)
{
    const double along[3] = {normal.x, normal.y, normal.z};
    int axis = fabs(along[1]) > fabs(along[0]) ? 1 : 0;
    axis = fabs(along[2]) > fabs(along[axis]) ? 2 : axis;
    const int u = (axis + (along[axis] > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t vertex = i < 2 ? fan[i] : fan[3 * (size_t)(i - 2) + 2];
        const float *position = vertex_value(vertices, VERTEX_POSITION, vertex);
        ring[i] = (polygon_corner){.at = {position[u], position[v]},
                                   .vertex = vertex,
                                   .before = (i > 0 ? i : count) - 1,
                                   .after = i + 1 < count ? i + 1 : 0};
    }
}

static size_t cell_along(const clipper *job, int axis, double at)
{
    return (size_t)math_clamp((at - job->low[axis]) * job->cells_per_unit[axis], 0, job->side - 1);
}

static void fill_grid(clipper *job, uint32_t count)
{
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            low = math_min(low, job->ring[i].at[axis]);
            high = math_max(high, job->ring[i].at[axis]);
        }
        job->low[axis] = low;
        job->cells_per_unit[axis] = job->side / (high - low);
    }
    memset(job->cells, 0xff, (size_t)job->side * job->side * sizeof *job->cells);
    for (uint32_t i = 0; i < count; i++) {
        if (turn_at(job->ring, i) > 0)
            continue;
        polygon_corner *corner = &job->ring[i];
        uint32_t *cell = &job->cells[cell_along(job, 1, corner->at[1]) * job->side +
                                     cell_along(job, 0, corner->at[0])];
        corner->next_in_cell = *cell;
        *cell = i;
    }
}

static bool cell_spoils(clipper *job, uint32_t first, const polygon_corner *const ear[3])
{
    job->steps_left--;
    for (uint32_t i = first; i != NO_INDEX; i = job->ring[i].next_in_cell) {
        const polygon_corner *other = &job->ring[i];
        job->steps_left--;
        if (!other->is_clipped && turn(ear[0], ear[1], other) >= 0 &&
            turn(ear[1], ear[2], other) >= 0 && turn(ear[2], ear[0], other) >= 0 &&
            !coincide(other, ear[0]) && !coincide(other, ear[1]) && !coincide(other, ear[2]))
            return true;
    }
    return false;
}

static bool is_ear(clipper *job, uint32_t corner)
{
    const polygon_corner *tip = &job->ring[corner];
    const polygon_corner *const ear[3] = {&job->ring[tip->before], tip, &job->ring[tip->after]};
    job->steps_left--;
    if (turn(ear[0], tip, ear[2]) <= 0) /* A repeated corner can go at no cost. */
        return coincide(tip, ear[0]) || coincide(tip, ear[2]) || coincide(ear[0], ear[2]);

    size_t low[2], high[2];
    for (int axis = 0; axis < 2; axis++) {
        const double a = ear[0]->at[axis], b = tip->at[axis], c = ear[2]->at[axis];
        low[axis] = cell_along(job, axis, math_min(a, math_min(b, c)));
        high[axis] = cell_along(job, axis, math_max(a, math_max(b, c)));
    }
    for (size_t row = low[1]; row <= high[1]; row++)
        for (size_t column = low[0]; column <= high[0]; column++)
            if (cell_spoils(job, job->cells[row * job->side + column], ear))
                return false;
    return true;
}

static void clip_ears(clipper *job, uint32_t count, uint32_t *triangles)
{
    polygon_corner *ring = job->ring;
    uint32_t corner = 1;
    for (uint32_t left = count; left > 2; left--) {
        /* A polygon that crosses itself may have no ear; then any corner has to do. */
        for (uint32_t tried = 0; tried < left && job->steps_left > 0 && !is_ear(job, corner);
             tried++)
            corner = ring[corner].after;
        polygon_corner *tip = &ring[corner];
        *triangles++ = ring[tip->before].vertex;
        *triangles++ = tip->vertex;
        *triangles++ = ring[tip->after].vertex;
        tip->is_clipped = true;
        ring[tip->before].after = tip->after;
        ring[tip->after].before = tip->before;
        /* Skipping a corner keeps the ears small, and so quick to test. */
        corner = ring[tip->after].after;
    }
}

static bool fan_folds(const vertex_arrays *vertices, const uint32_t *fan, uint32_t triangle_count,
                      vec3 *normal)
{
    *normal = (vec3){};
    for (size_t i = 0; i < triangle_count; i++)
        *normal = vec3_add(*normal, triangle_cross(vertices, fan + 3 * i));
    for (size_t i = 0; i < triangle_count; i++)
        if (vec3_dot(*normal, triangle_cross(vertices, fan + 3 * i)) < 0)
            return true;
    return false;
}

polygon_outcome polygon_mend_fan(const vertex_arrays *vertices, uint32_t *triangles,
                                 uint32_t triangle_count, polygon_scratch *scratch)
{
    vec3 normal;
    if (!fan_folds(vertices, triangles, triangle_count, &normal))
        return POLYGON_DONE;

    const uint32_t count = triangle_count + 2, side = (uint32_t)sqrt(count);
    if (!ARRAY_RESERVE(scratch->ring, count) || !ARRAY_RESERVE(scratch->cells, count))
        return POLYGON_OUT_OF_MEMORY;
    clipper job = {.ring = scratch->ring.items,
                   .cells = scratch->cells.items,
                   .side = side,
                   .steps_left = (int64_t)STEPS_PER_CORNER * count};
    flatten(vertices, triangles, count, normal, job.ring);
    fill_grid(&job, count);
    clip_ears(&job, count, triangles);
    return job.steps_left > 0 ? POLYGON_DONE : POLYGON_TOO_INTRICATE;
}

void polygon_scratch_release(polygon_scratch *scratch)
{
    free(scratch->ring.items);
    free(scratch->cells.items);
}
