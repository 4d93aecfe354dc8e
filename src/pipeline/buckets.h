/* One stable pass of a counting sort. */
#ifndef PIPELINE_BUCKETS_H
#define PIPELINE_BUCKETS_H

#include <stddef.h>
#include <stdint.h>

enum { BUCKET_COUNT = 128 };

/* Copies `count` items, in the order of bucket_of(item), which is below BUCKET_COUNT. */
#define BUCKET_SORT(sorted, items, count, bucket_of)                                               \
    do {                                                                                           \
        uint32_t starts_[BUCKET_COUNT + 1] = {};                                                   \
        for (size_t i_ = 0; i_ < (count); i_++)                                                    \
            starts_[bucket_of((items)[i_]) + 1]++;                                                 \
        for (size_t i_ = 1; i_ < BUCKET_COUNT; i_++)                                               \
            starts_[i_] += starts_[i_ - 1];                                                        \
        for (size_t i_ = 0; i_ < (count); i_++)                                                    \
            (sorted)[starts_[bucket_of((items)[i_])]++] = (items)[i_];                             \
    } while (0)

#endif
