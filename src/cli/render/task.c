/* What a worker does with one input. */
#include "batch.h"
#include "clock.h"
#include "json.h"

static bool write_files(const job *work, const file_list *files, const crew_desk *desk,
                        json_t *record, report *log)
{
    if (!record_begin(record, work, files, log))
        return false;
    crew_leave_note(desk, record);
    return record_write_files(record, work, files, desk->listener, log);
}

static void do_job(const batch *run, batch_task task, const crew_desk *desk, json_t *earlier,
                   json_t *record, report *log)
{
    const catalog_entry *entry = &run->inputs.entries[task.input];
    request asked = *run->asked;
    asked.input = entry->path;
    asked.threads = desk->threads;
    job work = {.asked = &asked, .patterns = run->patterns, .name = entry->name};
    file_list files = {};
    /* The environment was read when the run started. */
    struct timespec read_at = run->started;
    if (!run->environment)
        clock_gettime(CLOCK_REALTIME, &read_at);
    if (job_open(&work, run->environment, log) && record_add_sources(record, &work, read_at, log) &&
        files_list(&work, task.share, &files, log) &&
        guard_check(&run->watch, task.input, &files, log) && files_prepare(&work, &files, log) &&
        record_find_kept(earlier, record, &files, log))
        write_files(&work, &files, desk, record, log);
    files_release(&files);
    job_close(&work);
}

static json_t *find_current(const json_t *earlier, const json_t *record)
{
    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (record_is_current(json_array_get(earlier, i), record))
            return json_array_get(earlier, i);
    return nullptr;
}

json_t *task_perform(const batch *run, batch_task task, const crew_desk *desk)
{
    const double start_ms = now_ms();
    const catalog_entry *entry = &run->inputs.entries[task.input];
    json_t *record = record_start(entry->path, entry->name, task.share, run->recipe);
    json_t *earlier = manifest_recall(&run->book, entry->name);
    json_t *current = find_current(earlier, record), *result = nullptr;
    report log;
    const bool is_ready = report_start(&log) && record && earlier;
    log.is_quiet = true;
    if (current) {
        record_tidy(current, "outputs");
        result = json_merge(json_incref(current), json_pack("{s:i}", "written", 0));
    } else if (is_ready) {
        do_job(run, task, desk, earlier, record, &log);
        if (record_conclude(record, &log, (now_ms() - start_ms) / 1000, &log))
            result = json_incref(record);
    }
    report_release(&log);
    json_decref(earlier);
    json_decref(record);
    return result;
}
