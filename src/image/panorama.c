/* A texel averages a grid of bilinear samples that lie about as close together as the picture's
 * pixels, so that even a sun one pixel wide keeps its energy, to about a tenth. The map's four
 * quarters are mirror images, and share the work of finding each sample's angles. */
#include "image/panorama.h"

#include "math/elementary.h"

enum { ANGLE_STEPS = 1024, QUARTERS = 4, SPAN = 64 };

/* Light is held within 2^±40, so that no sum overflows and no product is subnormal. */
enum { EXPONENT_OF_ONE = 128, EXPONENT_RANGE = 40, MANTISSA_BITS = 8 };

typedef struct resampler {
    radiance_image image;
    octahedral_map map;
    int samples;                  /* Along each side of a texel. */
    float scales[256];            /* By exponent. */
    float turns[ANGLE_STEPS + 2]; /* The angle of (1 - t, t), for t in steps from 0. */
} resampler;

/* atan2(y, x) in turns, where neither is negative and one is positive. */
static inline float angle_in_turns(const resampler *job, float y, float x)
{
    const float position = y / (x + y) * ANGLE_STEPS;
    const int step = (int)position;
    return job->turns[step] + (position - (float)step) * (job->turns[step + 1] - job->turns[step]);
}

/* weigh() leaves green and blue where their bytes lie; this brings a sum of its results down. */
static const float4 FROM_BYTE_PLACES = {1, 0x1p-8f, 0x1p-16f};

static inline float4 weigh(const resampler *job, rgbe_pixel pixel, float weight)
{
    const int4 channels = (int4){0xff, 0xff00, 0xff0000} & (int32_t)pixel;
    return __builtin_convertvector(channels, float4) * (job->scales[pixel >> 24] * weight);
}

static rgbe_pixel rgbe_from_color(float4 color)
{
    int exponent;
    frexp(math_max(color[0], math_max(color[1], color[2])), &exponent);
    const float4 mantissas = color * ldexpf(1, MANTISSA_BITS - exponent) + 0.5f;
    rgbe_pixel pixel = (rgbe_pixel)(exponent + EXPONENT_OF_ONE) << 24;
    for (int channel = 0; channel < 3; channel++)
        pixel |= (rgbe_pixel)math_min(mantissas[channel], 255) << 8 * channel;
    return pixel;
}

/* Towards the poles pixels grow so narrow that samples would step over them. There, each stretch
 * of a row that is as wide as a pixel on the equator takes its mean. */
static void widen_pixels(void *context, size_t y, uint32_t thread)
{
    (void)thread;
    const resampler *job = context;
    const size_t width = job->image.width;
    const size_t stretch =
        (size_t)(0.5 + 1 / sin_degrees(180 * ((double)y + 0.5) / job->image.height));
    rgbe_pixel *row = job->image.pixels + y * width;
    for (size_t start = 0; stretch > 1 && start < width; start += stretch) {
        const size_t end = start + stretch < width ? start + stretch : width;
        float4 sum = {0};
        for (size_t x = start; x < end; x++)
            sum += weigh(job, row[x], 1);
        const rgbe_pixel mean = rgbe_from_color(sum * FROM_BYTE_PLACES / (float)(end - start));
        for (size_t x = start; x < end; x++)
            row[x] = mean;
    }
}

typedef struct sample_angles {
    float azimuth, elevation; /* In turns. */
} sample_angles;

/* Of a point with positive x and z. */
static inline sample_angles find_angles(const resampler *job, float4 point)
{
    const float height =
        angle_in_turns(job, fabsf(point[1]), sqrtf(point[0] * point[0] + point[2] * point[2]));
    return (sample_angles){angle_in_turns(job, point[2], point[0]), copysignf(height, point[1])};
}

/* Adds the samples at a point, and at its mirror images in x, z and both. */
static inline void add_samples(const resampler *job, sample_angles at, float4 sums[QUARTERS])
{
    const int width = (int)job->image.width, height = (int)job->image.height;

    /* Pixel centres are at whole numbers from 1, so that truncation finds the pixel after. */
    const float y = (0.5f - 2 * at.elevation) * (float)height + 0.5f;
    const float4 x =
        ((float4){0.5f, 0, 0.5f, 1} + (float4){-1, 1, 1, -1} * at.azimuth) * (float)width + 0.5f;
    const int below = (int)y;
    const int4 after = __builtin_convertvector(x, int4);
    const float down = y - (float)below;
    const float4 across = x - __builtin_convertvector(after, float4);

    const rgbe_pixel *upper = job->image.pixels + (size_t)width * (below > 0 ? below - 1 : 0);
    const rgbe_pixel *lower =
        job->image.pixels + (size_t)width * (below < height ? below : height - 1);
#pragma GCC unroll 4
    for (int i = 0; i < QUARTERS; i++) {
        const int left = (after[i] > 0 ? after[i] : width) - 1;
        const int right = after[i] < width ? after[i] : 0;
        sums[i] +=
            (weigh(job, upper[left], 1 - down) + weigh(job, lower[left], down)) * (1 - across[i]) +
            (weigh(job, upper[right], 1 - down) + weigh(job, lower[right], down)) * across[i];
    }
}

/* Adds one row of samples to SPAN texels. Finding an angle is a long chain, so a loop of nothing
 * else lets the processor work on several at once. */
static void add_sample_row(const resampler *job, int first_column, int v,
                           float4 sums[SPAN][QUARTERS])
{
    const int samples = job->samples, side = job->map.side * samples;
    for (int u = first_column * samples; u < (first_column + 1) * samples; u++) {
        sample_angles angles[SPAN];
        for (int i = 0; i < SPAN; i++)
            angles[i] = find_angles(
                job, octahedral_point(side, (float)(u + i * samples) + 0.5f, (float)v + 0.5f));
        for (int i = 0; i < SPAN; i++)
            add_samples(job, angles[i], sums[i]);
    }
}

/* One row of the half where z is positive, and its mirror image. */
static void resample_rows(void *context, size_t index, uint32_t thread)
{
    (void)thread;
    const resampler *job = context;
    const int side = job->map.side, samples = job->samples, row = side / 2 + (int)index;
    const float4 to_mean = FROM_BYTE_PLACES / (float)(samples * samples);
    for (int first = side / 2; first < side; first += SPAN) {
        float4 sums[SPAN][QUARTERS] = {{{0}}};
        for (int v = row * samples; v < (row + 1) * samples; v++)
            add_sample_row(job, first, v, sums);
        for (int column = first; column < first + SPAN; column++)
            for (int i = 0; i < QUARTERS; i++)
                *octahedral_texel(job->map, i & 1 ? side - 1 - column : column,
                                  i & 2 ? side - 1 - row : row) =
                    texel_from_color(sums[column - first][i] * to_mean);
    }
}

void panorama_resample(radiance_image *image, octahedral_map map, thread_pool *pool)
{
    resampler job = {
        .image = *image,
        .map = map,
        .samples = (panorama_resolution(image) + map.side - 1) / map.side,
    };
    for (int exponent = EXPONENT_OF_ONE - EXPONENT_RANGE; exponent < 256; exponent++) {
        const int power = (int)math_min(exponent - EXPONENT_OF_ONE, EXPONENT_RANGE);
        job.scales[exponent] = ldexpf(1, power - MANTISSA_BITS);
    }
    for (int step = 0; step < ANGLE_STEPS + 2; step++)
        job.turns[step] = (float)(atan2_degrees(step, ANGLE_STEPS - step) / 360);
    pool_run(pool, image->height, widen_pixels, &job);
    pool_run(pool, map.side / 2, resample_rows, &job);
}
