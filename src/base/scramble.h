/* Bits that look random and are the same on every machine. */
#ifndef BASE_SCRAMBLE_H
#define BASE_SCRAMBLE_H

#include <stdint.h>

/* 2^64 over the golden ratio. Its multiples are spread evenly, which makes it a good first hash. */
static constexpr uint64_t GOLDEN_MULTIPLIER = 0x9e3779b97f4a7c15;

/* The finaliser of SplitMix64. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
