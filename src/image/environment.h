/* An environment as the pipeline reads it. Directions are in the viewer's frame: x right, y up,
 * z forward. */
#ifndef IMAGE_ENVIRONMENT_H
#define IMAGE_ENVIRONMENT_H

#include "base/file.h"
#include "base/pool.h"

#include <chiral/color.h>
#include <chiral/environment.h>

/* Level i is the radiance blurred by the GGX lobe of roughness (i / (LEVELS - 1))², so that sharp
 * reflections get more levels than dull ones. Level 0 is not blurred. Levels may share texels. */
enum { ENVIRONMENT_LEVELS = 8 };

/* An octahedral map. A direction is scaled to |x| + |y| + |z| = 1; where y < 0, (x, z) becomes
 * ((1 - |z|)·sign x, (1 - |x|)·sign z); then u = (x + 1) / 2 and v = (z + 1) / 2. Around its
 * side × side texels lies a border one texel wide, which repeats the neighbours across each seam,
 * so rows have side + 2 texels. */
typedef struct environment_level {
    uint32_t first_texel, side;
} environment_level;

/* Each channel is the top 16 bits of a float, rounded. */
typedef struct environment_texel {
    uint16_t red, green, blue, unused;
} environment_texel;

struct chiral_environment {
    environment_texel *texels; /* All levels, in one block from memory_allocate. */
    environment_level levels[ENVIRONMENT_LEVELS];
    environment_level irradiance; /* What a white matte surface with that normal gives back. */
};

/* From the bytes of a Radiance .hdr file, which `name` stands for in messages. */
chiral_environment *environment_decode(byte_span file, const char *name, uint32_t max_side,
                                       thread_pool *pool, chiral_error *error);

#endif
