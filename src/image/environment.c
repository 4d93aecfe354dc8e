/* Makes an environment from a Radiance file. */
#include "image/environment.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/memory.h"
#include "image/filter/levels.h"
#include "simd/targets.h"

#include <stdlib.h>

static environment_filter *const FILTERS[] = TARGET_TABLE(environment_filter);

chiral_environment *environment_decode(byte_span file, const char *name, uint32_t max_side,
                                       thread_pool *pool, chiral_error *error)
{
    radiance_image image;
    chiral_error cause;
    max_side = max_side < FILTER_LONGEST_SIDE ? max_side : FILTER_LONGEST_SIDE;
    if (!radiance_decode(file, max_side, &image, &cause)) {
        error_set(error, cause.status, "%s: %s", name, cause.message);
        return nullptr;
    }
    const fenv_t callers = float_mode_enter();
    chiral_environment *environment = calloc(1, sizeof *environment);
    if (!environment || !FILTERS[target_widest()](environment, &image, pool)) {
        chiral_environment_destroy(environment);
        environment = nullptr;
        fail_memory(error);
    }
    float_mode_leave(&callers);
    free(image.pixels);
    return environment;
}

chiral_environment *chiral_environment_load(const char *path, uint32_t threads, chiral_error *error)
{
    const chiral_limits limits = chiral_limits_default();
    blob file;
    if (!file_read(path, limits.unpacked_bytes, &file, error))
        return nullptr;
    chiral_environment *environment = nullptr;
    thread_pool *pool = pool_create(threads);
    if (pool)
        environment = environment_decode((byte_span){file.bytes, file.size}, file_input_name(path),
                                         limits.texture_side, pool, error);
    else
        fail_memory(error);
    pool_destroy(pool);
    free(file.bytes);
    return environment;
}

void chiral_environment_destroy(chiral_environment *environment)
{
    if (environment)
        free(environment->texels);
    free(environment);
}
