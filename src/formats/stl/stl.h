/* STL, binary and ASCII. Facet normals are never used: too many writers get them wrong. */
#ifndef FORMATS_STL_STL_H
#define FORMATS_STL_STL_H

#include "formats/mesh/chunks.h"

/* Weaker evidence: what a program writes to a pipe, where it cannot go back to fill in the count.
 */
bool stl_may_be_uncounted(const blob *file);

/* Whether the file is binary, with nothing missing or added. It need not then be read whole. */
bool stl_has_exact_size(const reader *source);

/* Cuts the text into chunks and parses them. */
bool stl_parse_ascii(chunk_set *set);

#endif
