/* Wavefront OBJ. Geometry is parsed in parallel; the statements that set state are marked, and
 * followed in order afterwards. */
#ifndef FORMATS_OBJ_OBJ_H
#define FORMATS_OBJ_OBJ_H

#include "formats/mesh/chunks.h"

/* Cuts the text into chunks and parses them. */
bool obj_parse_geometry(chunk_set *set);

/* Gives `mesh` its groups, materials and smoothing groups. */
bool obj_follow_marks(const reader *source, const chunk_mark *marks, size_t count, raw_mesh *mesh);

#endif
