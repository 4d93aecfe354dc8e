/* chiral test: every input against its goldens, and then the reports. */
#include "clock.h"
#include "draft.h"
#include "json.h"
#include "outputs.h"
#include "paths.h"
#include "run.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool check_request(const request *asked, report *out)
{
    const char *folder = asked->given[OPTION_GOLDEN];
    if (!folder)
        return fail_usage(out, "test needs --golden DIR, the folder that holds the goldens");
    if (access(folder, F_OK) == 0 && !is_folder(folder))
        return fail_usage(out, "--golden: %s is not a folder", folder);
    if (asked->prune && !asked->update)
        return fail_usage(out, "--prune goes with --update");
    static const struct {
        option_id id;
        const char *ending;
    } reports[] = {{OPTION_JUNIT, ".xml"}, {OPTION_HTML, ".html"}};
    /* The endings also keep a report from replacing an input or a golden. */
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        const char *path = asked->given[reports[i].id];
        if (path && !text_ends_with(path, reports[i].ending))
            return fail_usage(out, "%s: end the name %s in %s", options[reports[i].id].name, path,
                              reports[i].ending);
        if (path &&
            !(make_folders_for(path, out) && outputs_check_files(&path, 1, nullptr, 0, out)))
            return false;
    }
    return true;
}

/* The options shape the pictures, so the command is the user's own with --update added. */
static bool add_update_command(const request *asked, report *out)
{
    draft line;
    if (!draft_start(&line, out))
        return false;
    print_word(line.stream, program_invocation_name);
    fputs(" test", line.stream);
    bool is_added = false;
    for (char *const *word = asked->words; *word; word++) {
        const bool ends_options = !is_added && strcmp(*word, "--") == 0;
        fputs(ends_options ? " --update " : " ", line.stream);
        print_word(line.stream, *word);
        is_added |= ends_options;
    }
    fputs(is_added ? "" : " --update", line.stream);
    const bool ok =
        draft_finish(&line, out) &&
        report_add(out, json_pack("{s:o}", "update_command", json_from_text(line.text)));
    free(line.text);
    return ok;
}

static bool save_report(const test_run *job, option_id kind, report *out)
{
    const char *path = job->tests.asked->given[kind];
    draft page;
    if (!path || !draft_start(&page, out))
        return !path;
    if (kind == OPTION_JUNIT)
        junit_write(page.stream, out->results);
    else
        html_write(page.stream, out->results, &job->pictures);
    const bool ok =
        draft_finish(&page, out) && chiral_file_save(path, page.text, page.size, &out->error);
    free(page.text);
    return ok;
}

static bool test_inputs(test_run *job, report *out)
{
    const request *asked = job->tests.asked;
    const double start = now_ms();
    /* After a mistyped input, its goldens look stale. */
    return test_run_all(job, out) &&
           suite_sweep(&job->tests, asked->prune && job->worst == CHIRAL_OK, out) &&
           report_add(out, json_pack("{s:f}", "seconds", (now_ms() - start) / 1e3)) &&
           (!out->failed || add_update_command(asked, out));
}

static bool finish(const test_run *job, report *out)
{
    if (!job->tests.asked->json)
        print_summary(out->results);
    if (out->failed) {
        fputs("chiral: if this is meant, write the goldens with: ", stderr);
        text_print(stderr, member_text(out->results, "update_command"));
        fputc('\n', stderr);
    }
    if (!save_report(job, OPTION_JUNIT, out) || !save_report(job, OPTION_HTML, out))
        return false;
    if (job->worst != CHIRAL_OK)
        report_set_error(out, job->worst, "%.0f of %zu inputs could not be tested",
                         member_number(json_object_get(out->results, "counts"), "unusable"),
                         json_object_size(job->tests.inputs));
    return job->worst == CHIRAL_OK;
}

static bool has_inputs(const suite *tests, report *out)
{
    if (json_object_size(tests->inputs) == 0)
        report_set_error(out, CHIRAL_ERROR_INPUT,
                         "%s%s: no scene or model found, so nothing was tested",
                         tests->asked->input, tests->asked->input_count > 1 ? " and the rest" : "");
    return json_object_size(tests->inputs) > 0;
}

static bool run(const request *asked, report *out)
{
    test_run job = {.pictures = {.pictures = json_object()}};
    const bool ok =
        check_request(asked, out) && (job.pictures.pictures || fail_memory(out)) &&
        report_add(out, json_pack("{s:i, s:{s:i, s:i, s:i, s:i, s:i}, s:[]}", "picture_version",
                                  chiral_picture_version(), "counts", "passed", 0, "updated", 0,
                                  "failed", 0, "missing", 0, "unusable", 0, "tests")) &&
        suite_find(&job.tests, asked, out) && has_inputs(&job.tests, out) &&
        (!asked->prune || suite_check_pruning(&job.tests, out)) && test_inputs(&job, out) &&
        finish(&job, out);
    suite_release(&job.tests);
    json_decref(job.pictures.pictures);
    return ok;
}

const command test_command = {
    .name = "test",
    .synopsis = "chiral test INPUT... --golden DIR [--update] [OPTION...]",
    .summary = "Test scenes and models against their golden pictures.",
    .description = "Draws each scene from its cameras and each model from 14 sides, at 256x256 on "
                   "a transparent background, and compares with the goldens, exactly by default. "
                   "An INPUT may be a folder. A failure says what changed and in which nodes, and "
                   "makes the exit status 1.",
    .examples = "  chiral test assets --golden golden --update\n"
                "  chiral test assets --golden golden --junit results.xml --html report.html\n",
    .groups = GROUP_GOLDEN | GROUP_TOLERANCE | GROUP_PICTURE | GROUP_POSE | GROUPS_LOAD,
    .inputs = MANY_INPUTS,
    .run = run,
};
