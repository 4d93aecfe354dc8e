#include "support/vectors.h"

void check_near_vector(vec3 actual, vec3 expected, double tolerance, const char *file, int line)
{
    if (vec3_length(vec3_sub(actual, expected)) <= tolerance)
        return;
    print_error("%.17g,%.17g,%.17g is not %.17g,%.17g,%.17g within %g\n", actual.x, actual.y,
                actual.z, expected.x, expected.y, expected.z, tolerance);
    _fail(file, line);
}

/* An initialiser would draw the coordinates in an order of the compiler's choice. */
vec3 random_in_cube(uint64_t *seed, double low, double high)
{
    const double x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (vec3){x, y, random_between(seed, low, high)};
}

vec3 random_vec3(uint64_t *seed, double reach)
{
    return random_in_cube(seed, -reach, reach);
}
