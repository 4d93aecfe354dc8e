/* From a panorama to an environment's levels. Like the pipeline, every file in this folder is
 * compiled once for each instruction set, and all give the same bits. */
#ifndef IMAGE_FILTER_LEVELS_H
#define IMAGE_FILTER_LEVELS_H

#include "image/environment.h"
#include "image/radiance.h"

/* Pixels are counted in 32 bits. */
enum { FILTER_LONGEST_SIDE = 65535 };

/* Alters the picture. False if memory is out; the texels are the caller's to free either way. */
typedef bool environment_filter(chiral_environment *environment, radiance_image *image,
                                thread_pool *pool);

environment_filter environment_filter_sse2, environment_filter_avx2, environment_filter_avx512,
    environment_filter_neon;

#endif
