/* A texel averages a grid of bilinear samples that lie about as close together as the picture's
 * pixels, so that even a sun one pixel wide keeps its energy, to about a tenth. The map's four
 * quarters are mirror images, and share the work of finding each sample's angles. */
#include "image/filter/panorama.h"

#include "math/elementary.h"

enum { ANGLE_STEPS = 1024, QUARTERS = 4, SPAN = 64, SPAN_GROUPS = SPAN / LANES };

/* Light is held within 2^±40, so that no sum overflows and no product is subnormal. */
enum { EXPONENT_OF_ONE = 128, EXPONENT_RANGE = 40, MANTISSA_BITS = 8 };

typedef struct resampler {
    radiance_image image;
    octahedral_map map;
    int samples;                  /* Along each side of a texel. */
    float turns[ANGLE_STEPS + 4]; /* The angle of (1 - t, t), for t in steps from 0. */
} resampler;

LANE_INLINE vfloat two_to_the(vint power)
{
    return (vfloat)((vuint)(power + 127) << 23);
}

LANE_INLINE vfloat3 weigh(vint pixels, vfloat weight)
{
    const vint power = (vint)((vuint)pixels >> 24) - EXPONENT_OF_ONE;
    const vint limited = int_minimum(power, int_splat(EXPONENT_RANGE)) - MANTISSA_BITS;
    const vfloat scale =
        choose(int_less(power, int_splat(-EXPONENT_RANGE)), splat(0), two_to_the(limited));
    const vfloat3 mantissas = {to_float(pixels & 0xff), to_float(pixels >> 8 & 0xff),
                               to_float(pixels >> 16 & 0xff)};
    return scale3(mantissas, scale * weight);
}

LANE_INLINE vuint rgbe_from_color(vfloat3 color)
{
    const vint power = ((vint)at_least(largest3(color), 0x1p-100f) >> 23) - 126;
    const vfloat3 scaled = add_scaled3(grey(splat(0.5f)), color, two_to_the(MANTISSA_BITS - power));
    const vfloat3 mantissas = clamp3(scaled, 0, 255);
    return (vuint)(truncate_to_int(mantissas.x) | truncate_to_int(mantissas.y) << 8 |
                   truncate_to_int(mantissas.z) << 16) |
           (vuint)(power + EXPONENT_OF_ONE) << 24;
}

/* Towards the poles pixels grow so narrow that samples would step over them. There, each stretch
 * of a row that is as wide as a pixel on the equator takes its mean. A lane takes a stretch. */
static void widen_pixels(void *context, size_t y, uint32_t)
{
    const resampler *job = context;
    const int width = (int)job->image.width;
    const double narrowing = 1 / sin_degrees(180 * ((double)y + 0.5) / job->image.height);
    const int stretch = (int)math_min(narrowing + 0.5, width);
    rgbe_pixel *row = job->image.pixels + y * width;
    for (int x = 0; stretch > 1 && x < width;) {
        vfloat3 sum = {};
        vfloat count = {};
        for (int i = 0; i < stretch; i++) {
            const vint at = x + lane_numbers() * stretch + i;
            const vfloat weight = choose(int_less(at, int_splat(width)), splat(1), splat(0));
            vint pixels; /* A gather would read on into the next row, which is another task's. */
            for (int lane = 0; lane < LANES; lane++)
                pixels[lane] = (int32_t)row[at[lane] < width ? at[lane] : width - 1];
            sum = add3(sum, weigh(pixels, weight));
            count += weight;
        }
        const vuint means = rgbe_from_color(divide3(sum, at_least(count, 1)));
        for (int lane = 0; lane < LANES; lane++)
            for (const int end = x + stretch < width ? x + stretch : width; x < end; x++)
                row[x] = means[lane];
    }
}

/* atan2(y, x) in turns, where neither is negative and one is positive. */
LANE_INLINE vfloat angle_in_turns(const resampler *job, vfloat y, vfloat x)
{
    const vfloat position = y / (x + y) * ANGLE_STEPS;
    const vint step = truncate_to_int(position);
    const vquad ends = gather_quads(job->turns, step, sizeof *job->turns);
    return mix((vfloat)ends.word[0], (vfloat)ends.word[1], position - to_float(step));
}

/* The four pixels around a sample. */
typedef struct footprint {
    vint upper, lower; /* The indices of those on the left. */
    vfloat across, down;
    vmask wraps; /* Those on the right are the first of their rows. */
} footprint;

/* Of a point with positive x and z, and of its mirror images in x, z and both. Pixel centres are at
 * whole numbers from 1, so that truncation finds the pixel after. */
