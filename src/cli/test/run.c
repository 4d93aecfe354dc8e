/* A worker's answer is its report's outcome, with "status", "seconds" and, unless that is an error,
 * the "test", its "views" and its "pictures". */
#include "run.h"

#include "clock.h"
#include "crew/crew.h"
#include "json.h"
#include "subject.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

typedef struct entry {
    const char *name;
    json_t *answer; /* From when it comes until its turn to be reported. */
} entry;

typedef struct queue {
    test_run *job;
    entry *entries;
    size_t count, reported;
    progress_bar bar;
} queue;

static const char *path_of(const queue *line, size_t task)
{
    return member_text(line->job->tests.inputs, line->entries[task].name);
}

/* Releases the report. */
static json_t *answer_from(report *log, double seconds)
{
    json_t *answer = json_merge(json_incref(log->results), json_from_outcome(log));
    report_release(log);
    return json_merge(answer,
                      json_pack("{s:i, s:f}", "status", log->error.status, "seconds", seconds));
}

static void test_subject(subject *tested, report *log)
{
    gallery shown = {.pictures = json_object(), .threads = tested->asked.threads};
    json_t *test = json_object();
    if (!report_add(log, json_pack("{s:o, s:O, s:o}", "test", test, "views", tested->views,
                                   "pictures", shown.pictures)))
        return;
    if (tested->asked.update)
        subject_update(tested, test, log);
    else
        subject_check(tested, test, tested->asked.given[OPTION_HTML] ? &shown : nullptr, log);
}

static json_t *perform(void *context, const crew_desk *desk)
{
    const queue *line = context;
    const double start_ms = now_ms();
    report log;
    subject tested = {};
    const bool has_log = report_start(&log);
    log.is_quiet = true;
    if (has_log && subject_open(&tested, &line->job->tests, line->entries[desk->task].name,
                                desk->threads, &log))
        test_subject(&tested, &log);
    subject_close(&tested);
    return answer_from(&log, (now_ms() - start_ms) / 1e3);
}

static uint64_t weigh(void *context, size_t task)
{
    const queue *line = context;
    return weigh_input(path_of(line, task)) + weigh_picture(&line->job->tests.asked->settings);
}

static bool take_findings(test_run *job, const entry *done, json_t *test, report *out)
{
    const chiral_status status = (chiral_status)member_number(done->answer, "status");
    if (status == CHIRAL_OK)
        return gallery_merge(&job->pictures, json_object_get(done->answer, "pictures"), out) &&
               (json_object_set_nocheck(job->tests.views, done->name,
                                        json_object_get(done->answer, "views")) == 0 ||
                fail_memory(out));
    const char *message = member_text(json_object_get(done->answer, "error"), "message");
    job->worst = status > job->worst ? status : job->worst;
    report_print_error(message);
    return json_add(test, json_pack("{s:s, s:s}", "status", "unusable", "message", message), out);
}

static bool report_test(queue *line, size_t task, report *out)
{
    const entry *done = &line->entries[task];
    json_t *test = json_pack("{s:o, s:o, s:O}", "name", json_from_text(done->name), "input",
                             json_from_text(path_of(line, task)), "seconds",
                             json_object_get(done->answer, "seconds"));
    json_t *findings = json_object_get(done->answer, "test");
    report_add_warnings(out, json_object_get(done->answer, "warnings"));
    if (!json_add_to_list(out->results, "tests", test, out) ||
        (findings && !json_add(test, json_incref(findings), out)) ||
        !take_findings(line->job, done, test, out))
        return false;

    json_t *count =
        json_object_get(json_object_get(out->results, "counts"), member_text(test, "status"));
    json_integer_set(count, json_integer_value(count) + 1);
    out->failed |= test_has_status(test, "failed") || test_has_status(test, "missing");
    if (!line->job->tests.asked->json)
        print_test(test);
    return true;
}

static bool take_answer(void *context, size_t task, json_t *answer, report *out)
{
    queue *line = context;
    line->entries[task].answer = json_incref(answer);
    for (; line->reported < line->count && line->entries[line->reported].answer; line->reported++) {
        progress_wipe(&line->bar);
        if (!report_test(line, line->reported, out))
            return false;
        json_decref(line->entries[line->reported].answer);
    }
    return true;
}

static bool take_loss(void *context, size_t task, json_t *, const crew_loss *loss, report *out)
{
    if (!loss)
        return true;
    report log;
    if (report_start(&log))
        (void)fail_input(&log, "%s: %s", path_of(context, task), loss->cause);
    json_t *answer = answer_from(&log, loss->seconds);
    const bool ok = answer ? take_answer(context, task, answer, out) : fail_memory(out);
    json_decref(answer);
    return ok;
}

bool test_run_all(test_run *job, report *out)
{
    json_t *inputs = job->tests.inputs;
    queue line = {job, calloc(json_object_size(inputs), sizeof(entry)),
                  .bar = progress_start("inputs")};
    if (!line.entries)
        return fail_memory(out);
    for (void *at = json_object_iter(inputs); at; at = json_object_iter_next(inputs, at))
        line.entries[line.count++].name = json_object_iter_key(at);
    const crew_orders orders = {.task_count = line.count,
                                .cores = crew_count_cores(job->tests.asked->threads, out),
                                .time_limit = INFINITY,
                                .bar = &line.bar,
                                .skipped = &(size_t){},
                                .context = &line,
                                .perform = perform,
                                .weigh = weigh,
                                .take_result = take_answer,
                                .take_loss = take_loss};
    int signal = 0;
    const bool ok = orders.cores > 0 && crew_run(&orders, &signal, out);
    for (size_t i = line.reported; i < line.count; i++)
        json_decref(line.entries[i].answer);
    free(line.entries);
    if (signal)
        raise(signal);
    return ok;
}
