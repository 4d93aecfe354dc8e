/* JSON on its way to a file. It is streamed: a tree would take some fifty bytes for each number of
 * a mesh. */
#ifndef FORMATS_WRITE_JSON_OUTPUT_H
#define FORMATS_WRITE_JSON_OUTPUT_H

#include "formats/write/output.h"
#include "math/vector.h"

/* Each writes any comma that is due, then the key unless it is null, then the value. */
void emit_raw(output *out, const char *key, const char *json);
void emit_integer(output *out, const char *key, uint64_t number);
void emit_double(output *out, const char *key, double number);
void emit_float(output *out, const char *key, float number);
void emit_doubles(output *out, const char *key, const double *numbers, size_t count);
void emit_floats(output *out, const char *key, const float *numbers, size_t count);
void emit_vec3(output *out, const char *key, vec3 vector);

/* Those of the factors that change anything, by the keys that glTF and scene files share. */
void emit_factors(output *out, const chiral_trs *factors);

/* Nothing for null. Text that is not UTF-8 is read as Latin-1, so that none is lost. */
void emit_text(output *out, const char *key, const char *text);

/* Any comma that is due, and a new line. */
void emit_line(output *out, size_t depth);

#endif
