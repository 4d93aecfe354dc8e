/* A cluster is a run of elements in spatial order. No vertices are copied. */
#include "render/clusters.h"

#include "render/order.h"

#include <stdlib.h>

enum { CLUSTERS_PER_TASK = 256, MOST_FOR_ONE_THREAD = 1 << 15 };

typedef struct measurement {
    const kernels *code;
    const float *positions;
    const cluster_set *set;
} measurement;

static void measure_range(void *context, size_t begin, size_t end)
{
    const measurement *job = context;
    job->code->measure_clusters(job->set, job->positions, (uint32_t)begin, (uint32_t)(end - begin));
}

static void measure(const kernels *code, const mesh_part *part, const cluster_set *set,
                    thread_pool *pool)
{
    pool_run_ranges(pool, set->cluster_count, CLUSTERS_PER_TASK, measure_range,
                    &(measurement){code, part->geometry.positions, set});
}

static float reach_of(const chiral_bounds *bounds)
{
    const vec3 low = bounds->min, high = bounds->max;
    return (float)math_max(math_max(-low.x, math_max(-low.y, -low.z)),
                           math_max(high.x, math_max(high.y, high.z)));
}

static cluster_set *allocate_set(const mesh_part *part)
{
    const uint32_t count = part_element_count(part);
    const uint32_t cluster_count = clusters_needed(count);
    const size_t padded = divide_up(count, MAX_LANES) * MAX_LANES;
    cluster_set *set = memory_allocate(1, MEMORY_SLACK + padded * sizeof(element) +
                                              sizeof(float) * CLUSTER_FIELDS * cluster_count);
    if (set) {
        element *elements = (element *)((char *)set + MEMORY_SLACK);
        *set = (cluster_set){count, cluster_count, elements, (float *)(elements + padded),
                             reach_of(&part->bounds)};
    }
    return set;
}

/* If memory is out, the part is left without clusters. */
static void build_clusters(const kernels *code, const mesh_part *part, thread_pool *pool)
{
    cluster_set *set = allocate_set(part);
    if (!set || !order_elements(code, part, pool, set->elements)) {
        free(set);
        return;
    }
    for (size_t i = set->element_count; i % MAX_LANES != 0; i++)
        set->elements[i] = set->elements[i - 1];
    measure(code, part, set, pool);
    derived_publish(&part->clusters, set);
}

typedef struct part_list {
    const kernels *kernels;
    const mesh_part *all;
    ARRAY(uint32_t) parts;
} part_list;

static void build_listed(void *context, size_t index, uint32_t)
{
    const part_list *list = context;
    build_clusters(list->kernels, &list->all[list->parts.items[index]], nullptr);
}

/* A large part takes all threads, and small parts take one each. */
static bool build_missing(frame *f, part_list *small, bool *is_seen)
{
    const chiral_scene *scene = f->scene;
    const scene_pose *pose = &f->renderer->pose;
    for (size_t i = 0; i < pose->placements.count; i++) {
        const chiral_id id = scene->nodes.items[pose->placements.items[i].node].mesh;
        const scene_mesh *mesh = &scene->meshes.items[id];
        for (uint32_t k = 0; k < mesh->part_count && !is_seen[id]; k++) {
            const mesh_part *part = &scene->parts.items[mesh->first_part + k];
            if (part->clusters || part_element_count(part) == 0)
                continue;
            if (part_element_count(part) > MOST_FOR_ONE_THREAD)
                build_clusters(small->kernels, part, f->renderer->pool);
            else if (!ARRAY_PUSH(small->parts, mesh->first_part + k))
                return fail_memory(f->error);
        }
        is_seen[id] = true;
    }
    pool_run(f->renderer->pool, small->parts.count, build_listed, small);
    return true;
}

bool clusters_prepare(frame *f)
{
    part_list small = {.kernels = f->renderer->kernels, .all = f->scene->parts.items};
    bool *is_seen = memory_allocate_zeroed(f->scene->meshes.count, sizeof *is_seen);
    const bool built = is_seen ? build_missing(f, &small, is_seen) : fail_memory(f->error);
    free(small.parts.items);
    free(is_seen);
    return built;
}

const cluster_set *clusters_refit(frame *f, const cluster_set *rest, const mesh_part *deformed)
{
    cluster_set *set = frame_allocate(f, 1, sizeof *set);
    float *fields = frame_allocate(f, rest->cluster_count, CLUSTER_FIELDS * sizeof *fields);
    if (!set || !fields)
        return nullptr;
    *set = *rest;
    set->fields = fields;
    set->reach = reach_of(&deformed->bounds);
    measure(f->renderer->kernels, deformed, set, f->renderer->pool);
    return set;
}
