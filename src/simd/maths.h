/* Arithmetic on lanes of numbers, vectors and colours, built on the primitives. */
#ifndef SIMD_MATHS_H
#define SIMD_MATHS_H

#include "simd/lanes.h"

LANE_INLINE vfloat splat(float value)
{
    return value - (vfloat){};
}

LANE_INLINE vfloat load(const float *values)
{
    return (vfloat)int_load(values);
}

LANE_INLINE void store(float *values, vfloat v)
{
    int_store(values, (vint)v);
}

/* Stores only the first `count` lanes, or all if there are fewer. */
LANE_INLINE void store_first(void *words, vint v, size_t count)
{
    if (count >= LANES) {
        int_store(words, v);
    } else {
        const vint spilled = v;
        memcpy(words, &spilled, 4 * count);
    }
}

/* Copies words to memory that nothing will read soon. */
LANE_INLINE void stream_words(void *out, const void *words, size_t count)
{
    char *bytes = out;
    const size_t gap = -(uintptr_t)out % sizeof(vint), size = 4 * count;
    size_t done = gap < size ? gap : size;
    if (done > 0)
        memcpy(bytes, words, done);
    for (; done + sizeof(vint) <= size; done += sizeof(vint))
        stream(bytes + done, int_load((const char *)words + done));
    if (done < size)
        memcpy(bytes + done, (const char *)words + done, size - done);
}

LANE_INLINE vquad gather_quads_at(const void *base, const vint *index, size_t stride)
{
    return gather_quads_by(base, (const uint32_t *)index, 1, stride);
}

LANE_INLINE vquad gather_quads(const void *base, vint index, size_t stride)
{
    KEEP_IN_MEMORY(index);
    return gather_quads_at(base, &index, stride);
}

/* LANES quads in a row. */
LANE_INLINE void store_quads(void *quads, vquad v)
{
    vint even[2], odd[2];
    store_pairs(even, v.word[0], v.word[2]);
    store_pairs(odd, v.word[1], v.word[3]);
    store_pairs(quads, even[0], odd[0]);
    store_pairs((int32_t *)quads + 2 * LANES, even[1], odd[1]);
}

/* words[index]. It reads three words further. */
LANE_INLINE vint gather(const void *words, vint index)
{
    return gather_quads(words, index, 4).word[0];
}

/* Without the asm, gcc drops a function that only prefetches. */
LANE_INLINE void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

LANE_INLINE bool any(vmask mask)
{
    return mask_bits(mask) != 0;
}

LANE_INLINE vmask first_lanes(size_t count)
{
    return mask_from_bits((1U << (count < LANES ? count : LANES)) - 1);
}

/* Each lane trades places with the one `distance`, a power of two, away. */
LANE_INLINE vint swap_lanes(vint v, int32_t distance)
{
    return permute(&v, lane_numbers() ^ distance);
}

/* The least of all lanes. */
LANE_INLINE int32_t least_lane(vint v)
{
#pragma GCC unroll 4
    for (int32_t distance = LANES / 2; distance > 0; distance /= 2)
        v = int_minimum(v, swap_lanes(v, distance));
    return v[0];
}

/* The low 16 bits of each. */
LANE_INLINE vhalves pair_halves(vint low, vint high)
{
    return (vhalves)(((vuint)low & 0xffff) | (vuint)high << 16);
}

/* Loops over the numbers of the set bits, from the lowest. */
#define FOR_EACH_BIT(number, bits)                                                                 \
    for (uint32_t rest_ = (bits), (number); rest_ && ((number) = __builtin_ctz(rest_), true);      \
         rest_ &= rest_ - 1)

LANE_INLINE vfloat choose(vmask mask, vfloat yes, vfloat no)
{
    return (vfloat)int_select(mask, (vint)yes, (vint)no);
}

LANE_INLINE vmask is_negative(vfloat v)
{
    return less(v, splat(0));
}

LANE_INLINE vmask is_positive(vfloat v)
{
    return less(splat(0), v);
}

LANE_INLINE vfloat to_float(vint v)
{
    return __builtin_convertvector(v, vfloat);
}

LANE_INLINE vint truncate_to_int(vfloat v)
{
    return __builtin_convertvector(v, vint);
}

LANE_INLINE vfloat absolute(vfloat v)
{
    return (vfloat)((vint)v & INT32_MAX);
}

/* These turn NaN into the bound, or the lower one. */
LANE_INLINE vfloat at_least(vfloat v, float low)
{
    return maximum(v, splat(low));
}

LANE_INLINE vfloat at_most(vfloat v, float high)
{
    return minimum(v, splat(high));
}

LANE_INLINE vfloat clamp(vfloat v, float low, float high)
{
    return at_most(at_least(v, low), high);
}

LANE_INLINE vfloat saturate(vfloat v)
{
    return clamp(v, 0, 1);
}

LANE_INLINE vfloat square(vfloat v)
{
    return v * v;
}

LANE_INLINE vfloat mix(vfloat from, vfloat to, vfloat share)
{
    return from + (to - from) * share;
}

