/* Finding equal positions, in linear time. */
#ifndef SCENE_WELD_H
#define SCENE_WELD_H

#include "base/pool.h"
#include "base/scramble.h"

#include <string.h>

enum { POSITION_BYTES = 3 * sizeof(float) };

static inline bool position_equals(const void *a, const void *b)
{
    return memcmp(a, b, POSITION_BYTES) == 0;
}

static inline uint32_t position_hash(const void *floats)
{
    uint64_t xy;
    uint32_t z;
    memcpy(&xy, floats, sizeof xy);
    memcpy(&z, (const char *)floats + sizeof xy, sizeof z);
    /* Round coordinates differ only in their top bits, which a product alone would not spread. */
    const uint64_t hash = (xy ^ xy >> 29) * GOLDEN_MULTIPLIER + z;
    return (uint32_t)((hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 32);
}

/* Sets first[i] to the lowest index whose three floats have the same bits as position i's.
 * `pool` may be null. False if memory is out. */
bool weld_positions(const float *positions, uint32_t count, thread_pool *pool, uint32_t *first);

#endif
