/* The primitives of lanes.h for SSE2, which every x86-64 processor has. */
#include "simd/four_lanes.h"
#include "simd/vector_masks.h"

#include <emmintrin.h>

LANE_INLINE uint32_t mask_bits(vmask mask)
{
    return (uint32_t)_mm_movemask_ps((__m128)mask);
}

LANE_INLINE vfloat minimum(vfloat a, vfloat b)
{
    return _mm_min_ps(a, b);
}

LANE_INLINE vfloat maximum(vfloat a, vfloat b)
{
    return _mm_max_ps(a, b);
}

LANE_INLINE vint int_minimum(vint a, vint b)
{
    return int_select(a < b, a, b);
}

LANE_INLINE vint int_maximum(vint a, vint b)
{
    return int_select(a > b, a, b);
}

LANE_INLINE vfloat square_root(vfloat v)
{
    return _mm_sqrt_ps(v);
}

LANE_INLINE vint round_to_int(vfloat v)
{
    return (vint)_mm_cvtps_epi32(v);
}

LANE_INLINE vhalves multiply_high(vhalves a, vhalves b)
{
    return (vhalves)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

LANE_INLINE vhalves multiply_fraction(vhalves a, vhalves b)
{
    const vhalves high = (vhalves)_mm_mulhi_epi16((__m128i)a, (__m128i)b);
    return high + high + (((a * b >> 14) + 1) >> 1);
}

LANE_INLINE __m128i load_quarters(const char *base, const uint32_t *first, size_t, size_t stride)
{
    return _mm_loadu_si128((const void *)(base + *first * stride));
}

#define X86(operation) _mm_##operation
#define X86_VECTOR __m128i
#include "simd/x86.h"
