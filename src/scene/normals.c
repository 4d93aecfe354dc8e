/* The triangles round a place form a fan. Blades of the fan that share a smooth edge form a sheet,
 * and each sheet gets the weighted mean of its blades' normals. gentle.c first settles the places
 * that are plainly one sheet. */
#include "scene/normals.h"

#include "scene/gentle.h"
#include "scene/splits.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 1 << 12,
    FANS_FETCHED = 64,
    BLADES_FETCHED = 6,
    BLADES_PER_EDGE = 4, /* Those compared: enough for two sheets back to back. */
    COPIES_SEARCHED = 8,
};

/* The crease angles avoid those of regular polygons, where rounding would decide. A scan's noise
 * makes steep edges that are not creases. */
static constexpr double MACHINED_CREASE_DEGREES = 32;
static constexpr double SCANNED_CREASE_DEGREES = 76;
static constexpr double GROUPED_CREASE_DEGREES = 170;

typedef struct fan_blade {
    uint32_t corner;
    uint32_t sheet;        /* A blade nearer the sheet's first, which names itself. */
    uint32_t ends[2];      /* The places at the far ends of the edges that leave and arrive. */
    uint32_t same_edge[2]; /* An earlier 2·blade + side with the same end, or NO_INDEX. */
    vec3 normal;
    double degrees;
    vec3 sum;       /* Of the sheet, in its first blade, */
    bool is_curved; /* which also says whether its blades' normals differ. */
} fan_blade;

typedef struct fan_scratch {
    ARRAY(fan_blade) blades;
    ARRAY(uint32_t) edges; /* A hash table from an end to the last 2·blade + side that has it. */
} fan_scratch;

typedef struct smoother {
    triangle_mesh mesh;
    surface_kind kind;
    fan_set fans;        /* At the places that are not gentle. */
    surface_flat *flats; /* Of the fans' faces; null unless the surface is machined. */
    double crease_cosine, grouped_cosine;
    float *normals; /* Of each vertex; zero until it is set. */
    block_splits *splits;
    atomic_bool out_of_memory;
} smoother;

static uint32_t group_of(const smoother *job, uint32_t corner)
{
    return smoothing_group(&job->mesh, job->fans.triangles[corner / 3]);
}

static double crease_cosine(const smoother *job, uint32_t corner)
{
    return group_of(job, corner) == SMOOTHING_BY_ANGLE ? job->crease_cosine : job->grouped_cosine;
}

/* Squaring a flat's area lets it overrule the narrow facets of a fillet, and so stay flat. */
static double face_weight(const smoother *job, const fan_face *face)
{
    const double area = face_area(face);
    return job->kind.is_machined ? area * area : area;
}

static bool collect_blades(const fan_set *fans, uint32_t place, fan_scratch *fan)
{
    fan->blades.count = 0;
    for (uint32_t corner = fans->first_corner[place]; corner != NO_INDEX;
         corner = fans->next_corner[corner]) {
        if (!ARRAY_RESERVE(fan->blades, fan->blades.count + 1))
            return false;
        const uint32_t side = corner % 3, *vertices = face_vertices(fans, corner / 3);
        fan_blade *blade = &fan->blades.items[fan->blades.count];
        blade->corner = corner;
        blade->sheet = (uint32_t)fan->blades.count++;
        for (uint32_t k = 0; k < 2; k++)
            blade->ends[k] = place_of(fans->mesh, vertices[(side + 1 + k) % 3]);
        blade->normal = vec3_from_floats(fans->faces[corner / 3].normal);
        blade->sum = (vec3){};
        blade->is_curved = false;
    }
    return true;
}

static fan_blade *sheet_of(fan_blade *blades, uint32_t blade)
{
    while (blades[blade].sheet != blade)
        blade = blades[blade].sheet = blades[blades[blade].sheet].sheet;
    return &blades[blade];
}

