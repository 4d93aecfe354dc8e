/* The supervisor's side of a run: which tasks are this shard's, what came of each, and the summary.
 */
#include "batch.h"

#include "clock.h"
#include "heap.h"
#include "input.h"
#include "json.h"
#include "text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct tally {
    batch *run;
    progress_bar bar;
    size_t task_count, done, current, failed, warned, written;
    bool has_system_failure;
    key_table failed_inputs;
    json_t *failures; /* For --json. */
} tally;

bool batch_is_needed(const request *asked, const output_patterns *patterns)
{
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (options[id].group == GROUP_BATCH && asked->given[id])
            return true;
    return has_many_inputs(asked) || patterns->has_folder;
}

/* Inputs are dealt out whole for as long as every shard gets one. Each that is left over is split
 * among several shards, picture by picture, so that a job with few inputs is spread evenly too. */
static batch_task task_at(const batch *run, size_t task)
{
    const size_t shards = run->asked->shard.count, shard = run->asked->shard.number - 1;
    const size_t rounds = run->inputs.count / shards, left = run->inputs.count % shards;
    if (task < rounds || left == 0)
        return (batch_task){task * shards + shard, {0, 1}};
    const size_t which = shard % left;
    const bool is_divisible = has_view_set(run->asked) || input_is_sequence(run->asked);
    return (batch_task){rounds * shards + which,
                        {shard / left, is_divisible ? (shards - which + left - 1) / left : 1}};
}

static size_t count_tasks(const batch *run)
{
    const size_t rounds = run->inputs.count / run->asked->shard.count;
    const batch_task last = task_at(run, rounds);
    return rounds + (last.input < run->inputs.count && last.share.index < last.share.count);
}

static json_t *perform(void *context, const crew_desk *desk)
{
    const batch *run = ((const tally *)context)->run;
    return task_perform(run, task_at(run, desk->task), desk);
}

static uint64_t weigh(void *context, size_t task)
{
    const batch *run = ((const tally *)context)->run;
    return weigh_input(run->inputs.entries[task_at(run, task).input].path) +
           weigh_picture(&run->asked->settings);
}

/* A job with one file has nothing to resume from. */
static bool take_note(void *context, const json_t *note, report *out)
{
    const tally *count = context;
    return json_array_size(json_object_get(note, "pending")) <= 1 ||
           manifest_append(&count->run->book, note, out);
}

/* Among many inputs, every message must say which it is about. */
static void print_about(tally *count, const json_t *record, const char *message, report *warnings)
{
    const char *input = member_text(record, "input");
    const bool is_named =
        strncmp(message, input, strlen(input)) == 0 && strchr(": ", message[strlen(input)]);
    char line[PATH_MAX + sizeof(chiral_error)];
    snprintf(line, sizeof line, "%s%s%s", is_named ? "" : input, is_named ? "" : ": ", message);
    progress_wipe(&count->bar);
    if (!warnings) {
        report_print_error(line);
        return;
    }
    report_warn(warnings, line);
    if (!count->run->asked->json)
        json_object_clear(warnings->warnings);
}

static bool take_result(void *context, size_t task, json_t *record, report *out)
{
    tally *count = context;
    const json_t *warnings = json_object_get(record, "warnings");
    json_t *error = json_object_get(record, "error");
    const size_t written = (size_t)member_number(record, "written");
    const bool is_current = !json_is_object(error) && written == 0;
    for (size_t i = 0; !is_current && i < json_array_size(warnings); i++)
        print_about(count, record, json_string_value(json_array_get(warnings, i)), out);
    count->warned += json_array_size(warnings) > 0;
    count->written += written;
    if (!json_is_object(error)) {
        ++*(is_current && count->run->asked->resume ? &count->current : &count->done);
        return manifest_append(&count->run->book, record, out);
    }
    print_about(count, record, member_text(error, "message"), nullptr);
    count->failed++;
    count->has_system_failure |= strcmp(member_text(error, "kind"), "system") == 0;
    if (count->run->asked->json)
        count->failures = json_append(
            count->failures,
            json_pack("{s:O, s:O}", "input", json_object_get(record, "input"), "error", error));
    return keys_add(&count->failed_inputs, task_at(count->run, task).input, 0, out) &&
           manifest_append(&count->run->book, record, out);
}

static bool take_loss(void *context, size_t task, json_t *note, const crew_loss *loss, report *out)
{
    tally *count = context;
    const batch_task lost = task_at(count->run, task);
    const catalog_entry *entry = &count->run->inputs.entries[lost.input];
    record_tidy(note, "pending");
    if (note && !record_settle(note, out))
        return false;
    if (!loss) {
        count->written += (size_t)member_number(note, "written");
        return !note || manifest_append(&count->run->book, note, out);
    }
    json_t *record = note ? json_incref(note)
                          : record_start(entry->path, entry->name, lost.share, count->run->recipe);
    report log;
    bool ok = (report_start(&log) && record) || fail_memory(out);
    log.is_quiet = true;
    report_add_warnings(&log, json_object_get(record, "warnings"));
    report_set_error(&log, CHIRAL_ERROR_INPUT, "%s: %s", entry->path, loss->cause);
    ok = ok && record_conclude(record, &log, loss->seconds, out) &&
         take_result(count, task, record, out);
    report_release(&log);
    json_decref(record);
    return ok;
}

