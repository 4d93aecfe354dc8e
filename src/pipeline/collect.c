/* Stage 6: from hits to a dense list of fragments.
 *
 * Replaying the hits and dots against the finished IDs lists each visible fragment once, with
 * those of one triangle together and no sorting. Each such triangle gets the next slot, so any
 * LANES fragments in a row lie within LANES slots and a permute can fetch their attributes.
 */
#include "pipeline/stages.h"

/* The samples that still show an element. If it was drawn in pieces, another may have hit the same
 * block, and must find them gone. */
LANE_INLINE vmask claim_samples(int32_t *ids, int32_t id, bool has_pieces)
{
    const vint owners = int_load(ids);
    const vmask owned = int_equal(owners, int_splat(id));
    if (has_pieces)
        int_store(ids, int_select(owned, int_splat(NO_ID), owners));
    return owned;
}

/* Lists a fragment for each covered pixel of each hit, with its element still in its top byte. */
LANE_INLINE size_t list_fragments(const tile *area, const visit *hits, uint32_t *out, bool written,
                                  uint32_t samples)
{
    const workspace *work = area->work;
    const draw *source = &area->job->draws[hits->draw];
    const element *elements = cluster_elements(source->clusters, hits->cluster).first;
    const int32_t first_id = source->first_id, *hit_keys = work->hit_keys.items;
    int32_t *ids = work->ids.items;
    const bool has_pieces = hits->has_pieces;
    const hit *blocks = work->hits.items + hits->first_hit;
    size_t count = 0;
    for (size_t i = 0, end = hits->hit_count; i < end; i++) {
        const size_t offset = hit_offset(blocks[i], samples);
        const int32_t id = first_id + (int32_t)elements[blocks[i] >> HIT_ELEMENT_SHIFT].number;
        const vint block = int_splat((int32_t)blocks[i]);
        vint fragment =
            dot_halves(hit_pixels(block), pair_halves(int_splat(1), int_splat(TILE_WIDTH))) |
            (block & ~((1 << HIT_ELEMENT_SHIFT) - 1));
        vmask covered = first_lanes(0);
#pragma GCC unroll 8
        for (uint32_t sample = 0; sample < samples; sample++) {
            const vmask owned =
                written
                    ? claim_samples(ids + offset + sample * LANES, id, has_pieces)
                    : int_less(int_splat(0), int_load(hit_keys + (i * samples + sample) * LANES));
            const vint marked = fragment | 1 << (FRAGMENT_SAMPLES_SHIFT + sample);
            fragment = samples == 1 ? marked : int_select(owned, marked, fragment);
            covered |= owned;
        }
        count += compress(out + count, covered, fragment);
    }
    return count;
}

/* The same for each dot that still shows. */
static size_t list_dots(const workspace *work, const visit *hits, uint32_t *out)
{
    const dot *dots = work->dots.items + hits->first_dot;
    const int32_t *dot_ids = work->dot_ids.items + hits->first_dot, *ids = work->ids.items;
    size_t count = 0;
    for (size_t i = 0, end = hits->dot_count; i < end; i += LANES) {
        const vmask lanes = first_lanes(end - i);
        const vint owners =
            gather(ids, int_select(lanes, int_load(dots + i) & PIXEL_MASK, int_splat(0)));
        count += compress(out + count, lanes & int_equal(owners, int_load(dot_ids + i)),
                          fragments_of_dots(int_load(dots + i)));
    }
    return count;
}

/* For each lane, how many of the lanes up to it are chosen. */
LANE_INLINE vint count_so_far(vmask mask)
{
    static const int32_t up_to[] = {0x1,   0x3,   0x7,   0xf,   0x1f,   0x3f,   0x7f,   0xff,
                                    0x1ff, 0x3ff, 0x7ff, 0xfff, 0x1fff, 0x3fff, 0x7fff, 0xffff};
    vint bits = int_load(up_to) & (int32_t)mask_bits(mask);
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (bits + (bits >> 8)) & 0x1f;
}

/* A fragment opens a slot if its element is not that of the one before. */
static void assign_slots(workspace *work, const visit *hits)
{
    const size_t first = work->fragment_slots.count, count = hits->fragment_count;
    const uint32_t *fragments = work->fragments.items + first;
    uint32_t *fragment_slots = work->fragment_slots.items + first;
    uint32_t *slot_draws = work->slot_draws.items, *slot_elements = work->slot_elements.items;
    const vint draws = int_splat((int32_t)hits->draw);
    const int32_t first_element = (int32_t)(hits->cluster * CLUSTER_SIZE);
    size_t slot_count = work->slot_elements.count;
    for (size_t i = 0; i < count; i += LANES) {
        const vint elements = int_load(fragments + i) >> HIT_ELEMENT_SHIFT;
        const vint before =
            i > 0 ? int_load(fragments + i - 1) >> HIT_ELEMENT_SHIFT
                  : int_select(first_lanes(1), int_splat(-1),
                               permute(&elements, int_maximum(lane_numbers() - 1, int_splat(0))));
        const vmask opens = mask_not(int_equal(elements, before)) & first_lanes(count - i);
        int_store(fragment_slots + i, count_so_far(opens) + ((int32_t)slot_count - 1));
        int_store(slot_draws + slot_count, draws);
        slot_count += compress(slot_elements + slot_count, opens, elements + first_element);
    }
    work->slot_draws.count = work->slot_elements.count = slot_count;
    work->fragment_slots.count += count;
}

/* Slots are assigned when all is listed: a vector that was written in parts reads slowly at first.
 */
LANE_INLINE void collect(const tile *area, visit *visits, size_t count, bool written)
{
    workspace *work = area->work;
    const size_t first = work->fragments.count;
    size_t most_slots = 0;
    for (visit *next = visits; next < visits + count; next++) {
        const size_t listed = work->fragments.count;
        const size_t most = ((size_t)next->hit_count + 1) * LANES + next->dot_count;
        next->fragment_count = 0;
        if (!WORKSPACE_RESERVE(work, fragments, listed + most))
            continue;
        uint32_t *out = work->fragments.items + listed;
        const uint32_t samples = area->job->samples;
        if (next->hit_count > 0)
            out += WITH_SAMPLES(samples, list_fragments, area, next, out, written);
        if (next->dot_count > 0)
            out += list_dots(work, next, out);
        work->fragments.count = (size_t)(out - work->fragments.items);
        next->fragment_count = (uint32_t)(work->fragments.count - listed);
        most_slots += next->hit_count + next->dot_count;
    }
    const size_t slot_room = work->slot_draws.count + most_slots + LANES;
    if (!WORKSPACE_RESERVE(work, fragment_slots, work->fragments.count + LANES) ||
        !WORKSPACE_RESERVE(work, slot_draws, slot_room) ||
        !WORKSPACE_RESERVE(work, slot_elements, slot_room)) {
        work->fragments.count = first;
        return;
    }
    for (const visit *next = visits; next < visits + count; next++)
        if (next->fragment_count > 0)
            assign_slots(work, next);
}

void collect_visible(const tile *area, visit *visits, size_t count)
{
    collect(area, visits, count, true);
}

void collect_unwritten(const tile *area, visit *hits)
{
    collect(area, hits, 1, false);
}
