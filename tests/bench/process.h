/* Whole processes, and a folder for their files. A child's peak memory starts from this process's
 * own, so large inputs are made in children too. */
#ifndef TESTS_BENCH_PROCESS_H
#define TESTS_BENCH_PROCESS_H

typedef struct process {
    const char *words[16]; /* Ends with null. */
    double peak_megabytes; /* Of its last run. */
} process;

/* Runs a process, which must succeed. This is a contender's function. */
void process_run(void *context);

/* Calls the function in a child, and waits for it. */
void call_apart(void (*function)(const void *context), const void *context);

/* Makes an empty folder the current one; leaving removes it with all its files. */
void folder_enter(void);
void folder_leave(void);

#endif
