/* Recognising the same polygons under another triangulation, flat or not.
 *
 * An edge that only one figure has must be a diagonal, so the faces on it are joined into a patch.
 * Two patches with the same outline are one polygon. Where the triangulations agree, each patch is
 * a single triangle.
 *
 * Two polygons that share three corners can share a diagonal too, which then passes for an edge. So
 * a second round joins all the neighbours among the faces that are left, and compares again. */
#include "match/fit.h"

#include "base/union_find.h"

#include <stdlib.h>
#include <string.h>

/* A patch's flatness is its area as seen from its front, over its true area. Swapping the diagonal
 * across a box's edge gives 0.71 and cuts a piece off, which must not pass. Yet modelled quads fold
 * as far as 0.57, so sharp folds pass where they are few among gentle ones. */
static constexpr double GENTLE_FOLD = 0.999;
static constexpr double SHARP_FOLD = 0.75;
static constexpr double SHARPEST_FOLD = 0.4;

typedef struct edge_end {
    uint32_t name, face;
} edge_end;

/* The faces of both figures are numbered together, A's first. */
typedef struct patchwork {
    const figure_pair *pair;
    uint32_t first_of_b, face_count, name_count;
    bool is_mirrored, is_second_round;
    double least_flatness;
    uint32_t *roots;       /* A union-find forest, in which a face's parent is never a later one. */
    struct patch *patches; /* By root. */
    uint64_t *outlines;    /* A hash table. */
    size_t slot_count;
} patchwork;

/* Zero until the face has found its twin. */
static uint8_t *sides_of(const patchwork *work, uint32_t face)
{
    const bool is_b = face >= work->first_of_b;
    return &work->pair->sides[is_b][is_b ? face - work->first_of_b : face];
}

static void name_corners(const patchwork *work, uint32_t face, uint32_t names[3])
{
    const bool is_b = face >= work->first_of_b;
    const uint32_t *corners =
        work->pair->figures[is_b].corners + 3 * (size_t)(is_b ? face - work->first_of_b : face);
    for (int i = 0; i < 3; i++)
        names[i] = work->pair->names[is_b][corners[i]];
}

static void join(uint32_t *roots, uint32_t one, uint32_t other)
{
    one = union_find_root(roots, one);
    other = union_find_root(roots, other);
    roots[one > other ? one : other] = one > other ? other : one;
}

/* Files each edge under its lower name, in the order of the faces. With no `edges`, counts them. */
static void file_edges(const patchwork *work, uint32_t *places, edge_end *edges)
{
    for (uint32_t face = 0; face < work->face_count; face++) {
        if (*sides_of(work, face))
            continue;
        uint32_t names[4];
        name_corners(work, face, names);
        names[3] = names[0];
        for (int i = 0; i < 3; i++) {
            const uint32_t low = names[i] < names[i + 1] ? names[i] : names[i + 1];
            const uint32_t place = places[low]++;
            if (edges)
                edges[place] = (edge_end){names[i] ^ names[i + 1] ^ low, face};
        }
    }
}

/* The first and last faces on an edge. As A's come first, they tell which figures have it. */
typedef struct edge_faces {
    uint32_t first, last;
} edge_faces;

static void join_at_name(patchwork *work, uint32_t name, const edge_end *edges, uint32_t count,
                         edge_faces *by_name)
{
    for (uint32_t i = 0; i < count; i++) {
        by_name[edges[i].name].last = edges[i].face;
        by_name[edges[count - 1 - i].name].first = edges[count - 1 - i].face;
    }
    for (uint32_t i = 0; i < count; i++) {
        const edge_faces faces = by_name[edges[i].name];
        const bool is_shared = faces.first < work->first_of_b && faces.last >= work->first_of_b;
        if ((!is_shared || work->is_second_round) && edges[i].name != name)
            join(work->roots, edges[i].face,
                 edges[i].face < work->first_of_b ? faces.first : faces.last);
    }
}

