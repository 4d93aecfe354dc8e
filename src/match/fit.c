/* A permutation fits if every vertex of each figure lies on the other, and so does every face that
 * is not part of a polygon that they both have. */
#include "match/fit.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { BLOCK = 4096 };

/* One figure's vertices or faces being looked for in the other. */
typedef struct scan {
    figure_pair *pair;
    int side;
    const figure *own, *other;
    chiral_transform other_from_own;
    _Atomic uint32_t stray; /* One that is not there, or NO_INDEX. */
} scan;

static spot carry(const scan *job, vec3 point)
{
    return spot_from_vec3(chiral_transform_direction(&job->other_from_own, point));
}

/* `partner` gets NO_INDEX for a vertex that lies on a face, as one does that only divides it. */
static bool place_vertex(const scan *job, uint32_t vertex, uint32_t *partner, float *distance)
{
    const spot at = carry(job, vec3_from_floats(job->own->vertices[vertex].xyz));
    *partner = figure_nearest_vertex(job->other, at, job->pair->tolerance, distance);
    if (*partner == NO_INDEX)
        *distance = (float)figure_face_distance(job->other, at, job->pair->tolerance);
    return *distance < INFINITY;
}

/* B's vertices take the names of A's, which are their indices, or else new ones. Then each of A's
 * that was not chosen takes the name of the nearest of B's. */
static void place_vertices(void *context, size_t begin, size_t end)
{
    scan *job = context;
    figure_pair *pair = job->pair;
    uint32_t *names = pair->names[job->side];
    for (uint32_t i = (uint32_t)begin; i < end && job->stray == NO_INDEX; i++) {
        uint32_t partner;
        if (job->side == 0 && names[i] != NO_INDEX)
            continue;
        if (!place_vertex(job, i, &partner, &pair->distances[job->side][i]))
            job->stray = i;
        else if (job->side == 0)
            names[i] = partner == NO_INDEX ? i : pair->names[1][partner];
        else
            names[i] = partner == NO_INDEX ? job->other->vertex_count + i : partner;
    }
}

static bool run_scan(scan *job, uint32_t count, pool_range_task *task)
{
    job->stray = NO_INDEX;
    pool_run_ranges(job->pair->pool, count, BLOCK, task, job);
    return job->stray == NO_INDEX;
}

static bool scan_vertices(scan *job)
{
    if (run_scan(job, job->own->vertex_count, place_vertices))
        return true;
    job->pair->witnesses[job->side] = job->stray;
    return false;
}

static void note_chosen_vertices(figure_pair *pair)
{
    const uint32_t count = pair->figures[0].vertex_count;
    for (uint32_t i = 0; i < count; i++)
        pair->names[0][i] = NO_INDEX;
    for (uint32_t i = 0; i < pair->figures[1].vertex_count; i++) {
        const uint32_t chosen = pair->names[1][i];
        if (chosen < count) {
            pair->names[0][chosen] = chosen;
            pair->distances[0][chosen] = pair->distances[1][i];
        }
    }
}

static bool vertices_fit(scan scans[2], double *deviation)
{
    figure_pair *pair = scans->pair;
    for (int side = 0; side < 2; side++) {
        uint32_t partner;
        float distance;
        if (!place_vertex(&scans[side], pair->witnesses[side], &partner, &distance))
            return false;
    }
    if (!scan_vertices(&scans[1]))
        return false;
    note_chosen_vertices(pair);
    if (!scan_vertices(&scans[0]))
        return false;

    double mean = 0;
    for (int side = 0; side < 2; side++) {
        const uint32_t count = pair->figures[side].vertex_count;
        double sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            sum += pair->distances[side][i];
            *deviation = math_max(*deviation, pair->distances[side][i]);
        }
        mean = math_max(mean, sum / count);
    }
    return !pair->expects_even_noise || *deviation <= EXACT_TOLERANCE + 10 * mean;
}

static double longest_edge(const figure *shape, uint32_t face)
{
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        const vec3 edge =
            vec3_sub(figure_corner(shape, face, i), figure_corner(shape, face, i < 2 ? i + 1 : 0));
        squared = math_max(squared, vec3_dot(edge, edge));
    }
    return sqrt(squared);
}

/* A hole may be too small for any of the other figure's centroids to fall in it. So where a surface
 * ends at one of this face's edges, the other must end too. */
