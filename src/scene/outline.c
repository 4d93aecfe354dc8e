#include "scene/outline.h"

#include <stdlib.h>
#include <string.h>

/* Returns how many there are. */
static uint32_t number_generations(const chiral_scene *scene, uint32_t *generations)
{
    uint32_t count = 0;
    for (size_t id = 0; id < scene->nodes.count; id++) {
        const chiral_id parent = scene->nodes.items[id].parent;
        generations[id] = parent == CHIRAL_NONE ? 0 : generations[parent] + 1;
        count += generations[id] == count;
    }
    return count;
}

static void sort_by_generation(const uint32_t *generations, size_t count, uint32_t generation_count,
                               uint32_t *starts, chiral_id *sorted)
{
    memset(starts, 0, (generation_count + 1) * sizeof *starts);
    for (size_t id = 0; id < count; id++)
        starts[generations[id]]++;
    for (uint32_t i = 1; i <= generation_count; i++)
        starts[i] += starts[i - 1];
    for (size_t id = count; id-- > 0;)
        sorted[--starts[generations[id]]] = (chiral_id)id;
}

static scene_outline *draw_up(const chiral_scene *scene, uint32_t *generations)
{
    const size_t count = scene->nodes.count;
    const uint32_t generation_count = number_generations(scene, generations);
    scene_outline *outline =
        memory_allocate(1, sizeof *outline + (2 * count + generation_count + 1) * sizeof(uint32_t));
    if (!outline)
        return nullptr;
    chiral_id *drawn = (chiral_id *)(outline + 1), *sorted = drawn + count;
    uint32_t *starts = (uint32_t *)(sorted + count);
    *outline = (scene_outline){0, generation_count, drawn, sorted, starts};
    sort_by_generation(generations, count, generation_count, starts, sorted);
    for (chiral_id id = scene->first_root; id != CHIRAL_NONE; id = scene_next_node(scene, id))
        if (scene->nodes.items[id].mesh != CHIRAL_NONE)
            drawn[outline->drawn_count++] = id;
    return outline;
}

const scene_outline *scene_outline_of(const chiral_scene *scene)
{
    if (!scene->outline) {
        uint32_t *generations = memory_allocate(scene->nodes.count, sizeof *generations);
        if (generations)
            derived_publish(&scene->outline, draw_up(scene, generations));
        free(generations);
    }
    return scene->outline;
}
