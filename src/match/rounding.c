/* Telling from a mesh's numbers how coarsely they were written: with few decimals, with few
 * significant digits, as floats far from the origin, or on a lattice of any other spacing.
 *
 * Numbers that a person chose are short too, but they are exact. What sets rounded ones apart is
 * that most of them use their last digit. */
#include "match/figure.h"

#include <float.h>
#include <stdlib.h>

enum { SAMPLED_ELEMENTS = 48, MAX_SAMPLES = 9 * SAMPLED_ELEMENTS, MOST_DIGITS = 15 };

typedef struct sample {
    double coordinate, value; /* With its sign, and without. */
    double slack;             /* What narrowing it to a float may have changed. */
    int axis;
    int first_place, last_place; /* The powers of ten of its first and last digits. */
} sample;

static bool is_multiple(double value, double step, double slack)
{
    return fabs(value - step * round(value / step)) <= slack;
}

static bool is_most(size_t some, size_t all)
{
    return 5 * some > 3 * all;
}

static void find_places(sample *number)
{
    number->first_place = (int)floor(math_log10(number->value + number->slack));
    number->last_place = number->first_place;
    for (double step = math_pow(10, number->first_place);
         !is_multiple(number->value, step, number->slack) &&
         number->first_place - number->last_place < MOST_DIGITS;
         number->last_place--)
        step /= 10;
}

/* Zeros and repeats say nothing, and are left out. */
static void sample_vertex(const float *position, vec3 origin, sample *samples, size_t *count)
{
    const double offsets[] = {origin.x, origin.y, origin.z};
    for (int axis = 0; axis < 3; axis++) {
        sample number = {.coordinate = offsets[axis] + position[axis], .axis = axis};
        number.value = fabs(number.coordinate);
        number.slack = FLT_EPSILON * (double)fabsf(position[axis]) + 1e-14 * number.value;
        bool is_new = number.value > number.slack;
        for (size_t i = 0; is_new && i < *count; i++)
            is_new = samples[i].value != number.value;
        if (is_new) {
            find_places(&number);
            samples[(*count)++] = number;
        }
    }
}

static size_t take_samples(const mesh_part *parts, const scene_mesh *mesh, sample *samples)
{
    const size_t stride = mesh->element_count / SAMPLED_ELEMENTS + 1;
    size_t count = 0, element = 0;
    for (const mesh_part *part = parts; part < parts + mesh->part_count; part++) {
        const size_t per_element = part->geometry.topology;
        for (; element < part_element_count(part); element += stride)
            for (size_t i = per_element * element; i < per_element * (element + 1); i++)
                sample_vertex(part_position(part, i), mesh->origin, samples, &count);
        element -= part_element_count(part);
    }
    return count;
}

static double decimal_step(const sample *samples, size_t count)
{
    int highest = INT32_MIN, lowest = INT32_MAX, digits = 0;
    for (const sample *number = samples; number < samples + count; number++) {
        const int own_digits = number->first_place - number->last_place + 1;
        highest = number->first_place > highest ? number->first_place : highest;
        lowest = number->last_place < lowest ? number->last_place : lowest;
        digits = own_digits > digits ? own_digits : digits;
    }
    size_t reach_lowest = 0, use_all_digits = 0;
    for (const sample *number = samples; number < samples + count; number++) {
        reach_lowest += number->last_place == lowest;
        use_all_digits += number->first_place - number->last_place + 1 == digits;
    }
    /* A few numbers must be longer than a person would type; many, only as long as a format's. */
    const int fewest_decimals = count < 10 ? 4 : 2;
    if (is_most(reach_lowest, count))
        return -lowest >= fewest_decimals ? math_pow(10, lowest) : 0;
    return is_most(use_all_digits, count) && digits > fewest_decimals
               ? math_pow(10, highest - digits + 1)
               : 0;
}

/* Floats that were then written as text are a little off their places. */
static double float_step(const sample *samples, size_t count)
{
    const sample *largest = samples;
    for (const sample *number = samples; number < samples + count; number++)
        largest = number->value > largest->value ? number : largest;
    int exponent;
    frexp(largest->value, &exponent);
    const double step = ldexp(1, exponent - FLT_MANT_DIG);
    size_t on_axis = 0, use_last_bits = 0;
    for (const sample *number = samples; number < samples + count; number++) {
        if (number->axis != largest->axis)
            continue;
        if (fabs(number->value - (float)number->value) > step / 8 + number->slack)
            return 0;
        on_axis++;
        use_last_bits += !is_multiple(number->value, 8 * step, step / 4);
    }
    return use_last_bits > on_axis / 4 ? step : 0;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The distances between neighbours along each axis, from the shortest. */
static size_t list_gaps(const sample *samples, size_t count, double least, double *gaps)
{
    size_t gap_count = 0;
    for (int axis = 0; axis < 3; axis++) {
        double line[MAX_SAMPLES];
        size_t length = 0;
        for (size_t i = 0; i < count; i++)
            if (samples[i].axis == axis)
                line[length++] = samples[i].coordinate;
        qsort(line, length, sizeof *line, compare_doubles);
        for (size_t i = 1; i < length; i++)
            if (line[i] - line[i - 1] > least)
                gaps[gap_count++] = line[i] - line[i - 1];
    }
    qsort(gaps, gap_count, sizeof *gaps, compare_doubles);
    return gap_count;
}

/* The spacing of a lattice that has `cells` in the first gap and a whole number in every other, or
 * 0. Each gap sharpens the estimate for the next, longer one. */
static double fit_lattice(const double *gaps, size_t count, double cells, double slack)
{
    double step = gaps[0] / cells;
    for (size_t i = 1; i < count; i++) {
        const double more = round(gaps[i] / step);
        if (fabs(gaps[i] - more * step) > math_min(slack * (1 + more / cells), step / 8))
            return 0;
        step = gaps[i] / more;
        cells = more;
    }
    return step;
}

/* Decimals that were scaled afterwards, or positions that were compressed to integers. */
static double lattice_step(const sample *samples, size_t count, double size)
{
    enum { FEWEST_GAPS = 8, FEWEST_CELLS = 500, MOST_CELLS = 40000, MANY_SAMPLES = 100 };
    double slack = 0, gaps[MAX_SAMPLES], step = 0;
    for (size_t i = 0; i < count; i++)
        slack = math_max(slack, 3 * samples[i].slack);
    const size_t gap_count = list_gaps(samples, count, size / MOST_CELLS, gaps);
    if (gap_count < FEWEST_GAPS)
        return 0;
    for (int cells = 1; step == 0 && gaps[0] / cells > size / MOST_CELLS; cells++)
        step = fit_lattice(gaps, gap_count, cells, slack);
    const bool looks_drawn = count < MANY_SAMPLES && is_multiple(step, 0.05, 1e-3 * step);
    return step * FEWEST_CELLS > size || looks_drawn ? 0 : step;
}

double mesh_rounding_step(const chiral_scene *scene, const scene_mesh *mesh)
{
    sample samples[MAX_SAMPLES];
    const mesh_part *parts = scene->parts.items + mesh->first_part;
    const size_t count = take_samples(parts, mesh, samples);
    if (count == 0)
        return 0;
    const chiral_bounds bounds = parts_bounds(parts, mesh->part_count);
    const double size = 2 * vec3_length(bounds_half_size(&bounds));
    return math_max(math_max(decimal_step(samples, count), float_step(samples, count)),
                    lattice_step(samples, count, size));
}
