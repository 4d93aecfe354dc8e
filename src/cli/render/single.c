#include "single.h"

#include "clock.h"
#include "json.h"
#include "manifest.h"
#include "outputs.h"
#include "paths.h"
#include "record.h"

#include <string.h>

/* Saves the wait for a large input, where the names are known without it. */
static bool check_plain_names(const request *asked, const output_patterns *patterns, report *out)
{
    const char *paths[OUTPUT_KINDS];
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++)
        paths[kind] =
            patterns->of[kind] && !strchr(patterns->of[kind], '{') ? patterns->of[kind] : nullptr;
    return patterns->makes_folders ||
           outputs_check_files(paths, OUTPUT_KINDS, &asked->input, 1, out);
}

static void show_progress(void *bar, size_t done, size_t total)
{
    progress_show(bar, (double)done, 0, total);
}

static bool report_job(const job *work, const file_list *files, report *out)
{
    json_t *outputs = json_array();
    for (size_t i = 0; work->asked->json && i < files->count; i++)
        outputs = json_append(outputs, json_from_file(work, &files->items[i]));
    view first;
    return report_add(out, json_pack("{s:o}", "outputs", outputs)) &&
           job_view(work, 0, &first, out) && view_report(&first, work->asked, out);
}

/* The manifest stays only if it has something to tell --resume, or has other runs' records. One
 * that cannot be written costs a later --resume some time and no more, so it fails nothing. */
static bool write_on_record(const job *work, const file_list *files, struct timespec read_at,
                            progress_listener listener, report *out)
{
    const double start_ms = now_ms();
    char recipe[RECIPE_SIZE];
    recipe_from_request(work->asked, work->patterns, recipe);
    json_t *record = record_start(work->asked->input, work->name, (job_share){0, 1}, recipe);
    if (!record_add_sources(record, work, read_at, out) ||
        !record_begin(record, work, files, out)) {
        json_decref(record);
        return false;
    }
    manifest book = {};
    report ignored = {};
    const bool is_open = manifest_open_beside(&book, work->patterns, work->asked, &ignored);
    if (is_open)
        manifest_append(&book, record, &ignored);
    const bool ok = record_write_files(record, work, files, listener, out);
    const bool is_half_done = !ok && member_number(record, "written") > 0;
    if (is_open && (is_half_done || !manifest_withdraw(&book)) &&
        record_conclude(record, out, (now_ms() - start_ms) / 1000, &ignored) &&
        manifest_append(&book, record, &ignored))
        manifest_compact(&book, &(catalog){}, &ignored);
    manifest_close(&book);
    json_decref(record);
    return ok;
}

static bool write_files(const job *work, const file_list *files, struct timespec read_at,
                        report *out)
{
    progress_bar bar = progress_start("pictures");
    const progress_listener listener = {show_progress, &bar};
    /* The passes come first. A movie or a sheet alone is written whole or not at all. */
    const bool can_resume = job_picture_count(work) > 1 && output_is_pass(files->items[0].kind);
    return can_resume ? write_on_record(work, files, read_at, listener, out)
                      : files_write(work, files, listener, out);
}

bool single_run(const request *asked, const output_patterns *patterns, report *out)
{
    const char *file = is_standard_input(asked->input) ? "stdin" : basename(asked->input);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s",
             (int)(has_namesake(asked->input) ? strlen(file) : length_without_ending(file)), file);
    job work = {.asked = asked, .patterns = patterns, .name = name};
    file_list files = {};
    struct timespec read_at;
    clock_gettime(CLOCK_REALTIME, &read_at);
    const bool ok = check_plain_names(asked, patterns, out) && job_open(&work, nullptr, out) &&
                    files_list(&work, (job_share){0, 1}, &files, out) &&
                    files_prepare(&work, &files, out) && write_files(&work, &files, read_at, out) &&
                    report_job(&work, &files, out);
    files_release(&files);
    job_close(&work);
    return ok;
}
