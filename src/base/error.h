/* Filling in errors and passing on warnings. Control characters in either become '?'. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <chiral/core.h>

#include <stdarg.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* `error` may be null. The arguments may point into its old message. */
void error_set(chiral_error *error, chiral_status status, const char *format, ...) PRINTF_LIKE(3);
void error_set_list(chiral_error *error, chiral_status status, const char *format,
                    va_list arguments) __attribute__((format(printf, 3, 0)));

/* For `return fail(...)`. A macro, so that static analysis sees the false. */
#define fail(...) (error_set(__VA_ARGS__), false)

static inline bool fail_memory(chiral_error *error)
{
    return fail(error, CHIRAL_ERROR_MEMORY, "out of memory");
}

/* Reports a warning and returns true or, if warnings are strict, fails with it. */
bool warn(const chiral_warnings *warnings, chiral_error *error, const char *format, ...)
    PRINTF_LIKE(3) __attribute__((warn_unused_result));

#endif
