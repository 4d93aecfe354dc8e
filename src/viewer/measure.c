#include "measure.h"

#include "json.h"
#include "text.h"

#include <math.h>

enum { WHOLE, RENDER, BLIT, OTHER, PART_COUNT };

static const char *const part_keys[PART_COUNT] = {"frame_ms", "render_ms", "blit_ms", "other_ms"};
static const char *const part_names[PART_COUNT] = {"frame", "  render", "  blit", "  other"};

void measure_report(const frame_times *frames, size_t count, const session *s)
{
    double mean_ms[PART_COUNT] = {}, most_ms[PART_COUNT] = {};
    int at_level[QUALITY_LEVELS] = {};
    for (const frame_times *each = frames; each < frames + count; each++) {
        const double seconds[PART_COUNT] = {each->whole, each->render, each->blit,
                                            each->whole - each->render - each->blit};
        for (int part = 0; part < PART_COUNT; part++) {
            mean_ms[part] += seconds[part] * 1e3 / (double)count;
            most_ms[part] = fmax(most_ms[part], seconds[part] * 1e3);
        }
        at_level[each->level]++;
    }

    json_t *levels = json_object();
    for (int level = 0; level < QUALITY_LEVELS; level++)
        levels = json_merge(levels, json_pack("{s:i}", quality_name(level), at_level[level]));
    const double rate = 1e3 / mean_ms[WHOLE];
    report_add(s->out,
               json_pack("{s:o, s:i, s:i, s:I, s:f, s:o}", "input", json_from_text(s->file->path),
                         "width", s->width, "height", s->height, "frames", (json_int_t)count,
                         "frames_per_second", rate, "frames_at_quality", levels));
    for (int part = 0; part < PART_COUNT; part++)
        report_add(s->out, json_pack("{s:{s:f, s:f}}", part_keys[part], "mean", mean_ms[part],
                                     "max", most_ms[part]));
    if (!s->prints)
        return;

    text_print(stdout, s->file->path);
    printf(": %ux%u, %zu frames, %.1f a second\n", s->width, s->height, count, rate);
    for (int part = 0; part < PART_COUNT; part++)
        printf("%-9s%8.2f ms mean, max %.2f\n", part_names[part], mean_ms[part], most_ms[part]);
    for (int level = 0; level < QUALITY_LEVELS; level++)
        if (at_level[level] > 0)
            printf("%d frames at %s\n", at_level[level], quality_name(level));
}
