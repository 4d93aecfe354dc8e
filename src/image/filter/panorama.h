/* From an equirectangular picture to an octahedral map. As in glTF viewers, the picture's top is
 * up, its middle is to the viewer's right, and forward is a quarter of the way across. */
#ifndef IMAGE_FILTER_PANORAMA_H
#define IMAGE_FILTER_PANORAMA_H

#include "image/filter/octahedral.h"
#include "image/radiance.h"

/* The number of pixels around the equator, if they were as narrow as the narrower side. */
static inline int panorama_resolution(const radiance_image *image)
{
    return (int)(image->width > 2 * image->height ? image->width : 2 * image->height);
}

/* Each texel, but not the border, gets the mean of the picture over it. The side is a multiple
 * of 128. The picture is altered on the way. */
void panorama_resample(radiance_image *image, octahedral_map map, thread_pool *pool)
    PER_TARGET(panorama_resample);

#endif
