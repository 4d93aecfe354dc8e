/* Choosing among the versions of a symbol that PER_TARGET made. */
#ifndef SIMD_TARGETS_H
#define SIMD_TARGETS_H

#include <chiral/render.h>

/* Of those that this processor has. */
chiral_isa target_widest(void);

/* Initialises an array with the versions' addresses, by chiral_isa. */
#if defined(__aarch64__)
#define TARGET_TABLE(name) {[CHIRAL_ISA_NEON] = &name##_neon}
#else
#define TARGET_TABLE(name)                                                                         \
    {[CHIRAL_ISA_SSE2] = &name##_sse2,                                                             \
     [CHIRAL_ISA_AVX2] = &name##_avx2,                                                             \
     [CHIRAL_ISA_AVX512] = &name##_avx512}
#endif

#endif