/* From 0 to 1 as v goes from 0 to 1, level at both ends. */
LANE_INLINE vfloat ease(vfloat v)
{
    const vfloat t = saturate(v);
    return t * t * (3 - 2 * t);
}

/* The nearest whole number, for |v| < 2^22: the sum has no bits left for a fraction. */
LANE_INLINE vfloat nearest_whole(vfloat v)
{
    return (v + 0x1.8p23F) - 0x1.8p23F;
}

/* For v > 0, within 0.008, and exact at powers of two: the exponent, and a parabola. */
LANE_INLINE vfloat rough_log2(vfloat v)
{
    const vfloat fraction = to_float((vint)v & 0x7fffff) * 0x1p-23F;
    return to_float((vint)v) * 0x1p-23F - 127 + 0.3466F * fraction * (1 - fraction);
}

/* Within 6 parts in 100,000: a Taylor series on the fraction, scaled through the exponent. */
LANE_INLINE vfloat power_of_two(vfloat exponent)
{
    const vfloat limited = clamp(exponent, -100, 100), whole = nearest_whole(limited);
    const vfloat x = (limited - whole) * 0.69314718F;
    const vfloat series = 1 + x * (1 + x * (0.5F + x * (1 / 6.F + x * (1 / 24.F))));
    return series * (vfloat)((truncate_to_int(whole) + 127) << 23);
}

/* cos(2π·turns) within 0.0002, as the sine of the distance to the nearest zero. */
LANE_INLINE vfloat cos_turns(vfloat turns)
{
    const vfloat x = (0.25F - absolute(turns - nearest_whole(turns))) * 6.2831853F, xx = x * x;
    return x * (1 - xx * (1 / 6.F - xx * (1 / 120.F - xx * (1 / 5040.F))));
}

/* A position, a direction, or a colour as (red, green, blue). */
typedef struct vfloat3 {
    vfloat x, y, z;
} vfloat3;

LANE_INLINE vfloat3 splat3(const float v[3])
{
    return (vfloat3){splat(v[0]), splat(v[1]), splat(v[2])};
}

LANE_INLINE vfloat3 grey(vfloat v)
{
    return (vfloat3){v, v, v};
}

LANE_INLINE vfloat3 first_three(vquad quad)
{
    return (vfloat3){(vfloat)quad.word[0], (vfloat)quad.word[1], (vfloat)quad.word[2]};
}

LANE_INLINE vfloat3 gather3(const float *triples, vint index)
{
    return first_three(gather_quads(triples, index, 3 * sizeof(float)));
}

LANE_INLINE vfloat3 add3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_INLINE vfloat3 sub3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_INLINE vfloat3 mul3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANE_INLINE vfloat3 scale3(vfloat3 v, vfloat factor)
{
    return mul3(v, grey(factor));
}

/* base + v·factor */
LANE_INLINE vfloat3 add_scaled3(vfloat3 base, vfloat3 v, vfloat factor)
{
    return add3(base, scale3(v, factor));
}

LANE_INLINE vfloat3 mix3(vfloat3 from, vfloat3 to, vfloat share)
{
    return add_scaled3(from, sub3(to, from), share);
}

LANE_INLINE vfloat3 choose3(vmask mask, vfloat3 yes, vfloat3 no)
{
    return (vfloat3){choose(mask, yes.x, no.x), choose(mask, yes.y, no.y),
                     choose(mask, yes.z, no.z)};
}

LANE_INLINE vfloat3 clamp3(vfloat3 v, float low, float high)
{
    return (vfloat3){clamp(v.x, low, high), clamp(v.y, low, high), clamp(v.z, low, high)};
}

LANE_INLINE vfloat smallest3(vfloat3 v)
{
    return minimum(minimum(v.x, v.y), v.z);
}

LANE_INLINE vfloat largest3(vfloat3 v)
{
    return maximum(maximum(v.x, v.y), v.z);
}

LANE_INLINE vfloat dot3(vfloat3 a, vfloat3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_INLINE vfloat3 cross3(vfloat3 a, vfloat3 b)
{
    return (vfloat3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* 1/√v, and finite at 0. */
LANE_INLINE vfloat inverse_root(vfloat v)
{
    return 1 / square_root(at_least(v, 1e-36F));
}

/* The zero vector stays zero. */
LANE_INLINE vfloat3 normalize3(vfloat3 v)
{
    return scale3(v, inverse_root(dot3(v, v)));
}

/* The direction of cross(a, b), for vectors of any size: the square of a small triangle's area
 * would underflow. */
LANE_INLINE vfloat3 unit_cross3(vfloat3 a, vfloat3 b)
{
    const vfloat3 sizes = {absolute(a.x) + absolute(b.x), absolute(a.y) + absolute(b.y),
                           absolute(a.z) + absolute(b.z)};
    const vfloat scale = 1 / at_least(largest3(sizes), 1e-36F);
    return normalize3(cross3(scale3(a, scale), scale3(b, scale)));
}

#endif
