/* The goldens that this run has no use for. They are stale, but may be another run's, so
 * --prune deletes only the orphans among them: the views that a tested input no longer has, and the
 * goldens of an input that has gone from a folder which this run searched. */
#include "json.h"
#include "paths.h"
#include "record.h"
#include "suite.h"
#include "walk.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct sweep {
    const suite *tests;
    bool may_prune;
    json_t *stale; /* For each path, whether to delete it. */
    json_t *gone;  /* For each name whose record was read, whether its input has gone. */
} sweep;

static bool is_below(const char *full_name, const char *folder)
{
    char real[PATH_MAX];
    return is_folder(folder) && realpath(folder, real) && path_is_within(full_name, real);
}

bool suite_check_pruning(const suite *tests, report *out)
{
    const char *name;
    const json_t *path;
    json_object_foreach (tests->inputs, name, path) {
        char input[FULL_PATH_SIZE];
        if (!find_full_name(json_string_value(path), input, out))
            return false;
        if (is_below(input, tests->asked->given[OPTION_GOLDEN]))
            return fail_usage(out,
                              "--prune: %s is in the golden folder, where a picture may be a "
                              "texture; give --golden a folder of its own",
                              json_string_value(path));
    }
    return true;
}

static bool has_input_gone(const suite *tests, const char *name)
{
    char record[PATH_MAX], input[FULL_PATH_SIZE];
    struct stat status;
    if (!suite_path(tests, name, "", RECORD_ENDING, record, &(report){}) ||
        !record_find_input(record, input) || lstat(input, &status) == 0 || errno != ENOENT)
        return false;
    for (size_t i = 0; i < tests->asked->input_count; i++)
        if (is_below(input, tests->asked->inputs[i]))
            return true;
    return false;
}

/* For a stale golden of this name. */
static bool is_orphan(const sweep *job, const char *name)
{
    if (json_object_get(job->tests->inputs, name))
        return true;
    if (!json_object_get(job->gone, name))
        json_object_set_new_nocheck(job->gone, name,
                                    json_boolean(has_input_gone(job->tests, name)));
    return json_is_true(json_object_get(job->gone, name));
}

/* Cuts the view off a golden's name. a@b.png is one of "a", unless there is an input "a@b". */
static const char *split_name(const suite *tests, char *name)
{
    char *at = strrchr(basename(name), '@');
    if (!at || suite_knows(tests, name))
        return "";
    *at = '\0';
    return at + 1;
}

/* The views of an input that could not be tested are unknown, so any may be. */
static bool is_in_use(const suite *tests, const char *name, const char *view, bool is_record)
{
    const json_t *views = json_object_get(tests->views, name);
    return json_object_get(tests->inputs, name) &&
           (is_record || !views || json_object_get(views, view));
}

static bool visit_file(void *context, const char *path, const char *relative, report *out)
{
    const sweep *job = context;
    const size_t stem = length_without_ending(relative);
    const bool is_record = strcmp(relative + stem, RECORD_ENDING) == 0;
    if (!is_record && strcmp(relative + stem, PICTURE_ENDING) != 0)
        return true;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)stem, relative);
    const char *view = split_name(job->tests, name);
    return is_in_use(job->tests, name, view, is_record) ||
           json_object_set_new_nocheck(job->stale, path,
                                       json_boolean(job->may_prune && is_orphan(job, name))) == 0 ||
           fail_memory(out);
}

static bool dispose(const char *path, bool deletes, report *out)
{
    if (deletes && unlink(path) != 0)
        return fail_system(out, "%s: cannot be deleted: %s", path, strerror(errno));
    return json_add_to_list(out->results, deletes ? "pruned" : "stale", json_from_text(path), out);
}

bool suite_sweep(const suite *tests, bool may_prune, report *out)
{
    const char *folder = tests->asked->given[OPTION_GOLDEN], *path;
    sweep job = {tests, may_prune, json_object(), json_object()};
    bool ok = report_add(out, json_pack("{s:[], s:[]}", "stale", "pruned")) &&
              ((job.stale && job.gone) || fail_memory(out)) &&
              (!is_folder(folder) || walk_folder(folder, visit_file, &job, out));
    const json_t *deletes;
    json_object_foreach (job.stale, path, deletes)
        ok = ok && dispose(path, json_is_true(deletes), out);
    json_decref(job.stale);
    json_decref(job.gone);
    return ok;
}
