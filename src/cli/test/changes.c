/* Where two parts meet, either may be the cause of a change. So the pixels that admit one cause are
 * judged first, and the doubtful ones then go to a part that is already known to have changed. */
#include "changes.h"

#include "json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* On a patch's means. One pixel of a full patch passes these by moving 0.3% of its distance, or by
 * turning 3 degrees. */
static const double depth_margin = 1e-5, normal_margin = 2e-4;

typedef struct patch_state {
    uint32_t changes;
    bool is_nearer;
    bool has_gaps;      /* Some of it is background now, so its means say nothing. */
    bool has_strangers; /* Some of it is another part now. */
} patch_state;

typedef struct inquiry {
    const view_pair *pair;
    const int32_t *before, *after; /* Parts by pixel. */
    patch_state *patches;
    part *parts;
} inquiry;

static uint32_t compare_means(const patch *expected, const patch *actual)
{
    uint32_t changes = 0;
    if (fabs((double)actual->depth - expected->depth) > depth_margin * fabsf(expected->depth))
        changes |= CHANGE_DEPTH;
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(actual->normal[axis] - expected->normal[axis]) > normal_margin)
            changes |= CHANGE_NORMALS;
    return changes;
}

/* The new view is measured over the golden's patches, so renaming or merging nodes changes none. */
static bool judge_patches(const inquiry *job, report *out)
{
    const survey *expected = job->pair->expected;
    patch *means = calloc(expected->patch_count + 1, sizeof *means);
    const bool ok =
        means ? survey_measure(expected, job->pair->actual, means, out) : fail_memory(out);
    for (size_t i = 0; ok && i < expected->patch_count; i++) {
        job->patches[i].changes = compare_means(&expected->means[i], &means[i]);
        job->patches[i].is_nearer = means[i].depth < expected->means[i].depth;
    }
    free(means);
    for (size_t i = 0; i < (size_t)expected->width * expected->height; i++)
        if (job->before[i] != 0 && job->after[i] != job->before[i]) {
            patch_state *state = &job->patches[expected->patches[i]];
            *(job->after[i] == 0 ? &state->has_gaps : &state->has_strangers) = true;
        }
    return ok;
}

static uint32_t look_changes(const view_pair *pair, size_t pixel)
{
    const uint8_t *expected = pair->expected_color + 4 * pixel;
    const uint8_t *actual = pair->actual->color + 4 * pixel;
    uint32_t changes = 0;
    for (int channel = 0; channel < 4; channel++)
        if ((uint32_t)abs(expected[channel] - actual[channel]) > pair->color_tolerance)
            changes |= channel == 3 ? CHANGE_ALPHA : CHANGE_COLOR;
    return changes;
}

static uint32_t pixel_changes(const inquiry *job, size_t pixel)
{
    const int32_t before = job->before[pixel], after = job->after[pixel];
    if ((before == 0) != (after == 0))
        return CHANGE_SILHOUETTE;
    const patch_state *state =
        before ? &job->patches[job->pair->expected->patches[pixel]] : nullptr;
    if (state && state->changes && before != after)
        return CHANGE_SILHOUETTE;
    if (state && state->changes && !state->has_gaps && !state->has_strangers)
        return state->changes;
    return look_changes(job->pair, pixel);
}

/* The parts that may be the cause of one pixel's change, the likeliest first. */
typedef struct suspects {
    int32_t parts[18];
    int count;
} suspects;

static void suspect(suspects *list, int32_t number)
{
    for (int i = 0; i < list->count; i++)
        if (list->parts[i] == number)
            return;
    list->parts[list->count++] = number;
}

/* Either the old part has gone from the pixel, or the new one has come in front of it. */
static suspects silhouette_suspects(const inquiry *job, size_t pixel)
{
    const int32_t before = job->before[pixel], after = job->after[pixel];
    if (before == 0 || after == 0)
        return (suspects){{before ? before : after}, 1};
    return job->patches[job->pair->expected->patches[pixel]].is_nearer
               ? (suspects){{after, before}, 2}
               : (suspects){{before, after}, 2};
}

