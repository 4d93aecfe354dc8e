#include "math/geometry.h"

vec3 random_vector(uint64_t *seed)
{
    return random_vec3(seed, 3);
}

chiral_transform random_transform(uint64_t *seed)
{
    for (;;) {
        const vec3 x = random_vector(seed), y = random_vector(seed), z = random_vector(seed);
        if (fabs(vec3_dot(x, vec3_cross(y, z))) > 0.5)
            return transform_from_columns(x, y, z, random_vector(seed));
    }
}
