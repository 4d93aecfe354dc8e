/* Making nodes of the build's items and their components. The scene is in millimetres. */
#include "formats/3mf/threemf.h"

#include <stdlib.h>

/* What an object comes to with all its components, in doubles so that no count overflows. */
typedef struct object_size {
    double nodes, triangles;
    uint32_t counted; /* Of its components. */
    enum { UNSEEN, OPEN, MEASURED } state;
} object_size;

/* An object that has a node, and is yet to be given its volumes and components. */
typedef struct placed_object {
    const threemf_object *object;
    chiral_id node;
    uint32_t filament;
} placed_object;

typedef struct builder {
    threemf_file *file;
    object_size *sizes;
    uint32_t *path; /* The objects being measured. */
    ARRAY(placed_object) placed;
    size_t negative_count;
} builder;

static bool resolve(const threemf_file *file, threemf_component *component)
{
    chiral_id object;
    if (!threemf_find(file, (threemf_key){KEY_OBJECT, {component->model, component->id}}, &object))
        return reader_fail(file->source, "%s has no object %u",
                           package_name(&file->archive, file->models.items[component->model].part),
                           component->id);
    component->object = object;
    return true;
}

static const slicer_object *divided(const threemf_file *file, const threemf_object *object)
{
    const slicer_object *notes = threemf_slicer_object(file, object);
    return notes && notes->divides_its_mesh ? notes : nullptr;
}

static void begin_measuring(builder *job, uint32_t index)
{
    const threemf_object *object = &job->file->objects.items[index];
    const slicer_object *notes = divided(job->file, object);
    job->sizes[index] = (object_size){.nodes = 1 + (notes ? notes->volumes.count : 0),
                                      .triangles = object->triangles.count,
                                      .state = OPEN};
}

/* Depth first, and each object once, so a small file that multiplies out to billions is quick. */
static bool measure(builder *job, uint32_t root)
{
    threemf_file *file = job->file;
    if (job->sizes[root].state == MEASURED)
        return true;
    begin_measuring(job, job->path[0] = root);
    for (size_t depth = 1; depth > 0;) {
        object_size *size = &job->sizes[job->path[depth - 1]];
        const index_range components = file->objects.items[job->path[depth - 1]].components;
        if (size->counted == components.count) {
            size->state = MEASURED;
            depth--;
            continue;
        }
        threemf_component *next = &file->components.items[components.first + size->counted];
        if (!resolve(file, next))
            return false;
        const object_size *inner = &job->sizes[next->object];
        if (inner->state == OPEN)
            return reader_fail(file->source, "object %u holds itself: its components form a cycle",
                               next->id);
        if (inner->state == UNSEEN) {
            begin_measuring(job, job->path[depth++] = next->object);
            continue;
        }
        size->nodes += inner->nodes;
        size->triangles += inner->triangles;
        size->counted++;
    }
    return true;
}

static bool check_size(builder *job)
{
    const threemf_file *file = job->file;
    double nodes = 0, triangles = 0;
    for (size_t i = 0; i < file->items.count; i++) {
        threemf_component *item = &file->items.items[i];
        if (!resolve(file, item) || !measure(job, item->object))
            return false;
        nodes += job->sizes[item->object].nodes;
        triangles += job->sizes[item->object].triangles;
    }
    return reader_check_room(file->source, (uint64_t)math_min(nodes, 0x1p63),
                             (uint64_t)math_min(triangles, 0x1p63));
}

static bool is_solid(builder *job, const slicer_volume *volume)
{
    job->negative_count += volume && volume->role == VOLUME_NEGATIVE;
    return !volume || volume->role == VOLUME_SOLID;
}

/* A volume's own name and filament come before those of what it belongs to. */
static void take_notes(const slicer_volume *volume, const char **name, uint32_t *filament)
{
    *name = volume && volume->name ? volume->name : *name;
    *filament = volume && volume->filament > 0 ? volume->filament : *filament;
}

/* The meshes can outgrow what was measured: by painting, or where volumes overlap. */
static bool add_node(const reader *source, const chiral_node *node, chiral_id *id)
{
    chiral_scene *scene = source->scene;
    if (node->mesh != CHIRAL_NONE &&
        !reader_check_room(source, 1, scene->meshes.items[node->mesh].element_count))
        return false;
    *id = chiral_scene_add_node(scene, node, nullptr);
    return *id != CHIRAL_NONE || reader_fail_memory(source);
}

