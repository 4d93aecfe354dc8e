/* Refusing files that have nothing to show, or that single precision cannot hold. */
#ifndef FORMATS_GEOMETRY_CHECKS_H
#define FORMATS_GEOMETRY_CHECKS_H

#include "formats/reader.h"

/* Fails unless the whole scene draws something. */
bool geometry_check_visible(const reader *source);

/* `largest` is the size of a file's largest coordinate. */
bool geometry_check_magnitude(const reader *source, double largest);

/* The same for the scene's parts from `first` on. */
bool geometry_check_parts(const reader *source, size_t first);

#endif
