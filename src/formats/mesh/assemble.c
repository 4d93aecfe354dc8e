/* Turning a raw mesh into nodes: one for each group, whose mesh has a part for each topology and
 * material. */
#include "formats/mesh/raw_mesh.h"
#include "scene/tangents.h"

#include <stdlib.h>
#include <string.h>

/* Consecutive elements that go into one part. */
typedef struct element_span {
    chiral_id group, material;
    chiral_topology topology;
    uint32_t first, count;
    uint32_t number; /* The first one's place within its group. */
} element_span;

typedef struct assembler {
    const reader *source;
    raw_mesh *mesh;
    arena *memory;
    ARRAY(element_span) spans;
    ARRAY(mesh_part) parts;
    ARRAY(uint32_t) used; /* The raw vertices of the part in hand. */
    uint32_t *slots;      /* Where each raw vertex is in `used`, if it is there. */
} assembler;

static bool is_same_part(const element_span *a, const element_span *b)
{
    return a->group == b->group && a->topology == b->topology && a->material == b->material;
}

/* A total order, so qsort's instability cannot show. */
static int compare_spans(const void *left, const void *right)
{
    const element_span *a = left, *b = right;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->topology != b->topology)
        return a->topology > b->topology ? -1 : 1;
    if (a->material != b->material)
        return a->material < b->material ? -1 : 1;
    return a->first < b->first ? -1 : a->first > b->first;
}

/* A group's triangles are numbered first, then its lines, then its points. */
static bool list_spans(assembler *job)
{
    const raw_mesh *mesh = job->mesh;
    uint32_t *numbered = memory_allocate_zeroed(mesh->groups.count, sizeof *numbered);
    bool done = numbered != nullptr;
    for (chiral_topology topology = CHIRAL_TRIANGLES; topology >= CHIRAL_POINTS; topology--) {
        uint32_t first = 0;
        for (size_t i = 0; i < mesh->runs.count && done; i++) {
            const element_run *run = &mesh->runs.items[i];
            /* The last run takes in a point cloud, which had no elements when it was made. */
            const uint32_t end = (i + 1 < mesh->runs.count ? run->end : mesh->counts).of[topology];
            const element_span span = {run->group, run->material, topology,
                                       first,      end - first,   numbered[run->group]};
            done = span.count == 0 || ARRAY_PUSH(job->spans, span);
            numbered[run->group] += span.count;
            first = end;
        }
    }
    free(numbered);
    if (done && job->spans.count > 0)
        qsort(job->spans.items, job->spans.count, sizeof *job->spans.items, compare_spans);
    return done;
}

static void set_vertices(chiral_mesh *geometry, const vertex_arrays *vertices)
{
    geometry->vertex_count = vertices->count;
    geometry->positions = vertices->values[VERTEX_POSITION];
    geometry->normals = vertices->values[VERTEX_NORMAL];
    geometry->uvs[0] = vertices->values[VERTEX_UV];
    geometry->colors = vertices->values[VERTEX_COLOR];
}

/* For the usual file, which is one part: the scene takes the blocks as they are. */
static bool adopt_whole(assembler *job, chiral_mesh *geometry)
{
    raw_mesh *mesh = job->mesh;
    set_vertices(geometry, &mesh->vertices);
    uint32_t *indices = mesh->corners[geometry->topology];
    geometry->indices = indices;
    geometry->index_count = mesh->counts.of[geometry->topology] * geometry->topology;
    mesh->corners[geometry->topology] = nullptr;
    bool done = arena_adopt(job->memory, indices);
    for (vertex_attribute kind = 0; kind < VERTEX_ATTRIBUTE_COUNT && done; kind++) {
        done =
            !mesh->vertices.values[kind] || arena_adopt(job->memory, mesh->vertices.values[kind]);
        mesh->vertices.values[kind] = nullptr;
    }
    return done;
}

/* Stale slots need no clearing, because `used` confirms a slot or not. */
static bool renumber(assembler *job, uint32_t vertex, uint32_t *index)
{
    uint32_t *slot = &job->slots[vertex];
    if (*slot >= job->used.count || job->used.items[*slot] != vertex) {
        *slot = (uint32_t)job->used.count;
        if (!ARRAY_PUSH(job->used, vertex))
            return false;
    }
    *index = *slot;
    return true;
}

static bool copy_used_vertices(const assembler *job, chiral_mesh *geometry)
{
    const vertex_arrays *all = &job->mesh->vertices;
    vertex_arrays own = {.count = (uint32_t)job->used.count};
    for (vertex_attribute kind = 0; kind < VERTEX_ATTRIBUTE_COUNT; kind++) {
        if (!all->values[kind])
            continue;
        own.values[kind] =
            arena_allocate(job->memory, own.count, attribute_width(kind) * sizeof(float));
        if (!own.values[kind])
            return false;
        vertices_gather(all, kind, job->used.items, own.count, own.values[kind]);
    }
    set_vertices(geometry, &own);
    return true;
}

