/* Elementary functions from add, subtract, multiply, divide and square root alone. libm's differ
 * between CPUs in the last bit; these give one answer everywhere, within a few units of it. */
#ifndef MATH_ELEMENTARY_H
#define MATH_ELEMENTARY_H

static constexpr double MATH_PI = 3.14159265358979323846;

static inline double degrees_from_radians(double radians)
{
    return radians * (180 / MATH_PI);
}

static inline double radians_from_degrees(double degrees)
{
    return degrees * (MATH_PI / 180);
}

/* These return `b` if either is NaN. */
static inline double math_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double math_max(double a, double b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline double math_clamp(double value, double low, double high)
{
    return math_min(math_max(value, low), high);
}

/* Exact at multiples of 90°. */
double sin_degrees(double degrees);
double cos_degrees(double degrees);
double tan_degrees(double degrees);

/* From -180 to 180; 0 at the origin. */
double atan2_degrees(double y, double x);

/* The cosine is clamped to [-1, 1]. */
double acos_degrees(double cosine);

double math_exp2(double x);
double math_log2(double x);                    /* x > 0 */
double math_log10(double x);                   /* x > 0 */
double math_pow(double base, double exponent); /* 0 where base <= 0 */

#endif
