/* chiral compare: two pictures, exactly or within a tolerance. */
#include "comparison.h"
#include "json.h"
#include "outputs.h"
#include "text.h"

#include <pthread.h>

static bool check_request(const request *asked, report *out)
{
    if (chiral_path_is_input(asked->inputs[0]) && chiral_path_is_input(asked->inputs[1]))
        return fail_usage(out, "compare takes pictures; chiral match A B compares two models");
    const char *diff = asked->given[OPTION_DIFF];
    if (diff && !text_ends_with(diff, ".png"))
        return fail_usage(out, "%s: the diff is a PNG file; end the name in .png", diff);
    return outputs_check_files(&diff, 1, asked->inputs, 2, out);
}

typedef struct loading {
    const char *path;
    chiral_image *image;
    chiral_error error;
} loading;

static void *load(void *context)
{
    loading *job = context;
    chiral_image_load(job->path, job->image, &job->error);
    return nullptr;
}

/* Decoding takes most of the time, so each picture gets a thread. */
static bool load_pair(const request *asked, chiral_image pair[2], report *out)
{
    loading jobs[2] = {{.path = asked->inputs[0], .image = &pair[0]},
                       {.path = asked->inputs[1], .image = &pair[1]}};
    pthread_t second;
    const bool is_shared = asked->threads != 1 && !pthread_create(&second, nullptr, load, &jobs[1]);
    load(&jobs[0]);
    if (is_shared)
        pthread_join(second, nullptr);
    else
        load(&jobs[1]);
    if (pair[0].pixels && pair[1].pixels)
        return true;
    out->error = jobs[pair[0].pixels ? 1 : 0].error;
    chiral_image_free(&pair[0]);
    chiral_image_free(&pair[1]);
    return false;
}

static bool write_diff(const chiral_image pair[2], const request *asked, report *out)
{
    chiral_image diff;
    const bool ok = chiral_image_diff(&pair[0], &pair[1], &asked->tolerance, &diff, &out->error) &&
                    output_save_png(&diff, asked->given[OPTION_DIFF], asked->threads, out);
    chiral_image_free(&diff);
    return ok;
}

static bool run(const request *asked, report *out)
{
    chiral_image pair[2];
    if (!check_request(asked, out) || !load_pair(asked, pair, out))
        return false;
    const chiral_comparison result = chiral_image_compare(&pair[0], &pair[1], &asked->tolerance);
    out->failed = !result.matches;
    const bool ok =
        report_add(out, json_pack("{s:o, s:o}", "expected", json_from_text(asked->inputs[0]),
                                  "actual", json_from_text(asked->inputs[1]))) &&
        report_add(out, json_from_comparison(&result, &pair[0], &pair[1], &asked->tolerance)) &&
        (!asked->given[OPTION_DIFF] || write_diff(pair, asked, out));
    chiral_image_free(&pair[0]);
    chiral_image_free(&pair[1]);
    return ok;
}

static void print(const report *out)
{
    puts(member_text(out->results, "summary"));
}

const command compare_command = {
    .name = "compare",
    .synopsis = "chiral compare EXPECTED.png ACTUAL.png [OPTION...]",
    .summary = "Compare two pictures, exactly by default.",
    .description = "Counts the pixels whose red, green, blue or alpha differs, and gives the box "
                   "around them, the largest error and the PSNR. The exit status is 1 if the "
                   "pictures or their sizes differ.",
    .examples = "  chiral compare golden.png new.png --diff diff.png\n"
                "  chiral compare gpu.png cpu.png --tolerance 2 --max-pixels 0.1%\n",
    .groups = GROUP_DIFF | GROUP_TOLERANCE | GROUP_GENERAL,
    .inputs = TWO_INPUTS,
    .run = run,
    .print = print,
};
