#include "render/draws.h"

#include "render/clusters.h"
#include "render/materials.h"

enum { PLACEMENTS_PER_TASK = 512 };

/* What a run of placements holds, and then what comes before it. */
typedef struct tally {
    uint32_t draws, clusters;
    int32_t elements;
} tally;

typedef struct survey {
    tally counts;
    uint32_t points, glass_draws;
    bool lacks_clusters, is_deformed;
    chiral_bounds bounds;
} survey;

typedef struct listing {
    frame *frame;
    survey *surveys;      /* For each task. */
    atomic_bool *is_used; /* For each material slot. */
    atomic_bool out_of_memory;
} listing;

static void survey_placements(void *context, size_t begin, size_t end)
{
    const listing *job = context;
    const chiral_scene *scene = job->frame->scene;
    survey found = {.bounds = bounds_empty()};
    for (size_t i = begin; i < end; i++) {
        const placement *placed = &job->frame->renderer->pose.placements.items[i];
        const scene_node *node = &scene->nodes.items[placed->node];
        const scene_mesh *mesh = &scene->meshes.items[node->mesh];
        found.counts.elements += (int32_t)mesh->element_count;
        found.is_deformed |= placed->deformed;
        for (uint32_t k = 0; k < mesh->part_count; k++) {
            const mesh_part *part = &placed->parts[k];
            const uint32_t count = part_element_count(part);
            if (count == 0)
                continue;
            found.counts.draws++;
            found.counts.clusters += clusters_needed(count);
            found.points += part->geometry.topology == CHIRAL_POINTS ? count : 0;
            found.lacks_clusters |= !scene->parts.items[mesh->first_part + k].clusters;
            atomic_bool *is_used = &job->is_used[material_slot(scene, node, &part->geometry)];
            if (!*is_used)
                *is_used = true;
            if (bounds_is_empty(&part->bounds))
                continue;
            const chiral_bounds box = transform_bounds(placed->world_from_mesh, &part->bounds);
            bounds_merge(&found.bounds, &box);
            if (!vec3_is_finite(vec3_sub(box.max, box.min)))
                found.bounds.max.x = INFINITY;
        }
    }
    job->surveys[begin / PLACEMENTS_PER_TASK] = found;
}

static void write_draws(void *context, size_t begin, size_t end)
{
    listing *job = context;
    const chiral_scene *scene = job->frame->scene;
    const chiral_renderer *renderer = job->frame->renderer;
    survey *own = &job->surveys[begin / PLACEMENTS_PER_TASK];
    tally before = own->counts;
    for (size_t i = begin; i < end; i++) {
        const placement *placed = &renderer->pose.placements.items[i];
        const scene_node *node = &scene->nodes.items[placed->node];
        const scene_mesh *mesh = &scene->meshes.items[node->mesh];
        for (uint32_t k = 0; k < mesh->part_count; k++) {
            const mesh_part *part = &placed->parts[k];
            const cluster_set *clusters = scene->parts.items[mesh->first_part + k].clusters;
            if (!clusters) {
                if (part_element_count(part) > 0)
                    job->out_of_memory = true;
                continue;
            }
            draw *next = &renderer->draws.items[before.draws++];
            next->geometry = &part->geometry;
            next->clusters = clusters;
            next->material =
                &renderer->materials.items[material_slot(scene, node, &part->geometry)];
            next->first_cluster = before.clusters;
            next->first_id = before.elements;
            next->instance = (int32_t)i + 1;
            before.clusters += clusters->cluster_count;
            own->glass_draws += next->material->is_glass;
        }
        before.elements += (int32_t)mesh->element_count;
    }
}

/* Turns each survey's counts into those of all before it. */
static survey add_up(survey *surveys, size_t count)
{
    survey all = {.bounds = bounds_empty()};
    for (survey *next = surveys; next < surveys + count; next++) {
        const tally own = next->counts;
        next->counts = all.counts;
        all.counts.draws += own.draws;
        all.counts.clusters += own.clusters;
        all.counts.elements += own.elements;
        all.points += next->points;
        all.lacks_clusters |= next->lacks_clusters;
        all.is_deformed |= next->is_deformed;
        bounds_merge(&all.bounds, &next->bounds);
    }
    return all;
}

static bool refit_deformed(frame *f)
{
    const chiral_renderer *renderer = f->renderer;
    for (size_t i = 0; i < renderer->draws.count; i++) {
        draw *next = &renderer->draws.items[i];
        if (renderer->pose.placements.items[next->instance - 1].deformed)
            next->clusters = clusters_refit(f, next->clusters, part_of(next));
        if (!next->clusters)
            return false;
    }
    return true;
}

bool draws_list(frame *f)
{
    chiral_renderer *renderer = f->renderer;
    const chiral_scene *scene = f->scene;
    if (scene->drawn_elements >= INT32_MAX)
        return fail(f->error, CHIRAL_ERROR_INPUT, "%s: more than %d triangles after instancing",
                    scene_label(scene), INT32_MAX - 1);
    const size_t count = renderer->pose.placements.count,
                 tasks = divide_up(count, PLACEMENTS_PER_TASK);
    const size_t slots = material_slot_count(scene);
    listing job = {.frame = f,
                   .surveys = frame_allocate(f, tasks, sizeof(survey)),
                   .is_used = frame_allocate(f, slots, sizeof(atomic_bool))};
    if (!job.surveys || !job.is_used)
        return false;
    for (size_t slot = 0; slot < slots; slot++)
        atomic_init(&job.is_used[slot], false);

    pool_run_ranges(renderer->pool, count, PLACEMENTS_PER_TASK, survey_placements, &job);
    const survey all = add_up(job.surveys, tasks);
    f->bounds = all.bounds;
    f->cluster_count = all.counts.clusters;
    f->point_count = all.points;
    if (!bounds_is_empty(&f->bounds) && !(vec3_length(bounds_half_size(&f->bounds)) < 1e36))
        return fail(f->error, CHIRAL_ERROR_INPUT,
                    "%s: its coordinates or transforms make the scene too large to draw",
                    scene_label(scene));

    frame_end_stage(f, CHIRAL_STAGE_SCENE);
    if (all.lacks_clusters && !clusters_prepare(f))
        return false;
    frame_end_stage(f, CHIRAL_STAGE_PREPARE);

    renderer->materials.count = renderer->draws.count = 0;
    if (!materials_list(f, job.is_used) || !ARRAY_RESERVE(renderer->draws, all.counts.draws))
        return fail_memory(f->error);
    pool_run_ranges(renderer->pool, count, PLACEMENTS_PER_TASK, write_draws, &job);
    if (job.out_of_memory)
        return fail_memory(f->error);
    renderer->draws.count = all.counts.draws;
    for (size_t task = 0; task < tasks; task++)
        f->glass_draws += job.surveys[task].glass_draws;
    return !all.is_deformed || refit_deformed(f);
}