/* `a` and `b` are 2·blade + side. */
static void join_if_smooth(const smoother *job, fan_blade *blades, uint32_t a, uint32_t b)
{
    const fan_blade *one = &blades[a / 2], *other = &blades[b / 2];
    const uint32_t group = group_of(job, one->corner);
    /* Neighbours run along their edge in opposite directions, unless one is wound backwards. */
    const double cosine = vec3_dot(one->normal, other->normal) * (a % 2 == b % 2 ? -1 : 1);
    if (group == SMOOTHING_OFF || group != group_of(job, other->corner) ||
        cosine < crease_cosine(job, one->corner) ||
        (group == SMOOTHING_BY_ANGLE && job->flats &&
         flats_meet_at_design_edge(&job->fans, &job->kind, job->flats, one->corner / 3,
                                   other->corner / 3, cosine)))
        return;
    fan_blade *first = sheet_of(blades, a / 2), *second = sheet_of(blades, b / 2);
    first->sheet = second->sheet = first < second ? first->sheet : second->sheet;
}

static bool find_sheets(const smoother *job, fan_scratch *fan)
{
    fan_blade *blades = fan->blades.items;
    const size_t slot_count = 4 * fan->blades.count;
    if (!ARRAY_RESERVE(fan->edges, slot_count) || !fan->edges.items)
        return false;
    uint32_t *slots = memset(fan->edges.items, 0xff, slot_count * sizeof *slots);
    for (uint32_t edge = 0; edge < 2 * fan->blades.count; edge++) {
        const uint32_t end = blades[edge / 2].ends[edge % 2];
        size_t slot = (uint64_t)(end * 0x9e3779b9U) * slot_count >> 32;
        while (slots[slot] != NO_INDEX && blades[slots[slot] / 2].ends[slots[slot] % 2] != end)
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        uint32_t other = blades[edge / 2].same_edge[edge % 2] = slots[slot];
        slots[slot] = edge;
        for (int i = 1; i < BLADES_PER_EDGE && other != NO_INDEX; i++) {
            join_if_smooth(job, blades, edge, other);
            other = blades[other / 2].same_edge[other % 2];
        }
    }
    return true;
}

/* Weighting by the blade's angle makes the mean the same however a face was cut into triangles
 * (Thürmer and Wüthrich, "Computing vertex normals from polygonal facets", 1998). In a flat sheet
 * any weights give the same mean. Points every blade straight at its sheet's first. */
static void measure_angles(const vertex_arrays *vertices, uint32_t place, fan_scratch *fan)
{
    fan_blade *blades = fan->blades.items, *end = blades + fan->blades.count;
    for (fan_blade *blade = blades; blade < end; blade++) {
        fan_blade *first = &blades[blade->sheet = blades[blade->sheet].sheet];
        const vec3 difference = vec3_sub(blade->normal, first->normal);
        first->is_curved |= vec3_dot(difference, difference) > 0;
        blade->degrees = 1;
    }
    const vec3 hub = vertex_position(vertices, place);
    for (fan_blade *blade = blades; blade < end; blade++) {
        if (!blades[blade->sheet].is_curved)
            continue;
        const vec3 leaving = vec3_sub(vertex_position(vertices, blade->ends[0]), hub);
        const vec3 arriving = vec3_sub(vertex_position(vertices, blade->ends[1]), hub);
        blade->degrees = atan2_degrees(vec3_dot(vec3_cross(leaving, arriving), blade->normal),
                                       vec3_dot(leaving, arriving));
    }
}

static void add_to_sheet(const smoother *job, const fan_blade *blade, vec3 *sum)
{
    const double weight = blade->degrees * face_weight(job, &job->fans.faces[blade->corner / 3]);
    /* The margin keeps rounding from turning a blade at a right angle over. */
    const double along = vec3_dot(*sum, blade->normal);
    const bool backwards = along < 0 && along * along > 0.25 * vec3_dot(*sum, *sum);
    *sum = vec3_add(*sum, vec3_scale(blade->normal, backwards ? -weight : weight));
}

