/* The primitives of lanes.h for AVX-512 F, BW, DQ and VL. */
#include <immintrin.h>

LANE_INLINE vmask less(vfloat a, vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

LANE_INLINE vmask int_less(vint a, vint b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

LANE_INLINE vmask int_equal(vint a, vint b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

LANE_INLINE vmask mask_not(vmask mask)
{
    return mask ^ 0xffff;
}

LANE_INLINE vint int_select(vmask mask, vint yes, vint no)
{
    return (vint)_mm512_mask_blend_epi32((__mmask16)mask, (__m512i)no, (__m512i)yes);
}

/* gcc has spilled a widened compare as 16 bits and reloaded it as 32. The asm widens it here. */
LANE_INLINE uint32_t mask_bits(vmask mask)
{
    __mmask16 bits = (__mmask16)mask;
    __asm__("" : "+k"(bits));
    return bits;
}

LANE_INLINE vmask mask_from_bits(uint32_t bits)
{
    return bits;
}

LANE_INLINE vfloat minimum(vfloat a, vfloat b)
{
    return _mm512_min_ps(a, b);
}

LANE_INLINE vfloat maximum(vfloat a, vfloat b)
{
    return _mm512_max_ps(a, b);
}

LANE_INLINE vint int_minimum(vint a, vint b)
{
    return (vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

LANE_INLINE vint int_maximum(vint a, vint b)
{
    return (vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

LANE_INLINE vfloat square_root(vfloat v)
{
    return _mm512_sqrt_ps(v);
}

LANE_INLINE vint round_to_int(vfloat v)
{
    return (vint)_mm512_cvtps_epi32(v);
}

LANE_INLINE vhalves multiply_high(vhalves a, vhalves b)
{
    return (vhalves)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

LANE_INLINE vhalves multiply_fraction(vhalves a, vhalves b)
{
    return (vhalves)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

LANE_INLINE vint permute(const void *window, vint index)
{
    return (vint)_mm512_permutexvar_epi32((__m512i)index, (__m512i)int_load(window));
}

LANE_INLINE vint look_up(const void *table, vint index)
{
    return permute(table, index);
}

/* Every fourth lane, which a transpose within each quarter then puts in order. */
LANE_INLINE __m512i load_quarters(const char *base, const uint32_t *first, size_t step,
                                  size_t stride)
{
    __m512i v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(base + first[0] * stride)));
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(base + first[step] * stride)), 1);
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(base + first[2 * step] * stride)), 2);
    return _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(base + first[3 * step] * stride)),
                              3);
}

#define X86(operation) _mm512_##operation
#define X86_VECTOR __m512i
#include "simd/x86.h"

LANE_INLINE uint32_t compress(void *out, vmask mask, vint values)
{
    /* Compressing straight to memory is microcoded on AMD's processors. */
    const __m512i v = (__m512i)values;
    int_store(out, (vint)_mm512_mask_compress_epi32(v, (__mmask16)mask, v));
    return (uint32_t)__builtin_popcount(mask_bits(mask));
}

LANE_INLINE void load_pairs(const void *pairs, vint *even, vint *odd)
{
    const __m512i low = (__m512i)int_load(pairs);
    const __m512i high = (__m512i)int_load((const int32_t *)pairs + LANES);
    *even = (vint)_mm512_permutex2var_epi32(low, (__m512i)(2 * lane_numbers()), high);
    *odd = (vint)_mm512_permutex2var_epi32(low, (__m512i)(2 * lane_numbers() + 1), high);
}

LANE_INLINE void store_pairs(void *pairs, vint even, vint odd)
{
    const vint low = (lane_numbers() >> 1) + LANES * (lane_numbers() & 1), high = low + LANES / 2;
    int_store(pairs, (vint)_mm512_permutex2var_epi32((__m512i)even, (__m512i)low, (__m512i)odd));
    int_store((int32_t *)pairs + LANES,
              (vint)_mm512_permutex2var_epi32((__m512i)even, (__m512i)high, (__m512i)odd));
}
