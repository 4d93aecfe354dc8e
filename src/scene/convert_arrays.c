#include "scene/convert_arrays.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef enum array_kind {
    ARRAY_POSITIONS, /* Displacements and translation keys too. */
    ARRAY_NORMALS,
    ARRAY_DIRECTIONS,
    ARRAY_TANGENTS,
    ARRAY_ROTATIONS,
    ARRAY_SCALES,
    ARRAY_TRIANGLES,
    ARRAY_TRANSFORMS,
    ARRAY_FACTORS,
    ARRAY_KIND_COUNT
} array_kind;

static const size_t ITEM_SIZES[ARRAY_KIND_COUNT] = {
    [ARRAY_POSITIONS] = sizeof(float[3]),    [ARRAY_NORMALS] = sizeof(float[3]),
    [ARRAY_DIRECTIONS] = sizeof(float[3]),   [ARRAY_TANGENTS] = sizeof(float[4]),
    [ARRAY_ROTATIONS] = sizeof(float[4]),    [ARRAY_SCALES] = sizeof(float[3]),
    [ARRAY_TRIANGLES] = sizeof(uint32_t[3]), [ARRAY_TRANSFORMS] = sizeof(chiral_transform),
    [ARRAY_FACTORS] = sizeof(chiral_trs),
};

/* One pointer in the scene. */
typedef struct array_use {
    void *pointer;
    const void *items; /* Null for the triangles of a part that has no indices. */
    size_t count;
    array_kind kind;
    void *copy;
} array_use;

typedef struct converter {
    converted_arrays *arrays;
    arena *memory;
    const axis_change *change;
    double facing; /* -1 where faces are flipped. */
    bool is_out_of_memory;
} converter;

static void note(converter *job, void *pointer, array_kind kind, size_t count)
{
    array_use use = {.pointer = pointer, .count = count, .kind = kind};
    memcpy(&use.items, pointer, sizeof use.items);
    if (count > 0 && (use.items || kind == ARRAY_TRIANGLES) && !ARRAY_PUSH(job->arrays->uses, use))
        job->is_out_of_memory = true;
}

/* A table of pointers may be shared and is not ours to change, so its owner gets an equal one. */
static void *own_table(converter *job, const void *table, size_t count, size_t size)
{
    void *copy = table && count > 0 ? arena_copy(job->memory, table, count, size) : nullptr;
    job->is_out_of_memory |= table && count > 0 && !copy;
    return copy;
}

/* A mirror turns cross(b - a, c - a) inwards, and so does cross(normal, tangent). */
static bool reverses_winding(const converter *job)
{
    return job->change->hand * job->facing < 0;
}

static void note_part(converter *job, mesh_part *part, uint32_t target_count)
{
    chiral_mesh *mesh = &part->geometry;
    note(job, &mesh->positions, ARRAY_POSITIONS, mesh->vertex_count);
    note(job, &mesh->normals, ARRAY_NORMALS, mesh->vertex_count);
    note(job, &mesh->tangents, ARRAY_TANGENTS, mesh->vertex_count);
    if (mesh->topology == CHIRAL_TRIANGLES && reverses_winding(job)) {
        mesh->index_count = 3 * part_element_count(part); /* Unread while there are no indices. */
        note(job, &mesh->indices, ARRAY_TRIANGLES, part_element_count(part));
    }

    morph_target *targets = own_table(job, part->targets, target_count, sizeof *targets);
    part->targets = targets ? targets : part->targets;
    for (uint32_t i = 0; targets && i < target_count; i++) {
        note(job, &targets[i].positions, ARRAY_POSITIONS, mesh->vertex_count);
        note(job, &targets[i].normals, ARRAY_NORMALS, mesh->vertex_count);
        note(job, &targets[i].tangents, ARRAY_DIRECTIONS, mesh->vertex_count);
    }
}

/* The change is linear, so cubic tangents change as the values beside them do. */
static void note_animation(converter *job, scene_animation *animation)
{
    static const array_kind kinds[] = {[ANIMATED_TRANSLATION] = ARRAY_POSITIONS,
                                       [ANIMATED_ROTATION] = ARRAY_ROTATIONS,
                                       [ANIMATED_SCALE] = ARRAY_SCALES};
    animation_channel *channels =
        own_table(job, animation->channels, animation->channel_count, sizeof *channels);
    animation->channels = channels ? channels : animation->channels;
    for (uint32_t i = 0; channels && i < animation->channel_count; i++)
        if (channels[i].property != ANIMATED_WEIGHTS)
            note(job, &channels[i].values, kinds[channels[i].property],
                 channel_value_count(&channels[i]));
}