static bool same_normal(const float a[3], const float b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* The first normal that a vertex is given is its own; each other one needs a copy of it. */
static inline __attribute__((always_inline)) bool give_normal(const smoother *job, uint32_t corner,
                                                              vec3 normal, block_splits *splits)
{
    const uint32_t mesh_corner = 3 * job->fans.triangles[corner / 3] + corner % 3;
    const uint32_t source = job->mesh.corners[mesh_corner];
    const float wanted[3] = {(float)normal.x, (float)normal.y, (float)normal.z};
    float *own = job->normals + 3 * (size_t)source;
    if (floats_are_zero(own)) {
        vec3_to_floats(normal, own);
        return true;
    }
    if (same_normal(own, wanted))
        return true;

    const size_t count = splits->copies.count;
    for (size_t copy = count; copy-- > splits->earlier_copies && count - copy <= COPIES_SEARCHED;) {
        const vertex_copy *made = &splits->copies.items[copy];
        if (same_normal(made->normal, wanted) && made->source == source)
            return ARRAY_PUSH(splits->moves, (corner_move){mesh_corner, (uint32_t)copy});
    }
    return ARRAY_PUSH(splits->copies, (vertex_copy){source, {wanted[0], wanted[1], wanted[2]}}) &&
           ARRAY_PUSH(splits->moves, (corner_move){mesh_corner, (uint32_t)count});
}

static bool smooth_creased_fan(const smoother *job, uint32_t place, fan_scratch *fan,
                               block_splits *splits)
{
    if (!collect_blades(&job->fans, place, fan) || !find_sheets(job, fan))
        return false;
    fan_blade *blades = fan->blades.items;
    measure_angles(job->mesh.vertices, place, fan);
    for (uint32_t i = 0; i < fan->blades.count; i++)
        add_to_sheet(job, &blades[i], &blades[blades[i].sheet].sum);
    for (uint32_t i = 0; i < fan->blades.count; i++) {
        if (blades[i].sheet == i)
            blades[i].sum = vec3_normalize(blades[i].sum);
        const vec3 mean = blades[blades[i].sheet].sum;
        const double cosine = vec3_dot(mean, blades[i].normal);
        /* A sheet can curl further than any of its edges bends, as at the tip of a cone. */
        const bool strays = !(fabs(cosine) > math_max(crease_cosine(job, blades[i].corner), 0));
        const vec3 normal = strays ? blades[i].normal : vec3_scale(mean, cosine < 0 ? -1 : 1);
        if (!give_normal(job, blades[i].corner, normal, splits))
            return false;
    }
    return true;
}

static bool is_faceted(const smoother *job, uint32_t place)
{
    uint32_t corner = job->fans.first_corner[place];
    while (corner != NO_INDEX && group_of(job, corner) == SMOOTHING_OFF)
        corner = job->fans.next_corner[corner];
    return corner == NO_INDEX;
}

static bool smooth_fan(const smoother *job, uint32_t place, fan_scratch *fan, block_splits *splits)
{
    const fan_set *fans = &job->fans;
    if (!is_faceted(job, place))
        return smooth_creased_fan(job, place, fan, splits);
    for (uint32_t corner = fans->first_corner[place]; corner != NO_INDEX;
         corner = fans->next_corner[corner]) {
        const vec3 normal = vec3_from_floats(fans->faces[corner / 3].normal);
        /* Adding zero turns -0 into 0, as a sum does. */
        if (!give_normal(job, corner, vec3_normalize(vec3_add(normal, (vec3){})), splits))
            return false;
    }
    return true;
}

/* Walking one fan waits for memory at every step. Walking many in step overlaps those waits. */
static void fetch_fans(const fan_set *fans, const uint32_t *places, size_t count)
{
    uint32_t corners[FANS_FETCHED];
    for (size_t i = 0; i < count; i++)
        corners[i] = fans->first_corner[places[i]];
    for (int blade = 0; blade < BLADES_FETCHED; blade++) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t corner = corners[i] == NO_INDEX ? 0 : corners[i];
            __builtin_prefetch(&fans->faces[corner / 3]);
            __builtin_prefetch(face_vertices(fans, corner / 3));
            corners[i] = fans->next_corner[corner];
        }
    }
}

static void smooth_places(void *context, size_t begin, size_t end)
{
    smoother *job = context;
    fan_scratch fan = {};
    block_splits splits = {};
    bool done = true;
    for (uint32_t next = (uint32_t)begin; next < end && done;) {
        uint32_t places[FANS_FETCHED] = {};
        size_t count = 0;
        for (; next < end && count < FANS_FETCHED; next++) {
            places[count] = next;
            count += job->fans.first_corner[next] != NO_INDEX;
        }
        fetch_fans(&job->fans, places, count);
        for (size_t i = 0; i < count && done; i++) {
            splits.earlier_copies = splits.copies.count;
            done = smooth_fan(job, places[i], &fan, &splits);
        }
    }
    job->splits[begin / BLOCK] = splits;
    if (!done)
        job->out_of_memory = true;
    free(fan.blades.items);
    free(fan.edges.items);
}

