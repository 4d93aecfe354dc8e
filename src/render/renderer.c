/* A renderer's lifetime. */
#include "render/frame.h"
#include "simd/targets.h"

#include <stdlib.h>

static const kernels *const KERNELS[] = TARGET_TABLE(kernels);

chiral_renderer_options chiral_renderer_options_default(void)
{
    return (chiral_renderer_options){.isa = CHIRAL_ISA_AUTO};
}

chiral_renderer *chiral_renderer_create(const chiral_renderer_options *options, chiral_error *error)
{
    const chiral_renderer_options chosen = options ? *options : chiral_renderer_options_default();
    if (!chiral_isa_is_available(chosen.isa)) {
        error_set(error, CHIRAL_ERROR_ARGUMENT, "this processor lacks that instruction set");
        return nullptr;
    }
    chiral_renderer *renderer = calloc(1, sizeof *renderer);
    if (renderer)
        renderer->pool = pool_create(chosen.threads);
    if (renderer && renderer->pool)
        renderer->workspaces =
            memory_allocate_zeroed(pool_threads(renderer->pool), sizeof(workspace));
    if (!renderer || !renderer->workspaces) {
        chiral_renderer_destroy(renderer);
        fail_memory(error);
        return nullptr;
    }
    renderer->isa = chosen.isa == CHIRAL_ISA_AUTO ? target_widest() : chosen.isa;
    renderer->kernels = KERNELS[renderer->isa];
    renderer->warnings = chosen.warnings;
    return renderer;
}

static void release_workspace(workspace *work)
{
    for (size_t cell = 0; cell < work->bins.count; cell++)
        free(work->bins.items[cell].items);
    void *blocks[] = {
        work->bins.items,           work->keys.items,          work->ids.items,
        work->color_sums.items,     work->transmittance.items, work->entries.items,
        work->sorted_entries.items, work->hits.items,          work->visits.items,
        work->sorted_visits.items,  work->hit_keys.items,      work->fragments.items,
        work->fragment_slots.items, work->slot_draws.items,    work->slot_elements.items,
        work->layer_links.items,    work->layer_colors.items,  work->last_layers.items,
        work->ranks.items,          work->shader.items,        work->dots.items,
        work->dot_ids.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

void chiral_renderer_destroy(chiral_renderer *renderer)
{
    if (!renderer)
        return;
    for (uint32_t i = 0; renderer->workspaces && i < pool_threads(renderer->pool); i++)
        release_workspace(&renderer->workspaces[i]);
    free(renderer->workspaces);
    pool_destroy(renderer->pool);
    pose_release(&renderer->pose);
    free(renderer->draws.items);
    free(renderer->materials.items);
    renderer_keep_blocks(renderer, 0);
    free(renderer->blocks.items);
    free(renderer);
}

chiral_isa chiral_renderer_isa(const chiral_renderer *renderer)
{
    return renderer->isa;
}

uint32_t chiral_renderer_threads(const chiral_renderer *renderer)
{
    return pool_threads(renderer->pool);
}

chiral_frame_times chiral_renderer_times(const chiral_renderer *renderer)
{
    return renderer->times;
}