static bool ends_alike(const scan *job, uint32_t face, vec3 cross)
{
    const double tolerance = job->pair->tolerance;
    const vec3 any_side = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        const vec3 from = figure_corner(job->own, face, i),
                   to = figure_corner(job->own, face, i < 2 ? i + 1 : 0);
        const vec3 outward = vec3_normalize(vec3_cross(vec3_sub(to, from), cross));
        const vec3 beyond =
            vec3_add(vec3_scale(vec3_add(from, to), 0.5), vec3_scale(outward, 4 * tolerance));
        if (!figure_sides_at(job->own, spot_from_vec3(beyond), 3 * tolerance, any_side) &&
            figure_sides_at(job->other, carry(job, beyond), tolerance, any_side))
            return false;
    }
    return true;
}

static void place_faces(void *context, size_t begin, size_t end)
{
    scan *job = context;
    const double tolerance = job->pair->tolerance;
    uint8_t *sides = job->pair->sides[job->side];
    for (uint32_t face = (uint32_t)begin; face < end && job->stray == NO_INDEX; face++) {
        /* A face this small is where its vertices are. */
        if (sides[face] || longest_edge(job->own, face) < 2 * tolerance)
            continue;
        const vec3 cross = figure_cross(job->own, face);
        sides[face] = (uint8_t)figure_sides_at(
            job->other, carry(job, figure_centroid(job->own, face)), tolerance,
            chiral_transform_direction(&job->other_from_own, cross));
        if (!sides[face] || !ends_alike(job, face, cross))
            job->stray = face;
    }
}

/* Noise may have turned a face over that is thinner than itself, so such a one has no say. */
static void weigh_sides(const figure_pair *pair, figure_fit *fit)
{
    const figure *b = &pair->figures[1];
    const double least_height = 4 * fit->deviation + EXACT_TOLERANCE / 4;
    for (uint32_t face = 0; face < b->face_count; face++) {
        const unsigned sides = pair->sides[1][face] & ~SIDE_PRESENT;
        const double area = vec3_length(figure_cross(b, face));
        if ((sides == SIDE_SAME || sides == SIDE_OPPOSITE) &&
            area > least_height * longest_edge(b, face))
            *(sides == SIDE_SAME ? &fit->same_area : &fit->opposite_area) += area;
    }
}

static bool boxes_fit(const scan *job)
{
    const spot sides = carry(job, vec3_from_floats(job->own->half_sides.xyz));
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(fabsf(sides.xyz[axis]) - job->other->half_sides.xyz[axis]) > job->pair->tolerance)
            return false;
    return true;
}

bool pair_try(figure_pair *pair, const chiral_transform *b_from_a, figure_fit *fit)
{
    const figure *a = &pair->figures[0], *b = &pair->figures[1];
    scan scans[] = {{pair, 0, a, b, .other_from_own = *b_from_a}, {pair, 1, b, .other = a}};
    chiral_transform_invert(b_from_a, &scans[1].other_from_own);
    *fit = (figure_fit){};
    fit->fits = boxes_fit(scans) && vertices_fit(scans, &fit->deviation);
    if (!fit->fits || a->face_count == 0)
        return true;
    if (!pair_match_patches(pair, chiral_transform_determinant(b_from_a) < 0))
        return false;
    fit->fits = run_scan(&scans[0], a->face_count, place_faces) &&
                run_scan(&scans[1], b->face_count, place_faces);
    if (fit->fits)
        weigh_sides(pair, fit);
    return true;
}

bool pair_prepare(figure_pair *pair)
{
    const bool has_cloud = pair->figures[0].face_count == 0 || pair->figures[1].face_count == 0;
    for (int side = 0; side < 2; side++) {
        figure *shape = &pair->figures[side];
        if (has_cloud) {
            shape->face_tree.count = shape->face_count = 0;
            shape->bulge = 0;
        }
        pair->names[side] = memory_allocate(shape->vertex_count, sizeof **pair->names);
        pair->distances[side] = memory_allocate(shape->vertex_count, sizeof **pair->distances);
        pair->sides[side] = memory_allocate(shape->face_count + 1, sizeof **pair->sides);
        if (!pair->names[side] || !pair->distances[side] || !pair->sides[side])
            return false;
    }
    return true;
}

void pair_release(figure_pair *pair)
{
    for (int side = 0; side < 2; side++) {
        figure_release(&pair->figures[side]);
        free(pair->names[side]);
        free(pair->distances[side]);
        free(pair->sides[side]);
    }
}
