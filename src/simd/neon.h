/* The primitives of lanes.h for AArch64's NEON. */
#include "simd/four_lanes.h"
#include "simd/vector_masks.h"

#include <arm_neon.h>

LANE_INLINE uint32_t mask_bits(vmask mask)
{
    return vaddvq_u32((uint32x4_t)(mask & (vint){1, 2, 4, 8}));
}

/* NEON's own minimum and maximum treat NaN and the sign of zero differently. */
LANE_INLINE vfloat minimum(vfloat a, vfloat b)
{
    return (vfloat)int_select(a < b, (vint)a, (vint)b);
}

LANE_INLINE vfloat maximum(vfloat a, vfloat b)
{
    return (vfloat)int_select(a > b, (vint)a, (vint)b);
}

LANE_INLINE vint int_minimum(vint a, vint b)
{
    return (vint)vminq_s32((int32x4_t)a, (int32x4_t)b);
}

LANE_INLINE vint int_maximum(vint a, vint b)
{
    return (vint)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
}

LANE_INLINE vfloat square_root(vfloat v)
{
    return (vfloat)vsqrtq_f32((float32x4_t)v);
}

LANE_INLINE vint round_to_int(vfloat v)
{
    return (vint)vcvtnq_s32_f32((float32x4_t)v);
}

LANE_INLINE vhalves multiply_high(vhalves a, vhalves b)
{
    const uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    const uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (vhalves)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

LANE_INLINE vhalves multiply_fraction(vhalves a, vhalves b)
{
    return (vhalves)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

LANE_INLINE vquad gather_quads_by(const void *base, const uint32_t *indices, size_t spacing,
                                  size_t stride)
{
    int32x4_t rows[LANES];
    for (int lane = 0; lane < LANES; lane++)
        rows[lane] = (int32x4_t)int_load((const char *)base + indices[lane * spacing] * stride);
    const int32x4x2_t even = vzipq_s32(rows[0], rows[2]), odd = vzipq_s32(rows[1], rows[3]);
    const int32x4x2_t low = vzipq_s32(even.val[0], odd.val[0]);
    const int32x4x2_t high = vzipq_s32(even.val[1], odd.val[1]);
    return (vquad){{(vint)low.val[0], (vint)low.val[1], (vint)high.val[0], (vint)high.val[1]}};
}

LANE_INLINE vint dot_halves(vhalves a, vhalves b)
{
    return (vint)vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                            vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

/* ARM's cores notice streams by themselves. */
LANE_INLINE void stream(void *words, vint v)
{
    int_store(words, v);
}

LANE_INLINE void finish_streams(void)
{
}
