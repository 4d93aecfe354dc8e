#include "quality.h"

#include <math.h>

static constexpr double BUDGET_SECONDS =
    0.0135; /* A sixtieth of a second, less the overlay and the blit. */
static constexpr double HEADROOM =
    0.9; /* A finer level must fit this share, or the two would alternate. */
static constexpr double WORTHWHILE =
    1.2; /* What a coarser level must gain where none is fast enough. */
static constexpr double HOPELESS = 3.0; /* Budgets: a level this slow gets no second chance. */

/* A trial of the next finer level waits this many times as long as it is expected to take, since it
 * may be wasted. Each failure triples that. */
enum { LEAST_PATIENCE = 20, MOST_PATIENCE = 540 };

/* Shadows go last: they draw the geometry again, at a cost that no smaller picture removes. */
static const struct {
    double scale;
    bool keeps_shadows;
    double work; /* It takes at most this many times as long as the next level. */
    const char *name;
} levels[QUALITY_LEVELS] = {
    {1, true, 8, "full quality"},
    {1, true, 2.25, "1 sample"},
    {2.0 / 3, true, 1.78, "1 sample, 2/3 size"},
    {1.0 / 2, true, 2.25, "1 sample, 1/2 size"},
    {1.0 / 3, true, INFINITY, "1 sample, 1/3 size"},
    {1.0 / 2, false, INFINITY, "1 sample, 1/2 size, no shadows"},
};

quality quality_default(void)
{
    return (quality){.patience = LEAST_PATIENCE};
}

static int choose_level(const quality *pace)
{
    double least = INFINITY;
    for (int level = 0; level < QUALITY_LEVELS; level++) {
        if (pace->seconds[level] <= BUDGET_SECONDS * (level < pace->settled ? HEADROOM : 1))
            return level;
        least = fmin(least, pace->seconds[level]);
    }
    /* The time goes on geometry, and a blurred picture would be no quicker. */
    int level = 0;
    while (pace->seconds[level] > least * WORTHWHILE)
        level++;
    return level;
}

/* A level is judged by the best of its last few frames, as other programs only ever add time. Once
 * it is known, all levels are taken to get slower and quicker with it. */
static void note_time(quality *pace, double seconds)
{
    pace->recent[pace->frames++ % QUALITY_WINDOW] = seconds;
    for (int i = 0; i < pace->frames && i < QUALITY_WINDOW; i++)
        seconds = fmin(seconds, pace->recent[i]);
    const double before = pace->seconds[pace->level];
    for (int level = 0; pace->frames > QUALITY_WINDOW && before > 0 && level < QUALITY_LEVELS;
         level++)
        pace->seconds[level] *= seconds / before;

    pace->seconds[pace->level] = seconds;
    for (int level = pace->level - 1; level >= 0; level--)
        pace->seconds[level] =
            fmin(pace->seconds[level], levels[level].work * pace->seconds[level + 1]);
}

/* What a finer level took may have been bad luck, such as a first frame's page faults. */
static void doubt_finer_level(quality *pace)
{
    const double waited = pace->frames * fmax(pace->seconds[pace->level], BUDGET_SECONDS);
    if (pace->level > 0 && waited >= pace->patience * pace->seconds[pace->level - 1])
        pace->seconds[pace->level - 1] = 0;
}

bool quality_learn(quality *pace, double seconds)
{
    note_time(pace, seconds);
    const bool is_trial = pace->level < pace->settled;
    if (!is_trial && pace->frames < QUALITY_WINDOW &&
        pace->seconds[pace->level] < HOPELESS * BUDGET_SECONDS)
        return true;

    doubt_finer_level(pace);
    const int level = choose_level(pace);
    const bool has_failed = is_trial && level > pace->level;
    if (has_failed)
        pace->patience = (int)fmin(3 * pace->patience, MOST_PATIENCE);
    else if (is_trial)
        pace->patience = LEAST_PATIENCE;
    if (!has_failed)
        pace->settled = level > pace->level ? level : pace->level;
    pace->frames = level == pace->level ? pace->frames : 0;
    pace->level = level;
    return !has_failed;
}

void quality_restart(quality *pace, double seconds)
{
    *pace = quality_default();
    quality_learn(pace, seconds);
}

void quality_apply(int level, chiral_settings *settings)
{
    if (level == 0)
        return;
    const double scale = levels[level].scale;
    settings->samples = 1;
    settings->width = (uint32_t)ceil(settings->width * scale);
    settings->height = (uint32_t)ceil(settings->height * scale);
    settings->point_size *= scale;
    settings->line_width *= scale;
    if (!levels[level].keeps_shadows)
        settings->shadows = settings->ambient_occlusion = settings->ground_shadow = false;
}

const char *quality_name(int level)
{
    return levels[level].name;
}
