/* The primitives that are alike at all x86 widths. The target defines X86, X86_VECTOR and
 * load_quarters. */

/* From plain loads: the gather instructions are no faster, and on some processors much slower. */
LANE_INLINE vquad gather_quads_by(const void *base, const uint32_t *indices, size_t spacing,
                                  size_t stride)
{
    const X86_VECTOR a = load_quarters(base, indices, 4 * spacing, stride);
    const X86_VECTOR b = load_quarters(base, indices + spacing, 4 * spacing, stride);
    const X86_VECTOR c = load_quarters(base, indices + 2 * spacing, 4 * spacing, stride);
    const X86_VECTOR d = load_quarters(base, indices + 3 * spacing, 4 * spacing, stride);
    const X86_VECTOR ab_low = X86(unpacklo_epi32)(a, b), ab_high = X86(unpackhi_epi32)(a, b);
    const X86_VECTOR cd_low = X86(unpacklo_epi32)(c, d), cd_high = X86(unpackhi_epi32)(c, d);
    return (vquad){
        {(vint)X86(unpacklo_epi64)(ab_low, cd_low), (vint)X86(unpackhi_epi64)(ab_low, cd_low),
         (vint)X86(unpacklo_epi64)(ab_high, cd_high), (vint)X86(unpackhi_epi64)(ab_high, cd_high)}};
}

LANE_INLINE vint dot_halves(vhalves a, vhalves b)
{
    return (vint)X86(madd_epi16)((X86_VECTOR)a, (X86_VECTOR)b);
}

LANE_INLINE void stream(void *words, vint v)
{
    X86(stream_ps)(words, (vfloat)v);
}

LANE_INLINE void finish_streams(void)
{
    _mm_sfence();
}
