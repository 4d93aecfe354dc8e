/* Blurring an environment with the GGX lobe. */
#ifndef IMAGE_FILTER_PREFILTER_H
#define IMAGE_FILTER_PREFILTER_H

#include "image/filter/octahedral.h"

/* The sharp map's side is a multiple of the first, and a blurred map's of the second. */
enum { PREFILTER_LEAVES = 256, PREFILTER_TILE = 8 };

typedef struct light_patch light_patch;

/* The light of a map, summed over patches of every size. Release it with free(). Null if memory
 * is out. */
light_patch *prefilter_gather(octahedral_map sharp, thread_pool *pool) PER_TARGET(prefilter_gather);

/* Fills a map, but not its border, with the mean of the light weighted by D(h)·(n·l), where the
 * normal and the view both lie along the texel's direction. `alpha` is roughness squared. */
void prefilter_blur(const light_patch *patches, float alpha, octahedral_map map, thread_pool *pool)
    PER_TARGET(prefilter_blur);

#endif
