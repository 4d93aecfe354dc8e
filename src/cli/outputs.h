/* The checks that come before any file is written, and the writing of PNG and JSON files. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "options.h"

#include <limits.h>

bool is_standard_output(const char *path);

/* Standard output, a device or a pipe, whose name says nothing of a format. */
bool output_is_stream(const char *path);

/* Fails if the path is standard output, and that is a terminal or takes the report. */
bool output_check_stream(const request *asked, const char *path, report *out);

/* Checks that the outputs can be written, and that none would replace an input or another output.
 * Outputs that are null are passed over. */
bool outputs_check_files(const char *const *outputs, size_t output_count, const char *const *inputs,
                         size_t input_count, report *out);

bool output_save_png(const chiral_image *image, const char *path, uint32_t threads, report *out);

/* With jansson's flags, and a newline at the end. */
bool output_save_json(const json_t *value, size_t flags, const char *path, report *out);

#endif