static void note_scene(converter *job, chiral_scene *scene)
{
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const scene_mesh *mesh = &scene->meshes.items[i];
        for (uint32_t k = 0; k < mesh->part_count; k++)
            note_part(job, &scene->parts.items[mesh->first_part + k], mesh->target_count);
    }
    for (size_t i = 0; i < scene->nodes.count; i++)
        note(job, &scene->nodes.items[i].trs, ARRAY_FACTORS, 1);
    for (size_t i = 0; i < scene->skins.count; i++)
        note(job, &scene->skins.items[i].joint_from_mesh, ARRAY_TRANSFORMS,
             scene->skins.items[i].joint_count);
    for (size_t i = 0; i < scene->animations.count; i++)
        note_animation(job, &scene->animations.items[i]);
}

/* False if a number overflows. */
static bool convert_floats(const converter *job, const array_use *use)
{
    const axis_change *change = job->change;
    const double factor = use->kind == ARRAY_POSITIONS   ? change->scale
                          : use->kind == ARRAY_NORMALS   ? job->facing
                          : use->kind == ARRAY_ROTATIONS ? change->hand
                                                         : 1;
    const bool negates_fourth = use->kind == ARRAY_TANGENTS && reverses_winding(job);
    const size_t width = ITEM_SIZES[use->kind] / sizeof(float);
    const float *from = use->items;
    float *to = use->copy;
    bool fits = true;
    for (size_t i = 0; i < use->count; i++, from += width, to += width) {
        const vec3 old = vec3_from_floats(from);
        vec3_to_floats(use->kind == ARRAY_SCALES ? change_scale(change, old)
                                                 : change_vector(change, old, factor),
                       to);
        if (width == 4)
            to[3] = negates_fourth ? -from[3] : from[3];
        fits = fits && (vec3_is_finite(vec3_from_floats(to)) || !vec3_is_finite(old));
    }
    return fits;
}

/* The first corner stays first: the pipeline is exactly symmetric in the other two. */
static void reverse_triangles(const uint32_t *corners, size_t count, uint32_t *reversed)
{
    for (uint32_t first = 0; first < 3 * count; first += 3) {
        reversed[first] = corners ? corners[first] : first;
        reversed[first + 1] = corners ? corners[first + 2] : first + 2;
        reversed[first + 2] = corners ? corners[first + 1] : first + 1;
    }
}

static bool convert(const converter *job, const array_use *use)
{
    if (use->kind == ARRAY_TRIANGLES) {
        reverse_triangles(use->items, use->count, use->copy);
    } else if (use->kind == ARRAY_FACTORS) {
        *(chiral_trs *)use->copy = change_factors(job->change, use->items);
    } else if (use->kind == ARRAY_TRANSFORMS) {
        const chiral_transform *from = use->items;
        chiral_transform *to = use->copy;
        for (size_t i = 0; i < use->count; i++)
            to[i] = change_transform(job->change, &from[i]);
    } else {
        return convert_floats(job, use);
    }
    return true;
}

static int compare_uses(const void *first, const void *second)
{
    const array_use *a = first, *b = second;
    if (a->items != b->items)
        return (uintptr_t)a->items < (uintptr_t)b->items ? -1 : 1;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

bool arrays_convert(converted_arrays *arrays, chiral_scene *scene, const axis_change *change,
                    bool flip_faces, chiral_error *error)
{
    converter job = {arrays, &scene->memory, change, flip_faces ? -1 : 1, false};
    note_scene(&job, scene);
    if (job.is_out_of_memory)
        return fail_memory(error);
    array_use *uses = arrays->uses.items;
    if (arrays->uses.count > 1)
        qsort(uses, arrays->uses.count, sizeof *uses, compare_uses);
    for (size_t i = 0; i < arrays->uses.count; i++) {
        array_use *use = &uses[i];
        const bool is_shared = i > 0 && compare_uses(use - 1, use) == 0;
        use->copy = is_shared ? use[-1].copy
                              : arena_allocate(job.memory, use->count, ITEM_SIZES[use->kind]);
        if (!use->copy)
            return fail_memory(error);
        if (!is_shared && !convert(&job, use))
            return fail(error, CHIRAL_ERROR_INPUT,
                        "%s: scaled by %g, its positions are too large for single precision",
                        scene_label(scene), change->scale);
    }
    return true;
}

void arrays_install(const converted_arrays *arrays, chiral_scene *scene)
{
    if (arrays->uses.count == 0)
        return;
    for (size_t i = 0; i < arrays->uses.count; i++)
        memcpy(arrays->uses.items[i].pointer, &arrays->uses.items[i].copy, sizeof(void *));
    for (size_t i = 0; i < scene->parts.count; i++) {
        mesh_part *part = &scene->parts.items[i];
        part_measure(part, nullptr);
        free(atomic_exchange(&part->clusters, nullptr));
    }
}