LANE_INLINE void find_footprints(const resampler *job, vfloat3 point, footprint found[QUARTERS])
{
    static const float start[QUARTERS] = {0.5f, 0, 0.5f, 1}, sense[QUARTERS] = {-1, 1, 1, -1};
    const int width = (int)job->image.width, height = (int)job->image.height;
    const vfloat level = square_root(square(point.x) + square(point.z));
    const vfloat elevation = with_sign_of(angle_in_turns(job, absolute(point.y), level), point.y);
    const vfloat azimuth = angle_in_turns(job, point.z, point.x);

    const vfloat y = (0.5f - 2 * elevation) * (float)height + 0.5f;
    const vint below = truncate_to_int(y);
    const vuint upper = (vuint)int_maximum(below - 1, int_splat(0)) * job->image.width;
    const vuint lower = (vuint)int_minimum(below, int_splat(height - 1)) * job->image.width;
#pragma GCC unroll 4
    for (int i = 0; i < QUARTERS; i++) {
        const vfloat x = (start[i] + sense[i] * azimuth) * (float)width + 0.5f;
        const vint after = truncate_to_int(x);
        const vint right = int_select(int_equal(after, int_splat(0)), int_splat(width), after);
        found[i] = (footprint){(vint)(upper + (vuint)right - 1), (vint)(lower + (vuint)right - 1),
                               x - to_float(after), y - to_float(below),
                               int_equal(right, int_splat(width))};
    }
}

/* The first two words are the pixels at `left` and to its right. */
LANE_INLINE vquad gather_neighbours(const radiance_image *image, const vint *left, vmask wraps)
{
    vquad pixels = gather_quads_at(image->pixels, left, sizeof(rgbe_pixel));
    if (any(wraps)) {
        const vuint right =
            (vuint)*left + 1 - (vuint)int_select(wraps, int_splat((int)image->width), int_splat(0));
        pixels.word[1] = gather(image->pixels, (vint)right);
    }
    return pixels;
}

LANE_INLINE vfloat3 sample(const radiance_image *image, const footprint *at)
{
    const vquad upper = gather_neighbours(image, &at->upper, at->wraps);
    const vquad lower = gather_neighbours(image, &at->lower, at->wraps);
    const vfloat3 left = add3(weigh(upper.word[0], 1 - at->down), weigh(lower.word[0], at->down));
    const vfloat3 right = add3(weigh(upper.word[1], 1 - at->down), weigh(lower.word[1], at->down));
    return add_scaled3(scale3(left, 1 - at->across), right, at->across);
}

/* Adds one row of samples to SPAN texels. Finding an angle is a long chain, so a loop of nothing
 * else lets the processor work on several at once. */
static void add_sample_row(const resampler *job, int first_column, int v,
                           vfloat3 sums[QUARTERS][SPAN_GROUPS])
{
    const int samples = job->samples, side = job->map.side * samples;
    for (int u = first_column * samples; u < (first_column + 1) * samples; u++) {
        footprint found[SPAN_GROUPS][QUARTERS];
        for (int i = 0; i < SPAN_GROUPS; i++) {
            const vint column = u + (i * LANES + lane_numbers()) * samples;
            find_footprints(job, octahedral_center(side, column, int_splat(v)), found[i]);
        }
        for (int quarter = 0; quarter < QUARTERS; quarter++)
            for (int i = 0; i < SPAN_GROUPS; i++)
                sums[quarter][i] = add3(sums[quarter][i], sample(&job->image, &found[i][quarter]));
    }
}

static void store_span(const resampler *job, int quarter, int first_column, int row,
                       const vfloat3 sums[SPAN_GROUPS])
{
    const int last = job->map.side - 1;
    const vfloat to_mean = splat(1 / (float)(job->samples * job->samples));
    environment_texel span[SPAN];
    environment_texel *texels = octahedral_texel(job->map, 0, quarter & 2 ? last - row : row);
    for (int i = 0; i < SPAN_GROUPS; i++)
        store_texels(span + i * LANES, scale3(sums[i], to_mean));
    for (int i = 0; i < SPAN; i++)
        texels[quarter & 1 ? last - first_column - i : first_column + i] = span[i];
}

/* One row of the half where z is positive, and its mirror image. */
static void resample_rows(void *context, size_t index, uint32_t)
{
    const resampler *job = context;
    const int side = job->map.side, samples = job->samples, row = side / 2 + (int)index;
    for (int first = side / 2; first < side; first += SPAN) {
        vfloat3 sums[QUARTERS][SPAN_GROUPS] = {};
        for (int v = row * samples; v < (row + 1) * samples; v++)
            add_sample_row(job, first, v, sums);
        for (int quarter = 0; quarter < QUARTERS; quarter++)
            store_span(job, quarter, first, row, sums[quarter]);
    }
}

void panorama_resample(radiance_image *image, octahedral_map map, thread_pool *pool)
{
    resampler job = {
        .image = *image,
        .map = map,
        .samples = (panorama_resolution(image) + map.side - 1) / map.side,
    };
    for (int step = 0; step < ANGLE_STEPS + 2; step++)
        job.turns[step] = (float)(atan2_degrees(step, ANGLE_STEPS - step) / 360);
    pool_run(pool, image->height, widen_pixels, &job);
    pool_run_shares(pool, map.side / 2, resample_rows, &job);
}
