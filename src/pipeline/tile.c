/* One tile from its bins to finished pixels. No result depends on the order of the clusters, which
 * is chosen to cull the most. */
#include "base/clock.h"
#include "pipeline/buckets.h"
#include "pipeline/hidden.h"
#include "pipeline/prefetch.h"
#include "pipeline/project.h"

/* A tile is blended in bands. Their translucent fragments should fit a core's own cache, and must
 * fit the budget. */
enum { LAYERS_IN_CACHE = 1 << 14, LAYER_BUDGET = 1 << 18 };

/* Starting at the far plane's key is all that the far plane needs. */
static void clear_samples(const tile *area)
{
    const projection *lens = &area->job->lens;
    const uint32_t samples = area->job->samples;
    const vint far_key =
        int_maximum(key_at_depth(lens, splat(lens->far_depth), 0) - 1, int_splat(1));
    memset(area->work->zone_keys, 0, sizeof area->work->zone_keys);
    const block_box blocks = blocks_of(area->active);
    int32_t *keys = area->work->keys.items, *ids = area->work->ids.items;
    for (uint32_t row = blocks.top; row <= blocks.bottom; row++) {
        const size_t end = block_offset(blocks.right + 1, row, samples);
        for (size_t i = block_offset(blocks.left, row, samples); i < end; i += LANES) {
            int_store(keys + i, far_key);
            int_store(ids + i, int_splat(NO_ID));
        }
    }
}

static const material *material_of(const tile *area, uint32_t draw_index)
{
    return area->job->draws[draw_index].material;
}

static visit visit_cluster(const tile *area, const bin_entry *entry)
{
    workspace *work = area->work;
    visit hits = {.draw = entry->draw,
                  .cluster = entry->cluster,
                  .first_hit = (uint32_t)work->hits.count,
                  .first_dot = (uint32_t)work->dots.count};
    const pixel_box box = box_overlap(entry->box, area->active);
    work->hit_keys.count = 0;
    if (!box_is_empty(box) && !is_hidden(area, box, entry->nearest_key))
        hits.has_pieces = assemble_cluster(area, entry);
    hits.hit_count = (uint32_t)work->hits.count - hits.first_hit;
    hits.dot_count = (uint32_t)work->dots.count - hits.first_dot;
    return hits;
}

/* In depth order, clusters lie all over memory, and their vertices wait on their elements. */
static void prefetch_ahead(const tile *area, const bin_entry *entries, size_t count)
{
    const draw *draws = area->job->draws;
    if (count > 12)
        prefetch_draw(&draws[entries[12].draw]);
    if (count > 4)
        prefetch_elements(&draws[entries[4].draw], entries[4].cluster);
    if (count > 2 && is_full_cluster(&entries[2]))
        prefetch_positions(&draws[entries[2].draw], entries[2].cluster);
}

/* Finishes the keys and IDs, and returns whether translucent clusters are left to draw. */
static bool find_visible(const tile *area)
{
    workspace *work = area->work;
    bool has_translucent = false;
    if (!WORKSPACE_RESERVE(work, visits, work->sorted_entries.count))
        return false;
    clear_samples(area);
    for (size_t i = 0; i < work->sorted_entries.count; i++) {
        const bin_entry *entry = &work->sorted_entries.items[i];
        prefetch_ahead(area, entry, work->sorted_entries.count - i);
        const opacity kind = material_of(area, entry->draw)->opacity;
        if (kind == OPACITY_TRANSLUCENT) {
            has_translucent = true;
            continue;
        }
        visit hits = visit_cluster(area, entry);
        if (hits.hit_count + hits.dot_count == 0)
            continue;
        if (kind == OPACITY_CUT_OUT) {
            collect_unwritten(area, &hits);
            cut_out(area, &hits);
            write_hits(area, &hits);
        }
        if (is_full_cluster(entry) && area->job->output != OUTPUT_KEYS)
            prefetch_for_shading(&area->job->draws[entry->draw], entry->cluster);
        work->visits.items[work->visits.count++] = hits;
    }
    return has_translucent;
}

/* Shades the active box's translucent fragments, unless there are more than `budget`. */
static bool gather_layers(const tile *area, size_t budget)
{
    workspace *work = area->work;
    const material *current = nullptr;
    if (!start_layers(area))
        return true;
    for (size_t i = 0; i < work->sorted_entries.count; i++) {
        const bin_entry *entry = &work->sorted_entries.items[i];
        const material *next = material_of(area, entry->draw);
        if (next->opacity != OPACITY_TRANSLUCENT)
            continue;
        if (next != current)
            shade_translucent(area);
        current = next;
        visit hits = visit_cluster(area, entry);
        collect_unwritten(area, &hits);
        work->hits.count = hits.first_hit;
        if (work->layer_links.count + work->fragments.count > budget) {
            discard_fragments(work);
            return false;
        }
    }
    shade_translucent(area);
    return true;
}