/* Anti-aliasing mixes in the colours of parts that miss the pixel's centre. */
static suspects look_suspects(const inquiry *job, size_t pixel)
{
    const size_t width = job->pair->expected->width, height = job->pair->expected->height;
    const size_t x = pixel % width, y = pixel / width;
    suspects list = {{job->before[pixel]}, 1};
    for (size_t row = y - (y > 0); row <= y + 1 && row < height; row++)
        for (size_t column = x - (x > 0); column <= x + 1 && column < width; column++) {
            suspect(&list, job->before[row * width + column]);
            suspect(&list, job->after[row * width + column]);
        }
    if (list.parts[0] == 0 && list.count > 1) {
        list.parts[0] = list.parts[1];
        list.parts[1] = 0;
    }
    return list;
}

static part *likeliest(const inquiry *job, const suspects *list, uint32_t changes)
{
    /* A shadow that falls on a part does not make it the one that moved. */
    const uint32_t evidence = changes & CHANGES_OF_LOOK ? ~0U : ~(uint32_t)CHANGES_OF_LOOK;
    for (int i = 0; i < list->count; i++)
        if (job->parts[list->parts[i]].proven & evidence)
            return &job->parts[list->parts[i]];
    for (int i = 0; i < list->count; i++)
        if (job->parts[list->parts[i]].changes & evidence)
            return &job->parts[list->parts[i]];
    return &job->parts[list->parts[0]];
}

typedef enum stage { STAGE_CERTAIN, STAGE_DOUBTFUL_SHAPE, STAGE_DOUBTFUL_LOOK, STAGE_COUNT } stage;

static void blame(const inquiry *job, size_t pixel, stage now)
{
    const uint32_t changes = pixel_changes(job, pixel);
    if (!changes)
        return;
    const bool is_look = changes & CHANGES_OF_LOOK;
    const suspects list = is_look                        ? look_suspects(job, pixel)
                          : changes == CHANGE_SILHOUETTE ? silhouette_suspects(job, pixel)
                                                         : (suspects){{job->before[pixel]}, 1};
    const stage due = list.count == 1 ? STAGE_CERTAIN
                      : is_look       ? STAGE_DOUBTFUL_LOOK
                                      : STAGE_DOUBTFUL_SHAPE;
    if (due != now)
        return;
    part *cause = likeliest(job, &list, changes);
    cause->changes |= changes;
    cause->proven |= now == STAGE_CERTAIN ? changes : 0;
    cause->pixels++;
}

bool changes_find(const view_pair *pair, uint64_t allowed, parts *all, uint64_t *changed_pixels,
                  report *out)
{
    const survey *expected = pair->expected;
    const size_t count = (size_t)expected->width * expected->height;
    const inquiry job = {pair, expected->parts, pair->actual->instance,
                         calloc(expected->patch_count + 1, sizeof(patch_state)), all->items};
    const bool ok = job.patches ? judge_patches(&job, out) : fail_memory(out);
    *changed_pixels = 0;
    for (size_t pixel = 0; ok && pixel < count; pixel++)
        *changed_pixels += pixel_changes(&job, pixel) != 0;
    for (stage now = 0; ok && *changed_pixels > allowed && now < STAGE_COUNT; now++)
        for (size_t pixel = 0; pixel < count; pixel++)
            blame(&job, pixel, now);
    free(job.patches);
    return ok;
}

/* In the order of change_kind. */
static const char *const change_names[] = {"size",  "camera",  "bounds", "triangles", "silhouette",
                                           "depth", "normals", "colour", "alpha"};

static size_t name_changes(uint32_t changes, const char *names[COUNT_OF(change_names)])
{
    const uint32_t of_shape = changes & ~(uint32_t)CHANGES_OF_LOOK;
    size_t count = 0;
    for (size_t bit = 0; bit < COUNT_OF(change_names); bit++)
        if ((of_shape ? of_shape : changes) >> bit & 1)
            names[count++] = change_names[bit];
    return count;
}

json_t *json_from_changes(uint32_t changes)
{
    const char *names[COUNT_OF(change_names)];
    json_t *array = json_array();
    for (size_t i = 0, count = name_changes(changes, names); i < count; i++)
        array = json_append(array, json_string(names[i]));
    return array;
}

json_t *json_phrase_from_changes(uint32_t changes)
{
    const char *names[COUNT_OF(change_names)];
    char phrase[128] = "";
    char *end = stpcpy(phrase, changes & ~(uint32_t)CHANGES_OF_LOOK ? "" : "only ");
    for (size_t i = 0, count = name_changes(changes, names); i < count; i++)
        end = stpcpy(stpcpy(end, i == 0 ? "" : i + 1 < count ? ", " : " and "), names[i]);
    return json_string(phrase);
}