/* Moves the generated normals into the vertices, where those have none, and makes the copies. */
static bool apply(smoother *job, size_t block_count, thread_pool *pool)
{
    vertex_arrays *vertices = job->mesh.vertices;
    float *given = vertices->values[VERTEX_NORMAL];
    for (size_t i = 0; given && i < 3 * (size_t)vertices->count; i += 3)
        if (!floats_are_zero(given + i))
            memcpy(job->normals + i, given + i, 3 * sizeof *given);
    vertices->values[VERTEX_NORMAL] = job->normals;
    job->normals = given;
    return splits_apply(job->splits, block_count, given, vertices, job->mesh.corners, pool);
}

static bool smooth_all(smoother *job, thread_pool *pool)
{
    const size_t count = job->mesh.vertices->count;
    const bool is_machined = job->kind.is_machined;
    const double crease = is_machined ? MACHINED_CREASE_DEGREES : SCANNED_CREASE_DEGREES;
    job->crease_cosine = cos_degrees(crease);
    job->grouped_cosine = cos_degrees(GROUPED_CREASE_DEGREES);
    atomic_bool *is_creased = memory_allocate_zeroed(count, sizeof *is_creased);
    const bool ready = is_creased &&
                       gentle_normals(&job->mesh, &job->kind, cos_degrees(crease / 2), pool,
                                      job->normals, is_creased) &&
                       fans_build(&job->fans, &job->mesh, is_creased, pool) &&
                       (!is_machined || (job->flats = flats_measure(&job->fans, &job->kind, pool)));
    free(is_creased);
    if (ready)
        pool_run_ranges(pool, count, BLOCK, smooth_places, job);
    free(job->flats);
    fans_release(&job->fans);
    return ready && !job->out_of_memory;
}

static bool generate(smoother *job, thread_pool *pool)
{
    const size_t count = job->mesh.vertices->count, block_count = (count + BLOCK - 1) / BLOCK;
    job->normals = memory_allocate(count, 3 * sizeof(float));
    job->splits = memory_allocate_zeroed(block_count, sizeof(block_splits));
    const bool done =
        job->normals && job->splits && smooth_all(job, pool) && apply(job, block_count, pool);
    for (size_t i = 0; job->splits && i < block_count; i++) {
        free(job->splits[i].copies.items);
        free(job->splits[i].moves.items);
    }
    free(job->splits);
    free(job->normals);
    return done;
}

/* Makes each normal a unit vector or, if it is unusable, zero. True if any is zero. */
static bool tidy_given_normals(const vertex_arrays *vertices)
{
    bool any_zero = false;
    for (size_t i = 0; i < vertices->count; i++) {
        float *normal = vertex_value(vertices, VERTEX_NORMAL, i);
        const vec3 given = vec3_from_floats(normal);
        const double length = vec3_length(given);
        const bool usable = length > 0 && isfinite(length);
        vec3_to_floats(usable ? vec3_scale(given, 1 / length) : (vec3){}, normal);
        any_zero |= !usable;
    }
    return any_zero;
}

static bool lacks_normals(const vertex_arrays *vertices, const uint32_t *corners, size_t count)
{
    if (!vertices->values[VERTEX_NORMAL])
        return count > 0;
    if (tidy_given_normals(vertices))
        for (size_t i = 0; i < count; i++)
            if (floats_are_zero(vertex_value(vertices, VERTEX_NORMAL, corners[i])))
                return true;
    return false;
}

bool normals_complete(triangle_mesh mesh, thread_pool *pool)
{
    if (!lacks_normals(mesh.vertices, mesh.corners, 3 * mesh.triangle_count))
        return true;
    smoother job = {.mesh = mesh};
    const bool done = places_find(&job.mesh, pool) &&
                      surface_classify(&job.mesh, pool, &job.kind) && generate(&job, pool);
    free(job.mesh.places);
    return done;
}
