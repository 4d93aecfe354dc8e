/* A comparison of two pictures in a report, for compare and test. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "report.h"

/* Its "summary" is one line for people. Null if memory is out. */
json_t *json_from_comparison(const chiral_comparison *result, const chiral_image *expected,
                             const chiral_image *actual, const chiral_tolerance *tolerance);

#endif