/* Each part gets only its own vertices, so that work on it does not grow with the whole file. */
static bool copy_part(assembler *job, const element_span *spans, size_t span_count, mesh_part *part)
{
    const raw_mesh *mesh = job->mesh;
    const size_t width = spans->topology;
    const uint8_t *dropped = mesh->dropped[width];
    size_t most = 0, kept = 0;
    for (size_t i = 0; i < span_count; i++)
        most += spans[i].count;
    uint32_t *indices = arena_allocate(job->memory, most, width * sizeof *indices);
    uint32_t *numbers = arena_allocate(job->memory, most, sizeof *numbers);
    if (!job->slots)
        job->slots = memory_allocate_zeroed(mesh->vertices.count, sizeof *job->slots);
    if (!indices || !numbers || !job->slots)
        return false;

    job->used.count = 0;
    for (const element_span *span = spans; span < spans + span_count; span++) {
        for (uint32_t i = 0; i < span->count; i++) {
            const size_t element = span->first + i;
            if (dropped && dropped[element])
                continue;
            for (size_t k = 0; k < width; k++)
                if (!renumber(job, mesh->corners[width][element * width + k],
                              &indices[kept * width + k]))
                    return false;
            numbers[kept++] = span->number + i;
        }
    }
    part->numbers = numbers;
    part->geometry.indices = indices;
    part->geometry.index_count = (uint32_t)(kept * width);
    return copy_used_vertices(job, &part->geometry);
}

static bool add_part(assembler *job, const element_span *spans, size_t span_count)
{
    const raw_mesh *mesh = job->mesh;
    mesh_part part = {.geometry = {.topology = spans->topology, .material = spans->material},
                      .has_made_up_normals = mesh->has_made_up_normals};
    const bool is_whole = span_count == job->spans.count && !mesh->dropped[spans->topology];
    if (!(is_whole ? adopt_whole(job, &part.geometry) : copy_part(job, spans, span_count, &part)))
        return false;
    if (part.geometry.index_count == 0)
        return true;

    /* Beside triangles, the normals are theirs and say nothing of lines and points. */
    if (spans->topology != CHIRAL_TRIANGLES && mesh->counts.of[CHIRAL_TRIANGLES] > 0)
        part.geometry.normals = nullptr;
    const scene_material *materials = job->source->scene->materials.items;
    if (spans->topology == CHIRAL_TRIANGLES && spans->material != CHIRAL_NONE &&
        !part_complete_tangents(&part, 0, &materials[spans->material].values, job->memory,
                                job->source->pool, nullptr))
        return false;
    if (!ARRAY_RESERVE(job->parts, job->parts.count + 1))
        return false;
    memcpy(&job->parts.items[job->parts.count++], &part, sizeof part);
    return true;
}

/* Takes the group's spans from `*next` on. `mesh` is CHIRAL_NONE if it has nothing to draw. */
static bool add_mesh(assembler *job, chiral_id group, size_t *next, chiral_id *mesh)
{
    const element_span *spans = job->spans.items;
    job->parts.count = 0;
    while (*next < job->spans.count && spans[*next].group == group) {
        const size_t first = (*next)++;
        while (*next < job->spans.count && is_same_part(&spans[first], &spans[*next]))
            ++*next;
        if (!add_part(job, spans + first, *next - first))
            return false;
    }
    *mesh = CHIRAL_NONE;
    if (job->parts.count == 0)
        return true;
    const scene_mesh added = {.name = job->mesh->groups.items[group].name,
                              .origin = job->mesh->origin};
    *mesh = scene_add_parts(job->source->pool, job->source->scene, added, job->parts.items,
                            job->parts.count, nullptr);
    return *mesh != CHIRAL_NONE;
}

static bool add_nodes(assembler *job)
{
    chiral_scene *scene = job->source->scene;
    const chiral_id first_node = (chiral_id)scene->nodes.count;
    size_t next_span = 0;
    for (size_t i = 0; i < job->mesh->groups.count; i++) {
        const mesh_group *group = &job->mesh->groups.items[i];
        chiral_node node = chiral_node_default();
        node.name = group->name;
        node.parent =
            group->parent == CHIRAL_NONE ? job->source->parent : first_node + group->parent;
        if (!add_mesh(job, (chiral_id)i, &next_span, &node.mesh) ||
            chiral_scene_add_node(scene, &node, nullptr) == CHIRAL_NONE)
            return false;
    }
    return true;
}

static void release(assembler *job)
{
    free(job->spans.items);
    free(job->parts.items);
    free(job->used.items);
    free(job->slots);
}

bool raw_mesh_add_to_scene(const reader *source, raw_mesh *mesh)
{
    if (!reader_check_room(source, mesh->groups.count, 0) || !raw_mesh_repair(source, mesh))
        return false;
    assembler job = {.source = source, .mesh = mesh, .memory = &source->scene->memory};
    const bool done =
        (mesh->groups.count > 0 || ARRAY_PUSH(mesh->groups, (mesh_group){.parent = CHIRAL_NONE})) &&
        (mesh->runs.count > 0 || ARRAY_PUSH(mesh->runs, (element_run){.material = CHIRAL_NONE})) &&
        list_spans(&job) && add_nodes(&job);
    release(&job);
    return done || reader_fail_memory(source);
}

bool raw_mesh_add_unplaced(const reader *source, raw_mesh *mesh, const char *name, chiral_id *id)
{
    assembler job = {.source = source, .mesh = mesh, .memory = &source->scene->memory};
    const bool done = scene_copy_name(source->scene, &name, nullptr) &&
                      ARRAY_PUSH(mesh->groups, (mesh_group){name, CHIRAL_NONE}) &&
                      list_spans(&job) && add_mesh(&job, 0, &(size_t){}, id);
    release(&job);
    return done || reader_fail_memory(source);
}
