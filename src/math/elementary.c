/* Each function reduces its argument to a short interval and sums a Taylor series there. The libm
 * calls that remain (fmod, floor, frexp, ldexp, sqrt) have exactly specified results. */
#include "math/elementary.h"

#include <math.h>

static constexpr double LN_2 = 0.69314718055994530942;

/* 1 - x²/(n(n+1))·(1 - x²/((n+2)(n+3))·(...)): cos x for n = 1, and sin x / x for n = 2. */
static double alternating_series(double x, int n)
{
    double sum = 1;
    for (int k = n + 16; k >= n; k -= 2)
        sum = 1 - x * x / (k * (k + 1)) * sum;
    return sum;
}

static double sin_after_quarter_turns(double degrees, int quarter_turns)
{
    if (!isfinite(degrees))
        return NAN;
    const double within_turn = fmod(degrees, 360), quarters = floor(within_turn / 90 + 0.5);
    const double x = (within_turn - 90 * quarters) * (MATH_PI / 180);
    const int quadrant = ((int)quarters + quarter_turns) & 3;
    const double value = quadrant & 1 ? alternating_series(x, 1) : x * alternating_series(x, 2);
    return quadrant & 2 ? 0 - value : value;
}

double sin_degrees(double degrees)
{
    return degrees < 0 ? 0 - sin_after_quarter_turns(-degrees, 0)
                       : sin_after_quarter_turns(degrees, 0);
}

double cos_degrees(double degrees)
{
    return sin_after_quarter_turns(fabs(degrees), 1);
}

double tan_degrees(double degrees)
{
    return sin_degrees(degrees) / cos_degrees(degrees);
}

/* x·(1 + s/3 + s²/5 + ...): atan x for s = -x², and atanh x for s = x². For |x| < 0.2. */
static double odd_series(double x, double s)
{
    double sum = 0;
    for (int k = 23; k >= 1; k -= 2)
        sum = 1.0 / k + s * sum;
    return x * sum;
}

double atan2_degrees(double y, double x)
{
    const double low = math_min(fabs(x), fabs(y)), high = math_max(fabs(x), fabs(y));
    if (high == 0)
        return 0;
    double tangent = low / high;
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle =
        low == high ? 45 : degrees_from_radians(4 * odd_series(tangent, -tangent * tangent));
    angle = fabs(y) > fabs(x) ? 90 - angle : angle;
    angle = x < 0 ? 180 - angle : angle;
    return y < 0 ? -angle : angle;
}

double acos_degrees(double cosine)
{
    const double c = math_clamp(cosine, -1, 1);
    return atan2_degrees(sqrt((1 - c) * (1 + c)), c);
}

double math_exp2(double x)
{
    const double limited = math_clamp(x, -1100, 1100), whole = floor(limited + 0.5);
    const double rest = (limited - whole) * LN_2;
    double sum = 1;
    for (int k = 14; k >= 1; k--)
        sum = 1 + rest / k * sum;
    return ldexp(sum, (int)whole);
}

double math_log2(double x)
{
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < sqrt(0.5)) {
        mantissa *= 2;
        exponent--;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent + 2 / LN_2 * odd_series(ratio, ratio * ratio);
}

double math_log10(double x)
{
    return math_log2(x) / math_log2(10);
}

double math_pow(double base, double exponent)
{
    return base > 0 ? math_exp2(exponent * math_log2(base)) : 0;
}
