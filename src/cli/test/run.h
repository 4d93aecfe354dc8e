/* Testing all the inputs of a suite, in worker processes: the pictures are too small for one input
 * to keep many cores busy. */
#ifndef CLI_TEST_RUN_H
#define CLI_TEST_RUN_H

#include "reports.h"
#include "suite.h"

typedef struct test_run {
    suite tests;
    gallery pictures;    /* Empty without --html. */
    chiral_status worst; /* Of the inputs that could not be used. */
} test_run;

/* Adds to the results' "tests" and "counts" and prints them, in the order of the inputs. */
bool test_run_all(test_run *job, report *out);

#endif
