/* The OBJ statements that hold for the elements after them. An object is a node, and a group is a
 * node below its object. */
#include "formats/obj/mtl.h"
#include "formats/obj/obj.h"
#include "scene/normals.h"

#include <stdlib.h>

typedef struct obj_state {
    const reader *source;
    raw_mesh *mesh;
    mtl_library library;
    name_table groups; /* By the bytes of the parent's id, then the name. */
    ARRAY(char) key;

    text_span object, group, material;
    uint32_t smoothing;
    element_counts taken;

    /* The names above as ids, so that a long one is not looked up again for every face. */
    bool has_object_id, has_group_id, has_material_id;
    chiral_id object_id, group_id, material_id;
} obj_state;

static bool find_group(obj_state *state, chiral_id parent, text_span name, chiral_id *group)
{
    const size_t length = sizeof parent + name.length;
    if (!ARRAY_RESERVE(state->key, length) || !state->key.items)
        return false;
    memcpy(state->key.items, &parent, sizeof parent);
    memcpy(state->key.items + sizeof parent, name.start, name.length);
    if (name_table_find(&state->groups, state->key.items, length, group))
        return true;

    mesh_group added = {.parent = parent};
    if (name.length > 0 &&
        !(added.name = arena_copy_text(&state->source->scene->memory, name.start, name.length)))
        return false;
    *group = (chiral_id)state->mesh->groups.count;
    return ARRAY_PUSH(state->mesh->groups, added) &&
           name_table_set(&state->groups, state->key.items, length, *group);
}

static bool look_up_group(obj_state *state)
{
    if (!state->has_object_id) {
        state->object_id = CHIRAL_NONE;
        if (state->object.length > 0 &&
            !find_group(state, CHIRAL_NONE, state->object, &state->object_id))
            return false;
    }
    state->has_object_id = state->has_group_id = true;
    state->group_id = state->object_id;
    return (state->group.length == 0 && state->object_id != CHIRAL_NONE) ||
           find_group(state, state->object_id, state->group, &state->group_id);
}

static bool record_smoothing(const obj_state *state, uint32_t end)
{
    raw_mesh *mesh = state->mesh;
    const uint32_t count = mesh->counts.of[CHIRAL_TRIANGLES];
    const uint32_t first = state->taken.of[CHIRAL_TRIANGLES];
    if (state->smoothing == SMOOTHING_BY_ANGLE || first == end)
        return true;
    mesh->is_faceted = state->smoothing == SMOOTHING_OFF && (first == 0 || mesh->is_faceted);
    if (!mesh->smoothing_groups) {
        mesh->smoothing_groups = memory_allocate(count, sizeof(uint32_t));
        if (!mesh->smoothing_groups)
            return false;
        /* These came before the first "s". */
        for (uint32_t i = 0; i < first; i++)
            mesh->smoothing_groups[i] = SMOOTHING_BY_ANGLE;
    }
    for (uint32_t i = first; i < end; i++)
        mesh->smoothing_groups[i] = state->smoothing;
    return true;
}

/* Gives the state to the elements up to `end`. Groups and materials are made only here, so those
 * that nothing uses cost nothing. */
static bool take_elements(obj_state *state, element_counts end)
{
    raw_mesh *mesh = state->mesh;
    if (!state->has_material_id &&
        !mtl_find_material(&state->library, state->material, &state->material_id))
        return false;
    state->has_material_id = true;
    if (!(state->has_group_id || look_up_group(state)) ||
        !record_smoothing(state, end.of[CHIRAL_TRIANGLES]))
        return reader_fail_memory(state->source);
    state->taken = end;

    const element_run run = {end, state->group_id, state->material_id};
    if (!ARRAY_RESERVE(mesh->runs, mesh->runs.count + 1) || !mesh->runs.items)
        return reader_fail_memory(state->source);
    element_run *next = mesh->runs.items + mesh->runs.count;
    if (mesh->runs.count > 0 && next[-1].group == run.group && next[-1].material == run.material)
        mesh->runs.count--;
    mesh->runs.items[mesh->runs.count++] = run;
    return true;
}

static bool take_any_elements(obj_state *state, element_counts end)
{
    return memcmp(&end, &state->taken, sizeof end) == 0 || take_elements(state, end);
}

static uint32_t read_smoothing_group(const char *at)
{
    int64_t number;
    if (text_read_integer(at, &number))
        return number == 0 ? SMOOTHING_OFF : 1 + (uint32_t)((uint64_t)number % (UINT32_MAX - 1));
    return text_is_word(at, "on") ? 1 : SMOOTHING_OFF;
}

static void follow(obj_state *state, const char *keyword)
{
    const text_span rest = text_rest_of_line(text_word_end(keyword));
    if (text_is_word(keyword, "o")) {
        state->object = rest;
        state->group.length = 0;
        state->has_object_id = state->has_group_id = false;
    } else if (text_is_word(keyword, "g")) {
        state->group = rest;
        state->has_group_id = false;
    } else if (text_is_word(keyword, "usemtl")) {
        state->material = rest;
        state->has_material_id = false;
    } else if (text_is_word(keyword, "s")) {
        state->smoothing = read_smoothing_group(rest.start);
    }
}

bool obj_follow_marks(const reader *source, const chunk_mark *marks, size_t count, raw_mesh *mesh)
{
    const text_span none = {"", 0};
    obj_state state = {.source = source,
                       .mesh = mesh,
                       .library = {.source = source},
                       .object = none,
                       .group = none,
                       .material = none,
                       .smoothing = SMOOTHING_BY_ANGLE};
    bool done = true;
    /* Some writers name the library after its first use. */
    for (size_t i = 0; i < count && done; i++)
        if (text_is_word(marks[i].at, "mtllib"))
            done = mtl_add_files(&state.library, text_rest_of_line(text_word_end(marks[i].at)));
    for (size_t i = 0; i < count && done; i++) {
        done = take_any_elements(&state, marks[i].before);
        follow(&state, marks[i].at);
    }
    done = done && (mesh->runs.count > 0 ? take_any_elements(&state, mesh->counts)
                                         : take_elements(&state, mesh->counts));
    mtl_release(&state.library);
    name_table_release(&state.groups);
    free(state.key.items);
    return done;
}
