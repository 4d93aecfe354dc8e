/* The program around a few statements from the manual, with the names that they take as given. */
#include <chiral/chiral.h>

#include <stdio.h>

#define GIVEN [[maybe_unused]]

int main(void)
{
    chiral_error error = {};
    chiral_scene *scene = chiral_scene_load("model.glb", nullptr, &error);
    chiral_stack *stack = scene ? chiral_stack_begin(scene, CHIRAL_NONE) : nullptr;
    GIVEN const chiral_id rectangle = 0;
    GIVEN const double degrees = 30, length = 3, thickness = 1;

#ifdef FRAGMENT
    if (scene) {
#include FRAGMENT
    }
#endif

    const bool ok = !error.message[0] && chiral_stack_end(stack, &error);
    fputs(error.message, stderr);
    chiral_scene_destroy(scene);
    return ok ? 0 : 1;
}
