/* Lays out an environment's levels, and fills them. */
#include "image/filter/levels.h"

#include "base/memory.h"
#include "image/filter/panorama.h"
#include "image/filter/prefilter.h"
#include "math/elementary.h"

#include <math.h>
#include <stdlib.h>

/* Level 1's lobe is a thousandth of a radian wide, which is less than a texel of the largest sharp
 * map. So it shares level 0's texels. */
enum { FIRST_BLURRED = 2, CHEAP_SIDE = 1024, LARGEST_SIDE = 2048 };

/* The last is the irradiance too, which has an edge where a sun sets. */
static const uint32_t BLURRED_SIDES[ENVIRONMENT_LEVELS - FIRST_BLURRED] = {
    256, 128, 96, 96, 96, 128,
};

/* At half the picture's width, a texel covers about as much as a pixel on the equator does. A
 * small picture gets its full width, so as to lose none of the little detail that it has. */
static uint32_t sharp_side(const radiance_image *image)
{
    const double width = panorama_resolution(image);
    const double side = math_clamp(width / 2, math_min(width, CHEAP_SIDE), LARGEST_SIDE);
    return (uint32_t)ceil(side / PREFILTER_LEAVES) * PREFILTER_LEAVES;
}

/* Returns the number of texels. */
static uint32_t lay_out(chiral_environment *environment, const radiance_image *image)
{
    uint32_t count = 0;
    for (int i = 0; i < ENVIRONMENT_LEVELS; i++) {
        if (i > 0 && i < FIRST_BLURRED) {
            environment->levels[i] = environment->levels[0];
            continue;
        }
        const uint32_t side = i == 0 ? sharp_side(image) : BLURRED_SIDES[i - FIRST_BLURRED];
        environment->levels[i] = (environment_level){count, side};
        count += (side + 2) * (side + 2);
    }
    /* At roughness 1 the distribution is constant, which leaves the cosine of a matte surface. */
    environment->irradiance = environment->levels[ENVIRONMENT_LEVELS - 1];
    return count;
}

static octahedral_map map_of(const chiral_environment *environment, int level)
{
    return (octahedral_map){environment->texels + environment->levels[level].first_texel,
                            (int)environment->levels[level].side};
}

/* Each edge of the map is folded at its middle, and all four corners are straight down. */
static void fill_border(octahedral_map map)
{
    const int last = map.side - 1;
    for (int i = 0; i <= last; i++) {
        *octahedral_texel(map, i, -1) = *octahedral_texel(map, last - i, 0);
        *octahedral_texel(map, i, last + 1) = *octahedral_texel(map, last - i, last);
    }
    for (int i = -1; i <= last + 1; i++) {
        *octahedral_texel(map, -1, i) = *octahedral_texel(map, 0, last - i);
        *octahedral_texel(map, last + 1, i) = *octahedral_texel(map, last, last - i);
    }
}

environment_filter filter_of_this_target PER_TARGET(environment_filter);

bool filter_of_this_target(chiral_environment *environment, radiance_image *image,
                           thread_pool *pool)
{
    environment->texels = memory_allocate(lay_out(environment, image), sizeof(environment_texel));
    if (!environment->texels)
        return false;
    const octahedral_map sharp = map_of(environment, 0);
    panorama_resample(image, sharp, pool);
    fill_border(sharp);

    light_patch *patches = prefilter_gather(sharp, pool);
    if (!patches)
        return false;
    for (int level = FIRST_BLURRED; level < ENVIRONMENT_LEVELS; level++) {
        const float step = (float)level / (ENVIRONMENT_LEVELS - 1), roughness = step * step;
        prefilter_blur(patches, roughness * roughness, map_of(environment, level), pool);
        fill_border(map_of(environment, level));
    }
    free(patches);
    return true;
}
