/* A run over one input, in this process. */
#ifndef CLI_RENDER_SINGLE_H
#define CLI_RENDER_SINGLE_H

#include "job/naming.h"

bool single_run(const request *asked, const output_patterns *patterns, report *out);

#endif