/* One input with only a time limit has no use for one. */
static bool open_manifest(batch *run, report *out)
{
    const request *asked = run->asked;
    if (asked->given[OPTION_MANIFEST])
        return manifest_open(&run->book, asked->given[OPTION_MANIFEST], asked, out);
    if (!has_many_inputs(asked) && !run->patterns->has_folder && !asked->resume &&
        !asked->given[OPTION_SHARD])
        return true;
    return manifest_open_beside(&run->book, run->patterns, asked, out);
}

/* Once for all the workers, which also ends a run that could draw nothing. */
static bool load_environment(batch *run, report *out)
{
    const request *asked = run->asked;
    if (asked->settings.lighting != CHIRAL_LIGHTING_IMAGE)
        return true;
    run->environment =
        chiral_environment_load(asked->given[OPTION_ENV], asked->threads, &out->error);
    return run->environment;
}

static void describe(const tally *count, double seconds, char *text, size_t size)
{
    const batch *run = count->run;
    const size_t left = count->task_count - count->done - count->current - count->failed;
    const struct {
        size_t number;
        const char *words;
    } parts[] = {{count->current, "up to date"},
                 {count->failed, "failed"},
                 {left, "left for --resume"},
                 {count->warned, "with warnings"}};
    size_t length = (size_t)snprintf(text, size, "%zu input%s: %zu done", count->task_count,
                                     count->task_count == 1 ? "" : "s", count->done);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].number > 0)
            length += (size_t)snprintf(text + length, size - length, ", %zu %s", parts[i].number,
                                       parts[i].words);
    snprintf(text + length, size - length, "; %zu file%s written in %.1f s%s%s", count->written,
             count->written == 1 ? "" : "s", seconds, run->book.path ? "; see " : "",
             run->book.path ? run->book.path : "");
}

static bool summarise(tally *count, double seconds, int signal, report *out)
{
    const batch *run = count->run;
    if (!report_add(out, json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:f, s:o, s:O}", "inputs",
                                   (json_int_t)count->task_count, "done", (json_int_t)count->done,
                                   "up_to_date", (json_int_t)count->current, "failed",
                                   (json_int_t)count->failed, "passed_over",
                                   (json_int_t)run->inputs.passed_over, "written",
                                   (json_int_t)count->written, "seconds", seconds, "manifest",
                                   json_from_text(run->book.path), "failures", count->failures)))
        return false;
    catalog_warn_of_unread(&run->inputs, out);
    char text[sizeof out->error.message];
    describe(count, seconds, text, sizeof text);
    if (count->failed > 0 && !signal) {
        report_set_error(out, count->has_system_failure ? CHIRAL_ERROR_SYSTEM : CHIRAL_ERROR_INPUT,
                         "%s", text);
        return false;
    }
    if (signal || (run->book.path && !run->asked->json)) {
        fputs(signal ? "chiral: interrupted: " : "chiral: ", stderr);
        text_print(stderr, text);
        fputc('\n', stderr);
    }
    return true;
}

static bool run_tasks(batch *run, int *signal, report *out)
{
    const double start_ms = now_ms();
    tally count = {.run = run, .task_count = count_tasks(run), .failures = json_array()};
    const crew_orders orders = {.task_count = count.task_count,
                                .cores = crew_count_cores(run->asked->threads, out),
                                .time_limit = run->asked->time_limit,
                                .bar = &count.bar,
                                .skipped = &count.current,
                                .context = &count,
                                .perform = perform,
                                .weigh = weigh,
                                .take_note = take_note,
                                .take_result = take_result,
                                .take_loss = take_loss};
    const bool has_overview = run->patterns->overview;
    bool ok = orders.cores > 0 && guard_prepare(&run->watch, run->patterns, &orders, signal, out) &&
              (!has_overview || overview_check(run, out)) && open_manifest(run, out);
    heap_trim(); /* What finding the inputs took, or every worker would start with it. */
    count.bar = progress_start("inputs");
    ok = ok && crew_run(&orders, signal, out) && manifest_compact(&run->book, &run->inputs, out) &&
         (!has_overview || *signal || overview_write(run, &count.failed_inputs, out)) &&
         summarise(&count, (now_ms() - start_ms) / 1000, *signal, out);
    free(count.failed_inputs.items);
    json_decref(count.failures);
    return ok;
}

bool batch_run(const request *asked, const output_patterns *patterns, report *out)
{
    batch run = {
        .asked = asked, .patterns = patterns, .watch = {.asked = asked, .inputs = &run.inputs}};
    clock_gettime(CLOCK_REALTIME, &run.started);
    recipe_from_request(asked, patterns, run.recipe);
    int signal = 0;
    const bool ok = catalog_gather(&run.inputs, asked, out) && load_environment(&run, out) &&
                    run_tasks(&run, &signal, out);
    manifest_close(&run.book);
    guard_release(&run.watch);
    catalog_release(&run.inputs);
    chiral_environment_destroy(run.environment);
    /* A shell stops its script only for a command that the signal has ended. */
    if (signal)
        raise(signal);
    return ok;
}
