#include "simd/targets.h"

#if defined(__aarch64__)

bool chiral_isa_is_available(chiral_isa isa)
{
    return isa == CHIRAL_ISA_AUTO || isa == CHIRAL_ISA_NEON;
}

#else

/* These checks include that the operating system saves the wider registers. */
bool chiral_isa_is_available(chiral_isa isa)
{
    __builtin_cpu_init();
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512f") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl");
    return isa == CHIRAL_ISA_AUTO || isa == CHIRAL_ISA_SSE2 || (isa == CHIRAL_ISA_AVX2 && avx2) ||
           (isa == CHIRAL_ISA_AVX512 && avx512);
}

#endif

chiral_isa target_widest(void)
{
    chiral_isa isa = CHIRAL_ISA_NEON;
    while (!chiral_isa_is_available(isa))
        isa--;
    return isa;
}
