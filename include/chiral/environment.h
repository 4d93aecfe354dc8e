/* Light from all around, read from a panorama. */
#ifndef CHIRAL_ENVIRONMENT_H
#define CHIRAL_ENVIRONMENT_H

#include <chiral/core.h>

/* Filtered for every roughness. Immutable, so threads can share one. */
typedef struct chiral_environment chiral_environment;

/* Reads an equirectangular Radiance .hdr file. */
CHIRAL_API chiral_environment *chiral_environment_load(const char *path, uint32_t threads,
                                                       chiral_error *error);
CHIRAL_API void chiral_environment_destroy(chiral_environment *environment);

#endif