/* `outer` is null for an item. `volume` may be. */
static bool place(builder *job, const threemf_component *component, const placed_object *outer,
                  const slicer_volume *volume)
{
    threemf_file *file = job->file;
    const threemf_object *object = &file->objects.items[component->object];
    if (!is_solid(job, volume) || (!object->is_drawn && object->components.count == 0))
        return true;
    const slicer_object *notes = threemf_slicer_object(file, object);
    placed_object placed = {.object = object, .filament = outer ? outer->filament : 0};
    chiral_node node = chiral_node_default();
    node.name = object->name;
    node.parent = outer ? outer->node : file->source->parent;
    take_notes(notes ? &notes->whole : nullptr, &node.name, &placed.filament);
    take_notes(threemf_slicer_volume(file, notes, 0, object->id), &node.name, &placed.filament);
    take_notes(volume, &node.name, &placed.filament);

    /* The translation is in the unit of the part that states it. */
    const model_part *models = file->models.items;
    const double outer_unit = outer ? models[outer->object->model].millimetres : 1;
    const double scale = models[object->model].millimetres / outer_unit;
    node.parent_from_local = component->transform;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            node.parent_from_local.m[row][column] *=
                column < 3 ? scale : (outer ? 1 : models[0].millimetres);
    if (!transform_is_finite(&node.parent_from_local))
        return reader_fail(file->source, "a transform of object %u is not finite", object->id);

    const index_range all = {0, divided(file, object) ? 0 : object->triangles.count};
    return threemf_get_mesh(file, component->object, all, placed.filament, &node.mesh) &&
           add_node(file->source, &node, &placed.node) &&
           (ARRAY_PUSH(job->placed, placed) || reader_fail_memory(file->source));
}

static bool add_volumes(builder *job, const placed_object *outer)
{
    threemf_file *file = job->file;
    const slicer_object *notes = divided(file, outer->object);
    for (uint32_t i = 0; notes && i < notes->volumes.count; i++) {
        const slicer_volume *volume = &file->slicer_volumes.items[notes->volumes.first + i];
        if (!is_solid(job, volume))
            continue;
        chiral_node node = chiral_node_default();
        uint32_t filament = outer->filament;
        node.parent = outer->node;
        take_notes(volume, &node.name, &filament);
        if (!threemf_get_mesh(file, (uint32_t)(outer->object - file->objects.items),
                              volume->triangles, filament, &node.mesh) ||
            !add_node(file->source, &node, &(chiral_id){}))
            return false;
    }
    return true;
}

static bool add_components(builder *job, const placed_object *outer)
{
    const threemf_file *file = job->file;
    const slicer_object *notes = threemf_slicer_object(file, outer->object);
    const index_range components = outer->object->components;
    for (uint32_t i = 0; i < components.count; i++) {
        const threemf_component *component = &file->components.items[components.first + i];
        if (!place(job, component, outer, threemf_slicer_volume(file, notes, i, component->id)))
            return false;
    }
    return true;
}

static bool add_all(builder *job)
{
    const threemf_file *file = job->file;
    for (size_t i = 0; i < file->items.count; i++)
        if (!place(job, &file->items.items[i], nullptr, nullptr))
            return false;
    for (size_t i = 0; i < job->placed.count; i++) {
        const placed_object outer = job->placed.items[i];
        if (!add_volumes(job, &outer) || !add_components(job, &outer))
            return false;
    }
    return job->negative_count == 0 ||
           reader_warn(file->source,
                       "%zu negative volume%s not cut out; to see the holes, export a mesh with "
                       "them subtracted",
                       job->negative_count, job->negative_count > 1 ? "s are" : " is");
}

bool threemf_build(threemf_file *file)
{
    if (file->items.count == 0)
        return reader_fail(file->source, "there is no geometry: the build has no items%s",
                           package_find(&file->archive, "Metadata/plate_1.gcode") == CHIRAL_NONE
                               ? ""
                               : "; this is a sliced plate, so save the project instead");
    builder job = {.file = file,
                   .sizes = memory_allocate_zeroed(file->objects.count, sizeof *job.sizes),
                   .path = memory_allocate(file->objects.count, sizeof *job.path)};
    const bool done = ((job.sizes && job.path) || reader_fail_memory(file->source)) &&
                      check_size(&job) && add_all(&job);
    free(job.sizes);
    free(job.path);
    free(job.placed.items);
    return done;
}
