/* The matrix stack. A space is a node, so saving one is saving its id. */
#include "base/error.h"
#include "base/float_mode.h"
#include "scene/scene.h"

#include <chiral/stack.h>

#include <stdlib.h>

struct chiral_stack {
    chiral_scene *scene;
    chiral_id current;
    ARRAY(chiral_id) saved;
    chiral_error failure;
};

static bool is_working(const chiral_stack *stack)
{
    return stack && stack->failure.status == CHIRAL_OK;
}

chiral_stack *chiral_stack_begin(chiral_scene *scene, chiral_id parent)
{
    chiral_stack *stack = malloc(sizeof *stack);
    if (stack) {
        *stack = (chiral_stack){.scene = scene, .current = parent};
        scene_check_id(parent, scene->nodes.count, "parent node", &stack->failure);
    }
    return stack;
}

bool chiral_stack_end(chiral_stack *stack, chiral_error *error)
{
    if (!stack)
        return fail_memory(error);
    if (is_working(stack) && stack->saved.count > 0)
        error_set(&stack->failure, CHIRAL_ERROR_ARGUMENT,
                  "the matrix stack was pushed more often than popped, by %zu", stack->saved.count);
    const bool ok = is_working(stack);
    if (!ok && error)
        *error = stack->failure;
    free(stack->saved.items);
    free(stack);
    return ok;
}

void chiral_stack_push(chiral_stack *stack)
{
    if (is_working(stack) && !ARRAY_PUSH(stack->saved, stack->current))
        fail_memory(&stack->failure);
}

void chiral_stack_pop(chiral_stack *stack)
{
    if (!is_working(stack))
        return;
    if (stack->saved.count == 0)
        error_set(&stack->failure, CHIRAL_ERROR_ARGUMENT,
                  "the matrix stack was popped with nothing pushed");
    else
        stack->current = stack->saved.items[--stack->saved.count];
}

chiral_id chiral_stack_add_node(chiral_stack *stack, const chiral_node *node)
{
    if (!is_working(stack))
        return CHIRAL_NONE;
    chiral_node placed = *node;
    placed.parent = stack->current;
    return chiral_scene_add_node(stack->scene, &placed, &stack->failure);
}

chiral_id chiral_stack_draw(chiral_stack *stack, chiral_id mesh, chiral_id material)
{
    if (is_working(stack) && mesh == CHIRAL_NONE)
        error_set(&stack->failure, CHIRAL_ERROR_ARGUMENT, "the matrix stack has no mesh to draw");
    chiral_node node = chiral_node_default();
    node.mesh = mesh;
    node.material = material;
    return chiral_stack_add_node(stack, &node);
}

chiral_id chiral_stack_multiply(chiral_stack *stack, const chiral_transform *transform)
{
    chiral_node node = chiral_node_default();
    node.parent_from_local = *transform;
    const chiral_id id = chiral_stack_add_node(stack, &node);
    if (id != CHIRAL_NONE)
        stack->current = id;
    return id;
}

static const chiral_trs unmoved = {.rotation = {.w = 1}, .scale = {1, 1, 1}};

static chiral_id multiply_by_trs(chiral_stack *stack, const chiral_trs *trs)
{
    const chiral_transform transform = transform_from_node_trs(trs);
    return chiral_stack_multiply(stack, &transform);
}

chiral_id chiral_stack_translate(chiral_stack *stack, vec3 offset)
{
    return multiply_by_trs(stack, &(chiral_trs){offset, unmoved.rotation, unmoved.scale});
}

chiral_id chiral_stack_scale(chiral_stack *stack, vec3 factors)
{
    return multiply_by_trs(stack, &(chiral_trs){unmoved.translation, unmoved.rotation, factors});
}

chiral_id chiral_stack_rotate(chiral_stack *stack, vec3 axis, double degrees)
{
    if (is_working(stack) && !(vec3_length(axis) > 0 && isfinite(degrees)))
        error_set(&stack->failure, CHIRAL_ERROR_ARGUMENT,
                  "a rotation needs an axis that is not zero, and a finite angle");
    const fenv_t callers = float_mode_enter();
    chiral_trs trs = unmoved;
    trs.rotation = chiral_quat_from_axis(axis, degrees);
    const chiral_id id = multiply_by_trs(stack, &trs);
    float_mode_leave(&callers);
    return id;
}

chiral_transform chiral_stack_world_from_local(const chiral_stack *stack)
{
    chiral_transform product = chiral_transform_identity();
    for (chiral_id id = is_working(stack) ? stack->current : CHIRAL_NONE; id != CHIRAL_NONE;) {
        const scene_node *node = &stack->scene->nodes.items[id];
        product = chiral_transform_multiply(&node->parent_from_local, &product);
        id = node->parent;
    }
    return product;
}
