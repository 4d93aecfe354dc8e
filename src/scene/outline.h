/* The hierarchy as lists, which threads can share out where links would have to be followed. */
#ifndef SCENE_OUTLINE_H
#define SCENE_OUTLINE_H

#include "scene/scene.h"

typedef struct scene_outline {
    uint32_t drawn_count, generation_count;
    const chiral_id *drawn;            /* The nodes with meshes, depth first. */
    const chiral_id *by_generation;    /* The roots, then their children, and so on. */
    const uint32_t *generation_starts; /* In `by_generation`, and then its end. */
} scene_outline;

/* It lasts until scene_forget_outline. Null if memory is out. */
const scene_outline *scene_outline_of(const chiral_scene *scene);

#endif