/* A cluster is taken to fill a third of its box. */
static int32_t choose_band_height(const tile *area)
{
    const bin_list *entries = &area->work->sorted_entries;
    size_t expected = 0;
    for (const bin_entry *next = entries->items; next < entries->items + entries->count; next++)
        if (material_of(area, next->draw)->opacity == OPACITY_TRANSLUCENT)
            expected += (size_t)(next->box.right - next->box.left + 1) *
                        (next->box.bottom - next->box.top + 1) / 3;
    int32_t rows = (int32_t)area->job->tile_height;
    for (; rows > 16 && expected > LAYERS_IN_CACHE; expected /= 2)
        rows /= 2;
    return rows;
}

static void draw_translucent(tile *area)
{
    const size_t sample_count = (size_t)TILE_WIDTH * area->job->tile_height * area->job->samples;
    if (!WORKSPACE_RESERVE(area->work, transmittance, sample_count))
        return;
    for (size_t i = 0; i < sample_count; i += LANES)
        store(area->work->transmittance.items + i, splat(1));
    area->has_layers = true;

    /* Bands are whole blocks, or a block's other rows would be drawn twice. */
    tile band = *area;
    int32_t rows = choose_band_height(area);
    for (int32_t top = 0; top <= area->active.bottom;) {
        const pixel_box strip = {0, (int16_t)top, TILE_WIDTH - 1, (int16_t)(top + rows - 1)};
        band.active = box_overlap(area->active, strip);
        if (gather_layers(&band, rows > BLOCK_HEIGHT ? LAYER_BUDGET : SIZE_MAX)) {
            blend_layers(&band);
            top += rows;
        } else {
            rows /= 2;
        }
    }
}

/* Hands the visible fragments to `consume`, one material at a time. It uses up the visits. */
static void for_each_material(const tile *area, void (*consume)(const tile *))
{
    workspace *work = area->work;
    const size_t count = work->visits.count;
    if (count == 0 || !WORKSPACE_RESERVE(work, sorted_visits, count))
        return;
    visit *visits = work->sorted_visits.items;
#define MATERIAL_BUCKET(hits) (material_of(area, (hits).draw)->number % BUCKET_COUNT)
    BUCKET_SORT(visits, work->visits.items, count, MATERIAL_BUCKET);
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end < count &&
            material_of(area, visits[end].draw) == material_of(area, visits[first].draw))
            continue;
        visit *own = visits + first;
        /* Neighbours in a mesh share texels. */
        if (end - first > 2 && material_of(area, own->draw)->textures->layer_count > 0) {
#define CLUSTER_BUCKET(hits) ((hits).cluster % BUCKET_COUNT)
            BUCKET_SORT(work->visits.items, own, end - first, CLUSTER_BUCKET);
            own = work->visits.items;
        }
        collect_visible(area, own, end - first);
        consume(area);
        first = end;
    }
}

static tile locate_tile(const pass *job, workspace *work, uint32_t tile_index)
{
    const uint32_t left = tile_index % pass_tile_columns(job) * TILE_WIDTH;
    const uint32_t top = tile_index / pass_tile_columns(job) * job->tile_height;
    return (tile){
        .job = job,
        .work = work,
        .left = (int32_t)left,
        .top = (int32_t)top,
        .width = (int32_t)(job->width - left < TILE_WIDTH ? job->width - left : TILE_WIDTH),
        .height =
            (int32_t)(job->height - top < job->tile_height ? job->height - top : job->tile_height),
    };
}

static bool reserve_tile(const pass *job, workspace *work)
{
    const size_t pixels = (size_t)TILE_WIDTH * job->tile_height;
    if (!WORKSPACE_RESERVE(work, keys, pixels * job->samples) ||
        !WORKSPACE_RESERVE(work, ids, pixels * job->samples) ||
        !WORKSPACE_RESERVE(work, color_sums, pixels))
        return false;
    while (work->color_sums.count < pixels)
        work->color_sums.items[work->color_sums.count++] = 0;
    work->hits.count = work->dots.count = work->dot_ids.count = work->visits.count = 0;
    return true;
}

void draw_tile(const pass *job, const bin_grid *grid, workspace *workspaces, uint32_t threads,
               uint32_t thread, uint32_t tile_index)
{
    tile area = locate_tile(job, &workspaces[thread], tile_index);
    if (!reserve_tile(job, area.work))
        return;
    int64_t mark = clock_nanoseconds(), *spent = area.work->nanoseconds;
    find_clusters(&area, grid, workspaces, threads);
    const bool has_translucent = !box_is_empty(area.active) && find_visible(&area);
    spent[CHIRAL_STAGE_RASTERIZE] += clock_lap(&mark);
    if (has_translucent) {
        draw_translucent(&area);
        spent[CHIRAL_STAGE_BLEND] += clock_lap(&mark);
    }

    const bool has_color = job->output == OUTPUT_COLOR || job->output == OUTPUT_BACKDROP;
    if (has_color) {
        for_each_material(&area, shade_solid);
    } else if (job->output == OUTPUT_SURFACES) {
        clear_surfaces(&area);
        for_each_material(&area, write_surfaces);
    }
    spent[CHIRAL_STAGE_SHADE] += clock_lap(&mark);

    if (has_color)
        resolve_color(&area);
    else if (job->output == OUTPUT_FACING)
        resolve_facing(&area);
    else if (job->output == OUTPUT_KEYS)
        resolve_keys(&area);
    spent[CHIRAL_STAGE_RESOLVE] += clock_lap(&mark);
}
