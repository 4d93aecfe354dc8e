/* Vectors of the target's own width, and the operations that C's operators do not give them.
 *
 * A kernel written with these gives the same bits on every target: each primitive is exactly
 * specified, and none combines one lane with another arithmetically.
 */
#ifndef SIMD_LANES_H
#define SIMD_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#define TARGET_NAME "avx512"
#define TARGET_HEADER "simd/avx512.h"
#elif defined(__AVX2__)
#define LANES 8
#define TARGET_NAME "avx2"
#define TARGET_HEADER "simd/avx2.h"
#elif defined(__SSE2__)
#define LANES 4
#define TARGET_NAME "sse2"
#define TARGET_HEADER "simd/sse2.h"
#elif defined(__ARM_NEON)
#define LANES 4
#define TARGET_NAME "neon"
#define TARGET_HEADER "simd/neon.h"
#else
#error "chiral needs x86-64 or AArch64"
#endif

/* Gives a declaration a symbol of its own for each target, so that all link into one library. */
#define PER_TARGET(name) __asm__(#name "_" TARGET_NAME)

#define LANE_INLINE static inline __attribute__((always_inline))

/* For an array that was stored as a vector and is read a lane at a time. A load is far cheaper than
 * the chain of extractions that compilers would make of it. */
#define KEEP_IN_MEMORY(array) __asm__("" : "+m"(array))

/* For a pointer to numbers that were read before. Compilers would keep more of them than there are
 * registers for. */
#define READ_AGAIN(pointer) __asm__ volatile("" : "+r"(pointer))

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));   /* Wraps around. */
typedef uint16_t vhalves __attribute__((vector_size(4 * LANES))); /* Two in each lane. */

/* One truth value a lane. Combine them with &, | and mask_not. */
#if LANES == 16
typedef uint32_t vmask;
#else
typedef vint vmask;
#endif

/* Four consecutive words from each lane's own address. */
typedef struct vquad {
    vint word[4];
} vquad;

/* Comparisons are false for NaN. */
LANE_INLINE vmask less(vfloat a, vfloat b);
LANE_INLINE vmask int_less(vint a, vint b);
LANE_INLINE vmask int_equal(vint a, vint b);
LANE_INLINE vmask mask_not(vmask mask);
LANE_INLINE vint int_select(vmask mask, vint yes, vint no);

/* Bit i stands for lane i. */
LANE_INLINE uint32_t mask_bits(vmask mask);
LANE_INLINE vmask mask_from_bits(uint32_t bits);

/* a < b ? a : b and a > b ? a : b, so a NaN in `a` is dropped. */
LANE_INLINE vfloat minimum(vfloat a, vfloat b);
LANE_INLINE vfloat maximum(vfloat a, vfloat b);
LANE_INLINE vint int_minimum(vint a, vint b);
LANE_INLINE vint int_maximum(vint a, vint b);
LANE_INLINE vfloat square_root(vfloat v);

/* Ties go to even. Targets disagree about values that do not fit: clamp first, or drop the lane. */
LANE_INLINE vint round_to_int(vfloat v);

/* a·b >> 16 of unsigned halves, and (a·b + 2^14) >> 15 of signed ones, where b is not negative. */
LANE_INLINE vhalves multiply_high(vhalves a, vhalves b);
LANE_INLINE vhalves multiply_fraction(vhalves a, vhalves b);

/* The sum of the two products of signed halves. */
LANE_INLINE vint dot_halves(vhalves a, vhalves b);

/* window[index] for indices below LANES, and table[index] for indices below 16. Both read the
 * whole window or table. */
LANE_INLINE vint permute(const void *window, vint index);
LANE_INLINE vint look_up(const void *table, vint index);

/* The four words at base + index·stride, where lane i's index is indices[i·spacing]. Indices that
 * were stored only a moment ago take half as long again to read. */
LANE_INLINE vquad gather_quads_by(const void *base, const uint32_t *indices, size_t spacing,
                                  size_t stride);

/* Stores the chosen lanes side by side and returns their number. It may write a whole vector. */
LANE_INLINE uint32_t compress(void *out, vmask mask, vint values);

/* Between 2·LANES words in memory, and the vectors of their even and their odd ones. */
LANE_INLINE void load_pairs(const void *pairs, vint *even, vint *odd);
LANE_INLINE void store_pairs(void *pairs, vint even, vint odd);

/* A store to an aligned vector of memory that nothing will read soon, past the caches. Other
 * threads see it only after finish_streams. */
LANE_INLINE void stream(void *words, vint v);
LANE_INLINE void finish_streams(void);

LANE_INLINE vint int_load(const void *words)
{
    vint v;
    memcpy(&v, words, sizeof v);
    return v;
}

LANE_INLINE void int_store(void *words, vint v)
{
    memcpy(words, &v, sizeof v);
}

LANE_INLINE vint int_splat(int32_t value)
{
    return (vint){} + value;
}

/* 0, 1, 2, ... */
LANE_INLINE vint lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return int_load(numbers);
}

#include TARGET_HEADER

#endif