static bool join_across_diagonals(patchwork *work, edge_end *edges)
{
    uint32_t *places = memory_allocate_zeroed(work->name_count, sizeof *places);
    edge_faces *by_name = memory_allocate(work->name_count, sizeof *by_name);
    const bool has_memory = places && by_name;
    if (has_memory) {
        for (uint32_t face = 0; face < work->face_count; face++)
            work->roots[face] = face;
        file_edges(work, places, nullptr);
        for (uint32_t name = 0, total = 0; name < work->name_count; name++) {
            total += places[name];
            places[name] = total - places[name];
        }
        file_edges(work, places, edges);
        for (uint32_t name = 0, first = 0; name < work->name_count; first = places[name++])
            join_at_name(work, name, edges + first, places[name] - first, by_name);
    }
    free(places);
    free(by_name);
    return has_memory;
}

typedef struct patch {
    uint64_t outline;
    float cross[3], area;
} patch;

/* Those of one figure. Leaves each face pointing straight at its root. */
static void measure_patches(void *context, size_t is_b, uint32_t)
{
    const patchwork *work = context;
    const uint32_t end = is_b ? work->face_count : work->first_of_b;
    for (uint32_t face = is_b ? work->first_of_b : 0; face < end; face++) {
        if (*sides_of(work, face))
            continue;
        const uint32_t root = work->roots[face] = work->roots[work->roots[face]];
        patch *sums = &work->patches[root];
        if (root == face)
            *sums = (patch){};
        uint32_t names[3];
        name_corners(work, face, names);
        const uint64_t outline = edge_signature(names[0], names[1]) +
                                 edge_signature(names[1], names[2]) +
                                 edge_signature(names[2], names[0]);
        /* Fronts stay outside under a mirror, which takes the other winding. */
        sums->outline += is_b && work->is_mirrored ? -outline : outline;
        const vec3 cross =
            figure_cross(&work->pair->figures[is_b], is_b ? face - work->first_of_b : face);
        vec3_to_floats(vec3_add(vec3_from_floats(sums->cross), cross), sums->cross);
        sums->area += (float)vec3_length(cross);
    }
}

static bool is_flatter(const patch *polygon, double flatness)
{
    const vec3 cross = vec3_from_floats(polygon->cross);
    return vec3_dot(cross, cross) >= flatness * flatness * polygon->area * polygon->area;
}

static double choose_least_flatness(const patchwork *work)
{
    const patch *patches = work->patches;
    size_t gentle = 0, sharp = 0;
    for (uint32_t face = 0; face < work->face_count; face++)
        if (work->roots[face] == face && !is_flatter(&patches[face], GENTLE_FOLD))
            ++*(is_flatter(&patches[face], SHARP_FOLD) ? &gentle : &sharp);
    return gentle > 2 * sharp ? SHARPEST_FOLD : SHARP_FOLD;
}

/* An entry of the table of outlines is one that runs either way, with these in its low bits. */
enum { SEEN_BITS = 5, SEEN_FLAT = 1 << 4 };

static unsigned seen_bit(bool is_b, bool is_backwards)
{
    return 1U << (2 * is_b + is_backwards);
}

static bool runs_backwards(const patch *polygon)
{
    return polygon->outline >> 63;
}

static uint64_t outline_entry(const patch *polygon)
{
    return (runs_backwards(polygon) ? -polygon->outline : polygon->outline) << SEEN_BITS;
}

static size_t home_slot(const patch *polygon, size_t slot_count)
{
    return (outline_entry(polygon) >> 32) * slot_count >> 32;
}

static uint64_t *find_outline(uint64_t *table, size_t slot_count, const patch *polygon)
{
    const uint64_t entry = outline_entry(polygon);
    size_t slot = home_slot(polygon, slot_count);
    while (table[slot] != 0 && (table[slot] ^ entry) >> SEEN_BITS != 0)
        slot = slot + 1 < slot_count ? slot + 1 : 0;
    return &table[slot];
}

