/* chiral bench: loads once, then times whole frames from the scene graph to pixels in memory. */
#include "clock.h"
#include "json.h"
#include "text.h"
#include "values.h"
#include "view.h"

#include <stdlib.h>

enum { DEFAULT_FRAMES = 50, WARM_UP_FRAMES = 2 };

static const char *const stage_names[CHIRAL_STAGE_COUNT] = {
    "prepare", "scene", "bin", "rasterize", "blend", "shade", "resolve", "effects", "idle"};

typedef struct timings {
    double load_ms;
    double *frame_ms; /* Those of the warm-up come first. */
    size_t count;     /* After them. */
    chiral_frame_times first, mean;
} timings;

static int compare_times(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool time_frames(const view *shot, const chiral_target *target, timings *times, report *out)
{
    for (size_t i = 0; i < WARM_UP_FRAMES + times->count; i++) {
        const double start = now_ms();
        if (!view_draw(shot, 0, target, out))
            return false;
        times->frame_ms[i] = now_ms() - start;
        const chiral_frame_times stages = chiral_renderer_times(shot->renderer);
        if (i == 0)
            times->first = stages;
        for (int stage = 0; i >= WARM_UP_FRAMES && stage < CHIRAL_STAGE_COUNT; stage++)
            times->mean.ms[stage] += stages.ms[stage] / (double)times->count;
    }
    return true;
}

static json_t *json_from_stages(const chiral_frame_times *times)
{
    json_t *stages = json_object();
    for (int stage = 0; stage < CHIRAL_STAGE_COUNT; stage++)
        stages = json_merge(stages, json_pack("{s:f}", stage_names[stage], times->ms[stage]));
    return stages;
}

static bool report_times(const view *shot, const timings *times, report *out)
{
    const size_t count = times->count;
    double *sorted = times->frame_ms + WARM_UP_FRAMES;
    qsort(sorted, count, sizeof *sorted, compare_times);
    return report_add(out, json_pack("{s:I, s:s, s:i, s:f, s:f, s:I, s:{s:f, s:f, s:f}, s:o, s:o}",
                                     "triangles",
                                     (json_int_t)chiral_scene_inspect(shot->scene).drawn.triangles,
                                     "isa", isa_name(chiral_renderer_isa(shot->renderer)),
                                     "threads", chiral_renderer_threads(shot->renderer), "load_ms",
                                     times->load_ms, "first_frame_ms", times->frame_ms[0], "frames",
                                     (json_int_t)count, "frame_ms", "min", sorted[0], "median",
                                     (sorted[(count - 1) / 2] + sorted[count / 2]) / 2, "max",
                                     sorted[count - 1], "stage_ms", json_from_stages(&times->mean),
                                     "first_stage_ms", json_from_stages(&times->first)));
}

static bool run(const request *asked, report *out)
{
    timings times = {.count = asked->frames ? asked->frames : DEFAULT_FRAMES};
    times.frame_ms = calloc(WARM_UP_FRAMES + times.count, sizeof *times.frame_ms);
    view shot = {};
    frame_buffers buffers = {};

    const double start = now_ms();
    bool ok = (times.frame_ms || fail_memory(out)) && view_open(&shot, asked, out) &&
              view_check_size(&shot, asked, out);
    times.load_ms = now_ms() - start;
    ok = ok && buffers_add(&buffers, PASS_COLOR, &shot.settings, out);
    const chiral_target target = buffers_target(&buffers);
    ok = ok && time_frames(&shot, &target, &times, out) && view_report(&shot, asked, out) &&
         report_times(&shot, &times, out);

    buffers_release(&buffers);
    view_close(&shot);
    free(times.frame_ms);
    return ok;
}

static void print(const report *out)
{
    const json_t *results = out->results, *frame = json_object_get(results, "frame_ms");
    text_print(stdout, member_text(results, "input"));
    printf(": %.0f triangles, %.0fx%.0f, samples %.0f, threads %.0f, %s\n",
           member_number(results, "triangles"), member_number(results, "width"),
           member_number(results, "height"), member_number(results, "samples"),
           member_number(results, "threads"), member_text(results, "isa"));
    printf("load         %9.2f ms\n", member_number(results, "load_ms"));
    printf("first frame  %9.2f ms\n", member_number(results, "first_frame_ms"));
    printf("frame        %9.2f ms median of %.0f, min %.2f, max %.2f\n",
           member_number(frame, "median"), member_number(results, "frames"),
           member_number(frame, "min"), member_number(frame, "max"));

    const json_t *mean = json_object_get(results, "stage_ms");
    const json_t *first = json_object_get(results, "first_stage_ms");
    printf("\nstage          mean ms  first frame\n");
    for (int stage = 0; stage < CHIRAL_STAGE_COUNT; stage++)
        printf("%-12s %9.2f %12.2f\n", stage_names[stage], member_number(mean, stage_names[stage]),
               member_number(first, stage_names[stage]));
}

const command bench_command = {
    .name = "bench",
    .synopsis = "chiral bench INPUT [--frames N] [OPTION...]",
    .summary = "Time whole frames rendered to memory.",
    .description =
        "Loads the input once, draws two frames to warm up, and times N more, each from "
        "the scene graph to finished pixels in memory. The first frame also decodes "
        "textures and prepares meshes, so it is reported apart. Both are broken down by stage.",
    .examples = "  chiral bench model.glb --size 1920x1080 --samples 1 --frames 100\n"
                "  chiral bench model.glb --threads 1 --isa sse2 --json\n",
    .groups = GROUP_TIMING | GROUPS_VIEW,
    .run = run,
    .print = print,
};
