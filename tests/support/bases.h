/* The 48 bases, counted without the library. */
#ifndef TESTS_SUPPORT_BASES_H
#define TESTS_SUPPORT_BASES_H

#include <chiral/math.h>

enum { BASIS_COUNT = 48 };

/* Six orders of the axes, the even ones first, times eight choices of sign. */
static inline chiral_basis nth_basis(int n)
{
    static const int orders[6][3] = {{1, 2, 3}, {2, 3, 1}, {3, 1, 2},
                                     {2, 1, 3}, {1, 3, 2}, {3, 2, 1}};
    const int *axes = orders[n / 8];
    return (chiral_basis){n & 1 ? -axes[0] : axes[0], n & 2 ? -axes[1] : axes[1],
                          n & 4 ? -axes[2] : axes[2]};
}

#endif