static unsigned twin_sides(const patch *polygon, bool is_b, uint64_t seen)
{
    const bool is_backwards = runs_backwards(polygon);
    const unsigned sides = (seen & seen_bit(!is_b, is_backwards) ? SIDE_SAME : 0) |
                           (seen & seen_bit(!is_b, !is_backwards) ? SIDE_OPPOSITE : 0);
    return sides && polygon->outline != 0 && (seen & SEEN_FLAT) ? sides | SIDE_PRESENT : 0;
}

/* Finding a slot is a cache miss, so the one for a later face before `end` is asked for early. */
static uint64_t *face_outline(const patchwork *work, uint32_t face, size_t end)
{
    const uint32_t later = face + 32;
    if (later < end && !*sides_of(work, later))
        __builtin_prefetch(
            &work->outlines[home_slot(&work->patches[work->roots[later]], work->slot_count)]);
    return find_outline(work->outlines, work->slot_count, &work->patches[work->roots[face]]);
}

static void note_twins(void *context, size_t begin, size_t end)
{
    const patchwork *work = context;
    for (uint32_t face = (uint32_t)begin; face < end; face++)
        if (!*sides_of(work, face))
            *sides_of(work, face) =
                (uint8_t)twin_sides(&work->patches[work->roots[face]], face >= work->first_of_b,
                                    *face_outline(work, face, end));
}

/* Only one of a polygon's triangulations need be flat; a careless one may fold over itself. */
static bool find_twins(patchwork *work, size_t face_count)
{
    enum { BLOCK = 1 << 14 };
    work->slot_count = face_count + face_count / 2 + 1;
    work->outlines = memory_allocate_zeroed(work->slot_count, sizeof *work->outlines);
    if (!work->outlines)
        return false;
    for (uint32_t face = 0; face < work->face_count; face++) {
        if (*sides_of(work, face) || work->roots[face] != face)
            continue;
        const patch *polygon = &work->patches[face];
        *face_outline(work, face, work->face_count) |=
            outline_entry(polygon) | seen_bit(face >= work->first_of_b, runs_backwards(polygon)) |
            (is_flatter(polygon, work->least_flatness) ? SEEN_FLAT : 0);
    }
    pool_run_ranges(work->pair->pool, work->face_count, BLOCK, note_twins, work);
    free(work->outlines);
    return true;
}

/* `scratch` holds each face's three edges, and after that its patch. */
static bool run_round(patchwork *work, void *scratch)
{
    size_t left = 0;
    for (uint32_t face = 0; face < work->face_count; face++)
        left += !*sides_of(work, face);
    if (left == 0)
        return true;
    if (!join_across_diagonals(work, scratch))
        return false;
    work->patches = scratch;
    pool_run(work->pair->pool, 2, measure_patches, work);
    if (!work->is_second_round)
        work->least_flatness = choose_least_flatness(work);
    return find_twins(work, left);
}

bool pair_match_patches(figure_pair *pair, bool is_mirrored)
{
    static_assert(sizeof(patch) == 3 * sizeof(edge_end), "they share their memory");
    const figure *a = &pair->figures[0], *b = &pair->figures[1];
    patchwork work = {pair, a->face_count, a->face_count + b->face_count,
                      a->vertex_count + b->vertex_count, .is_mirrored = is_mirrored};
    memset(pair->sides[0], 0, a->face_count);
    memset(pair->sides[1], 0, b->face_count);
    work.roots = memory_allocate(work.face_count, sizeof *work.roots);
    void *scratch = memory_allocate(work.face_count, sizeof(patch));
    bool done = work.roots && scratch && run_round(&work, scratch);
    work.is_second_round = true;
    done = done && run_round(&work, scratch);
    free(work.roots);
    free(scratch);
    return done;
}
