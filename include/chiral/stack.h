/* Building a scene with a matrix stack.
 *
 * The stack makes ordinary nodes, and keeps the hierarchy: whatever is drawn after a transform is
 * below that transform's node, so chiral_scene_set_transform on the node moves it all.
 *
 * The first call that fails is remembered and the rest do nothing, so only chiral_stack_end needs
 * checking. That includes a NULL stack, from a chiral_stack_begin that ran out of memory.
 */
#ifndef CHIRAL_STACK_H
#define CHIRAL_STACK_H

#include <chiral/scene.h>

typedef struct chiral_stack chiral_stack;

/* Starts in the local space of `parent`, or with CHIRAL_NONE in the world's. The stack changes the
 * scene, which must outlive it. */
CHIRAL_API chiral_stack *chiral_stack_begin(chiral_scene *scene, chiral_id parent);

/* Frees the stack. False if any call failed, or if a push was never popped. */
CHIRAL_API bool chiral_stack_end(chiral_stack *stack, chiral_error *error);

/* Saves the current space, and goes back to the last one saved. */
CHIRAL_API void chiral_stack_push(chiral_stack *stack);
CHIRAL_API void chiral_stack_pop(chiral_stack *stack);

/* Each multiplies the current matrix on the right, so the last one given is the first to act on
 * what is drawn. Each returns the node that is the new space, or CHIRAL_NONE after a failure. */
CHIRAL_API chiral_id chiral_stack_translate(chiral_stack *stack, chiral_vec3 offset);
CHIRAL_API chiral_id chiral_stack_rotate(chiral_stack *stack, chiral_vec3 axis, double degrees);
CHIRAL_API chiral_id chiral_stack_scale(chiral_stack *stack, chiral_vec3 factors);
CHIRAL_API chiral_id chiral_stack_multiply(chiral_stack *stack, const chiral_transform *transform);

/* Shows a mesh in the current space. `material` is CHIRAL_NONE for the mesh's own. */
CHIRAL_API chiral_id chiral_stack_draw(chiral_stack *stack, chiral_id mesh, chiral_id material);

/* Puts any node, such as a named one or a camera, in the current space. Its `parent` is ignored. */
CHIRAL_API chiral_id chiral_stack_add_node(chiral_stack *stack, const chiral_node *node);

/* The current matrix, which takes the current space to the world's, at rest. */
CHIRAL_API chiral_transform chiral_stack_world_from_local(const chiral_stack *stack);

#endif
