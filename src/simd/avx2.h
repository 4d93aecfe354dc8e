/* The primitives of lanes.h for AVX2. */
#include "simd/vector_masks.h"

#include <immintrin.h>

LANE_INLINE uint32_t mask_bits(vmask mask)
{
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

LANE_INLINE vfloat minimum(vfloat a, vfloat b)
{
    return _mm256_min_ps(a, b);
}

LANE_INLINE vfloat maximum(vfloat a, vfloat b)
{
    return _mm256_max_ps(a, b);
}

LANE_INLINE vint int_minimum(vint a, vint b)
{
    return (vint)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

LANE_INLINE vint int_maximum(vint a, vint b)
{
    return (vint)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

LANE_INLINE vfloat square_root(vfloat v)
{
    return _mm256_sqrt_ps(v);
}

LANE_INLINE vint round_to_int(vfloat v)
{
    return (vint)_mm256_cvtps_epi32(v);
}

LANE_INLINE vhalves multiply_high(vhalves a, vhalves b)
{
    return (vhalves)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

LANE_INLINE vhalves multiply_fraction(vhalves a, vhalves b)
{
    return (vhalves)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

LANE_INLINE vint permute(const void *window, vint index)
{
    return (vint)_mm256_permutevar8x32_epi32((__m256i)int_load(window), (__m256i)index);
}

/* The permute ignores all but the low three bits of an index. */
LANE_INLINE vint look_up(const void *table, vint index)
{
    return (vint)_mm256_blendv_ps((__m256)permute(table, index),
                                  (__m256)permute((const int32_t *)table + LANES, index),
                                  (__m256)((vuint)index << 28));
}

/* Every fourth lane, which a transpose within each half then puts in order. */
LANE_INLINE __m256i load_quarters(const char *base, const uint32_t *first, size_t step,
                                  size_t stride)
{
    return _mm256_loadu2_m128i((const void *)(base + first[step] * stride),
                               (const void *)(base + first[0] * stride));
}

#define X86(operation) _mm256_##operation
#define X86_VECTOR __m256i
#include "simd/x86.h"

/* The numbers of the chosen lanes among four, a byte each, from a table. (PEXT would need none,
 * but takes hundreds of cycles before Zen 3.) */
LANE_INLINE uint32_t compress(void *out, vmask mask, vint values)
{
    static const uint32_t chosen[16] = {0,     0,       0x1,     0x100,    0x2,   0x200,
                                        0x201, 0x20100, 0x3,     0x300,    0x301, 0x30100,
                                        0x302, 0x30200, 0x30201, 0x3020100};
    const uint32_t bits = mask_bits(mask);
    const uint64_t upper = chosen[bits >> 4] + 0x04040404;
    const uint64_t order = chosen[bits & 15] | upper << 8 * __builtin_popcount(bits & 15);
    const __m256i index = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order));
    int_store(out, (vint)_mm256_permutevar8x32_epi32((__m256i)values, index));
    return (uint32_t)__builtin_popcount(bits);
}

LANE_INLINE void load_pairs(const void *pairs, vint *even, vint *odd)
{
    const __m128i *quarters = pairs;
    const __m256 a = (__m256)_mm256_loadu2_m128i((const void *)(quarters + 2), pairs);
    const __m256 b =
        (__m256)_mm256_loadu2_m128i((const void *)(quarters + 3), (const void *)(quarters + 1));
    *even = (vint)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
    *odd = (vint)_mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
}

LANE_INLINE void store_pairs(void *pairs, vint even, vint odd)
{
    const __m256i low = _mm256_unpacklo_epi32((__m256i)even, (__m256i)odd);
    const __m256i high = _mm256_unpackhi_epi32((__m256i)even, (__m256i)odd);
    int_store(pairs, (vint)_mm256_permute2x128_si256(low, high, 0x20));
    int_store((int32_t *)pairs + LANES, (vint)_mm256_permute2x128_si256(low, high, 0x31));
}
